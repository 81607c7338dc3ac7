"""A project's files, and their states, in an earlier revision."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.states import Decision
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles, look_up, parse_toml
from lintfront.tools.revision import Changes, Revision
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import table_key


@dataclass(frozen=True)
class FileHistory:
    """One of today's files."""

    path: Path
    now: Decision
    origin: Path | None
    """Its name in the revision. None if it is new."""
    then: Decision | None

    @property
    def old_path(self) -> Path:
        return self.origin or self.path

    @property
    def gained(self) -> list[Job]:
        return _freed(self.then, self.now) if self.then else []

    @property
    def lost(self) -> list[Job]:
        return _freed(self.now, self.then) if self.then else []


class History:
    def __init__(self, codebase: Codebase, revision: Revision | str, changes: Changes | None = None) -> None:
        self._codebase, self.today = codebase, codebase.decider
        repository = codebase.require_repository()
        self.revision = Revision.forked_from(repository, revision) if isinstance(revision, str) else revision
        self.changes = changes or self.revision.changes()

    @cached_property
    def earlier(self) -> Decider:
        return self.today.under(self.revision.repository.configs_at(self.revision.commit, self.today.files))

    def of(self, paths: Sequence[Path]) -> list[FileHistory]:
        origins = {path: self.changes.origin(path) for path in paths}
        then = self.earlier.decide(filter(None, origins.values()))
        now = self.today.decide(paths)
        return [
            FileHistory(path, now[path], origin, then[origin] if origin else None) for path, origin in origins.items()
        ]

    def source(self, file: FileHistory) -> Source:
        """The old text, under today's name. Empty if it can't be decoded."""
        assert file.origin
        old = self.revision.sources([file.origin]).get(file.origin)
        return replace(old, path=file.path) if old else Source(file.path, "")

    def readable(self, files: Iterable[FileHistory]) -> dict[Source, FileHistory]:
        """By today's text. A file that can't be read is reported when it is checked."""
        sources = {}
        for file in files:
            with suppress(LintfrontError):
                sources[self._codebase.read(file.path)] = file
        return sources

    def has_new_setup(self, paths: Sequence[Path]) -> bool:
        """Whether CI's runs or ruff's settings differ. Only then can the state of an unchanged file."""
        return _setup(self.earlier, paths) != _setup(self.today, paths)

    def has_new_configs(self, paths: Sequence[Path]) -> bool:
        """Whether a file has changed that was read to decide what CI does to these."""
        files, changed = self.today.files, self.changes.paths
        consulted: set[Path] = set()

        def read(path: Path) -> Source | None:
            # Git knows a link by its own name, and the target by another.
            consulted.update([path, path.resolve()] if (source := files.source(path)) else [path])
            return source

        def children(folder: Path, pattern: str) -> list[Path]:
            consulted.update(path for path in self.changes.deleted if path.parent == folder and path.match(pattern))
            return files.children(folder, pattern)

        watched = self.today.under(ConfigFiles(read, children, files.mentions))
        watched.files.own_settings(watched.root)  # `migrated` and `ci`.
        watched.pipeline(paths)
        list(watched.configs_affecting(paths))
        return not consulted.isdisjoint(changed)


def lint_commands(decider: Decider, path: Path) -> tuple[RuffCommand, ...]:
    """For a pending file, as if it were migrated."""
    return decider.as_migrated(path, ask_eager_codes=False).lint


def _setup(decider: Decider, paths: Sequence[Path]) -> list[object]:
    """Without where anything is written, and without what else is in those files."""
    own = decider.files.own_settings(decider.root)
    runs = [
        vars(run)
        | {"origin": None, "doubts": None, "pin": run.pin and run.pin.specifier}
        | {"filters": [vars(each) | {"entry": None} for each in run.filters]}
        for run in decider.pipeline(paths).runs
    ]
    configs = {
        each.path: [look_up(parse_toml(each), key) for key in (table_key(each.path), ("project", "requires-python"))]
        if each.path.suffix == ".toml"
        else each.text
        for each in decider.configs_affecting(paths)
    }
    return [own and own.values, runs, configs]


def _freed(held: Decision, free: Decision) -> list[Job]:
    return [job for job in Job if held.blockers_of(job) and not free.blockers_of(job)]

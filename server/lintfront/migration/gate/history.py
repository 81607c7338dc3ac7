"""A project's files, and their states, in an earlier revision."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.states import Decision
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.gate.past import Past
from lintfront.text import Source
from lintfront.tools.config_files import look_up, parse_toml
from lintfront.tools.revision import Revision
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
    is_changed: bool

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
    def __init__(self, codebase: Codebase, revision: str, past: Past | None = None) -> None:
        """A baseline's `past` takes the place of the revision, and has asked git already."""
        self.codebase, self.today = codebase, codebase.decider
        self.revision = past.revision if past else Revision.forked_from(codebase.require_repository(), revision)
        self.changes = past.changes if past else self.revision.changes()

    @cached_property
    def earlier(self) -> Decider:
        if self.may_have_new_ci:
            return self.today.under(self.revision.repository.configs_at(self.revision.commit, self.today.files))
        # Reading every config from git takes many times as long.
        return self.today.under(self.today.files.replacing(self._old_sources))

    @cached_property
    def _old_sources(self) -> dict[Path, Source]:
        return self.revision.sources(self.changes.old_paths)

    def of(self, paths: Sequence[Path]) -> list[FileHistory]:
        origins = {path: self.changes.origin(path) for path in paths}
        then, now = self.earlier.decide(filter(None, origins.values())), self.today.decide(paths)
        return [
            FileHistory(path, now[path], origin, then[origin] if origin else None, path in self.changes.origins)
            for path, origin in origins.items()
        ]

    def source(self, file: FileHistory) -> Source:
        """The old text, under today's name. Empty if there was none, or it can't be decoded."""
        old = self.revision.sources([file.origin]).get(file.origin) if file.origin else None
        return replace(old, path=file.path) if old else Source(file.path, "")

    def readable(self, files: Iterable[FileHistory]) -> dict[Source, FileHistory]:
        """By today's text. A file that can't be read is reported when it is checked."""
        by_path = {file.path: file for file in files}
        return {source: by_path[source.path] for source in self.codebase.readable(by_path)}

    @cached_property
    def may_have_new_ci(self) -> bool:
        """Python files have a say in what CI runs only if they mention ruff, as a noxfile may."""
        paths = self.changes.paths
        if any(path.suffix != ".py" or self.today.files.mentions(path, "ruff") for path in paths):
            return True
        return any("ruff" in old.text for old in self._old_sources.values())

    def has_new_setup(self, paths: Sequence[Path]) -> bool:
        """Whether CI's runs or ruff's settings differ. Only then can the state of an unchanged file."""
        try:
            return self.may_have_new_ci and _setup(self.earlier, paths) != _setup(self.today, paths)
        except LintfrontError:  # A broken config is reported where it is needed.
            return True


def lint_commands(decider: Decider, path: Path) -> tuple[RuffCommand, ...]:
    """For a pending file, as if it were migrated."""
    return decider.as_migrated(path, ask_eager_codes=False).lint


def ruff_tables(decider: Decider, path: Path) -> dict[Path, object]:
    """Ruff's settings for the file, in its config and in those that this extends."""
    config = decider.lint_config(path)
    return {each.path: look_up(parse_toml(each), table_key(each.path)) for each in (config.chain if config else ())}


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

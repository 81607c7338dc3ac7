"""What migrating needs of a project, and the edits that it plans there."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.errors import LintfrontError
from lintfront.grouping import grouped
from lintfront.linting.linter import Linter
from lintfront.notebook import NOTEBOOK
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.git import Repository
from lintfront.tools.revision import Revision
from lintfront.tools.ruff_arguments import Job, RuffArguments

_MOST_NAMED = 3
_SUBMODULE, _NOT_CHECKED_OUT = "160000", "S"


@dataclass(frozen=True)
class Codebase:
    decider: Decider
    """Under the configs as the user sees them, unsaved edits included."""
    linter: Linter
    repository: Repository | None
    files: Sequence[Path]
    """The Python files that aren't ignored."""
    python_files: Sequence[Path]
    """Also those that our settings ignore, which ruff's config must go on excluding."""
    listed: Sequence[str]
    """The names under the root, of every kind of file."""
    buffers: Mapping[Path, Source]

    @property
    def root(self) -> Path:
        return self.decider.root

    def read(self, path: Path) -> Source:
        return self.buffers.get(path) or Source.read(path)

    def readable(self, paths: Iterable[Path]) -> Iterator[Source]:
        for path in paths:
            with suppress(LintfrontError):
                yield self.read(path)

    def name(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def require_repository(self) -> Repository:
        if self.repository is None:
            raise LintfrontError(f"{self.root} is not in a git repository")
        return self.repository

    def names(self, paths: Sequence[Path]) -> str:
        more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
        return ", ".join(map(self.name, paths[:_MOST_NAMED])) + more

    @cached_property
    def all_files(self) -> frozenset[Path]:
        """Of every kind, in the whole repository. CI also has those outside a sparse checkout."""
        if self.repository is None:
            return frozenset(self.root / name for name in self.listed)
        listing = self.repository.names("ls-files", "-z", "-t", "--stage", "--cached", "--others", "--exclude-standard")
        files = set()
        for line in listing:
            status, name = (line[0], line[2:]) if line[0] == "?" else line.split("\t", 1)
            path = self.repository.root / name
            if status[2:8] == _SUBMODULE or path.is_dir():
                # Git lists a submodule as one entry, while ruff walks into it. A made-up file stands for its contents.
                files.add(path / "any.py")
            elif status[0] == _NOT_CHECKED_OUT or os.path.lexists(path):
                files.add(path)
        return frozenset(files)

    @cached_property
    def python_sources(self) -> frozenset[Path]:
        """All the Python that ruff would take if nothing excluded it."""
        suffixes = (".py", ".pyi", NOTEBOOK)
        return frozenset([*self.python_files, *(path for path in self.all_files if path.suffix in suffixes)])

    def not_checked_out(self) -> list[Source]:
        """The Python files outside a sparse checkout, as they were committed."""
        absent = [path for path in self.python_sources.difference(self.python_files) if not os.path.lexists(path)]
        with suppress(LintfrontError):  # A partial clone lacks their texts.
            if absent and self.repository:
                return list(Revision(self.repository, "HEAD", "HEAD").sources(absent).values())
        return []

    @cached_property
    def ruff_files(self) -> frozenset[Path]:
        """Those, and the other kinds that its version or its config includes, such as Markdown."""
        by_config = grouped((self.decider.configs.nearest(x.parent), x) for x in self.all_files - self.python_sources)
        others = []
        for paths in by_config.values():
            # A broken config is reported wherever it matters.
            with suppress(LintfrontError):
                included = self._included_globs(next(filter(Path.is_file, [*paths, *self.files]), paths[0]))
                others += [path for path in paths if any(globs.matches(each, self.root, path) for each in included)]
        return self.python_sources.union(others)

    def _included_globs(self, sample: Path) -> set[str]:
        """A hook names the default kinds to ruff, whatever `include` says."""
        command = self.decider.main_command(Job.LINT, sample)
        isolated = replace(command, arguments=RuffArguments(Job.LINT).adding("--isolated"))
        return {*command.included_globs(sample), *isolated.included_globs(sample)}


@dataclass
class ConfigEdits:
    """The edits to configs that one command plans."""

    decider: Decider
    """Under the edited configs."""
    configs: dict[Path, Source] = field(default_factory=dict)
    headers: dict[Path, Source] = field(default_factory=dict)
    """The Python files whose header was edited."""
    manual: list[str] = field(default_factory=list)
    """The edits that are left to a person."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changes_rules: bool = False
    """Would ruff judge a file differently under the configs on disk?"""

    def current(self, config: Source) -> Source:
        return self.configs.get(config.path, config)

    def trying(self, config: Source) -> Decider:
        return self.decider.under(self.decider.files.replacing({config.path: config}))

    def record(self, config: Source, tried: Decider | None = None) -> None:
        """An empty text deletes the file."""
        self.configs[config.path], self.decider = config, tried or self.trying(config)

"""CI as data: the runs of ruff that it makes. Everything downstream of the readers sees only this."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from lintfront.ci.states import Obstacle
from lintfront.errors import LintfrontError
from lintfront.tools import globs, timed_regex
from lintfront.tools.config_files import Entry, Place
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_finder import Pin


@dataclass(frozen=True)
class NameFilter:
    entry: Entry
    obstacle: Obstacle
    base: Path
    """The folder that names are relative to."""
    expression: str
    excludes: bool

    def rejects(self, path: Path) -> bool:
        name = path.as_posix().removeprefix(self.base.as_posix().rstrip("/") + "/")
        try:
            return timed_regex.search(self.expression, name) == self.excludes
        except LintfrontError as problem:
            place = f"{self.entry.source.path}: `{self.entry.setting}` at line {self.entry.line}"
            raise LintfrontError(f"invalid {place} {problem}") from None


@dataclass(frozen=True)
class TypeFilter:
    """A hook's `types`, `types_or` and `exclude_types`."""

    entry: Entry
    base: Path
    """A hook gets no file from outside its folder."""
    every: frozenset[str]
    some: frozenset[str]
    none: frozenset[str]
    obstacle = Obstacle.HOOK_ARGUMENTS

    def rejects(self, path: Path) -> bool:
        tags = file_tags(path)
        fits = self.every <= tags and (not self.some or self.some & tags) and not self.none & tags
        return not (fits and _is_within(path, self.base))


Filter = NameFilter | TypeFilter


@dataclass(frozen=True)
class Doubt:
    """Something that a reader had to assume."""

    origin: Place
    text: str
    """Goes on from the place: "computes ruff's paths, so ... is assumed"."""
    is_risky: bool = True


@dataclass(frozen=True)
class Run:
    """One command of CI that starts ruff."""

    arguments: RuffArguments
    cwd: Path
    origin: Entry | None
    """The line where the command is written. None if it is assumed."""
    pin: Pin | None = None
    filters: tuple[Filter, ...] = ()
    names_files: bool = False
    """The files that pass the filters are added to the command, as pre-commit adds them."""
    is_advisory: bool = False
    """Its findings don't fail the job."""
    skips_blank_files: bool = False
    doubts: tuple[Doubt, ...] = field(default=(), compare=False)
    """From the way that led to it."""
    mends: bool = False
    """It rewrites what it can, and passes, where another would fail."""

    def doubting(self, doubt: Doubt) -> Run:
        return replace(self, doubts=(*self.doubts, doubt))

    @property
    def is_certain(self) -> bool:
        return not any(doubt.is_risky for doubt in self.doubts)

    @property
    def job(self) -> Job:
        return self.arguments.job

    def is_given(self, path: Path) -> bool:
        """Is the file added to the command?"""
        return self.names_files and self.surrounds(path) and not any(each.rejects(path) for each in self.filters)

    def walks_to(self, path: Path) -> bool:
        """Is the file among or inside the command's own paths?"""
        for name in self.arguments.paths:
            start = os.path.normpath(self.cwd / name)
            if _is_within(path, start) or ("*" in name and globs.covers(f"./{name}", self.cwd, path)):
                return True
        return False

    def surrounds(self, path: Path) -> bool:
        """Is the file in the part of the repository that the run is for?"""
        bases = [each.base for each in self.filters if self.names_files] or [self.cwd]
        return all(_is_within(path, base) for base in bases) or self.walks_to(path)


@dataclass(frozen=True)
class Assumption:
    text: str
    """Whole sentences: what couldn't be read, what was assumed, and which setting settles it."""
    is_risky: bool
    """The project has a CI that may well do otherwise, so this is said wherever findings are shown."""


@dataclass(frozen=True)
class Pipeline:
    runs: tuple[Run, ...] = ()
    assumptions: tuple[Assumption, ...] = ()


def file_tags(path: Path) -> set[str]:
    """The file's types, as pre-commit tells them. One that isn't on disk goes by its name."""
    from identify import identify

    with suppress(ValueError, OSError):
        return identify.tags_from_path(str(path))
    return {"file", "non-executable", *identify.tags_from_filename(path.name)}


def _is_within(path: Path, folder: Path | str) -> bool:
    # Many times faster than `is_relative_to`, and asked for each file and run.
    return f"{path}{os.sep}".startswith(f"{str(folder).rstrip(os.sep)}{os.sep}")

"""A file's state, and what holds a pending file back."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, StrEnum
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job

KEEP = "# lintfront: keep"
_MARK = re.compile(r"#\s*lintfront:\s*keep\b")


class State(StrEnum):
    MIGRATED = "migrated"
    PENDING = "pending"
    OFF = "off"
    IGNORED = "ignored"


class Obstacle(Enum):
    """What keeps a job from a file. Each value is how it reads."""

    RUFF_EXCLUDE = 'ruff\'s `{setting}` has "{pattern}"'
    RUFF_INCLUDE = "ruff's `{setting}` does not match the file"
    PER_FILE_IGNORES = '`{setting}` turns off every rule for "{pattern}"'
    HOOK_EXCLUDE = 'pre-commit\'s `exclude` has "{pattern}"'
    HOOK_FILES = 'pre-commit\'s `files` takes only "{pattern}"'
    HOOK_ARGUMENTS = "the paths, types or arguments of the hook `{pattern}` leave the file out"
    RUN_EXCLUDE = 'the run leaves out "{pattern}"'
    RUN_FILES = 'the run takes only "{pattern}"'
    RUN_PATHS = "`{pattern}` leaves the file out"
    FILE_NOQA = "a `{pattern}` in the file turns off every rule"
    NO_RUN = "CI doesn't run `ruff {pattern}`"
    NO_RUNS = "CI doesn't run ruff here"
    BLANK = "CI doesn't run ruff on a blank file"
    OTHER_KIND = "CI doesn't run ruff on files of this kind"
    NOT_LISTED = "Lintfront's `migrated` does not match the file"
    NOT_WALKED = "`ruff check .` passes over the file: it is not in `include`, or an ignore file lists it"
    NOT_ADOPTED = "the project has no ruff config and no ruff hook"


_OFF = (Obstacle.NO_RUN, Obstacle.NO_RUNS, Obstacle.BLANK, Obstacle.OTHER_KIND)
LISTS_OF_EXCLUDED = (Obstacle.RUFF_EXCLUDE, Obstacle.PER_FILE_IGNORES, Obstacle.HOOK_EXCLUDE)
LISTS_OF_INCLUDED = (Obstacle.RUFF_INCLUDE, Obstacle.NOT_LISTED, Obstacle.HOOK_FILES)


@dataclass(frozen=True)
class Blocker:
    """One thing that keeps ruff away from a file."""

    obstacle: Obstacle
    entry: Entry | None = None

    @property
    def is_exclusion(self) -> bool:
        """False where CI doesn't do the job on any file of this kind, so that there is nothing to lift."""
        return self.obstacle not in (*_OFF, Obstacle.NOT_WALKED)

    @property
    def explanation(self) -> str:
        if self.entry is None:
            return self.obstacle.value
        return self.obstacle.value.format(setting=self.entry.setting, pattern=brief(self.entry.pattern))

    def place(self, root: Path) -> str | None:
        """As `pyproject.toml:12`."""
        return self.entry.place.describe(root) if self.entry else None

    def describe(self, root: Path) -> str:
        place = self.place(root)
        return f"{self.explanation} ({place})" if place else self.explanation


@dataclass(frozen=True)
class Decision:
    plan: RuffPlan
    lint_blockers: tuple[Blocker, ...]
    """Empty if CI lints the file. Otherwise all of them must be lifted."""
    format_blockers: tuple[Blocker, ...]

    @property
    def lint(self) -> State:
        return self.state(Job.LINT)

    @property
    def format(self) -> State:
        return self.state(Job.FORMAT)

    @property
    def blockers(self) -> tuple[Blocker, ...]:
        return tuple(dict.fromkeys(self.lint_blockers + self.format_blockers))

    @property
    def backlog(self) -> list[Blocker]:
        """The blockers of the jobs that are still to be done."""
        return list(dict.fromkeys(each for job in Job if self.is_backlog(job) for each in self.blockers_of(job)))

    @property
    def adopted(self) -> bool:
        return Blocker(Obstacle.NOT_ADOPTED) not in self.lint_blockers

    @property
    def can_be_previewed(self) -> bool:
        """No option of ruff gets past `extend-per-file-ignores`, or past a file's own `noqa` alone."""
        entries = (blocker.entry for blocker in self.lint_blockers if blocker.entry)
        return self.adopted and all(entry.key[-1] not in ("extend-per-file-ignores", "noqa") for entry in entries)

    def blockers_of(self, job: Job) -> tuple[Blocker, ...]:
        return self.lint_blockers if job is Job.LINT else self.format_blockers

    def state(self, job: Job) -> State:
        return State.OFF if self.is_off(job) else State.PENDING if self.blockers_of(job) else State.MIGRATED

    def is_off(self, job: Job) -> bool:
        """CI doesn't have the job, here, so it is no backlog."""
        return any(blocker.obstacle in _OFF for blocker in self.blockers_of(job))

    def is_backlog(self, job: Job) -> bool:
        """Is the job still to be done on the file?"""
        return self.state(job) is State.PENDING and not any(is_kept(each.entry) for each in self.blockers_of(job))

    def is_possible(self, job: Job) -> bool:
        """Would CI do the job once the exclusions are lifted?"""
        return all(blocker.is_exclusion for blocker in self.blockers_of(job))

    def reason(self, root: Path) -> str:
        if not self.blockers:
            return "ruff lints and formats it"
        if self.lint_blockers == self.format_blockers:
            return describe(self.lint_blockers, root)
        return "; ".join(
            f"not {done}: {describe(blockers, root)}"
            for done, blockers in (("linted", self.lint_blockers), ("formatted", self.format_blockers))
            if blockers
        )


def describe(blockers: tuple[Blocker, ...], root: Path) -> str:
    return ", and ".join(blocker.describe(root) for blocker in blockers)


def brief(pattern: str) -> str:
    """On one line, since a verbose regular expression can fill a page."""
    pattern = " ".join(pattern.split())
    return pattern if len(pattern) <= 100 else f"{pattern[:97]}..."


def is_kept(entry: Entry | None) -> bool:
    """Is it marked, on its line, as being there for good?"""
    return bool(entry and "lintfront:" in entry.source.text and _MARK.search(entry.source.line(entry.line - 1)))

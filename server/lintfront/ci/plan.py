"""What ruff does to one file."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace

from lintfront.findings import Finding
from lintfront.text import Source
from lintfront.tools.mirror import Mirror
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job

EAGER_MESSAGE = "LF101"
EAGER_RUFF_CODES = ("G001", "G002", "G003", "G004")


@dataclass(frozen=True)
class RuffPlan:
    """Empty for a pending file."""

    lint: tuple[RuffCommand, ...] = ()
    format: tuple[RuffCommand, ...] = ()
    eager_codes: frozenset[str] = frozenset()
    """Those of `EAGER_RUFF_CODES` that are enabled for the file."""
    assumptions: tuple[str, ...] = ()
    """Those about CI that may well be wrong."""
    doubtful: frozenset[RuffCommand] = frozenset()
    """The commands that reach the file only by one of those."""

    @property
    def certain(self) -> RuffPlan:
        """What may rewrite the file unasked."""
        lint, formatters = ([each for each in job if each not in self.doubtful] for job in (self.lint, self.format))
        eager_codes = self.eager_codes if lint else frozenset[str]()
        return replace(self, lint=tuple(lint), format=tuple(formatters), eager_codes=eager_codes)

    def check(self, source: Source) -> list[Finding]:
        """Ruff's own findings, from each of the commands that lint."""
        return [finding for command in self.lint for finding in command.check(source)]

    def only(self, jobs: Collection[Job]) -> RuffPlan:
        """Its commands for these jobs."""
        formats = self.format * (Job.FORMAT in jobs)
        return RuffPlan(self.lint, formats, self.eager_codes) if Job.LINT in jobs else RuffPlan(format=formats)

    def run_in(self, mirror: Mirror) -> RuffPlan:
        return replace(self, lint=tuple(map(mirror.running, self.lint)), format=tuple(map(mirror.running, self.format)))


def version_warnings(*plans: RuffPlan) -> list[str]:
    """For each ruff that isn't the version that the project pins, and for each assumption."""
    mismatches = (command.ruff.mismatch for plan in plans for command in plan.lint + plan.format)
    return list(dict.fromkeys(filter(None, [*mismatches, *(each for plan in plans for each in plan.assumptions)])))

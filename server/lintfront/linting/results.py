"""The outcome of a check, and how our findings and ruff's combine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.grouping import grouped
from lintfront.linting.catalog import RULES
from lintfront.text import Span

# Ruff's JSON doesn't carry the tags that its own server shows.
UNUSED_CODE_RULES = {
    "ARG001", "ARG002", "ARG003", "ARG004", "ARG005", "B007", "F401", "F504", "F522", "F523", "F841", "F842",
    "RUF059", "RUF100",
}  # fmt: skip
DEPRECATION_RULES = {"NPY001", "NPY003", "NPY201", "PGH002", "G010", "UP005", "UP023", "UP026", "UP035"}
_RUFF_CODES = {rule.code: rule.ruff_codes for rule in RULES}


@dataclass
class Checked:
    findings: list[Finding] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why part of the check could not be done."""
    warnings: list[str] = field(default_factory=list)
    is_pending: bool = False
    """Then ruff's fixes aren't applied, whatever findings of it are shown."""

    @property
    def failing(self) -> list[Finding]:
        """Hints are neither fixed nor counted."""
        return [found for found in self.findings if found.severity is not Severity.HINT]

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Record a failure of the block, so that the rest of the check goes on."""
        try:
            yield
        except LintfrontError as error:
            self.problems.append(str(error))

    def include(self, other: Checked) -> None:
        self.findings = merge(self.findings, other.findings)
        self.problems += other.problems
        self.warnings += other.warnings
        self.is_pending |= other.is_pending


def merge(ours: Iterable[Finding], ruffs: Iterable[Finding]) -> list[Finding]:
    """Each defect once, in the order of the text: ours replaces ruff's equivalent."""
    findings = {(found.span, found.code, found.message): found for found in (*ruffs, *ours)}
    covered = grouped((code, x.extent or x.span) for x in findings.values() for code in _RUFF_CODES.get(x.code, ()))
    return [
        found
        for _, found in sorted(findings.items(), key=lambda item: item[0][:2])
        if not any(extent.contains(found.span) for extent in covered.get(found.code, ()))
    ]


def equivalents(finding: Finding) -> tuple[str, ...]:
    """Ruff's codes for the same defect."""
    return (finding.ruff_code,) if finding.ruff_code else _RUFF_CODES.get(finding.code, ())


def unchecked(problem: str) -> Finding:
    """Under ruff's code for a file that it can't read."""
    return Finding("E902", "io-error", problem, Span(0, 0), Severity.ERROR)


def is_ours(finding: Finding) -> bool:
    return finding.code.startswith("LF")

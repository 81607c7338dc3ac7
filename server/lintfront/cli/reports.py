"""Findings as plain data, which can cross from a worker process and be printed in any format."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from lintfront.findings import Applicability, Finding, Fix, Related, Severity
from lintfront.text import Position, Source
from lintfront.workspace import is_ours

_LOGGING_CODES = ("LF0", "LF1", "LF4")
_CONTEXT_LINES = 2
_MOST_MARKED_LINES = 8

_line = lru_cache(maxsize=32)(Source.line)
"""So that many findings on one long line share it."""


class ReportedEdit(NamedTuple):
    start: Position
    end: Position
    text: str


class ReportedFix(NamedTuple):
    title: str
    applicability: Applicability
    edits: tuple[ReportedEdit, ...]
    """Empty unless the output format prints them, since building ours loads libcst."""


@dataclass(frozen=True)
class Note:
    """A message at a place."""

    path: Path
    cell: int | None
    """In a notebook, whose rows are counted within the cell."""
    start: Position
    message: str

    @property
    def place(self) -> str:
        """Within the file, as ruff writes it."""
        return f"{f'cell {self.cell}:' if self.cell else ''}{self.start.row + 1}:{self.start.column + 1}"


@dataclass(frozen=True)
class Report(Note):
    end: Position
    code: str
    name: str
    severity: Severity
    url: str | None
    fix: ReportedFix | None
    notes: tuple[Note, ...]
    """Other places that explain it."""
    excerpt: dict[int, str]
    """The lines at and around the finding, by row."""
    is_left_alone: bool
    """By `--fix`, as hints are, and ruff's findings in a pending file."""

    @classmethod
    def of(cls, source: Source, finding: Finding, *, with_edits: bool = False, is_pending: bool = False) -> Report:
        # A notebook that can't be read has no cells to point at.
        cell = source.cell_at(finding.span.start) if source.text else None
        start = source.cell_position(finding.span.start)
        end = source.cell_position(min(finding.span.end, cell.span.end) if cell else finding.span.end)
        return cls(
            source.path,
            cell.number if cell else None,
            start,
            finding.message,
            end,
            finding.code,
            finding.name,
            finding.severity,
            finding.url,
            _reported_fix(source, finding.fixes[0], with_edits) if finding.fixes else None,
            tuple(_note(source, related) for related in finding.related),
            _excerpt(Source(source.path, source[cell.span]) if cell else source, start.row, end.row),
            finding.severity is Severity.HINT or (is_pending and not is_ours(finding)),
        )

    @property
    def level(self) -> Severity:
        """The severity in a code host's report. Only a logging finding can be a warning; ruff calls its own errors."""
        is_graded = self.severity is Severity.HINT or self.code.startswith(_LOGGING_CODES)
        return self.severity if is_graded else Severity.ERROR

    def is_fixable(self, *, unsafe: bool) -> bool:
        grade = self.fix.applicability if self.fix and not self.is_left_alone else None
        return grade is Applicability.SAFE or (unsafe and grade is Applicability.UNSAFE)


@dataclass
class Outcome:
    reports: list[Report] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    fixed: int = 0
    """How many findings the fixes removed."""
    suppressed: int = 0
    changes: list[tuple[Source, Source]] = field(default_factory=list)
    """Each file before and after its fixes, where those weren't written."""

    def statistics(self, *, unsafe: bool) -> list[dict[str, Any]]:
        """A row for each rule, the commonest first."""
        counts = Counter((report.code, report.name) for report in self.reports).most_common()
        fixable = {report.code for report in self.reports if report.is_fixable(unsafe=unsafe)}
        return [{"code": code, "name": name, "count": n, "fixable": code in fixable} for (code, name), n in counts]

    def include(self, other: Outcome) -> None:
        self.reports += other.reports
        self.problems += other.problems
        self.warnings += other.warnings
        self.fixed += other.fixed
        self.suppressed += other.suppressed
        self.changes += other.changes


def _note(source: Source, related: Related) -> Note:
    if related.path != source.path or not (cell := source.cell_at(offset := source.offset(*related.start))):
        return Note(related.path, None, related.start, related.message)
    return Note(related.path, cell.number, source.cell_position(offset), related.message)


def _reported_fix(source: Source, fix: Fix, with_edits: bool) -> ReportedFix | None:
    at = source.cell_position
    edits = tuple(ReportedEdit(at(start), at(end), text) for (start, end), text in fix.edits) if with_edits else ()
    return ReportedFix(fix.title, fix.applicability, edits) if edits or not with_edits else None


def _excerpt(source: Source, first: int, last: int) -> dict[int, str]:
    if not source.text:
        return {}
    after = first + _MOST_MARKED_LINES - 1 if last - first >= _MOST_MARKED_LINES else last + _CONTEXT_LINES
    rows = list(range(max(0, first - _CONTEXT_LINES), after + 1))
    for edge in (0, -1):
        while not first <= rows[edge] <= last and not _line(source, rows[edge]).strip():
            del rows[edge]
    return {row: _line(source, row) for row in rows}

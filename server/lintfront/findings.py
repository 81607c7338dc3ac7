"""What a check reports: findings, their fixes, and the rules behind them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from lintfront.text import Edit, Position, Source, Span


class Severity(StrEnum):
    ERROR = "error"
    """The code is sure to fail: a logging call raises, or loses its record."""
    WARNING = "warning"
    HINT = "hint"


class Applicability(StrEnum):
    """Ruff's grades, in its spelling."""

    SAFE = "safe"
    UNSAFE = "unsafe"
    DISPLAY_ONLY = "displayonly"


@dataclass(frozen=True)
class Rule:
    code: str
    name: str
    documentation: str
    """Markdown, whose first paragraph is the summary. `lintfront rule`, hovers and the manual all show this text."""
    severity: Severity = Severity.WARNING
    ruff_codes: tuple[str, ...] = ()
    """Ruff's rules for the same defect: our finding replaces theirs, and their `noqa` silences ours."""
    pylint_names: tuple[str, ...] = ()

    def finding(
        self,
        message: str,
        span: Span,
        fixes: Sequence[Fix] = (),
        *,
        is_error: bool = False,
        extent: Span | None = None,
        related: Sequence[Related] = (),
    ) -> Finding:
        severity = Severity.ERROR if is_error else self.severity
        return Finding(self.code, self.name, message, span, severity, tuple(fixes), extent, tuple(related))


@dataclass(frozen=True)
class Fix:
    title: str
    applicability: Applicability
    build: Callable[[], Sequence[Edit]] = field(compare=False, repr=False)

    @classmethod
    def of(cls, title: str, applicability: Applicability, edits: Sequence[Edit]) -> Fix:
        return cls(title, applicability, lambda: edits)

    @cached_property
    def edits(self) -> tuple[Edit, ...]:
        """Built on first use, since that may load libcst. Empty if the code can't be edited without harm."""
        return tuple(self.build())


@dataclass(frozen=True)
class Related:
    """A place in another file that explains a finding."""

    path: Path
    start: Position
    end: Position
    message: str

    @classmethod
    def at(cls, source: Source, span: Span, message: str) -> Related:
        return cls(source.path, source.position(span.start), source.position(span.end), message)


@dataclass(frozen=True)
class Finding:
    code: str
    name: str
    message: str
    span: Span
    severity: Severity = Severity.WARNING
    fixes: tuple[Fix, ...] = ()
    """The likeliest first. Only that one is ever applied unasked."""
    extent: Span | None = None
    """The whole call or statement at fault, in our own findings."""
    related: tuple[Related, ...] = ()
    url: str | None = None
    noqa_row: int | None = None
    """Where ruff wants the `noqa` for its finding, from 0."""
    ruff_code: str | None = None
    """Which of the rule's `ruff_codes` fits this finding, where they differ in what they cover."""
    is_old: bool = False
    """The baseline revision had it already."""

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    def as_sure_as(self, others: Iterable[Finding | None]) -> Finding:
        """An error only if the call fails in each of its other readings too."""
        is_sure = not self.is_error or all(other and other.is_error for other in others)
        return self if is_sure else replace(self, severity=Severity.WARNING)

    def doubted(self) -> Finding:
        return self.as_sure_as([None]).without_safe_fixes()

    def without_safe_fixes(self) -> Finding:
        unsafe = (replace(fix, applicability=Applicability.UNSAFE) for fix in self.fixes)
        return replace(self, fixes=tuple(unsafe))

"""Choosing which of a file's fixes to apply together, round after round."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix, Severity
from lintfront.semantics.source.python_parser import syntax_tree
from lintfront.text import Edit, Source, Span
from lintfront.tools.process import raise_if_cancelled
from lintfront.tools.ruff_config import is_prefix

_MAX_ROUNDS = 50


class Harm(NamedTuple):
    reason: str
    """A clause that says why, for the user."""
    name: str | None = None
    """The name that has to stay, if that is all that is wrong."""


Judge = Callable[[Source], Iterable[Harm]]
"""Says what is wrong with a new text."""


def automatic_fix(finding: Finding, *, unsafe: bool) -> Fix | None:
    """The fix that may be applied without the user picking it. A hint has none."""
    allowed = (Applicability.SAFE, Applicability.UNSAFE) if unsafe else (Applicability.SAFE,)
    is_automatic = finding.fixes and finding.fixes[0].applicability in allowed and finding.severity is not Severity.HINT
    return finding.fixes[0] if is_automatic else None


@dataclass(frozen=True)
class Policy:
    """Which fixes may be applied unasked, if they do no harm."""

    unsafe: bool = False
    is_on_save: bool = False
    unfixable: Collection[str] = ()
    unsafe_rules: Collection[str] = ()
    """Those whose unsafe fixes count as safe."""

    def allows(self, finding: Finding) -> bool:
        fix = automatic_fix(finding, unsafe=self.unsafe or _is_listed(finding, self.unsafe_rules))
        return bool(fix and not _is_listed(finding, self.unfixable) and fix.edits)


def _is_listed(finding: Finding, rules: Collection[str]) -> bool:
    """One of our rules also goes by the code of the ruff rule that it stands in for."""
    codes = [code for code in (finding.code, finding.ruff_code) if code]
    return any(each == finding.name or is_prefix(each, code) for each in rules for code in codes)


def without_collisions(
    findings: Iterable[Finding], taken: Sequence[Finding] = ()
) -> tuple[list[Finding], list[Finding]]:
    """Those whose first fixes can be applied together, beside those already taken, and those that have to wait."""
    claimed: list[Span] = []
    shared: set[Edit] = set()
    chosen, waiting = [], []
    for finding in (*taken, *findings):
        # Several of ruff's fixes may add one import. A second fix of ours rests on arguments that the first changes.
        spans = [edit.span for edit in finding.fixes[0].edits if edit not in shared]
        if extent := finding.extent:
            spans = [extent, *(span for span in spans if not extent.contains(span))]
        if any(span.touches(other) for span in spans for other in _around(claimed, span)):
            waiting.append(finding)
            continue
        chosen.append(finding)
        shared.update(finding.fixes[0].edits)
        for span in spans:
            insort(claimed, span)
    return chosen[len(taken) :], waiting


def _around(ordered: Sequence[Span], span: Span) -> Sequence[Span]:
    place = bisect_left(ordered, span)
    return ordered[max(0, place - 1) : place + 1]


@dataclass
class Choice:
    """The fixes that do no harm together. Finding them takes one judgement, and a few more for each that does."""

    source: Source
    judge: Judge
    refused: dict[object, Harm] = field(default_factory=dict)
    """The fixes that earlier rounds have held back, which needn't be judged again. A name may since have come free."""
    taken: list[Finding] = field(default_factory=list)
    held: dict[Finding, Harm] = field(default_factory=dict)
    waiting: list[Finding] = field(default_factory=list)
    """Each collides with one that was taken."""

    @property
    def edits(self) -> list[Edit]:
        return first_edits(self.taken)

    def among(self, findings: Sequence[Finding]) -> Choice:
        self.held |= {each: harm for each in findings if (harm := self.refused.get(self._key(each)))}
        # Harmful fixes tend to share a rule, and are found in fewer halvings if they stand together.
        findings = sorted((each for each in findings if each not in self.held), key=lambda each: each.code)
        chosen, waiting = without_collisions(findings, self.taken)
        harm = next(iter(self.judge(self.source.edited(first_edits([*self.taken, *chosen])))), None) if chosen else None
        if harm is None:
            self.taken += chosen
            self.waiting += waiting
        elif len(findings) == 1:
            self.held[findings[0]] = harm
            self.refused |= {} if harm.name else {self._key(findings[0]): harm}
        else:
            half = len(findings) // 2
            self.among(findings[:half]).among(findings[half:])
        return self

    def _key(self, finding: Finding) -> object:
        edits = finding.fixes[0].edits
        lines = (self.source.line(self.source.row(edit.span.start)) for edit in edits)
        return self.source.path, finding.code, *lines, *((self.source[span], text) for span, text in edits)


def first_edits(findings: Iterable[Finding]) -> list[Edit]:
    return list(dict.fromkeys(edit for finding in findings for edit in finding.fixes[0].edits))


def converge(source: Source, one_round: Callable[[Source], Source]) -> Source:
    for _ in range(_MAX_ROUNDS):
        raise_if_cancelled()
        fixed = one_round(source)
        if fixed.text == source.text:
            return source
        source = fixed
    raise LintfrontError(f"{source.path} was left as it is: its fixes still changed it after {_MAX_ROUNDS} rounds")


def parses(source: Source) -> bool:
    return syntax_tree(source.code) is not None


def breaks_syntax(source: Source, edits: Sequence[Edit]) -> bool:
    """Such a fix isn't even offered. Code that is half-typed, or newer than this Python, can't tell."""
    return not parses(source.edited(edits)) and parses(source)

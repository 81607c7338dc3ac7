"""Applying our fixes so that the code still parses and still satisfies ruff."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Callable, Collection, Iterable, Sequence

from lintfront.ci.plan import EAGER_MESSAGE, EAGER_RUFF_CODES, RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix
from lintfront.linting.linter import Linter
from lintfront.linting.results import merge
from lintfront.text import Edit, Source, Span, minimal_edits
from lintfront.tools.process import raise_if_cancelled
from lintfront.tools.python_parser import syntax_tree

_MAX_ROUNDS = 20


def fix_until_stable(
    linter: Linter,
    source: Source,
    plan: RuffPlan,
    *,
    unsafe: bool = False,
    codes: Collection[str] | None = None,
    reformat: bool = False,
) -> Source:
    """Apply our fixes and ruff's, and with `reformat` the formatter, until nothing changes.

    `codes` replaces our selected rules; LF101 still stands in for the enabled G rules.
    """
    narrowed = linter.selection.narrow(plan)
    commands = narrowed.lint
    if narrowed.eager_codes or EAGER_MESSAGE in linter.selection.codes:
        # Ruff's own rewrite can change the logged text.
        commands = tuple(command.adding("--unfixable", ",".join(EAGER_RUFF_CODES)) for command in commands)

    def one_round(source: Source) -> Source:
        # Ours first: ruff would turn a `%` message into an f-string, and remove imports that a fix may need.
        findings = merge(linter.own_within_limits(source, codes), linter.eager_messages(source, narrowed))
        source = tidy(source, automatic_edits(source, findings, unsafe=unsafe), plan)
        for command in commands:
            source = command.fix(source, unsafe=unsafe)
        for command in plan.format if reformat else ():
            source = command.format(source)
        return source

    return converge(source, one_round)


def converge(source: Source, one_round: Callable[[Source], Source]) -> Source:
    for _ in range(_MAX_ROUNDS):
        raise_if_cancelled()
        fixed = one_round(source)
        if fixed.text == source.text:
            return source
        source = fixed
    raise LintfrontError(f"{source.path} was left as it is: its fixes still changed it after {_MAX_ROUNDS} rounds")


def automatic_fix(finding: Finding, *, unsafe: bool) -> Fix | None:
    """The fix that may be applied without the user picking it."""
    allowed = (Applicability.SAFE, Applicability.UNSAFE) if unsafe else (Applicability.SAFE,)
    return finding.fixes[0] if finding.fixes and finding.fixes[0].applicability in allowed else None


def automatic_edits(source: Source, findings: Iterable[Finding], *, unsafe: bool) -> list[Edit]:
    """The edits of the automatic fixes that don't collide. The others get their turn in the next round."""
    taken: list[Span] = []
    groups = []
    for finding in findings:
        fix = automatic_fix(finding, unsafe=unsafe)
        if fix is None or not fix.edits:
            continue
        # One fix per call and round: a second was worked out on arguments that the first may change.
        extent = finding.extent or finding.span
        claim = Span(
            min(extent.start, *(e.span.start for e in fix.edits)), max(extent.end, *(e.span.end for e in fix.edits))
        )
        place = bisect_left(taken, claim)
        if not any(claim.touches(other) for other in taken[max(0, place - 1) : place + 1]):
            insort(taken, claim)
            groups.append(fix.edits)
    edits = [edit for group in groups for edit in group]
    if is_harmless(source, edits):
        return edits
    return [edit for group in groups if is_harmless(source, group) for edit in group]


def is_harmless(source: Source, edits: Sequence[Edit]) -> bool:
    """False if the edits break code that parsed. Code that is half-typed or newer than this Python can't tell."""
    return not edits or parses(source.edited(edits)) or not parses(source)


def tidy(source: Source, edits: Sequence[Edit], plan: RuffPlan) -> Source:
    """Apply our edits. Where ruff is on, lay out what they changed, so that they bring no complaint from it."""
    from lintfront.fixing.long_lines import split_long_lines  # Start-up time counts.

    if not edits:
        return source
    formatter = plan.format[-1] if plan.format else None
    was_formatted = formatter is not None and formatter.format(source).text == source.text

    def lay_out(before: Source, changes: Sequence[Edit]) -> Source:
        after = before.edited(changes)
        if formatter and was_formatted:
            return formatter.format(after)
        # The rest of the file isn't ours to reformat. Last first, so that the earlier spans stay put.
        for span in reversed(_spans_after(changes)):
            after = formatter.format(after, span) if formatter else after
        return after

    def split_new_long_lines(fixed: Source) -> Source:
        changed = _spans_after(minimal_edits(source.text, fixed.text))
        findings = [
            finding
            for command in plan.lint
            for finding in command.check(fixed)
            if any(span.touches(fixed.line_span(fixed.position(finding.span.start).row)) for span in changed)
        ]
        splits = minimal_edits(fixed.text, split_long_lines(fixed, findings).text)
        return lay_out(fixed, splits) if splits else fixed

    return converge(lay_out(source, edits), split_new_long_lines)


def _spans_after(edits: Sequence[Edit]) -> list[Span]:
    spans, growth = [], 0
    for span, text in sorted(edits, key=lambda edit: edit.span):
        spans.append(Span(span.start + growth, span.start + growth + max(1, len(text))))
        growth += len(text) - (span.end - span.start)
    return spans


def parses(source: Source) -> bool:
    return syntax_tree(source.text) is not None

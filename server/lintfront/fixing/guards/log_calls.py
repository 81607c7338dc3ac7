"""A silenced logging call stays silenced, and a safe fix of ours leaves its call right."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.findings import Finding
from lintfront.fixing.choosing import Harm, first_edits, without_collisions
from lintfront.linting.linter import Linter
from lintfront.logcalls.rulebook import FAULT_CODES
from lintfront.semantics.source.directives import directives
from lintfront.text import OffsetMap, Source

_FROM_HASH = re.compile("#.*")


def unsilenced(linter: Linter, plan: RuffPlan, old: Source, new: Source) -> Iterator[Harm]:
    """Ruff removes a comment that none of its own rules needs. The next save would then fix the call."""
    if not Counter(_FROM_HASH.findall(old.text)) - Counter(_FROM_HASH.findall(new.text)):
        return
    selected = linter.selection.codes or FAULT_CODES

    def counts(source: Source) -> Counter[str]:
        found = linter.own_within_limits(source, selected | ({EAGER_MESSAGE} if plan.eager_codes else set()))
        return Counter(each.code for each in found if each.code in selected or each.ruff_code in plan.eager_codes)

    if after := counts(new):
        for code in sorted(after - counts(old)):
            yield Harm(f"the comment also silences {code}, as `# lintfront: ignore[{code}]` would")


def parted_from_comments(linter: Linter, old: Source, formatted: Source) -> list[Finding]:
    """The findings that were silenced until the formatter put their call and its comment on different lines."""
    codes = linter.selection.codes
    after = linter.own_within_limits(formatted, codes) if directives(old) else []
    before = linter.own_within_limits(old, codes) if after else []

    def identity(source: Source, finding: Finding) -> object:
        return finding.code, *re.findall(r"\w+", _FROM_HASH.sub("", source[finding.extent or finding.span]))

    reported = {identity(old, each) for each in before}
    return [each for each in after if identity(formatted, each) not in reported] if len(after) > len(before) else []


def left_wrong(linter: Linter, source: Source, findings: Sequence[Finding]) -> dict[Finding, str]:
    """Those whose call is still at fault after their first fix alone, each with the reason."""
    reasons: dict[Finding, str] = {}
    while findings:
        tried, findings = without_collisions(findings)
        edits = first_edits(tried)
        moved = OffsetMap(edits)
        calls = {moved.start(_call_start(finding)): finding for finding in tried}
        for found in linter.own_within_limits(source.edited(edits), FAULT_CODES):
            if fixed := calls.get(_call_start(found)):
                reasons[fixed] = f"the call would still be wrong ({found.code})"
    return reasons


def _call_start(finding: Finding) -> int:
    return (finding.extent or finding.span).start

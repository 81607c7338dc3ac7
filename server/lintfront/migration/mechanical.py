"""The edits of a migration that need no person. `migrate` makes them; `audit` and `resolve` replay them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Fix
from lintfront.fixing.long_lines import split_long_lines
from lintfront.fixing.loop import automatic_edits, converge, fix_until_stable
from lintfront.fixing.noqa import noqa
from lintfront.linting.results import is_ours, merge
from lintfront.linting.suppression import suppress as suppression
from lintfront.migration.codebase import Codebase
from lintfront.migration.hazards import Hazards
from lintfront.semantics.limits import PastLimitError
from lintfront.text import Edit, Source


class Mechanic:
    def __init__(self, codebase: Codebase) -> None:
        self._linter = codebase.linter
        self._hazards = Hazards(codebase)

    def rewrite(self, source: Source, plan: RuffPlan, *, unsafe: bool = False) -> Source:
        """Fix, format and break long lines, until nothing changes."""

        def one_round(source: Source) -> Source:
            findings = self._linter.ruff(source, plan)
            held = self._hazards.among(source, findings)
            # Ruff can only be told to leave a whole rule alone, so that rule's other fixes are applied here.
            guarded = {finding.code for finding in held}
            risky_edits = [finding.fixes[0].edits for finding in held]
            harmless = [
                finding
                for finding in findings
                if finding.code in guarded and finding.fixes and finding.fixes[0].edits not in risky_edits
            ]
            fixed = source.edited(automatic_edits(source, harmless, unsafe=unsafe))
            lint = tuple(each.adding("--unfixable", ",".join(sorted(guarded))) for each in plan.lint)
            codes = self._linter.selection.codes & {EAGER_MESSAGE}
            fixed = fix_until_stable(
                self._linter,
                fixed,
                replace(plan, lint=lint) if guarded else plan,
                unsafe=unsafe,
                codes=codes,
                reformat=True,
            )
            if fixed.text == source.text:
                with suppress(PastLimitError):
                    return split_long_lines(source, findings)
            return fixed

        # The formatter removes a BOM, and CI fails a file that it would change.
        if plan.format and source.encoding == "utf-8-sig":
            source = replace(source, encoding="utf-8")
        return converge(source, one_round)

    def left(self, source: Source, plan: RuffPlan) -> list[Finding]:
        """What a person has to look at: ruff's findings, and ours."""
        ruffs = self._linter.ruff(source, plan)
        held = self._hazards.among(source, ruffs)
        ruffs = [
            replace(each, message=f"{each.message}. The fix was held back: {held[each]}", fixes=())
            if each in held
            else each
            for each in ruffs
        ]
        try:
            checked = self._linter.own(source)
        except PastLimitError:
            return ruffs
        if checked.problems:
            raise LintfrontError(checked.problems[0])
        return merge(checked.findings, ruffs)

    def silence(self, source: Source, plan: RuffPlan) -> Source:
        """Suppress what is left. The comments can make the formatter move code, and other findings appear."""

        def one_round(source: Source) -> Source:
            # Ruff's first, since a `noqa` for the equivalent rule silences ours too.
            ruffs = [each for command in plan.lint for each in command.check(source) if _can_silence(source, each)]
            edits = _one_per_line(source, (noqa(source, each) for each in ruffs))
            ours = () if edits else filter(is_ours, self.left(source, plan))
            source = source.edited(edits or _one_per_line(source, (suppression(source, each) for each in ours)))
            for command in plan.format:
                source = command.format(source)
            return source

        return converge(source, one_round)


def _can_silence(source: Source, finding: Finding) -> bool:
    """A comment would become part of a shebang's command, and a `noqa` that didn't help won't help twice."""
    line = source.line(finding.noqa_row or 0)
    return not line.startswith("#!") and finding.code not in re.findall(r"\w+", line.partition("# noqa:")[2])


def _one_per_line(source: Source, fixes: Iterable[Fix | None]) -> list[Edit]:
    """The next round adds to the comment that this one starts."""
    by_row: dict[int, Sequence[Edit]] = {}
    for fix in fixes:
        if fix and fix.edits:
            by_row.setdefault(source.position(fix.edits[0].span.start).row, fix.edits)
    return [edit for edits in by_row.values() for edit in edits]

"""A file's findings and fixes, given what ruff does to it. Every driver and command goes through here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from lintfront.analysis import Analysis
from lintfront.checking.fixing import automatic_edits, converge, tidy
from lintfront.checking.plan import EAGER_MESSAGE, EAGER_RUFF_CODES, RuffPlan
from lintfront.checking.results import Checked, merge
from lintfront.checking.selection import Selection
from lintfront.checking.stand_ins import unsilenced
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.text import Source
from lintfront.tools.process import Cancellation, cancellable
from lintfront.tools.ruff import RuffCommand, to_finding


@dataclass(frozen=True)
class Checker:
    analysis: Analysis
    selection: Selection

    def own(self, source: Source, codes: Collection[str] | None = None) -> Checked:
        """Our findings of the selected codes, or of these. Raises for a file past the limits."""
        codes = self.selection.codes if codes is None else codes
        if not codes:
            return Checked()
        try:
            # What the analysis asks git is kept for later checks, so that isn't cut short.
            with cancellable(Cancellation()):
                report = self.analysis.check(source, codes)
        except LintfrontError:
            raise
        except Exception as error:
            raise LintfrontError(f"checking {source.path} failed, which is a bug in Lintfront: {error!r}") from error
        return Checked(list(report.findings), list(report.problems))

    def ruff(self, source: Source, plan: RuffPlan) -> list[Finding]:
        """Ruff's findings, with LF101 in place of the G rules."""
        plan = self.selection.narrow(plan)
        ruffs = [finding for command in plan.lint for finding in command.check(source)]
        return merge(self._stand_ins(source, plan), ruffs)

    def ruff_on_saved(self, plans: Mapping[Source, RuffPlan]) -> dict[Source, Checked]:
        """The same for many saved files, in one run of ruff for each distinct command."""
        plans = {source: self.selection.narrow(plan) for source, plan in plans.items()}
        batches: dict[RuffCommand, dict[Path, Source]] = defaultdict(dict)
        for source, plan in plans.items():
            for command in plan.lint:
                batches[command][source.path] = source
        results = {source: Checked(self._stand_ins(source, plan)) for source, plan in plans.items()}
        for command, sources in batches.items():
            for path, output in command.check_files(list(sources)).items():
                source = sources[path]
                if isinstance(output, LintfrontError):
                    results[source].problems.append(f"{path}: {output}")
                else:
                    results[source].include(Checked([to_finding(source, found) for found in output]))
        return results

    def fix(
        self,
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
        narrowed = self.selection.narrow(plan)
        commands = narrowed.lint
        if narrowed.eager_codes or EAGER_MESSAGE in self.selection.codes:
            # Ruff's own rewrite can change the logged text.
            commands = tuple(command.adding("--unfixable", ",".join(EAGER_RUFF_CODES)) for command in commands)

        def one_round(source: Source) -> Source:
            # Ours first: ruff would turn a `%` message into an f-string, and remove imports that a fix may need.
            findings = merge(self._own_within_limits(source, codes), self._stand_ins(source, narrowed))
            source = tidy(source, automatic_edits(source, findings, unsafe=unsafe), plan)
            for command in commands:
                source = command.fix(source, unsafe=unsafe)
            for command in plan.format if reformat else ():
                source = command.format(source)
            return source

        return converge(source, one_round)

    def _stand_ins(self, source: Source, plan: RuffPlan) -> list[Finding]:
        findings = self._own_within_limits(source, {EAGER_MESSAGE}) if plan.eager_codes else []
        return unsilenced(source, [found for found in findings if found.ruff_code in plan.eager_codes], plan.lint)

    def _own_within_limits(self, source: Source, codes: Collection[str] | None) -> list[Finding]:
        """Ruff can still serve a file that is past our limits, and `own` is what reports that."""
        try:
            return self.own(source, codes).findings
        except LintfrontError:
            return []

"""A file's findings, given what ruff does to it. Every driver and command goes through here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.linting.analysis import Analysis
from lintfront.linting.results import Checked, merge
from lintfront.linting.ruff_directives import unsilenced
from lintfront.linting.selection import Selection
from lintfront.text import Source
from lintfront.tools.process import Cancellation, cancellable
from lintfront.tools.ruff import RuffCommand, to_finding


@dataclass(frozen=True)
class Linter:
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
        return merge(self.eager_messages(source, plan), ruffs)

    def ruff_on_saved(self, plans: Mapping[Source, RuffPlan]) -> dict[Source, Checked]:
        """The same for many saved files, in one run of ruff for each distinct command."""
        plans = {source: self.selection.narrow(plan) for source, plan in plans.items()}
        batches: dict[RuffCommand, dict[Path, Source]] = defaultdict(dict)
        for source, plan in plans.items():
            for command in plan.lint:
                batches[command][source.path] = source
        results = {source: Checked(self.eager_messages(source, plan)) for source, plan in plans.items()}
        for command, sources in batches.items():
            for path, output in command.check_files(list(sources)).items():
                source = sources[path]
                if isinstance(output, LintfrontError):
                    results[source].problems.append(f"{path}: {output}")
                else:
                    results[source].include(Checked([to_finding(source, found) for found in output]))
        return results

    def eager_messages(self, source: Source, plan: RuffPlan) -> list[Finding]:
        findings = self.own_within_limits(source, {EAGER_MESSAGE}) if plan.eager_codes else []
        return unsilenced(source, [found for found in findings if found.ruff_code in plan.eager_codes], plan.lint)

    def own_within_limits(self, source: Source, codes: Collection[str] | None) -> list[Finding]:
        """Ruff can still serve a file that is past our limits, and `own` is what reports that."""
        try:
            return self.own(source, codes).findings
        except LintfrontError:
            return []

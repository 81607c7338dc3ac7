"""A file's findings, given what ruff does to it. Every driver and command goes through here."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.linting.analysis import Analysis
from lintfront.linting.results import Checked, equivalents, merge
from lintfront.linting.ruff_results import RuffResults
from lintfront.linting.selection import Selection
from lintfront.semantics.source.directives import file_directives
from lintfront.text import Source
from lintfront.tools.ruff_config import is_prefix


class Baseline(Protocol):
    """An earlier revision. Each method gives the findings back, with those that it had already marked as old."""

    def mark_own(self, linter: Linter, source: Source, findings: list[Finding]) -> list[Finding]: ...

    def mark_ruffs(self, linter: Linter, source: Source, findings: list[Finding], plan: RuffPlan) -> list[Finding]: ...


@dataclass(frozen=True)
class Linter:
    analysis: Analysis
    selection: Selection
    ruff_results: RuffResults = field(default_factory=RuffResults)
    ignored_by_ruff: Callable[[Path], Sequence[str]] = lambda _: ()
    """The selectors that ruff's `per-file-ignores` has for a file."""
    baseline: Baseline | None = None
    last_commit: Baseline | None = None

    def own(self, source: Source, codes: Collection[str] | None = None) -> Checked:
        """Our findings as the file shows them, or all those of the given codes. Raises for a file past the limits."""
        if codes is not None:
            return self.analysis.check(source, codes) if codes else Checked()
        checked = self.own(source, self.selection.codes_for(source.path))
        ignored = self.ignored_by_ruff(source.path) if checked.findings else ()
        checked.findings = [
            replace(found, severity=Severity.HINT) if found.code in self.selection.hints else found
            for found in checked.findings
            # LF101 is here only if it was selected, which goes beyond what ruff's config asks for.
            if found.code == EAGER_MESSAGE
            or not any(is_prefix(selector, code) for selector in ignored for code in equivalents(found))
        ]
        if self.baseline:
            with checked.surviving():
                checked.findings = self.baseline.mark_own(self, source, checked.findings)
        return checked

    def ruff(self, source: Source, plan: RuffPlan) -> list[Finding]:
        """Ruff's findings, with LF101 in place of the G rules."""
        plan = self.selection.narrow(plan)
        ruffs = [finding for command in plan.lint for finding in self.ruff_results.check(command, source)]
        return merge(self.eager_messages(source, plan), ruffs)

    def ruff_on_saved(self, plans: Mapping[Source, RuffPlan]) -> dict[Source, Checked]:
        """The same for many saved files, in one run of ruff for each distinct command."""
        plans = {source: self.selection.narrow(plan) for source, plan in plans.items()}
        results = self.ruff_results.check_saved({source: plan.lint for source, plan in plans.items()})
        for source, checked in results.items():
            checked.include(Checked(self.eager_messages(source, plans[source])))
        return results

    def eager_messages(self, source: Source, plan: RuffPlan) -> list[Finding]:
        is_wanted = plan.eager_codes and EAGER_MESSAGE not in self.selection.ignored_in(source.path)
        findings = self.own_within_limits(source, {EAGER_MESSAGE}) if is_wanted else []
        # It stands in for ruff's G rules, which a blanket `noqa` turns off.
        is_muted = findings and any(each.silences_file for each in file_directives(source))
        return [] if is_muted else [found for found in findings if found.ruff_code in plan.eager_codes]

    def own_within_limits(self, source: Source, codes: Collection[str] | None) -> list[Finding]:
        """Ruff can still serve a file that is past our limits, and `own` is what reports that."""
        with suppress(LintfrontError):
            return self.own(source, codes).findings
        return []

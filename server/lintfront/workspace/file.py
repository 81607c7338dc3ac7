"""One version of one file, and all that a driver can ask about it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.choosing import Policy, automatic_fix, breaks_syntax, converge
from lintfront.fixing.silencing import noqa_code_at, silenced
from lintfront.linting.results import Checked
from lintfront.logcalls.explain import ExplainedCall
from lintfront.text import Edit, Source, Span, minimal_edits
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace import personal
from lintfront.workspace.checking import CheckableFile
from lintfront.workspace.ci_report import CiReport, report_ci

if TYPE_CHECKING:
    from lintfront.fixing.fixer import Fixer
    from lintfront.fixing.structure.surroundings import Surroundings

_IMPORT_RULES = ("I001", "I002")
_LONGEST_TRIED_AHEAD = 1_000_000  # Characters. A trial takes a hundred times the text's memory.


class File(CheckableFile):
    """An ignored file gets only what `personal` gives it. Most verbs run ruff, so they are for a worker."""

    def config_findings(self) -> Checked:
        """Ruff's, in a file such as `pyproject.toml`."""
        return Checked(self.project.linter.ruff(self.source, self._plan()))

    def start_ruff_ahead(self) -> None:
        """For the next keystroke and the next save."""
        with suppress(LintfrontError):  # A failing ruff is reported with the findings.
            plan = RuffPlan() if self.is_ignored else self.project.plan(self.source.path)
            for command in (*plan.lint, *plan.format):
                command.start_ahead(self.source)

    def lazy_rewrites(self) -> list[Finding]:
        """LF101, whether it is selected or not. A file past our limits has none, and still has ruff's fixes."""
        return [] if self.is_ignored else self.project.linter.own_within_limits(self.source, {EAGER_MESSAGE})

    def explain(self, span: Span) -> list[ExplainedCall]:
        """What the logging calls there will print."""
        return [] if self.is_ignored else self.project.linter.analysis.explain(self.source, span)

    def logging_calls_around(self, span: Span) -> list[Span]:
        with suppress(LintfrontError):  # A file past our limits is reported with the findings.
            return [] if self.is_ignored else self.project.linter.analysis.calls_around(self.source, span)
        return []

    def noqa_documentation(self, offset: int) -> tuple[Span, str] | None:
        """Markdown about the ruff code under the cursor in a `noqa` comment."""
        span = noqa_code_at(self.source, offset)
        if span and self.project.preferences.ruff_enabled and not self.is_ignored:
            with suppress(LintfrontError):  # Ruff fails on the codes of other linters.
                command = self.project.decider.main_command(Job.LINT, self.source.path)
                return span, command.ruff.documentation(self.source[span], command.cwd)
        return None

    def ci(self) -> CiReport:
        """Empty for an ignored file, in a project without ruff, and under a broken config: the status says which."""
        with suppress(LintfrontError):
            if not self.is_ignored and self.project.decider.decide_one(self.source.path).adopted:
                return report_ci(self.project.decider, [self.source.path])
        return CiReport()

    def fix_all(self, *, unsafe: bool = False) -> list[Edit]:
        policy = Policy(unsafe=unsafe, is_on_save=True, unfixable=self.project.preferences.unfixable)
        return self._edits(lambda: self.fixed_by(self.project.fixer(policy)))

    def fixed_by(self, fixer: Fixer, *, is_named: bool = False) -> Source:
        source, linter = self.source, self.project.linter
        codes = () if self.is_ignored else None  # Only `ruff.fallback` reaches an ignored file.
        try:
            plan = self._plan() if is_named else self._plan().certain
            if not fixer.policy.is_on_save:
                return fixer.fix(source, plan, codes=codes)
            # The editor tries a save while the user reads. Its result stands if nothing that it rests on has changed.
            last = _last_save(self.project, source, plan, fixer.policy, *linter.own_within_limits(source, codes))
            if not last or not fixer.guard.surroundings.agrees_with(last[0][0]):
                last[:] = [(fixer.guard.surroundings, fixer.fix(source, plan, codes=codes))]
            return last[0][1]
        except LintfrontError:
            # A failing ruff is reported with the findings, and shouldn't take our own fixes down with it.
            fixed = fixer.fix(source, RuffPlan(), codes=codes)
            if fixed.text == source.text and linter.selection.runs_ruff:
                raise
            return fixed

    def prepare_save(self, findings: Sequence[Finding], *, is_first: bool) -> None:
        """Have the guards learn the repository, or judge these very fixes, so that a save finds that done."""
        with suppress(LintfrontError):  # The save reports it.
            if len(self.source.text) < _LONGEST_TRIED_AHEAD and any(automatic_fix(x, unsafe=False) for x in findings):
                self.fix_all()
            elif is_first and not self.is_ignored:
                _ = self.project.fixer(Policy(is_on_save=True)).guard.surroundings.modules

    def rewrite_all_lazy(self, *, unsafe: bool = True) -> list[Edit]:
        def under(plan: RuffPlan) -> Source:
            fixer, own = self.project.fixer(Policy(unsafe=unsafe)), self.project.linter.own
            return converge(self.source, lambda text: fixer.apply_ours(text, own(text, {EAGER_MESSAGE}).findings, plan))

        with suppress(LintfrontError):  # A failing ruff is reported with the findings.
            return self._edits(lambda: under(self._plan()))
        return self._edits(lambda: under(RuffPlan()))

    def eager_calls(self, *, unsafe: bool) -> dict[str, list[str]]:
        """Where they are, by the reason why `rewrite_all_lazy` leaves them."""
        findings, places = self.lazy_rewrites(), defaultdict(list)
        held = self.held_back(findings, may_run_ruff=False)
        for finding in findings:
            if not (finding.fixes and finding.fixes[0].edits):
                reason = "no lazy form is known to evaluate the same values and log the same text"
            elif finding in held or automatic_fix(finding, unsafe=unsafe):
                reason = held.get(finding, "the rewrite would leave the call wrong")
            else:
                reason = "the text could differ, as when a value changes before it is logged, so the rewrite is unsafe"
            places[reason].append(self.source.place(finding.span.start))
        return places

    def organize_imports(self) -> list[Edit]:
        def organize() -> Source:
            if not (plan := self._plan().certain).lint:
                return self.source
            fixer, command = self.project.fixer(Policy(is_on_save=True)), plan.lint[0].selecting(_IMPORT_RULES)
            return converge(self.source, lambda text: fixer.apply_ruffs(text, command, plan))

        return self._edits(organize)

    def is_formatted_by_ruff(self) -> bool:
        return bool(self._plan().certain.format)

    def format_edits(self, span: Span | None = None) -> list[Edit]:
        def reformat() -> Source:
            plan = self._plan() if span else self._plan().certain
            source, commands, fixer = self.source, plan.format, self.project.fixer(Policy())
            # After the first command, the span would be out of date.
            for command in commands[-1:] if span else commands:
                source = fixer.format(source, command, self._plan(), span)
            return source

        return self._edits(reformat)

    def held_back(self, findings: Sequence[Finding], *, may_run_ruff: bool) -> dict[Finding, str]:
        """Those whose first fix a save would not apply, each with the reason."""
        if not any(each.fixes for each in findings):
            return {}
        fixer = self.project.fixer(Policy(is_on_save=True))
        with suppress(LintfrontError):  # A failing ruff is reported with the findings.
            if may_run_ruff:
                return fixer.held_back(self.source, findings, self._plan())
        return fixer.held_back(self.source, findings, RuffPlan())

    def is_laid_out_by_ruff(self) -> bool:
        """Whether `laid_out` would run ruff."""
        with suppress(LintfrontError):
            return not self.is_ignored and bool((plan := self._plan()).lint or plan.format)
        return False

    def laid_out(self, edits: Sequence[Edit]) -> list[Edit]:
        """The edits of one of our fixes, with what they change formatted or wrapped as the project wants it."""
        from lintfront.fixing import layout  # Start-up time counts.

        # A failing ruff and broken settings are reported with the findings. The fix is right without them.
        with suppress(LintfrontError):
            tidy = self._edits(lambda: layout.laid_out(self.source, edits, self._plan(), self.project.line_limits))
            if tidy and self.source.edited(tidy).text != self.source.edited(edits).text:
                return tidy
        return list(edits)

    def suppressions(self, findings: Sequence[Finding]) -> list[Edit]:
        """A comment for each of the findings that one can silence."""
        edits = self._edits(lambda: silenced(self.source, findings, self._plan()))
        return [] if breaks_syntax(self.source, edits) else edits

    def _plan(self) -> RuffPlan:
        return personal.plan(self.project, self.source.path)

    def _edits(self, change: Callable[[], Source]) -> list[Edit]:
        if self.is_ignored and self._plan() == RuffPlan():
            return []
        self.project.require_settings()
        return minimal_edits(self.source.text, change().text)


@lru_cache(maxsize=1)
def _last_save(*_inputs: object) -> list[tuple[Surroundings, Source]]:
    """A place for the fixed text, and for the repository that it was judged by."""
    return []

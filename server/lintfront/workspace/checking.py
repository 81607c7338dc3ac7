"""The findings that a file shows, in the editor and in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.ci.plan import RuffPlan, version_warnings
from lintfront.ci.states import Decision, State
from lintfront.config import Pending
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Rule
from lintfront.fixing.choosing import automatic_fix
from lintfront.fixing.guards.log_calls import left_wrong
from lintfront.linting.results import Checked, unchecked
from lintfront.logcalls.rulebook import FAULT_CODES
from lintfront.migration.backlog.rules import NEEDLESS_EXCLUDE, PENDING_FILE, as_hints, pending_hint
from lintfront.migration.gate import formatting
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace import personal
from lintfront.workspace.project import Project


@dataclass(frozen=True)
class CheckableFile:
    """The half of a `File` that gives findings. A check that fails is reported, and the others still run."""

    project: Project
    source: Source
    """Under its real path."""
    is_ignored: bool

    def own_findings(self) -> Checked:
        """The keystroke path. It never waits for ruff, and after a file's first check it runs no program at all."""
        if self.is_ignored:
            return Checked()
        checked = self.project.troubles()
        with checked.surviving():
            checked.include(self.project.linter.own(self.source))
        return checked

    def ruff_findings(self, *, preview: bool = False, with_format: bool = True) -> Checked:
        """As its state and `pending` call for, or with `preview`, as if migrated. LF101 replaces the G rules."""
        project, source, checked = self.project, self.source, Checked()
        with checked.surviving():
            if not self.is_ignored and _runs_ruff(project):
                plan = _shown_plan(project, source.path, preview=preview)
                found = Checked(project.linter.ruff(source, plan))
                checked.include(_as_shown(project, source, found, plan, preview=preview))
            if not self.is_ignored and with_format and not preview:
                checked.include(_unformatted(project, [source]).get(source, Checked()))
        return checked

    def findings(self) -> Checked:
        """What `Workspace.check` would give if this text were saved."""
        checked = self.own_findings()
        # With a baseline, the comparison of the whole change reports formatting.
        checked.include(self.ruff_findings(with_format=not self.project.linter.baseline))
        return checked

    def personal_findings(self) -> Checked:
        """What an editor shows of ruff beyond `ruff_findings`."""
        checked = Checked()
        for check in (personal.syntax_errors, personal.fallback_findings, personal.extra_hints):
            with checked.surviving():
                checked.include(check(self.project, self.source))
        return checked

    def header_findings(self) -> Checked:
        """The `# ruff: noqa: CODES` headers that hide nothing."""
        if self._wants(NEEDLESS_EXCLUDE) and _runs_ruff(self.project):
            from lintfront.migration.backlog.needless import needless_in_header  # Start-up time counts.

            return Checked(needless_in_header(self.source, self.project.plan(self.source.path)))
        return Checked()

    def pending_hint(self) -> Checked:
        with suppress(LintfrontError):  # `ruff_findings` reports it.
            decision = self._wants(PENDING_FILE) and self.project.decider.decide_one(self.source.path)
            if decision and decision.adopted and decision.lint_blockers:
                preview = self.ruff_findings(preview=True)
                waiting = len(preview.findings) if decision.can_be_previewed and not preview.problems else None
                hint = pending_hint(self.source, decision, waiting, self.project.root)
                return replace(preview, findings=[hint])
        return Checked()

    def _wants(self, rule: Rule) -> bool:
        codes = self.project.linter.selection.codes_for(self.source.path)
        return not self.is_ignored and self.project.preferences.ruff_enabled and rule.code in codes


def check_saved(project: Project, paths: Iterable[Path]) -> Iterator[tuple[Source, Checked]]:
    """All findings of saved files, with ruff run on them together. One bad file costs only itself."""
    shared = project.troubles()
    sources, ruffs = [], {}
    for path in paths:
        try:
            sources.append(Source.read(path))
        except LintfrontError as error:
            yield Source(path, ""), Checked([unchecked(str(error))])
    with shared.surviving():
        ruffs = _ruff_findings_on_saved(project, sources)
    for source in sources:
        raise_if_cancelled()
        checked = Checked()
        with checked.surviving():
            checked.include(project.linter.own(source))
        checked.include(ruffs.get(source, Checked()))
        # One file's trouble fails that file rather than the run.
        problems, checked.problems = checked.problems, []
        checked.include(replace(shared, findings=[*map(unchecked, problems)]))
        yield source, checked


def graded(project: Project, source: Source, findings: Sequence[Finding]) -> list[Finding]:
    """The findings, with a fix marked as safe only if it cures its call alone, as `--fix` requires."""
    safe = [each for each in findings if each.code in FAULT_CODES and automatic_fix(each, unsafe=False)]
    wrong = left_wrong(project.linter, source, safe)
    return [each.without_safe_fixes() if each in wrong else each for each in findings]


def _ruff_findings_on_saved(project: Project, sources: Sequence[Source]) -> dict[Source, Checked]:
    # With a baseline, the comparison of the whole change reports it.
    results = _unformatted(project, sources) if not project.linter.baseline else {}
    if _runs_ruff(project):
        project.decider.decide(source.path for source in sources)
        plans = {source: _shown_plan(project, source.path, preview=False) for source in sources}
        for source, checked in project.linter.ruff_on_saved(plans).items():
            shown = _as_shown(project, source, checked, plans[source], preview=False)
            results.setdefault(source, Checked()).include(shown)
    return results


def _runs_ruff(project: Project) -> bool:
    return project.preferences.ruff_enabled and project.linter.selection.runs_ruff


def _unformatted(project: Project, sources: Sequence[Source]) -> dict[Source, Checked]:
    selection, code = project.linter.selection, formatting.RULE.code
    if not project.preferences.ruff_enabled or code not in selection.asked_for:
        return {}
    wanted = [source for source in sources if code in selection.codes_for(source.path)]
    return {source: Checked([found]) for source, found in formatting.among(project.decider, wanted).items()}


def _awaits_migration(decision: Decision) -> bool:
    """As opposed to a file that ruff is never meant to lint."""
    return decision.adopted and decision.is_backlog(Job.LINT) and decision.is_possible(Job.LINT)


def _shown_plan(project: Project, path: Path, *, preview: bool) -> RuffPlan:
    decision = project.decider.decide_one(path)
    is_gated = project.linter.baseline is not None and _awaits_migration(decision)
    if preview or is_gated or (decision.adopted and project.pending is not Pending.OFF):
        return project.decider.as_migrated(path)
    return decision.plan


def _as_shown(project: Project, source: Source, checked: Checked, plan: RuffPlan, *, preview: bool) -> Checked:
    """A pending file's findings are hints, unless they are new since the baseline."""
    linter, decision, findings = project.linter, project.decider.decide_one(source.path), checked.findings
    is_pending = decision.lint is not State.MIGRATED
    shown = Checked(
        as_hints(findings) if is_pending else findings, checked.problems, version_warnings(plan), is_pending
    )
    only_new = is_pending and project.pending is Pending.CHANGED and not preview
    with shown.surviving():
        if linter.baseline and (not is_pending or _awaits_migration(decision)):
            shown.findings = linter.baseline.mark_ruffs(linter, source, findings, plan)
        elif only_new:
            compared = linter.last_commit.mark_ruffs(linter, source, findings, plan) if linter.last_commit else []
            shown.findings = as_hints(compared)
    shown.findings = [found for found in shown.findings if not (only_new and found.is_old)]
    return shown

"""The findings that a file shows, in the editor and in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import RuffPlan, version_warnings
from lintfront.ci.states import State
from lintfront.config import Pending
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.linting.results import Checked, unchecked
from lintfront.migration import pending_file
from lintfront.migration.pending_file import as_hints, on_changed_lines
from lintfront.migration.regressions import RULES as REGRESSION_RULES
from lintfront.migration.regressions import regressions
from lintfront.text import Source
from lintfront.tools.process import Cancellation, cancellable, raise_if_cancelled
from lintfront.workspace.project import Project
from lintfront.workspace.workspace import Workspace

__all__ = [
    "REGRESSION_RULES",
    "check_files",
    "own_findings",
    "pending_hint",
    "regressions",
    "ruff_findings",
    "unchecked",
]


def own_findings(workspace: Workspace, source: Source) -> Checked:
    """The keystroke path. It never waits for ruff, and after a file's first check it runs no program at all."""
    checked = Checked()
    with checked.surviving():
        if entered := workspace.enter(source):
            project, source = entered
            checked.problems += filter(None, [project.settings_problem])
            checked.include(project.linter.own(source))
    return checked


def ruff_findings(
    workspace: Workspace, source: Source, cancel: Cancellation | None = None, *, preview: bool = False
) -> Checked:
    """What the file's state and `pending` call for, with LF101 in place of the G rules."""
    checked = Checked()
    with cancellable(cancel), checked.surviving():
        if entered := workspace.enter(source):
            project, source = entered
            checked.include(_ruff_findings(project, source, preview=preview))
    return checked


def pending_hint(workspace: Workspace, source: Source, cancel: Cancellation | None = None) -> Checked:
    checked = Checked()
    with cancellable(cancel), checked.surviving():
        entered = workspace.enter(source) if workspace.project(source.path).preferences.ruff_enabled else None
        if entered and pending_file.RULE.code in entered[0].linter.selection.codes:
            project, source = entered
            decision = project.decider.decide_one(source.path)
            if decision.adopted and decision.lint is State.PENDING:
                preview = ruff_findings(workspace, source, preview=True)
                waiting = len(preview.findings) if decision.can_be_previewed and not preview.problems else None
                hint = pending_file.pending_hint(source, decision, waiting, project.root)
                checked.include(replace(preview, findings=[hint]))
    return checked


def check_files(
    workspace: Workspace, paths: Iterable[Path], cancel: Cancellation | None = None
) -> Iterator[tuple[Source, Checked]]:
    """All findings of saved files from `files`, with ruff run on them together. One bad file costs only itworkspace."""
    for project, group in workspace.by_project(paths).items():
        shared = Checked(problems=list(filter(None, [project.settings_problem])))
        sources, ruffs = [], {}
        for path in group:
            try:
                sources.append(Source.read(path))
            except LintfrontError as error:
                yield Source(path, ""), Checked([unchecked(str(error))])
        with cancellable(cancel), shared.surviving():
            ruffs = _ruff_findings_on_saved(project, sources)
        for source in sources:
            with cancellable(cancel):
                raise_if_cancelled()
            checked = Checked()
            with checked.surviving():
                checked.include(project.linter.own(source))
            checked.include(ruffs.get(source, Checked()))
            checked.report_problems_as_findings()
            checked.include(shared)
            yield source, checked


def _ruff_findings(project: Project, source: Source, *, preview: bool) -> Checked:
    if not _runs_ruff(project):
        return Checked()
    plan = _shown_plan(project, source.path, preview=preview)
    findings = _as_shown(project, source, project.linter.ruff(source, plan), preview=preview)
    return Checked(findings, warnings=version_warnings(plan))


def _ruff_findings_on_saved(project: Project, sources: Sequence[Source]) -> dict[Source, Checked]:
    if not _runs_ruff(project):
        return {}
    project.decider.decide(source.path for source in sources)
    plans = {source: _shown_plan(project, source.path, preview=False) for source in sources}
    results = project.linter.ruff_on_saved(plans)
    for source, checked in results.items():
        checked.findings = _as_shown(project, source, checked.findings, preview=False)
        checked.warnings += version_warnings(plans[source])
    return results


def _runs_ruff(project: Project) -> bool:
    return project.preferences.ruff_enabled and project.linter.selection.runs_ruff


def _pending(project: Project) -> Pending:
    return project.preferences.pending or project.settings.pending


def _shown_plan(project: Project, path: Path, *, preview: bool) -> RuffPlan:
    decision = project.decider.decide_one(path)
    if preview or (decision.adopted and _pending(project) is not Pending.OFF):
        return project.decider.as_migrated(path)
    return decision.plan


def _as_shown(project: Project, source: Source, findings: list[Finding], *, preview: bool) -> list[Finding]:
    if not findings or project.decider.decide_one(source.path).lint is State.MIGRATED:
        return findings
    if _pending(project) is Pending.CHANGED and not preview:
        findings = on_changed_lines(findings, source, project.committed(source.path)) if project.repository else []
    return as_hints(findings)

"""The edits that a user can ask for in one file: fixes, rewrites, sorted imports and formatting."""

from __future__ import annotations

from collections.abc import Sequence

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Fix
from lintfront.fixing.loop import automatic_edits, automatic_fix, converge, fix_until_stable, is_harmless, tidy
from lintfront.fixing.noqa import noqa
from lintfront.fixing.saving import save
from lintfront.linting.results import is_ours
from lintfront.linting.suppression import suppress
from lintfront.text import Edit, Source, Span, minimal_edits
from lintfront.tools.process import Cancellation, cancellable
from lintfront.workspace.workspace import Workspace

__all__ = [
    "automatic_fix",
    "fix_all",
    "fix_edits",
    "fixed",
    "format_edits",
    "is_harmless",
    "lazy_rewrites",
    "noqa",
    "organize_imports",
    "rewrite_all_lazy",
    "save",
    "suppress",
]


def fixed(workspace: Workspace, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = False) -> Source:
    """The file after our fixes and, if it is migrated, ruff's."""
    with cancellable(cancel):
        if not (entered := workspace.enter(source)):
            return source
        project, real = entered
        project.require_settings()
        try:
            fixed = fix_until_stable(project.linter, real, project.plan(real.path), unsafe=unsafe)
        except LintfrontError:
            # A failing ruff is reported with the findings, and shouldn't take our own fixes down with it.
            fixed = fix_until_stable(project.linter, real, RuffPlan(), unsafe=unsafe)
            if fixed.text == real.text and project.linter.selection.runs_ruff:
                raise
        return source.with_text(fixed.text)


def fix_all(
    workspace: Workspace, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = False
) -> list[Edit]:
    return minimal_edits(source.text, fixed(workspace, source, cancel, unsafe=unsafe).text)


def fix_edits(
    workspace: Workspace, source: Source, finding: Finding, fix: Fix, cancel: Cancellation | None = None
) -> list[Edit]:
    """The edits of one fix. Ours is laid out by the formatter if the file is under it."""
    if not is_ours(finding):
        return list(fix.edits)
    if not is_harmless(source, fix.edits):
        return []
    with cancellable(cancel):
        tidied = _tidy(workspace, source, fix.edits)
    return list(fix.edits) if tidied.text == source.edited(fix.edits).text else minimal_edits(source.text, tidied.text)


def lazy_rewrites(workspace: Workspace, source: Source) -> list[Finding]:
    """LF101, whether it is selected or not."""
    entered = workspace.enter(source)
    return entered[0].linter.own(entered[1], {EAGER_MESSAGE}).findings if entered else []


def rewrite_all_lazy(
    workspace: Workspace, source: Source, cancel: Cancellation | None = None, *, unsafe: bool = True
) -> list[Edit]:
    def one_round(source: Source) -> Source:
        return _tidy(workspace, source, automatic_edits(source, lazy_rewrites(workspace, source), unsafe=unsafe))

    with cancellable(cancel):
        return minimal_edits(source.text, converge(source, one_round).text)


def organize_imports(workspace: Workspace, source: Source, cancel: Cancellation | None = None) -> list[Edit]:
    with cancellable(cancel):
        organized, plan = _with_plan(workspace, source)
        for command in plan.lint[:1]:
            organized = command.selecting(["I001", "I002"]).fix(organized)
    return minimal_edits(source.text, organized.text)


def format_edits(
    workspace: Workspace, source: Source, span: Span | None = None, cancel: Cancellation | None = None
) -> list[Edit]:
    with cancellable(cancel):
        formatted, plan = _with_plan(workspace, source)
        # After the first command, the span would be out of date.
        for command in plan.format[-1:] if span else plan.format:
            formatted = command.format(formatted, span)
    return minimal_edits(source.text, formatted.text)


def _with_plan(workspace: Workspace, source: Source) -> tuple[Source, RuffPlan]:
    entered = workspace.enter(source)
    return (entered[1], entered[0].plan(entered[1].path)) if entered else (source, RuffPlan())


def _tidy(workspace: Workspace, source: Source, edits: Sequence[Edit]) -> Source:
    try:
        real, plan = _with_plan(workspace, source)
        return source.with_text(tidy(real, edits, plan).text)
    except LintfrontError:
        # A failing ruff is reported with the findings. The fix is right without it.
        return source.edited(edits)

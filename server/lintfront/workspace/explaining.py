"""What a logging call will print, and what a suppressed rule is about."""

from __future__ import annotations

from contextlib import suppress

from lintfront.errors import LintfrontError
from lintfront.fixing.noqa import noqa_code_at
from lintfront.linting.suppression import suppressed_at
from lintfront.logcalls.explain import ExplainedCall
from lintfront.text import Source, Span
from lintfront.tools.process import Cancellation, cancellable
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace.workspace import Workspace

__all__ = ["ExplainedCall", "explain", "noqa_documentation", "suppressed_at"]


def explain(workspace: Workspace, source: Source, span: Span) -> list[ExplainedCall]:
    entered = workspace.enter(source)
    return entered[0].linter.analysis.explain(entered[1], span) if entered else []


def noqa_documentation(
    workspace: Workspace, source: Source, offset: int, cancel: Cancellation | None = None
) -> tuple[Span, str] | None:
    """Markdown about the ruff code under the cursor in a `noqa` comment."""
    span = noqa_code_at(source, offset) if workspace.project(source.path).preferences.ruff_enabled else None
    # Ruff fails on the codes of other linters.
    with cancellable(cancel), suppress(LintfrontError):
        if span and (entered := workspace.enter(source)):
            command = entered[0].decider.main_command(Job.LINT, entered[1].path)
            return span, command.ruff.documentation(source[span], command.cwd)
    return None

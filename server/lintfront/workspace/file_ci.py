"""What CI runs around one file, as an editor shows it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.tools.process import Cancellation, cancellable
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace.ci_setup import RunReport, report_ci
from lintfront.workspace.workspace import Workspace


@dataclass(frozen=True)
class FileCi:
    runs: tuple[RunReport, ...] = ()
    assumptions: tuple[str, ...] = ()
    off: tuple[Job, ...] = ()
    """The jobs that CI doesn't have."""


def ci_of(workspace: Workspace, path: Path, cancel: Cancellation | None = None) -> FileCi:
    """Empty for an ignored file, in a project without ruff, and under a broken config: the status says which."""
    project, real = workspace.project(path), workspace.real(path)
    try:
        with cancellable(cancel):
            if project.why_ignored(real) or not (decision := project.decider.decide_one(real)).adopted:
                return FileCi()
            report = report_ci(project.decider, [real])
    except LintfrontError:
        return FileCi()
    return FileCi(report.runs, report.assumptions, tuple(filter(decision.is_off, Job)))

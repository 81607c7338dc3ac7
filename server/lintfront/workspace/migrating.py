"""Moving files under ruff, for both drivers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lintfront.errors import LintfrontError
from lintfront.migration.plan import Change, Plan, batch_of, plan_migration
from lintfront.tools import globs
from lintfront.tools.process import Cancellation, cancellable
from lintfront.workspace.workspace import Workspace

if TYPE_CHECKING:
    from lintfront.migration.parallel import ReportProgress


__all__ = ["Change", "Plan", "globs", "plan_for_file", "plan_migration"]


def plan_for_file(
    workspace: Workspace,
    path: Path,
    cancel: Cancellation | None = None,
    *,
    batch: bool = False,
    progress: ReportProgress | None = None,
) -> Plan:
    """For the file, or for all that the same entry holds back. The plan's paths are real."""
    real = workspace.real(path)
    with cancellable(cancel):
        if reason := workspace.project(path).why_ignored(real):
            raise LintfrontError(f"cannot migrate {path}: {reason}")
        codebase = workspace.codebase(path)
        return plan_migration(codebase, batch_of(codebase, real) if batch else [real], progress=progress)

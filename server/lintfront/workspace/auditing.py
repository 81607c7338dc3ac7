"""Replaying a migration, to see what was edited by hand."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from lintfront.ci.plan import version_warnings
from lintfront.migration.branches.audit import Audited, replay_since
from lintfront.migration.parallel import ReportProgress
from lintfront.workspace.workspace import Workspace


class Audit(NamedTuple):
    files: list[Audited]
    warnings: list[str]


def audit_since(workspace: Workspace, folder: Path, revision: str, progress: ReportProgress, *, unsafe: bool) -> Audit:
    codebase = workspace.codebase(folder)
    files = replay_since(codebase, revision, progress, unsafe=unsafe)
    return Audit(files, version_warnings(*(codebase.decider.decide_one(file.actual.path).plan for file in files)))

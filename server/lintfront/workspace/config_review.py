"""Findings in config files, for both drivers."""

from __future__ import annotations

from pathlib import Path

from lintfront.findings import Finding
from lintfront.migration import needless
from lintfront.migration.needless import without_needless_excludes
from lintfront.text import Source
from lintfront.tools.process import Cancellation, cancellable
from lintfront.workspace.workspace import Workspace

__all__ = ["needless_excludes", "without_needless_excludes"]


def needless_excludes(
    workspace: Workspace, path: Path, cancel: Cancellation | None = None
) -> dict[Source, list[Finding]]:
    """LF304 in the configs of the path's project."""
    with cancellable(cancel):
        return (
            needless.needless_excludes(workspace.codebase(path))
            if workspace.project(path).preferences.ruff_enabled
            else {}
        )

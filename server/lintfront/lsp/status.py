"""The `lintfront/status` notification, which feeds an editor's status line."""

from __future__ import annotations

from typing import Any

from lintfront.lsp.documents import Document
from lintfront.workspace import Workspace
from lintfront.workspace.ci_report import CiReport

STATUS = "lintfront/status"


def file_status(workspace: Workspace, document: Document) -> dict[str, Any]:
    """The notification's parameters. It may run ruff, so it is for a worker."""
    state = workspace.status(document.path)
    ci = CiReport() if state.error else workspace.file(document.source).ci()
    return {
        "uri": document.file_uri,
        "lint": "error" if state.error else state.lint,
        "format": "error" if state.error else state.format,
        "reason": state.reason,
        "ruff": state.ruff and {"path": str(state.ruff.path), "version": state.ruff.version},
        "root": workspace.project(document.path).root.as_uri(),
        "runs": [run.as_json() | {"description": run.describe()} for run in ci.runs],
        "assumptions": list(ci.assumptions),
    }

"""The `lintfront/status` notification, which feeds an editor's status line."""

from __future__ import annotations

from typing import Any

from lintfront.lsp.documents import Document
from lintfront.workspace import Cancellation, Workspace

STATUS = "lintfront/status"


def file_status(workspace: Workspace, document: Document, cancel: Cancellation) -> dict[str, Any]:
    """The notification's parameters. It may run ruff, so it is for a worker."""
    state = workspace.status(document.path, cancel)
    ruff = state.ruff and {"path": str(state.ruff.path), "version": state.ruff.version}
    return {"uri": document.uri, "lint": state.lint, "format": state.format, "reason": state.reason, "ruff": ruff}

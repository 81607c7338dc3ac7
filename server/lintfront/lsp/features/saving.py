"""What an editor asks for around a save."""

from __future__ import annotations

from lsprotocol import types

from lintfront.lsp.documents import Document
from lintfront.lsp.features import code_actions, formatting, hooks, synchronization
from lintfront.lsp.features.file_actions import FIX_ALL, ORGANIZE_IMPORTS
from lintfront.lsp.session import Session
from lintfront.lsp.uris import file_path
from lintfront.workspace import State, boms

_NOTEBOOK = "notebook."
"""Before a kind, it asks for the action once for a whole notebook."""
NOTEBOOK_KINDS = [_NOTEBOOK + action.kind for action in (FIX_ALL, ORGANIZE_IMPORTS)]


def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    document = _saved(session, params.text_document.uri)
    if document and document.is_python:
        hooks.after_save(session, document)


def did_save_notebook(session: Session, params: types.DidSaveNotebookDocumentParams) -> None:
    _saved(session, params.notebook_document.uri)


async def actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    asked = params.context.only or []
    params.context.only = only = [kind.removeprefix(_NOTEBOOK) for kind in asked]
    if only and all(kind.startswith("source") for kind in only) and _must_keep(session, params.text_document.uri):
        return []
    offered = await code_actions.code_actions(session, params)
    for action in offered:
        if only != list(asked) and isinstance(action, types.CodeAction):
            action.kind = f"{_NOTEBOOK}{action.kind}"
    return offered


async def format_document(
    session: Session, params: types.DocumentFormattingParams | types.DocumentRangeFormattingParams
) -> list[types.TextEdit] | None:
    if _must_keep(session, params.text_document.uri):
        return []
    edits = await formatting.format_document(session, params)
    # An editor formats ranges by itself as well, such as after a paste.
    is_whole = isinstance(params, types.DocumentFormattingParams)
    if edits == [] and is_whole and (document := session.python_document(params.text_document.uri)):
        session.workers.spawn(_say_why_unformatted(session, document))
    return edits


def _saved(session: Session, uri: str) -> Document | None:
    # By path: VS Code closes a file that it has in the background before it says that it has saved it.
    if (path := file_path(uri)) and (old_text := session.saves.had_bom.get(path)):
        session.workers.spawn(session.workers.on_request(lambda: boms.restore_bom(path, old_text)))
    if document := session.files.get(uri):
        session.saves.record(document)
        synchronization.saved(session, document)
    return document


def _must_keep(session: Session, uri: str) -> bool:
    document = session.python_document(uri)
    return document is not None and session.saves.must_keep(document)


async def _say_why_unformatted(session: Session, document: Document) -> None:
    """Only to somebody who asked by hand: on save, leaving a pending file alone is what is wanted."""
    if await session.saves.follows(document):
        return
    status = await session.workers.in_background(lambda: session.workspace.status(document.path))
    if not session.settings.at(document.path).preferences.ruff_enabled:
        session.client.show(f"{document.path.name} was not formatted: the setting lintfront.ruff.enable is off.")
    elif status.format is not State.MIGRATED and not status.error:
        session.client.show(f"{document.path.name} was not formatted, because CI doesn't format it: {status.reason}")

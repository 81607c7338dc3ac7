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


def will_save(session: Session, params: types.WillSaveTextDocumentParams) -> None:
    if document := session.files.get(params.text_document.uri):
        session.saves.under_way.add(document.path)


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
    """A pop-up is only for somebody who asked by hand: on save, leaving a pending file alone is what is wanted."""
    name, settings, workspace = document.path.name, session.settings.at(document.path), session.workspace
    if not session.client.can.notes and (settings.hooks_on_save or await session.saves.follows(document)):
        return
    status = await session.workers.in_background(lambda: workspace.status(document.path))
    if status.error or await session.workers.in_background(
        lambda: workspace.file(document.source).is_formatted_by_ruff()
    ):
        return
    is_enabled = settings.preferences.ruff_enabled
    reason = f"CI doesn't format it: {status.reason}" if is_enabled else "the setting lintfront.ruff.enable is off."
    if is_enabled and status.format is State.MIGRATED:
        reason = "CI is only assumed to format all of it. `lintfront status` says how to settle that."
    if session.client.can.notes:
        session.client.notify("lintfront/note", {"message": f"ruff leaves {name} as it is, because {reason}"})
    elif session.files.is_current(document):  # Or else another formatter has had its turn.
        session.client.show(f"{name} was not formatted, because {reason}")

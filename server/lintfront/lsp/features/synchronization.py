"""Following the editor's buffers."""

from __future__ import annotations

from lsprotocol import types

from lintfront.lsp.documents import Document
from lintfront.lsp.features import hooks
from lintfront.lsp.files import file_path
from lintfront.lsp.notebooks import OpenNotebook
from lintfront.lsp.session import Session
from lintfront.notebook import NOTEBOOK
from lintfront.workspace.editor_migration import restore_bom


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    if item.language_id.startswith("python") or not item.uri.endswith(NOTEBOOK):  # Not a notebook's JSON.
        _opened(session, session.files.open(item))


def did_open_notebook(session: Session, params: types.DidOpenNotebookDocumentParams) -> None:
    _opened(session, session.files.open_notebook(params))


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    _changed(session, session.files.change(params))


def did_change_notebook(session: Session, params: types.DidChangeNotebookDocumentParams) -> None:
    _changed(session, session.files.change_notebook(params))


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    # The editor may also have had a notebook open as JSON.
    if not isinstance(session.files.get(params.text_document.uri), OpenNotebook):
        _closed(session, params.text_document.uri)


def did_close_notebook(session: Session, params: types.DidCloseNotebookDocumentParams) -> None:
    _closed(session, params.notebook_document.uri)


def will_save(session: Session, params: types.WillSaveTextDocumentParams) -> None:
    if document := session.files.get(params.text_document.uri):
        session.saves.under_way.add(document.path)


def did_save(session: Session, params: types.DidSaveTextDocumentParams | types.DidSaveNotebookDocumentParams) -> None:
    saved = params.text_document if isinstance(params, types.DidSaveTextDocumentParams) else params.notebook_document
    # By path: VS Code closes a file that it has in the background before it says that it has saved it.
    if (path := file_path(saved.uri)) and (old_text := session.saves.had_bom.get(path)):
        session.workers.spawn(session.workers.on_request(lambda: restore_bom(path, old_text)))
    if document := session.files.get(saved.uri):
        session.saves.record(document)
        session.disk_event.set()
        session.config_findings.file_saved()
        if document.is_python and not document.source.is_notebook:  # Hooks count a notebook's lines in its JSON.
            hooks.after_save(session, document)


def _opened(session: Session, document: Document) -> None:
    # If it is opened through a link, the workspace check knew it by another path.
    session.diagnostics.clear_closed(session.files.editor_path(document.real_path))
    session.look_at_disk()
    _update(session, document)


def _changed(session: Session, document: Document | None) -> None:
    if document and document.is_python:
        session.follow_up(session.scheduler.edited(document))
    elif document:
        _update(session, document)


def _closed(session: Session, uri: str) -> None:
    if document := session.files.close(uri):
        session.scheduler.forget(document)
        session.tell_workspace(lambda: session.workspace.close(document.path))
        session.diagnostics.clear(document.path)
        session.closed_files.recheck([document.real_path])


def _update(session: Session, document: Document) -> None:
    session.tell_workspace(lambda: session.workspace.update(document.source))
    if document.is_linted:
        session.scheduler.check(document)

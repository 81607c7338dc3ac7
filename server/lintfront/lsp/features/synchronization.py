"""Following the editor's buffers."""

from __future__ import annotations

from lsprotocol import types

from lintfront.lsp.documents import Document
from lintfront.lsp.session import Session


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = session.files.open(params.text_document)
    # If it is opened through a link, the workspace check knew it by another path.
    session.diagnostics.clear_closed(session.files.editor_path(document.path.resolve()))
    session.look_at_disk()
    _update(session, document)
    if document.is_python:
        session.scheduler.check(document)


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    if document := session.files.change(params):
        if document.is_python:
            session.follow_up(session.scheduler.edited(document))
        else:
            _update(session, document)


def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    if document := session.files.get(params.text_document.uri):
        session.tell_workspace(lambda: session.workspace.changed(document.path))
        session.look_at_disk()
        session.config_findings.file_saved()


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    if document := session.files.close(params.text_document.uri):
        session.scheduler.forget(document)
        session.tell_workspace(lambda: session.workspace.close(document.path))
        session.diagnostics.clear(document.path)
        session.closed_files.recheck([document.path.resolve()])


def _update(session: Session, document: Document) -> None:
    session.tell_workspace(lambda: session.workspace.update(document.source))

"""Following the editor's buffers and the files on disk."""

from __future__ import annotations

import asyncio
import time
from pathlib import Path

from lsprotocol import types

from lintfront.lsp.documents import Document
from lintfront.lsp.session import Session
from lintfront.lsp.uris import file_path
from lintfront.workspace import CONFIG_NAMES

WATCHERS = types.DidChangeWatchedFilesRegistrationOptions(
    [types.FileSystemWatcher(f"**/{name}") for name in ["*.py", "*.pyi", *sorted(CONFIG_NAMES)]]
)

_POLL_SECONDS = 0.5
_POLL_CPU_SHARE = 0.02
"""A project with very many files is polled less often."""


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    document = session.files.open(params.text_document)
    session.closed_files.opened(document)
    session.look_at_disk()
    _updated(session, document)


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    if document := session.files.change(params):
        _updated(session, document)


def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    if document := session.files.get(params.text_document.uri):
        session.tell_workspace(lambda: session.workspace.changed(document.path))
        session.look_at_disk()
        session.config_findings.file_saved()


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    if document := session.files.close(params.text_document.uri):
        session.scheduler.forget(document)
        session.tell_workspace(lambda: session.workspace.close(document.path))
        session.client.publish(document.uri, None, [])
        if document.is_python:
            session.closed_files.recheck([document.path])


def did_change_watched_files(session: Session, params: types.DidChangeWatchedFilesParams) -> None:
    paths = {path for change in params.changes if (path := file_path(change.uri))}
    session.tell_workspace(lambda: {affected for path in paths for affected in session.workspace.changed(path)})
    session.closed_files.recheck(paths)


async def poll_disk(session: Session) -> None:
    """Even with a watcher: none sees a config above the workspace, an installed package or a new commit."""
    await session.scheduler.configured.wait()
    cost = 0.0

    def refresh() -> set[Path]:
        nonlocal cost
        started = time.thread_time()
        affected = session.workspace.refresh()
        cost = time.thread_time() - started
        return affected

    while True:
        await asyncio.sleep(max(_POLL_SECONDS, cost / _POLL_CPU_SHARE))
        session.tell_workspace(refresh)
        await session.config_findings.refresh()


def _updated(session: Session, document: Document) -> None:
    session.tell_workspace(lambda: session.workspace.update(document.source), besides=document.path)
    if document.is_python:
        session.scheduler.check(document)

"""The server: which handler takes which message, and how the process starts and ends."""

from __future__ import annotations

import asyncio
import logging
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.server import JsonRPCServer

from lintfront.lsp.client import Capabilities
from lintfront.lsp.features import (
    code_actions,
    commands,
    configuration,
    disk,
    explaining,
    formatting,
    installing,
    synchronization,
)
from lintfront.lsp.messages import lookup
from lintfront.lsp.protocol import StrictProtocol, connect, tolerant_converter
from lintfront.lsp.session import Session
from lintfront.lsp.settings import SECTION

logger = logging.getLogger(__name__)

_EDITOR_POLL_SECONDS = 1.0


def initialize(session: Session, params: Any) -> dict[str, Any]:
    session.client.can = Capabilities(lookup(params, "capabilities"))
    session.client.show_complaint = partial(installing.show_complaint, session)
    uris = [lookup(folder, "uri") for folder in lookup(params, "workspaceFolders") or []] or [lookup(params, "rootUri")]
    oldest_form = [Path(root).absolute()] if (root := lookup(params, "rootPath")) else []
    session.files.folders = configuration.folder_paths(uris) or oldest_form
    session.initialization_options = lookup(params, "initializationOptions")
    configuration.apply_settings(session, folders_changed=True)
    if isinstance(process_id := lookup(params, "processId"), int) and process_id > 0:
        session.workers.spawn(_watch_editor(session, process_id))
    return {"capabilities": _offered(session.client.can), "serverInfo": {"name": SECTION, "version": version(SECTION)}}


def initialized(session: Session, _: Any) -> None:
    session.workers.spawn(configuration.load_settings(session))
    session.workers.spawn(disk.follow(session))


async def shutdown(session: Session, _: Any) -> None:
    await session.protocol.cancel_requests()
    session.workers.stop()


def _offered(can: Capabilities) -> dict[str, Any]:
    """Plain JSON: lsprotocol takes a tenth of the whole start-up to prepare its class for this."""
    actions = {"codeActionKinds": code_actions.KINDS, "resolveProvider": True}
    return {
        "positionEncoding": can.encoding,
        "textDocumentSync": {
            "openClose": True,
            "change": types.TextDocumentSyncKind.Incremental,
            "willSave": True,
            "save": {},
        },
        # Clients built on lsprotocol can't read a selector without `notebook`.
        "notebookDocumentSync": {
            "notebookSelector": [{"notebook": "*", "cells": [{"language": "python"}]}],
            "save": True,
        },
        "codeActionProvider": actions if can.action_literals else True,
        "executeCommandProvider": {"commands": list(commands.COMMANDS), "workDoneProgress": True},
        "documentFormattingProvider": True,
        "documentRangeFormattingProvider": True,
        "documentHighlightProvider": True,
        "hoverProvider": True,
        "inlayHintProvider": True,
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
    }


async def _watch_editor(session: Session, process_id: int) -> None:
    """For an editor that dies while another process holds our input open."""
    if sys.platform == "win32":  # It has no signal 0.
        logger.info("On Windows, processId is not watched. The server ends when its input closes.")
        return
    with suppress(OSError, OverflowError):  # It belongs to another machine or container.
        os.kill(process_id, 0)
        with suppress(OSError):
            while True:
                await asyncio.sleep(_EDITOR_POLL_SECONDS)
                os.kill(process_id, 0)
        session.ended.set()


_HANDLERS: dict[str, Callable[[Session, Any], Any]] = {
    types.INITIALIZE: initialize,
    types.INITIALIZED: initialized,
    types.SHUTDOWN: shutdown,
    types.EXIT: lambda session, _: session.ended.set(),
    types.TEXT_DOCUMENT_DID_OPEN: synchronization.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: synchronization.did_change,
    types.TEXT_DOCUMENT_WILL_SAVE: synchronization.will_save,
    types.TEXT_DOCUMENT_DID_SAVE: synchronization.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: synchronization.did_close,
    types.NOTEBOOK_DOCUMENT_DID_OPEN: synchronization.did_open_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: synchronization.did_change_notebook,
    types.NOTEBOOK_DOCUMENT_DID_SAVE: synchronization.did_save,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: synchronization.did_close_notebook,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda session, _: session.disk_event.set(),
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: configuration.did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: configuration.did_change_workspace_folders,
    types.TEXT_DOCUMENT_CODE_ACTION: code_actions.code_actions,
    types.CODE_ACTION_RESOLVE: code_actions.resolve,
    types.TEXT_DOCUMENT_FORMATTING: formatting.format_document,
    types.TEXT_DOCUMENT_RANGE_FORMATTING: formatting.format_document,
    types.TEXT_DOCUMENT_HOVER: explaining.hover,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: explaining.highlight,
    types.TEXT_DOCUMENT_INLAY_HINT: explaining.inlay_hints,
    types.WORKSPACE_EXECUTE_COMMAND: commands.execute,
    types.WINDOW_WORK_DONE_PROGRESS_CANCEL: lambda session, params: session.client.cancel_progress(params.token),
}


class _Server(JsonRPCServer):
    protocol: StrictProtocol

    def report_server_error(self, error: Exception, source: Any) -> None:
        """pygls reports refusals and cancellations here too. Only bugs are worth a traceback."""
        if not isinstance(error, JsonRpcException) or error.code == types.ErrorCodes.InternalError:
            logger.exception("A handler failed")


def create_session() -> Session:
    server = _Server(StrictProtocol, tolerant_converter)
    session = Session(server.protocol)
    for method, handler in _HANDLERS.items():
        server.feature(method)(partial(handler, session))
    return session


def serve() -> NoReturn:
    """Serve one editor on the standard streams, then end the process."""
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    session = create_session()
    # A thread back from I/O waits this long for a busy one to yield. A keystroke has several such waits.
    sys.setswitchinterval(0.0001)
    with asyncio.Runner() as runner:
        runner.run(_run(session))
        # A worker in the middle of a large file can't be interrupted, and a normal exit would wait for it.
        os._exit(session.protocol.exit_code)


async def _run(session: Session) -> None:
    loop = asyncio.get_running_loop()
    for name in {"SIGTERM", "SIGINT", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], lambda *_: loop.call_soon_threadsafe(session.ended.set))
    connect(session.protocol, on_close=session.ended.set)
    try:
        await session.ended.wait()
        await session.protocol.cancel_requests()
    finally:
        session.workers.stop()
        session.hook_checkouts.remove()

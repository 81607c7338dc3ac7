"""The server: which handler takes which message, and how the process starts and ends."""

from __future__ import annotations

import asyncio
import logging
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.server import JsonRPCServer

from lintfront.lsp.features import (
    code_actions,
    commands,
    configuration,
    disk,
    hover,
    lifecycle,
    placeholders,
    saving,
    synchronization,
)
from lintfront.lsp.protocol import StrictProtocol, tolerant_converter
from lintfront.lsp.session import Session
from lintfront.lsp.stdio import connect

logger = logging.getLogger(__name__)

_HANDLERS: dict[str, Callable[[Session, Any], Any]] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.SHUTDOWN: lifecycle.shutdown,
    types.EXIT: lifecycle.exit_,
    types.TEXT_DOCUMENT_DID_OPEN: synchronization.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: synchronization.did_change,
    types.TEXT_DOCUMENT_WILL_SAVE: saving.will_save,
    types.TEXT_DOCUMENT_DID_SAVE: saving.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: synchronization.did_close,
    types.NOTEBOOK_DOCUMENT_DID_OPEN: synchronization.did_open_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: synchronization.did_change_notebook,
    types.NOTEBOOK_DOCUMENT_DID_SAVE: saving.did_save_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: synchronization.did_close_notebook,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: disk.did_change_watched_files,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: configuration.did_change_configuration,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: configuration.did_change_workspace_folders,
    types.TEXT_DOCUMENT_CODE_ACTION: saving.actions,
    types.CODE_ACTION_RESOLVE: code_actions.resolve,
    types.TEXT_DOCUMENT_FORMATTING: saving.format_document,
    types.TEXT_DOCUMENT_RANGE_FORMATTING: saving.format_document,
    types.TEXT_DOCUMENT_HOVER: hover.hover,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: placeholders.highlight,
    types.TEXT_DOCUMENT_INLAY_HINT: placeholders.inlay_hints,
    types.WORKSPACE_EXECUTE_COMMAND: commands.execute,
    types.WINDOW_WORK_DONE_PROGRESS_CANCEL: commands.cancel,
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

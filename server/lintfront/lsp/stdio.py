"""The connection to the editor, and noticing that the editor is gone."""

from __future__ import annotations

import asyncio
import json
import logging
import os
import sys
import threading
from collections.abc import Callable

from pygls.exceptions import JsonRpcParseError
from pygls.io_ import StdoutWriter

from lintfront.lsp.framing import bodies
from lintfront.lsp.protocol import StrictProtocol

logger = logging.getLogger(__name__)

_EDITOR_POLL_SECONDS = 1.0


def connect(protocol: StrictProtocol, on_close: Callable[[], None]) -> None:
    """Serve `protocol` on the standard streams, which nothing else can then read or write, our children included."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    protocol.set_writer(StdoutWriter(outgoing))
    loop = asyncio.get_running_loop()

    # Not pygls's reader: it changes threads three times per message, and its thread keeps the process alive.
    def read() -> None:
        try:
            for body in bodies(incoming):
                try:
                    loop.call_soon_threadsafe(protocol.receive, json.loads(body))
                except (ValueError, RecursionError) as error:
                    loop.call_soon_threadsafe(protocol.refuse, None, JsonRpcParseError(str(error)))
        finally:
            loop.call_soon_threadsafe(on_close)

    threading.Thread(target=read, name="reader", daemon=True).start()


async def watch_editor(process_id: int, on_death: Callable[[], None]) -> None:
    """For an editor that dies while another process holds our input open."""
    if sys.platform == "win32":  # It has no signal 0.
        logger.info("On Windows, processId is not watched. The server ends when its input closes.")
        return
    if not _is_alive(process_id):  # It belongs to another machine or container.
        return
    while _is_alive(process_id):
        await asyncio.sleep(_EDITOR_POLL_SECONDS)
    on_death()


def _is_alive(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)
    except (OSError, OverflowError):
        return False
    return True

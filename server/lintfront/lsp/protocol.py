"""JSON-RPC and the LSP life cycle, held to the specification where pygls is not."""

from __future__ import annotations

import asyncio
import json
import logging
import os
import threading
from collections.abc import Callable
from enum import Enum
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.io_ import StdoutWriter
from pygls.protocol import JsonRPCProtocol, default_converter

from lintfront.lsp.messages import bodies

logger = logging.getLogger(__name__)


def tolerant_converter() -> Converter:
    """The specification lets a newer client send values that an enumeration doesn't have. They stay plain values."""

    def structure(value: Any, enumeration: type[Enum]) -> Any:
        return next((member for member in enumeration if member.value == value), value)

    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for each in vars(types).values():
        if isinstance(each, type) and issubclass(each, Enum):
            converter.register_structure_hook(each, structure)
            converter.register_unstructure_hook(each, lambda member: getattr(member, "value", member))
    return converter


class StrictProtocol(JsonRPCProtocol):
    """Answers every request, whatever is wrong with it.

    Notification handlers must be plain functions: pygls never forgets the future of any other kind.
    """

    _initialized = False

    @property
    def exit_code(self) -> int:
        return 0 if self._shutdown else 1

    def get_message_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES.get(method, (None,))[0]

    def receive(self, message: Any) -> None:
        """Handle one decoded JSON message."""
        match message:
            case {"method": str(method), "id": int() | str() as id_}:
                self._receive_request(id_, method, message.get("params"))
            case {"method": str(method)}:
                self._receive_notification(method, message.get("params"))
            case {"id": int() | str() as id_} if "method" not in message:
                self._receive_response(id_, message)
            case {"id": int() | str() as id_}:
                self.refuse(id_, JsonRpcInvalidRequest("The method must be a string."))
            case {"error": _}:
                logger.warning("The client reports: %s", message["error"])
            case _:
                self.refuse(None, JsonRpcInvalidRequest("This is no JSON-RPC message."))

    async def cancel_requests(self) -> None:
        """Cancel the client's other requests, and wait until each has been answered."""
        pending: list[object] = [future for id_, future in self._request_futures.items() if id_ != self.msg_id]
        tasks = [future for future in pending if isinstance(future, asyncio.Task)]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def refuse(self, id_: int | str | None, error: JsonRpcException) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": id_, "error": error.to_response_error()})

    def _receive_request(self, id_: int | str, method: str, params: Any) -> None:
        try:
            self._admit(method)
            structured = self._structure(method, params)
        except JsonRpcException as error:
            self.refuse(id_, error)
            return
        self._initialized = True
        self._shutdown = method == types.SHUTDOWN
        self._handle_request(id_, method, structured)

    def _receive_notification(self, method: str, params: Any) -> None:
        try:
            if method != types.EXIT:
                self._admit(method)
            if method == types.SHUTDOWN:  # Its handler needs a request to answer. `exit` stops the same work.
                self._shutdown = True
            else:
                self._handle_notification(method, self._structure(method, params))
        except JsonRpcInvalidParams as error:
            logger.warning("%s", error)
        except JsonRpcException as error:
            logger.debug("Ignored %s: %s", method, error)

    def _receive_response(self, id_: int | str, message: dict[str, Any]) -> None:
        """Results stay plain JSON: clients answer more loosely than lsprotocol's types allow."""
        failure = message.get("error")
        error = types.ResponseError(types.LSPErrorCodes.RequestFailed, str(failure)) if failure else None
        self._handle_response(id_, message.get("result"), error)

    def _admit(self, method: str) -> None:
        if self._shutdown:
            raise JsonRpcInvalidRequest("The server has been shut down.")
        if not self._initialized and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized("The first request must be `initialize`.")
        if self._initialized and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("The server is already initialized.")
        if method not in self.fm.features and method != types.CANCEL_REQUEST:
            raise JsonRpcMethodNotFound.of(method)

    def _structure(self, method: str, params: Any) -> Any:
        if method in _PLAIN_PARAMS:
            return params
        params_type: Any = types.METHOD_TO_TYPES[method][2]
        try:
            return self._converter.structure(params, params_type)
        except Exception as error:
            raise JsonRpcInvalidParams(f"The parameters of {method} are invalid.") from error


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


# For `initialize`, lsprotocol generates code for a hundred classes, which slows the start, and then rejects the whole
# request over one capability that it doesn't know. Of the rest, clients send null, [], {} or nothing.
_PLAIN_PARAMS = {
    types.INITIALIZE,
    types.INITIALIZED,
    types.SHUTDOWN,
    types.EXIT,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION,
}

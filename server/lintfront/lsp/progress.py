"""Progress bars for long commands, with a cancel button."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any
from uuid import uuid4

from lsprotocol import types

from lintfront.lsp.client import Client

ShowProgress = Callable[[int, int], None]
"""Takes the files done and their total. Any thread may call it."""


class ProgressBars:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._tasks: dict[types.ProgressToken, asyncio.Task[Any] | None] = {}

    @asynccontextmanager
    async def showing(self, title: str, token: types.ProgressToken | None) -> AsyncIterator[ShowProgress]:
        """`token` is the request's own, if it has one. The bar's cancel button cancels the calling task."""
        if token is None and (token := await self._new_token()) is None:
            yield lambda done, total: None
            return
        loop = asyncio.get_running_loop()

        def report(done: int, total: int) -> None:
            value = types.WorkDoneProgressReport(message=f"{done}/{total} files", percentage=100 * done // (total or 1))
            loop.call_soon_threadsafe(self._send, token, value)

        self._tasks[token] = asyncio.current_task()
        self._send(token, types.WorkDoneProgressBegin(title=title, cancellable=True, percentage=0))
        try:
            yield report
        finally:
            self._send(token, types.WorkDoneProgressEnd())
            del self._tasks[token]

    def cancel(self, token: types.ProgressToken) -> None:
        if task := self._tasks.get(token):
            task.cancel()

    async def _new_token(self) -> str | None:
        if not self._client.can.progress:
            return None
        token = str(uuid4())
        params = types.WorkDoneProgressCreateParams(token)
        return None if await self._client.request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params) is False else token

    def _send(self, token: types.ProgressToken, value: Any) -> None:
        if token in self._tasks:
            self._client.notify(types.PROGRESS, types.ProgressParams(token, value))

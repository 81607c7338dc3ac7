"""Where work runs, so that the event loop only ever reads, decides and writes."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent import futures
from typing import Any, TypeVar

from lintfront.workspace import Cancellation, cancellable, kill_children

T = TypeVar("T")

logger = logging.getLogger(__name__)

_STOP_SECONDS = 1.0


class Workers:
    """Separate lanes, so that a slow ruff holds up neither our own findings nor what the user has just asked for."""

    def __init__(self) -> None:
        self._edits = futures.ThreadPoolExecutor(1, "edits")
        self._analysis = futures.ThreadPoolExecutor(2, "analysis")
        self._background = futures.ThreadPoolExecutor(4, "background")
        self._requests = futures.ThreadPoolExecutor(8, "request")
        self._running: dict[futures.Future[Any], Cancellation] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    def in_order(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """For buffer updates, and whatever must see them. Cancelling drops work that has not begun."""
        return asyncio.wrap_future(self._edits.submit(work))

    async def caught_up(self) -> None:
        await self.in_order(lambda: None)

    def analyze(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """For our own checks, which may have to read much of the project. Cancelling stops them at the next file."""
        return self._cancellable(self._analysis, work)

    def in_background(self, work: Callable[[], T]) -> asyncio.Future[T]:
        """For work that nobody asked for and that may run programs. Cancelling kills them."""
        return self._cancellable(self._background, work)

    async def on_request(self, work: Callable[[], T]) -> T:
        """Like `in_background`, for work that the user waits for. It sees every buffer update so far."""
        await self.caught_up()
        return await self._cancellable(self._requests, work)

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def stop(self) -> None:
        """Drop all work, and see to it that no child process is left."""
        for task in self._tasks:
            task.cancel()
        running = self._running.copy()
        for future, cancellation in running.items():
            future.cancel()
            cancellation.cancel()
        kill_children()
        futures.wait([future for future in running if future.running()], _STOP_SECONDS)

    def _cancellable(self, lane: futures.Executor, work: Callable[[], T]) -> asyncio.Future[T]:
        cancellation = Cancellation()
        future = lane.submit(cancellable(cancellation)(work))
        self._running[future] = cancellation
        future.add_done_callback(self._running.pop)
        awaitable = asyncio.wrap_future(future)
        awaitable.add_done_callback(lambda done: cancellation.cancel() if done.cancelled() else None)
        return awaitable

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("A background task failed", exc_info=error)

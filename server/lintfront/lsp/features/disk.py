"""Following the files on disk: when to look, and what to check again."""

from __future__ import annotations

import asyncio
import math
import time
from contextlib import suppress

from lsprotocol import types

from lintfront.lsp.session import Session
from lintfront.lsp.watcher import Watcher

_POLLING = 0.5, 5.0, 0.02
"""The least and the most seconds between looks, and between those, the share of a processor that looking may take."""
_WATCHING = 10.0, 60.0, 0.0003
"""A watcher can miss changes, as those that another machine makes to a network mount."""
_GATHERING_SECONDS = 0.2
_SLOWING = 1.25
_LONGEST_TYPING_SECONDS = 5.0


async def follow(session: Session) -> None:
    """Look after each batch of events. Poll without a watcher, and for a while after it has missed a change."""
    await session.scheduler.configured.wait()
    loop = asyncio.get_running_loop()
    watcher = Watcher(session.workspace, lambda: loop.call_soon_threadsafe(session.disk_event.set))
    watcher.start()
    cost, since_miss, request = 0.0, math.inf, None
    try:
        while True:
            if watcher.has_failed and session.client.can.register_watchers and request is None:
                request = session.workers.spawn(_ask_for_watcher(session))
            is_watched = not watcher.has_failed or (request and request.done() and request.result())
            with suppress(TimeoutError):
                seconds = min(since_miss, _interval(cost, *(_WATCHING if is_watched else _POLLING)))
                await asyncio.wait_for(session.disk_event.wait(), seconds)
                await asyncio.sleep(_GATHERING_SECONDS)
            # A look slows the keystrokes that it overlaps.
            with suppress(TimeoutError):
                await asyncio.wait_for(session.scheduler.pause_in_typing(), _LONGEST_TYPING_SECONDS)
            was_told = session.disk_event.is_set()
            session.disk_event.clear()
            has_changed, cost = await look(session)
            since_miss = _interval(cost, *_POLLING) if has_changed and not was_told else since_miss * _SLOWING
    finally:
        watcher.stopped.set()


async def look(session: Session) -> tuple[bool, float]:
    """Have all that has changed on disk checked again. Gives whether anything has, and the processor time to tell."""

    def timed() -> tuple[bool, float]:
        started = time.thread_time()
        return session.workspace.refresh(), time.thread_time() - started

    session.follow_up(looked := session.workers.analyze(timed))
    result = await looked
    await session.config_findings.refresh()
    return result


def _interval(cost: float, least: float, most: float, share: float) -> float:
    return min(max(least, cost / share), most)


async def _ask_for_watcher(session: Session) -> bool:
    """Gives whether the client has agreed."""
    method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
    registration = types.RegistrationParams([types.Registration(method, method, options)])
    return await session.client.request(types.CLIENT_REGISTER_CAPABILITY, registration) is not False

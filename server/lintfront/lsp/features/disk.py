"""Following the files on disk."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types

from lintfront.lsp.session import Session
from lintfront.lsp.uris import file_path
from lintfront.workspace import CONFIG_NAMES

_POLL_SECONDS = 0.5
_POLL_CPU_SHARE = 0.02
"""A project with very many files is polled less often."""
_WATCH_BEYOND_SECONDS = 2.0
"""A watcher on the whole tree is a burden to some editors, so it is asked for only once polls are this far apart."""


def did_change_watched_files(session: Session, params: types.DidChangeWatchedFilesParams) -> None:
    paths = {path for change in params.changes if (path := file_path(change.uri))}
    session.tell_workspace(lambda: {affected for path in paths for affected in session.workspace.changed(path)})
    session.closed_files.recheck(paths)


async def poll(session: Session) -> None:
    """Even with a watcher: none sees a config above the workspace, an installed package or a new commit."""
    await session.scheduler.configured.wait()
    may_watch = session.client.can.register_watchers
    costs: dict[Callable[[], set[Path]], float] = {}

    def timed(look: Callable[[], set[Path]]) -> set[Path]:
        started = time.thread_time()
        found = look()
        costs[look] = time.thread_time() - started
        return found

    while True:
        interval = max(_POLL_SECONDS, sum(costs.copy().values()) / _POLL_CPU_SHARE)
        if may_watch and interval > _WATCH_BEYOND_SECONDS:
            may_watch = False
            session.workers.spawn(_ask_for_watcher(session))
        await asyncio.sleep(interval)
        session.tell_workspace(lambda: timed(session.workspace.refresh))
        await session.config_findings.refresh()
        session.closed_files.recheck(await session.workers.in_background(lambda _: timed(session.closed_files.news)))


async def _ask_for_watcher(session: Session) -> None:
    method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    watchers = [types.FileSystemWatcher(f"**/{name}") for name in ["*.py", "*.pyi", *sorted(CONFIG_NAMES)]]
    registration = types.Registration(method, method, types.DidChangeWatchedFilesRegistrationOptions(watchers))
    await session.client.request(types.CLIENT_REGISTER_CAPABILITY, types.RegistrationParams([registration]))

"""Following the files on disk."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from lintfront.lsp.session import Session
from lintfront.lsp.uris import file_path
from lintfront.workspace import CONFIG_NAMES
from lintfront.workspace.projects import CI_PATTERNS

_POLL_SECONDS = 0.5
_POLL_CPU_SHARE = 0.02
"""A project with very many files is polled less often."""
_LONGEST_POLL_SECONDS = 5.0
_WATCH_BEYOND_SECONDS = 2.0
"""A watcher on the whole tree is a burden to some editors, so it is asked for only once polls are this far apart."""


def did_change_watched_files(session: Session, params: types.DidChangeWatchedFilesParams) -> None:
    paths = {path for change in params.changes if (path := file_path(change.uri))}
    session.tell_workspace(lambda: session.workspace.changed(*paths))
    session.workers.spawn(look(session))


async def poll(session: Session) -> None:
    """Even with a watcher: none sees a config above the workspace, an installed package or a new commit."""
    await session.scheduler.configured.wait()
    may_watch = session.client.can.register_watchers
    cost = 0.0
    while True:
        interval = min(max(_POLL_SECONDS, cost / _POLL_CPU_SHARE), _LONGEST_POLL_SECONDS)
        if may_watch and interval > _WATCH_BEYOND_SECONDS:
            may_watch = False
            session.workers.spawn(_ask_for_watcher(session))
        await asyncio.sleep(interval)
        # A look slows the keystrokes that it overlaps.
        with suppress(TimeoutError):
            await asyncio.wait_for(session.scheduler.pause_in_typing(), _LONGEST_POLL_SECONDS)
        cost = await look(session)


async def look(session: Session) -> float:
    """Have all that has changed on disk checked again. Returns the processor time that looking took."""

    def timed() -> tuple[list[Path], float]:
        started = time.thread_time()
        session.workspace.refresh()
        return session.closed_files.changed_on_disk(), time.thread_time() - started

    session.follow_up(looked := session.workers.analyze(timed))
    changed, cost = await looked
    session.closed_files.recheck(changed)
    await session.config_findings.refresh()
    return cost


async def _ask_for_watcher(session: Session) -> None:
    method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
    names = ["*.py", "*.pyi", "*.ipynb", *sorted(CONFIG_NAMES)]
    watchers = [types.FileSystemWatcher(glob) for glob in (*(f"**/{name}" for name in names), *CI_PATTERNS)]
    registration = types.Registration(method, method, types.DidChangeWatchedFilesRegistrationOptions(watchers))
    await session.client.request(types.CLIENT_REGISTER_CAPABILITY, types.RegistrationParams([registration]))

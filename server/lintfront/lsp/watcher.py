"""Hearing of changes on disk from the operating system."""
# ruff: noqa: PTH112, PTH120 - thousands of names, which `Path` would take many times as long over

from __future__ import annotations

import logging
import os
import stat
import sys
from collections.abc import Callable, Mapping
from os.path import dirname, isdir
from threading import Event, Thread

from lintfront.workspace import Stamp, Workspace

logger = logging.getLogger(__name__)

_QUIET_MILLISECONDS = 250
"""A batch ends when nothing has changed for this long."""
_TICK_SECONDS = 1
_POLLED_IN_A_TICK = 300
_MOST_FAILURES = 3
# Linux needs a watch for each folder, and allows only so many: none is spent on `node_modules` or the like.
# Windows can't rename a folder that has a watched one inside, and on macOS one watch costs less than many.
_IS_RECURSIVE = sys.platform != "linux"


class Watcher(Thread):
    """An event only says that it is time to look. What has changed is always told by the stamps."""

    def __init__(self, workspace: Workspace, wake: Callable[[], object]) -> None:
        super().__init__(name="watcher", daemon=True)
        self.stopped = Event()
        self.has_failed = False
        self._listings, self._disk, self._wake = workspace.listings, workspace.disk, wake
        self._failures = 0

    def run(self) -> None:
        # The first wait leaves the processor to the first findings.
        while not self.has_failed and not self.stopped.wait(_TICK_SECONDS):
            try:
                while not self.stopped.is_set():
                    self._watch()
            except Exception as error:  # The system's limits, or a folder that has just gone.
                logger.info("Watching the disk failed: %s", error)
                self._failures += 1
                self.has_failed = self._failures >= _MOST_FAILURES
                self._wake()

    def _watch(self) -> None:
        """Until other folders have to be watched."""
        import watchfiles

        known, roots = self._disk.stamps, self._listings.roots()
        count = len(known)
        folders, outside = _divided(known.copy(), roots)
        watched = roots if _IS_RECURSIVE else folders

        def matters(change: watchfiles.Change, name: str) -> bool:
            is_in_listed_folder = change != watchfiles.Change.modified and dirname(name) in known
            return name in known or name in folders or is_in_listed_folder

        batches = watchfiles.watch(
            *(folder for folder in watched if isdir(folder) and os.access(folder, os.R_OK)),
            watch_filter=matters,
            step=_QUIET_MILLISECONDS,
            rust_timeout=round(_TICK_SECONDS * 1000),
            yield_on_timeout=True,
            stop_event=self.stopped,
            recursive=_IS_RECURSIVE,
            force_polling=False,
        )
        for number, batch in enumerate(batches):
            self._failures = 0
            # The first look finds what changed before the watches were in place.
            is_poll_due = number % (1 + len(outside) // _POLLED_IN_A_TICK) == 0
            if batch or number == 0 or self._disk.look(outside if is_poll_due else ()):
                self._wake()
            if not _IS_RECURSIVE and any(name in folders for _, name in batch):
                return  # A folder that is made again needs a new watch.
            if roots != self._listings.roots():
                return
            if count != len(known):
                count, (folders, outside) = len(known), _divided(known.copy(), roots)
                if not _IS_RECURSIVE and folders != watched:
                    return


def _divided(stamps: Mapping[str, Stamp | None], roots: set[str]) -> tuple[set[str], list[str]]:
    """The folders to watch for these paths, and the paths that are under no root and have to be polled."""
    folders, outside = set(roots), []
    prefixes = tuple(root.rstrip(os.sep) + os.sep for root in roots)
    for name, stamp in stamps.items():
        if name.startswith(prefixes):
            folder = name if stamp and stat.S_ISDIR(stamp[0]) else dirname(name)
            while folder not in folders:
                folders.add(folder)
                folder = dirname(folder)
        elif name not in roots:
            outside.append(name)
    return folders, outside

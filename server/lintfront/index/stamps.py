"""Noticing that files and folders have changed on disk, without a watcher and without reading them."""

from __future__ import annotations

import os
import time
from pathlib import Path

# Some file systems count time in whole seconds, so a second change that soon may leave the same stamp.
_UNSETTLED_NANOSECONDS = 2_000_000_000


class Stamps:
    def __init__(self) -> None:
        self._taken: dict[Path, object] = {}

    def take(self, path: Path) -> None:
        """Before reading it, so that a change in between isn't missed."""
        self._taken[path] = _stamp(path)

    def suspects(self) -> list[Path]:
        """The paths that may have changed since they were stamped, each told once. Any thread may ask."""
        now = {path: stamp for path, taken in self._taken.copy().items() if (stamp := _stamp(path)) != taken}
        self._taken.update(now)
        return list(now)


def _stamp(path: Path) -> object:
    try:
        status = os.stat(path)  # noqa: PTH116 - half the time of `Path.stat`, thousands of times in each poll
    except (OSError, ValueError):
        return None
    if 0 <= time.time_ns() - status.st_ctime_ns < _UNSETTLED_NANOSECONDS:
        return object()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

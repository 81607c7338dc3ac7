"""The one view of the disk: all that is read goes through it, so it can tell what has changed since."""

from __future__ import annotations

import fnmatch
import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from lintfront.text import Source

Stamp = tuple[int, int, int, int, int, object]
"""Mode, size, inode, two times, and a part that equals nothing while a change might leave the others as they are."""

_SECOND = 1_000_000_000
# File times advance in ticks of some milliseconds, and on some file systems of up to two seconds.
_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND

SETTLING_SECONDS = 0.25
"""A config that is younger may be half written."""
REWRITING_SECONDS = 2.0
"""Editors save by emptying a file or moving it away. For this long, it is expected back."""


def stamp(path: Path | str) -> Stamp | None:
    """It differs after any change to the file, or to the names in the folder. None if there is no such path."""
    try:
        status = os.stat(path)  # noqa: PTH116 - half the time of `Path.stat`, thousands of times in a look
    except (OSError, ValueError):
        return None
    written = status.st_mtime_ns
    is_fresh = 0 <= time.time_ns() - written < (_TICK if written % _SECOND else _COARSE_TICK)
    return status.st_mode, status.st_size, status.st_ino, written, status.st_ctime_ns, object() if is_fresh else None


class Disk:
    """Every answer is of this moment. Any thread may ask."""

    def __init__(self) -> None:
        self.stamps: dict[str, Stamp | None] = {}
        """Of each path that was ever asked about, as last seen."""
        self.vanished_at: dict[str, int] = {}
        self._changed: set[str] = set()
        self._sources: WeakValueDictionary[tuple[str, Stamp | None], Source] = WeakValueDictionary()

    def stamp(self, path: Path | str) -> Stamp | None:
        now = stamp(name := str(path))
        if self.stamps.setdefault(name, now) != now:
            if now is None:
                self.vanished_at[name] = time.time_ns()
            self.stamps[name] = now
            self._changed.add(name)
        return now

    def read(self, path: Path) -> Source:
        """While the file is unchanged, all who hold its text share one copy."""
        key = str(path), self.stamp(path)  # Before reading it, so that a change in between isn't missed.
        return self._sources.get(key) or self._sources.setdefault(key, Source.read(path))

    def names(self, folder: Path | str) -> dict[str, bool]:
        """With whether each is a folder, and no link to one. Empty if this is no folder."""
        self.stamp(folder)
        with suppress(OSError, ValueError), os.scandir(folder) as entries:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        return {}

    def look(self, names: Iterable[str] | None = None) -> bool:
        """At these paths, or at all. Gives whether there are changes to take."""
        for name in list(self.stamps if names is None else names):
            self.stamp(name)
        return bool(self._changed)

    def take_changes(self) -> set[Path]:
        """The files and folders that anyone has found changed since the last call."""
        names = self._changed.copy()
        self._changed -= names
        return set(map(Path, names))


class Footprint:
    """What one result, such as a project's configuration, has used of the disk. It tells when that is out of date."""

    def __init__(self, disk: Disk | None = None) -> None:
        self.disk = disk or Disk()
        self._files: dict[str, Stamp | None] = {}
        self._folders: dict[tuple[str, str], tuple[Stamp | None, dict[str, bool]]] = {}
        self._texts: set[str] = set()

    def exists(self, path: Path) -> bool:
        if (name := str(path)) not in self._files:
            self._files.setdefault(name, self.disk.stamp(name))
        return self._files[name] is not None

    def watch(self, *paths: Path) -> None:
        for path in paths:
            self.exists(path)

    def read(self, path: Path) -> Source | None:
        self._texts.add(str(path))
        return self.disk.read(path) if self.exists(path) and path.is_file() else None

    def names(self, folder: Path, pattern: str = "*") -> dict[str, bool]:
        """As `Disk.names`. Those that don't match may come and go."""
        if (key := (str(folder), pattern)) not in self._folders:
            self._folders[key] = self._listed(*key)
        return self._folders[key][1]

    def children(self, folder: Path, pattern: str) -> list[Path]:
        """The paths that match a glob without `**`, sorted."""
        first, _, rest = pattern.partition("/")
        paths = [folder / name for name in sorted(self.names(folder, first))]
        return [child for path in paths for child in self.children(path, rest)] if rest else paths

    def look(self, near: Path | None = None) -> bool:
        """Whether it is stale now. With `near`, a path that was never there counts only above that."""
        above, gone = near and set(map(str, near.parents)), self.disk.vanished_at
        files = self._files.copy().items()
        names = [
            name for name, seen in files if seen or name in gone or not above or name.rpartition(os.sep)[0] in above
        ]
        self.disk.look([*names, *(name for name, _ in list(self._folders))])
        return self.is_stale()

    def is_stale(self) -> bool:
        """As of the disk's last look."""
        stamps = self.disk.stamps
        for key, (seen, names) in self._folders.copy().items():
            if stamps[key[0]] != seen:
                # Saving by renaming changes a folder's stamp, but not its names.
                if (now := self._listed(*key))[1] != names:
                    return True
                self._folders[key] = now
        files = self._files.copy().items()
        return any(stamps[name] is not seen and _version(stamps[name]) != _version(seen) for name, seen in files)

    def is_settling(self) -> bool:
        """Whether a file that was read may be in the middle of a save."""
        now = time.time_ns()
        for name in self._texts.copy():
            if (seen := self._files.get(name)) or name in self.disk.vanished_at:
                times = seen[3:5] if seen else [self.disk.vanished_at[name]]
                seconds = SETTLING_SECONDS if seen and seen[1] else REWRITING_SECONDS
                if any(0 <= now - each < seconds * _SECOND for each in times):
                    return True
        return False

    def _listed(self, folder: str, pattern: str) -> tuple[Stamp | None, dict[str, bool]]:
        seen, names = self.disk.stamp(folder), self.disk.names(folder)
        return seen, names if pattern == "*" else {name: names[name] for name in fnmatch.filter(names, pattern)}


def _version(seen: Stamp | None) -> object:
    """Of a folder, such as `.git`, only its being there matters."""
    return seen and (stat.S_ISDIR(seen[0]) or seen[:5])

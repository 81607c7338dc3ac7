"""One spelling for each file. Every path gets it on the way in, so the rooms below can compare paths as text."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path


def real_path(path: Path) -> Path:
    """Absolute, with links resolved, and in the case that the disk has. The file need not exist."""
    # Unlike `Path.resolve` before Python 3.13, this doesn't raise on a loop of links.
    real = Path(os.path.realpath(path))
    if sys.platform == "win32":
        # There it also settles case, short names and mapped drives, but for the name of a server or a missing drive.
        drive = real.drive.upper() if real.drive.endswith(":") else real.drive.lower()
        return Path(drive + str(real)[len(drive) :])
    return _in_case_of_disk(real)


def is_home_or_above(folder: Path) -> bool:
    """Such a folder is where a user happens to be, and no project."""
    return Path(os.path.expanduser("~")).is_relative_to(folder)  # noqa: PTH111 (`Path.home` can raise)


def _in_case_of_disk(path: Path) -> Path:
    """On macOS, and on a Windows drive under Linux, `Old/a.py` opens `old/a.py`, yet no exclude entry matches it."""
    other_case = path.name.swapcase()
    if not path.name or (
        other_case != path.name and os.path.lexists(path) > os.path.lexists(path.with_name(other_case))
    ):
        return path
    folder, names = _in_case_of_disk(path.parent), []
    with suppress(OSError):
        names = os.listdir(folder) if os.path.lexists(path) else []  # noqa: PTH208 - only the names are needed
    alike = [name for name in names if name.casefold() == path.name.casefold()]
    return folder / (alike[0] if len(alike) == 1 else path.name)

"""Taking turns at an index, so that a keystroke never waits for the project."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from threading import Event, RLock
from typing import TypeVar

from lintfront.tools.process import raise_if_cancelled

T = TypeVar("T")


class PutOff(BaseException):
    """This is no time for slow work. It isn't an `Exception`, so that it doesn't pass for a failed check."""


class Detour(BaseException):
    """Work that may run git has to come first. It is done outside the lock, and the turn starts again."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.work = work


@dataclass
class Keystroke:
    path: Path
    is_unfinished: bool = False
    """Whether some calls went unchecked, since they were not edited, or need other files to be read first."""


_keystroke: ContextVar[Keystroke | None] = ContextVar("keystroke", default=None)
_is_calm = Event()
_is_calm.set()


@contextmanager
def keystroke_in(path: Path) -> Iterator[Keystroke]:
    """Inside, no other file is parsed or searched, and all other threads give way. For one thread at a time."""
    keystroke = Keystroke(path)
    token = _keystroke.set(keystroke)
    _is_calm.clear()
    try:
        yield keystroke
    finally:
        _is_calm.set()
        _keystroke.reset(token)


def current_keystroke() -> Keystroke | None:
    return _keystroke.get()


def before_work(path: Path) -> None:
    """Raises PutOff if the file is not to be worked on now."""
    keystroke = _keystroke.get()
    if keystroke.path != path if keystroke else not _is_calm.is_set():
        raise PutOff


class Turns:
    def __init__(self) -> None:
        self._lock = RLock()

    def take(self, work: Callable[[], T]) -> T:
        """Work that gives way is started again, so it must keep what it has done so far."""
        while True:
            if not _keystroke.get():
                _is_calm.wait()
            try:
                with self._lock:
                    return work()
            except Detour as detour:
                detour.work()
            except PutOff:
                if _keystroke.get():
                    raise
                raise_if_cancelled()

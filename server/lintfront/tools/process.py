"""Running another program, with a time limit and a way to stop it from another thread."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from lintfront.errors import LintfrontError, failing_as


class Cancelled(Exception):
    """The caller no longer wants the result."""


class TimedOut(LintfrontError):
    """The program hung."""


class Cancellation:
    """Stops the programs that are run inside `cancellable(self)`."""

    def __init__(self) -> None:
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True
        for child, owner in _children.copy().items():
            if owner is self:
                _kill(child)


_current: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)
_children: dict[subprocess.Popen[bytes], Cancellation | None] = {}
_waiting: dict[tuple[object, ...], tuple[subprocess.Popen[bytes], IO[bytes]]] = {}
"""The programs that were started ahead, each with its input, by their folder and command."""
_waiting_turn = threading.RLock()
_MOST_WAITING = 4


@contextmanager
def cancellable(cancellation: Cancellation) -> Iterator[None]:
    """As a block, or as a decorator of work for another thread."""
    token = _current.set(cancellation)
    try:
        yield
    finally:
        _current.reset(token)


def raise_if_cancelled() -> None:
    if (cancellation := _current.get()) and cancellation.cancelled:
        raise Cancelled


def kill_children() -> None:
    dismiss_waiting()
    for child in _children.copy():
        _kill(child)


def run(
    program: Path,
    arguments: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    stdin: bytes = b"",
    time_limit: float,
) -> subprocess.CompletedProcess[bytes]:
    raise_if_cancelled()
    with failing_as(f"cannot run {program}", OSError):
        command = [str(program), *arguments]
        child = _feed_waiting((cwd, *command), stdin) or _start(command, cwd, env, stdin)
    _children[child] = _current.get()
    with child:
        try:
            raise_if_cancelled()
            stdout, stderr = child.communicate(timeout=time_limit)
        except subprocess.TimeoutExpired:
            raise TimedOut(f"{program} gave no answer in time, and was stopped") from None
        finally:
            del _children[child]
            _kill(child)
    raise_if_cancelled()
    return subprocess.CompletedProcess(child.args, child.returncode, stdout, stderr)


def start_ahead(program: Path, arguments: Sequence[str], *, cwd: Path, env: Mapping[str, str]) -> None:
    """The next `run` of this command finds it waiting for its input."""
    command = [str(program), *arguments]
    with _waiting_turn, suppress(OSError):  # `run` reports that.
        if (cwd, *command) not in _waiting:
            dismiss_waiting(but=_MOST_WAITING - 1)
            read_end, write_end = os.pipe()
            with os.fdopen(read_end, "rb") as theirs:
                ours = os.fdopen(write_end, "wb")
                _waiting[cwd, *command] = _spawn(command, cwd, env, theirs), ours


def dismiss_waiting(*, but: int = 0) -> None:
    """All but so many of the newest. A program that waits has read its config already."""
    with _waiting_turn:
        while len(_waiting) > but:
            child, pipe = _waiting.pop(next(iter(_waiting)))
            with child, pipe:
                _kill(child)


def search_path() -> list[Path]:
    """PATH without its relative entries, which would find programs in whichever folder is open."""
    return [folder for folder in map(Path, os.get_exec_path()) if folder.is_absolute()]


def find_on_path(name: str) -> Path | None:
    return next(filter(None, (executable(folder, name) for folder in search_path())), None)


def executable(folder: Path, name: str) -> Path | None:
    lacks_suffix = sys.platform == "win32" and not name.lower().endswith((".exe", ".cmd", ".bat"))
    path = folder / (name + ".exe" * lacks_suffix)
    return path if os.access(path, os.X_OK) and path.is_file() else None


def _start(command: list[str], cwd: Path, env: Mapping[str, str], stdin: bytes) -> subprocess.Popen[bytes]:
    # Through a pipe the input would go in 4 kB pieces, each waiting for the GIL while the analysis runs.
    with tempfile.TemporaryFile() as input_file:
        input_file.write(stdin)
        input_file.seek(0)
        return _spawn(command, cwd, env, input_file)


def _feed_waiting(key: tuple[object, ...], stdin: bytes) -> subprocess.Popen[bytes] | None:
    with _waiting_turn:
        if any(child.poll() is not None for child, _ in _waiting.values()):
            dismiss_waiting()
        if key not in _waiting:
            return None
        child, pipe = _waiting.pop(key)

    def feed() -> None:
        with suppress(OSError), pipe:  # It has ended.
            pipe.write(stdin)

    # One blocking write, in a thread, so that the time limit holds for a program that doesn't read.
    threading.Thread(target=feed, daemon=True).start()
    return child


def _spawn(command: list[str], cwd: Path, env: Mapping[str, str], stdin: IO[bytes]) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=cwd, env=env, stdin=stdin, stdout=pipe, stderr=pipe, start_new_session=True)


def _kill(child: subprocess.Popen[bytes]) -> None:
    if child.returncode is not None:
        return
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            # The whole group, since the program may be a version manager's wrapper script.
            os.killpg(child.pid, signal.SIGKILL)

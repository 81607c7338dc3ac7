"""Surviving a crash of the parser, on Linux: the command runs in a child process, which notes each file it parses."""

from __future__ import annotations

import gc
import mmap
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.workspace import guard_parsers

_LONGEST_PATH = 4096

_being_parsed = mmap.mmap(-1, _LONGEST_PATH)
"""Shared with forked processes."""
_culprits: set[bytes] = set()


def continue_in_a_child() -> None:
    """Returns in the child, and again in a new one after each crash. So nothing may be printed before the work ends."""
    # A program that has replaced stdout is running this command inside itself.
    if sys.platform != "linux" or sys.stdout is not sys.__stdout__:
        return
    guard_parsers(_noting)
    # Collecting would touch every inherited object, and so copy its memory page by page.
    gc.freeze()
    while child := _fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status >= 0:
            os._exit(status)
        if not found_culprit():
            raise LintfrontError(f"the check was ended by {signal.Signals(-status).name}. Is memory short?")


def found_culprit() -> bool:
    """After a forked process has died: if that was on a file, later ones won't parse it."""
    path = _being_parsed[:].rstrip(b"\0")
    if not path or path in _culprits:
        return False
    _culprits.add(path)
    return True


@contextmanager
def _noting(source: Source) -> Iterator[bool]:
    path = os.fsencode(source.path)[:_LONGEST_PATH]
    _being_parsed[:] = path.ljust(_LONGEST_PATH, b"\0")
    try:
        yield path not in _culprits
    finally:
        _being_parsed[:] = bytes(_LONGEST_PATH)


def _fork() -> int:
    """The child is interrupted once with its parent, though a terminal signals both, and ends when the parent does."""
    import fcntl

    lifeline, held_by_parent = os.pipe()
    if child := os.fork():
        signal.signal(signal.SIGINT, lambda *_: os.kill(child, signal.SIGUSR1))
        return child
    os.close(held_by_parent)
    # When the pipe's other end closes, the kernel sends SIGIO, which is fatal.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGUSR1, signal.default_int_handler)
    return 0

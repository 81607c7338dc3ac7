"""Checking files in worker processes. A worker that dies costs only the file that it was on."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import NoReturn

from lintfront.cli import crashes, terminal
from lintfront.cli.reports import Outcome, Report
from lintfront.text import Source
from lintfront.workspace import kill_children, unchecked

Chunk = Sequence[Path]
Work = Callable[[Chunk], Iterable[Outcome]]

# Windows can wait on no more at once.
_MOST_WORKERS_ON_WINDOWS = 61

_work: Work


def most_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else cores


def in_workers(work: Work, chunks: list[Chunk], workers: int) -> Outcome:
    """A forked worker starts with all that `work` has read so far. For any other it is pickled."""
    outcome = Outcome()
    while chunks := _until_a_crash(work, chunks, workers, outcome):
        # Chunks are taken in order, so the file is in one of the first. Alone in a worker, it shows itself.
        suspects: list[Chunk] = [[path] for chunk in chunks[:workers] for path in chunk]
        chunks = chunks[workers:]
        while suspects := _until_a_crash(work, suspects, 1, outcome):
            if crashes.found_culprit():
                continue  # It may be a module that this file only imports.
            [path] = suspects.pop(0)
            crash = unchecked(f"{path} is not checked: it crashed the process that was checking it")
            outcome.reports.append(Report.of(Source(path, ""), crash))
    return outcome


def _until_a_crash(work: Work, chunks: list[Chunk], workers: int, outcome: Outcome) -> list[Chunk]:
    """Add to the outcome, and return the chunks that weren't done."""
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from concurrent.futures.process import BrokenProcessPool
    from multiprocessing import get_context

    # A forked worker has nothing to import. Elsewhere forking isn't safe.
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_start, initargs=(work,))
    left, numbers = dict(enumerate(chunks)), {}
    try:
        # Submitting forks, so it must come before the progress bar starts its thread.
        with suppress(BrokenProcessPool):
            for number, chunk in left.items():
                numbers[pool.submit(_do, chunk)] = number
        with terminal.progress("Checking", total := sum(map(len, chunks))) as report:
            for future in as_completed(numbers):
                with suppress(BrokenProcessPool):
                    for each in future.result():
                        outcome.include(each)
                    del left[numbers[future]]
                    report(total - sum(map(len, left.values())), total)
    finally:
        pool.shutdown(cancel_futures=True)
    return list(left.values())


def _start(work: Work) -> None:
    global _work
    # Collecting would touch every object inherited from the parent, and so copy its memory page by page.
    gc.freeze()
    _work = work
    signal.signal(signal.SIGINT, _leave)
    Thread(target=_leave_with_parent, daemon=True).start()


def _do(chunk: Chunk) -> list[Outcome]:
    # While working, Ctrl-C has to unwind, which removes temporary files.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return list(_work(chunk))
    except KeyboardInterrupt:
        _leave()
    finally:
        signal.signal(signal.SIGINT, _leave)


def _leave_with_parent() -> None:
    """If that is killed, the pool leaves its workers waiting for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        _leave()


def _leave(*_: object) -> NoReturn:
    """Without a traceback from every worker, and without going on to the next chunk."""
    kill_children()
    os._exit(1)

"""Working through many files at once. Threads are enough, since most of the time is spent in ruff."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from pathlib import Path
from typing import TypeVar

from lintfront.tools.process import kill_children, raise_if_cancelled

ReportProgress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""

_T = TypeVar("_T")


def for_each(
    paths: Sequence[Path], work: Callable[[Path], _T], progress: ReportProgress | None = None
) -> dict[Path, _T]:
    """The results in order. The first failure ends it."""
    from concurrent.futures import ThreadPoolExecutor  # Slow to import, and `check` has no use for it.

    pool, results = ThreadPoolExecutor(os.cpu_count()), []
    try:
        # The context carries the caller's cancellation.
        futures = [pool.submit(copy_context().run, work, path) for path in paths]
        for done, future in enumerate(futures):
            if progress:
                progress(done, len(paths))
            raise_if_cancelled()
            results.append(future.result())
    except KeyboardInterrupt:
        pool.shutdown(wait=False, cancel_futures=True)
        kill_children()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return dict(zip(paths, results, strict=True))

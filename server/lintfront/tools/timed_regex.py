"""Regular expressions from a project's configs, which may backtrack without end."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from lintfront.errors import LintfrontError, failing_as

if TYPE_CHECKING:
    import regex

_TIME_LIMIT = 1.0
"""Seconds for one file name, which normally takes millionths."""

_too_slow: set[str] = set()


@lru_cache(maxsize=16384)
def compiled(pattern: str) -> regex.Pattern[str]:
    """Raises with the end of a sentence about the pattern."""
    import regex

    # The engine writes a repeat out in memory.
    if re.search(r"(?<!\\)\{\d{4}", pattern):
        raise LintfrontError("repeats something more often than a file name can")
    with failing_as("is not a valid regular expression", regex.error, RecursionError):
        return regex.compile(pattern)


def search(pattern: str, name: str) -> bool:
    """Raises with the end of a sentence about the pattern. One that ran out of time isn't tried again."""
    if pattern not in _too_slow:
        try:
            return bool(compiled(pattern).search(name, timeout=_TIME_LIMIT))
        except TimeoutError:
            _too_slow.add(pattern)
    raise LintfrontError("takes too long to match: it backtracks, as a repeat inside a repeat does")

"""Exclude entries that are there for good, and so are no backlog."""

from __future__ import annotations

import re
from functools import lru_cache

from lintfront.ci.states import Blocker, Decision
from lintfront.text import Source
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job

KEEP = "# lintfront: keep"
_MARK = re.compile(r"#\s*lintfront:\s*keep\b")


def is_kept(entry: Entry | None) -> bool:
    """Is the mark on its line?"""
    lines = _marked_lines(entry.source) if entry else {}
    # Finding an entry's line is slow, and most entries are on none of these.
    return entry is not None and any(entry.pattern in line for line in lines.values()) and entry.line in lines


def is_backlog(decision: Decision, job: Job) -> bool:
    """Is the job still to be done on the file?"""
    blockers = decision.blockers_of(job)
    return bool(blockers) and not decision.is_off(job) and not any(is_kept(blocker.entry) for blocker in blockers)


def backlog_blockers(decision: Decision) -> list[Blocker]:
    return list(dict.fromkeys(each for job in Job if is_backlog(decision, job) for each in decision.blockers_of(job)))


@lru_cache(maxsize=32)
def _marked_lines(source: Source) -> dict[int, str]:
    rows = (source.position(found.start()).row for found in _MARK.finditer(source.text))
    return {row + 1: source.line(row) for row in rows}

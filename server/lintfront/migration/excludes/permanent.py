"""Exclude entries that are there for good, and so are no backlog."""

from __future__ import annotations

import re

from lintfront.ci.states import Blocker, Decision
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job

KEEP = "# lintfront: keep"
_MARK = re.compile(r"#\s*lintfront:\s*keep\b")


def is_kept(entry: Entry | None) -> bool:
    """Is the mark on its line?"""
    return bool(entry and "lintfront:" in entry.source.text and _MARK.search(entry.source.line(entry.line - 1)))


def is_backlog(decision: Decision, job: Job) -> bool:
    """Is the job still to be done on the file?"""
    blockers = decision.blockers_of(job)
    return bool(blockers) and not decision.is_off(job) and not any(is_kept(blocker.entry) for blocker in blockers)


def backlog_blockers(decision: Decision) -> list[Blocker]:
    return list(dict.fromkeys(each for job in Job if is_backlog(decision, job) for each in decision.blockers_of(job)))

"""LF302 and LF303: the ways in which a migration loses ground."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from lintfront.ci.states import describe
from lintfront.findings import Finding, Rule
from lintfront.migration.backlog.pending_file import related_entries
from lintfront.migration.codebase import Codebase
from lintfront.migration.excludes.permanent import backlog_blockers
from lintfront.migration.history import Evolution
from lintfront.text import Source, Span
from lintfront.tools.ruff_arguments import Job

EXCLUDED_AGAIN = Rule(
    "LF302",
    "excluded-again",
    """\
A file that ruff checked in an earlier revision is pending again.

CI stays green when a file leaves ruff's reach, so nobody notices. The usual causes are a merge that brings back an old
exclude list, a pattern that matches more than was meant, and a move into an excluded folder.

`lintfront check --since REV` reports it, and names the entry at work:

```console
$ lintfront check --since origin/main
```

Remove or narrow the entry, or let `lintfront migrate PATH` do that.
""",
)

NEW_PENDING_FILE = Rule(
    "LF303",
    "new-pending-file",
    """\
A new file starts out excluded from ruff.

A file that is added to an excluded folder joins the backlog, though it has no history that reformatting would disturb.
`lintfront check --since REV` reports it. A pending file that was only renamed doesn't count.

To bring it under ruff and leave its neighbours pending:

```console
$ lintfront migrate legacy/new_module.py
```
""",
)

RULES = (EXCLUDED_AGAIN, NEW_PENDING_FILE)

_DONE = {Job.LINT: "linted", Job.FORMAT: "formatted"}
_FILE_START = Span(0, 0)


def regressions(codebase: Codebase, files: Sequence[Evolution], revision: str) -> Iterator[tuple[Source, Finding]]:
    for each in files:
        finding = _excluded_again(codebase, each, revision) if each.origin else _new_pending_file(codebase, each)
        if finding:
            yield Source(each.path, ""), finding


def _excluded_again(codebase: Codebase, file: Evolution, revision: str) -> Finding | None:
    if not file.lost:
        return None
    blockers = tuple(dict.fromkeys(blocker for job in file.lost for blocker in file.now.blockers_of(job)))
    done = " and ".join(_DONE[job] for job in file.lost)
    was = f" as {codebase.name(file.origin)}" if file.origin and file.origin != file.path else ""
    message = f"Ruff {done} this file{was} at {revision}, but now {describe(blockers, codebase.root)}"
    return EXCLUDED_AGAIN.finding(message, _FILE_START, related=related_entries(blockers))


def _new_pending_file(codebase: Codebase, file: Evolution) -> Finding | None:
    blockers = tuple(blocker for blocker in backlog_blockers(file.now) if blocker.is_exclusion)
    if not blockers or not file.now.adopted:
        return None
    cure = f"Run `lintfront migrate {shlex.quote(codebase.name(file.path))}`"
    message = f"This new file starts out pending: {describe(blockers, codebase.root)}. {cure}"
    return NEW_PENDING_FILE.finding(message, _FILE_START, related=related_entries(blockers))

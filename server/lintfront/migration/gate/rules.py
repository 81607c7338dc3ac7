"""LF302, LF303 and LF305: the ways in which a migration loses ground."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from lintfront.ci.states import describe
from lintfront.findings import Finding, Related, Rule
from lintfront.migration.backlog.rules import related_entries
from lintfront.migration.codebase import Codebase
from lintfront.migration.gate.history import FileHistory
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

IGNORED_AGAIN = Rule(
    "LF305",
    "ignored-again",
    """\
What CI enforces was loosened since an earlier revision, and that hides findings.

Turning a rule off is the easiest way to a green CI, and the easiest to miss in a review. `lintfront check --baseline
REV` checks today's code by the earlier settings too, and reports what only those find. That covers any setting of ruff
or of Lintfront, such as `ignore` or `line-length`, and the options of CI's commands. It also reports a new comment that
silences a file or a range, a `# fmt: off` that nothing ends, and a ruff job that can no longer fail CI.

A setting or a comment that hides nothing doesn't count. Nor does a `noqa` on a single line, an ignore for a file that
has only just been migrated, or a setting that swaps one style for another.

Mend the findings, or suppress each on its line with `lintfront check --add-noqa`. Where the ignore is meant, let that
one change through with `--ignore LF305`.
""",
)

PENDING_AGAIN = (EXCLUDED_AGAIN, NEW_PENDING_FILE)

Located = tuple[Source, Finding]

_MOST_EXAMPLES = 3
_DONE = {Job.LINT: "linted", Job.FORMAT: "formatted"}
_FILE_START = Span(0, 0)


def hiding(source: Source, span: Span, hidden: Sequence[Located], revision: str) -> Located:
    """At the setting or the comment that hides these."""
    examples = [Related.at(each, found.span, found.message) for each, found in hidden[:_MOST_EXAMPLES]]
    number = "1 finding" if len(hidden) == 1 else f"{len(hidden):,} findings"
    codes = ", ".join(sorted({found.code for _, found in hidden}))
    message = f"This change hides {number} ({codes}) that {revision} did not ignore"
    return source, IGNORED_AGAIN.finding(message, span, related=examples)


def pending_again(codebase: Codebase, files: Sequence[FileHistory], revision: str) -> Iterator[Located]:
    for each in files:
        finding = _excluded_again(codebase, each, revision) if each.origin else _new_pending_file(codebase, each)
        if finding:
            yield Source(each.path, ""), finding


def _excluded_again(codebase: Codebase, file: FileHistory, revision: str) -> Finding | None:
    if not file.lost:
        return None
    blockers = tuple(dict.fromkeys(blocker for job in file.lost for blocker in file.now.blockers_of(job)))
    done = " and ".join(_DONE[job] for job in file.lost)
    was = f" as {codebase.name(file.origin)}" if file.origin and file.origin != file.path else ""
    message = f"Ruff {done} this file{was} at {revision}, but now {describe(blockers, codebase.root)}"
    return EXCLUDED_AGAIN.finding(message, _FILE_START, related=related_entries(blockers))


def _new_pending_file(codebase: Codebase, file: FileHistory) -> Finding | None:
    blockers = tuple(blocker for blocker in file.now.backlog if blocker.is_exclusion)
    if not blockers or not file.now.adopted:
        return None
    cure = f"Run `lintfront migrate {shlex.quote(codebase.name(file.path))}`"
    message = f"This new file starts out pending: {describe(blockers, codebase.root)}. {cure}"
    return NEW_PENDING_FILE.finding(message, _FILE_START, related=related_entries(blockers))

"""LF305: an ignore that was added or widened, and hides findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lintfront.findings import Finding, Related, Rule
from lintfront.migration.codebase import Codebase
from lintfront.migration.history import Evolution, History
from lintfront.text import Source
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job

RULE = Rule(
    "LF305",
    "ignored-again",
    """\
An ignore was added or widened since an earlier revision, and it hides findings.

Turning a rule off is the easiest way to a green CI, and the easiest to miss in a review. `lintfront check --baseline
REV` reports it for ruff's `select`, `ignore`, `per-file-ignores` and `# ruff: noqa: CODES` headers, for `--select` and
`--ignore` in CI's commands, and for Lintfront's own `select`, `ignore`, `per-file-ignores` and `exclude`.

An ignore that hides nothing doesn't count. Nor does a `noqa` on a single line, or an ignore for a file that has only
just been migrated.

Mend the findings, or suppress each on its line with `lintfront check --add-noqa`. Where the ignore is meant, let that
one change through with `--ignore LF305`.
""",
)

_MOST_EXAMPLES = 3


def widened_ignores(
    codebase: Codebase, history: History, files: Sequence[Evolution]
) -> Iterator[tuple[Source, Finding]]:
    # Start-up time counts, and every run lists this rule.
    from lintfront.migration.dropped_rules import dropped_rules
    from lintfront.migration.ignores.declared import Ignore, config_ignores_of, ignores_of
    from lintfront.migration.ignores.hidden_findings import hidden_findings

    before: dict[Source, list[Ignore]] = {}
    for source, file in history.readable([file for file in files if _was_judged(file)]).items():
        if now := ignores_of(history.today, source):
            is_edited = file.origin and file.path in history.changes.origins
            old = history.source(file) if is_edited else source
            then = ignores_of(history.earlier, old) if file.origin else config_ignores_of(history.earlier, file.path)
            if {ignore.selector for ignore in now} - {ignore.selector for ignore in then}:
                before[source] = then
    hides = defaultdict(list)
    for source, hidden in hidden_findings(codebase, [source.path for source in before]).items() if before else ():
        for each in hidden:
            if each.ignores and not any(ignore.hides(each.finding) for ignore in before[source]):
                hides[each.ignores[0]].append((source, each.finding))
    for ignore, findings in hides.items():
        yield hiding(ignore.entry, f"Ignoring {ignore.selector} here", findings, history.revision.name)
    for entry, findings in dropped_rules(codebase, history, files).items():
        codes = ", ".join(sorted({finding.code for _, finding in findings}))
        yield hiding(entry, f"Turning off {codes} here", findings, history.revision.name)


def hiding(entry: Entry, what: str, hidden: Sequence[tuple[Source, Finding]], revision: str) -> tuple[Source, Finding]:
    examples = [
        Related(source.path, source.position(found.span.start), source.position(found.span.end), found.message)
        for source, found in hidden[:_MOST_EXAMPLES]
    ]
    number = "1 finding" if len(hidden) == 1 else f"{len(hidden):,} findings"
    message = f"{what} hides {number} that {revision} did not ignore"
    return entry.source, RULE.finding(message, entry.locate(), related=examples)


def _was_judged(file: Evolution) -> bool:
    """A file that trades its exclusion for an ignore has gained ground."""
    if file.then is None:
        return not file.now.lint_blockers
    return file.then.adopted and Job.LINT not in file.gained

"""The rules about the backlog, and ruff's findings as a pending file shows them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lintfront.ci.states import Blocker, Decision, describe
from lintfront.findings import Finding, Related, Rule, Severity
from lintfront.text import Source

PENDING_FILE = Rule(
    "LF301",
    "pending-file",
    """\
The project's config keeps ruff's linter away from this file.

Without this hint, a file that ruff skips looks the same as a file that passes. It appears on the first line, in the
editor only. It names the config entry at work and counts the findings that wait. Its actions preview those findings,
or migrate the file. The logging rules run either way.

A project with no ruff config and no ruff hook gets no hint. To turn it off elsewhere:

```toml
[tool.lintfront]
ignore = ["LF301"]
```
""",
    Severity.HINT,
)

NEEDLESS_EXCLUDE = Rule(
    "LF304",
    "needless-exclude",
    """\
An exclude entry, a per-file ignore or a `# ruff: noqa: CODES` header hides nothing any more.

It lets the next file or edit there go unchecked. It is reported where it is written: in the editor, by
`lintfront status`, and by `lintfront check` if you select it or name the config file. The fix removes it, with a
comment that only headed it.

```toml
[tool.ruff]
extend-exclude = [
    "shop/old_checkout.py",  # deleted long ago
]
```

An entry of ruff's `exclude` settings, or of the `exclude` of a ruff hook, is needless if it matches no file, or if
every run of ruff would pass without it. An entry for something that git or Lintfront's own `exclude` ignores is there
on purpose, and so is one marked `# lintfront: keep`. Those are not reported.
""",
)


def pending_hint(source: Source, decision: Decision, waiting: int | None, root: Path) -> Finding:
    """`waiting` is None if ruff couldn't count."""
    counts = {None: "", 0: " No findings wait.", 1: " 1 finding waits."}
    count = counts.get(waiting, f" {waiting} findings wait.")
    message = f"Ruff is off for this file: {describe(decision.lint_blockers, root)}.{count}"
    return PENDING_FILE.finding(message, source.line_span(0), related=related_entries(decision.lint_blockers))


def related_entries(blockers: Iterable[Blocker]) -> list[Related]:
    return [Related.at(entry.source, entry.locate(), each.explanation) for each in blockers if (entry := each.entry)]


def as_hints(findings: Iterable[Finding]) -> list[Finding]:
    return [replace(finding, severity=Severity.HINT) for finding in findings]

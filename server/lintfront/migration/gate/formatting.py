"""LF306: a migrated file that CI's formatter would change."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Rule
from lintfront.grouping import grouped
from lintfront.migration.gate.history import FileHistory, History, ruff_tables
from lintfront.text import Source, Span, single_edit
from lintfront.tools.config_files import look_up
from lintfront.tools.ruff import RuffCommand

RULE = Rule(
    "LF306",
    "unformatted-file",
    """\
CI's formatter would change this file.

With this rule, `lintfront check --baseline REV` is the whole gate, and needs no `ruff format --check` beside it. It
marks the first place that would change. A file whose formatting is pending doesn't count, and with a baseline nor does
one that failed the same formatter before.

Run `ruff format` on the file, or format it in the editor. To use the rule without a baseline:

```console
$ lintfront check --extend-select LF306
```
""",
)

_SETTINGS = ("format", "indent-width", "line-length", "preview", "target-version")


def among(decider: Decider, sources: Sequence[Source]) -> dict[Source, Finding]:
    """Several sources must be as they are saved."""
    decisions = decider.decide(source.path for source in sources)
    batches = grouped((commands, each) for each in sources if (commands := decisions[each.path].plan.format))
    suspects = ((source, commands) for commands, batch in batches.items() for source in _suspects(commands, batch))
    return {source: found for source, commands in suspects if (found := check(source, commands, decider.root))}


def newly_unformatted(history: History, files: Sequence[FileHistory]) -> Iterator[tuple[Source, Finding]]:
    by_source = history.readable([file for file in files if file.now.plan.format])
    for source, finding in among(history.today, list(by_source)).items():
        file = by_source[source]
        is_comparable = file.origin and not has_new_formatter(history, file)
        if not (is_comparable and check(history.source(file), file.now.plan.format, history.today.root)):
            yield source, finding


def has_new_formatter(history: History, file: FileHistory) -> bool:
    return _formatter(history.earlier, file.old_path) != _formatter(history.today, file.path)


def _suspects(commands: Sequence[RuffCommand], sources: list[Source]) -> list[Source]:
    """Mostly none, which one run of ruff can tell. How it lists the others differs by version."""
    if len(sources) == 1:
        return sources
    if all(_passes(command, [source.path for source in sources]) for command in commands):
        return []
    half = len(sources) // 2
    return _suspects(commands, sources[:half]) + _suspects(commands, sources[half:])


def _passes(command: RuffCommand, paths: Sequence[Path]) -> bool:
    try:
        return command.ruff.run([*command.words, "--check"], command.cwd, files=paths).returncode == 0
    except LintfrontError:
        return False  # One of them may not parse.


def check(source: Source, commands: Sequence[RuffCommand], root: Path) -> Finding | None:
    formatted = source
    for command in commands:
        formatted = command.format(formatted)
    cure = f"Run `ruff format {shlex.quote(source.path.relative_to(root).as_posix())}`"
    if formatted.text != source.text:
        start = single_edit(source.text, formatted.text).span.start
        line = source.line_at(start)
        return RULE.finding(f"The formatter would change this file, from here on. {cure}", Span(start, line.end))
    if commands and source.encoding == "utf-8-sig":
        return RULE.finding(f"The formatter would remove this file's byte order mark. {cure}", Span(0, 0))
    return None


def _formatter(decider: Decider, path: Path) -> list[object]:
    """All that decides how the file is formatted."""
    settings = (look_up(table, (name,)) for table in ruff_tables(decider, path).values() for name in _SETTINGS)
    commands = ((each.ruff.version, each.arguments.words) for each in decider.decide_one(path).plan.format)
    return [*filter(None, settings), *commands]

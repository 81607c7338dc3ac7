"""Why a logging call can't be checked, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from lintfront.findings import Rule, Severity

RULE = Rule(
    "LF307",
    "unresolved-logger",
    """\
Nothing shows how this logger takes its values, so its calls are checked only in part.

This hint appears in the editor only, on the first of a logger's calls in a file that has several. An action on any of
its calls adds the line to the `loggers` setting that resolves it.

In a terminal, `lintfront check --unchecked` gives the same line. To turn the hint off:

```toml
[tool.lintfront]
ignore = ["LF307"]
```
""",
    Severity.HINT,
)


@dataclass(frozen=True)
class LoggerSetting:
    """An entry of `[tool.lintfront.loggers]`."""

    name: str
    dialect: str = field(compare=False)
    is_made: bool = False

    def __str__(self) -> str:
        return f'"{self.name}" = "{self.dialect}"'


@dataclass(frozen=True)
class Cause:
    """Calls that are unchecked for the same reason, because of the same line, have equal causes."""

    path: Path
    line: int
    """Counted from 1."""
    reason: str
    is_partly_checked: bool
    """Whether the call is still held to its own placeholders, and to how other calls use its method."""
    place: str
    """The line, as a user finds it."""
    setting: LoggerSetting | None
    """What would resolve the logger."""

    def __str__(self) -> str:
        return f"{self.reason} ({self.place})"

"""Why a logging call can't be checked, as plain data."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from lintfront.logcalls.loggers.values import Evidence
from lintfront.semantics.source.syntax import Call


@dataclass(frozen=True)
class LoggerSetting:
    """An entry of `[tool.lintfront.loggers]`."""

    name: str
    dialect: str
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

    @classmethod
    def of(cls, evidence: Evidence, call: Call, *, is_partly_checked: bool, setting: LoggerSetting | None) -> Cause:
        place = evidence.place or call
        source, start = place.module.source, place.span.start
        return cls(
            source.path,
            source.position(start).row + 1,
            evidence.reason,
            is_partly_checked,
            source.place(start),
            setting,
        )

    def __str__(self) -> str:
        return f"{self.reason} ({self.place})"

"""What ruff does to one file."""

from __future__ import annotations

from dataclasses import dataclass

from lintfront.tools.ruff import RuffCommand

EAGER_MESSAGE = "LF101"
EAGER_RUFF_CODES = ("G001", "G002", "G003", "G004")


@dataclass(frozen=True)
class RuffPlan:
    """Empty for a pending file."""

    lint: tuple[RuffCommand, ...] = ()
    format: tuple[RuffCommand, ...] = ()
    eager_codes: frozenset[str] = frozenset()
    """Those of `EAGER_RUFF_CODES` that are enabled for the file."""
    assumptions: tuple[str, ...] = ()
    """Those about CI that may well be wrong."""


def version_warnings(*plans: RuffPlan) -> list[str]:
    """For each ruff that isn't the version that the project pins, and for each assumption."""
    mismatches = (command.ruff.mismatch for plan in plans for command in plan.lint + plan.format)
    return list(dict.fromkeys(filter(None, [*mismatches, *(each for plan in plans for each in plan.assumptions)])))

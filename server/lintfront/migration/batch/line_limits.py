"""How long a line may be in a file that ruff doesn't format."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.fixing.layout import LineLimit, LineLimits
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.catalog import BLACK, FLAKE8, ISORT
from lintfront.migration.old_tools.flake8 import length_limit
from lintfront.migration.old_tools.inventory import main_uses
from lintfront.migration.old_tools.style import line_lengths

_RUFF_DEFAULT = 88


def line_limits(codebase: Codebase) -> LineLimits:
    """That of the tool that checks the file today, or else of the ruff that will."""

    @cache
    def of_old_tool() -> LineLimit | None:
        tools = {tool: uses[0].options for tool, uses in main_uses(codebase).items() if tool is not ISORT}
        enforced = (each for each in line_lengths(tools) if each[0] is not FLAKE8 or length_limit(tools[FLAKE8]))
        return next((LineLimit(length, is_black=tool is BLACK) for tool, length in enforced), None)

    def limit(path: Path) -> LineLimit | None:
        # A broken config is reported by the tool that needs it. The fix is right without it.
        with suppress(LintfrontError):
            if found := of_old_tool():
                return found
            if config := codebase.decider.configs.nearest(path.parent):
                length = config.value("line-length")
                return LineLimit(length if isinstance(length, int) else _RUFF_DEFAULT)
        return None

    return limit

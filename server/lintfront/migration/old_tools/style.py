"""The old tools' line length, indentation and quotes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.fixing.layout import LineLimit, LineLimits
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.catalog import AUTOPEP8, BLACK, FLAKE8, ISORT, PYLINT, QUOTE_FIXER, YAPF, OldTool
from lintfront.migration.old_tools.flake8 import length_limit
from lintfront.migration.old_tools.inventory import main_uses
from lintfront.migration.old_tools.options import Carried, ToolOptions
from lintfront.migration.old_tools.pylint import enabled_messages

_PEP8_LENGTH, _BLACK_LENGTH, _PYLINT_LENGTH = 79, 88, 100
_RUFF_DEFAULT, _RUFFS_LONGEST = 88, 320


def carry_style(tools: Mapping[OldTool, ToolOptions], plugins: Collection[str], carried: Carried) -> None:
    settings = carried.settings
    lengths = dict(_line_lengths(tools))
    if lengths:
        settings["line-length"] = next(iter(lengths.values()))
    # A linter often allows more than the formatter aims for.
    limit = length_limit(tools[FLAKE8]) if FLAKE8 in lengths else lengths.get(PYLINT)
    if limit and limit != settings["line-length"]:
        settings["lint.pycodestyle.max-line-length"] = limit
    if tools:
        settings["format.quote-style"] = _quote_style(tools, plugins)
    if "flake8-quotes" in plugins:
        settings["lint.flake8-quotes.inline-quotes"] = settings["format.quote-style"]
    if BLACK in tools and tools[BLACK].flag("skip-magic-trailing-comma"):
        settings["format.skip-magic-trailing-comma"] = True
        settings["lint.isort.split-on-trailing-comma"] = False
    if yapf := tools.get(YAPF):
        base = (yapf.text("based-on-style") or "").lower()
        if (width := yapf.number("indent-width") or (2 if base in ("yapf", "chromium") else 4)) != 4:
            settings["indent-width"] = width
        if yapf.flag("use-tabs"):
            settings["format.indent-style"] = "tab"


def _line_lengths(tools: Mapping[OldTool, ToolOptions]) -> Iterator[tuple[OldTool, int]]:
    """A formatter's comes first."""
    if black := tools.get(BLACK):
        yield BLACK, black.number("line-length") or _BLACK_LENGTH
    if yapf := tools.get(YAPF):
        is_pep8 = (yapf.text("based-on-style") or "pep8").lower() == "pep8"
        yield YAPF, yapf.number("column-limit") or (_PEP8_LENGTH if is_pep8 else 80)
    flake8 = tools[FLAKE8].number("max-line-length") if FLAKE8 in tools else None
    if autopep8 := tools.get(AUTOPEP8):
        yield AUTOPEP8, autopep8.number("max-line-length") or flake8 or _PEP8_LENGTH
    if FLAKE8 in tools and (flake8 or length_limit(tools[FLAKE8])):
        yield FLAKE8, flake8 or _PEP8_LENGTH
    if PYLINT in tools and "E501" in enabled_messages(tools[PYLINT]).values():
        yield PYLINT, tools[PYLINT].number("max-line-length") or _PYLINT_LENGTH
    if ISORT in tools and (length := tools[ISORT].number("line-length")):
        yield ISORT, min(length, _RUFFS_LONGEST)


def _quote_style(tools: Mapping[OldTool, ToolOptions], plugins: Collection[str]) -> str:
    """Where no tool has a say, the formatter gets none either."""
    asked = tools[FLAKE8].text("inline-quotes") if FLAKE8 in tools else None
    if QUOTE_FIXER in tools:
        return "single"
    if asked or "flake8-quotes" in plugins:
        return "double" if asked in ("double", '"') else "single"
    return "double" if BLACK in tools and not tools[BLACK].flag("skip-string-normalization") else "preserve"


def line_limits(codebase: Codebase) -> LineLimits:
    """For a file that ruff doesn't format: that of the tool that checks it today, or else of the ruff that will."""

    @cache
    def of_old_tool() -> LineLimit | None:
        tools = {tool: uses[0].options for tool, uses in main_uses(codebase).items() if tool is not ISORT}
        enforced = (each for each in _line_lengths(tools) if each[0] is not FLAKE8 or length_limit(tools[FLAKE8]))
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

"""The rules and the kinds of file that ruff takes from a config and from its version's defaults."""

from __future__ import annotations

import re
from pathlib import Path

from lintfront.tools.ruff import RuffCommand
from lintfront.tools.shown_settings import shown_settings


def enabled_rules(command: RuffCommand, path: Path) -> dict[str, str]:
    """Each rule's code and name, before any per-file ignore. The file has to exist."""
    rules = (
        item.removesuffix(")").partition(" (") for item in _items(shown_settings(command, path), "linter.rules.enabled")
    )
    return {code or name: name for name, _, code in rules}


def included_globs(command: RuffCommand, path: Path) -> list[str]:
    """The kinds of file that ruff takes when it walks a folder."""
    shown = shown_settings(command, path)
    return [
        item.strip('"') for name in ("include", "extend_include") for item in _items(shown, f"file_resolver.{name}")
    ]


def _items(shown: str, name: str) -> list[str]:
    found = re.search(rf"(?m)^{re.escape(name)} = \[\r?\n((?:\t.*\n)*)", shown)
    return [line.strip().removesuffix(",") for line in found[1].splitlines()] if found else []

"""What ruff makes of a file's config, its version's defaults included. The file has to exist."""

from __future__ import annotations

import re
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.tools.ruff import RuffCommand


def shown_settings(command: RuffCommand, path: Path) -> str:
    options = command.arguments.without("--force-exclude", "--no-force-exclude").words
    words = ["check", *options, "--no-force-exclude", "--show-settings"]
    return command.ruff.run(words, command.cwd, files=[path]).stdout.decode(errors="replace")


def target_python(command: RuffCommand, path: Path) -> tuple[int, int]:
    # The formatter's, since the linter's is "none" where the default applies.
    if found := re.search(r"(?m)^formatter\.\w*target_version = (?:Py3|3\.)(\d+)", shown_settings(command, path)):
        return 3, int(found[1])
    raise LintfrontError(f"ruff {command.ruff.version} does not say which Python it writes {path} for")


def enabled_rules(command: RuffCommand, path: Path) -> dict[str, str]:
    """Each rule's code and name, before any per-file ignore."""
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

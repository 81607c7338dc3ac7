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

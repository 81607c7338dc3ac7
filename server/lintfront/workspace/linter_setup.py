"""A project's settings: our own, and those of ruff's that bear on our rules."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.config import Settings, parse_settings, settings_error
from lintfront.errors import LintfrontError
from lintfront.logcalls.dialects import DIALECT_NAMES
from lintfront.tools.config_files import ConfigFiles
from lintfront.workspace.rules import require_known


def read_settings(files: ConfigFiles, root: Path) -> Settings:
    if (table := files.own_settings(root)) is None:
        return Settings()
    settings = parse_settings(table.values, table.source.path, DIALECT_NAMES)
    per_file = [selector for selectors in settings.per_file_ignores.values() for selector in selectors]
    for key, selectors in {"select": settings.select, "ignore": settings.ignore, "per-file-ignores": per_file}.items():
        try:
            require_known(selectors or ())
        except LintfrontError as error:
            raise settings_error(table.source.path, f"`{key}` has the {error}") from None
    return settings


def ignored_by_ruff(decider: Decider, path: Path) -> list[str]:
    """A key that leaves no rule on only makes its files pending, and the logging rules run on those."""
    # A broken ruff config is reported where ruff is needed.
    with suppress(LintfrontError):
        if config := decider.configs.nearest(path.parent):
            keys = (key for key in config.per_file_ignores if key.matches(path) and key not in config.blanket_ignores)
            return [selector for key in keys for selector in key.codes]
    return []

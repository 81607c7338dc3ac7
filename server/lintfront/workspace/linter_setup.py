"""A project's settings, and the linter that they call for."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lintfront.ci.decision import Decider
from lintfront.config import Pending, Settings, parse_settings, settings_error
from lintfront.errors import LintfrontError
from lintfront.index.disk import Footprint
from lintfront.linting.analysis import Analysis
from lintfront.linting.linter import Linter
from lintfront.logcalls.dialects import DIALECT_NAMES
from lintfront.text import Source
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.git import Repository
from lintfront.workspace.preferences import Preferences
from lintfront.workspace.rules import require_known, select_rules

if TYPE_CHECKING:
    from lintfront.migration.gate.baseline import Baseline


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


def make_linter(
    analysis: Analysis,
    settings: Settings,
    preferences: Preferences,
    decider: Decider,
    repository: Repository | None,
    footprint: Footprint,
    buffers: Mapping[Path, Source],
) -> Linter:
    def baseline(name: str) -> Baseline:
        from lintfront.migration.gate.baseline import Baseline  # Start-up time counts.

        return Baseline(name, repository, footprint, decider, analysis, buffers)

    name = settings.baseline if preferences.baseline is None else preferences.baseline
    shows_changes = repository and (preferences.pending or settings.pending) is Pending.CHANGED
    return Linter(
        analysis,
        select_rules(settings, preferences.select, preferences.extend_select, preferences.ignore, decider.root),
        ignored_by_ruff=partial(ignored_by_ruff, decider),
        baseline=baseline(name) if name else None,
        last_commit=baseline("HEAD") if shows_changes else None,
    )


def ignored_by_ruff(decider: Decider, path: Path) -> list[str]:
    """A key that leaves no rule on only makes its files pending, and the logging rules run on those."""
    # A broken ruff config is reported where ruff is needed.
    with suppress(LintfrontError):
        if config := decider.configs.nearest(path.parent):
            keys = (key for key in config.per_file_ignores if key.matches(path) and key not in config.blanket_ignores)
            return [selector for key in keys for selector in key.codes]
    return []

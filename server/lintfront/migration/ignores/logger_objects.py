"""Ruff's `lint.logger-objects`. Until it names an imported logger, ruff's logging rules are off for its calls."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from lintfront.config_editing.toml import with_items
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import config_of, files_by_config, lint_keys
from lintfront.text import Source
from lintfront.tools.config_files import look_up, parse_toml

LOGGING_RULES = ("G", "LOG", "PLE12", "TRY4", "BLE", "RUF065")
"""The rules that report more, or less, once ruff knows a logger. Looking for loggers is slow, so only these ask."""

UnseenLoggers = Mapping[Path, set[str]]
"""For each file that has any, the loggers that ruff doesn't know there."""


def unseen_loggers(codebase: Codebase, paths: Iterable[Path]) -> UnseenLoggers:
    found = {
        path: codebase.linter.analysis.imported_loggers(path).difference(config.logger_objects)
        for path in paths
        if (config := config_of(codebase.decider, path))
    }
    return {path: names for path, names in found.items() if names}


def naming_loggers(codebase: Codebase, loggers: UnseenLoggers, edited: Mapping[Path, Source]) -> dict[Path, Source]:
    """The `edited` configs, and those of the loggers' files with the setting."""
    configs = dict(edited)
    for config, paths in files_by_config(codebase.decider, loggers).items():
        names = {name for path in paths for name in loggers[path]}
        source = configs.get(config.path, config.chain[0])
        key = next(lint_keys(source, "logger-objects"))
        # The setting replaces the one of a config that this one extends.
        inherited = [] if look_up(parse_toml(source), key) else config.logger_objects
        configs[config.path] = with_items(source, key, [*inherited, *sorted(names)])
    return configs

"""Unsaved edits to a config, which a migration plans with but ruff, reading the disk, doesn't see."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, look_up
from lintfront.tools.documents import read_document
from lintfront.workspace.paths import real_path

if TYPE_CHECKING:
    from lintfront.migration.batch.plan import Plan

_READ_IN_PYPROJECT = (("tool", "ruff"), ("tool", "lintfront"), ("project", "requires-python"))
_FILE_LISTS = {"exclude", "extend-exclude", "include", "extend-include", "files"}


def require_saved(plan: Plan, open_configs: Iterable[Source]) -> None:
    """Refuse a plan that would give another result, or not take effect, with the configs as they are on disk."""
    edited = {change.new.path for change in plan.changes}
    for buffer in open_configs:
        path = real_path(buffer.path)
        if path not in edited and not any(file.is_relative_to(path.parent) for file in plan.files):
            continue
        saved = Source.read(path) if path.exists() else buffer.with_text("")
        # Which files are listed changes no file's text, and the plan's own edit takes those lists to the disk.
        apart_from = _FILE_LISTS if path in edited else set()
        if saved.text != buffer.text and _without(_values(saved), apart_from) != _without(_values(buffer), apart_from):
            raise LintfrontError(
                f"Nothing was migrated: {path.name} has unsaved changes, which ruff can't see. Save it and try again."
            )


def _values(config: Source) -> Any:
    """What the config says, without its comments, its layout and other tools' settings."""
    try:
        values = read_document(config).data
    except LintfrontError:
        return config.text
    return [look_up(values, key) for key in _READ_IN_PYPROJECT] if config.path.name == PYPROJECT else values


def _without(values: Any, keys: set[str]) -> Any:
    if isinstance(values, dict):
        return {key: _without(value, keys) for key, value in values.items() if key not in keys}
    return [_without(value, keys) for value in values] if isinstance(values, list) else values

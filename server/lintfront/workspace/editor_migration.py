"""What a migration needs only in an editor.

It plans with a config's unsaved edits, which ruff, reading the disk, doesn't see. And the formatter removes a byte
order mark, but no edit to a buffer can.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lintfront.ci.states import State
from lintfront.errors import LintfrontError
from lintfront.fixing.saving import save
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, look_up
from lintfront.tools.documents import read_document
from lintfront.workspace.paths import real_path
from lintfront.workspace.workspace import Workspace

if TYPE_CHECKING:
    from lintfront.migration.batch.plan import Plan

_READ_IN_PYPROJECT = (("tool", "ruff"), ("tool", "lintfront"), ("project", "requires-python"))
_FILE_LISTS = {"exclude", "extend-exclude", "include", "extend-include", "files"}

_WITH_BOM, _WITHOUT_BOM = "utf-8-sig", "utf-8"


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


def drop_boms(workspace: Workspace, paths: Iterable[Path]) -> list[Path]:
    """From those of the saved files that CI formats. Returns the ones that had one."""
    marked = (saved for saved in map(Source.read, paths) if saved.encoding == _WITH_BOM)
    formatted = [saved for saved in marked if workspace.status(saved.path).format is State.MIGRATED]
    for saved in formatted:
        save(saved, replace(saved, encoding=_WITHOUT_BOM))
    return [saved.path for saved in formatted]


def restore_bom(path: Path, old_text: str) -> None:
    """If the file has its old text again, because the migration was undone."""
    saved = Source.read(path)
    if saved.text == old_text and saved.encoding == _WITHOUT_BOM:
        save(saved, replace(saved, encoding=_WITH_BOM))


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

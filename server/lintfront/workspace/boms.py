"""Byte order marks after a migration in an editor. The formatter removes one, but no edit to a buffer can."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lintfront.ci.states import State
from lintfront.fixing.saving import save
from lintfront.text import Source
from lintfront.workspace.workspace import Workspace

_WITH_BOM, _WITHOUT_BOM = "utf-8-sig", "utf-8"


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

"""The actions that edit a whole file. They are computed when chosen, where the client allows it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from lintfront.text import Edit
from lintfront.workspace import File


@dataclass(frozen=True)
class FileAction:
    title: str
    kind: str
    edits: Callable[[File], list[Edit]]


FIX_ALL = FileAction("Fix all that is safe to fix (Lintfront)", "source.fixAll.lintfront", File.fix_all)
ORGANIZE_IMPORTS = FileAction("Organize imports (Lintfront)", "source.organizeImports.lintfront", File.organize_imports)
REWRITE_SAFELY = FileAction(
    "Pass lazy arguments wherever that is safe",
    "refactor.rewrite.lazy",
    partial(File.rewrite_all_lazy, unsafe=False),
)
REWRITE_ALL = FileAction(
    "Pass lazy arguments in the whole file (unsafe rewrites too)", "refactor.rewrite", File.rewrite_all_lazy
)

BY_KIND = {action.kind: action for action in (FIX_ALL, ORGANIZE_IMPORTS, REWRITE_SAFELY, REWRITE_ALL)}

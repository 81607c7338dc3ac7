"""What migrating needs of a project."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.errors import LintfrontError
from lintfront.linting.linter import Linter
from lintfront.text import Source
from lintfront.tools.git import Repository

NOTEBOOK = ".ipynb"


@dataclass(frozen=True)
class Codebase:
    decider: Decider
    """Under the configs as the user sees them, unsaved edits included."""
    linter: Linter
    repository: Repository | None
    files: Sequence[Path]
    """The Python files that aren't ignored."""
    python_files: Sequence[Path]
    """Also those that our settings ignore, which ruff's config must go on excluding."""
    buffers: Mapping[Path, Source]

    @property
    def root(self) -> Path:
        return self.decider.root

    def read(self, path: Path) -> Source:
        return self.buffers.get(path) or Source.read(path)

    def name(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def require_repository(self) -> Repository:
        if self.repository is None:
            raise LintfrontError(f"{self.root} is not in a git repository")
        return self.repository

    @cached_property
    def all_files(self) -> frozenset[Path]:
        """Of every kind, in the whole repository."""
        if self.repository is None:
            return frozenset([*self.python_files, *self.root.rglob(f"*{NOTEBOOK}")])
        paths = [self.repository.root / name for name in self.repository.files(self.repository.root)]
        # Git lists a submodule as one entry, while ruff walks into it. A made-up file stands for its contents.
        return frozenset(path / "any.py" if path.is_dir() else path for path in paths if path.exists())

    @cached_property
    def ruff_files(self) -> frozenset[Path]:
        """All that ruff would take if nothing excluded them."""
        suffixes = (".py", ".pyi", NOTEBOOK)
        return frozenset([*self.python_files, *(path for path in self.all_files if path.suffix in suffixes)])

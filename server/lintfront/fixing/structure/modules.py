"""Which modules an import may mean. A module is named by its path without a suffix, and a package by its folder."""

from __future__ import annotations

import sys
from functools import cache, cached_property, lru_cache
from pathlib import Path
from threading import Lock

from lintfront.grouping import grouped
from lintfront.index.index import Index
from lintfront.semantics.project.program import Program

_PACKAGE_FILE = "__init__.py"


@lru_cache(maxsize=16_384)
def module_of(path: Path) -> Path:
    return path.parent if path.stem == "__init__" else path.with_suffix("")


class ModuleFinder:
    """Any thread may ask."""

    def __init__(self, index: Index) -> None:
        self._files, self._program, self._lock = index.files, Program(index), Lock()
        self._locate = cache(self._program.locate)
        self.file_of, self.submodule = cache(self._file_of), cache(self._submodule)

    def is_installed(self, path: Path) -> bool:
        return not path.is_relative_to(self._files.layout.root) or self._program.is_installed(path)

    def is_package(self, folder: Path) -> bool:
        return _PACKAGE_FILE in self._files.entries(folder)

    def find(self, first: str, importer: Path, *, or_installed: bool = False) -> Path | None:
        """The module that the first part of an import means."""
        with self._lock:
            location = self._locate(first, importer)
        if location is None or (location.is_installed and not or_installed):
            return None
        return module_of(location.file) if location.file else location.folder

    def named(self, first: str) -> list[Path]:
        """What it could mean once a folder is added to `sys.path`, as scripts and tests often do."""
        return [] if first in sys.stdlib_module_names else self._by_name.get(first, [])

    def on_longer_path(self, first: str, importer: Path) -> Path | None:
        """The one of those that is in no package, unless an installed module has the name."""
        loose = [each for each in self.named(first) if self.file_of(each) and not self.is_package(each.parent)]
        return loose[0] if len(loose) == 1 and not self.find(first, importer, or_installed=True) else None

    def _file_of(self, module: Path) -> Path | None:
        """None for a namespace package, and for what doesn't exist."""
        entries, plain = self._files.entries(module.parent), module.parent / f"{module.name}.py"
        if module.name in entries and self.is_package(module):
            return module / _PACKAGE_FILE
        return plain if plain.name in entries else None

    def _submodule(self, package: Path, name: str) -> Path | None:
        is_folder = name in self._files.entries(package) and self._files.entries(package / name)
        return package / name if is_folder or self.file_of(package / name) else None

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        modules = set(map(module_of, self._files.members()))
        modules |= {module.parent for module in modules if module != self._files.layout.root}
        return grouped((module.name, module) for module in sorted(modules))

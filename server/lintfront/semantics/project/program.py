"""The modules of a project and of its environment: where an import leads."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from lintfront.semantics.project.package_dirs import BUILD_CONFIGS, package_dirs
from lintfront.semantics.source.imports import imports_of
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.tracking import Memo

T = TypeVar("T")

_CONVENTIONAL_ROOTS = ("src", "lib", "libs", "packages", "python")
# Packages in these stand in for others, or are copies.
_NO_ROOTS = re.compile(r"(?i)test|stub|mock|fake|typings|fixture|example|sample|template|^(?:docs?|build)$")


class Sources(Protocol):
    """All that the analysis may read outside a module that it has. Each read is recorded."""

    root: Path
    memo: Memo

    def load(self, path: Path) -> Module | None: ...

    def has_entry(self, folder: Path, name: str) -> bool: ...

    def is_populated(self, folder: Path) -> bool: ...

    def read_text(self, path: Path) -> str:
        """Empty for a file that can't be read."""

    def package_folders(self) -> Sequence[Path]:
        """The project's folders that have an `__init__.py`."""

    def installed_roots(self) -> Sequence[Path]: ...

    def summaries(self, question: Any, summarize: Callable[[Module], T]) -> Mapping[Path, T]:
        """The answer to a `Question`."""


@dataclass(frozen=True)
class Location:
    """An importable module. A namespace package has only a folder, and a plain module only a file."""

    name: str
    file: Path | None
    folder: Path | None
    is_installed: bool


class _Roots(NamedTuple):
    """The folders that hold a project's top-level packages."""

    declared: list[Path]
    """Those of its distributions: they have a build config, or a name such as `src`."""
    others: list[Path]
    """Those that a build tool or a script may put on the path. What is installed counts for more."""
    renamed: dict[str, Path]


class Program:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.memo = sources.memo
        self.load = sources.load
        self._has = sources.has_entry

    def find(self, package: str, importer: Path) -> Location | None:
        """A top-level module of the project, as Python would find it from the importer. None for the stdlib's."""
        for root in self._import_roots(importer.parent):
            found = self._child(root, package, package, is_installed=False)
            if found and self._is_importable(found, importer):
                return found
        return None

    def locate(self, dotted: str, importer: Path) -> Location | None:
        """The module that an import statement in that file means by this name, which may start with dots."""
        names = [name for name in dotted.split(".") if name]
        if dots := len(dotted) - len(dotted.lstrip(".")):
            location = self.find_relative(dots, importer)
        else:
            package = names.pop(0)
            location = self.find(package, importer) or self.find_elsewhere(package)
        for name in names:
            location = location and self.submodule(location, name)
        return location

    def find_elsewhere(self, package: str) -> Location | None:
        """A top-level module under another root of the project, or in its environment."""
        if package in sys.stdlib_module_names:
            return None
        return self.memo.get((Program.find_elsewhere, package), lambda: self._elsewhere(package), otherwise=None)

    def find_relative(self, dots: int, importer: Path) -> Location | None:
        if dots > len(importer.parents) - 1:
            return None
        folder = importer.parents[dots - 1]
        return self._package(folder, self.module_name(folder), self.is_installed(folder))

    def submodule(self, parent: Location, name: str) -> Location | None:
        if parent.folder is None:
            return None
        dotted = f"{parent.name}.{name}"
        found = self._child(parent.folder, name, dotted, parent.is_installed)
        if found or parent.file:
            return found
        # Each distribution may add its own part to a namespace package.
        roots = [*self._roots().declared, *self.sources.installed_roots()]
        folders = (root.joinpath(*parent.name.split(".")) for root in roots)
        return _first(self._child(folder, name, dotted, self.is_installed(folder)) for folder in folders)

    def module_name(self, path: Path) -> str:
        parts = [] if path.name == "__init__.py" else [path.name.removesuffix(".py")]
        for folder in path.parents:
            if not self._has(folder, "__init__.py"):
                break
            parts.append(folder.name)
        return ".".join(reversed(parts))

    def is_installed(self, path: Path) -> bool:
        return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)

    def _import_roots(self, folder: Path) -> Iterator[Path]:
        if self.is_installed(folder):
            return
        root = self.sources.root
        for ancestor in (folder, *folder.parents):
            is_package = self._has(ancestor, "__init__.py")
            if not is_package or ancestor == root:
                yield ancestor
                if self._has(ancestor, "src"):
                    yield ancestor / "src"
            if not is_package and root not in ancestor.parents:
                return

    def _is_importable(self, found: Location, importer: Path) -> bool:
        if found.file is None:
            # A folder without `__init__.py` loses to any regular package.
            return found.name not in sys.stdlib_module_names and self.find_elsewhere(found.name) is None
        if found.file == importer and found.folder is None:
            return False
        if found.name not in sys.stdlib_module_names:
            return True
        # A `logging.py` that imports `logging` isn't on the path: it's a part of a namespace package.
        shadow = self.load(found.file)
        return shadow is not None and not any(imports_of(shadow, found.name))

    def _elsewhere(self, package: str) -> Location | None:
        roots = self._roots()
        if folder := roots.renamed.get(package):
            return self._package(folder, package, is_installed=False)
        declared, installed, others = (
            [found for root in group if (found := self._child(root, package, package, is_installed))]
            for group, is_installed in (
                (roots.declared, False),
                (self.sources.installed_roots(), True),
                (roots.others, False),
            )
        )
        # Of two packages with one name, nothing shows which is meant.
        for candidates in (declared, installed[:1], others):
            if len(regular := [location for location in candidates if location.file]) == 1:
                return regular[0]
        return _first([*installed, *(location for location in declared if not location.file)])

    def _roots(self) -> _Roots:
        return self.memo.get(Program._roots, self._find_roots, otherwise=_Roots([], [], {}))

    def _find_roots(self) -> _Roots:
        top, packages = self.sources.root, set(self.sources.package_folders())
        parents = {folder.parent for folder in packages if packages.isdisjoint(folder.parents)}
        above = {top, *(folder for parent in parents for folder in parent.parents if top in folder.parents)}
        roots = _Roots([], [], {})
        for folder in sorted(parents | above):
            configs = [name for name in BUILD_CONFIGS if self._has(folder, name)]
            is_double = top in folder.parents and any(map(_NO_ROOTS.search, folder.relative_to(top).parts))
            if configs or (folder.name in _CONVENTIONAL_ROOTS and not is_double):
                roots.declared.append(folder)
            elif folder in parents and not is_double:
                roots.others.append(folder)
            for config in configs:
                for name, place in package_dirs(config, self.sources.read_text(folder / config)).items():
                    roots.renamed.setdefault(name, folder / place)
        return roots

    def _child(self, folder: Path, name: str, dotted: str, is_installed: bool) -> Location | None:
        package = self._package(folder / name, dotted, is_installed) if self._has(folder, name) else None
        if (package is None or package.file is None) and self._has(folder, f"{name}.py"):
            return Location(dotted, folder / f"{name}.py", None, is_installed)
        return package

    def _package(self, folder: Path, dotted: str, is_installed: bool) -> Location | None:
        file = folder / "__init__.py" if self._has(folder, "__init__.py") else None
        return Location(dotted, file, folder, is_installed) if file or self.sources.is_populated(folder) else None


def _first(locations: Iterable[Location | None]) -> Location | None:
    return next(filter(None, locations), None)

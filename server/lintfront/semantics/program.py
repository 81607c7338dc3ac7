"""The modules of a project and of its environment: where an import leads, and the parsed text there."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from lintfront.semantics.imports import imports_of
from lintfront.semantics.limits import PastLimitError
from lintfront.semantics.memo import Memo
from lintfront.semantics.parsing import Module
from lintfront.text import Source

KEPT_IN_ONE_RUN = 3_000_000
"""Characters of imported modules that stay parsed, where speed matters more than memory."""

Patterns = tuple[re.Pattern[str], ...]

FILE_LISTING = "the set of files"
"""The input of every answer that looked whether a file or a folder exists."""


class Sources(Protocol):
    """All the I/O that the analysis needs. Unsaved buffers come before the disk."""

    root: Path

    def read(self, path: Path) -> Source | None: ...

    def entries(self, folder: Path) -> frozenset[str]:
        """The names in a folder; none if it isn't one."""

    def project_files(self, ending: str = "") -> Sequence[Path]:
        """Those whose names end so. Listing a few is much quicker than listing all."""

    def installed_roots(self) -> Sequence[Path]: ...

    def search(self, patterns: Patterns) -> Sequence[Path]:
        """The project's files whose text matches any of them."""


@dataclass(frozen=True)
class Location:
    """An importable module. A namespace package has only a folder, and a plain module only a file."""

    name: str
    file: Path | None
    folder: Path | None
    is_installed: bool


class Program:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.memo = Memo()
        self._modules: dict[Path, Module] = {}
        self._imported: set[Path] = set()
        self._outdated: set[Path] = set()

    def parse(self, source: Source) -> Module:
        """The module for this text, which from now on is also what imports of its path see."""
        module = self._modules.pop(source.path, None)
        if module is None or module.text != source.text:
            if module is not None:
                self.memo.forget(source.path)
                module.release()
            module = Module(source, module)
        self._modules[source.path] = module
        self._outdated.discard(source.path)
        self.memo.depend_on(source.path)
        return module

    def load(self, path: Path) -> Module | None:
        self.memo.depend_on(path)
        self._imported.add(path)
        if path in self._modules and path not in self._outdated:
            return self._modules[path]
        try:
            return self.parse(source) if (source := self.sources.read(path)) else None
        except PastLimitError:
            return None

    def files_matching(self, *patterns: re.Pattern[str]) -> Sequence[Path]:
        self.memo.depend_on(patterns)
        return self.sources.search(patterns)

    def modules_matching(self, *patterns: re.Pattern[str]) -> Iterator[Module]:
        return filter(None, map(self.load, self.files_matching(*patterns)))

    def forget(self, input_: Hashable) -> None:
        self.memo.forget(input_)
        if isinstance(input_, Path) and input_ in self._modules:
            self._outdated.add(input_)

    def doubt(self, path: Path) -> None:
        """Go back to the stored text of a file, if another was parsed in its place."""
        if path not in self._imported:
            # Nothing has been worked out from it but its own findings, so it need not be read until it is imported.
            self._outdated.add(path)
            return
        stored, parsed = self.sources.read(path), self._modules.get(path)
        if parsed and (stored is None or stored.text != parsed.text):
            self.forget(path)

    def trim(self, in_use: Collection[Hashable] = (), characters: int = KEPT_IN_ONE_RUN) -> None:
        """Bound the text that is kept parsed, since a tree takes dozens of times the memory of its text.

        Modules that nothing imports go at once, and the others when they are the longest unused.
        """
        for path in self._modules.keys() & in_use:
            self._modules[path] = self._modules.pop(path)
        dropped = {path for path in self._modules.keys() - self._imported if path not in in_use}
        excess = sum(len(self._modules[path].text) for path in self._imported & self._modules.keys()) - characters
        for path, module in self._modules.items():
            if excess <= 0 or path in in_use:
                break
            excess -= len(module.text)
            dropped.add(path)
        if dropped:
            self.memo.forget(*dropped)
            self._outdated -= dropped
            for path in dropped:
                self._modules.pop(path).release()

    def find(self, package: str, importer: Module) -> Location | None:
        """A top-level module of the project, as Python would find it from the importer. None for the stdlib's."""
        for root in self._import_roots(importer.path.parent):
            found = self._child(root, package, package, is_installed=False)
            if found and self._is_importable(found, importer):
                return found
        return None

    def find_elsewhere(self, package: str) -> Location | None:
        """A top-level module in another part of a multi-package project, or else in its environment."""
        if package in sys.stdlib_module_names:
            return None
        self.memo.depend_on(FILE_LISTING)
        packages = self.memo.get(Program.find_elsewhere, self._project_packages, otherwise=dict[str, list[Path]]())
        if len(folders := packages.get(package, [])) == 1:
            return self._child(folders[0].parent, package, package, is_installed=False)
        return _first(self._child(root, package, package, is_installed=True) for root in self.sources.installed_roots())

    def find_relative(self, dots: int, importer: Module) -> Location | None:
        if dots > len(importer.path.parents) - 1:
            return None
        folder = importer.path.parents[dots - 1]
        return self._package(folder, self.module_name(folder), self.is_installed(folder))

    def submodule(self, parent: Location, name: str) -> Location | None:
        if parent.folder is None:
            return None
        return self._child(parent.folder, name, f"{parent.name}.{name}", parent.is_installed)

    def module_name(self, path: Path) -> str:
        parts = [] if path.name == "__init__.py" else [path.name.removesuffix(".py")]
        for folder in path.parents:
            if "__init__.py" not in self._entries(folder):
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
            entries = self._entries(ancestor)
            is_package = "__init__.py" in entries
            if not is_package or ancestor == root:
                yield ancestor
                if "src" in entries:
                    yield ancestor / "src"
            if not is_package and root not in ancestor.parents:
                return

    def _is_importable(self, found: Location, importer: Module) -> bool:
        if found.file is None:
            # A folder without `__init__.py` loses to any regular package.
            return found.name not in sys.stdlib_module_names and self.find_elsewhere(found.name) is None
        if found.file == importer.path and found.folder is None:
            return False
        if found.name not in sys.stdlib_module_names:
            return True
        # A `logging.py` that imports `logging` isn't on the path: it's a part of a namespace package.
        shadow = self.load(found.file)
        return shadow is not None and not any(imports_of(shadow, found.name))

    def _project_packages(self) -> dict[str, list[Path]]:
        self.memo.depend_on(FILE_LISTING)
        folders = {path.parent for path in self.sources.project_files("__init__.py") if path.name == "__init__.py"}
        packages: dict[str, list[Path]] = {}
        for folder in folders:
            if folder.parent not in folders and self._is_distribution(folder.parent):
                packages.setdefault(folder.name, []).append(folder)
        return packages

    def _is_distribution(self, folder: Path) -> bool:
        """Whether packages here are meant to be imported from elsewhere, unlike stubs and test doubles."""
        is_conventional = folder.name in ("src", "lib", "libs", "packages", "python")
        return is_conventional or not self._entries(folder).isdisjoint(("pyproject.toml", "setup.py", "setup.cfg"))

    def _child(self, folder: Path, name: str, dotted: str, is_installed: bool) -> Location | None:
        entries = self._entries(folder)
        package = self._package(folder / name, dotted, is_installed) if name in entries else None
        if (package is None or package.file is None) and f"{name}.py" in entries:
            return Location(dotted, folder / f"{name}.py", None, is_installed)
        return package

    def _package(self, folder: Path, dotted: str, is_installed: bool) -> Location | None:
        entries = self._entries(folder)
        file = folder / "__init__.py" if "__init__.py" in entries else None
        return Location(dotted, file, folder, is_installed) if entries else None

    def _entries(self, folder: Path) -> frozenset[str]:
        self.memo.depend_on(FILE_LISTING)
        return self.sources.entries(folder)


def _first(locations: Iterable[Location | None]) -> Location | None:
    return next(filter(None, locations), None)

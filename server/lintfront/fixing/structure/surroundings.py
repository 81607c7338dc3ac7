"""The repository's files at one moment, with some of them as an edit would leave them."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from lintfront.fixing.structure.nodes import Dotted
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.outline import Outline
from lintfront.fixing.structure.words import SavedWords, holders, update_words, words_of
from lintfront.grouping import grouped
from lintfront.index.files import Files
from lintfront.index.index import Index
from lintfront.linting.analysis import Analysis
from lintfront.notebook import NOTEBOOK
from lintfront.semantics.project.program import Program
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled

_PACKAGE_FILE = "__init__.py"
_T = TypeVar("_T")

# Each save looks at the disk afresh, and finds most texts as they were.
_known_structure = lru_cache(maxsize=4096)(Structure)
_known_words: WeakKeyDictionary[Analysis, SavedWords] = WeakKeyDictionary()

_DEFINITION = re.compile(r"^(?=\S)(?:(?:async +)?(?:def|class) +(\w+)|[^#)\]}])", re.MULTILINE)
_MOST_WRAPPERS = 2


@lru_cache(maxsize=16_384)
def module_of(path: Path) -> Path:
    """A module is named by its path without a suffix, and a package by its folder."""
    return path.parent if path.stem == "__init__" else path.with_suffix("")


class ModuleFinder:
    """Which modules an import may mean. Any thread may ask."""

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

    def along(self, dotted: Dotted, importer: Path) -> list[Path]:
        """The project's modules that importing the name runs, the outermost package first."""
        module, found = self.find(dotted[0], importer) or self._on_longer_path(dotted[0], importer), []
        while module:
            found.append(module)
            module = self.submodule(module, dotted[len(found)]) if len(found) < len(dotted) else None
        return found

    def at(self, dotted: Dotted, importer: Path) -> Path | None:
        found = self.along(dotted, importer)
        return found[-1] if len(found) == len(dotted) else None

    def with_packages(self, module: Path) -> list[Path]:
        """What Python imports to get at the module, in order."""
        is_in_package = self.is_package(module.parent) and module.parent.name
        return [*self.with_packages(module.parent), module] if is_in_package else [module]

    def _on_longer_path(self, first: str, importer: Path) -> Path | None:
        """The one module of that name that is in no package, unless an installed module has the name."""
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


def aliases_of(text: str, name: str) -> list[str]:
    """The words that may be other names for it, from `name as word` or `word = package.name`."""
    name = re.escape(name)
    return re.findall(rf"{name}(?<!\w{name})\s+as\s+(\w+)", text) + re.findall(rf"\n(\w+) *= *[\w.]*\b{name}\s", text)


@dataclass
class _Moment:
    """Most edits can be judged without the repository, so it is looked at only when a guard asks."""

    analysis: Analysis
    files: Files
    results: dict[Hashable, Any] = field(default_factory=dict)
    planned_words: list[tuple[Path, bytes]] = field(default_factory=list)

    @cached_property
    def code(self) -> frozenset[Path]:
        return self.files.members().union(self.files.layout.project_files(NOTEBOOK))

    @cached_property
    def texts(self) -> tuple[SavedWords, set[Source | None]]:
        """The saved files, and the unsaved buffers."""
        saved = update_words(_known_words.setdefault(self.analysis, {}), self.code, self.files.layout.all_files())
        return saved, set(map(self.files.read, filter(self.files.is_unsaved, self.code)))

    @cached_property
    def modules(self) -> ModuleFinder:
        _ = self.texts  # Whatever is worked out from here on rests on them.
        return ModuleFinder(Index(self.files, self.analysis.as_of({}), is_live=False))


@dataclass(frozen=True)
class Surroundings:
    _moment: _Moment
    _planned: Mapping[Path, Structure] = field(default_factory=dict)
    _tried: Structure | None = None

    @classmethod
    def of(cls, analysis: Analysis) -> Surroundings:
        return cls(_Moment(analysis, analysis.snapshot()))

    @property
    def files(self) -> Files:
        return self._moment.files

    @property
    def modules(self) -> ModuleFinder:
        return self._moment.modules

    def having(self, sources: Iterable[Source]) -> Surroundings:
        """With these files as they are about to be."""
        planned = {source.path: _known_structure(source) for source in sources}
        self._moment.planned_words += ((path, words_of(each.source.text)) for path, each in planned.items())
        return replace(self, _planned={**self._planned, **planned})

    def agrees_with(self, earlier: Surroundings) -> bool:
        """Is the repository as it was then, if a guard looked at it at all?"""
        return "texts" not in vars(earlier._moment) or earlier._moment.texts == self._moment.texts

    def trying(self, file: Structure) -> Surroundings:
        """With one of the many texts that are tried for one file."""
        return replace(self, _tried=file)

    def remembered(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """For what no fix to another file can alter."""
        results = self._moment.results
        if key not in results:
            results[key] = compute()
        result: _T = results[key]
        return result

    def structure(self, path: Path) -> Structure:
        if self._tried and self._tried.path == path:
            return self._tried
        raise_if_cancelled()
        return self._planned.get(path) or _known_structure(self.files.read(path) or Source(path, ""))

    def outline(self, module: Path) -> Outline:
        path = self.modules.file_of(module)
        return self.structure(path).outline if path else Outline()

    def holding(self, word: str) -> frozenset[Path]:
        """The Python files that have held the word, in any of their texts."""
        unsaved = filter(None, [*self._moment.texts[1], self._tried.source if self._tried else None])
        changed = [*self._moment.planned_words, *((each.path, words_of(each.text)) for each in unsaved)]
        return self._saved_holders(word) & self._moment.code | holders(word, changed)

    def other_files_holding(self, word: str) -> frozenset[Path]:
        return self._saved_holders(word) - self._moment.code

    def naming(self, module: Path) -> frozenset[Path]:
        """The files that may refer to the module: by its name, by an alias, or by dots from inside it."""

        def find() -> frozenset[Path]:
            aliases = {each for path in named for each in aliases_of(self.structure(path).source.text, module.name)}
            inside = (path for path in self.files.members() if str(path).startswith(f"{module}{os.sep}"))
            return named.union(inside, *map(self.holding, aliases))

        named = self.holding(module.name)
        paths = self.remembered((Surroundings.naming, module, named), find)
        return paths | {self._tried.path} if self._tried and module_of(self._tried.path) == module else paths

    def definitions_using(self, *words: str, like: str = "") -> dict[Path, set[str]]:
        """By file, the words of each top-level statement that uses one of these, or uses a definition that does.

        `like` is a pattern that a statement must also match, to count as using one of these.
        """

        def find() -> dict[Path, set[str]]:
            found: dict[Path, set[str]] = {}
            sought = {(word, path) for word in words for path in self.holding(word)}
            for pattern in (like, *[""] * _MOST_WRAPPERS):
                defined = set()
                for word, path in sought:
                    for name, text, used in _statements(self.structure(path).source.text):
                        if word in used and re.search(pattern, text):
                            found.setdefault(path, set()).update(used)
                            defined.update([(name, path)] if name else [])
                near = (
                    (name, self.holding(path.stem) | self.holding(path.parent.name) | {path}) for name, path in defined
                )
                sought = {(name, path) for name, paths in near for path in paths & self.holding(name)}
            return found

        return self.remembered((Surroundings.definitions_using, words), find)

    def name(self, path: Path) -> str:
        """For a message."""
        top = self.files.layout.root
        return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()

    def _saved_holders(self, word: str) -> frozenset[Path]:
        saved = self._moment.texts[0].items()
        return self.remembered(word, lambda: holders(word, ((path, words) for path, (_, words) in saved)))


@lru_cache(maxsize=64)
def _statements(text: str) -> list[tuple[str | None, str, set[str]]]:
    """What each top-level statement but an import defines, its text and its words. Indentation tells them apart."""
    starts = list(_DEFINITION.finditer(text))
    ends = [each.start() for each in starts[1:]] + [len(text)]
    parts = ((start[1], text[start.start() : end]) for start, end in zip(starts, ends, strict=False))
    return [
        (name, part, set(re.findall(r"\w+", part))) for name, part in parts if not part.startswith(("import ", "from "))
    ]

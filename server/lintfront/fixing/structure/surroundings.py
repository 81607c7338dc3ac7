"""The repository's Python files at one moment, with some of them as an edit would leave them."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from lintfront.fixing.structure.modules import ModuleFinder, module_of
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.outline import Outline
from lintfront.index.files import Files
from lintfront.index.index import Index
from lintfront.linting.analysis import Analysis
from lintfront.notebook import NOTEBOOK
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled

# Each save looks at the disk afresh, and finds most texts as they were.
_known_structure = lru_cache(maxsize=4096)(Structure)

_Sought = str | re.Pattern[str]


def whole_word(word: str) -> re.Pattern[str]:
    """It starts with the word itself, which makes searching many times faster."""
    return re.compile(rf"{re.escape(word)}\b(?<!\w{re.escape(word)})")


def aliases_of(text: str, name: str) -> list[str]:
    """The words that may be other names for it, from `name as word` or `word = package.name`."""
    name = re.escape(name)
    return re.findall(rf"{name}(?<!\w{name})\s+as\s+(\w+)", text) + re.findall(rf"\n(\w+) *= *[\w.]*\b{name}\s", text)


class _TextSearch:
    """Which files have held something, in any of their texts. No text is searched twice for the same thing."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.planned: list[Source] = []
        self._found: dict[_Sought, tuple[int, frozenset[Path]]] = {}

    @cached_property
    def _saved(self) -> list[Source]:
        paths = self._files.members().union(self._files.layout.project_files(NOTEBOOK))
        return list(filter(None, map(self._files.read, paths)))

    def find(self, sought: _Sought) -> frozenset[Path]:
        searched, paths = self._found.get(sought) or (0, _holding(self._saved, sought))
        planned = self.planned[searched:]
        self._found[sought] = searched + len(planned), paths | _holding(planned, sought)
        return self._found[sought][1]


def _holding(sources: Iterable[Source], sought: _Sought) -> frozenset[Path]:
    if isinstance(sought, str):
        return frozenset(source.path for source in sources if sought in source.text)
    return frozenset(source.path for source in sources if sought.search(source.text))


@dataclass(frozen=True)
class Surroundings:
    files: Files
    modules: ModuleFinder
    _search: _TextSearch
    _planned: Mapping[Path, Structure] = field(default_factory=dict)
    _tried: Structure | None = None
    _saved: dict[Path, Structure] = field(default_factory=dict)
    shared: dict[Hashable, Any] = field(default_factory=dict)
    """For what depends only on its key and on which files exist."""

    @classmethod
    def of(cls, analysis: Analysis) -> Surroundings:
        files = analysis.snapshot()
        return cls(files, ModuleFinder(Index(files, analysis.as_of({}), is_live=False)), _TextSearch(files))

    def having(self, sources: Iterable[Source]) -> Surroundings:
        """With these files as they are about to be."""
        planned = {source.path: _known_structure(source) for source in sources}
        self._search.planned += (each.source for each in planned.values())
        return replace(self, _planned={**self._planned, **planned})

    def saved_meanwhile(self) -> Iterator[Source]:
        """The files that were read, and that something has written since."""
        return self.files.saved_meanwhile()

    def trying(self, file: Structure) -> Surroundings:
        """With one of the many texts that are tried for one file."""
        return replace(self, _tried=file)

    def structure(self, path: Path) -> Structure:
        if self._tried and self._tried.path == path:
            return self._tried
        if path not in self._saved:
            raise_if_cancelled()
            self._saved[path] = _known_structure(self.files.read(path) or Source(path, ""))
        return self._planned.get(path) or self._saved[path]

    def outline(self, module: Path) -> Outline:
        path = self.modules.file_of(module)
        return self.structure(path).outline if path else Outline()

    def holding(self, sought: _Sought) -> frozenset[Path]:
        """The files whose text may hold it."""
        return self._search.find(sought) | _holding([self._tried.source] if self._tried else [], sought)

    def naming(self, module: Path) -> frozenset[Path]:
        """The files that may refer to the module: by its name, by an alias, or by dots from inside it."""
        holders = self.holding(whole_word(module.name))
        key = (Surroundings.naming, module, holders)
        if key not in self.shared:
            aliases = {each for path in holders for each in aliases_of(self.structure(path).source.text, module.name)}
            inside = (path for path in self.files.members() if str(path).startswith(f"{module}{os.sep}"))
            self.shared[key] = holders.union(inside, *(self.holding(whole_word(alias)) for alias in aliases))
        paths: frozenset[Path] = self.shared[key]
        return paths | {self._tried.path} if self._tried and module_of(self._tried.path) == module else paths

    def name(self, path: Path) -> str:
        """For a message."""
        top = self.files.layout.root
        return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()

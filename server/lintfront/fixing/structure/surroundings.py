"""The repository's files at one moment, with some of them as an edit would leave them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from lintfront.fixing.structure.modules import ModuleFinder, module_of
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.outline import Outline
from lintfront.fixing.structure.words import SavedWords, holders, words_of
from lintfront.index.files import Files
from lintfront.index.index import Index
from lintfront.linting.analysis import Analysis
from lintfront.notebook import NOTEBOOK
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled

_T = TypeVar("_T")

# Each save looks at the disk afresh, and finds most texts as they were.
_known_structure = lru_cache(maxsize=4096)(Structure)

_DEFINITION = re.compile(r"^(?=\S)(?:(?:async +)?(?:def|class) +(\w+)|[^#)\]}])", re.MULTILINE)
_MOST_WRAPPERS = 2


def aliases_of(text: str, name: str) -> list[str]:
    """The words that may be other names for it, from `name as word` or `word = package.name`."""
    name = re.escape(name)
    return re.findall(rf"{name}(?<!\w{name})\s+as\s+(\w+)", text) + re.findall(rf"\n(\w+) *= *[\w.]*\b{name}\s", text)


@dataclass
class _Knowledge:
    """What has been worked out about one state of the repository."""

    saved: Mapping[Path, tuple[object, bytes]]
    unsaved: Mapping[Path, Source]
    code: frozenset[Path] = field(compare=False)
    modules: ModuleFinder = field(compare=False)
    results: dict[Hashable, Any] = field(compare=False, default_factory=dict)


@dataclass
class _Memory:
    """What outlives a job, so that the next save finds the work done."""

    words: SavedWords = field(default_factory=SavedWords)
    last: _Knowledge | None = None


_memories: WeakKeyDictionary[Analysis, _Memory] = WeakKeyDictionary()


@dataclass
class _Moment:
    """Most edits can be judged without the repository, so it is looked at only when a guard asks."""

    analysis: Analysis
    files: Files
    is_remembered: bool
    structures: dict[Path, Structure] = field(default_factory=dict)
    planned_words: list[tuple[Path, bytes]] = field(default_factory=list)

    @cached_property
    def knowledge(self) -> _Knowledge:
        memory, files = _memories.setdefault(self.analysis, _Memory()), self.files
        code = files.members().union(files.layout.project_files(NOTEBOOK))
        unsaved = {path: source for path in code if files.is_unsaved(path) and (source := files.read(path))}
        modules = ModuleFinder(Index(files, self.analysis.as_of({}), is_live=False))
        now = _Knowledge(memory.words.now(code, files.layout.all_files()), unsaved, code, modules)
        if self.is_remembered:
            memory.last = now = memory.last if memory.last and memory.last == now else now
        return now


@dataclass(frozen=True)
class Surroundings:
    _moment: _Moment
    _planned: Mapping[Path, Structure] = field(default_factory=dict)
    _tried: Structure | None = None

    @classmethod
    def of(cls, analysis: Analysis, *, is_remembered: bool = False) -> Surroundings:
        """If it `is_remembered`, the next one starts with its results, unless a file has changed in between."""
        return cls(_Moment(analysis, analysis.snapshot(), is_remembered))

    @property
    def files(self) -> Files:
        return self._moment.files

    @property
    def modules(self) -> ModuleFinder:
        return self._moment.knowledge.modules

    def having(self, sources: Iterable[Source]) -> Surroundings:
        """With these files as they are about to be."""
        planned = {source.path: _known_structure(source) for source in sources}
        self._moment.planned_words += ((path, words_of(each.source.text)) for path, each in planned.items())
        return replace(self, _planned={**self._planned, **planned})

    def agrees_with(self, earlier: Surroundings) -> bool:
        """Is the repository as it was then, if a guard looked at it at all?"""
        return "knowledge" not in vars(earlier._moment) or earlier._moment.knowledge is self._moment.knowledge

    def trying(self, file: Structure) -> Surroundings:
        """With one of the many texts that are tried for one file."""
        return replace(self, _tried=file)

    def remembered(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """For what no fix to another file can alter."""
        results = self._moment.knowledge.results
        if key not in results:
            results[key] = compute()
        result: _T = results[key]
        return result

    def structure(self, path: Path) -> Structure:
        if self._tried and self._tried.path == path:
            return self._tried
        if path not in self._moment.structures:
            raise_if_cancelled()
            self._moment.structures[path] = _known_structure(self.files.read(path) or Source(path, ""))
        return self._planned.get(path) or self._moment.structures[path]

    def outline(self, module: Path) -> Outline:
        path = self.modules.file_of(module)
        return self.structure(path).outline if path else Outline()

    def holding(self, word: str) -> frozenset[Path]:
        """The Python files that have held the word, in any of their texts."""
        unsaved = [*self._moment.knowledge.unsaved.values(), *([self._tried.source] if self._tried else [])]
        changed = [*self._moment.planned_words, *((each.path, words_of(each.text)) for each in unsaved)]
        return self._saved_holders(word) & self._moment.knowledge.code | holders(word, changed)

    def other_files_holding(self, word: str) -> frozenset[Path]:
        return self._saved_holders(word) - self._moment.knowledge.code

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
        saved = self._moment.knowledge.saved.items()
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

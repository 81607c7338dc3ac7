"""The repository's Python files at one moment, with some of them as an edit would leave them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from lintfront.fixing.structure.modules import ModuleFinder
from lintfront.fixing.structure.one_file import Structure
from lintfront.fixing.structure.outline import Outline
from lintfront.index.files import Files
from lintfront.index.index import Index
from lintfront.linting.analysis import Analysis
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled

# Each save looks at the disk afresh, and finds most texts as they were.
_known_structure = lru_cache(maxsize=4096)(Structure)


@dataclass(frozen=True)
class Surroundings:
    files: Files
    modules: ModuleFinder
    edited: Mapping[Path, Structure] = field(default_factory=dict)

    @classmethod
    def of(cls, analysis: Analysis) -> Surroundings:
        files = analysis.snapshot()
        return cls(files, ModuleFinder(Index(files, analysis.as_of({}), is_live=False)))

    def having(self, edited: Iterable[Structure]) -> Surroundings:
        return replace(self, edited={**self.edited, **{each.path: each for each in edited}})

    def with_texts(self, sources: Iterable[Source]) -> Surroundings:
        return self.having(map(_known_structure, sources))

    def structure(self, path: Path) -> Structure:
        raise_if_cancelled()
        return self.edited.get(path) or _known_structure(self.files.read(path) or Source(path, ""))

    def outline(self, module: Path) -> Outline:
        path = self.modules.file_of(module)
        return self.structure(path).outline if path else Outline()

    def holding(self, word: str) -> Iterator[Source]:
        """The files whose text holds it."""
        for path in sorted(self.files.members(), key=str):
            source = self.edited[path].source if path in self.edited else self.files.read(path)
            if source and word in source.text:
                yield source

    def name(self, path: Path) -> str:
        """For a message."""
        top = self.files.layout.root
        return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()

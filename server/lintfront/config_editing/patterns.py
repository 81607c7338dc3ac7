"""What globs and regular expressions share: making a list match fewer files, or more."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from lintfront.text import Source, Span
from lintfront.tools.config_files import Key
from lintfront.tools.globs import PatternIndex


@dataclass(frozen=True)
class Patterns(ABC):
    """One list in one version of a config. Each edit gives a new one."""

    source: Source
    key: Key
    base: Path
    """The folder that its patterns are relative to."""

    @property
    @abstractmethod
    def patterns(self) -> list[str]: ...

    @property
    @abstractmethod
    def span(self) -> Span:
        """Of the whole list."""

    @abstractmethod
    def span_of(self, pattern: str) -> Span: ...

    @abstractmethod
    def matches(self, pattern: str, path: Path) -> bool: ...

    @abstractmethod
    def literal_in(self, pattern: str) -> str:
        """A text that is part of every path that the pattern matches. It may be empty."""

    @abstractmethod
    def spell(self, path: Path, *, is_folder: bool, like: str) -> str:
        """A pattern for exactly this file or folder, in the style of another."""

    @abstractmethod
    def replacing(self, pattern: str, others: Sequence[str]) -> Self: ...

    @abstractmethod
    def adding(self, patterns: Sequence[str]) -> Self: ...

    def reread(self, source: Source) -> Self:
        """The same list in another version of the config."""
        return replace(self, source=source)

    def readings(self) -> Iterator[Self]:
        """Equivalent lists, of which the later ones can take patterns that the earlier can't."""
        yield self

    @property
    def frame(self) -> str:
        """What stands around the patterns and adds to their meaning."""
        return ""

    def spelt(self, files: Collection[Path], others: Iterable[Path], like: str = "") -> list[str]:
        """The fewest patterns that match the files, and none of the others."""
        return [self.spell(each, is_folder=each not in files, like=like) for each in outline(files, others, self.base)]

    def covered(self, files: Collection[Path]) -> set[Path]:
        return set(filter(self.patterns_matching, files))

    def matching(self, pattern: str, files: Iterable[Path]) -> set[Path]:
        literal = self.literal_in(pattern)
        return {path for path in files if literal in path.as_posix() and self.matches(pattern, path)}

    def patterns_matching(self, path: Path) -> list[str]:
        candidates = (self.patterns[number] for number in self._index.candidates(path.as_posix()))
        return [pattern for pattern in candidates if self.matches(pattern, path)]

    def files_by_pattern(self, files: Iterable[Path]) -> dict[str, set[Path]]:
        matched: dict[str, set[Path]] = {pattern: set() for pattern in self.patterns}
        for path in files:
            for pattern in self.patterns_matching(path):
                matched[pattern].add(path)
        return matched

    @cached_property
    def _index(self) -> PatternIndex:
        return PatternIndex(map(self.literal_in, self.patterns))

    def narrowed(self, pattern: str, lifted: Collection[Path], files: Collection[Path]) -> Self:
        """With the pattern replaced by ones for the rest of the `files` that it matches, if there are any."""
        rest = self.matching(pattern, files).difference(lifted)
        if not rest:
            return self.replacing(pattern, [])

        def takes_all_of(folder: Path) -> bool:
            """Unlike `test_*.py`, which must not grow into a folder that would also hold tomorrow's other files."""
            return self.matches(pattern, folder / "any" / "any.py")

        places = outline(rest, {*files, *lifted} - rest, self.base, takes_all_of)
        spelt = [self.spell(place, is_folder=place not in rest, like=pattern) for place in places]
        return self.replacing(pattern, [each for each in spelt if each not in self.patterns])

    def without(self, lifted: Collection[Path], files: Collection[Path]) -> Self:
        """Matching all the `files` that it did, except the `lifted` ones."""
        holding = [pattern for pattern, matched in self.files_by_pattern(lifted).items() if matched]
        # What another pattern goes on matching needs no new one.
        staying = set(self.patterns).difference(holding)
        files = [path for path in files if staying.isdisjoint(self.patterns_matching(path))]
        edited = self
        for pattern in holding:
            for _ in range(self.patterns.count(pattern)):
                edited = edited.narrowed(pattern, lifted, files)
        return edited

    def including(self, added: Collection[Path], files: Collection[Path]) -> Self:
        """Matching the `added` files too, and no other of the `files`."""
        others = set(files).difference(added, self.covered(files))
        like = next(reversed(self.patterns), "")
        spelt = self.spelt(added, others, like)
        missed = [path for path in sorted(added) if not any(self.matches(each, path) for each in spelt)]
        return self.adding([*spelt, *(self.spell(path, is_folder=False, like=like) for path in missed)])


def outline(
    files: Iterable[Path], others: Iterable[Path], base: Path, allows: Callable[[Path], bool] = lambda _: True
) -> list[Path]:
    """The fewest files and folders below `base` that hold all the files and none of the others."""
    mixed = {base, *base.parents, *(folder for path in others for folder in path.parents)}
    wholes = {path: (each for each in reversed(path.parents) if each not in mixed and allows(each)) for path in files}
    return sorted({next(folders, path) for path, folders in wholes.items()})

"""Questions about the whole project, such as who patches a logger or who calls a function."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.source.parsing import Module

T = TypeVar("T", covariant=True)


class Question(ABC, Generic[T]):
    """Make each kind a frozen dataclass: the index keeps one answer for equal questions."""

    @abstractmethod
    def patterns(self) -> Sequence[re.Pattern[str]]:
        """A file is summarised if one of them matches, inside one statement. They pick files, and decide nothing.

        A pattern that starts with plain letters searches many times faster than any other.
        """

    def concerns(self, path: Path) -> bool:
        return True

    def most_files(self) -> int | None:
        """Where a sample will do, how many of the picked files to summarise: the first by path."""
        return None

    @abstractmethod
    def summarize(self, module: Module, inference: Inference) -> T:
        """What the file has to say, or something empty: plain, comparable data with no nodes."""

    def survey(self, inference: Inference) -> Mapping[Path, T]:
        """The summary of each of the project's files that has something to say, in the order of their paths."""
        return inference.program.sources.summaries(self, lambda module: self.summarize(module, inference))


@dataclass(frozen=True)
class Mentions(Question[bool]):
    """Which files have a word anywhere in their text. No file is parsed for it, so it decides nothing by itself."""

    word: str

    def patterns(self) -> list[re.Pattern[str]]:
        word = re.escape(self.word)
        return [re.compile(rf"{word}(?<!\w{word})(?!\w)")]

    def summarize(self, module: Module, inference: Inference) -> bool:
        return True

    def modules(self, inference: Inference, *, most: int) -> Iterator[Module] | None:
        """The modules to search for the word, each parsed when it is reached. None if there are too many."""
        paths = list(self.survey(inference))
        return filter(None, map(inference.program.load, paths)) if len(paths) <= most else None

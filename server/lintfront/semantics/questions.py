"""Questions about the whole project, such as who patches a logger or who calls a function."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from lintfront.semantics.parsing import Module

if TYPE_CHECKING:
    from lintfront.semantics.inference import Inference

T = TypeVar("T", covariant=True)


class Question(ABC, Generic[T]):
    """Make each kind a frozen dataclass: the index keeps one set of answers for all questions that are equal."""

    @abstractmethod
    def patterns(self) -> Sequence[re.Pattern[str]]:
        """A file is summarised if one of them matches, inside one statement. They pick files, and decide nothing.

        A pattern that starts with plain letters searches many times faster than any other.
        """

    @abstractmethod
    def summarize(self, module: Module, inference: Inference) -> T:
        """What the file has to say, or something empty: plain, comparable data with no nodes."""

    def concerns(self, path: Path) -> bool:
        return True

    def most_files(self) -> int | None:
        """Where a sample will do, how many of the picked files to summarise: the first by path."""
        return None


@dataclass(frozen=True)
class Mentions(Question[bool]):
    """Which files have a word anywhere in their text. No file is parsed for it, so it decides nothing by itself."""

    word: str

    def patterns(self) -> list[re.Pattern[str]]:
        word = re.escape(self.word)
        return [re.compile(rf"{word}(?<!\w{word})(?!\w)")]

    def summarize(self, module: Module, inference: Inference) -> bool:
        return True

"""Picking the project's files by their text, before any is parsed."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path


class Picker(ABC):
    """Make each kind a frozen dataclass: the index keeps one set of answers for all pickers that are equal."""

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

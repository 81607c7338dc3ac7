"""Finding, among thousands of patterns, the few that can match a name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable


class PatternIndex:
    def __init__(self, literals: Iterable[str]) -> None:
        """For each pattern, a text that every name that it matches contains. An empty one is always true."""
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for number, literal in enumerate(literals):
            self._numbers[literal].append(number)
        self._lengths = {len(literal) for literal in self._numbers}

    def candidates(self, name: str) -> list[int]:
        """The positions of the patterns whose text is in the name, in order."""
        parts = {name[start : start + length] for length in self._lengths for start in range(len(name) - length + 1)}
        return sorted(number for part in parts & self._numbers.keys() for number in self._numbers[part])

"""Where a place in a text ends up after some edits."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

from lintfront.text import Edit, Span


class OffsetMap:
    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits = sorted(edits, key=lambda edit: edit.span)
        self._growth = [0, *accumulate(len(text) - (end - start) for (start, end), text in self._edits)]

    def start(self, offset: int) -> int:
        """Of something that starts there, and so takes in an edit at that very offset."""
        return offset + self._growth[bisect_left(self._edits, offset, key=lambda edit: edit.span.start)]

    def written(self) -> list[Span]:
        """What each edit put in. For one that only deletes, the character that follows."""
        starts = (edit.span.start + growth for edit, growth in zip(self._edits, self._growth, strict=False))
        return [Span(start, start + max(1, len(edit.text))) for start, edit in zip(starts, self._edits, strict=True)]

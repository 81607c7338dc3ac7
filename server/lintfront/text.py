"""Source text, positions in it and edits to it.

A position is an offset in code points: an index into a Python string. Line ends are kept as they were saved.
"""

from __future__ import annotations

import re
import tokenize
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from lintfront.errors import LintfrontError

# Not `str.splitlines`: it also breaks at form feeds, U+2028 and others, which Python, ruff and LSP don't.
LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Span(NamedTuple):
    start: int
    end: int

    def contains(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end

    def touches(self, other: Span) -> bool:
        return self.start <= other.end and other.start <= self.end

    def shifted(self, distance: int) -> Span:
        return Span(self.start + distance, self.end + distance)


class Edit(NamedTuple):
    span: Span
    text: str

    @classmethod
    def insert(cls, offset: int, text: str) -> Edit:
        return cls(Span(offset, offset), text)

    def shifted(self, distance: int) -> Edit:
        return Edit(self.span.shifted(distance), self.text)


class Position(NamedTuple):
    """Both count from 0; the column is in code points."""

    row: int
    column: int


@dataclass(frozen=True)
class Source:
    """One version of a file's text. `path` is absolute, and need not exist."""

    path: Path
    text: str
    encoding: str = "utf-8"

    @classmethod
    def decode(cls, path: Path, data: bytes) -> Source:
        """Decode as Python does. A BOM goes into `encoding`, so that `encode` restores it."""
        try:
            encoding, _ = tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)
            return cls(path, data.decode(encoding), encoding)
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise LintfrontError(f"cannot decode {path}: {error}. Save it as UTF-8.") from error

    @classmethod
    def read(cls, path: Path) -> Source:
        try:
            return cls.decode(path, path.read_bytes())
        except OSError as error:
            raise LintfrontError(f"cannot read {path}: {error.strerror}") from error

    def encode(self) -> bytes:
        try:
            return self.text.encode(self.encoding)
        except UnicodeError as error:
            raise LintfrontError(f"cannot save {self.path} as {self.encoding}: {error}") from error

    def with_text(self, text: str) -> Source:
        return Source(self.path, text, self.encoding)

    def edited(self, edits: Iterable[Edit]) -> Source:
        return self.with_text(apply_edits(self.text, edits))

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @cached_property
    def line_starts(self) -> list[int]:
        if "\r" in self.text:
            return [0, *(end.end() for end in LINE_END.finditer(self.text))]
        # Several times faster, and this runs on every keystroke.
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    @cached_property
    def newline(self) -> str:
        first = LINE_END.search(self.text)
        return first[0] if first else "\n"

    def position(self, offset: int) -> Position:
        row = bisect_right(self.line_starts, offset) - 1
        return Position(row, offset - self.line_starts[row])

    def offset(self, row: int, column: int) -> int:
        """A column past the end of its line means that end, and a row past the last means the end of the text."""
        line = self.line_span(row)
        return min(line.start + column, line.end)

    def line_span(self, row: int) -> Span:
        """The line without its line end."""
        if row >= len(self.line_starts):
            return Span(len(self.text), len(self.text))
        start = self.line_starts[row]
        end = LINE_END.search(self.text, start)
        return Span(start, end.start() if end else len(self.text))

    def line(self, row: int) -> str:
        return self[self.line_span(row)]


def split_lines(text: str) -> list[str]:
    """The lines, each with its line end."""
    return _LINE.findall(text)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that don't overlap. Insertions at one offset keep their order."""
    pieces, done = [], 0
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        if span.start < done:
            raise ValueError(f"edits overlap at offset {span.start}")
        pieces += [text[done : span.start], replacement]
        done = span.end
    return "".join([*pieces, text[done:]])


def single_edit(old: str, new: str) -> Edit:
    """The one smallest edit that turns `old` into `new`. It never splits a CRLF: no editor can address its middle."""
    shorter = min(len(old), len(new))
    head = _longest(shorter, lambda low, high: old.startswith(new[low:high], low))
    if old[head - 1 : head] == "\r":
        head -= 1
    tail = _longest(shorter - head, lambda low, high: old.endswith(new[-high : len(new) - low], 0, len(old) - low))
    if tail and old[-tail] == "\n" and "\r" in (old[-tail - 1 : -tail], new[-tail - 1 : -tail]):
        tail -= 1
    return Edit(Span(head, len(old) - tail), new[head : len(new) - tail])


def minimal_edits(old: str, new: str) -> list[Edit]:
    """Edits that turn `old` into `new` and leave alone the lines that both have."""
    old_lines, new_lines = split_lines(old), split_lines(new)
    starts = [0, *accumulate(map(len, old_lines))]
    return [
        single_edit("".join(old_lines[first:last]), "".join(new_lines[new_first:new_last])).shifted(starts[first])
        for change, first, last, new_first, new_last in SequenceMatcher(None, old_lines, new_lines).get_opcodes()
        if change != "equal"
    ]


def _longest(limit: int, agrees: Callable[[int, int], bool]) -> int:
    """How far two texts agree. Bisecting compares in C, where a loop over a large file would take milliseconds."""
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        if agrees(low, middle):
            low = middle
        else:
            high = middle - 1
    return low

"""Source text, positions in it and edits to it.

A position is an offset in code points: an index into a Python string. Line ends are kept as they were saved.
A notebook is one source like any other, whose text is that of its Python cells.
"""

from __future__ import annotations

import re
import stat
import tokenize
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from lintfront.errors import LintfrontError, failing_as
from lintfront.notebook import BETWEEN_CELLS, NOTEBOOK, Notebook

# Not `str.splitlines`: it also breaks at form feeds, U+2028 and others, which Python, ruff and LSP don't.
LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BYTE_LINE = re.compile(_LINE.pattern.encode())
# Far past what is analysed. Most of a notebook is its outputs.
_MOST_MEGABYTES, _MOST_MEGABYTES_OF_A_NOTEBOOK = 20, 100
# Finding the most lines that two texts share takes a bit of memory for each pair of lines.
_MOST_PAIRS_OF_LINES = 1_000_000_000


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


class Cell(NamedTuple):
    number: int
    """Among all of a notebook's cells, from 1."""
    span: Span


@dataclass(frozen=True)
class Source:
    """One version of a file's text. `path` is absolute, and need not exist."""

    path: Path
    text: str
    encoding: str = "utf-8"
    notebook: Notebook | None = field(default=None, repr=False)
    """The JSON that a notebook's text was read from."""

    @classmethod
    def of_cells(cls, path: Path, cells: Iterable[str]) -> Source:
        """A notebook from the texts of its Python cells, as an editor has them."""
        return cls(path, BETWEEN_CELLS.join(cells))

    @classmethod
    def decode(cls, path: Path, data: bytes) -> Source:
        """Decode as Python does. A BOM goes into `encoding`, so that `encode` restores it."""
        try:
            encoding, _ = tokenize.detect_encoding((line[0] for line in _BYTE_LINE.finditer(data)).__next__)
            text = data.decode(encoding)
        except (SyntaxError, UnicodeError, LookupError) as error:
            raise LintfrontError(f"cannot decode {path}: {error}. Save it as UTF-8.") from error
        if path.suffix != NOTEBOOK:
            return cls(path, text, encoding)
        notebook = Notebook(text)
        with failing_as(f"{path} is not a valid notebook", ValueError, RecursionError):
            return cls(path, notebook.text, encoding, notebook)

    @classmethod
    def read(cls, path: Path) -> Source:
        most = _MOST_MEGABYTES_OF_A_NOTEBOOK if path.suffix == NOTEBOOK else _MOST_MEGABYTES
        with failing_as(f"cannot read {path}", OSError):
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise LintfrontError(f"cannot read {path}: it is not a regular file")
            if status.st_size > most * 1_000_000:
                raise LintfrontError(f"{path} is not read: it is larger than {most} MB")
            return cls.decode(path, path.read_bytes())

    def encode(self) -> bytes:
        with failing_as(f"cannot save {self.path} as {self.encoding}", UnicodeError):
            return self.saved_text.encode(self.encoding)

    def with_text(self, text: str) -> Source:
        return Source(self.path, text, self.encoding, self.notebook)

    @property
    def is_notebook(self) -> bool:
        return self.path.name.endswith(NOTEBOOK)

    @property
    def saved_text(self) -> str:
        """As a file holds it. For a notebook that is JSON."""
        if not self.is_notebook:
            return self.text
        with failing_as(f"{self.path} was left as it is", ValueError):
            return (self.notebook or Notebook.of(self.text.split(BETWEEN_CELLS))).json_with(self.text)

    def with_saved_text(self, text: str) -> Source:
        """Of a notebook that another program wrote, only the cells' code is taken."""
        return self.with_text(Notebook(text).text if self.is_notebook else text)

    @cached_property
    def code(self) -> str:
        """The text for a Python parser, with the same offsets. Only a notebook's differs."""
        if not self.is_notebook:
            return self.text
        from lintfront.magics import without_magics  # Start-up time counts.

        return BETWEEN_CELLS.join(map(without_magics, self.text.split(BETWEEN_CELLS)))

    @cached_property
    def cells(self) -> list[Cell]:
        """Empty unless this is a notebook."""
        texts = self.text.split(BETWEEN_CELLS) if self.is_notebook else []
        numbers = self.notebook.cells if self.notebook else range(1, len(texts) + 1)
        starts = accumulate((len(text) + len(BETWEEN_CELLS) for text in texts), initial=0)
        return [Cell(n, Span(at, at + len(text))) for n, at, text in zip(numbers, starts, texts, strict=False)]

    def cell_at(self, offset: int) -> Cell | None:
        return (
            self.cells[bisect_right(self.cells, offset, key=lambda cell: cell.span.start) - 1] if self.cells else None
        )

    def cell_position(self, offset: int) -> Position:
        """As a user counts: in a notebook, from the start of the cell."""
        if not (cell := self.cell_at(offset)):
            return self.position(offset)
        row, column = self.position(min(offset, cell.span.end))
        return Position(row - self.row(cell.span.start), column)

    def place(self, offset: int) -> str:
        """As `a.py:3`. Editors tell us nothing of a notebook's other cells, so only those with code are counted."""
        line, cell = self.cell_position(offset).row + 1, self.cell_at(offset)
        return self.path.name + (f", code cell {self.cells.index(cell) + 1}, line {line}" if cell else f":{line}")

    def cell_offset(self, number: int | None, row: int, column: int) -> int:
        """The way back. A place past the end of the cell means that end."""
        if not (cell := next((cell for cell in self.cells if cell.number == number), None)):
            return self.offset(row, column)
        return min(self.offset(self.row(cell.span.start) + row, column), cell.span.end)

    def edited(self, edits: Iterable[Edit]) -> Source:
        edits = list(edits)
        new = self.with_text(apply_edits(self.text, edits))
        # On a keystroke, moving the lines' starts is several times faster than finding them again.
        if len(edits) == 1 and "line_starts" in vars(self) and "\r" not in self.text and "\r" not in new.text:
            [((start, end), text)], starts, growth = edits, self.line_starts, len(new.text) - len(self.text)
            inserted = [start + line_end.end() for line_end in LINE_END.finditer(text)]
            later = [each + growth for each in starts[bisect_right(starts, end) :]]
            vars(new)["line_starts"] = starts[: bisect_right(starts, start)] + inserted + later
        return new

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
        row = self.row(offset)
        return Position(row, offset - self.line_starts[row])

    def row(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def offset(self, row: int, column: int) -> int:
        """A column past the end of its line means that end, and a row past the last means the end of the text."""
        line = self.line_span(row)
        return min(line.start + column, line.end)

    def line_span(self, row: int) -> Span:
        """The line without its line end."""
        if row >= len(self.line_starts):
            return Span(len(self.text), len(self.text))
        start = self.line_starts[row]
        if row + 1 == len(self.line_starts):
            return Span(start, len(self.text))
        after = self.line_starts[row + 1]
        return Span(start, after - 1 - self.text.endswith("\r\n", start, after))

    def line_at(self, offset: int) -> Span:
        return self.line_span(self.row(offset))

    def whole_lines(self, span: Span) -> Span:
        """Without searching for the line's end, since one line can have thousands of findings."""
        return Span(self.line_at(span.start).start, self.line_at(span.end).end)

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


@lru_cache(maxsize=4)  # The parser, the index and the findings on screen all ask about the same keystroke.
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
    if old == new:
        return []
    from rapidfuzz.distance import Indel, Levenshtein  # difflib is quadratic where lines repeat.

    old_lines, new_lines = split_lines(old), split_lines(new)
    measure = Indel if len(old_lines) * len(new_lines) <= _MOST_PAIRS_OF_LINES else Levenshtein
    starts = [0, *accumulate(map(len, old_lines))]
    edits, first, new_first = [], 0, 0
    for last, new_last, size in measure.editops(old_lines, new_lines).as_matching_blocks():
        if (first, new_first) != (last, new_last):
            before, after = "".join(old_lines[first:last]), "".join(new_lines[new_first:new_last])
            edits.append(single_edit(before, after).shifted(starts[first]))
        first, new_first = last + size, new_last + size
    return edits


class OffsetMap:
    """Where a place in a text ends up after some edits."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits = sorted(edits, key=lambda edit: edit.span)
        self._growth = [0, *accumulate(len(text) - (end - start) for (start, end), text in self._edits)]

    def start(self, offset: int) -> int:
        """Of something that starts there, and so takes in an edit at that very offset."""
        return offset + self._growth[bisect_left(self._edits, offset, key=lambda edit: edit.span.start)]

    def written(self, shortest: int = 1) -> list[Span]:
        """What each edit put in. For one that only deletes, the `shortest` stretch that follows."""
        pairs = zip(self._edits, self._growth, strict=False)
        return [Span(0, max(shortest, len(text))).shifted(span.start + growth) for (span, text), growth in pairs]


def changed_spans(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """Where two texts differ, in each."""
    edits = minimal_edits(old, new)
    return [edit.span for edit in edits], OffsetMap(edits).written(shortest=0)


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

"""Removing and adding the items of a written list, as a person would."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lintfront.text import Edit, Source, Span

_DISABLED_ITEM = re.compile(r"""\s*#\s*(["']).*\1\s*(?:,|=.*)?\s*(?:#.*)?""")
_COMMA = re.compile(r"#[^\r\n]*|,")


class Uncertain(Exception):
    """The config is written in a way that can't be edited with certainty."""


def text_before(source: Source, offset: int) -> str:
    """What stands before the offset on its line."""
    return source.text[offset - source.position(offset).column : offset]


def with_lines(source: Source, offset: int, lines: Sequence[str]) -> Source:
    """After the line that the offset is on."""
    text = "".join(f"\n{line}" for line in lines).replace("\n", source.newline)
    if not source.text:
        return source.with_text(text[1:] + "\n")
    return source.edited([Edit.insert(source.line_at(offset).end, text)])


def without_lines(source: Source, span: Span) -> Source:
    """Without the lines that the span is on, and a blank one that would be left over."""
    first, last = (source.row(offset) for offset in span)
    if not source.line(last + 1).strip() and not (first and source.line(first - 1).strip()):
        first, last = (first - 1, last) if first else (first, last + 1)
    return source.edited([Edit(Span(source.line_starts[first], source.line_span(last + 1).start), "")])


@dataclass(frozen=True)
class ListLayout:
    source: Source
    inside: Span
    items: tuple[Span, ...]
    separators: tuple[int, ...]
    joint: str
    """What stands between two items on one line, as `", "`. Empty where each needs a line."""

    @classmethod
    def in_brackets(cls, source: Source, whole: Span, items: Sequence[Span]) -> ListLayout:
        """For items with commas between them."""
        edges = [whole.start + 1, *(edge for item in items for edge in item), whole.end - 1]
        gaps = (_COMMA.finditer(source.text, *gap) for gap in zip(edges[::2], edges[1::2], strict=True))
        commas = tuple(found.start() for gap in gaps for found in gap if found[0] == ",")
        return cls(source, Span(edges[0], edges[-1]), tuple(items), commas, ", ")

    def remove(self, index: int) -> list[Edit]:
        """Its comment goes with it, and so does a heading that has no other item under it."""
        item, text = self.items[index], self.source.text
        before, after = self._separators_around(index)
        near = [at for at in (after, before) if at is not None and self._is_beside(at, item)]
        # A list may end in a comma, but a regular expression that ends in `|` matches everything.
        far = [at for at in (after, before if self.joint == "|" else None) if at is not None]
        edits = [] if near else [Edit(Span(at, at + 1 + text.startswith("| ", at)), "") for at in far[:1]]
        span = Span(min([item.start, *near[:1]]), max([item.end, *(at + 1 for at in near[:1])]))
        if self._has_line_to_itself(span):
            first, last = self._rows_to_remove(index)
            lines = Span(self.source.line_span(first).start, self.source.line_span(last + 1).start)
            return [*(edit for edit in edits if not lines.contains(edit.span)), Edit(lines, "")]
        following = self.items[index + 1].start if index + 1 < len(self.items) else None
        if following is not None and span.start == item.start and self._is_beside(following, item):
            span = Span(span.start, following)
        elif text_before(self.source, span.start).strip():
            span = Span(len(text[: span.start].rstrip(" \t")), span.end)
        return [*edits, Edit(span, "")]

    def replace(self, index: int, texts: Sequence[str]) -> list[Edit]:
        """The first text takes the item's place, and keeps its comment."""
        item, mark = self.items[index], self.joint.strip()
        before, after = (
            at if at is not None and self._is_beside(at, item) else None for at in self._separators_around(index)
        )
        span = Span(item.start if before is None else before, item.end if after is None else after + 1)
        if len(texts) == 1 or not self._has_line_to_itself(span):
            return [Edit(item, self.joint.join(texts))]
        lead = self.source.newline + text_before(self.source, item.start)
        line_end = self.source.line_at(item.end).end
        if before is not None and after is None:
            return [Edit(item, texts[0]), Edit.insert(line_end, "".join(lead + text for text in texts[1:]))]
        lead = re.sub(r"\S", " ", lead)
        added = mark.join(lead + text for text in texts[1:])
        if after is None:
            return [Edit(item, texts[0] + mark), Edit.insert(line_end, added)]
        return [Edit(item, texts[0]), Edit.insert(line_end, added + mark)]

    def _separators_around(self, index: int) -> tuple[int | None, int | None]:
        item = self.items[index]
        start = self.items[index - 1].end if index else self.inside.start
        end = self.items[index + 1].start if index + 1 < len(self.items) else self.inside.end
        return (
            next((at for at in self.separators if start <= at < item.start), None),
            next((at for at in self.separators if item.end <= at < end), None),
        )

    def _rows_to_remove(self, index: int) -> tuple[int, int]:
        item = self.items[index]
        first, last = self.source.row(item.start), self.source.row(item.end)
        below = last + 1
        while self._is_inside(below) and _DISABLED_ITEM.fullmatch(self.source.line(below)):
            below += 1
        heads_more = index + 1 < len(self.items) and self.source.row(self.items[index + 1].start) == below
        if not heads_more and below == last + 1:
            while self._is_heading(first - 1):
                first -= 1
        # The blank lines on both sides of a group that is gone would add up.
        opens_list = first == self.source.row(self.inside.start) + 1
        closes_list = index + 1 == len(self.items) and not self._is_heading(last + 1) and below == last + 1
        if self._is_blank(last + 1) and (opens_list or self._is_blank(first - 1)):
            last += 1
        elif self._is_blank(first - 1) and closes_list:
            first -= 1
        return first, last

    def _is_heading(self, row: int) -> bool:
        line = self.source.line(row)
        return self._is_inside(row) and line.lstrip().startswith("#") and not _DISABLED_ITEM.fullmatch(line)

    def _is_blank(self, row: int) -> bool:
        return self._is_inside(row) and not self.source.line(row).strip()

    def _is_inside(self, row: int) -> bool:
        line = self.source.line_span(row)
        return self.inside.start < line.start and line.end < self.inside.end

    def _has_line_to_itself(self, span: Span) -> bool:
        rest = self.source.text[span.end : self.source.line_at(span.end).end].strip()
        starts_line = span.start > self.inside.start and not text_before(self.source, span.start).strip()
        return starts_line and rest[:1] in ("", "#")

    def _is_beside(self, offset: int, item: Span) -> bool:
        return self.source.row(offset) in (self.source.row(item.start), self.source.row(item.end))

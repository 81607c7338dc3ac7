"""Laying out what a fix of ours changed, so that it brings no complaint from the project's tools."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lintfront.ci.plan import RuffPlan
from lintfront.fixing.choosing import converge
from lintfront.fixing.formatting import formatted
from lintfront.fixing.long_lines import indent_step, indentation, is_same_value, split_literal, split_long_lines, width
from lintfront.semantics.source import search
from lintfront.semantics.source.directives import in_comment
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import Literal, literals
from lintfront.semantics.source.syntax import Call, String
from lintfront.text import LINE_END, Edit, OffsetMap, Source, Span, minimal_edits

_LAST_LINE_START = re.compile(r"(?<=[\r\n])[ \t]*\Z")


class LineLimit(NamedTuple):
    columns: int
    is_black: bool = False
    """Black would move a closing bracket to a line of its own."""


LineLimits = Callable[[Path], LineLimit | None]
"""For a file that ruff doesn't format. None if no tool limits its lines."""


def laid_out(source: Source, edits: Sequence[Edit], plan: RuffPlan, line_limits: LineLimits) -> Source:
    """The source with the edits. The rest of the file isn't ours to reformat."""
    if not edits:
        return source
    formatter = plan.format[-1] if plan.format else None
    was_formatted = formatter is not None and formatter.format(source).text == source.text

    def lay_out(before: Source, changes: Sequence[Edit]) -> Source:
        after, written = before.edited(changes), OffsetMap(changes).written()
        if formatter is None:
            limit = line_limits(source.path)
            return wrap_calls(after, written, limit) if limit else after
        if was_formatted:
            return formatted(after, formatter, lint=plan.lint)
        for span in reversed(written):  # Last first, so that the earlier spans stay put.
            after = formatted(after, formatter, span, lint=plan.lint)
        return after

    def split_new_long_lines(fixed: Source) -> Source:
        changed = OffsetMap(minimal_edits(source.text, fixed.text)).written()
        findings = [each for each in plan.check(fixed) if any(map(fixed.line_at(each.span.start).touches, changed))]
        splits = minimal_edits(fixed.text, split_long_lines(fixed, findings).text)
        return lay_out(fixed, splits) if splits else fixed

    fixed = lay_out(source, edits)
    return converge(fixed, split_new_long_lines) if plan.lint else fixed


def wrap_calls(source: Source, written: Iterable[Span], limit: LineLimit) -> Source:
    """Where no formatter of ours will, wrap each call that holds one of the spans and has a line that is too long."""
    edits: list[Edit] = []
    module = None
    for span in written:
        if any(width(line) > limit.columns for line in LINE_END.split(source[source.whole_lines(span)])):
            module = module or Module(source)
            call = search.call_at(module, search.widened(module, span))
            if call and call.arguments and not (edits and edits[-1].span.touches(source.whole_lines(call.span))):
                edits += _LongCall(call, limit).edits()
    return source.edited(edits)


class _Item(NamedTuple):
    """An argument, or one of the literals that are joined to make it."""

    span: Span
    literal: Literal | None


class _LongCall:
    def __init__(self, call: Call, limit: LineLimit) -> None:
        self.call, self.limit = call, limit
        self._source = source = call.module.source
        self._lines = source.whole_lines(call.brackets)
        self._head = source.text[self._lines.start : call.brackets.start + 1]
        self._items = list(self._list_items())
        ends = [call.brackets.start + 1, *(end for item in self._items for end in item.span), self._lines.end]
        self._gaps = [source.text[start:end] for start, end in pairwise(ends)][::2]
        """What comes before each item, and then the rest of the last line."""

    def edits(self) -> list[Edit]:
        old = self._source[self._lines]
        comments = search.comments(self.call.module, self._lines)
        found = (each for comment in comments for each in in_comment(self._source.text, comment))
        if not self._head.endswith("(") or any(each.is_noqa and each.covers("E501") for each in found):
            return []
        best = min((old, *self._layouts()), key=self._excess)
        return [] if best == old else [Edit(self._lines, best)]

    def _layouts(self) -> Iterator[str]:
        """The least changed first."""
        outer, opening, newline = indentation(self._head), self._gaps[0], self._source.newline
        # A compound statement's continuation lines must not line up with its block.
        inner = outer + indent_step(outer) * (1 + self._gaps[-1].rstrip().endswith(":"))
        if own_line := _LAST_LINE_START.search(opening):
            inner = own_line[0]
        hanging = [opening if own_line else newline, *self._gaps[1:]]
        if self.limit.is_black and "#" not in "".join(self._gaps[:-1]) + self._gaps[-1].partition(")")[0]:
            rest = ")" + self._gaps[-1].partition(")")[2]
            commas = ["," * ("," in gap) for gap in self._gaps[1:-1]]
            if "," not in self._gaps[-1].partition(")")[0]:
                joined = self._filled([newline, *(f"{comma} " for comma in commas), newline + outer + rest], inner)
                yield from [joined] if len(LINE_END.findall(joined)) == 2 else []
            exploded = [newline, *(comma + newline for comma in commas), f",{newline}{outer}{rest}"]
            yield from (self._filled(exploded, inner, splits=splits) for splits in (False, True))
            return
        aligned = " " * width(self._head + opening)
        for splits in (False, True):
            # Beside a deep bracket, the pieces of a message would be too narrow to read.
            if not own_line and "\t" not in self._head and not (splits and len(aligned) > self.limit.columns // 2):
                yield self._filled(self._gaps, aligned, splits=splits)
            yield self._filled(hanging, inner, splits=splits)

    def _filled(self, gaps: list[str], indent: str, *, splits: bool = False) -> str:
        """The call's lines, with the breaks in these gaps and as few more as it takes."""
        text, newline = self._head, self._source.newline
        for item, (gap, following) in zip(self._items, pairwise(gaps), strict=True):
            reserve = width(LINE_END.split(following)[0].partition("#")[0].rstrip())
            word = self._source[item.span]
            needed = width(LINE_END.split(word)[0]) + reserve
            if LINE_END.search(gap):
                gap = _LAST_LINE_START.sub(indent, gap)
            elif text != self._head and width(_last_line(text) + gap) + needed > self.limit.columns:
                gap = gap.rstrip() + newline + indent
            text += gap
            room = self.limit.columns - width(_last_line(text))
            if splits and item.literal and needed > room:
                pieces = split_literal(self._source, item.literal, room, reserve)
                word = (newline + indent).join(pieces) if pieces and is_same_value(word, " ".join(pieces)) else word
            text += self._moved(item, word, _last_line(text))
        return text + gaps[-1]

    def _moved(self, item: _Item, word: str, before: str) -> str:
        """The later lines of an argument go along with its first, unless they may be part of a string."""
        if item.literal or not LINE_END.search(word) or re.search(r"'''|\"\"\"|\\[\r\n]|\t", word):
            return word
        was = self._source.text[self._source.line_at(item.span.start).start : item.span.start]
        hangs = LINE_END.split(word)[0].rstrip().endswith(("(", "[", "{"))
        shift = width(indentation(before)) - width(indentation(was)) if hangs else width(before) - width(was)
        return re.sub(r"(?<=[\r\n]) +", lambda spaces: " " * (len(spaces[0]) + shift), word)

    def _list_items(self) -> Iterator[_Item]:
        for argument in self.call.arguments:
            if isinstance(argument.value, String) and argument.span == argument.value.span:
                yield from (_Item(literal.span, literal) for literal in literals(argument.value))
            else:
                yield _Item(argument.span, None)

    def _excess(self, text: str) -> int:
        return sum(max(0, width(line) - self.limit.columns) for line in LINE_END.split(text))


def _last_line(text: str) -> str:
    return LINE_END.split(text)[-1]

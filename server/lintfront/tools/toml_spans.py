"""Where each key and value of a TOML file is written. No TOML library keeps positions."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import tomli

from lintfront.text import Source, Span

Key = tuple[str | int, ...]

_STRING = r'''"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?\'{3,5}|"(?:\\.|[^"\\\r\n])*"|'[^'\r\n]*\''''
_NAME = re.compile(rf"{_STRING}|[\w-]+")
_DOTTED = rf"(?P<name>(?:{_NAME.pattern})(?:[ \t]*\.[ \t]*(?:{_NAME.pattern}))*)"
_HEADER = re.compile(rf"\[(?P<array>\[)?[ \t]*{_DOTTED}[ \t]*\]\]?")
_ASSIGNMENT = re.compile(rf"{_DOTTED}[ \t]*=[ \t]*")
_SCALAR = re.compile(rf"{_STRING}|[^,\]}}#\r\n]*[^,\]}}#\s]")
_GAP = re.compile(r"(?:[\s,]|#[^\r\n]*)*+")


class Written(NamedTuple):
    name: Span
    """The key or the header. An item of an array is its own name."""
    value: Span
    """Of a table with a header, from the end of that to the end of its last value."""

    @property
    def whole(self) -> Span:
        return Span(self.name.start, self.value.end)


@lru_cache(maxsize=64)
def toml_spans(source: Source) -> dict[Key, Written]:
    """For a valid file, in the order of its text. A table that only a dotted key implies isn't listed."""
    text, lengths = source.text, Counter[Key]()
    found: dict[Key, Written] = {(): Written(Span(0, 0), Span(0, 0))}

    def skip(at: int) -> int:
        return gap.end() if (gap := _GAP.match(text, at)) else at

    def read(at: int, table: Key, index: int | None) -> int:
        """One pair, or one item of an array."""
        pair = _ASSIGNMENT.match(text, at) if index is None else None
        key, start = ((*table, *_names(pair)), pair.end()) if pair else ((*table, index or 0), at)
        found[key] = found[()]  # Ahead of what it holds.
        if text[start] in "[{":
            end, count = start + 1, 0
            while text[end := skip(end)] not in "]}":
                end, count = read(end, key, count if text[start] == "[" else None), count + 1
            end += 1
        else:
            end = scalar.end() if (scalar := _SCALAR.match(text, start)) else len(text)
        found[key] = Written(Span(*pair.span("name")) if pair else Span(start, end), Span(start, end))
        return end

    table: Key = ()
    end = 0
    while (at := skip(end)) < len(text):
        if header := _HEADER.match(text, at):
            table, end, names = (), header.end(), _names(header)
            for depth, name in enumerate(names, 1):
                table += (name,)
                lengths[table] += bool(header["array"]) and depth == len(names)
                table += (lengths[table] - 1,) if lengths[table] else ()
            found[table] = Written(Span(at, end), Span(end, end))
        else:
            end = read(at, table, None)
            found[table] = Written(found[table].name, Span(found[table].value.start, end))
    return found


def nearest(source: Source, key: Key) -> Written:
    """What is at the key, or else the first thing below it, or else the nearest around it."""
    spans = toml_spans(source)
    below = (written for each, written in spans.items() if each[: len(key)] == key)
    return spans.get(key) or next(below, None) or nearest(source, key[:-1])


def _names(match: re.Match[str]) -> list[str]:
    return [tomli.loads(f"a = {name}")["a"] if name[0] in "\"'" else name for name in _NAME.findall(match["name"])]

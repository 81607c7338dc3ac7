"""Globs in a TOML file: the strings of an array, or the keys of a table such as `per-file-ignores`.

TOML libraries keep no positions, and rewrite the comments around a removed item. So this finds the list in the text.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli

from lintfront.ci.lists.layout import ListLayout
from lintfront.ci.lists.patterns import Patterns, Uncertain
from lintfront.errors import LintfrontError
from lintfront.text import LINE_END, Edit, Source, Span
from lintfront.tools import globs
from lintfront.tools.config_files import Key, look_up

_STRING = r'''"""(?:\\[\s\S]|[^\\])*?"{3,5}|\'\'\'[\s\S]*?\'{3,5}|"(?:\\.|[^"\\\r\n])*"|'[^'\r\n]*\''''
_GAP = r"(?:\s|#[^\r\n]*+)*+"
_ARRAY = rf"\[{_GAP}(?:(?>{_STRING}){_GAP}(?:,{_GAP})?)*+\]"
_PAIR = rf"(?P<key>{_STRING}|[\w-]+)[ \t]*=[ \t]*{_ARRAY}"
_SKIPPED = rf"#[^\r\n]*|{_STRING}"
_ARRAYS = re.compile(rf"(?P<found>{_ARRAY})|{_SKIPPED}")
_TABLES = re.compile(rf"(?P<found>(?:{_PAIR}{_GAP}(?:,{_GAP})?)++)|{_SKIPPED}")
_STRINGS = re.compile(rf"#[^\r\n]*|(?P<separator>,)|(?P<item>(?P<key>{_STRING}))")
_PAIRS = re.compile(rf"#[^\r\n]*|(?P<separator>,)|(?P<item>{_PAIR})")
_SECTION_END = re.compile(r"(?:\r?\n[ \t]*(?:#[^\r\n]*)?)*\r?\n\[|\s*\Z")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_UNDECODED = re.compile("[\ud800-\udfff]")
_MARKER = "lintfront-marker"
_LONGEST_LINE = 100


class _Item(NamedTuple):
    pattern: str
    key: Span
    span: Span


@dataclass(frozen=True)
class GlobList(Patterns):
    source: Source
    key: Key
    base: Path

    @cached_property
    def patterns(self) -> list[str]:
        return [pattern for pattern in self._value or () if isinstance(pattern, str)]

    @cached_property
    def span(self) -> Span:
        """The right candidate is the one whose change shows at the key."""
        marked = f'"{_MARKER}" = []\n' if self._is_table else f'["{_MARKER}"]'
        for match in (_TABLES if self._is_table else _ARRAYS).finditer(self.source.text):
            span = Span(*match.span())
            if match["found"] and [item.pattern for item in self._items_in(span)] == self.patterns:
                text = marked.rstrip() if self.source.text[span.end : span.end + 1] == "}" else marked
                with suppress(tomli.TOMLDecodeError):
                    if _MARKER in (look_up(tomli.loads(self.source.edited([Edit(span, text)]).text), self.key) or ()):
                        return span
        raise Uncertain

    @property
    def table(self) -> dict[str, object]:
        """Empty for an array."""
        return self._value if isinstance(self._value, dict) else {}

    def span_of(self, pattern: str) -> Span:
        return self._items[self.patterns.index(pattern)].key

    def matches(self, pattern: str, path: Path) -> bool:
        if self._is_table and pattern.startswith("!"):
            return not globs.matches(pattern[1:], self.base, path)
        return (globs.covers if self._reaches_into_folders else globs.matches)(pattern, self.base, path)

    def literal_in(self, pattern: str) -> str:
        plain = "" if pattern.startswith("!") else re.sub(r"[\[{].*[\]}]|.*\.\.", " ", pattern)
        return max(re.findall(r"\w+(?:[-./]\w+)*", plain), key=len, default="")

    def spell(self, path: Path, *, is_folder: bool, like: str) -> str:
        name = globs.escape(Path(os.path.relpath(path, self.base)).as_posix())
        # A pattern without a slash would match that name in every folder.
        if not is_folder:
            return name if "/" in name else f"./{name}"
        if self.key[-1] == "include":
            return f"{name}/**/*.py"
        if self._reaches_into_folders and "/" in name and like and "*" not in like:
            return f"{name}/" if like.endswith("/") else name
        return f"{name}/**"

    def replacing(self, pattern: str, others: Sequence[str]) -> Self:
        if self._is_table and pattern.startswith("!") and others:
            raise Uncertain
        index = self.patterns.index(pattern)
        if others:
            return self._with_items(index, [self._written(other, like=self._items[index]) for other in others])
        edited = self.reread(self.source.edited(self._layout.remove(index)))
        if not self._is_table and not edited.source[edited.span].strip("[] \t\r\n"):
            return self.reread(edited.source.edited([Edit(edited.span, "[]")]))
        return edited

    def adding(self, patterns: Sequence[str]) -> Self:
        if not patterns:
            return self
        if self._items:
            last = self._items[-1]
            texts = [self.source[last.span], *(self._written(pattern, like=last) for pattern in patterns)]
            return self._with_items(len(self._items) - 1, texts)
        lines = array([quoted(pattern) for pattern in patterns], self.source.newline)
        return self.reread(self.source.edited([Edit(Span(self.span.start, self.span.start + 1), lines.rstrip("]"))]))

    def reread(self, source: Source) -> Self:
        return replace(self, source=source)

    def _with_items(self, index: int, texts: list[str]) -> Self:
        edited = self.reread(self.source.edited(self._layout.replace(index, texts)))
        written = edited.source[edited.span]
        if self._is_table or LINE_END.search(written) or len(written) <= _LONGEST_LINE:
            return edited
        lines = array([edited.source[item.span] for item in edited._items], self.source.newline)
        return self.reread(edited.source.edited([Edit(edited.span, lines)]))

    def _written(self, pattern: str, like: _Item) -> str:
        is_literal = self.source[like.key].startswith("'") and "'" not in pattern and pattern.isprintable()
        return (f"'{pattern}'" if is_literal else quoted(pattern)) + self.source[Span(like.key.end, like.span.end)]

    @cached_property
    def _value(self) -> Any:
        try:
            return look_up(tomli.loads(self.source.text), self.key)
        except tomli.TOMLDecodeError as error:
            raise Uncertain from error

    @property
    def _is_table(self) -> bool:
        return str(self.key[-1]).endswith("per-file-ignores")

    @property
    def _reaches_into_folders(self) -> bool:
        """`lint.exclude` and the like are matched against the file alone."""
        return self.key[-1] in ("exclude", "extend-exclude", "migrated") and not {"lint", "format"} & {*self.key}

    @cached_property
    def _items(self) -> list[_Item]:
        return list(self._items_in(self.span))

    def _items_in(self, span: Span) -> Iterator[_Item]:
        for token in self._tokens(span):
            if token["item"]:
                key = token["key"]
                pattern = tomli.loads(f"key = {key}")["key"] if key[0] in "\"'" else key
                yield _Item(pattern, Span(*token.span("key")), Span(*token.span()))

    def _tokens(self, span: Span) -> Iterator[re.Match[str]]:
        return (_PAIRS if self._is_table else _STRINGS).finditer(self.source.text, *span)

    @property
    def _layout(self) -> ListLayout:
        inside, joint = Span(self.span.start + 1, self.span.end - 1), ", "
        if self._is_table:
            # From the table's header or opening brace, so that a heading above the first key is inside.
            opening = re.search(r"[\]{][ \t]*(?:#[^\r\n]*+|\s)*+\Z", self.source.text[: self.span.start])
            if opening is None:
                raise Uncertain
            inside, joint = Span(opening.start() + 1, self.span.end), ", " if opening[0][0] == "{" else ""
        separators = tuple(token.start() for token in self._tokens(self.span) if token["separator"])
        return ListLayout(self.source, inside, tuple(item.span for item in self._items), separators, joint)


def with_pair(source: Source, table: Key, pattern: str, codes: Sequence[str], near: Key) -> Source:
    """With one more key in a table such as `per-file-ignores`: after the one at `near`, or else last.

    A table that isn't there yet is put after the section that has `near`.
    """
    listed, pair, newline = (
        GlobList(source, table, source.path.parent),
        f"{quoted(pattern)} = {inline(codes)}",
        source.newline,
    )
    if listed.patterns:
        index = listed.patterns.index(str(near[-1])) if near[:-1] == table else len(listed.patterns) - 1
        return listed._with_items(index, [source[listed._items[index].span], pair]).source
    header, text = f"[{'.'.join(map(str, table))}]", source.text
    edits = [Edit.insert(found.end(), newline + pair) for found in re.finditer(re.escape(header), text)]
    edits += [Edit(Span(*found.span()), f"{{ {pair} }}") for found in re.finditer(r"\{\s*\}", text)]
    ends = _SECTION_END.finditer(text, GlobList(source, near, source.path.parent).span.end)
    edits += [Edit.insert(found.start(), newline.join(["", "", header, pair])) for found in ends]
    for edit in edits:
        edited = source.edited([edit])
        with suppress(Uncertain):
            if listed.reread(edited).patterns == [pattern]:
                return edited
    raise Uncertain


def array(items: Sequence[str], newline: str) -> str:
    return "".join(["[", *(f"{newline}    {item}," for item in items), newline, "]"])


def quoted(pattern: str) -> str:
    if _UNDECODED.search(pattern):
        raise LintfrontError(f"no config can name {pattern}, which is not UTF-8. Rename it.")
    return json.dumps(pattern, ensure_ascii=False)


def assignments(table: Mapping[str, object]) -> list[str]:
    """A line of TOML for each key."""
    return [f"{key if _BARE_KEY.fullmatch(key) else quoted(key)} = {inline(value)}" for key, value in table.items()]


def inline(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(assignments(value))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value) if isinstance(value, int | float) else quoted(str(value))

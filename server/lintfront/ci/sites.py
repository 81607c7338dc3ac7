"""Where a command or a requirement is written, exactly enough to edit it."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from lintfront.text import Source, Span
from lintfront.tools.config_files import Entry, Key, Place
from lintfront.tools.documents import DataFile

# A line continuation or a substitution is passed over, since it differs between what is written and what runs.
_TOKEN = re.compile(
    r"""\\\r?\n|\$[({](?:[^(){}]|[({](?:[^(){}]|[({][^(){}]*[)}])*[)}])*[)}]|(\n|&&|\|\||[;&|()`]|[^\s;&|()`\\$]+|[\\$])"""
)
_TRIMMED = re.compile(r"(?s)[^\s\\](?:.*[^\s\\])?")
# A string's text, in YAML or TOML: past any anchor or tag, and inside its quotes or below its `|`.
_STRING = re.compile(r"""(?s)(?:[&!]\S*\s+)*(?:[|>][^\n]*\n(.*)|(?:"{3}|'{3})(.*).{3}|["'](.*).|(.*))""")


class Syntax(Enum):
    """What a site is written in, and so what its span covers."""

    SHELL = auto()
    """One simple command of a script, which may be a string in YAML or TOML."""
    MAKE = auto()
    JUST = auto()
    TOX = auto()
    """These three are as `SHELL`, without the `@` or `-` that a line may start with."""
    PYTHON = auto()
    """A whole call, such as `session.run(...)`."""
    WORDS = auto()
    """A list with an item for each word."""
    HOOK = auto()
    ACTION = auto()
    """The mapping of a hook, or of a step that uses an action."""
    REQUIREMENT = auto()


SHELLS = (Syntax.SHELL, Syntax.MAKE, Syntax.JUST)


@dataclass(frozen=True)
class Site(Place):
    source: Source = field(repr=False, compare=False)
    syntax: Syntax
    key: Key
    """In a YAML or TOML document."""
    offset: int
    """Tells the sites on one line apart."""
    locate: Callable[[], Span | None] = field(repr=False, compare=False)

    @classmethod
    def of_span(cls, source: Source, span: Span, syntax: Syntax) -> Site:
        return cls(source.path, source.row(span.start) + 1, source, syntax, (), span.start, lambda: span)

    @classmethod
    def of_file(cls, source: Source) -> Site:
        return cls(source.path, 1, source, Syntax.SHELL, (), 0, lambda: Span(0, len(source.text)))

    @classmethod
    def of_node(cls, source: Source, node: ast.expr | ast.stmt) -> Site:
        def offset(line: int, column: int) -> int:
            # Python counts columns in bytes.
            return source.offset(line - 1, len(source.line(line - 1).encode()[:column].decode(errors="ignore")))

        start, end = offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)
        return cls.of_span(source, Span(start, end), Syntax.PYTHON)

    @classmethod
    def of_value(cls, document: DataFile, *key: str | int, syntax: Syntax = Syntax.SHELL) -> Site:
        """The span of a string leaves out its quotes."""
        value = document.at(*key)
        line, syntax = value.place().line, Syntax.WORDS if isinstance(value.data, list) else syntax
        return cls(value.source.path, line, value.source, syntax, value.key, 0, partial(_span_of_value, value))

    @cached_property
    def span(self) -> Span | None:
        """The text as it is written, before any variable is filled in. None if that can't be told exactly."""
        found = (span := self.locate()) and _TRIMMED.search(self.source.text, *span)
        return Span(*found.span()) if found else None

    def from_the_end(self) -> tuple[Path, int]:
        """The order in which an edit moves none of the sites that are still to come."""
        return self.path, -(self.span.start if self.span else 0)

    def entry(self, pattern: str) -> Entry:
        """Its line, as what keeps a run from a file."""
        return Entry(self.source, ("run",), pattern, lambda: self.source.line_span(self.line - 1))

    def after(self, prefix: str) -> Site:
        """Without any of these characters at its start."""
        return self._narrowed(lambda written: Span(len(written) - len(written.lstrip(prefix)), len(written)))

    def within(self, text: str, syntax: Syntax = Syntax.SHELL) -> Site:
        """Of a text that is spelt out once in this site, such as the script in `bash -c '...'`."""
        return self._narrowed(partial(_only_place, text), syntax=syntax, offset=hash((self.offset, text)))

    def part(self, row: int, offset: int, pieces: Callable[[], tuple[str, str, str]]) -> Site:
        """Of a command in the script that this site expands to. The `pieces` are the script before, of and after it."""
        return self._narrowed(lambda text: _aligned(text, *pieces()), line=self.line + row, offset=self.offset + offset)

    def _narrowed(self, find: Callable[[str], Span | None], **changes: Any) -> Site:
        def locate() -> Span | None:
            return self.span and (inner := find(self.source[self.span])) and inner.shifted(self.span.start)

        return replace(self, locate=locate, **changes)


def _only_place(text: str, written: str) -> Span | None:
    found = list(re.finditer(rf"(?<![\w./-]){re.escape(text)}(?![\w./-])", written))
    return Span(*found[0].span()) if len(found) == 1 else None


def _span_of_value(value: DataFile) -> Span | None:
    span = value.span(value.key)
    found = isinstance(value.data, str) and _STRING.fullmatch(value.source.text, *span)
    return Span(*found.span(found.lastindex or 0)) if found else span


def _aligned(written: str, before: str, command: str, after: str) -> Span | None:
    """What lies between the command's neighbours, if those are written as they are run."""
    from rapidfuzz.distance import Indel

    marks = [each for each in _TOKEN.finditer(written) if each[1]]
    head, own, tail = ([*filter(None, _TOKEN.findall(each))] for each in (before.lstrip(), command, after.rstrip()))
    blocks = Indel.editops(head + own + tail, [each[1] for each in marks]).as_matching_blocks()
    partners = {old + step: marks[new + step] for old, new, size in blocks for step in range(size)}
    previous, following = partners.get(len(head) - 1), partners.get(len(head) + len(own))
    if (head and not previous) or (tail and not following):
        return None
    return Span(previous.end() if previous else 0, following.start() if following else len(written))

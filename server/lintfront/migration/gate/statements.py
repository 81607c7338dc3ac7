"""A file as a flat list of statements, spelt so that a formatter can't change them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from lintfront.semantics.source.limits import PastLimitError
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import COMPOUND_STATEMENTS, Raw, span_of
from lintfront.text import Source, Span

_STRING_PREFIX = re.compile(r"""\b[bfru]{1,2}(?=["'])""")
_LAYOUT = str.maketrans("", "", " \t\f\r\n\\\"'(),;")
_GROUPS = {"block", "decorated_definition", "ERROR"}


def normalized(code: str) -> str:
    """The code without what a formatter may change: spacing, quotes, brackets, commas and case."""
    return _STRING_PREFIX.sub("", code.lower()).translate(_LAYOUT)


_remembered = lru_cache(maxsize=8192)(normalized)
"""Two versions of a file share most of their statements."""


class Statement(NamedTuple):
    """A simple statement, a comment, or the header of a compound statement."""

    start: int
    is_header: bool = False
    in_function: bool = False
    names: tuple[str, ...] = ()
    """Those of the classes and the outermost function that it is in, and any that it binds outside a function."""

    @property
    def defined_name(self) -> tuple[str, ...]:
        """Of a class, or a function that isn't nested in another."""
        return self.names if self.is_header and not self.in_function else ()


Parser = Callable[[Source], Module]


class Statements:
    def __init__(self, source: Source, parse: Parser = Module) -> None:
        self.source = source
        try:
            self.items = list(_statements(parse(source).root, source, Statement(0)))
        except PastLimitError:
            self.items = [*map(Statement, source.line_starts)]
        self._starts = [statement.start for statement in self.items]
        self.spans = [*pairwise([*self._starts, len(source.text)])]
        self.normalized = [_remembered(source.text[start:end]) for start, end in self.spans]
        self.keys = [(each.names, text) for each, text in zip(self.items, self.normalized, strict=True)]
        """Statements such as `except:` recur, so where they stand helps to line them up."""

    def touching(self, span: Span) -> range:
        """The numbers of the statements at the span. The space after a statement belongs to it."""
        first, last = (bisect_right(self._starts, offset) for offset in (span.start, max(span.start, span.end - 1)))
        return range(first - 1, last)


def _statements(parent: Raw, source: Source, outer: Statement) -> Iterator[Statement]:
    for node in parent.named_children:
        kind = node.type
        if kind in _GROUPS:
            yield from _statements(node, source, outer)
        elif parent.type in (*_GROUPS, "module") or kind in COMPOUND_STATEMENTS or kind == "comment":
            names = (*outer.names, *(source[span_of(name)] for name in _bound_names(node) if not outer.in_function))
            yield Statement(node.start_byte, kind in COMPOUND_STATEMENTS, outer.in_function, names)
            if kind in COMPOUND_STATEMENTS:
                in_function = outer.in_function or kind == "function_definition"
                yield from _statements(node, source, Statement(0, False, in_function, names))


def _bound_names(node: Raw) -> list[Raw]:
    if node.type == "expression_statement":
        return [target for child in node.named_children if (target := child.child_by_field_name("left"))]
    # Definitions and imports.
    return [name.child_by_field_name("alias") or name for name in node.children_by_field_name("name")]

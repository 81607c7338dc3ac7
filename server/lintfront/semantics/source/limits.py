"""The size of source that is analysed. Each limit is far above real code, and below what crashes a parser."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from tree_sitter import Node

from lintfront.errors import LintfrontError
from lintfront.text import Source

MAX_CHARACTERS = 5_000_000
# Python allows 100 levels. tree-sitter's scanner overruns a buffer, and segfaults, at 511.
MAX_INDENTATION_LEVELS = 200
# Each bracket and each term of a chain such as `a + b + c` is one level. Python gives up at about 3,000.
MAX_SYNTAX_DEPTH = 2_500

_INDENTATION = re.compile(r"\n([ \t\f]*)(?=[^\s#])")


class PastLimitError(LintfrontError):
    def __init__(self, source: Source, excess: str) -> None:
        super().__init__(f"{source.path} is not checked: {excess}")


ParserGuard = Callable[[Source], AbstractContextManager[bool]]
"""Stands around each use of the parser, and gives False for a text that must not reach it."""
_guards: list[ParserGuard] = [lambda _: nullcontext(True)]


def guard_parsers(guard: ParserGuard) -> None:
    """No limit can foresee every crash, so a process that is watched for crashes says what it parses."""
    _guards.append(guard)


@contextmanager
def parsing(source: Source) -> Iterator[None]:
    with _guards[-1](source) as is_allowed:
        if not is_allowed:
            raise PastLimitError(source, "it crashed the parser")
        yield


def refuse_oversized(source: Source) -> None:
    if len(source.text) > MAX_CHARACTERS:
        raise PastLimitError(source, f"it is longer than {MAX_CHARACTERS:,} characters")


def refuse_deep_indentation(source: Source, code: str) -> None:
    if "\t" not in code and " " * MAX_INDENTATION_LEVELS not in code:
        return
    indentations = _INDENTATION.findall(code)
    if len(set(indentations)) <= MAX_INDENTATION_LEVELS:
        return
    # The longest run of ever deeper lines, wherever they stand: lines between them may be in brackets or strings.
    narrowest_at_depth: list[int] = []
    for indentation in indentations:
        width = len(indentation.rpartition("\f")[2].replace("\t", " " * 8))
        depth = bisect_left(narrowest_at_depth, width)
        narrowest_at_depth[depth : depth + 1] = [width]
    if len(narrowest_at_depth) > MAX_INDENTATION_LEVELS:
        raise PastLimitError(source, f"it is indented more than {MAX_INDENTATION_LEVELS} levels deep")


def may_be_too_deep(code: str) -> bool:
    """Whether a line is long enough for that. Such a file is refused even if it never logs."""
    return any(
        "\n" not in code[at - MAX_SYNTAX_DEPTH : at] for at in range(MAX_SYNTAX_DEPTH, len(code), MAX_SYNTAX_DEPTH)
    )


def refuse_deep_syntax(source: Source, root: Node) -> None:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_SYNTAX_DEPTH:
            row = source.position(node.start_byte).row + 1
            raise PastLimitError(source, f"line {row} nests or chains more than {MAX_SYNTAX_DEPTH:,} expressions")
        # A subtree with few nodes can't be deep, so this visits only a sliver of the tree.
        pending += [(child, depth + 1) for child in node.children if depth + child.descendant_count >= MAX_SYNTAX_DEPTH]

"""Telling strings and comments from code without parsing, which is many times quicker."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lintfront.text import Span

STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}|{q}(?!{q}{q})(?:[^{q}\\\n]++|\\\r?.)*+{q}" for q in "\"'"
)
_STRING_OR_COMMENT = re.compile(rf"(?=[\"'#])(?:{STRING}|(#[^\r\n]*))", re.DOTALL)


def own_line_comments(code: str, last_start: int) -> Iterator[Span]:
    """The comments that have a line to themselves, and start at or before the offset."""
    previous = 0
    for found in _STRING_OR_COMMENT.finditer(code):
        if found.start() > last_start:
            return
        if found[1]:
            before = code[previous : found.start()].rstrip(" \t\f")
            if before.endswith(("\n", "\r")) or not (before or previous):
                yield Span(*found.span())
        previous = found.end()

"""Telling strings and comments from code without parsing, which is many times quicker."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lintfront.text import Span

STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}|{q}(?!{q}{q})(?:[^{q}\\\n]++|\\\r?.)*+{q}" for q in "\"'"
)
_STRING_OR_COMMENT = re.compile(rf"(?=[\"'#])(?:{STRING}|(#[^\r\n]*))", re.DOTALL)


def comments(code: str, last_start: int) -> Iterator[Span]:
    """Those that start at or before the offset."""
    for found in _STRING_OR_COMMENT.finditer(code):
        if found.start() > last_start:
            return
        if found[1]:
            yield Span(*found.span())

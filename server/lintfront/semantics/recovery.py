"""Blanking out half-typed code, which would otherwise swallow the good code after it.

tree-sitter recovers from most slips within their line. It doesn't from an open bracket or quote, and it reads a
dangling `self.` together with the call on the next line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from lintfront.text import Edit, Span

_STRING = "|".join(
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q * 3}|{q}(?!{q}{q})(?:[^{q}\\\n]++|\\\r?.)*+{q}" for q in "\"'"
)
_MAX_BRACKET_DEPTH = 20
_MAX_HALF_TYPED = 10


def _balanced(depth: int, line_end: str) -> str:
    """A pattern for code whose brackets and quotes all close. It runs in C, so a whole file takes milliseconds."""
    brackets = rf"|[(\[{{]{_balanced(depth - 1, '')}[)\]}}]" if depth else ""
    return rf"""(?:[^"'#()\[\]{{}}\\{line_end}]++|{_STRING}|#[^\n]*+|\\\r?.{brackets})*+"""


_SOUND_LINES = "(?:" + _balanced(_MAX_BRACKET_DEPTH, r"\n") + r"(?:\n|\Z))*+"
_DOT_AT_LINE_END = re.compile(r"\.[ \t]*\r?\n(?=\s*[\w.]+(\()?)")
_HEADER = re.compile(
    r"(?:async +)?(?:(def|class)|if|elif|while|for|with)\b.*?(?::[ \t]*\r?$|\Z)", re.DOTALL | re.MULTILINE
)


def blankings(code: str, root: Node) -> list[Edit]:
    """Edits that keep the length of the code, and depend on nothing else than its text."""
    statements = list(_unbalanced_statements(code)) if root.has_error else []
    dots = [
        Edit(dot, " ") for dot in _dangling_dots(code, root) if not any(edit.span.touches(dot) for edit in statements)
    ]
    return [*statements, *dots]


def _unbalanced_statements(code: str) -> Iterator[Edit]:
    sound_lines, offset = re.compile(_SOUND_LINES, re.DOTALL), 0
    for _ in range(_MAX_HALF_TYPED):
        sound = sound_lines.match(code, offset)
        if sound is None or sound.end() == len(code):
            return
        start = len(code) - len(code[sound.end() :].lstrip(" \t\f"))
        # It reaches to the next line that is indented no deeper and doesn't close a bracket.
        following = re.compile(rf"\n[ \t]{{0,{start - sound.end()}}}[^\s#)\]}}]").search(code, start)
        end = following.start() if following else len(code)
        stand_in = "0"
        if (header := _HEADER.match(code, start, end)) and code[header.end() : end].strip():
            end, stand_in = header.end(), "if 0:"
        # A definition with a body is left to tree-sitter, since the body needs its parameters.
        if not (header and header[1] and stand_in != "0"):
            blank = re.sub(r"[^\r\n]", " ", code[start:end])
            yield Edit(Span(start, end), (stand_in + blank[len(stand_in) :])[: end - start])
        offset = code.find("\n", end) + 1 or len(code)


def _dangling_dots(code: str, root: Node) -> Iterator[Span]:
    for match in _DOT_AT_LINE_END.finditer(code):
        dot = root.descendant_for_byte_range(match.start(), match.start() + 1) if match[1] or root.has_error else None
        if dot is not None and dot.type == "." and not _is_in_brackets(dot):
            yield Span(match.start(), match.start() + 1)


def _is_in_brackets(node: Node) -> bool:
    outer = node.parent
    while outer is not None and outer.type not in ("block", "module", "ERROR"):
        if outer.children[-1].type in (")", "]", "}") and outer.children[-1].start_byte > node.start_byte:
            return True
        outer = outer.parent
    return False

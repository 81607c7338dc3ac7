"""Blanking out half-typed code, which would otherwise swallow the good code after it.

tree-sitter recovers from a slip by reading on, so an open bracket, a bare `if` or a dangling `self.` takes the next
lines with it. `lazy import`, which its grammar lacks, is handled here too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from tree_sitter import Node, Tree

from lintfront.semantics.source.lexing import STRING
from lintfront.text import Edit, Span

_MAX_BRACKET_DEPTH = 20
_MAX_HALF_TYPED = 10
# tree-sitter may notice a slip only some way after it.
_ERROR_LAG = 300


def _balanced(depth: int, line_end: str) -> str:
    """A pattern for code whose brackets and quotes all close. It runs in C, so a whole file takes milliseconds."""
    brackets = rf"|[(\[{{]{_balanced(depth - 1, '')}[)\]}}]" if depth else ""
    return rf"""(?:[^"'#()\[\]{{}}\\{line_end}]++|{STRING}|#[^\n]*+|\\\r?.{brackets})*+"""


_DOT_AT_LINE_END = re.compile(r"\.[ \t]*\r?\n(?=\s*[\w.]+(\()?)")
_AFTER_INDENTATION = re.compile(r"[ \t\f]*")
_HEADER = re.compile(
    r"(?:async +)?(?:(def|class)|if|elif|while|for|with)\b(?:.*?:[ \t]*(?=\r?$)|[^\r\n]*)", re.DOTALL | re.MULTILINE
)
# These lines can't be judged without those around them.
_PART_OF_MORE = re.compile(r"@|(?:else|elif|except|finally|try|case)\b.*:|.*:\s*(?:#[^\n]*\s*)?\Z", re.DOTALL)


def blankings(code: str, root: Node, parse: Callable[[str], Tree]) -> list[Edit]:
    """Edits that keep the length of the code. They depend on its text alone, not on how tree-sitter recovered."""
    statements = list(islice(_broken_statements(code, root, parse), _MAX_HALF_TYPED)) if root.has_error else []
    dots = (dot for dot in _dangling_dots(code, root) if not any(edit.span.touches(dot) for edit in statements))
    return [*statements, *(Edit(dot, " ") for dot in dots)]


@cache
def logical_line_pattern() -> re.Pattern[str]:
    """Compiling it takes as long as several keystrokes."""
    return re.compile(_balanced(_MAX_BRACKET_DEPTH, r"\n") + r"(?:\n|\Z)", re.DOTALL)


def errors(root: Node) -> Iterator[Span]:
    """The outermost places that tree-sitter couldn't parse."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        broken = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += broken
        if not broken:
            yield Span(node.start_byte, node.end_byte)


def _broken_statements(code: str, root: Node, parse: Callable[[str], Tree]) -> Iterator[Edit]:
    logical_line = logical_line_pattern()
    suspect = [Span(start - _ERROR_LAG, end + _ERROR_LAG) for start, end in islice(errors(root), _MAX_HALF_TYPED)]
    first, last = min(span.start for span in suspect), max(span.end for span in suspect)
    offset = _line_before(code, root, first)
    while offset < min(len(code), last):
        line = logical_line.match(code, offset)
        is_suspect = line and any(span.touches(Span(*line.span())) for span in suspect)
        if line and not (is_suspect and _is_broken(line[0].strip(), parse)):
            offset = line.end()
            continue
        span, filler = _statement_at(code, offset, line)
        # The pattern doesn't know all of Python, such as an f-string that uses its own quotes in a field.
        if filler and (line or filler != "0" or parse(code[span.start : span.end]).root_node.has_error):
            blank = re.sub(r"[^\r\n]", " ", code[span.start : span.end])
            yield Edit(span, (filler + blank[len(filler) :])[: len(blank)])
        offset = code.find("\n", span.end) + 1 or len(code)


def _line_before(code: str, root: Node, offset: int) -> int:
    """The start of a logical line at or before the offset, up to which all was parsed."""
    start, node = 0, root
    while not node.is_error and (earlier := [child for child in node.children if child.start_byte <= offset]):
        line_start = code.rfind("\n", 0, earlier[-1].start_byte) + 1
        is_statement = node.type in ("module", "block") and not code.endswith(("\\\n", "\\\r\n"), 0, line_start)
        node = earlier[-1]
        if is_statement and not code[line_start : node.start_byte].strip():
            start = line_start
    return start


def _is_broken(statement: str, parse: Callable[[str], Tree]) -> bool:
    return not _PART_OF_MORE.match(statement) and parse(statement).root_node.has_error


def _statement_at(code: str, line_start: int, balanced: re.Match[str] | None) -> tuple[Span, str | None]:
    """What to blank out, and the code to put in its place."""
    start = next(_AFTER_INDENTATION.finditer(code, line_start)).end()
    if code.startswith(("lazy import ", "lazy from "), start):
        return Span(start, start + len("lazy")), "0;"
    # It reaches at most to the next line that is indented no deeper and doesn't close a bracket.
    following = re.compile(rf"\n[ \t]{{0,{start - line_start}}}[^\s#)\]}}]").search(code, start)
    end = following.start() if following else len(code)
    own_end = start + len(balanced[0].strip()) if balanced else end
    header = _HEADER.match(code, start, own_end)
    if header and re.search(r"\n\s*[^\s#]", code[header.end() : end]):
        # A definition is left to tree-sitter, since its body needs the parameters.
        return Span(start, header.end()), None if header[1] else "if 0:"
    return Span(start, own_end), "0"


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

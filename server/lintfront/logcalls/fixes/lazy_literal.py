"""Writing an eager message again as plain string literals, with the quotes, escapes and comments that it had."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import groupby, pairwise

from lintfront.logcalls.formats import Style
from lintfront.logcalls.template import Piece, Template
from lintfront.semantics.source import search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import Literal, constant_text, literals
from lintfront.semantics.source.syntax import String, parse_expression
from lintfront.text import LINE_END, Edit, Source, Span, apply_edits

_LAST_INDENTATION = re.compile(r"(?<=[\r\n])[ \t]*\Z")


def lazy_literal(template: Template, placeholders: Mapping[Piece, str], escaping: Style, module: Module) -> str | None:
    """The source of the new message; None unless it reads back as the text that was meant."""
    delimiters = next((_delimiters(piece.literal) for piece in template.pieces if piece.literal), ("", '"'))
    written, previous = "", None
    for part, pieces in groupby(template.pieces, lambda piece: piece.literal or piece):
        # An operand of `+` takes the quotes of a neighbour.
        own = _delimiters(part) if isinstance(part, Literal) else delimiters
        gap = _gap(module, Span((previous.literal or previous).span.end, part.span.start)) if previous else ""
        # Two texts are never run together: `"\\1" "2"` and `"\\12"` differ.
        is_joined = previous and not LINE_END.search(gap) and own == delimiters
        if not (is_joined and previous and (previous.hole or isinstance(part, Piece))):
            written += (f"{delimiters[1]}{gap}" if previous else "") + "".join(own)
        for piece in pieces:
            written += placeholders[piece] if piece.hole else _text(piece, escaping, module.source)
        previous, delimiters = piece, own
    written += delimiters[1]
    expected = "".join(placeholders[piece] if piece.hole else escaping.escape(piece.text) for piece in template.pieces)
    return written if constant_text(parse_expression(module, written)) == expected else None


def _delimiters(literal: Literal) -> tuple[str, str]:
    return re.sub("[fF]", "", literal.prefix), literal.quote


def _text(piece: Piece, escaping: Style, source: Source) -> str:
    is_special = len(piece.text) == 1 and piece.text in "%{}"
    return escaping.escape(piece.text) if piece.is_verbatim or is_special else source[piece.span]


def _gap(module: Module, between: Span) -> str:
    """The line breaks and comments between two pieces, without the operators and brackets."""
    text = module.source[between]
    if not LINE_END.search(text):
        return " "
    if search.comments(module, between):
        return re.sub(r"(#[^\r\n]*)|[ \t]*[+()\\]+[ \t]*(?=[\r\n#])|[+()] ?", _comment_or_nothing, text)
    *_, last_break = LINE_END.finditer(text)
    indentation = re.match(r"[ \t]*", text[last_break.end() :])
    return last_break[0] + (indentation[0] if indentation else "")


def _comment_or_nothing(match: re.Match[str]) -> str:
    before_comment = match.string.startswith("#", match.end())
    return match[1] or ("  " if before_comment else "")


def realigned(written: str, margin: str, module: Module) -> str:
    """A message of several strings, with this margin before each that starts a line."""
    string = parse_expression(module, written)
    edits = []
    for first, second in pairwise(literals(string)) if isinstance(string, String) else ():
        # The offsets count the bracket that it was parsed in.
        if indented := _LAST_INDENTATION.search(written, first.span.end - 1, second.span.start - 1):
            edits.append(Edit(Span(*indented.span()), margin))
    return apply_edits(written, edits)

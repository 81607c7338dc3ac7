"""A message as the logger receives it, with the place in the source where each part of it is written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lintfront.logcalls.formats import Placeholder, Style, parse
from lintfront.semantics.source.strings import Chunk, Field, Literal, literals
from lintfront.semantics.source.syntax import Attribute, BinaryOperation, Call, Display, Node, String
from lintfront.text import Edit, Span

HOLE = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands in the text for what is filled in before the logger is called."""


@dataclass(frozen=True)
class Hole:
    value: Node | None
    """None if it can't be told which expression fills it."""
    field: Field | Placeholder | None = None
    """None for an operand of `+`."""
    style: Style = Style.BRACE


@dataclass(frozen=True)
class Piece:
    text: str
    span: Span
    literal: Literal | None
    """The quotes that it stands in; None if there are none in the call, so that it can't be edited."""
    doubled: str = ""
    """Characters that have to be written twice here, once more for each time that they are listed."""
    hole: Hole | None = None

    @property
    def is_verbatim(self) -> bool:
        return self.literal is not None and self.hole is None and len(self.text) == self.span.end - self.span.start


@dataclass(frozen=True)
class Template:
    """Without pieces, and so false, where the message isn't known."""

    pieces: tuple[Piece, ...] = ()
    may_hide_placeholders: bool = False
    """Whether a hole may be filled with placeholders."""
    shared_names: tuple[Node, ...] = ()
    """Variables that it was read from, and that other modules may rebind."""
    is_translated: bool = False

    def __bool__(self) -> bool:
        return bool(self.pieces)

    @cached_property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def holes(self) -> list[Hole]:
        return [piece.hole for piece in self.pieces if piece.hole]

    @property
    def values(self) -> list[Node]:
        """Those that are known to fill the holes."""
        return [hole.value for hole in self.holes if hole.value]

    @property
    def is_bytes(self) -> bool:
        return any(piece.literal and piece.literal.has_prefix("b") for piece in self.pieces)

    def cut(self, within: Span, *, keep_empty: bool = False) -> list[Piece]:
        """The pieces that make up this part of the text. A backslash at the end of a line is an empty one."""
        cut, start = [], 0
        for piece in self.pieces:
            first, last = max(within.start - start, 0), min(within.end - start, len(piece.text))
            if first < last or (keep_empty and not piece.text and within.start <= start <= within.end):
                span = Span(first, last).shifted(piece.span.start) if piece.is_verbatim else piece.span
                cut.append(replace(piece, text=piece.text[first:last], span=span))
            start += len(piece.text)
        return cut

    def source_span(self, within: Span) -> Span:
        pieces = self.cut(within) or self.pieces
        return Span(pieces[0].span.start, pieces[-1].span.end)

    def replacing(self, within: Span, text: str) -> Edit | None:
        """An edit that puts `text` in place of a part, or None if that part isn't all inside one pair of quotes."""
        is_insertion = within.start == within.end
        pieces = self.cut(Span(within.start - 1, within.end) if is_insertion else within)
        if not pieces and not self.text:
            pieces = list(self.pieces[-1:])
        if len({piece.literal for piece in pieces}) != 1 or pieces[0].literal is None:
            return None
        if not is_insertion and any(piece.hole for piece in pieces):
            return None
        written = "".join(character * 2 ** pieces[0].doubled.count(character) for character in text)
        return Edit(Span(pieces[0].span.end if is_insertion else pieces[0].span.start, pieces[-1].span.end), written)


def written_template(message: Node) -> Template | None:
    """The template of a string expression, going by its syntax alone; None if it isn't evidently a string."""
    match message:
        case String() if not literals(message)[0].has_prefix("t"):
            return Template(tuple(piece for literal in literals(message) for piece in _literal_pieces(literal)))
        case BinaryOperation(operator="+"):
            terms = [(term, written_template(term)) for term in message.terms()]
            if any(template for _, template in terms):
                return Template(tuple(piece for term, template in terms for piece in _term_pieces(term, template)))
        case _ if (text := formatted_text(message)) and (inner := written_template(text)):
            return filled_by(message, inner)
    return None


def formatted_text(operation: Node) -> Node | None:
    """The text that a `%` or a `.format` fills."""
    match operation:
        case BinaryOperation(operator="%"):
            return operation.left
        case Call(callee=Attribute() as callee) if callee.member.text == "format":
            return callee.owner
    return None


def _literal_pieces(literal: Literal) -> Iterator[Piece]:
    doubled = "{}" if literal.has_prefix("f") else ""
    if not literal.parts:
        yield Piece("", literal.content, literal, doubled)
    for part in literal.parts:
        if isinstance(part, Chunk):
            yield Piece(part.value, part.span, literal, doubled)
        else:
            yield Piece(HOLE, part.span, literal, doubled, Hole(part.value, part))


def _term_pieces(term: Node, template: Template | None) -> Sequence[Piece]:
    return template.pieces if template else [Piece(HOLE, term.span, None, hole=Hole(term))]


def filled_by(operation: Node, inner: Template) -> Template | None:
    """The template that is left when that operation has formatted the text."""
    style, values = Style.BRACE if isinstance(operation, Call) else Style.PERCENT, _given_values(operation)
    parsed = parse(inner.text, style)
    # A spare value may be for a placeholder that an earlier step has put in.
    if parsed.error or (inner.holes and not parsed.named and parsed.value_count in values):
        return None
    specials: list[Placeholder | Span] = [*parsed.escapes, *(p for p in parsed.placeholders if not p.is_nested)]
    pieces, done = [], 0
    for special in sorted(specials, key=lambda item: item if isinstance(item, Span) else item.span):
        span = special if isinstance(special, Span) else special.span
        covered = inner.cut(span)
        literal = covered[0].literal if covered[0].literal == covered[-1].literal else None
        whole = Piece(inner.text[span.start], inner.source_span(span), literal, covered[0].doubled)
        if isinstance(special, Placeholder):
            whole = replace(whole, text=HOLE, hole=Hole(values.get(special.key), special, style))
        pieces += [*inner.cut(Span(done, span.start), keep_empty=True), whole]
        done = span.end
    pieces += inner.cut(Span(done, len(inner.text)), keep_empty=True)
    return Template(tuple(replace(piece, doubled=piece.doubled + style.special_characters) for piece in pieces))


def _given_values(operation: Node) -> dict[int | str, Node]:
    """Those of a `%` or a `.format`, by position and by keyword."""
    if isinstance(operation, BinaryOperation):
        right = operation.right
        return dict(enumerate((right.fixed_items or []) if isinstance(right, Display) else [right]))
    assert isinstance(operation, Call)
    is_fixed = not any(argument.stars == 1 for argument in operation.arguments)
    known = (each for each in operation.arguments if each.keyword or (is_fixed and not each.stars))
    return {each.keyword or position: each.value for position, each in enumerate(known)}

"""The templates that a message expression can be, following constants and conditions."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace

from lintfront.logcalls.template import HOLE, Hole, Piece, Template, filled_by, formatted_text, written_template
from lintfront.semantics.dataflow import rebinding
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import Field
from lintfront.semantics.source.syntax import Attribute, Call, Conditional, Constant, Name, Node, String, last_name
from lintfront.text import Span

_TRANSLATORS = re.compile(r"_|_L[CEIW]|u?gettext(?:_lazy)?")
_TEMPLATE_NAME = re.compile(r"(?i)fmt|format|templ|tmpl|tpl|msg|message|placeholder|prefix|suffix|pattern")
_ENDS_WITH_LABEL = re.compile(r"[:=]\s*$")
# A constant may be built from constants, but following them for ever would find cycles.
_MAX_DEPTH = 3


def branches(message: Node) -> list[Node]:
    """Each side of `a if c else b` is a message of its own, and a bug in either is a bug."""
    leaves, pending = [], [message]
    while pending:
        if isinstance(side := pending.pop(), Conditional):
            pending += reversed(side.branches)
        else:
            leaves.append(side)
    return leaves


def templates(message: Node, inference: Inference, depth: int = 0) -> list[Template]:
    """One for each value that the message may have; none if any of those is unknown."""
    if translated := _translated(message):
        return [replace(t, is_translated=True) for t in templates(translated, inference, depth)]
    if (translated := _translated(formatted_text(message))) and (inner := written_template(translated)):
        filled = filled_by(message, inner)
        return [replace(_with_constants(filled, inference, depth), is_translated=True)] if filled else []
    if written := written_template(message):
        return [_with_constants(written, inference, depth)]
    match message:
        case Call(callee=Name(text="str" | "repr"), arguments=[shown]) if scopes.is_caught(shown.value):
            return [Template((Piece(HOLE, message.span, None, hole=Hole(message)),))]
    found = [_of_value(value, message, inference, depth) for value in inference.evaluate(message)]
    return [template for options in found for template in options] if all(found) else []


def may_hold_placeholders(hole: Hole, inference: Inference) -> bool:
    value = hole.value
    if value is None or (isinstance(value, Call) and value.callee.text in ("str", "repr", "len")):
        return False
    readings = inference.evaluate(value)
    if readings and all(isinstance(v, Builtin) and v.type is not str for v in readings):
        return False
    literal = [v.literal for v in readings if isinstance(v, Builtin) and v.literal]
    is_known = bool(readings) and len(literal) == len(readings)
    if any(map(_spells_placeholder, literal if is_known else [value, *_assigned_to(value)])):
        return True
    return not is_known and (hole.field is None or bool(_TEMPLATE_NAME.search(last_name(value))))


def _translated(node: Node | None) -> Node | None:
    """The text in `_("text")`."""
    if isinstance(node, Call) and _TRANSLATORS.fullmatch(last_name(node.callee)) and len(node.arguments) == 1:
        return node.arguments[0].value
    return None


def _spells_placeholder(node: Node) -> bool:
    return any(isinstance(part, String) and ("%" in part.text or "{}" in part.text) for part in node.walk())


def _assigned_to(value: Node) -> list[Node]:
    return [binding.drawn_from for binding in scopes.bindings_of(value) if binding.drawn_from]


def _moved(template: Template, use: Span) -> tuple[Piece, ...]:
    return tuple(replace(piece, span=use, literal=None) for piece in template.pieces)


def _of_value(value: Value, message: Node, inference: Inference, depth: int) -> list[Template]:
    if not isinstance(value, Builtin) or depth >= _MAX_DEPTH or not inference.is_something(value):
        return []
    if value.type not in (str, bytes):
        # A container's text shows the placeholders of the strings in it.
        if issubclass(value.type, Collection) and (value.literal is None or _spells_placeholder(value.literal)):
            return []
        return [Template((Piece(HOLE, message.span, None, hole=Hole(message)),))]
    if value.literal is None or value.literal == message:
        return []
    shared = (message,) if _is_shared(message) else ()
    found = templates(value.literal, inference, depth + 1)
    return [replace(t, pieces=_moved(t, message.span), shared_names=t.shared_names + shared) for t in found]


def _is_shared(message: Node) -> bool:
    variable = scopes.lookup(message.text, message) if isinstance(message, Name) else None
    return isinstance(message, Attribute) or (isinstance(message, Name) and (variable is None or variable.is_global))


def _with_constants(template: Template, inference: Inference, depth: int) -> Template:
    """Fill the holes whose text is known and matters, and see whether the others may hide placeholders."""
    pieces: list[Piece] = []
    may_hide, shared = False, list[Node]()
    for piece in template.pieces:
        value = piece.hole.value if piece.hole else None
        is_in_spec = bool(re.search(r"%[-+ #0-9.]*$", pieces[-1].text)) if value and pieces else False
        if piece.hole and value and (is_in_spec or may_hold_placeholders(piece.hole, inference)):
            if known := _known_text(piece.hole, value, inference, depth):
                pieces += _moved(known, piece.span)
                may_hide, shared = may_hide or known.may_hide_placeholders, [*shared, *known.shared_names]
                continue
            may_hide = may_hide or not _is_data(piece.hole, value, template, inference)
        pieces.append(piece)
    return Template(tuple(pieces), may_hide, tuple(shared))


def _is_data(hole: Hole, value: Node, template: Template, inference: Inference) -> bool:
    """Whether an operand of `+` is a value in a sentence, rather than a part of the format."""
    if hole.field is not None:
        return False
    if _ENDS_WITH_LABEL.search(template.text):
        return True
    # What comes first is often the message proper, with only a remark added.
    if hole is template.pieces[0].hole or _TEMPLATE_NAME.search(last_name(value)):
        return False
    written = (each.literal for each in possible_values(value, inference) if isinstance(each, Builtin) and each.literal)
    return not any(map(_spells_placeholder, [value, *_assigned_to(value), *written]))


def _known_text(hole: Hole, value: Node, inference: Inference, depth: int) -> Template | None:
    is_altered = hole.field and (hole.field.conversion not in ("", "s", "d") or hole.field.spec)
    if depth >= _MAX_DEPTH or is_altered or (isinstance(hole.field, Field) and hole.field.echo):
        return None
    match inference.evaluate(value):
        case [Builtin(literal=Constant() as number)] if number.text.isdecimal():
            return Template((Piece(number.text, value.span, None),))
    match templates(value, inference, depth + 1):
        case [only] if only.text != HOLE:
            return only
    return None


def may_be_rebound(template: Template, inference: Inference) -> bool:
    """Whether another module, a subclass or a caller assigns to a variable that the template was read from."""
    return any(rebinding.is_rebound(variable, inference) for variable in template.shared_names)

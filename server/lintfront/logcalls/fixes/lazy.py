"""Rewriting a message that is formatted before the call into a template and arguments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lintfront.findings import Fix
from lintfront.logcalls import value_types
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import NewArgument, as_argument, by_position, repair
from lintfront.logcalls.fixes.lazy_literal import lazy_literal
from lintfront.logcalls.fixes.lazy_values import Lazy, is_pure, lazy_form, may_change, slot_for
from lintfront.logcalls.fixes.names import field_names
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.messages import may_hold_placeholders
from lintfront.logcalls.template import HOLE, Piece, Template, written_template
from lintfront.semantics import search
from lintfront.semantics.hints import possible_values
from lintfront.semantics.strings import Field
from lintfront.semantics.syntax import Argument, Attribute, BinaryOperation, Call, Display, Node
from lintfront.semantics.values import Builtin, External, Instance
from lintfront.text import LINE_END, Edit, Span

TITLE = "Pass the values as lazy arguments"


@dataclass(frozen=True)
class _Moved:
    """A value on its way out of the message."""

    text: str
    origin: Span
    after: Argument


def lazy_rewrite(call: LogCall, message: Argument) -> list[Fix]:
    signature, dialect = call.method.signature, call.dialect
    if signature.reads_message or dialect.calls_values or dialect.reads_markup:
        return []
    if not (signature.takes_values or dialect.keywords_are_fields) or any(
        a.stars for a in call.arguments.after_message
    ):
        return []
    if dialect.keywords_are_fields and call.arguments.has_more_keywords:
        return []
    expression = message.value
    if isinstance(expression, BinaryOperation) and expression.operator == "%" and call.style is Style.PERCENT:
        return _from_percent(call, message, expression)
    template = written_template(expression)
    return _from_template(call, message, template) if template and not _is_bytes(template) else []


def _from_percent(call: LogCall, message: Argument, operation: BinaryOperation) -> list[Fix]:
    """The message already has the logger's placeholders, so only the values move."""
    template, right = written_template(operation.left), operation.right
    if template is None or template.holes or _is_bytes(template) or call.values:
        return []
    parsed = parse(template.text, Style.PERCENT)
    items = right.fixed_items if isinstance(right, Display) and right.type is tuple else None
    if parsed.error or not parsed.placeholders or (items is not None and len(items) != parsed.value_count):
        return []
    values = items or [right]
    pairs = zip(parsed.positional, values, strict=False) if len(values) == parsed.value_count else ()
    if any(
        value_types.objection(Style.PERCENT, p, call.inference.evaluate(v))
        for p, v in pairs
        if items or not _may_be_tuple(call, v)
    ):
        return []
    star = "" if items or parsed.named else _star_for(call, right, parsed.value_count)
    is_immutable = all(_is_exactly(call, value, str, int, float, bool) for value in values)
    if star is None or (call.method.signature.is_cached and not is_immutable):
        return []
    moved = [_Moved(star + _operand(value, star), value.span, message) for value in values]
    return _repair(call, message, operation.left.text, moved, is_certain=is_immutable)


def _may_be_tuple(call: LogCall, value: Node) -> bool:
    return not value_types.is_certainly_not(call.inference.evaluate(value), tuple)


def _star_for(call: LogCall, value: Node, count: int) -> str | None:
    """`%` unpacks a tuple and the logger doesn't. None if the code shows that it may be one and may not."""
    if count != 1 or value_types.is_certainly(call.inference.evaluate(value), tuple):
        return "*"
    for possible in possible_values(value, call.inference):
        if isinstance(possible, Builtin) and possible.type is tuple:
            return None
        if isinstance(possible, External) and "namedtuple" in possible.path:
            return None
        if isinstance(possible, Instance) and any("uple" in base.text for base in possible.definition.bases):
            return None
    return None if value.text.endswith((".shape", ".args", ".size()", "version_info")) else ""


def _operand(value: Node, star: str) -> str:
    needs_brackets = star and not isinstance(value, Attribute | Call | Display) and not value.text.isidentifier()
    return f"({value.text})" if needs_brackets else as_argument(value)


def _from_template(call: LogCall, message: Argument, template: Template) -> list[Fix]:
    holes = [piece for piece in template.pieces if piece.hole]
    is_formatted_twice = call.is_formatted
    if not _keeps_evaluations(message.value, template, call):
        return []
    if is_formatted_twice and holes and not _can_join_arguments(call, template):
        return []
    slots = [slot_for(piece, call) for piece in holes]
    lazies: dict[Piece, Lazy] = {}
    for index, (piece, slot) in enumerate(zip(holes, slots, strict=True)):
        later = [
            *(s.value for s in slots[index + 1 :] if s),
            *(a.value for a in call.node.arguments if a.span > message.span),
        ]
        lazy = lazy_form(slot, call, must_format_now=may_change(slot, later, call.inference)) if slot else None
        if slot is None or lazy is None:
            return []
        if slot.echo and not set(slot.echo).isdisjoint("'\"\\\r\n"):
            return []
        lazies[piece] = Lazy(call.style.escape(slot.echo) + lazy.placeholder, lazy.argument, lazy.is_certain)
    if not call.method.signature.takes_values:
        lazies = _by_keyword(call, lazies)

    escaping = call.style if holes and not is_formatted_twice else Style.PLAIN
    literal = lazy_literal(template, {p: lazy.placeholder for p, lazy in lazies.items()}, escaping, call.node.module)
    if literal is None:
        return []
    moved = [
        _Moved(lazy.argument, _origin(piece), _anchor(call, message, template, piece)) for piece, lazy in lazies.items()
    ]
    has_effects = not all(is_pure(node) for node in (*(s.value for s in slots if s), *(g.node for g in call.values)))
    if has_effects and any(value.after != message for value in moved):
        return []
    is_certain = all(lazy.is_certain for lazy in lazies.values()) and not (holes and is_formatted_twice)
    return _repair(
        call, message, literal, moved, is_certain=is_certain and not (has_effects and call.dialect.formats_at_once)
    )


def _origin(piece: Piece) -> Span:
    assert piece.hole and piece.hole.value
    return piece.hole.value.span


def _keeps_evaluations(expression: Node, template: Template, call: LogCall) -> bool:
    """`.format` and `%` evaluate each of their values once and in order, whatever the placeholders do."""
    used = [hole.value for hole in template.holes if hole.value and not isinstance(hole.field, Field)]
    given: list[Node] = []
    terms = (
        expression.terms() if isinstance(expression, BinaryOperation) and expression.operator == "+" else [expression]
    )
    for term in terms:
        if written_template(term) is None:
            given.append(term)
        elif isinstance(term, Call):
            given += [argument.value for argument in term.arguments]
        elif isinstance(term, BinaryOperation) and term.operator == "%":
            right = term.right
            is_tuple = isinstance(right, Display) and right.type is tuple
            if not is_tuple and _star_for(call, right, 1) != "":
                return False
            given += right.items if isinstance(right, Display) and is_tuple else [right]
        elif isinstance(term, BinaryOperation):
            return False
    # An argument that no field shows is likelier a bug than a spare, so it isn't dropped.
    return used == given or (all(map(is_pure, given)) and set(used) >= set(given))


def _can_join_arguments(call: LogCall, template: Template) -> bool:
    """Whether the values can be put among the arguments that the call already has."""
    parsed = parse(template.text, call.style)
    if parsed.error or any(HOLE in template.text[slice(*p.span)] for p in parsed.placeholders):
        return False
    if (call.style is Style.PERCENT and parsed.named) or parsed.value_count != len(call.values):
        return False
    is_numbered = any(template.text[p.span.start + 1].isdecimal() for p in parsed.placeholders)
    if is_numbered and call.style is Style.BRACE:
        return False
    return not any(may_hold_placeholders(hole, call.inference) for hole in template.holes)


def _anchor(call: LogCall, message: Argument, template: Template, piece: Piece) -> Argument:
    """The argument that the piece's value goes after."""
    if not call.method.signature.takes_values:
        return call.node.positional[-1] if call.node.positional else message
    before = "".join(earlier.text for earlier in template.pieces[: template.pieces.index(piece)])
    count = parse(before, call.style).value_count if call.values else 0
    return call.values[count - 1].argument if count else message


def _by_keyword(call: LogCall, lazies: dict[Piece, Lazy]) -> dict[Piece, Lazy]:
    values = [piece.hole.value for piece in lazies if piece.hole and piece.hole.value]
    named = {}
    for (piece, lazy), name in zip(lazies.items(), field_names(values, call.arguments.keywords), strict=True):
        echo, _, field = lazy.placeholder.rpartition("{")
        named[piece] = Lazy(f"{echo}{{{name}{field}", f"{name}={lazy.argument}", is_certain=False)
    return named


def _repair(call: LogCall, message: Argument, text: str, moved: Sequence[_Moved], *, is_certain: bool) -> list[Fix]:
    module = call.node.module
    # Brackets around a message of several lines stay, since its lines are indented to suit them.
    replaced = message.value.span if LINE_END.search(text) else message.value_span
    stray = [
        comment
        for comment in search.comments(module, replaced)
        if not any(value.origin.contains(comment) for value in moved) and module.source[comment] not in text
    ]
    if stray and not moved:
        return []
    added: dict[Argument, list[NewArgument]] = {}
    for index, value in enumerate(moved):
        following = moved[index + 1].origin.start if index + 1 < len(moved) else message.span.end
        comments = [comment for comment in stray if comment.start < following]
        stray = stray[len(comments) :]
        added.setdefault(value.after, []).append(
            NewArgument(value.text, tuple(map(module.source.__getitem__, comments)))
        )
    edits: list[Edit | None] = [Edit(replaced, text), *(by_position(call, message) if moved else ())]
    is_safe = is_certain and (not moved or (call.method.is_exact and not call.dialect.is_configurable))
    return repair(call.node, TITLE if moved else "Use a plain string", edits, add_after=added, is_safe=is_safe)


def _is_exactly(call: LogCall, value: Node, *types: type) -> bool:
    readings = call.inference.evaluate(value)
    return value_types.is_certainly(readings, *types) and all(isinstance(v, Builtin) and v.is_exact for v in readings)


def _is_bytes(template: Template) -> bool:
    return any(piece.literal and piece.literal.has_prefix("b") for piece in template.pieces)

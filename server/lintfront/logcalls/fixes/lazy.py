"""Rewriting a message that is formatted before the call into a template and arguments."""

from __future__ import annotations

from lintfront.findings import Fix
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.lazy_literal import lazy_literal
from lintfront.logcalls.fixes.lazy_percent import from_percent, may_be_tuple
from lintfront.logcalls.fixes.lazy_values import Lazy, lazy_form
from lintfront.logcalls.fixes.moving import Moved, move_values
from lintfront.logcalls.fixes.names import field_names
from lintfront.logcalls.fixes.slots import slot_for
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.messages import may_hold_placeholders
from lintfront.logcalls.template import HOLE, Piece, Template, written_template
from lintfront.semantics.dataflow.effects import is_atom, is_pure, may_be_changed_by
from lintfront.semantics.source.strings import Field
from lintfront.semantics.source.syntax import Argument, BinaryOperation, Call, Display, Node


def lazy_rewrite(call: LogCall, message: Argument, *, is_data: bool = False) -> list[Fix]:
    """`is_data` mends a call: no value is there to bring placeholders, and their order of evaluation may change."""
    dialect, arguments, expression = call.dialect, call.arguments, message.value
    may_have_any_field = dialect.keywords_are_fields and arguments.has_more_keywords
    if dialect.reads_markup or may_have_any_field or any(argument.stars for argument in arguments.after_message):
        return []
    if isinstance(expression, BinaryOperation) and expression.operator == "%" and call.style is Style.PERCENT:
        return from_percent(call, message, expression)
    template = written_template(expression)
    if template is None or template.is_bytes or not _keeps_evaluations(expression, template, call):
        return []
    if call.is_formatted and template.holes and not _can_join_arguments(call, template):
        return []
    if (
        call.is_formatted
        and not is_data
        and any(may_hold_placeholders(hole, call.inference) for hole in template.holes)
    ):
        return []
    lazies = _lazy_forms(call, message, template)
    return [] if lazies is None else _rewrite(call, message, template, lazies, is_data=is_data)


def _lazy_forms(call: LogCall, message: Argument, template: Template) -> dict[Piece, Lazy] | None:
    later = [*_values(template), *(a.value for a in call.node.arguments if a.span > message.span)]
    lazies = {}
    for index, piece in enumerate(piece for piece in template.pieces if piece.hole):
        if (slot := slot_for(piece, call.inference)) is None:
            return None
        must_format_now = may_be_changed_by(slot.value, later[index + 1 :], call.inference)
        if (lazy := lazy_form(slot, call, must_format_now=must_format_now)) is None:
            return None
        lazies[piece] = lazy
    return lazies if call.method.signature.takes_values else _by_keyword(call, template, lazies)


def _rewrite(
    call: LogCall, message: Argument, template: Template, lazies: dict[Piece, Lazy], *, is_data: bool
) -> list[Fix]:
    # The text of a message that already has arguments is a format already.
    escaping = call.style if lazies and not call.is_formatted else Style.PLAIN
    placeholders = {piece: lazy.placeholder for piece, lazy in lazies.items()}
    literal = lazy_literal(template, placeholders, escaping, call.node.module)
    values, existing = _values(template), [given.node for given in call.values]
    moved = [
        Moved(lazy.argument, value.span, _anchor(call, message, template, piece))
        for value, (piece, lazy) in zip(values, lazies.items(), strict=True)
    ]
    only_reads = all(map(is_pure, [*values, *existing]))
    may_reorder = is_data or (only_reads and (all(map(is_atom, values)) or all(map(is_atom, existing))))
    if literal is None or (not may_reorder and any(value.after != message for value in moved)):
        return []
    is_certain = all(lazy.is_certain for lazy in lazies.values()) and not (lazies and call.is_formatted)
    is_certain &= only_reads or not call.dialect.formats_at_once
    return move_values(call, message, literal, moved, is_certain=is_certain)


def _values(template: Template) -> list[Node]:
    return [hole.value for hole in template.holes if hole.value]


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
            if not is_tuple and may_be_tuple(right, call.inference):
                return False
            given += right.items if isinstance(right, Display) and is_tuple else [right]
        elif isinstance(term, BinaryOperation):
            return False
    # An argument that no field shows is likelier a bug than a spare, so it isn't dropped.
    return used == given or (all(map(is_atom, given)) and set(used) >= set(given))


def _can_join_arguments(call: LogCall, template: Template) -> bool:
    """Whether the values can be put among the arguments that the call already has."""
    parsed = parse(template.text, call.style)
    if parsed.error or any(HOLE in template.text[slice(*p.span)] for p in parsed.placeholders):
        return False
    if (call.style is Style.PERCENT and parsed.named) or parsed.value_count != len(call.values):
        return False
    is_numbered = any(template.text[p.span.start + 1].isdecimal() for p in parsed.placeholders)
    return not (is_numbered and call.style is Style.BRACE)


def _anchor(call: LogCall, message: Argument, template: Template, piece: Piece) -> Argument:
    """The argument that the piece's value goes after."""
    if not call.method.signature.takes_values:
        return call.node.positional[-1] if call.node.positional else message
    before = "".join(earlier.text for earlier in template.pieces[: template.pieces.index(piece)])
    count = parse(before, call.style).value_count if call.values else 0
    return call.values[count - 1].argument if count else message


def _by_keyword(call: LogCall, template: Template, lazies: dict[Piece, Lazy]) -> dict[Piece, Lazy]:
    names, named = field_names(_values(template), call.arguments.keywords), {}
    for (piece, lazy), name in zip(lazies.items(), names, strict=True):
        echo, _, field = lazy.placeholder.rpartition("{")
        named[piece] = Lazy(f"{echo}{{{name}{field}", f"{name}={lazy.argument}", is_certain=False)
    return named

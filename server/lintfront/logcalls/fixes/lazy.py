"""Rewriting a message that is formatted before the call into a template and arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lintfront.findings import Fix
from lintfront.logcalls import eager, messages
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import by_position, repair
from lintfront.logcalls.fixes.lazy_literal import lazy_literal, realigned
from lintfront.logcalls.fixes.lazy_values import Lazy, lazy_form
from lintfront.logcalls.fixes.names import field_names
from lintfront.logcalls.fixes.new_argument import NewArgument, margin
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.template import HOLE, Piece, Template, written_template
from lintfront.logcalls.value_types import is_certainly, objection
from lintfront.semantics.dataflow import effects
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import External, Instance
from lintfront.semantics.source import search
from lintfront.semantics.source.strings import Field
from lintfront.semantics.source.syntax import Argument, Attribute, BinaryOperation, Call, Display, Name, Node, last_name
from lintfront.text import LINE_END, Edit, Span

_USUALLY_TUPLES = frozenset({"shape", "args", "version_info"})


@dataclass(frozen=True)
class _Moved:
    """A value on its way out of the message."""

    text: str
    origin: Span
    after: Argument


def lazy_rewrite(call: LogCall, message: Argument, *, is_data: bool = False) -> list[Fix]:
    """`is_data` mends a call: no value is there to bring placeholders, and their order of evaluation may change."""
    dialect, expression = call.dialect, message.value
    may_have_any_field = dialect.keywords_are_fields and call.has_more_keywords
    if dialect.reads_markup or may_have_any_field or any(argument.stars for argument in call.after_message):
        return []
    if isinstance(expression, BinaryOperation) and expression.operator == "%" and call.style is Style.PERCENT:
        return _from_percent(call, message, expression)
    template = written_template(expression)
    if template is None or template.is_bytes or not _keeps_evaluations(expression, template, call):
        return []
    if call.is_formatted and template.holes and not _can_join_arguments(call, template):
        return []
    bringing = (messages.may_hold_placeholders(hole, call.inference) for hole in template.holes)
    if call.is_formatted and not is_data and any(bringing):
        return []
    return _rewrite(call, message, template, is_data=is_data)


def _lazy_forms(call: LogCall, message: Argument, template: Template) -> dict[Piece, Lazy] | None:
    later = [*template.values, *(a.value for a in call.node.arguments if a.span > message.span)]
    lazies = {}
    for index, piece in enumerate(piece for piece in template.pieces if piece.hole):
        if (lazy := lazy_form(piece, call, later[index + 1 :])) is None:
            return None
        lazies[piece] = lazy
    return lazies if call.signature.takes_values else _by_keyword(call, template, lazies)


def _rewrite(call: LogCall, message: Argument, template: Template, *, is_data: bool) -> list[Fix]:
    if (lazies := _lazy_forms(call, message, template)) is None:
        return []
    # The text of a message that already has arguments is a format already.
    escaping = call.style if lazies and not call.is_formatted else Style.PLAIN
    placeholders = {piece: lazy.placeholder for piece, lazy in lazies.items()}
    literal = lazy_literal(template, placeholders, escaping, call.node.module)
    values, existing = template.values, [given.value for given in call.values]
    moved = [
        _Moved(lazy.argument, value.span, _anchor(call, message, template, piece))
        for value, (piece, lazy) in zip(values, lazies.items(), strict=True)
    ]
    only_reads = all(map(effects.is_pure, [*values, *existing]))
    may_reorder = is_data or (only_reads and (all(map(effects.is_atom, values)) or all(map(effects.is_atom, existing))))
    if literal is None or (not may_reorder and any(value.after != message for value in moved)):
        return []
    is_certain = all(lazy.is_certain for lazy in lazies.values()) and not (lazies and call.is_formatted)
    is_certain &= only_reads or not call.dialect.formats_at_once
    return _move_values(call, message, literal, moved, is_certain=is_certain)


def _keeps_evaluations(expression: Node, template: Template, call: LogCall) -> bool:
    """`.format` and `%` evaluate each of their values once and in order, whatever the placeholders do."""
    used = [hole.value for hole in template.holes if hole.value and not isinstance(hole.field, Field)]
    given: list[Node] = []
    for term in eager.terms(expression):
        if written_template(term) is None:
            given.append(term)
        elif isinstance(term, Call):
            given += [argument.value for argument in term.arguments]
        elif isinstance(term, BinaryOperation) and term.operator == "%":
            right = term.right
            is_tuple = isinstance(right, Display) and right.type is tuple
            if not is_tuple and _may_be_tuple(right, call.inference):
                return False
            given += right.items if isinstance(right, Display) and is_tuple else [right]
        elif isinstance(term, BinaryOperation):
            return False
    # An argument that no field shows is likelier a bug than a spare, so it isn't dropped.
    return used == given or (all(map(effects.is_atom, given)) and set(used) >= set(given))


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
    if not call.signature.takes_values:
        return call.node.positional[-1] if call.node.positional else message
    before = "".join(earlier.text for earlier in template.pieces[: template.pieces.index(piece)])
    count = parse(before, call.style).value_count if call.values else 0
    return call.values[count - 1] if count else message


def _by_keyword(call: LogCall, template: Template, lazies: dict[Piece, Lazy]) -> dict[Piece, Lazy]:
    names, named = field_names(template.values, call.keywords), {}
    for (piece, lazy), name in zip(lazies.items(), names, strict=True):
        echo, _, field = lazy.placeholder.rpartition("{")
        named[piece] = Lazy(f"{echo}{{{name}{field}", f"{name}={lazy.argument}", is_certain=False)
    return named


def _from_percent(call: LogCall, message: Argument, operation: BinaryOperation) -> list[Fix]:
    """For a logger that fills `%` itself: the message stays, and only the values move."""
    template, right, inference = written_template(operation.left), operation.right, call.inference
    if template is None or template.holes or template.is_bytes or call.values:
        return []
    parsed = parse(template.text, Style.PERCENT)
    if parsed.error or not parsed.placeholders:
        return []
    items = right.fixed_items if isinstance(right, Display) and right.type is tuple else None
    if items is None and not parsed.named:
        if parsed.value_count > 1 or call.is_a(right, tuple):
            unpacked = f"*{right.text}" if isinstance(right, Attribute | Call | Display | Name) else f"*({right.text})"
            moved = [_Moved(unpacked, right.span, message)]
            fixes = _move_values(call, message, operation.left.text, moved, is_certain=False)
            return [] if call.signature.is_cached else fixes
        if _may_be_tuple(right, inference):
            return []
    values = [right] if items is None else items
    is_certain = all(effects.is_immutable(value, inference) for value in values)
    # A call that raises now would go on to lose its record quietly.
    is_miscounted = len(values) != (1 if parsed.named and items is None else parsed.value_count)
    pairs = zip([] if parsed.named else parsed.placeholders, values, strict=False)
    if is_miscounted or any(objection(Style.PERCENT, each, inference.evaluate(value)) for each, value in pairs):
        return []
    if call.signature.is_cached and not is_certain:
        return []
    # The logger applies the same `%`, only later. A value that is only said to be a number may fail there unseen.
    takes_anything = all(placeholder.conversion in "sra" for placeholder in parsed.placeholders)
    is_certain |= takes_anything and all(effects.has_lasting_text(value, inference) for value in values)
    moved = [_Moved(value.as_argument, value.span, message) for value in values]
    return _move_values(call, message, operation.left.text, moved, is_certain=is_certain)


def _may_be_tuple(value: Node, inference: Inference) -> bool:
    """`%` unpacks a tuple, and a logger doesn't."""
    is_usual = last_name(value.callee) == "size" if isinstance(value, Call) else last_name(value) in _USUALLY_TUPLES
    return is_usual or any(map(_is_tuple, possible_values(value, inference)))


def _is_tuple(value: Value) -> bool:
    if isinstance(value, Instance):
        return any(re.match(r"(?i)(?:\w+\.)*(?:named)?tuple\b", base.text) for base in value.definition.bases)
    return "namedtuple" in value.path if isinstance(value, External) else is_certainly((value,), tuple)


def _move_values(
    call: LogCall, message: Argument, text: str, moved: Sequence[_Moved], *, is_certain: bool
) -> list[Fix]:
    """Put the new message in place, with the values and their comments after it."""
    module = call.node.module
    replaced = message.value_span
    if module.source[replaced].startswith("(") and LINE_END.search(text):
        text = realigned(text, margin(module.source, replaced.start), module)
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
        comments = tuple(module.source[comment] for comment in stray if comment.start < following)
        stray = stray[len(comments) :]
        added.setdefault(value.after, []).append(NewArgument(value.text, comments, _starts_line(call, moved, index)))
    edits: list[Edit | None] = [Edit(replaced, text), *(by_position(call, message) if moved else ())]
    is_safe = is_certain and (not moved or (call.method.is_exact and not call.dialect.is_configurable))
    title = "Pass the values as lazy arguments" if moved else "Use a plain string"
    return repair(call.node, title, edits, add_after=added, is_safe=is_safe)


def _starts_line(call: LogCall, moved: Sequence[_Moved], index: int) -> bool:
    """Whether its author broke the line before the value. Values start a new line after a long message too."""
    source, origin = call.source, moved[index].origin
    quoted = [piece.literal.span for piece in call.template.pieces if piece.literal] or [origin]
    text = Span(quoted[0].start, quoted[-1].end)
    if index == 0:
        return bool(LINE_END.search(source[Span(text.start, max(text.end, origin.start))]))
    previous = moved[index - 1].origin
    return previous.start >= text.end and bool(LINE_END.search(source[Span(previous.end, origin.start)]))

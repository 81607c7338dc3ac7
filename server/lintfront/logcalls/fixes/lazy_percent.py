"""Rewriting `"..." % values` for a logger that fills `%` itself: the message stays, and only the values move."""

from __future__ import annotations

from lintfront.findings import Fix
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import as_argument
from lintfront.logcalls.fixes.moving import Moved, move_values
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.template import written_template
from lintfront.logcalls.value_types import is_certainly, objection
from lintfront.semantics.dataflow.effects import has_lasting_text, is_immutable
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin, External, Instance
from lintfront.semantics.source.syntax import (
    Argument,
    Attribute,
    BinaryOperation,
    Call,
    Display,
    Name,
    Node,
    Subscript,
    last_name,
)

_USUALLY_TUPLES = frozenset({"shape", "args", "version_info"})


def from_percent(call: LogCall, message: Argument, operation: BinaryOperation) -> list[Fix]:
    template, right, inference = written_template(operation.left), operation.right, call.inference
    if template is None or template.holes or template.is_bytes or call.values:
        return []
    parsed = parse(template.text, Style.PERCENT)
    if parsed.error or not parsed.placeholders:
        return []
    items = right.fixed_items if isinstance(right, Display) and right.type is tuple else None
    if items is None and not parsed.named:
        if parsed.value_count > 1 or is_certainly(inference.evaluate(right), tuple):
            moved = [Moved(_unpacked(right), right.span, message)]
            fixes = move_values(call, message, operation.left.text, moved, is_certain=False)
            return [] if call.method.signature.is_cached else fixes
        if may_be_tuple(right, inference):
            return []
    values = [right] if items is None else items
    is_certain = all(is_immutable(value, inference) for value in values)
    # A call that raises now would go on to lose its record quietly.
    is_miscounted = len(values) != (1 if parsed.named and items is None else parsed.value_count)
    pairs = zip([] if parsed.named else parsed.placeholders, values, strict=False)
    if is_miscounted or any(objection(Style.PERCENT, each, inference.evaluate(value)) for each, value in pairs):
        return []
    if call.method.signature.is_cached and not is_certain:
        return []
    # The logger applies the same `%`, only later. A value that is only said to be a number may fail there unseen.
    takes_anything = all(placeholder.conversion in "sra" for placeholder in parsed.placeholders)
    is_certain |= takes_anything and all(has_lasting_text(value, inference) for value in values)
    moved = [Moved(as_argument(value), value.span, message) for value in values]
    return move_values(call, message, operation.left.text, moved, is_certain=is_certain)


def may_be_tuple(value: Node, inference: Inference) -> bool:
    """`%` unpacks a tuple, and a logger doesn't."""
    is_usual = last_name(value.callee) == "size" if isinstance(value, Call) else last_name(value) in _USUALLY_TUPLES
    return is_usual or any(map(_is_tuple, possible_values(value, inference)))


def _is_tuple(value: Value) -> bool:
    match value:
        case Builtin():
            return value.type is tuple
        case External():
            return "namedtuple" in value.path
        case Instance():
            return any(_is_tuple_class(base) for base in value.definition.bases)
    return False


def _is_tuple_class(base: Node) -> bool:
    named = base.callee if isinstance(base, Call) else base.owner if isinstance(base, Subscript) else base
    return last_name(named).lower() in ("tuple", "namedtuple")


def _unpacked(value: Node) -> str:
    return f"*{value.text}" if isinstance(value, Attribute | Call | Display | Name) else f"*({value.text})"

"""Messages that `%` or `.format` fills in before the logger gets them."""

from __future__ import annotations

from dataclasses import dataclass

from lintfront.logcalls import value_types
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.formats import Style, parse
from lintfront.semantics.strings import constant_text
from lintfront.semantics.syntax import Attribute, BinaryOperation, Call, Display
from lintfront.text import Span


@dataclass(frozen=True)
class Miscount:
    operation: str
    needed: int
    given: int
    span: Span


def miscount(call: LogCall) -> Miscount | None:
    """The numbers of placeholders and of values, if they evidently differ."""
    match call.arguments.message and call.arguments.message.value:
        case BinaryOperation(operator="%") as operation if (text := constant_text(operation.left)) is not None:
            parsed, right = parse(text, Style.PERCENT), operation.right
            given = _operand_count(call, operation, parsed.value_count)
            if given not in (None, parsed.value_count) and not (parsed.error or parsed.named):
                return Miscount("%", parsed.value_count, given or 0, right.span)
        case Call(callee=Attribute() as callee) as formatting if callee.member.text == "format":
            parsed = parse(constant_text(callee.owner) or "", Style.BRACE)
            given = len(formatting.positional)
            if parsed.value_count > given and not any(argument.stars for argument in formatting.arguments):
                return Miscount(".format", parsed.value_count, given, formatting.brackets)
    return None


def _operand_count(call: LogCall, operation: BinaryOperation, needed: int) -> int | None:
    right = operation.right
    if isinstance(right, Display) and right.type is tuple:
        return None if right.fixed_items is None else len(right.fixed_items)
    readings = value_types.evident_types(right, call.inference)
    if needed == 0:
        # Whatever it is, it is either dropped or refused.
        return None if value_types.is_certainly(readings, tuple, dict) else 1
    return 1 if value_types.is_certainly_not(readings, tuple) else None

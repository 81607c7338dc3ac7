"""Reading a `%` or a `.format` inside a message as a call of its own, so that the same rules check it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from lintfront.logcalls import messages
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.dialects import Dialect, Signature
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.template import HOLE, Template, formatted_text
from lintfront.logcalls.value_types import evident_types, is_certainly, is_certainly_not
from lintfront.semantics.source import scopes, search, surroundings
from lintfront.semantics.source.strings import Field
from lintfront.semantics.source.syntax import Argument, Attribute, BinaryOperation, Call, Display, Name, Node
from lintfront.text import Span

RAISES = "Python raises before the logger is called"
_PERCENT = Dialect("`%`", Style.PERCENT, {}, RAISES, always_formats=True)
_FORMAT = Dialect(
    "`.format`", Style.BRACE, {}, RAISES, always_formats=True, keywords_are_fields=True, ignores_surplus=True
)


def terms(message: Node) -> list[Node]:
    """The parts that `+` joins."""
    return message.terms() if isinstance(message, BinaryOperation) and message.operator == "+" else [message]


def fields(call: LogCall) -> Iterator[Field]:
    """Those of the f-strings that are written in the call."""
    for piece in call.template.pieces:
        if piece.literal and piece.hole and isinstance(piece.hole.field, Field):
            yield piece.hole.field


def operations(call: LogCall) -> Iterator[list[LogCall]]:
    """For each formatting operation in the call's message, a reading for each template that it may fill."""
    message = call.message
    for term in (term for side in messages.branches(message.value) for term in terms(side)) if message else ():
        if (text := formatted_text(term)) is None:
            continue
        templates = messages.templates(text, call.inference)
        if templates and not any(template.is_bytes or template.text == HOLE for template in templates):
            # In `"at %s" % shelf % aisle`, the first value is there to bring a placeholder for the second.
            if formatted_text(text):
                templates = [replace(template, may_hide_placeholders=True) for template in templates]
            yield [_reading(call, term, text, template) for template in templates]


def _reading(call: LogCall, operation: Node, text: Node, template: Template) -> LogCall:
    if isinstance(operation, BinaryOperation):
        dialect, values = _PERCENT, _operands(call, operation.right, template)
    else:
        dialect, values = _FORMAT, list(operation.arguments if isinstance(operation, Call) else ())
    method = replace(call.method, dialect=dialect, signature=Signature())
    return replace(call, method=method, arguments=(_argument(text), *values), template=template, is_eager=True)


def _operands(call: LogCall, right: Node, template: Template) -> list[Argument]:
    if isinstance(right, Display) and right.type is tuple and (items := right.fixed_items) is not None:
        return [_argument(item) for item in items]
    parsed, readings = parse(template.text, Style.PERCENT), evident_types(right, call.inference)
    if parsed.named or (parsed.error and "%(" in template.text):
        is_one_value = True
    elif parsed.placeholders:
        is_one_value = is_certainly_not(readings, tuple) or _has_other_methods(right)
    else:
        # Whatever else it is, it is either dropped or refused.
        is_one_value = not is_certainly(readings, tuple, dict)
    return [_argument(right, stars=0 if is_one_value else 1)]


def _has_other_methods(value: Node) -> bool:
    """Whether its function calls a method on the variable that no tuple has, and never binds it again."""
    variable = scopes.lookup(value.text, value) if isinstance(value, Name) else None
    if variable is None or not variable.is_local or variable.is_global or len(variable.bindings) != 1:
        return False
    since = Span(variable.bindings[0].end, value.span.start)
    users = (use.parent for use in search.mentions(value.module, value.text, since) if isinstance(use, Name))
    methods = (user.member.text for user in users if isinstance(user, Attribute) and surroundings.is_called(user))
    is_tested = surroundings.is_type_tested(value, variable.scope)
    return not is_tested and any(not name.startswith("_") and not hasattr(tuple, name) for name in methods)


def _argument(value: Node, stars: int = 0) -> Argument:
    return Argument(value, value.span, value.span, stars=stars)

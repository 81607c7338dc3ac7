from __future__ import annotations

from dataclasses import replace

from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.logcalls.call import LogCall, quoted
from lintfront.logcalls.fixes.rewording import prepend_format
from lintfront.logcalls.formats import Format, Style, parse
from lintfront.logcalls.template import HOLE, Hole, Piece, written_template
from lintfront.logcalls.value_types import evident_types, is_certainly, is_shown
from lintfront.semantics.dataflow import flow
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, BinaryOperation, Call, Name, Node, last_name

RULE = Rule(
    "LF011",
    "formatted-twice",
    """\
Data is built into a message that the logger then formats.

As soon as a call has an argument, or any keyword on loguru, the logger reads the finished text as a format. A `%` or
a brace in the data then makes it fail. The rule reports only data that may well hold one: an exception, a traceback,
text that is read from outside, text that the file shows to hold one, text that `+` puts after the placeholders, and for
braces a dict, a set or JSON.

```python
from loguru import logger

logger.error(f"weighing failed: {error}", crate=crate)  # before
logger.error("weighing failed: {}", error, crate=crate)  # after
```

| Fix | Safe |
|---|---|
| Pass the values as lazy arguments | no |
""",
)

_KEEPS_TEXT = frozenset({"decode", "strip", "lstrip", "rstrip", "lower", "upper"})
# What the standard library and the HTTP clients call the ways to get at text from outside.
_READERS = frozenset({"read", "readline", "read_text", "recv", "format_exc"})
_CALLS_FOR_TEXT = {Style.PERCENT: _READERS | {"quote", "urlencode"}, Style.BRACE: _READERS | {"json", "dumps"}}
_OUTPUT_ATTRIBUTES = frozenset({"stdout", "stderr", "text"})


def check(call: LogCall) -> Finding | None:
    if (parsed := call.format) is None or not call.template.holes or call.has_more_values:
        return None
    # With a spare value, the data may be what brings its placeholder.
    is_filled = parsed.value_count == len(call.values) or (call.style is Style.PERCENT and parsed.named)
    # `exc_info` alone is the defect of another rule.
    if not is_filled or (not call.values and call.keywords.keys() == {"exc_info"}):
        return None
    for piece in call.template.pieces:
        if piece.hole and (value := piece.hole.value) and _is_risky(call, piece, piece.hole, value):
            special, types = "a `%`" if call.style is Style.PERCENT else "a brace", evident_types(value, call.inference)
            is_sure = call.style is Style.BRACE and not call.values and is_certainly(types, dict) and is_shown(types)
            fault = f"{quoted(value.text)} becomes part of the format, so if it holds {special}"
            fixes = _pass_as_arguments(call)
            return RULE.finding(f"{fault}, {call.dialect.on_failure}", piece.span, fixes, is_error=is_sure)
    return None


def _is_risky(call: LogCall, piece: Piece, hole: Hole, value: Node) -> bool:
    if _is_free_text(value, call.style, call.inference):
        return True
    written = [v.literal for v in possible_values(value, call.inference) if isinstance(v, Builtin) and v.literal]
    if any(parse(constant_text(each) or "", call.style) != Format() for each in written):
        return True
    # The placeholders are all filled, so what `+` adds to them is data.
    is_appended = hole.field is None and piece is call.template.pieces[-1] and bool(call.values)
    return is_appended and not written and _is_from_elsewhere(value)


def _is_free_text(value: Node, style: Style, inference: Inference, depth: int = 0) -> bool:
    if isinstance(value, Call):
        name = last_name(value.callee)
        if name in _CALLS_FOR_TEXT[style]:
            return True
        if isinstance(value.callee, Attribute) and name in _KEEPS_TEXT:
            return _is_free_text(value.callee.owner, style, inference, depth)
        if name in ("str", "repr", "pformat") and value.arguments:
            return _is_free_text(value.arguments[0].value, style, inference, depth)
    if isinstance(value, Attribute) and value.member.text in _OUTPUT_ATTRIBUTES:
        return True
    readings = [each for each in inference.evaluate(value) if inference.is_something(each)]
    if readings and all(_shows_specials(each, style, value, inference) for each in readings):
        return True
    match scopes.bindings_of(value) if depth < 2 else ():
        case [scopes.Binding(origin=scopes.Assigned(value=Attribute() | Call() | Name() as assigned))]:
            return _is_free_text(assigned, style, inference, depth + 1)
    return False


def _shows_specials(value: Value, style: Style, node: Node, inference: Inference) -> bool:
    if flow.is_exception(value, inference):
        return True
    if style is not Style.BRACE or not isinstance(value, Builtin):
        return False
    if value.type in (list, tuple):
        items = possible_values(node, inference, depth=1)
        return any(isinstance(item, Builtin) and item.type in (dict, set) for item in items)
    return value.type in (dict, set)


def _is_from_elsewhere(value: Node) -> bool:
    """Not text that the code builds, and not the likes of `str(count)`."""
    if isinstance(value, Call) and isinstance(value.callee, Attribute) and value.callee.member.text in _KEEPS_TEXT:
        return _is_from_elsewhere(value.callee.owner)
    assigned = [b.origin.value for b in scopes.bindings_of(value) if isinstance(b.origin, scopes.Assigned)]
    made = (each for each in assigned if not (isinstance(each, Call) and last_name(each.callee) in _KEEPS_TEXT))
    return isinstance(value, Name) and not any(isinstance(each, Call | BinaryOperation) for each in made)


def _pass_as_arguments(call: LogCall) -> list[Fix]:
    from lintfront.logcalls.fixes.lazy import lazy_rewrite  # Most runs never need it, and start-up time counts.

    message = call.message
    if message is None or not call.can_change_arguments:
        return []
    if call.text == HOLE and not written_template(message.value) and call.signature.takes_values:
        return prepend_format(call)
    return [replace(fix, applicability=Applicability.UNSAFE) for fix in lazy_rewrite(call, message, is_data=True)]

from __future__ import annotations

import builtins
import re

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import prose, slips, value_types
from lintfront.logcalls.call import Given, LogCall
from lintfront.logcalls.dialects import STDLIB
from lintfront.logcalls.fixes.change import comma_for, repair
from lintfront.logcalls.fixes.escaping import appending, escape_prose, rewording
from lintfront.logcalls.fixes.joining import join_message
from lintfront.logcalls.formats import Format, Style
from lintfront.logcalls.template import HOLE, written_template
from lintfront.logcalls.wording import counted, quoted
from lintfront.semantics.dataflow.flow import is_exception
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Class, External
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, BinaryOperation, Call, Name, Node, String, last_name
from lintfront.text import Edit, Span

RULE = Rule(
    "LF002",
    "too-many-args",
    """\
A logging call has an argument that no placeholder takes.

Loggers don't join their arguments as `print` does. The standard library prints a traceback to stderr and loses the
record, structlog raises into the caller, and loguru logs the message without the value. A dict that is the only
argument is dropped without any error.

```python
logger.info("rows:", count)  # before
logger.info("rows: %s", count)  # after
```

| Fix | Safe |
|---|---|
| Correct a mistyped placeholder, such as `$s` | no |
| Append a placeholder for each argument | if the message has none yet, and they are plain data that it doesn't show |
| Put the values in an f-string, where the message is one or the file mostly logs with them | likewise |
| Put a format first, where the message is a number or an exception | no |
| Join a message that a stray comma split | if the arguments then fit |
| Remove the argument, which is the only fix where the line shows it already | no |
""",
    ruff_codes=("PLE1205", "F507", "F523"),
    pylint_names=("logging-too-many-args", "E1205"),
)

# These read the same in any quotes and in any style.
_PLAIN_WORDS = re.compile(r" *[-\w,.:=>|/()][-\w ,.:=>|/()]*")


def check(call: LogCall) -> Finding | None:
    return _past_signature(call) or _surplus(call)


def _past_signature(call: LogCall) -> Finding | None:
    signature = call.method.signature
    if signature.takes_values or not call.values:
        return None
    limit = len(signature.leading) + 1 + len(signature.trailing)
    return RULE.finding(
        f"`{call.method.name}` takes {counted(limit, 'positional argument')} at most, so the call raises TypeError",
        _span(call.values),
        is_error=True,
        fixes=_remove(call, call.values),
    )


def _surplus(call: LogCall) -> Finding | None:
    parsed, template = call.format, call.template
    if parsed is None or template is None or template.may_hide_placeholders:
        return None
    if parsed.named and not call.dialect.keywords_are_fields:
        return None
    # `"{} rows" if count else "no rows"` is sound where a spare argument does no harm.
    if call.is_one_branch and call.dialect.ignores_surplus:
        return None
    used = {placeholder.key for placeholder in parsed.placeholders}
    surplus = [given for index, given in enumerate(call.values) if index not in used]
    if not surplus:
        return None
    is_dict = len(call.values) == 1 and value_types.is_certainly(call.inference.evaluate(surplus[0].node), dict)
    # A lone dict is taken for named values, unless it is empty.
    is_dropped = call.dialect.ignores_surplus or (is_dict and call.mapping != {})
    outcome = "it is left out of the line" if is_dropped else call.dialect.on_failure
    return RULE.finding(
        f"{quoted(surplus[0].node.text)} has no placeholder, so {outcome}",
        _span(surplus),
        is_error=not (is_dropped or _may_be_dropped(call)),
        fixes=_fixes(call, parsed, surplus, is_dict=is_dict),
    )


def _may_be_dropped(call: LogCall) -> bool:
    """Whether the code shows that the only value may be a mapping."""
    is_alone = len(call.values) == 1 and call.mapping is None
    possible = possible_values(call.values[0].node, call.inference) if is_alone else ()
    return any(value_types.may_be_mapping(value, call.inference) for value in possible)


def _span(surplus: list[Given]) -> Span:
    return Span(surplus[0].span.start, surplus[-1].span.end)


def _fixes(call: LogCall, parsed: Format, surplus: list[Given], *, is_dict: bool) -> list[Fix]:
    if call.style is Style.PERCENT and any(prose.is_accidental(call.text, each) for each in parsed.placeholders):
        return escape_prose(call)
    mends = (rewording(call, "Correct the placeholder", edits) for edits in slips.positional(call.text, call.style))
    if mended := next(filter(None, mends), None) or join_message(call):
        return [*mended, *_append(call, parsed, surplus, is_safe=False), *_remove(call, surplus)]
    if all(_is_shown(call, given.node) for given in surplus):
        return _remove(call, surplus)
    is_leftover = all(_is_leftover(call, given.node) for given in surplus)
    is_plain = not (parsed.placeholders or parsed.escapes or is_dict or is_leftover) and call.can_change_arguments
    is_safe = is_plain and not _looks_unfinished(call) and not any(_is_option(call, given.node) for given in surplus)
    shown = _interleave(call, surplus) or _append(call, parsed, surplus, is_safe=is_safe) or _prepend(call)
    shown = shown or _append_operand(call, parsed, surplus)
    removed = _remove(call, surplus)
    return [*removed, *shown] if is_leftover else [*shown, *removed]


def _is_shown(call: LogCall, value: Node) -> bool:
    """Whether the line has the value already, or the exception that it is."""
    assert call.template
    shown = [*(hole.value for hole in call.template.holes if hole.value), *(node for _, node, _ in call.filled())]
    if isinstance(value, Name) and scopes.is_caught(value.text, value):
        return any(part.text in (value.text, "format_exc") for node in shown for part in node.walk())
    return _unconverted(value) in map(_unconverted, shown)


def _unconverted(value: Node) -> str:
    is_converted = isinstance(value, Call) and value.callee.text in ("str", "repr") and len(value.arguments) == 1
    return value.arguments[0].value.text if isinstance(value, Call) and is_converted else value.text


def _is_leftover(call: LogCall, value: Node) -> bool:
    """Whether the line is complete without it."""
    if _is_shown(call, value):
        return True
    # `warning("...", UserWarning)` was written as if for `warnings.warn`, and `info("...", "blue")` for a printer.
    if _is_class(value, call) or ((constant_text(value) or "").isalpha() and call.text != HOLE):
        return True
    shown = {_root(node) for _, node, _ in call.filled()} - {"self", ""}
    return _root(value) in shown and not _awaits_value(call)


def _is_option(call: LogCall, value: Node) -> bool:
    """Whether it may be meant for another parameter: a flag, a level, a stream, or a keyword of the logger's own."""
    if isinstance(value, String) or value.text in ("True", "False", "None") or _is_class(value, call):
        return True
    if isinstance(value, Attribute) and last_name(value).isupper():
        return True
    if any(isinstance(v, External) and v.path.startswith(("sys.", "logging.")) for v in call.inference.evaluate(value)):
        return True
    # `exception` shows it already, so its author may rather drop it.
    is_traced = call.method.name == "exception" and not _awaits_value(call)
    if is_traced and any(is_exception(each, call.inference) for each in call.inference.evaluate(value)):
        return True
    has_own_keywords = call.method.signature.keywords != STDLIB.methods["info"].keywords
    return has_own_keywords and call.style is Style.PERCENT and not _awaits_value(call)


def _is_class(value: Node, call: LogCall) -> bool:
    readings = call.inference.evaluate(value)
    is_builtin = isinstance(value, Name) and isinstance(getattr(builtins, value.text, None), type)
    return all(isinstance(each, Class) or (is_builtin and isinstance(each, External)) for each in readings)


def _root(value: Node) -> str:
    """`a` for `a.b.c()`."""
    while isinstance(value, Attribute | Call):
        value = value.owner if isinstance(value, Attribute) else value.callee
    return value.text if isinstance(value, Name) else ""


def _awaits_value(call: LogCall) -> bool:
    return call.text[-1:].isspace() or call.text.endswith((":", "="))


def _interleave(call: LogCall, surplus: list[Given]) -> list[Fix]:
    """In `info("moved", a, "to", b)`, the words belong in the message."""
    assert call.template
    texts = {given: text for given in surplus if _PLAIN_WORDS.fullmatch(text := constant_text(given.node) or "")}
    if not 0 < len(texts) < len(surplus) or surplus != call.values or not call.can_change_arguments:
        return []
    if any(given.argument.stars for given in surplus) or call.arguments.has_more_values:
        return []
    edit = appending(call, (texts.get(given, call.style.value).strip() for given in surplus))
    removed = [given.argument for given in texts]
    return repair(call.node, "Put the words in the message", [call.template.replacing(*edit)], remove=removed)


def _prepend(call: LogCall) -> list[Fix]:
    """In `error(exception, "while saving")` the message is only another value."""
    message = call.arguments.message
    if message is None or call.text != HOLE or not call.can_change_arguments or call.arguments.has_more_values:
        return []
    template = f'"{" ".join([call.style.value] * (len(call.values) + 1))}"'
    return repair(call.node, f"Put `{template}` before the values", [Edit.insert(message.span.start, f"{template}, ")])


def _append_operand(call: LogCall, parsed: Format, surplus: list[Given]) -> list[Fix]:
    """In `info("row " + name, count)` the last operand becomes a value too, since no string follows it."""
    message = call.arguments.message
    joined = message.value if message and call.can_change_arguments and not call.arguments.has_more_values else None
    if not (isinstance(joined, BinaryOperation) and joined.operator == "+" and message and message.span == joined.span):
        return []
    between, end = Span(joined.left.span.end, joined.right.span.start), len(call.text) - 1
    if parsed.placeholders or written_template(joined.right) or call.node.module.source[between].strip() != "+":
        return []
    assert call.template
    added = call.template.replacing(Span(end, end), " ".join([call.style.value] * (len(surplus) + 1)))
    return repair(call.node, "Pass the values with placeholders", [added, comma_for(call, between)])


def _looks_unfinished(call: LogCall) -> bool:
    """Whether a placeholder may be mistyped, as in `{name`, or the message was meant to be formatted differently."""
    message = call.arguments.message
    is_formatted_once = message is not None and isinstance(message.value, BinaryOperation | Call)
    return bool(re.search(r"[%{}]|[$&][sd]\b", call.text)) or (is_formatted_once and HOLE in call.text)


def _append(call: LogCall, parsed: Format, surplus: list[Given], *, is_safe: bool) -> list[Fix]:
    is_numbered = call.style is Style.BRACE and any(
        call.text[p.span.start + 1].isdecimal() for p in parsed.placeholders
    )
    if call.arguments.has_more_values:
        return []
    positions = [call.values.index(given) for given in surplus]
    is_reason = value_types.is_certainly(call.inference.evaluate(surplus[0].node), BaseException)
    separator = ": " if is_reason and call.text[-1:].isalnum() else " "
    edit = appending(call, (f"{{{at}}}" if is_numbered else call.style.value for at in positions), separator)
    return rewording(call, f"Append `{edit.text.strip()}` to the message", [edit], is_safe=is_safe)


def _remove(call: LogCall, surplus: list[Given]) -> list[Fix]:
    """Remove the arguments from the first spare one on, if no placeholder takes any of those."""
    arguments = call.arguments.after_message
    removed = arguments[arguments.index(surplus[0].argument) :]
    if not call.can_change_arguments or any(
        given.argument in removed and given not in surplus for given in call.values
    ):
        return []
    if surplus[0] not in call.arguments.placed_values:
        return []
    title = f"Remove {quoted(surplus[0].node.text)}" if len(removed) == 1 else "Remove the spare arguments"
    return repair(call.node, title, remove=removed)

from __future__ import annotations

import builtins
import re

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import prose, slips
from lintfront.logcalls.call import LogCall, quoted
from lintfront.logcalls.dialects import STDLIB
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.rewording import appending, escape_prose, join_message, prepend_format, rewording
from lintfront.logcalls.formats import Format, Style
from lintfront.logcalls.template import HOLE
from lintfront.logcalls.value_types import may_be_mapping
from lintfront.semantics.dataflow import flow
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Class, External
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Argument, Attribute, Call, Name, Node, String, last_name
from lintfront.text import Span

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

_CONVERSION = re.compile(r"^(?:str|repr)\((.*)\)$")


def check(call: LogCall) -> Finding | None:
    if call.values and not call.signature.takes_values:
        limit = len(call.signature.leading) + 1 + len(call.signature.trailing)
        fault = f"`{call.method.name}` takes {limit} positional argument{'s' * (limit > 1)} at most"
        span = Span(call.values[0].value_span.start, call.values[-1].value_span.end)
        return RULE.finding(f"{fault}, so the call raises TypeError", span, _remove(call, call.values), is_error=True)
    parsed, dialect = call.format, call.dialect
    if parsed is None or call.template.may_hide_placeholders or (parsed.named and not dialect.keywords_are_fields):
        return None
    used = {placeholder.key for placeholder in parsed.placeholders}
    surplus = [given for index, given in enumerate(call.values) if index not in used]
    # `"{} rows" if count else "no rows"` is sound where a spare argument does no harm.
    if not surplus or (call.is_one_branch and dialect.ignores_surplus):
        return None
    # A lone dict is taken for named values, unless it is empty.
    first, may_be_named = surplus[0].value, len(call.values) == 1 and call.mapping != {}
    is_dropped = dialect.ignores_surplus or (may_be_named and call.is_a(first, dict))
    possible = possible_values(first, call.inference) if may_be_named else ()
    is_error = not (is_dropped or any(may_be_mapping(value, call.inference) for value in possible))
    outcome = "it is left out of the line" if is_dropped else dialect.on_failure
    message = f"{quoted(first.text)} has no placeholder, so {outcome}"
    span = Span(surplus[0].value_span.start, surplus[-1].value_span.end)
    return RULE.finding(message, span, _fixes(call, parsed, surplus), is_error=is_error)


def _fixes(call: LogCall, parsed: Format, surplus: list[Argument]) -> list[Fix]:
    if call.style is Style.PERCENT and any(prose.is_accidental(call.text, each) for each in parsed.placeholders):
        return escape_prose(call)
    removed, values = _remove(call, surplus), [given.value for given in surplus]
    mends = (rewording(call, "Correct the placeholder", edits) for edits in slips.positional(call.text, call.style))
    if mended := next(filter(None, mends), None) or join_message(call):
        return [*mended, *_append(call, parsed, surplus, is_safe=False), *removed]
    if all(_is_shown(call, value) for value in values):
        return removed
    is_leftover = all(_is_leftover(call, value) for value in values)
    # A placeholder may be mistyped, as in `{name`, or the message was meant to be formatted differently.
    is_formatted_once = HOLE in call.text and call.message and not isinstance(call.message.value, String)
    is_plain = call.can_change_arguments and not (is_formatted_once or re.search(r"[%{}]|[$&][sd]\b", call.text))
    is_safe = is_plain and not is_leftover and not any(_is_option(call, value) for value in values)
    shown = _interleave(call, surplus) or _append(call, parsed, surplus, is_safe=is_safe) or prepend_format(call)
    return [*removed, *shown] if is_leftover else [*shown, *removed]


def _is_shown(call: LogCall, value: Node) -> bool:
    """Whether the line has the value already, or the exception that it is."""
    shown = [*call.template.values, *(node for _, node, _ in call.filled())]
    if scopes.is_caught(value):
        return any(part.text in (value.text, "format_exc") for node in shown for part in node.walk())
    return _CONVERSION.sub(r"\1", value.text) in {_CONVERSION.sub(r"\1", node.text) for node in shown}


def _is_leftover(call: LogCall, value: Node) -> bool:
    """Whether the line is complete without it."""
    # `warning("...", UserWarning)` was written as if for `warnings.warn`, and `info("...", "blue")` for a printer.
    is_word = (constant_text(value) or "").isalpha() and call.text != HOLE
    if is_word or _is_class(value, call) or _is_shown(call, value):
        return True
    shown = {_root(node) for _, node, _ in call.filled()} - {"self", ""}
    return _root(value) in shown and not _awaits_value(call)


def _is_option(call: LogCall, value: Node) -> bool:
    """Whether it may be meant for another parameter: a flag, a level, a stream, or a keyword of the logger's own."""
    if isinstance(value, String) or value.text in ("True", "False", "None") or _is_class(value, call):
        return True
    is_extra = len(call.values) == 1 and call.is_a(value, dict)
    if is_extra or (isinstance(value, Attribute) and last_name(value).isupper()):
        return True
    if any(isinstance(v, External) and v.path.startswith(("sys.", "logging.")) for v in call.inference.evaluate(value)):
        return True
    # `exception` shows it already, so its author may rather drop it.
    is_traced = call.method.name == "exception" and not _awaits_value(call)
    if is_traced and any(flow.is_exception(each, call.inference) for each in call.inference.evaluate(value)):
        return True
    has_own_keywords = call.signature.keywords != STDLIB.methods["info"].keywords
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


def _interleave(call: LogCall, surplus: list[Argument]) -> list[Fix]:
    """In `info("moved", a, "to", b)`, the words belong in the message."""
    texts = {given: text for given in surplus if _PLAIN_WORDS.fullmatch(text := constant_text(given.value) or "")}
    if not 0 < len(texts) < len(surplus) or surplus != call.values or not call.has_plain_values:
        return []
    edit = appending(call, (texts.get(given, call.style.value).strip() for given in surplus))
    return repair(call.node, "Put the words in the message", [call.template.replacing(*edit)], remove=list(texts))


def _append(call: LogCall, parsed: Format, surplus: list[Argument], *, is_safe: bool) -> list[Fix]:
    is_numbered = call.style is Style.BRACE and any(call.text[p.span.start + 1].isdecimal() for p in parsed.positional)
    added = (f"{{{call.values.index(given)}}}" if is_numbered else call.style.value for given in surplus)
    is_reason = call.is_a(surplus[0].value, BaseException) and call.text[-1:].isalnum()
    edit = appending(call, added, ": " if is_reason else " ")
    fixes = rewording(call, f"Append `{edit.text.strip()}` to the message", [edit], is_safe=is_safe)
    return [] if call.has_more_values else fixes


def _remove(call: LogCall, surplus: list[Argument]) -> list[Fix]:
    """Remove the arguments from the first spare one on, if no placeholder takes any of those."""
    removed = [argument for argument in call.after_message if argument.span >= surplus[0].span]
    is_taken = any(given.span >= surplus[0].span and given not in surplus for given in call.values)
    if is_taken or not call.can_change_arguments or surplus[0] not in call.placed_values:
        return []
    title = f"Remove {quoted(surplus[0].value.text)}" if len(removed) == 1 else "Remove the spare arguments"
    return repair(call.node, title, remove=removed)

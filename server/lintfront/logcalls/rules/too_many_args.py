from __future__ import annotations

import re

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import value_types
from lintfront.logcalls.call import Given, LogCall
from lintfront.logcalls.eager import miscount
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.escaping import appending, rewording
from lintfront.logcalls.formats import Format, Style, parse
from lintfront.logcalls.template import HOLE, written_template
from lintfront.logcalls.wording import counted, quoted
from lintfront.semantics.syntax import BinaryOperation, String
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
| Append a placeholder for each argument | if the message has none yet, and doesn't already show the value |
| Put a format first, where the message is a number or an exception | no |
| Join a message that a stray comma split | if the arguments then fit |
| Remove the argument | no |
""",
    ruff_codes=("PLE1205", "F507"),
    pylint_names=("logging-too-many-args", "E1205"),
)

_WARNING_CATEGORY = re.compile(r"[A-Z]\w*Warning|Warning")


def check(call: LogCall) -> Finding | None:
    return _past_signature(call) or _surplus(call) or _eager(call)


def _past_signature(call: LogCall) -> Finding | None:
    signature = call.method.signature
    if signature.takes_values or not call.values:
        return None
    limit = len(signature.leading) + 1 + len(signature.trailing)
    return RULE.finding(
        f"`{call.method.name}` takes {counted(limit, 'positional argument')} at most, so the call raises TypeError",
        _span(call.values),
        fixes=_remove(call, call.values),
    )


def _surplus(call: LogCall) -> Finding | None:
    parsed, template = call.format, call.template
    if parsed is None or template is None or template.may_hide_placeholders:
        return None
    if call.style is Style.PERCENT and parsed.named:
        return None
    # `"{} rows" if count else "no rows"` is sound where a spare argument does no harm.
    if call.is_one_branch and call.dialect.ignores_surplus:
        return None
    used = {placeholder.key for placeholder in parsed.placeholders}
    surplus = [given for index, given in enumerate(call.values) if index not in used]
    if not surplus:
        return None
    is_dict = len(call.values) == 1 and value_types.is_certainly(call.inference.evaluate(surplus[0].node), dict)
    outcome = "it is left out of the line" if call.dialect.ignores_surplus or is_dict else call.dialect.on_failure
    return RULE.finding(
        f"{quoted(surplus[0].node.text)} has no placeholder, so {outcome}",
        _span(surplus),
        fixes=_fixes(call, parsed, surplus, is_dict=is_dict),
    )


def _eager(call: LogCall) -> Finding | None:
    wrong = miscount(call)
    if wrong is None or wrong.given < wrong.needed:
        return None
    message = call.arguments.message
    assert message and isinstance(message.value, BinaryOperation)
    template = written_template(message.value.left)
    assert template
    end, added = len(template.text), " %s" * (wrong.given - wrong.needed)
    edit = template.replacing(Span(end, end), added.lstrip() if template.text[-1:].isspace() else added)
    return RULE.finding(
        f"The message takes {counted(wrong.needed, 'value')} and `%` gives it {wrong.given}, which raises before the "
        "logger is called",
        wrong.span,
        fixes=repair(call.node, "Append placeholders", [edit]),
    )


def _span(surplus: list[Given]) -> Span:
    return Span(surplus[0].span.start, surplus[-1].span.end)


def _fixes(call: LogCall, parsed: Format, surplus: list[Given], *, is_dict: bool) -> list[Fix]:
    assert call.template
    shown = {hole.value.text for hole in call.template.holes if hole.value}
    # `logger.warning("...", UserWarning)` was written as if for `warnings.warn`.
    is_redundant = all(given.node.text in shown or _WARNING_CATEGORY.fullmatch(given.node.text) for given in surplus)
    joined, removed = _join(call, parsed), _remove(call, surplus)
    is_plain = not (parsed.placeholders or parsed.escapes or is_dict or is_redundant or call.is_one_branch)
    appended = _append(call, parsed, surplus, is_safe=is_plain and not joined and not _looks_unfinished(call))
    return [*removed, *appended] if is_redundant else [*joined, *(appended or _prepend(call)), *removed]


def _prepend(call: LogCall) -> list[Fix]:
    """In `error(exception, "while saving")` the message is only another value."""
    message = call.arguments.message
    if message is None or call.text != HOLE or call.is_one_branch or call.arguments.has_more_values:
        return []
    template = f'"{" ".join([call.style.value] * (len(call.values) + 1))}"'
    return repair(call.node, f"Put `{template}` before the values", [Edit.insert(message.span.start, f"{template}, ")])


def _looks_unfinished(call: LogCall) -> bool:
    """Whether a placeholder may be mistyped, as in `$s` or `{name`, or the arguments may be meant as something else."""
    is_flag = all(given.node.text in ("True", "False") for given in call.values)
    return is_flag or bool(re.search(r"[%{}]|[$&][sd]\b", call.text))


def _append(call: LogCall, parsed: Format, surplus: list[Given], *, is_safe: bool) -> list[Fix]:
    is_numbered = call.style is Style.BRACE and any(
        call.text[p.span.start + 1].isdecimal() for p in parsed.placeholders
    )
    if call.arguments.has_more_values:
        return []
    positions = [call.values.index(given) for given in surplus]
    edit = appending(call, (f"{{{position}}}" if is_numbered else call.style.value for position in positions))
    # A brace in what an f-string has filled in would still make the call raise.
    is_safe = is_safe and not (call.style is Style.BRACE and HOLE in call.text)
    return rewording(call, f"Append `{edit.text.strip()}` to the message", [edit], is_safe=is_safe)


def _join(call: LogCall, parsed: Format) -> list[Fix]:
    message, second = call.arguments.message, call.values[0].argument
    if message is None or not all(isinstance(a.value, String) and a.span == a.value.span for a in (message, second)):
        return []
    continuation = written_template(second.value)
    assert continuation
    whole = parse(call.text + continuation.text, call.style)
    has_placeholders = len(whole.placeholders) > len(parsed.placeholders)
    is_sentence = call.text[-1:].isspace() or continuation.text[:1].isspace()
    if whole.error or whole.value_count != len(call.values) - 1 or not (has_placeholders or is_sentence):
        return []
    if whole.escapes and len(call.values) == 1:
        return []
    gap = call.node.module.source[Span(message.span.end, second.span.start)]
    comma = Span(message.span.end, message.span.end + 1)
    if not gap.startswith(","):
        return []
    is_safe = has_placeholders and is_sentence
    return repair(call.node, "Remove the comma that splits the message", [Edit(comma, "")], is_safe=is_safe)


def _remove(call: LogCall, surplus: list[Given]) -> list[Fix]:
    """Remove the arguments from the first spare one on, if no placeholder takes any of those."""
    arguments = call.arguments.after_message
    removed = arguments[arguments.index(surplus[0].argument) :]
    if call.is_one_branch or any(given.argument in removed and given not in surplus for given in call.values):
        return []
    if surplus[0] not in call.arguments.placed_values:
        return []
    title = f"Remove {quoted(surplus[0].node.text)}" if len(removed) == 1 else "Remove the spare arguments"
    return repair(call.node, title, remove=removed)

from __future__ import annotations

from itertools import pairwise

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import eager, messages
from lintfront.logcalls.call import LogCall, quoted, tuple_items
from lintfront.logcalls.fixes.change import comma_for_operator, repair, spread
from lintfront.logcalls.fixes.rewording import escape_prose, rewording
from lintfront.logcalls.formats import Format, Style, parse
from lintfront.logcalls.template import Template
from lintfront.semantics.source.strings import Chunk, literals
from lintfront.semantics.source.syntax import BinaryOperation, String
from lintfront.text import Edit

RULE = Rule(
    "LF001",
    "too-few-args",
    """\
A logging call has fewer arguments than its message has placeholders.

The standard library prints a traceback to stderr and loses the record; loguru and structlog raise into the caller.
Once a call has any argument, a `%` in prose counts too: `"100% done"` holds the placeholder `% d`. The rule also
reports a call that lacks its message or another required parameter, and a message that is formatted with too few
values before the logger gets it.

```python
logger.info("moved %s to %s", crate)  # before
logger.info("moved %s to %s", crate, dock)  # after
```

| Fix | Safe |
|---|---|
| Escape a `%` in prose | if it follows a number |
| Write a comma for a `%` that takes only the first value | no |
| Unpack a tuple, or drop its brackets | if its length is known |
| Name the placeholders after the keys of a dict | no |
| Add a comma that is missing between two strings | no |
""",
    ruff_codes=("PLE1206", "F507", "F524"),
    pylint_names=("logging-too-few-args", "E1206"),
)


def check(call: LogCall) -> Finding | None:
    parsed, given = call.format, len(call.values)
    if parsed is None or call.has_more_values or parsed.value_count <= given:
        return None
    first = next(p for p in parsed.placeholders if isinstance(p.key, int) and p.key >= given)
    fixes = escape_prose(call)
    if call.can_change_arguments:
        fixes += [*_unpack(call, parsed), *_name_placeholders(call, parsed), *_add_comma(call, parsed)]
    return call.finding(RULE, first.span, "has no argument", fixes)


def check_parameters(call: LogCall) -> Finding | None:
    signature = call.signature
    if any(argument.stars for argument in call.node.arguments):
        return None
    given = {*call.keywords, *signature.trailing[: len(call.after_message)]}
    missing = [f"`{name}`" for name in signature.required if name not in given]
    if signature.needs_message and call.message is None:
        missing.insert(0, "a level and a message" if signature.has_integer_level else "a message")
    if not missing:
        return None
    message = f"`{call.method.name}` needs {missing[0]}, so the call raises TypeError"
    return RULE.finding(message, call.node.brackets, is_error=True)


def check_precedence(call: LogCall) -> Finding | None:
    """In `"%s to %s" % a, b`, the `%` gets only `a`."""
    operation = call.message.value if call.message and call.values and not call.has_more_values else None
    if not isinstance(operation, BinaryOperation) or operation.operator != "%" or not call.template:
        return None
    right, written = operation.right, next(iter(messages.templates(operation.left, call.inference)), Template())
    if tuple_items(right, call.inference) is not None or parse(call.text, call.style).placeholders:
        return None
    if parse(written.text, Style.PERCENT).value_count != len(call.values) + 1:
        return None
    fixes = comma_for_operator(call, "%")
    if fixes and call.style is not Style.PERCENT:
        edits = [Edit.insert(right.span.start, "("), Edit.insert(call.values[-1].span.end, ")")]
        fixes = repair(call.node, "Put brackets around the values", edits)
    message = f"`%` gets only {quoted(right.text)} of the values, so {eager.RAISES}"
    return RULE.finding(message, right.span, fixes, is_error=True)


def _unpack(call: LogCall, parsed: Format) -> list[Fix]:
    for given in call.values:
        items = tuple_items(given.value, call.inference)
        is_enough = len(call.values) - 1 + len(items) == parsed.value_count if items else len(call.values) == 1
        if is_enough and call.is_a(given.value, tuple, list) and not given.stars:
            return spread(call, given, items, is_safe=bool(items))
    return []


def _name_placeholders(call: LogCall, parsed: Format) -> list[Fix]:
    """A dict with one item for each placeholder fills them only by name."""
    keys = list(call.mapping or ())
    if call.style is not Style.PERCENT or len(keys) != len(parsed.placeholders) or not all(map(str.isidentifier, keys)):
        return []
    edits = [Edit.insert(p.span.start + 1, f"({key})") for p, key in zip(parsed.placeholders, keys, strict=True)]
    return rewording(call, "Name the placeholders after the dict's keys", edits)


def _add_comma(call: LogCall, parsed: Format) -> list[Fix]:
    """`"a %s %s" "b"` and `"b" "c"` are one argument each, where two were probably meant."""
    message = call.message
    if message is None or len(call.values) + 1 != parsed.value_count:
        return []
    for argument in reversed([message, *call.after_message]):
        if isinstance(argument.value, String) and argument.value_span == argument.value.span and not argument.keyword:
            for first, second in list(pairwise(literals(argument.value)))[-1:]:
                before, after = ("".join(p.value for p in s.parts if isinstance(p, Chunk)) for s in (first, second))
                is_sentence = before[-1:].isspace() or after[:1].isspace()
                if not is_sentence and not any(parse(after, style).placeholders for style in Style):
                    return repair(call.node, "Add the missing comma", [Edit.insert(first.span.end, ",")])
    return []

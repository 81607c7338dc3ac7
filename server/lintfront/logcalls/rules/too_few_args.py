from __future__ import annotations

from itertools import pairwise

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import eager, messages, value_types
from lintfront.logcalls.call import LogCall, tuple_items
from lintfront.logcalls.fixes.change import as_argument, comma_for, repair
from lintfront.logcalls.fixes.escaping import escape_prose, rewording
from lintfront.logcalls.fixes.new_argument import NewArgument
from lintfront.logcalls.formats import Format, Style, parse
from lintfront.logcalls.wording import quoted
from lintfront.semantics.source import search
from lintfront.semantics.source.strings import Chunk, literals
from lintfront.semantics.source.syntax import Argument, BinaryOperation, Display, Node, String
from lintfront.text import LINE_END, Edit, Span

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
    return _unfilled(call) or _missing_parameter(call)


def _unfilled(call: LogCall) -> Finding | None:
    parsed, count = call.format, len(call.values)
    if parsed is None or call.arguments.has_more_values or parsed.value_count <= count:
        return None
    first = next(p for p in parsed.placeholders if isinstance(p.key, int) and p.key >= count)
    fixes = [*escape_prose(call)]
    if call.can_change_arguments:
        fixes += [*_unpack(call, parsed), *_name_placeholders(call, parsed), *_add_comma(call, parsed)]
    return RULE.finding(
        f"{call.quote(first.span)} has no argument, so {call.dialect.on_failure}",
        call.span_of(first.span),
        is_error=True,
        fixes=fixes,
    )


def _missing_parameter(call: LogCall) -> Finding | None:
    arguments, signature = call.arguments, call.method.signature
    if any(argument.stars for argument in call.node.arguments):
        return None
    given = {*arguments.keywords, *signature.trailing[: len(arguments.after_message)]}
    missing = [f"`{name}`" for name in signature.required if name not in given]
    if signature.needs_message and arguments.message is None:
        missing.insert(0, "a level and a message" if signature.has_integer_level else "a message")
    if not missing:
        return None
    message = f"`{call.method.name}` needs {missing[0]}, so the call raises TypeError"
    return RULE.finding(message, call.node.brackets, is_error=True)


def check_precedence(call: LogCall) -> Finding | None:
    """In `"%s to %s" % a, b`, the `%` gets only `a`."""
    message = call.arguments.message
    operation = message.value if message and call.values and not call.arguments.has_more_values else None
    if not isinstance(operation, BinaryOperation) or operation.operator != "%" or call.template is None:
        return None
    left, right = operation.left, operation.right
    written = next(iter(messages.templates(left, call.inference)), None)
    if written is None or tuple_items(right, call.inference) is not None or parse(call.text, call.style).placeholders:
        return None
    if parse(written.text, Style.PERCENT).value_count != len(call.values) + 1:
        return None
    between = Span(left.span.end, right.span.start)
    if call.style is Style.PERCENT and call.node.module.source[between].strip() == "%":
        title, edits = "Write a comma for the `%`", [comma_for(call, between)]
    else:
        title = "Put brackets around the values"
        edits = [Edit.insert(right.span.start, "("), Edit.insert(call.values[-1].argument.span.end, ")")]
    is_plain = message is not None and message.span == operation.span and operation.span.end == right.span.end
    return RULE.finding(
        f"`%` gets only {quoted(right.text)} of the values, so {eager.RAISES}",
        right.span,
        is_error=True,
        fixes=repair(call.node, title, edits) if is_plain else [],
    )


def _unpack(call: LogCall, parsed: Format) -> list[Fix]:
    for given in call.values:
        items = tuple_items(given.node, call.inference)
        is_sequence = value_types.is_certainly(call.inference.evaluate(given.node), tuple, list)
        fits = len(call.values) - 1 + len(items) == parsed.value_count if items else len(call.values) == 1
        if is_sequence and fits and not given.argument.stars:
            if items and isinstance(given.node, Display) and not search.comments(call.node.module, given.span):
                return _drop_brackets(call, given.argument, items)
            star = Edit.insert(given.argument.span.start, "*")
            return repair(call.node, "Unpack the values with `*`", [star], is_safe=bool(items))
    return []


def _drop_brackets(call: LogCall, argument: Argument, items: list[Node]) -> list[Fix]:
    title, listed = "Remove the brackets around the values", call.arguments.listed
    if not LINE_END.search(call.node.module.source[argument.span]):
        return repair(call.node, title, [Edit(argument.span, ", ".join(map(as_argument, items)))], is_safe=True)
    added = {listed[listed.index(argument) - 1]: [NewArgument(as_argument(item)) for item in items]}
    return repair(call.node, title, add_after=added, remove=[argument], is_safe=True)


def _name_placeholders(call: LogCall, parsed: Format) -> list[Fix]:
    """A dict with one item for each placeholder fills them only by name."""
    keys = list(call.mapping or ())
    if call.style is not Style.PERCENT or len(keys) != len(parsed.placeholders) or not all(map(str.isidentifier, keys)):
        return []
    edits = [Edit.insert(p.span.start + 1, f"({key})") for p, key in zip(parsed.placeholders, keys, strict=True)]
    return rewording(call, "Name the placeholders after the dict's keys", edits)


def _add_comma(call: LogCall, parsed: Format) -> list[Fix]:
    """`"a %s %s" "b"` and `"b" "c"` are one argument each, where two were probably meant."""
    message = call.arguments.message
    if message is None or len(call.values) + 1 != parsed.value_count:
        return []
    for argument in reversed([message, *call.arguments.after_message]):
        if isinstance(argument.value, String) and argument.value_span == argument.value.span and not argument.keyword:
            for first, second in list(pairwise(literals(argument.value)))[-1:]:
                before, after = ("".join(p.value for p in s.parts if isinstance(p, Chunk)) for s in (first, second))
                is_sentence = before[-1:].isspace() or after[:1].isspace()
                if not is_sentence and not any(parse(after, style).placeholders for style in Style):
                    return repair(call.node, "Add the missing comma", [Edit.insert(first.span.end, ",")])
    return []

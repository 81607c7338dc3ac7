from __future__ import annotations

import re

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import messages, prose
from lintfront.logcalls.call import LogCall, dict_items, tuple_items
from lintfront.logcalls.dialects import STDLIB
from lintfront.logcalls.fixes.change import as_argument, by_position, comma_for, dict_source, repair
from lintfront.logcalls.fixes.names import is_usable
from lintfront.logcalls.fixes.new_argument import NewArgument
from lintfront.logcalls.formats import Placeholder, Style, parse
from lintfront.logcalls.template import HOLE
from lintfront.semantics.dataflow import flow
from lintfront.semantics.dataflow.effects import is_pure
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.syntax import (
    Argument,
    Attribute,
    BinaryOperation,
    DictDisplay,
    Display,
    Name,
    Node,
    last_name,
)
from lintfront.text import Edit, Span

RULE = Rule(
    "LF007",
    "unfilled-placeholder",
    """\
A message has a placeholder, and the call has no arguments at all.

Nothing fails: the message isn't formatted, so the line shows `%s` where the value should be. Text that only looks
like a placeholder is left alone, such as `100% done`, `%Y-%m-%d`, `%20` in a URL, SQL, and `{}` for an empty dict, as
in `options={}`. So is a placeholder in a value that the message shows.

```python
logger.error("cannot open ledger %s")  # before
logger.error("cannot open ledger %s", ledger)  # after
```

| Fix | Safe |
|---|---|
| Pass the exception that was caught and never used, for a closing `: %s` | no |
| Pass the variables that named placeholders name | no |
| Write a comma for a `+` that adds the value | no |
| Pass the dict in `extra` to the message too, or remove the `**` before a dict | no |
| Unpack a tuple that holds the message and its values | no |
""",
    ruff_codes=("PLE1206",),
    pylint_names=("logging-too-few-args", "E1206"),
)


def check(call: LogCall) -> Finding | None:
    if call.template is None or not call.is_logged_as_written or not ("%" in call.text or "{" in call.text):
        return None
    if prose.is_about_syntax(call.text) or prose.is_sql(call.text):
        return None
    if not call.template.is_inline and not _is_only_a_message(call):
        return None
    placeholders, style = _percent(call), Style.PERCENT
    if not placeholders:
        placeholders, style = _braces(call), Style.BRACE
    if call.template.is_inline:
        # One that a value brings along is part of that value, as in a query that the line shows.
        placeholders = [each for each in placeholders if call.template.cut(each.span)[0].literal]
    if not placeholders:
        return None
    parsed, fixes = parse(call.text, style), []
    # With an argument, all of the text is read as a format, so the rest of it must hold no stray `%` or brace.
    if style is call.style and not parsed.error and len(parsed.placeholders) == len(placeholders):
        fixes = _pass_dict(call, placeholders) if parsed.named else _give_reason(call, placeholders)
        fixes = _comma_for_plus(call, placeholders) or fixes
    first = placeholders[0].span
    message = f"{call.quote(first)} has no argument, so it is logged as it stands"
    return RULE.finding(message, call.span_of(first), fixes=fixes)


def check_tuple(call: LogCall) -> Finding | None:
    """`info(("at %s", place))`: the message and its values are one argument."""
    message = call.arguments.message
    if (
        message is None
        or not call.is_logged_as_written
        or call.template
        or not isinstance(message.value, Display | Name)
    ):
        return None
    items = tuple_items(message.value, call.inference) or []
    template = next(iter(messages.templates(items[0], call.inference)), None) if len(items) > 1 else None
    if template is None or not _takes(template.text, len(items) - 1):
        return None
    parsed = parse(template.text, call.style)
    fits = not parsed.error and len(items) - 1 == (
        1 if parsed.named and call.style is Style.PERCENT else parsed.value_count
    )
    return RULE.finding(
        "The message and its values are one tuple, so it is logged as it stands",
        message.value.span,
        fixes=_unpack(call, message, items) if fits and not message.keyword else [],
    )


def _unpack(call: LogCall, message: Argument, items: list[Node]) -> list[Fix]:
    if not isinstance(message.value, Display):
        return repair(call.node, "Unpack it with `*`", [Edit.insert(message.span.start, "*")])
    if search.comments(call.node.module, message.span):
        return []
    first, *values = map(as_argument, items)
    added = {message: [NewArgument(value) for value in values]}
    return repair(call.node, "Remove the brackets", [Edit(message.span, first)], add_after=added)


def _takes(text: str, count: int) -> bool:
    meant = prose.percent_placeholders(text) or prose.brace_placeholders(text)
    return bool(meant) and count == (1 if isinstance(meant[0].key, str) else len(meant))


def _comma_for_plus(call: LogCall, placeholders: list[Placeholder]) -> list[Fix]:
    """In `"at %s" + place`, the last operand is the value."""
    message = call.arguments.message
    joined = message.value if message and call.method.signature.takes_values else None
    if not (isinstance(joined, BinaryOperation) and joined.operator == "+" and message and message.span == joined.span):
        return []
    if [placeholder.key for placeholder in placeholders] != [0] or call.text[placeholders[0].span.end :] != HOLE:
        return []
    between = Span(joined.left.span.end, joined.right.span.start)
    edit = comma_for(call, between) if call.node.module.source[between].strip() == "+" else None
    return repair(call.node, "Write a comma for the `+`", [edit])


def _pass_dict(call: LogCall, placeholders: list[Placeholder]) -> list[Fix]:
    message, keys = call.arguments.message, list(dict.fromkeys(str(each.key) for each in placeholders))
    # The logger takes the dict itself, not its items as keywords.
    if call.style is Style.PERCENT and call.arguments.has_more_keywords:
        last = call.arguments.listed[-1]
        unstarred = Edit(Span(last.span.start, last.value_span.start), "")
        return repair(call.node, "Remove the `**`", [unstarred if call.arguments.listed[-2] == message else None])
    if message is None or not call.can_change_arguments or not all(is_usable(key, call.node) for key in keys):
        return _pass_extra(call, placeholders)
    added = {message: [NewArgument(dict_source(call, zip(keys, keys, strict=True)))]}
    title = f"Pass {', '.join(f'`{key}`' for key in keys)} in a dict"
    return [*_pass_extra(call, placeholders), *repair(call.node, title, by_position(call, message), add_after=added)]


def _pass_extra(call: LogCall, placeholders: list[Placeholder]) -> list[Fix]:
    """`extra` goes to the record, not to the message."""
    extra, message = call.arguments.keywords.get("extra"), call.arguments.message
    items = dict_items(extra.value, call.inference) if extra else None
    if not (extra and items and message) or not is_pure(extra.value) or any(p.key not in items for p in placeholders):
        return []
    added = {message: [NewArgument(extra.value.text)]}
    return repair(call.node, "Pass the dict to the message too", by_position(call, message), add_after=added)


def _give_reason(call: LogCall, placeholders: list[Placeholder]) -> list[Fix]:
    """In a handler, a closing `: %s` is for the exception. Which value another placeholder lacks, no code shows."""
    message, handler, (start, end) = call.arguments.message, flow.handler_around(call.node), placeholders[0].span
    if not (message and handler) or end < len(call.text) or not call.text.endswith(": ", 0, start):
        return []
    if handler.name and handler.is_unused and call.can_change_arguments and call.method.signature.takes_values:
        added = {message: [NewArgument(handler.name)]}
        return repair(call.node, f"Pass `{handler.name}`", by_position(call, message), add_after=added)
    return []


def _percent(call: LogCall) -> list[Placeholder]:
    meant, parsed = prose.percent_placeholders(call.text), parse(call.text, Style.PERCENT)
    # Beside `%Y` or `%20`, a `%d` is part of a date format or a URL.
    if re.search(r"%[A-Za-z0-9]", _without(call.text, meant)):
        return []
    # A processor may fill named ones from keywords, and `%(asctime)s` is a formatter's own syntax.
    keywords = () if call.dialect.only_records_keywords or call.dialect.joins_values else call.arguments.keywords
    given = {*keywords, *(STDLIB.reserved_extras - {"name"})}
    if any(placeholder.key in given for placeholder in parsed.named):
        return []
    return [placeholder for placeholder in meant if not _was_escaped(call, placeholder)]


def _braces(call: LogCall) -> list[Placeholder]:
    fields = prose.brace_placeholders(call.text)
    if any(field.key for field in fields[:1]) or (len(fields) == 1 and _means_empty_dict(call, fields[0])):
        return []
    return [field for field in fields if isinstance(field.key, int) and not _was_escaped(call, field)]


def _means_empty_dict(call: LogCall, field: Placeholder) -> bool:
    """Whether a lone `{}` is a value that the message tells of. The code beside the call shows it, or the wording."""
    if call.text[slice(*field.span)] != "{}":
        return False
    if any(isinstance(node, DictDisplay) and node.pairs == [] for node in surroundings.neighbours(call.node)):
        return True
    # `options={}` is how Python writes it. On a logger that fills braces, the next words have to show that.
    before, after = call.text[: field.span.start], call.text[field.span.end :]
    is_keyword = re.search(r"\w=\Z", before) and (call.style is not Style.BRACE or re.match(r"\)|`| \w+ \w", after))
    return bool(is_keyword) or prose.names_a_value(call.text, field.span)


def _without(text: str, placeholders: list[Placeholder]) -> str:
    for placeholder in reversed(placeholders):
        text = f"{text[: placeholder.span.start]} {text[placeholder.span.end :]}"
    return text.replace("%%", "")


def _was_escaped(call: LogCall, placeholder: Placeholder) -> bool:
    """`f"{{}}"` and `"%%s" % ()` spell the characters out on purpose."""
    assert call.template
    first = call.template.cut(placeholder.span)[0]
    return first.text[0] in first.doubled


def _is_only_a_message(call: LogCall) -> bool:
    """Whether a constant is mentioned just once after it is defined. A template that is also used is logged as data."""
    message = call.arguments.message
    if message is None or not isinstance(message.value, Name | Attribute) or not last_name(message.value).isupper():
        return False
    return len(list(search.mentions(call.node.module, last_name(message.value)))) <= 2

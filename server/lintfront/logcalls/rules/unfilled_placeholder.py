from __future__ import annotations

import re

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import messages, prose
from lintfront.logcalls.call import LogCall, dict_items, tuple_items
from lintfront.logcalls.dialects import STDLIB
from lintfront.logcalls.fixes import change
from lintfront.logcalls.fixes.names import is_usable
from lintfront.logcalls.fixes.rewording import fits
from lintfront.logcalls.formats import Placeholder, Style, parse
from lintfront.logcalls.template import HOLE
from lintfront.semantics.dataflow import effects, flow
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.syntax import DictDisplay, Display, Name, last_name
from lintfront.text import Edit, apply_edits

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
    if not call.is_logged_as_written or not ("%" in call.text or "{" in call.text):
        return None
    is_inline = any(piece.literal for piece in call.template.pieces)
    if prose.is_about_syntax(call.text, or_query=True) or not (is_inline or _is_only_a_message(call)):
        return None
    placeholders, style = (percent, Style.PERCENT) if (percent := _percent(call)) else (_braces(call), Style.BRACE)
    # One that a value brings along is part of that value, as in a query that the line shows.
    placeholders = [each for each in placeholders if not is_inline or call.template.cut(each.span)[0].literal]
    if not placeholders:
        return None
    parsed, fixes = parse(call.text, style), []
    # With an argument, all of the text is read as a format, so the rest of it must hold no stray `%` or brace.
    if style is call.style and not parsed.error and len(parsed.placeholders) == len(placeholders):
        fixes = _pass_dict(call, placeholders) if parsed.named else _pass_last_value(call, placeholders[0])
    return call.finding(RULE, placeholders[0].span, "has no argument", fixes, "it is logged as it stands")


def check_tuple(call: LogCall) -> Finding | None:
    """`info(("at %s", place))`: the message and its values are one argument."""
    message = call.message
    if not (message and call.is_logged_as_written and isinstance(message.value, Display | Name)) or call.template:
        return None
    items = tuple_items(message.value, call.inference) or []
    text = next((each.text for each in messages.templates(items[0], call.inference)), "") if len(items) > 1 else ""
    meant = prose.percent_placeholders(text) or prose.brace_placeholders(text)
    if not meant or len(items) - 1 != (1 if isinstance(meant[0].key, str) else len(meant)):
        return None
    fixes = change.spread(call, message, items) if fits(call, text, len(items) - 1) and not message.keyword else []
    fault = "The message and its values are one tuple, so it is logged as it stands"
    return RULE.finding(fault, message.value.span, fixes)


def _pass_dict(call: LogCall, placeholders: list[Placeholder]) -> list[Fix]:
    keys = list(dict.fromkeys(str(each.key) for each in placeholders))
    # The logger takes the dict itself, not its items as keywords.
    if call.style is Style.PERCENT and call.has_more_keywords:
        edit = change.without_keyword(call.arguments[-1]) if call.arguments[-2] == call.message else None
        return change.repair(call.node, "Remove the `**`", [edit])
    fixes, extra = [], call.keywords.get("extra")
    # `extra` goes to the record, not to the message.
    if extra and effects.is_pure(extra.value) and set(keys) <= set(dict_items(extra.value, call.inference) or ()):
        fixes += change.pass_values(call, "Pass the dict to the message too", [extra.value.text])
    if all(is_usable(key, call.node) for key in keys):
        title = f"Pass {', '.join(f'`{key}`' for key in keys)} in a dict"
        fixes += change.pass_values(call, title, [change.dict_source(call, zip(keys, keys, strict=True))])
    return fixes


def _pass_last_value(call: LogCall, first: Placeholder) -> list[Fix]:
    """What `+` adds to a closing placeholder, or in a handler the exception. Any other value would be a guess."""
    before, after, handler = call.text[: first.span.start], call.text[first.span.end :], flow.handler_around(call.node)
    if after == HOLE and call.signature.takes_values:
        return change.comma_for_operator(call, "+")
    if handler and handler.name and handler.is_unused and before.endswith(": ") and not after:
        return change.pass_values(call, f"Pass `{handler.name}`", [handler.name])
    return []


def _percent(call: LogCall) -> list[Placeholder]:
    meant, parsed = prose.percent_placeholders(call.text), parse(call.text, Style.PERCENT)
    # Beside `%Y` or `%20`, a `%d` is part of a date format or a URL.
    if re.search(r"%[A-Za-z0-9]", apply_edits(call.text, (Edit(p.span, " ") for p in meant)).replace("%%", "")):
        return []
    # A processor may fill named ones from keywords, and `%(asctime)s` is a formatter's own syntax.
    keywords = () if call.dialect.only_records_keywords or call.dialect.joins_values else call.keywords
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
    is_at_hand = any(isinstance(node, DictDisplay) and node.pairs == [] for node in surroundings.neighbours(call.node))
    is_bare = call.text[slice(*field.span)] == "{}"
    return is_bare and (is_at_hand or prose.names_a_value(call.text, field.span, call.style))


def _was_escaped(call: LogCall, placeholder: Placeholder) -> bool:
    """`f"{{}}"` and `"%%s" % ()` spell the characters out on purpose."""
    first = call.template.cut(placeholder.span)[0]
    return first.text[0] in first.doubled


def _is_only_a_message(call: LogCall) -> bool:
    """Whether a constant is mentioned just once after it is defined. A template that is also used is logged as data."""
    name = last_name(call.message.value) if call.message else ""
    return name.isupper() and len(list(search.mentions(call.node.module, name))) <= 2

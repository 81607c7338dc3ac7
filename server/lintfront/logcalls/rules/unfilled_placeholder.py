from __future__ import annotations

import re

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import prose
from lintfront.logcalls.call import LogCall, dict_items
from lintfront.logcalls.dialects import STDLIB
from lintfront.logcalls.fixes.change import by_position, repair
from lintfront.logcalls.fixes.names import FILLER_WORDS, is_variable, pass_fitting_names
from lintfront.logcalls.fixes.new_argument import NewArgument
from lintfront.logcalls.formats import Placeholder, Style, parse
from lintfront.semantics import search
from lintfront.semantics.effects import is_pure
from lintfront.semantics.syntax import Attribute, Name, last_name
from lintfront.text import Span

RULE = Rule(
    "LF007",
    "unfilled-placeholder",
    """\
A message has a placeholder, and the call has no arguments at all.

Nothing fails: the message isn't formatted, so the line shows `%s` where the value should be. Text that only looks
like a placeholder is left alone, such as `100% done`, `%Y-%m-%d`, `%20` in a URL, SQL, and `{}` for an empty dict.

```python
logger.error("cannot open ledger %s")  # before
logger.error("cannot open ledger %s", ledger)  # after
```

| Fix | Safe |
|---|---|
| Pass a variable whose name matches the words around the placeholder | no |
| Pass the dict in `extra` to the message too | no |
| Remove a placeholder that trails a complete sentence | no |
""",
    ruff_codes=("PLE1206",),
    pylint_names=("logging-too-few-args", "E1206"),
)

_SQL_OR_ADVICE = re.compile(r"\b(?:SELECT|INSERT|UPDATE|DELETE|WHERE|LIKE|VALUES)\b|\b[Uu]se ['\"`]?[%{]|formatting")
_ABOUT_EMPTY_DICT = re.compile(
    r"(?i)empty|return|default|\busing\b|fall(?:ing|s)? ?back|instead|treat|assum|dict|json|\bor \{\}|\[\]|[=!]= ?\{\}"
)


def check(call: LogCall) -> Finding | None:
    if call.template is None or not call.is_logged_as_written or not ("%" in call.text or "{" in call.text):
        return None
    if prose.is_about_syntax(call.text) or _SQL_OR_ADVICE.search(call.text):
        return None
    if not call.template.is_inline and not _is_only_a_message(call):
        return None
    placeholders, style = _percent(call), Style.PERCENT
    if not placeholders:
        placeholders, style = _braces(call), Style.BRACE
    if not placeholders:
        return None
    parsed, fixes = parse(call.text, style), []
    # With an argument, all of the text is read as a format, so the rest of it must hold no stray `%` or brace.
    if style is call.style and not parsed.error and len(parsed.placeholders) == len(placeholders):
        fixes = _pass_extra(call, placeholders) if parsed.named else pass_fitting_names(call, placeholders)
    if len(placeholders) == 1:
        fixes += _drop_leftover(call, placeholders[0])
    first = placeholders[0].span
    message = f"{call.quote(first)} has no argument, so it is logged as it stands"
    return RULE.finding(message, call.span_of(first), fixes=fixes)


def _pass_extra(call: LogCall, placeholders: list[Placeholder]) -> list[Fix]:
    """`extra` goes to the record, not to the message."""
    extra, message = call.arguments.keywords.get("extra"), call.arguments.message
    items = dict_items(extra.value, call.inference) if extra else None
    if not (extra and items and message) or not is_pure(extra.value) or any(p.key not in items for p in placeholders):
        return []
    added = {message: [NewArgument(extra.value.text)]}
    return repair(call.node, "Pass the dict to the message too", by_position(call, message), add_after=added)


def _drop_leftover(call: LogCall, placeholder: Placeholder) -> list[Fix]:
    """Only where a whole sentence is left, and no variable in scope suggests what was meant."""
    assert call.template
    sentence = call.text[: placeholder.span.start].rstrip(": ")
    words = sentence.split()
    if placeholder.span.end < len(call.text) or len(words) < 2 or call.template.is_translated:
        return []
    if not words[-1].isalpha() or words[-1].lower() in FILLER_WORDS or is_variable(words[-1], call.node):
        return []
    edit = call.template.replacing(Span(len(sentence), placeholder.span.end), "")
    return repair(call.node, f"Remove {call.quote(placeholder.span)}", [edit])


def _percent(call: LogCall) -> list[Placeholder]:
    meant, parsed = prose.percent_placeholders(call.text), parse(call.text, Style.PERCENT)
    # Beside `%Y` or `%20`, a `%d` is part of a date format or a URL.
    if re.search(r"%[A-Za-z0-9]", _without(call.text, meant)):
        return []
    # A processor may fill named ones from keywords, and `%(asctime)s` is a formatter's own syntax.
    given = call.arguments.keywords.keys() | STDLIB.reserved_extras - {"name"}
    if any(placeholder.key in given for placeholder in parsed.named):
        return []
    return [placeholder for placeholder in meant if not _was_escaped(call, placeholder)]


def _braces(call: LogCall) -> list[Placeholder]:
    fields = prose.brace_placeholders(call.text)
    if _ABOUT_EMPTY_DICT.search(call.text) or any(field.key for field in fields[:1]):
        return []
    return [field for field in fields if isinstance(field.key, int) and not _was_escaped(call, field)]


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

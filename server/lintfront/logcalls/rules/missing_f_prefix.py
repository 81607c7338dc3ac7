from __future__ import annotations

import re
from collections.abc import Iterator

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import prose
from lintfront.logcalls.call import LogCall, quoted
from lintfront.logcalls.fixes.change import pass_values, repair
from lintfront.logcalls.fixes.names import is_variable
from lintfront.logcalls.formats import Style, percent_for
from lintfront.logcalls.template import HOLE
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import Literal
from lintfront.text import Edit, Span

RULE = Rule(
    "LF008",
    "missing-f-prefix",
    """\
A message names a variable in braces, but isn't an f-string.

The line shows the braces and the name instead of the value. The rule needs the variable to be in scope, and leaves
routes such as `/items/{id}` and shell variables such as `${HOME}` alone.

```python
logger.info("weighing at {depot}")  # before
logger.info(f"weighing at {depot}")  # after
```

| Fix | Safe |
|---|---|
| Add the `f`, or move it out of the quotes | no |
| Pass the values as lazy arguments | no |
""",
    ruff_codes=("RUF027",),
)

_NAME = r"[^\W\d]\w*"
_FIELD = re.compile(
    rf"""(?<!\{{)\{{(?P<value>(?P<root>{_NAME})(?:\.{_NAME}|\[[-\w'". ]+\]|\((?P<first>{_NAME})?[\w.'", \[\]]*\))*)"""
    r"""(?P<echo>=)?(?:!(?P<conversion>[rsa]))?(?::(?P<spec>[-+<>^#,_.%\w]+))?\}(?!\})"""
)
_Fields = dict[re.Match[str], Literal]
"""Each with the quotes that it stands in."""


def check(call: LogCall) -> Finding | None:
    if "{" not in call.text or _may_be_filled(call) or prose.is_about_syntax(call.text):
        return None
    fields = dict(_fields(call))
    if not fields or not all(_is_in_scope(call, field) for field in fields):
        return None
    variables = (scopes.lookup(field["root"], call.node) for field in fields)
    is_bound = all(variable is None or variable.is_always_bound for variable in variables)
    fixes = [*_add_prefix(call, fields), *_pass_lazily(call, fields)] if is_bound else []
    first = next(iter(fields))
    message = f"{quoted(first[0])} is logged as it stands, because the string has no `f` prefix"
    return RULE.finding(message, call.template.source_span(Span(*first.span())), fixes)


def _may_be_filled(call: LogCall) -> bool:
    if call.style is Style.BRACE:
        return not call.is_logged_as_written
    if call.style is Style.PLAIN and (call.dialect.fills_own_fields or call.keywords):
        return True
    # A formatter or a processor may fill fields from the record's other data.
    extra = call.keywords.get("extra")
    given = {*call.keywords, *re.findall(r"\w+", extra.value.text if extra else "")}
    return call.has_more_keywords or any(field["root"] in given for field in _FIELD.finditer(call.text))


def _fields(call: LogCall) -> Iterator[tuple[re.Match[str], Literal]]:
    for match in _FIELD.finditer(call.text):
        pieces = call.template.cut(Span(*match.span()))
        literal = pieces[0].literal
        is_plain = all(piece.literal == literal and "{" not in piece.doubled for piece in pieces)
        if literal and is_plain and not (literal.has_prefix("b") or prose.is_template_syntax(call.text, match.start())):
            yield match, literal


def _is_in_scope(call: LogCall, field: re.Match[str]) -> bool:
    root, first = field["root"], field["first"]
    if root != field["value"] and scopes.lookup(root, call.node):
        return True
    return is_variable(root, call.node) or bool(first and is_variable(first, call.node))


def _add_prefix(call: LogCall, fields: _Fields) -> list[Fix]:
    edits: list[Edit | None] = []
    for literal in dict.fromkeys(fields.values()):
        own = [field[0] for field in fields if fields[field] == literal]
        content = call.source[literal.content]
        is_only_fields = content.count("{") == content.count("}") == len(own) and all(text in content for text in own)
        prefix = Span(literal.span.start, literal.span.start + len(literal.prefix))
        can_prefix = is_only_fields and not any(literal.quote in text for text in own)
        edits.append(Edit(prefix, f"{literal.prefix.strip('uU')}f") if can_prefix else None)
        if content.startswith("f{"):
            edits.append(Edit(Span(literal.content.start, literal.content.start + 1), ""))
    return repair(call.node, "Add the `f` prefix", edits)


def _pass_lazily(call: LogCall, fields: _Fields) -> list[Fix]:
    is_exact = call.style is not Style.PLAIN and not (call.dialect.is_configurable or call.signature.is_cached)
    # Once there are arguments, the rest of the text is read as a format too, and so is what an f-string filled in.
    has_specials = not set(_FIELD.sub("", call.text)).isdisjoint(call.style.special_characters + HOLE)
    if not (is_exact and call.is_logged_as_written) or has_specials or any(field["echo"] for field in fields):
        return []
    edits = []
    for field in fields:
        conversion, spec = field["conversion"] or "", field["spec"] or ""
        as_braces = "{" + field[0][len(field["value"]) + 1 :]
        placeholder = percent_for(conversion, spec) if call.style is Style.PERCENT else as_braces
        edits.append(call.template.replacing(Span(*field.span()), placeholder) if placeholder else None)
    return pass_values(call, "Pass the values as lazy arguments", [field["value"] for field in fields], edits)

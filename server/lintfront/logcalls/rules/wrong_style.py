from __future__ import annotations

from collections.abc import Sequence

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls import prose
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import pass_values, repair
from lintfront.logcalls.fixes.names import field_names, is_out_of_order
from lintfront.logcalls.fixes.rewording import doubling, rewording
from lintfront.logcalls.formats import Placeholder, Style, brace_for, parse, percent_for
from lintfront.semantics.source import search
from lintfront.semantics.source.syntax import String
from lintfront.text import Edit, Span

RULE = Rule(
    "LF006",
    "wrong-style",
    """\
The placeholders are written for another logging library.

The standard library and structlog fill `%s`. loguru fills `{}`, and logs a `%s` as it stands, without the value.
Twisted and txaio fill `{name}` from keyword arguments, and take no positional ones. Twisted's older `log.msg`
and `log.err` fill nothing from positional arguments.

```python
logger.info("hive {} inspected", hive)  # before
logger.info("hive %s inspected", hive)  # after
```

| Fix | Safe |
|---|---|
| Convert the placeholders | if each has an exact counterpart, and the arguments stay as they are |
| Put the values in an f-string, where the file mostly logs with them | likewise |
| Fill the message before the call, where the logger fills nothing or lacks a spec such as `:,` | no |
""",
    ruff_codes=("PLE1205",),
    pylint_names=("logging-too-many-args",),
)


def check(call: LogCall) -> Finding | None:
    if call.dialect.joins_values and call.style is Style.PLAIN:
        return _never_filled(call)
    if call.style is Style.PLAIN or not call.values:
        return None
    if not call.signature.takes_values:
        return _needs_keywords(call)
    if call.style is Style.BRACE:
        return _percent_for_braces(call)
    return _braces_for_percent(call) if "{" in call.text else None


def check_keywords(call: LogCall) -> Finding | None:
    """`info("at {depot}", depot=depot)` is refused for its keyword, but the cause is the style."""
    keywords, is_recorded = call.keywords, call.dialect.only_records_keywords
    refused = {argument.keyword for argument in call.refused_keywords}
    if call.style is not Style.PERCENT or call.after_message or not (is_recorded or refused):
        return None
    fields, fixes = prose.brace_placeholders(call.text), []
    keys = [str(field.key) for field in fields]
    if not fields or not (keywords.keys() >= set(keys) if is_recorded else refused == set(keys)):
        return None
    if len(set(keys)) == len(keys) and (edits := [call.template.replacing(*e) for e in _to_percent(call, fields)]):
        moved = [keywords[key] for key in keys]
        values = [call.source[argument.value_span] for argument in moved]
        fixes = pass_values(call, "Use `%` placeholders and positional arguments", values, edits, remove=moved)
    outcome = "it is logged as it stands" if is_recorded else "the call raises TypeError for the keyword"
    return _finding(call, fields[0], outcome, fixes, is_error=not is_recorded)


def _never_filled(call: LogCall) -> Finding | None:
    after = call.after_message
    meant = prose.percent_placeholders(call.text) or prose.brace_placeholders(call.text)
    if not meant or not after or (len(after) > len(meant) and call.mapping is None):
        return None
    fault = f"`{call.method.name}` fills no placeholders, so {call.quote(meant[0].span)} is logged as it stands"
    return RULE.finding(fault, call.template.source_span(meant[0].span), _fill_first(call, meant))


def _fill_first(call: LogCall, meant: list[Placeholder]) -> list[Fix]:
    message, after = call.message, call.after_message
    if not (message and isinstance(message.value, String) and call.has_plain_values):
        return []
    between = Span(message.span.end, after[0].span.start)
    style = Style.PERCENT if call.text[meant[0].span.start] == "%" else Style.BRACE
    parsed = parse(call.text, style)
    if parsed.error or len(parsed.placeholders) != len(meant) or search.comments(call.node.module, between):
        return []
    if (style is Style.BRACE or not call.mapping) if parsed.named else len(after) != parsed.value_count:
        return []
    if style is Style.BRACE:
        opening, closing = ".format(", ")"
    else:
        opening, closing = (" % ", "") if parsed.named else (" % (", ",)" if len(after) == 1 else ")")
    edits = [Edit(between, opening), Edit.insert(after[-1].span.end, closing)]
    return repair(call.node, "Fill the message before the call", edits)


def _finding(call: LogCall, other: Placeholder, outcome: str, fixes: list[Fix], *, is_error: bool = False) -> Finding:
    own = call.style.value if call.signature.takes_values else "{name}"
    filler = call.dialect.name if call.is_eager else f"A {call.dialect.name} logger"
    message = f"{filler} fills `{own}`, not {call.quote(other.span)}, so {outcome}"
    return RULE.finding(message, call.template.source_span(other.span), fixes, is_error=is_error)


def _braces_for_percent(call: LogCall) -> Finding | None:
    own, fields = parse(call.text, Style.PERCENT), prose.brace_placeholders(call.text)
    meant, count = prose.percent_placeholders(call.text), len(call.values)
    # With enough `%` placeholders that were meant, the braces are text.
    has_own = own.value_count == count or (own.value_count > count and len(meant) == len(own.placeholders))
    if not fields or own.named or (has_own and not own.error):
        return None
    is_named = all(isinstance(field.key, str) for field in fields)
    if is_named and call.mapping is None and len(fields) + len(meant) != count:
        return None
    outcome = "the value is left out" if call.mapping else call.dialect.on_failure
    return _finding(call, fields[0], outcome, _use_percent(call, fields, meant) or _fill_first(call, fields))


def _use_percent(call: LogCall, fields: list[Placeholder], meant: list[Placeholder]) -> list[Fix]:
    in_order = sorted([*fields, *meant], key=lambda placeholder: placeholder.span)
    positions = [field.key for field in fields if isinstance(field.key, int)]
    if positions != [*range(len(positions))] or is_out_of_order(in_order, call):
        return []
    is_exact = all(not field.spec and isinstance(field.key, int) for field in fields)
    return rewording(call, "Use `%` placeholders", _to_percent(call, fields, meant), is_safe=is_exact)


def _to_percent(call: LogCall, fields: Sequence[Placeholder], kept: Sequence[Placeholder] = ()) -> list[Edit]:
    edits = []
    for field in fields:
        if field.lookup or (percent := percent_for(field.conversion, field.spec)) is None:
            return []
        is_keyed = call.mapping is not None and field.key in call.mapping
        edits.append(Edit(field.span, f"%({field.key}){percent[1:]}" if is_keyed else percent))
    taken = [placeholder.span for placeholder in (*fields, *kept)]
    edits += [Edit(escape, call.text[escape.start]) for escape in parse(call.text, Style.BRACE).escapes]
    for offset, character in enumerate(call.text if "%%" not in call.text else ""):
        if character == "%" and not any(span.contains(Span(offset, offset + 1)) for span in taken):
            edits.append(Edit(Span(offset, offset + 1), "%%"))
    return edits


def _percent_for_braces(call: LogCall) -> Finding | None:
    own, meant = parse(call.text, Style.BRACE), prose.percent_placeholders(call.text)
    if not meant or own.error or own.value_count >= len(call.values) or call.template.may_hide_placeholders:
        return None
    fields = [brace_for(p, f"0[{p.key}]" if isinstance(p.key, str) else "") for p in meant]
    edits = [Edit(p.span, field) for p, field in zip(meant, fields, strict=True) if field]
    edits += [Edit(escape, "%") for escape in parse(call.text, Style.PERCENT).escapes]
    texts = [field for field in own.named if field.key not in call.field_names]
    edits += doubling(call, (offset for field in texts for offset in (field.span.start, field.span.end - 1)))
    is_exact = all(isinstance(p.key, int) and p.conversion in "srd" and not p.spec for p in meant)
    fixes = rewording(call, "Use `{}` placeholders", edits, is_safe=is_exact) if all(fields) else []
    return _finding(call, meant[0], "it is logged as it stands, without the value", fixes)


def _needs_keywords(call: LogCall) -> Finding | None:
    percent = prose.percent_placeholders(call.text)
    unnamed = percent or parse(call.text, Style.BRACE).positional
    if not unnamed:
        return None
    fixes = []
    if len(unnamed) == len(call.values) and call.has_plain_values:
        names = field_names([given.value for given in call.values], call.keywords)
        edits: list[Edit | None] = []
        for placeholder, given, name in zip(unnamed, call.values, names, strict=True):
            rest = call.text[placeholder.span.start + 1 : placeholder.span.end].lstrip("0123456789")
            field = brace_for(placeholder, name) if percent else f"{{{name}{rest}"
            edits += [call.template.replacing(placeholder.span, field) if field else None]
            edits += [Edit.insert(given.span.start, f"{name}=")]
        fixes = repair(call.node, "Name the placeholders and pass keywords", edits)
    return _finding(call, unnamed[0], "the call raises TypeError", fixes, is_error=True)

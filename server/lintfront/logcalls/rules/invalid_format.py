from __future__ import annotations

import re

from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.logcalls import eager, markup, slips
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.conversions import brace_options
from lintfront.logcalls.fixes.escaping import escape_prose, mend_keys, restore_letters, rewording
from lintfront.logcalls.fixes.names import nearest
from lintfront.logcalls.formats import FormatError, Style, spec_span
from lintfront.semantics.inferring.values import External, Instance
from lintfront.semantics.source.syntax import Node
from lintfront.text import Edit, Span

RULE = Rule(
    "LF003",
    "invalid-format",
    """\
The message of a logging call isn't a valid format string.

A message is formatted as soon as the call has arguments, and from then on every `%`, or every brace for loguru and
Twisted, must start a placeholder or be doubled. C's `%lld` and `%zu`, Go's `%v` and `%1$s` don't exist in Python.
The rule also reports a placeholder that is valid only by accident: `%(pier) for` holds `%(pier) f`, and `%s(name)s`
shows the whole dict. So it does a bad colour tag after loguru's `opt(colors=True)`.

```python
logger.info("disk is at %d%", used)  # before
logger.info("disk is at %d%%", used)  # after
```

| Fix | Safe |
|---|---|
| Escape the `%` | if it follows a number, and the arguments then fit |
| Double the braces, or remove a spare one | no |
| Correct the placeholder or the tag | no |
""",
    ruff_codes=("PLE1205", "PLE1206", "F501", "F509", "F521", "F525"),
    pylint_names=("logging-unsupported-format", "logging-format-truncated", "E1200", "E1201"),
)

# `%` has these conversions, and `format` has not.
_PERCENT_ONLY_SPEC = re.compile(r"[<>^]?[0-9]*[ir]")
# What a mistaken placeholder looks like, and what was meant. The first that matches is used.
_CORRECTIONS = [
    (re.compile(pattern), meant)
    for pattern, meant in (
        (r"%[1-9]\$([sdf])", r"%\1"),
        (r"%([-0-9]*)(?:ll|hh|z|j|t|I64)([diuxXo])", r"%\1\2"),
        (r"%[,'_]([-0-9.]*[df])", r"%\1"),
        (r"%([-0-9.]*)D", r"%\1d"),
        (r"%([-0-9]*)[A-Za-z](?![A-Za-z])", r"%\1s"),
        (r"%([0-9]*\.[0-9]+)(?![0-9A-Za-z])", r"%\1f"),
        (r"(?<![0-9])%(?![\w%])", "%s"),
    )
]


def check(call: LogCall) -> Finding | None:
    if call.format is None:
        return None
    error = call.format.error or _text_as_field(call)
    if error is None:
        return _misplaced_key(call) or _percent_only_spec(call)
    guesses = _likeliest_first(escape_prose(call), _correct(call, error))
    return RULE.finding(
        f"{call.quote(error.span)} isn't a valid placeholder ({error.reason}), so {call.dialect.on_failure}",
        call.span_of(error.span),
        is_error=True,
        fixes=[*mend_keys(call), *_drop_spare_brace(call, error), *guesses],
    )


def check_letters(call: LogCall) -> Finding | None:
    """A placeholder that takes its letter from the next word, in a message that otherwise fits its arguments."""
    swallowing = slips.swallowing(call.text, call.format) if call.format and call.style is Style.PERCENT else []
    if not swallowing:
        return None
    span = swallowing[0].span
    return RULE.finding(
        f"{call.quote(span)} is read as one placeholder, so the line is garbled or fails to format",
        call.span_of(span),
        fixes=restore_letters(call),
    )


def check_fields(call: LogCall) -> Finding | None:
    """The fields of an f-string."""
    for field in eager.fields(call):
        if _is_percent_only(field.spec, field.value, call):
            spec = spec_span(field.span, field.spec)
            meant = _spec_for(field.spec)
            return RULE.finding(
                f"`format` has no code `{field.spec[-1]}`, so {eager.RAISES}",
                spec,
                is_error=True,
                fixes=repair(call.node, f"Write `{meant}`", [None if field.conversion else Edit(spec, meant)]),
            )
    return None


def check_markup(call: LogCall) -> Finding | None:
    if call.template is None or not call.dialect.reads_markup:
        return None
    # Tags are looked for between the fields, so none can hold one.
    text = call.masked_text(" ")
    if (error := markup.first_error(text)) is None:
        return None
    name, end = text[error.span.start + 1 : error.span.end - 1], len(text)
    if name in markup.TAGS:
        fixes = repair(call.node, "Close the tag", [call.template.replacing(Span(end, end), "</>")])
    elif "</>" in text and (meant := nearest(name, sorted(markup.TAGS, reverse=name.islower()))):
        fixes = repair(call.node, f"Write `<{meant}>`", [call.template.replacing(error.span, f"<{meant}>")])
    else:
        fixes = []
    return RULE.finding(
        f"{call.quote(error.span)} is read as a colour tag and {error.reason}, so {call.dialect.on_failure}",
        call.span_of(error.span),
        is_error=True,
        fixes=fixes,
    )


def _misplaced_key(call: LogCall) -> Finding | None:
    """`%s(name)s` and `(name)s` are valid, and never show the value of that name."""
    if call.style is not Style.PERCENT or len(call.values) != 1 or call.format is None or "(" not in call.text:
        return None
    used = {placeholder.key for placeholder in call.format.named}
    spare = None if call.mapping is None else call.mapping.keys() - used
    slip = next(
        (edit for edit in slips.keyed(call.text, spare) if not call.text.startswith("%(", edit.span.start)), None
    )
    if slip is None:
        return None
    return RULE.finding(
        f"{call.quote(slip.span)} isn't a named placeholder, so the line doesn't show that value",
        call.span_of(slip.span),
        fixes=mend_keys(call),
    )


def _percent_only_spec(call: LogCall) -> Finding | None:
    for field, value, _ in call.filled() if call.style is Style.BRACE else ():
        if not field.lookup and _is_percent_only(field.spec, value, call):
            spec = spec_span(field.span, field.spec)
            meant = _spec_for(field.spec)
            return RULE.finding(
                f"`format` has no code `{field.spec[-1]}`, so {call.dialect.on_failure}",
                call.span_of(field.span),
                is_error=True,
                fixes=[] if field.conversion else rewording(call, f"Write `{meant}`", [Edit(spec, meant)]),
            )
    return None


def _is_percent_only(spec: str, value: Node, call: LogCall) -> bool:
    if not _PERCENT_ONLY_SPEC.fullmatch(spec):
        return False
    return not any(isinstance(reading, Instance | External) for reading in call.inference.evaluate(value))


def _spec_for(spec: str) -> str:
    return f":{spec[:-1]}d" if spec.endswith("i") else brace_options("r", spec[:-1])


def _likeliest_first(escaping: list[Fix], correcting: list[Fix]) -> list[Fix]:
    """With a spare argument, a lone `%` is more likely a placeholder that lacks its letter."""
    is_enough = all(fix.applicability is Applicability.SAFE for fix in escaping)
    return [*escaping, *correcting] if is_enough else [*correcting, *escaping]


def _text_as_field(call: LogCall) -> FormatError | None:
    """`{"ok": true}` is valid syntax, but no keyword can fill it."""
    assert call.format
    if call.style is Style.BRACE and not call.arguments.has_more_keywords:
        for field in call.format.named:
            if not str(field.key).removesuffix("()").isidentifier():
                return FormatError(field.span, "braces around text must be doubled")
    return None


def _drop_spare_brace(call: LogCall, error: FormatError) -> list[Fix]:
    start = error.span.start
    if call.style is not Style.BRACE or call.text[start - 1 : start + 1] != "}}":
        return []
    return rewording(call, "Remove the spare `}`", [Edit(Span(start, start + 1), "")])


def _correct(call: LogCall, error: FormatError) -> list[Fix]:
    for pattern, meant in _CORRECTIONS if call.style is Style.PERCENT else ():
        if mistake := pattern.match(call.text, error.span.start):
            corrected = mistake.expand(meant)
            return rewording(call, f"Write `{corrected}`", [Edit(Span(*mistake.span()), corrected)])
    return []

from __future__ import annotations

import re

from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.logcalls import eager, markup, slips
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import nearest
from lintfront.logcalls.fixes.rewording import escape_prose, mend_keys, restore_letters, rewording
from lintfront.logcalls.formats import Format, FormatError, Style, brace_options, spec_span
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
_CORRECTIONS = {
    r"%[1-9]\$([sdf])": r"%\1",
    r"%([-0-9]*)(?:ll|hh|z|j|t|I64)([diuxXo])": r"%\1\2",
    r"%[,'_]([-0-9.]*[df])": r"%\1",
    r"%([-0-9.]*)D": r"%\1d",
    r"%([-0-9]*)[A-Za-z](?![A-Za-z])": r"%\1s",
    r"%([0-9]*\.[0-9]+)(?![0-9A-Za-z])": r"%\1f",
    r"(?<![0-9])%(?![\w%])": "%s",
}


def check(call: LogCall) -> Finding | None:
    if call.format is None:
        return None
    if (error := call.format.error or _text_as_field(call, call.format)) is None:
        return _misplaced_key(call, call.format) or _percent_only_spec(call)
    escaping, correcting = escape_prose(call), _correct(call, error)
    # With a spare argument, a lone `%` is more likely a placeholder that lacks its letter.
    is_enough = all(fix.applicability is Applicability.SAFE for fix in escaping)
    guesses = [*escaping, *correcting] if is_enough else [*correcting, *escaping]
    return call.finding(RULE, error.span, f"isn't a valid placeholder ({error.reason})", [*mend_keys(call), *guesses])


def check_letters(call: LogCall) -> Finding | None:
    """A placeholder that takes its letter from the next word, in a message that otherwise fits its arguments."""
    if not (call.format and call.style is Style.PERCENT and (swallowing := slips.swallowing(call.text))):
        return None
    outcome = "the line is garbled or fails to format"
    return call.finding(RULE, swallowing[0].span, "is read as one placeholder", restore_letters(call), outcome)


def check_fields(call: LogCall) -> Finding | None:
    """The fields of an f-string."""
    for field in eager.fields(call):
        if meant := _meant_spec(field.spec, field.value, call):
            spec, fault = spec_span(field.span, field.spec), f"`format` has no code `{field.spec[-1]}`"
            fixes = repair(call.node, f"Write `{meant}`", [None if field.conversion else Edit(spec, meant)])
            return RULE.finding(f"{fault}, so {eager.RAISES}", spec, fixes, is_error=True)
    return None


def check_markup(call: LogCall) -> Finding | None:
    # Tags are looked for between the fields, so none can hold one.
    if not call.dialect.reads_markup or (error := markup.first_error(text := call.masked_text(" "))) is None:
        return None
    name, fixes = text[error.span.start + 1 : error.span.end - 1], []
    if name in markup.TAGS:
        fixes = repair(call.node, "Close the tag", [call.template.replacing(Span(len(text), len(text)), "</>")])
    elif "</>" in text and (meant := nearest(name, sorted(markup.TAGS, reverse=name.islower()))):
        fixes = repair(call.node, f"Write `<{meant}>`", [call.template.replacing(error.span, f"<{meant}>")])
    return call.finding(RULE, error.span, f"is read as a colour tag and {error.reason}", fixes)


def _misplaced_key(call: LogCall, parsed: Format) -> Finding | None:
    """`%s(name)s` and `(name)s` are valid, and never show the value of that name."""
    if call.style is not Style.PERCENT or len(call.values) != 1 or "(" not in call.text:
        return None
    spare = None if call.mapping is None else call.mapping.keys() - {placeholder.key for placeholder in parsed.named}
    for span, _ in slips.keyed(call.text, spare):
        if not call.text.startswith("%(", span.start):
            outcome = "the line doesn't show that value"
            return call.finding(RULE, span, "isn't a named placeholder", mend_keys(call), outcome)
    return None


def _percent_only_spec(call: LogCall) -> Finding | None:
    for field, value, _ in call.filled() if call.style is Style.BRACE else ():
        if not field.lookup and (meant := _meant_spec(field.spec, value, call)):
            edits = [] if field.conversion else [Edit(spec_span(field.span, field.spec), meant)]
            return call.finding(RULE, field.span, "has a code of `%` only", rewording(call, f"Write `{meant}`", edits))
    return None


def _meant_spec(spec: str, value: Node, call: LogCall) -> str | None:
    """For `:i` and `:r`, unless the value may read a spec in its own way."""
    if not _PERCENT_ONLY_SPEC.fullmatch(spec):
        return None
    if any(isinstance(reading, Instance | External) for reading in call.inference.evaluate(value)):
        return None
    return f":{spec[:-1]}d" if spec.endswith("i") else brace_options("r", spec[:-1])


def _text_as_field(call: LogCall, parsed: Format) -> FormatError | None:
    """`{"ok": true}` is valid syntax, but no keyword can fill it."""
    for field in parsed.named if call.style is Style.BRACE and not call.has_more_keywords else ():
        if not str(field.key).removesuffix("()").isidentifier():
            return FormatError(*field.span, "braces around text must be doubled")
    return None


def _correct(call: LogCall, error: FormatError) -> list[Fix]:
    start = error.span.start
    if call.style is Style.BRACE and call.text[start - 1 : start + 1] == "}}":
        return rewording(call, "Remove the spare `}`", [Edit(Span(start, start + 1), "")])
    for pattern, meant in _CORRECTIONS.items() if call.style is Style.PERCENT else ():
        if mistake := re.compile(pattern).match(call.text, start):
            corrected = mistake.expand(meant)
            return rewording(call, f"Write `{corrected}`", [Edit(Span(*mistake.span()), corrected)])
    return []

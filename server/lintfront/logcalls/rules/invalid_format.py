from __future__ import annotations

import re

from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.escaping import escape_prose, rewording
from lintfront.logcalls.formats import FormatError, Style
from lintfront.text import Edit, Span

RULE = Rule(
    "LF003",
    "invalid-format",
    """\
The message of a logging call isn't a valid format string.

A message is formatted as soon as the call has arguments, and from then on every `%`, or every brace for loguru and
Twisted, must start a placeholder or be doubled. C's `%lld` and `%zu`, Go's `%v` and `%1$s` don't exist in Python.

```python
logger.info("disk is at %d%", used)  # before
logger.info("disk is at %d%%", used)  # after
```

| Fix | Safe |
|---|---|
| Escape the `%` | if the arguments then fit |
| Double the braces, or remove a spare one | no |
| Complete or correct the conversion | no |
""",
    ruff_codes=("PLE1205", "PLE1206"),
    pylint_names=("logging-unsupported-format", "logging-format-truncated", "E1200", "E1201"),
)

# What a mistaken placeholder looks like, and what was meant. The first that matches is used.
_CORRECTIONS = [
    (re.compile(pattern), meant)
    for pattern, meant in (
        (r"%\((\w+)\)(?![A-Za-z])", r"%(\1)s"),
        (r"%\((\w+)(?![\w)])", r"%(\1)s"),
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
        return None
    fixes = [*_drop_spare_brace(call, error), *_likeliest_first(escape_prose(call), _correct(call, error))]
    return RULE.finding(
        f"{call.quote(error.span)} isn't a valid placeholder ({error.reason}), so {call.dialect.on_failure}",
        call.span_of(error.span),
        fixes=fixes,
    )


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

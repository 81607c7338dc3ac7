from __future__ import annotations

from dataclasses import replace

from lintfront.findings import Finding, Rule
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.formats import Style
from lintfront.logcalls.template import written_template
from lintfront.semantics.source.strings import literals
from lintfront.semantics.source.syntax import BinaryOperation, Call, Node, String

RULE = Rule(
    "LF101",
    "eager-message",
    """\
A message is formatted before the logger is called.

An f-string, `.format`, `%` or `+` does its work even when the level is off, and gives each record a different
message, so log tools can't group them. The rule is off by default. It is on where it is selected, and where ruff's
config enables the matching one of G001 to G004. Everywhere else the editor offers the fix as a refactoring.

```python
logger.info(f"{disk} is {share:.1f}% full")  # before
logger.info("%s is %.1f%% full", disk, share)  # after
```

The fix keeps the order and the number of evaluations. Where no placeholder is equivalent, as for `:,`, `:^8` and
dates, the formatting stays in the argument. So it does where the code shows a value that a placeholder would log
differently, and for a cached method such as vLLM's `info_once`, which would hash the value. Where no exact form
exists, there is no fix.

The fix is safe when every value is formatted as before, or is evidently one whose text can't change: a string, number,
boolean, None, exception, enum, path, date or `Decimal`. For an f-string or `.format`, an annotation of `str` or `int`
is enough only where the project requires Python 3.11, since enums format differently before that.
Otherwise it is unsafe, because these can differ:

| If the value is | Before | After |
|---|---|---|
| changed before a handler formats the record | its state at the call | its state later |
| of a class with its own `__format__`, such as a tensor of one element | `format(value)` | `str(value)` |
| a `Decimal` or a `Fraction` under `:.2f` | rounded exactly | rounded as a float |
| a boolean under `:>8` | `1` | `True` |
| a `str` enum or subclass after `+` | its characters | `str(value)` |
| a tuple after `%` | unpacked | one value |
| a text with placeholders, in a call that already has arguments | read as a format | logged as it is |
| one that fails to format | the call raises | the logger's own error handling |

It is also unsafe where the logger may be a subclass or a wrapper, and for structlog and Twisted, whose set-up decides
how arguments are filled in. A filter that reads `record.msg` sees the template instead of the finished text.
""",
    ruff_codes=("G001", "G002", "G003", "G004"),
    pylint_names=(
        *("logging-fstring-interpolation", "logging-format-interpolation", "logging-not-lazy"),
        *("W1201", "W1202", "W1203"),
    ),
)


def check(call: LogCall) -> Finding | None:
    message, signature = call.message, call.signature
    if message is None or call.style is Style.PLAIN or signature.reads_message or call.dialect.calls_values:
        return None
    if (form := _eager_form(message.value)) is None:
        return None
    from lintfront.logcalls.fixes.lazy import lazy_rewrite  # Most runs never need it, and start-up time counts.

    ruff_code, how = form
    fault = f"The message is formatted with {how} even when its level is off"
    return replace(RULE.finding(fault, message.value.span, lazy_rewrite(call, message)), ruff_code=ruff_code)


def _eager_form(message: Node) -> tuple[str, str] | None:
    if written_template(message) is None:
        return None
    match message:
        case Call():
            return "G001", "`.format`"
        case BinaryOperation():
            return ("G002", "`%`") if message.operator == "%" else ("G003", "`+`")
        case String() if any(literal.has_prefix("f") for literal in literals(message)):
            return "G004", "an f-string"
    return None

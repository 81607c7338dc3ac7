from __future__ import annotations

import re

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.formats import Style
from lintfront.semantics.dataflow import flow
from lintfront.semantics.source import surroundings
from lintfront.semantics.source.syntax import Attribute, Call, last_name
from lintfront.text import Edit, Span

RULE = Rule(
    "LF013",
    "no-active-exception",
    """\
A logging call asks for a traceback where no exception is being handled.

`exception(...)` and `exc_info=True` log the exception in flight, and without one the line ends in `NoneType: None`.
A function that is called from an `except` or a `finally`, anywhere in the project, is left alone. So is one that is
given an exception, or that a framework may call.

```python
if loaf.size != wanted:
    logger.exception("the loaf is the wrong size")  # before
    logger.error("the loaf is the wrong size")  # after
```

| Fix | Safe |
|---|---|
| Pass the exception that the `if` around the call has found | no |
| Use `error`, or remove the keyword | no |
""",
    ruff_codes=("LOG004", "LOG014"),
)

_EXCEPTION_TEST = re.compile(r"isinstance\(([\w.]+), \(?[\w., ]*(?:Error|Exception)\)?\)|([\w.]+\.exception\(\))")


def check(call: LogCall) -> Finding | None:
    # No call shows whether a method whose style is only guessed looks for an exception.
    finding = None if call.dialect.is_configurable and call.method.doubt else _by_method(call) or _by_keyword(call)
    return finding if finding and flow.is_outside_handlers(call.node, call.inference) else None


def _by_method(call: LogCall) -> Finding | None:
    callee, method = call.node.callee, call.method
    if method.name != "exception" or call.style is Style.PLAIN or not method.has_library_signature:
        return None
    # The exception may be passed along, where it need not be in flight.
    if "exc_info" in call.keywords or call.has_more_keywords or not isinstance(callee, Attribute):
        return None
    fixes = repair(call.node, "Use `error`", [Edit(callee.member.span, "error")])
    if (found := _found_exception(call)) and "exc_info" in (method.signature.keywords or ()) and call.node.arguments:
        added = {call.node.arguments[-1]: [f"exc_info={found}"]}
        fixes = [*repair(call.node, f"Pass `exc_info={found}`", add_after=added), *fixes]
    return _finding("`exception`", callee.member.span, fixes)


def _by_keyword(call: LogCall) -> Finding | None:
    """`exc_info=True`, or the same on the method that sets a call's options."""
    callee, option = call.node.callee, call.dialect.traceback_option
    argument = call.keywords.get("exc_info") if call.style is Style.PERCENT else None
    if option and isinstance(callee, Attribute) and isinstance(owner := callee.owner, Call):
        argument = owner.keyword(option[1]) if last_name(owner.callee) == option[0] else None
    if argument is None or argument.value.text not in ("True", "1"):
        return None
    fixes = repair(call.node, f"Remove `{argument.keyword}`", remove=[argument])
    if found := _found_exception(call):
        fixes = repair(call.node, f"Pass `{argument.keyword}={found}`", [Edit(argument.value.span, found)])
    return _finding(f"`{argument.keyword}`", argument.span, fixes)


def _found_exception(call: LogCall) -> str | None:
    """What the `if` around the call has found to be one, by `isinstance` or by asking a future."""
    test = surroundings.condition(call.node)
    found = _EXCEPTION_TEST.fullmatch(test.text) if test else None
    return found and (found[1] or found[2])


def _finding(asking: str, span: Span, fixes: list[Fix]) -> Finding:
    return RULE.finding(f"No exception is being handled here, so {asking} has no traceback to log", span, fixes)

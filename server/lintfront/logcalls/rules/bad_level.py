from __future__ import annotations

from lintfront.findings import Finding, Rule
from lintfront.logcalls import levels
from lintfront.logcalls.call import LogCall, span_in
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import nearest
from lintfront.logcalls.setup_calls import Level
from lintfront.logcalls.value_types import evident_types
from lintfront.logcalls.wording import quoted
from lintfront.semantics import search
from lintfront.semantics.inference import Inference
from lintfront.semantics.questions import Mentions
from lintfront.semantics.strings import constant_text, literals
from lintfront.semantics.syntax import Call, String, last_name
from lintfront.semantics.values import Builtin
from lintfront.text import Edit

RULE = Rule(
    "LF014",
    "bad-level",
    """\
A level is a function, or a name that no level has.

Level names are written in capitals, and `logging.error` is the function where `logging.ERROR` is the level. The rule
looks at `setLevel`, `isEnabledFor`, `basicConfig`, `disable` and `dictConfig`, and at loguru's `add` and `log`. A name
that the project may register with `addLevelName` is left alone.

```python
logger.setLevel("debug")  # before
logger.setLevel("DEBUG")  # after
```

| Fix | Safe |
|---|---|
| Write the name in capitals | yes |
| Correct the name, or use the level's constant | no |
""",
)

_MAX_FILES = 50


def check(call: LogCall) -> Finding | None:
    """For a `log` method that takes the level by name."""
    method, level = call.method, next(iter(call.node.positional), None)
    # A wrapper may turn the name into anything.
    is_own = method.name == "log" and method.is_exact and method.signature == call.dialect.methods.get("log")
    if not is_own or method.signature.has_integer_level or call.dialect.family not in levels.BY_NAME:
        return None
    if level is None or level.stars:
        return None
    return check_setting(call.node, Level(level.value, call.dialect), call.inference)


def check_setting(call: Call, level: Level, inference: Inference) -> Finding | None:
    value, span = level.value, span_in(call, level.value)
    is_here = span == value.span
    if levels.is_method(value, inference):
        message = f"{quoted(value.text)} is a function, not a level, so the call raises TypeError"
        return RULE.finding(message, span, fixes=levels.use_constant(call, value) if is_here else [])
    match evident_types(value, inference):
        case [Builtin(literal=written)] if (name := constant_text(written)) is not None:
            known = levels.BY_NAME[level.dialect.family]
        case _:
            return None
    if not level.takes_names:
        message = f"`{last_name(call.callee)}` takes a level as an integer, so the call raises TypeError"
        return RULE.finding(message, span, fixes=levels.use_constant(call, value))
    meant = None if name in known else nearest(name, sorted(known), 0.85)
    if meant is None or _may_be_registered(name, inference):
        return None
    fixes = []
    if is_here and isinstance(value, String) and len(literals(value)) == 1:
        edit = Edit(literals(value)[0].content, meant)
        fixes = repair(call, f"Write `{meant}`", [edit], is_safe=meant == name.upper())
    return RULE.finding(f"No level is called {quoted(name)}, so the call raises ValueError", span, fixes=fixes)


def _may_be_registered(name: str, inference: Inference) -> bool:
    if (modules := Mentions("addLevelName").modules(inference, most=_MAX_FILES)) is None:
        return True
    calls = (call for module in modules for call in search.calls_to(module, "addLevelName"))
    return any(constant_text(call.arguments[-1].value) in (None, name) for call in calls if call.arguments)

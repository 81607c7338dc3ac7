from __future__ import annotations

from lintfront.findings import Finding, Fix, Rule
from lintfront.logcalls.call import LogCall, quoted, span_in
from lintfront.logcalls.dialects import LOGURU, SEVERITIES, STDLIB, Dialect
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import nearest
from lintfront.logcalls.loggers.patches import Patches
from lintfront.logcalls.loggers.values import Method
from lintfront.logcalls.value_types import evident_types
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import scopes
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.strings import constant_text, literals
from lintfront.semantics.source.syntax import Attribute, Call, Node, String, last_name
from lintfront.text import Edit

RULE = Rule(
    "LF014",
    "bad-level",
    """\
A level is a function, or a name that no level has.

Level names are written in capitals, and `logging.error` is the function where `logging.ERROR` is the level. The rule
looks at `setLevel`, `isEnabledFor`, `basicConfig`, `disable` and `dictConfig`, and at loguru's `add` and `log`. A name
that the project may register, with `addLevelName` or loguru's `level`, is left alone.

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

_NAMES = frozenset({"CRITICAL", "FATAL", "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "NOTSET"})
_BY_NAME = {
    STDLIB.family: _NAMES,
    LOGURU.family: frozenset(map(str.upper, LOGURU.methods.keys() - {"log", "exception"})),
}
"""The levels of each family of loggers that takes them by name."""


def check(call: LogCall) -> Finding | None:
    """For a `log` method that takes the level by name."""
    method, level = call.method, next(iter(call.node.positional), None)
    # A wrapper may turn the name into anything.
    is_own = method.name == "log" and method.is_exact and method.has_library_signature
    if not (is_own and level) or level.stars or call.signature.has_integer_level or call.dialect.family not in _BY_NAME:
        return None
    return check_setting(call.node, level.value, call.dialect, call.inference)


def check_setting(call: Call, level: Node, dialect: Dialect, inference: Inference) -> Finding | None:
    span = span_in(call, level)
    if is_method(level, inference):
        message = f"{quoted(level.text)} is a function, not a level, so the call raises TypeError"
        return RULE.finding(message, span, use_constant(call, level) if span == level.span else [], is_error=True)
    match evident_types(level, inference):
        case [Builtin(literal=written)] if (name := constant_text(written)) is not None:
            known = _BY_NAME[dialect.family]
        case _:
            return None
    if last_name(call.callee) == "isEnabledFor":
        message = "`isEnabledFor` takes a level as an integer, so the call raises TypeError"
        return RULE.finding(message, span, use_constant(call, level), is_error=True)
    if name in known or (meant := _meant(name, known)) is None:
        return None
    if Patches(inference, call.module.path).may_add_level(dialect.family, name):
        return None
    quotes = literals(level) if span == level.span and isinstance(level, String) else ()
    edit = Edit(quotes[0].content, meant) if len(quotes) == 1 else None
    fixes = repair(call, f"Write `{meant}`", [edit], is_safe=meant == name.upper())
    return RULE.finding(f"No level is called {quoted(name)}, so the call raises ValueError", span, fixes, is_error=True)


def is_method(level: Node, inference: Inference) -> bool:
    """`logging.error`, where `logging.ERROR` was meant."""
    readings = inference.evaluate(level) if isinstance(level, Attribute) and level.member.text.upper() in _NAMES else ()
    return bool(readings) and all(isinstance(value, Method) for value in readings)


def use_constant(call: Call, level: Node) -> list[Fix]:
    """A fix for a method or a text that names a level, if `logging` is imported."""
    name = (level.member.text if isinstance(level, Attribute) else constant_text(level) or "").upper()
    variable = scopes.lookup("logging", call) if name in _NAMES else None
    if variable is None or any(binding.origin != Import("logging") for binding in variable.bindings):
        return []
    return repair(call, f"Use `logging.{name}`", [Edit(level.span, f"logging.{name}")])


def _meant(name: str, known: frozenset[str]) -> str | None:
    """The level that is misspelt, quoted with its module or as a number, or called as another library calls it."""
    if meant := nearest(name.removeprefix("logging."), sorted(known), 0.85):
        return meant
    severity = int(name) if name.isdecimal() else SEVERITIES.get(name.lower()) if name.upper() in _NAMES else None
    same = (level for level, number in SEVERITIES.items() if number == severity)
    return next((level for level in map(str.upper, same) if level in known), None)

from __future__ import annotations

import re
from dataclasses import dataclass

from lintfront.findings import Finding, Rule
from lintfront.logcalls import levels
from lintfront.logcalls.call import LogCall, span_in
from lintfront.logcalls.dialects import SEVERITIES
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.names import nearest
from lintfront.logcalls.setup_calls import Level
from lintfront.logcalls.value_types import evident_types
from lintfront.logcalls.wording import quoted
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.questions import Question
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text, literals
from lintfront.semantics.source.syntax import Call, String, last_name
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
        return RULE.finding(message, span, is_error=True, fixes=levels.use_constant(call, value) if is_here else [])
    match evident_types(value, inference):
        case [Builtin(literal=written)] if (name := constant_text(written)) is not None:
            known = levels.BY_NAME[level.dialect.family]
        case _:
            return None
    if not level.takes_names:
        message = f"`{last_name(call.callee)}` takes a level as an integer, so the call raises TypeError"
        return RULE.finding(message, span, is_error=True, fixes=levels.use_constant(call, value))
    meant = None if name in known else _meant(name, known)
    if meant is None:
        return None
    added = _AddedLevels(*levels.ADDED_BY[level.dialect.family]).survey(inference).values()
    if any(name in names or None in names for names in added):
        return None
    fixes = []
    if is_here and isinstance(value, String) and len(literals(value)) == 1:
        edit = Edit(literals(value)[0].content, meant)
        fixes = repair(call, f"Write `{meant}`", [edit], is_safe=meant == name.upper())
    message = f"No level is called {quoted(name)}, so the call raises ValueError"
    return RULE.finding(message, span, is_error=True, fixes=fixes)


def _meant(name: str, known: frozenset[str]) -> str | None:
    """The level that is misspelt, quoted with its module or as a number, or called as another library calls it."""
    if meant := nearest(name.removeprefix("logging."), sorted(known), 0.85):
        return meant
    severity = int(name) if name.isdecimal() else SEVERITIES.get(name.lower()) if name.upper() in levels.NAMES else None
    same = (level for level, number in SEVERITIES.items() if number == severity)
    return next((level for level in map(str.upper, same) if level in known), None)


@dataclass(frozen=True)
class _AddedLevels(Question[frozenset[str | None]]):
    """The names that a file gives to levels of its own, with None for one that it computes."""

    function: str
    position: int

    def patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(rf"{self.function}\(")]

    def summarize(self, module: Module, inference: Inference) -> frozenset[str | None]:
        # With only a name, the call looks a level up.
        calls = (call for call in search.calls_to(module, self.function) if len(call.arguments) > 1)
        return frozenset(constant_text(call.arguments[self.position].value) for call in calls)

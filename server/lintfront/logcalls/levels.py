"""Values that stand where a level is wanted, and are none."""

from __future__ import annotations

from lintfront.findings import Fix
from lintfront.logcalls.dialects import LOGURU, STDLIB
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.loggers.values import Method
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.source import scopes
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, Node
from lintfront.text import Edit

NAMES = frozenset({"CRITICAL", "FATAL", "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "NOTSET"})
BY_NAME = {STDLIB.family: NAMES, LOGURU.family: frozenset(map(str.upper, LOGURU.methods.keys() - {"log", "exception"}))}
"""The levels of each family of loggers that takes them by name."""
ADDED_BY = {STDLIB.family: ("addLevelName", 1), LOGURU.family: ("level", 0)}
"""The function that gives it another level, and the position of the name beside the number."""


def is_method(level: Node, inference: Inference) -> bool:
    """`logging.error`, where `logging.ERROR` was meant."""
    readings = inference.evaluate(level) if isinstance(level, Attribute) and level.member.text.upper() in NAMES else ()
    return bool(readings) and all(isinstance(value, Method) for value in readings)


def use_constant(call: Call, level: Node) -> list[Fix]:
    """A fix for a method or a text that names a level, if `logging` is imported."""
    name = (level.member.text if isinstance(level, Attribute) else constant_text(level) or "").upper()
    variable = scopes.lookup("logging", call) if name in NAMES else None
    if variable is None or any(binding.origin != Import("logging") for binding in variable.bindings):
        return []
    return repair(call, f"Use `logging.{name}`", [Edit(level.span, f"logging.{name}")])

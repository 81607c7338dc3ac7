"""The standard loggers that a file imports. Ruff's logging rules see one only if `lint.logger-objects` names it."""

from __future__ import annotations

from lintfront.logcalls.candidates import possible_log_calls
from lintfront.logcalls.checker import CallChecker
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers.setting_names import imported_name
from lintfront.logcalls.loggers.values import Method
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.source import search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Attribute


def imported_loggers(module: Module, inference: Inference, checker: CallChecker) -> set[str]:
    found = set()
    for call in possible_log_calls(module, search.whole(module)):
        name = imported_name(call.callee.owner, inference) if isinstance(call.callee, Attribute) else None
        if name and name not in found and name.partition(".")[0] != "logging":
            methods = checker.identifier.identify(call).methods
            if methods and all(isinstance(each, Method) and _is_standard(each) for each in methods):
                found.add(name)
    return found


def _is_standard(method: Method) -> bool:
    """Ruff's advice would be wrong for a logger with braces, or one that joins its arguments."""
    return not method.doubt and method.dialect.style is Style.PERCENT and not method.dialect.joins_values

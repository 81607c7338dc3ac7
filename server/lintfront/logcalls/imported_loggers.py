"""The standard loggers that a file imports. Ruff's logging rules see one only if `lint.logger-objects` names it."""

from __future__ import annotations

from lintfront.logcalls.candidates import possible_log_calls
from lintfront.logcalls.checker import CallChecker
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers.values import Method
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Attribute, Name, Node


def imported_loggers(module: Module, inference: Inference, checker: CallChecker) -> set[str]:
    """By the names that ruff gives them: it goes by the import statement, and follows no re-export."""
    found = set()
    for call in possible_log_calls(module, search.whole(module)):
        name = _imported_name(call.callee.owner, inference) if isinstance(call.callee, Attribute) else None
        if name and name not in found and name.partition(".")[0] != "logging":
            methods = checker.identifier.identify(call).methods
            if methods and all(isinstance(each, Method) and _is_standard(each) for each in methods):
                found.add(name)
    return found


def _is_standard(method: Method) -> bool:
    """Ruff's advice would be wrong for a logger with braces, or one that joins its arguments."""
    return method.is_resolved and method.dialect.style is Style.PERCENT and not method.dialect.joins_values


def _imported_name(receiver: Node, inference: Inference) -> str | None:
    if isinstance(receiver, Attribute):
        owner = _imported_name(receiver.owner, inference)
        return owner and f"{owner}.{receiver.member.text}"
    variable = scopes.lookup(receiver.text, receiver) if isinstance(receiver, Name) else None
    match variable.bindings if variable else ():
        case [scopes.Binding(origin=Import(module, member))]:
            location = inference.program.locate(module, receiver.module.path) if module.startswith(".") else None
            absolute = location.name if location else module
            return None if absolute.startswith(".") else ".".join(filter(None, [absolute, member]))
    return None

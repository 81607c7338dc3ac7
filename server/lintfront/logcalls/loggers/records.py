"""Code that changes how the standard library's records become text."""

from __future__ import annotations

from lintfront.semantics.inferring.inference import ANYTHING, Inference, Value
from lintfront.semantics.inferring.values import Class, External, Function, Instance
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Attribute, Call, ClassDef, Definition, FunctionDef, Node

# The methods through which logging hands out a record, and the functions that install such code.
_RECORD_HOOKS = ("filter", "format", "formatMessage", "emit", "handle", "getMessage")
_INSTALLERS = ("addFilter", "setLogRecordFactory")


def reformatting(factory: Node, inference: Inference) -> Node | None:
    """Where a record factory, or a class that it makes, takes the filling of messages into its own hands."""
    made = list(inference.evaluate(factory))
    functions = [value.definition for value in made if isinstance(value, Function)]
    for call in (node for function in functions for node in function.body.walk() if isinstance(node, Call)):
        made += (value for value in inference.evaluate(call.callee) if isinstance(value, Class))
    classes = (
        base for value in made if isinstance(value, Class) for base in inference.classes.readable(value.definition)
    )
    records = [base for base in classes if is_record_class(Class(base), inference)]
    places = [*(change_of_filling(holder) for holder in (*functions, *records)), *map(own_filling, records)]
    return next(filter(None, places), None)


def is_record_class(value: Class, inference: Inference) -> bool:
    return External("logging.LogRecord") in inference.classes.lineage(value.definition)


def change_of_filling(code: Definition) -> Node | None:
    """Where it sets an attribute that decides how a record's message is filled."""
    names = ("args", "getMessage", "__class__")
    stores = (scopes.attribute_assignments(code.module, name, code.body.span) for name in names)
    return next((target for found in stores for target, _ in found), None)


def own_filling(record: ClassDef) -> FunctionDef | None:
    """The class's `getMessage`, if it reads the values itself, or never asks the base class to fill them in."""
    for method in (binding.origin for binding in scopes.members(record, "getMessage")):
        if isinstance(method, FunctionDef):
            module, body = method.module, method.body.span
            if any(search.mentions(module, "args", body)) or not any(search.calls_to(module, "getMessage", body)):
                return method
    return None


def brace_filling(module: Module, inference: Inference) -> Node | None:
    """Where it has `record.msg.format(*record.args)`."""
    for call in search.calls_to(module, "format") if any(search.mentions(module, "msg")) else ():
        messages = (part for part in call.callee.walk() if isinstance(part, Attribute) and part.member.text == "msg")
        if any(argument.stars for argument in call.arguments) and any(_is_record(m.owner, inference) for m in messages):
            return call
    return None


def _is_record(node: Node, inference: Inference) -> bool:
    readings = inference.evaluate(node)
    if any(_is_from_logging(value, inference) for value in readings):
        return True
    function, owner = search.enclosing_function(node), search.enclosing_class(node)
    if function is None or ANYTHING not in readings:
        return False
    installed = (a.value for name in _INSTALLERS for call in search.calls_to(node.module, name) for a in call.arguments)
    return (
        function.name in _RECORD_HOOKS
        or (owner is not None and _is_from_logging(Instance(owner), inference))
        or any(Function(function) in inference.evaluate(argument) for argument in installed)
    )


def _is_from_logging(value: Value, inference: Inference) -> bool:
    kinds = inference.classes.lineage(value.definition) if isinstance(value, Instance) else (value,)
    return any(isinstance(kind, External) and kind.path.startswith("logging.") for kind in kinds)

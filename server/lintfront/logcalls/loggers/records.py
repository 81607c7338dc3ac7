"""Code that changes how the standard library's records become text."""

from __future__ import annotations

from lintfront.semantics import scopes, search
from lintfront.semantics.inference import Inference
from lintfront.semantics.parsing import Module
from lintfront.semantics.syntax import Attribute, Call, Node, last_name
from lintfront.semantics.values import ANYTHING, Class, External, Function, Instance, Value

# The methods through which logging hands out a record, and the functions that install such code.
_RECORD_HOOKS = ("filter", "format", "formatMessage", "emit", "handle", "getMessage")
_INSTALLERS = ("addFilter", "setLogRecordFactory")


def may_reformat(factory: Node, inference: Inference) -> bool:
    """Whether a record factory may bring a `getMessage` of its own, or change the records' arguments."""
    defined = (value.definition for value in inference.evaluate(factory) if isinstance(value, Class | Function))
    return any(
        any(scopes.attribute_assignments(module, "args"))
        or not all(map(_is_called, search.mentions(module, "getMessage")))
        for module in {factory.module, *(definition.module for definition in defined)}
    )


def fills_braces(module: Module, inference: Inference) -> bool:
    """Whether it has `record.msg.format(*record.args)`."""
    for mention in search.mentions(module, "msg"):
        message = mention.parent if _is_call_of(mention.parent, "str") else mention
        call = message and message.parent and message.parent.parent
        is_filled = isinstance(call, Call) and _is_call_of(call, "format") and any(a.stars for a in call.arguments)
        if is_filled and isinstance(mention, Attribute) and _is_record(mention.owner, inference):
            return True
    return False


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


def _is_called(mention: Node) -> bool:
    return isinstance(call := mention.parent, Call) and call.callee == mention


def _is_call_of(node: Node | None, name: str) -> bool:
    return isinstance(node, Call) and last_name(node.callee) == name

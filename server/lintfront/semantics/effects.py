"""What evaluating an expression can do, and what can change its value afterwards."""

from __future__ import annotations

import re
from collections.abc import Iterable
from types import NoneType

from lintfront.semantics import scopes
from lintfront.semantics.inference import Inference
from lintfront.semantics.possible_values import possible_values
from lintfront.semantics.strings import constant_text
from lintfront.semantics.syntax import Attribute, Call, Constant, Effect, Name, Node, String
from lintfront.semantics.values import Builtin

_IMMUTABLE = (str, bytes, int, float, bool, NoneType)
_MUTABLE = (list, dict, set, bytearray)
_MUTATOR = re.compile(r"pop\w*|append\w*|add|clear|discard|extend|get_nowait|insert|remove|setdefault|sort|update")


def is_atom(node: Node) -> bool:
    """Whether evaluating it runs no code at all, so that it can be done twice or out of turn."""
    return isinstance(node, Name | Constant) or constant_text(node) is not None


def is_pure(node: Node) -> bool:
    """Whether it only reads. A property is taken to do no more than that."""
    return not any(isinstance(part, Effect) or _is_acting_call(part) for part in node.walk())


def is_immutable(node: Node, inference: Inference) -> bool:
    """Whether it is certainly a plain string, number, boolean or None."""
    readings = inference.evaluate(node)
    is_plain = all(isinstance(value, Builtin) and value.is_exact and value.type in _IMMUTABLE for value in readings)
    return bool(readings) and is_plain and (isinstance(node, Call | String) or not any(map(_is_shared, node.walk())))


def may_be_changed_by(node: Node, later: Iterable[Node], inference: Inference) -> bool:
    """Whether evaluating the later expressions may change its value, as `queue.pop()` does that of `queue`."""
    mention = re.compile(rf"(?<![\w.]){re.escape(node.text)}(?!\w)")
    calls = [part for value in later for part in value.walk() if _is_acting_call(part) and mention.search(part.text)]
    if any(re.match(rf"{mention.pattern}\.(?:{_MUTATOR.pattern})\(", call.text) for call in calls):
        return True
    possible = possible_values(node, inference) if calls else ()
    return any(isinstance(value, Builtin) and value.type in _MUTABLE for value in possible)


def _is_acting_call(node: Node) -> bool:
    return isinstance(node, Call) and node.callee.text != "len"


def _is_shared(node: Node) -> bool:
    """Other code may have put anything into an attribute or an outer variable."""
    variable = scopes.lookup(node.text, node) if isinstance(node, Name) else None
    return isinstance(node, Attribute) or (isinstance(node, Name) and not (variable and variable.is_local))

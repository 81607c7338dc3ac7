"""What evaluating an expression can do, and what can change its value afterwards."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from pathlib import PurePosixPath
from types import MappingProxyType, NoneType

from lintfront.semantics.dataflow.flow import is_exception
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin, External, Instance
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, Constant, Effect, Name, Node, String

_IMMUTABLE = (str, bytes, int, float, bool, NoneType)
_MUTABLE = (list, dict, set, bytearray)
# The methods that a container has and its frozen kin lack, and that of a queue.
_MUTATORS = frozenset({*dir(list), *dir(dict), *dir(set), *dir(deque), "get_nowait"}) - {
    *(*dir(tuple), *dir(frozenset), *dir(MappingProxyType))
}
_LASTING = frozenset(
    {
        *("decimal.Decimal()", "fractions.Fraction()", "uuid.UUID()", "uuid.uuid4()"),
        *(f"datetime.{name}()" for name in ("date", "datetime", "datetime.now", "timedelta")),
        *(f"enum.{name}().name" for name in ("Enum", "IntEnum", "StrEnum")),
    }
)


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
    return bool(readings) and is_plain and (isinstance(node, Call | String) or not any(map(is_shared, node.walk())))


def has_lasting_text(node: Node, inference: Inference) -> bool:
    """Whether `str` gives the same for it at any later time, if the annotations and assignments tell the truth."""
    readings = list(filter(inference.is_something, inference.evaluate(node)))
    return bool(readings) and all(_has_lasting_text(value, inference) for value in readings)


def may_be_mixed_enum(node: Node, inference: Inference) -> bool:
    """Whether it is only said to be a `str` or a number, which the member of an enum can be too."""
    reads_shared = any(map(is_shared, node.walk()))
    return any(
        isinstance(value, Builtin) and value.type in (str, int, float) and (reads_shared or not value.is_exact)
        for value in inference.evaluate(node)
    )


def may_be_changed_by(node: Node, later: Iterable[Node], inference: Inference) -> bool:
    """Whether evaluating the later expressions may change its value, as `queue.pop()` does that of `queue`."""
    acting = (part for value in later for part in value.walk() if isinstance(part, Call) and _is_acting_call(part))
    calls = [call for call in acting if any(part.text == node.text for part in call.walk())]
    methods = (call.callee for call in calls if isinstance(call.callee, Attribute))
    if any(method.owner.text == node.text and method.member.text in _MUTATORS for method in methods):
        return True
    possible = possible_values(node, inference) if calls else ()
    return any(isinstance(value, Builtin) and value.type in _MUTABLE for value in possible)


def _has_lasting_text(value: Value, inference: Inference) -> bool:
    match value:
        case Builtin():
            return value.type in (*_IMMUTABLE, PurePosixPath, BaseException)
        case External():
            return value.path in _LASTING or is_exception(value, inference)
        case Instance():
            return inference.classes.is_enum(value.definition) or is_exception(value, inference)
    return False


def _is_acting_call(node: Node) -> bool:
    return isinstance(node, Call) and node.callee.text != "len"


def is_shared(node: Node) -> bool:
    """Other code may have put anything into an attribute or an outer variable."""
    variable = scopes.lookup(node.text, node) if isinstance(node, Name) else None
    return isinstance(node, Attribute) or (isinstance(node, Name) and not (variable and variable.is_local))

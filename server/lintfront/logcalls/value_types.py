"""Whether a placeholder can format a value, found by asking Python to format a sample of the value's type."""

from __future__ import annotations

import re
from types import NoneType
from typing import Any

from lintfront.logcalls.formats import Placeholder, Style
from lintfront.logcalls.loggers.origins import passed_for
from lintfront.semantics.dataflow import effects, flow
from lintfront.semantics.inferring.inference import UNKNOWN, Inference, Readings, Value
from lintfront.semantics.inferring.values import Builtin, BuiltinType, Class, External, Instance
from lintfront.semantics.source import scopes, surroundings
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Name, Node

_SAMPLES: dict[type, Any] = {str: "x", int: 1, float: 1.5, bool: True, BaseException: Exception()}
_TIMES = frozenset(f"datetime.{name}" for name in ("timedelta", "date", "datetime", "datetime.now", "date.today"))
_MAPPINGS = re.compile(r"(?:[dD]ict|Mapping|Counter|ChainMap|environ)(?:\(\))?$")
_WIDTHS = re.compile(r"[1-9][0-9]{2,}")


def evident_types(node: Node, inference: Inference) -> Readings:
    """What the value is, leaving out what other code may have changed or a test may have narrowed."""
    # Following a chain such as `self.config.size` reads many modules, and what it finds is hardly evident.
    readings = UNKNOWN if isinstance(node, Attribute) and not isinstance(node.owner, Name) else inference.evaluate(node)
    if readings and all(isinstance(value, External) and flow.is_exception(value, inference) for value in readings):
        readings = (Builtin(BaseException),)
    if not all(isinstance(value, Builtin) for value in readings):
        return readings
    variable = scopes.lookup(node.text, node) if isinstance(node, Name) else None
    if variable and surroundings.is_type_tested(node, variable.scope):
        return UNKNOWN
    # A shared variable often starts out as None or as an empty string, and is set from elsewhere.
    is_blank = any(isinstance(v, Builtin) and (v.type is NoneType or constant_text(v.literal) == "") for v in readings)
    return UNKNOWN if is_blank and effects.is_shared(node) else readings


def objection(style: Style, placeholder: Placeholder, readings: Readings) -> str | None:
    """The error that formatting raises, if it raises in every reading."""
    errors = [_error(style, placeholder, value) for value in readings]
    return errors[0] if errors and all(errors) else None


def is_shown(readings: Readings) -> bool:
    """Whether the code shows the value's type, rather than an annotation that its callers may not keep to."""
    return all(value.is_exact for value in readings if isinstance(value, Builtin) and value.type is not BaseException)


def is_contradicted(node: Node, inference: Inference) -> bool:
    """Whether a caller passes another type than the parameter is annotated with. This searches the project."""
    declared = {NoneType, *(value.type for value in inference.evaluate(node) if isinstance(value, Builtin))}
    return any(isinstance(value, Builtin) and value.type not in declared for value in passed_for(node, inference))


def is_certainly(readings: Readings, *types: type) -> bool:
    return bool(readings) and all(isinstance(value, Builtin) and value.type in types for value in readings)


def is_certainly_not(readings: Readings, *types: type) -> bool:
    return bool(readings) and all(isinstance(value, Builtin) and value.type not in types for value in readings)


def may_be_mapping(value: Value, inference: Inference) -> bool:
    if isinstance(value, Instance):
        return any(may_be_mapping(base, inference) for base in inference.classes.lineage(value.definition))
    if isinstance(value, External):
        return bool(_MAPPINGS.search(value.path))
    return isinstance(value, Builtin | BuiltinType) and value.type is dict


def is_no_number(value: Value, inference: Inference) -> bool:
    """Whether it is a date, a duration, or of a class that shows no way to become a number."""
    if not isinstance(value, Instance):
        return isinstance(value, External) and value.path.removesuffix("()") in _TIMES and value.path.endswith("()")
    definition, classes = value.definition, inference.classes
    bases = classes.lineage(definition)
    is_plain = all(isinstance(base, Class) or (isinstance(base, External) and base.path in _TIMES) for base in bases)
    has_methods = any(classes.own_attribute(definition, name) for name in ("__int__", "__index__", "__float__"))
    return value.is_exact and is_plain and not has_methods and not definition.decorator_names - {"dataclass"}


def _error(style: Style, placeholder: Placeholder, value: Value) -> str | None:
    if not isinstance(value, Builtin) or placeholder.lookup or (style is Style.BRACE and "{" in placeholder.spec):
        return None
    sample = _sample(value)
    try:
        if style is Style.BRACE:
            # A small width fails in the same ways as a large one, without the memory.
            format(str(sample) if placeholder.conversion else sample, _WIDTHS.sub("9", placeholder.spec))
        elif placeholder.conversion == "*":
            _ = "%*s" % (sample, "")  # noqa: UP031
        else:
            _ = f"%{placeholder.conversion}" % (sample,)
    except (TypeError, ValueError) as error:
        return str(error)
    return None


def _sample(value: Builtin) -> Any:
    if value.type is str and (text := constant_text(value.literal)) is not None:
        return text
    return None if value.type is NoneType else _SAMPLES[value.type] if value.type in _SAMPLES else value.type()

"""A project's own logger class or module, which is checked against the signatures that it defines."""

from __future__ import annotations

import re
from dataclasses import replace

from lintfront.logcalls.dialects import LEVEL_NAMES, PLAIN, Signature
from lintfront.logcalls.loggers.values import OPAQUE, Evidence, Method, MissingMethod
from lintfront.logcalls.loggers.wrappers import TRANSPARENT_DECORATORS, positional_parameters
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import ParameterKind
from lintfront.semantics.values import Function, Instance, ModuleValue, Value

_LOGGER_NAME = re.compile(r"(?:Log|LOG|(?<![a-zA-Z])log)(?:s|ger|ging|GER)?(?![a-z])")
_FILLS_FIELDS = re.compile(r"\.format\(\*|\.format_map\(|\.vformat\(|substitute\(|_getframe|currentframe")
_ENOUGH_LEVELS = 3


def is_homemade_logger(owner: Value, inference: Inference) -> bool:
    """It has level methods, and either a logger's name or so many of them that it can be nothing else."""
    match owner:
        case Instance(definition):
            name = definition.name
        case ModuleValue(location):
            name = location.name.rpartition(".")[2]
        case _:
            return False
    levels = _levels(owner, inference)
    return bool(levels) if _LOGGER_NAME.search(name) else "debug" in levels and len(levels) >= _ENOUGH_LEVELS


def homemade_method(function: Function, name: str) -> Value:
    definition = function.definition
    if name not in LEVEL_NAMES or definition.decorator_names - TRANSPARENT_DECORATORS:
        return OPAQUE
    positional = positional_parameters(function)
    kinds = {parameter.kind for parameter in definition.parameters}
    named = [*positional, *(p for p in definition.parameters if p.kind is ParameterKind.KEYWORD_ONLY)]
    signature = Signature(
        message=positional[0].name if positional else None,
        needs_message=bool(positional) and positional[0].default is None,
        trailing=tuple(parameter.name for parameter in positional[1:]),
        required=tuple(parameter.name for parameter in named[1:] if parameter.default is None),
        takes_values=ParameterKind.VARIADIC in kinds,
        keywords=None if ParameterKind.KEYWORDS in kinds else frozenset(parameter.name for parameter in named),
        reads_message=True,
    )
    holder = definition.owner or definition
    dialect = _FIELD_FILLING if _FILLS_FIELDS.search(holder.text) else _HOMEMADE
    return Method(name, dialect, signature, Evidence(f"{name}() is defined", definition))


def missing_method(owner: Instance, name: str, inference: Inference) -> Value:
    if not inference.classes.is_closed(owner.definition):
        return OPAQUE
    return MissingMethod(name, owner.definition.name, tuple(_levels(owner, inference)), is_exact=False)


_HOMEMADE = replace(PLAIN, name="project's own")
_FIELD_FILLING = replace(_HOMEMADE, fills_own_fields=True)


def _levels(owner: Value, inference: Inference) -> list[str]:
    return [
        name for name in sorted(LEVEL_NAMES) if any(isinstance(v, Function) for v in owner.attribute(name, inference))
    ]

"""A project's own logger class or module, which is checked against the signatures that it defines."""

from __future__ import annotations

from lintfront.logcalls.dialects import HOMEMADE, LEVEL_NAMES, Dialect, Signature, varied
from lintfront.logcalls.loggers import handovers
from lintfront.logcalls.loggers.names import mentions_logging
from lintfront.logcalls.loggers.values import Evidence, Method, MissingMethod, unchecked, unresolved
from lintfront.semantics.inferring.inference import Inference, Readings, Value
from lintfront.semantics.inferring.values import Class, Function, Instance, ModuleValue
from lintfront.semantics.source import search
from lintfront.semantics.source.syntax import FunctionDef, ParameterKind

CACHING_DECORATORS = frozenset({"cache", "lru_cache"})
TRANSPARENT_DECORATORS = CACHING_DECORATORS | {"classmethod", "final", "override", "staticmethod", "wraps"}
# With these, code fills `{name}` from a mapping of its own or from its caller's variables.
_FILL_FIELDS = ("format_map", "vformat", "substitute", "safe_substitute", "_getframe", "currentframe")
_ENOUGH_LEVELS = 3


def member(owner: Value, name: str, value: Value, inference: Inference) -> Readings:
    """What an attribute is that wraps no logger. Empty unless its owner is a logger."""
    if not _is_logger(owner, inference):
        return ()
    if isinstance(value, Function):
        return (_level_method(value),) if name in LEVEL_NAMES else ()
    classes = inference.classes
    if not isinstance(owner, Instance) or classes.instance_attribute(owner.definition, name):
        return ()
    missing = MissingMethod(name, owner.definition.name, tuple(_levels(owner, inference)), is_exact=False)
    return (missing,) if classes.is_closed(owner.definition) else ()


def _is_logger(owner: Value, inference: Inference) -> bool:
    """It has level methods, and either a logger's name or so many of them that it can be nothing else."""
    if not isinstance(owner, Instance | Class | ModuleValue):
        return False
    name = owner.location.name.rpartition(".")[2] if isinstance(owner, ModuleValue) else owner.definition.name
    levels = _levels(owner, inference)
    return bool(levels) if mentions_logging(name) else "debug" in levels and len(levels) >= _ENOUGH_LEVELS


def _level_method(function: Function) -> Value:
    definition = function.definition
    if definition.decorator_names - TRANSPARENT_DECORATORS:
        return decorated(definition)
    if handovers.starred(definition, ParameterKind.VARIADIC) is None:
        return plain(function, 0)
    return unfollowed(function, 0, Evidence(f"{definition.name}() doesn't show how it fills in its values", definition))


def decorated(function: FunctionDef) -> Value:
    return unchecked(f"a decorator may change the arguments of {function.name}()", function.decorators[0])


def plain(function: Function, position: int) -> Method:
    """A function that takes a finished message at this position."""
    definition = function.definition
    evidence = Evidence(f"{definition.name}() is defined", definition)
    return Method(definition.name, _dialect(definition), signature_of(function, position), evidence)


def unfollowed(function: Function, position: int, cause: Evidence) -> Method:
    """A function of which only the signature is known."""
    return unresolved(function.definition.name, _dialect(function.definition), cause, signature_of(function, position))


def signature_of(function: Function, position: int) -> Signature:
    parameters, positional = function.definition.parameters, handovers.positional_parameters(function)
    kinds = {parameter.kind for parameter in parameters}
    message, trailing = next(iter(positional[position:]), None), positional[position + 1 :]
    keyword_only = [parameter for parameter in parameters if parameter.kind is ParameterKind.KEYWORD_ONLY]
    return Signature(
        leading=tuple(parameter.name for parameter in positional[:position]),
        message=message.name if message else None,
        needs_message=message is not None and message.default is None,
        trailing=tuple(parameter.name for parameter in trailing),
        required=tuple(parameter.name for parameter in (*trailing, *keyword_only) if parameter.default is None),
        takes_values=ParameterKind.VARIADIC in kinds,
        keywords=None if ParameterKind.KEYWORDS in kinds else frozenset(p.name for p in (*positional, *keyword_only)),
        reads_message=True,
    )


def _dialect(function: FunctionDef) -> Dialect:
    module, span = function.module, (function.owner or function).span
    unpacks = any(argument.stars for call in search.calls_to(module, "format", span) for argument in call.arguments)
    fills_fields = unpacks or any(any(search.mentions(module, name, span)) for name in _FILL_FIELDS)
    return varied(HOMEMADE, fills_own_fields=fills_fields)


def _levels(owner: Value, inference: Inference) -> list[str]:
    return [
        name for name in sorted(LEVEL_NAMES) if any(isinstance(v, Function) for v in owner.attribute(name, inference))
    ]

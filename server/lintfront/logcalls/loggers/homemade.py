"""A project's own logger class or module, which is checked against the signatures that it defines."""

from __future__ import annotations

from dataclasses import replace

from lintfront.logcalls.dialects import LEVEL_NAMES, PLAIN, Signature
from lintfront.logcalls.loggers import handovers
from lintfront.logcalls.loggers.names import mentions_logging
from lintfront.logcalls.loggers.tracing import Filled
from lintfront.logcalls.loggers.values import NOT_LOGGING, Evidence, Method, MissingMethod, Opaque, unchecked
from lintfront.logcalls.loggers.wrappers import TRANSPARENT_DECORATORS, trace_of
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.values import Function, Instance, ModuleValue
from lintfront.semantics.source import search
from lintfront.semantics.source.syntax import Definition, ParameterKind

# With these, code fills `{name}` from a mapping of its own or from its caller's variables.
_FILL_FIELDS = ("format_map", "vformat", "substitute", "safe_substitute", "_getframe", "currentframe")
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
    return bool(levels) if mentions_logging(name) else "debug" in levels and len(levels) >= _ENOUGH_LEVELS


def homemade_method(function: Function, name: str, doubt: Evidence | None, inference: Inference) -> Value:
    """`doubt` is why it doesn't count as a wrapper, if it nearly is one."""
    definition = function.definition
    if name not in LEVEL_NAMES:
        return Opaque(doubt)
    if definition.decorator_names - TRANSPARENT_DECORATORS:
        return unchecked(f"a decorator may change the arguments of {name}()", definition.decorators[0])
    positional = handovers.positional_parameters(function)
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
    dialect = _FIELD_FILLING if _fills_fields(definition.owner or definition) else _HOMEMADE
    method = Method(name, dialect, signature, Evidence(f"{name}() is defined", definition), doubt=doubt)
    if not signature.takes_values or len(positional) != 1:
        return method
    reached, obstacle = handovers.follow(trace_of(function, inference), lambda each: isinstance(each.message, Filled))
    match list({each.message for each in reached}):
        case [Filled() as filled] if not obstacle:
            return handovers.filled_method(method, filled, is_always=False)
    return replace(method, doubt=doubt or Evidence(f"{name}() doesn't show how it fills in its values", definition))


def missing_method(owner: Instance, name: str, inference: Inference) -> Value:
    if not inference.classes.is_closed(owner.definition):
        if name not in LEVEL_NAMES:
            return NOT_LOGGING
        return unchecked(f"{owner.definition.name} doesn't show where `{name}` comes from", owner.definition)
    return MissingMethod(name, owner.definition.name, tuple(_levels(owner, inference)), is_exact=False)


_HOMEMADE = replace(PLAIN, name="project's own")
_FIELD_FILLING = replace(_HOMEMADE, fills_own_fields=True)


def _fills_fields(holder: Definition) -> bool:
    module, span = holder.module, holder.span
    unpacks = any(argument.stars for call in search.calls_to(module, "format", span) for argument in call.arguments)
    return unpacks or any(any(search.mentions(module, name, span)) for name in _FILL_FIELDS)


def _levels(owner: Value, inference: Inference) -> list[str]:
    return [
        name for name in sorted(LEVEL_NAMES) if any(isinstance(v, Function) for v in owner.attribute(name, inference))
    ]

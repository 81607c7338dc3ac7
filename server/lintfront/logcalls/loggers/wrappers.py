"""Functions that pass their message and `*args` on to a logger unchanged, and so are checked like its methods."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from lintfront.logcalls.loggers.values import Evidence, Logger, Method
from lintfront.semantics import scopes, search
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import Attribute, Call, FunctionDef, Name, Node, Parameter, ParameterKind, last_name
from lintfront.semantics.values import Function, Partial, Readings, Value, merge

_CACHING_DECORATORS = frozenset({"cache", "lru_cache"})
TRANSPARENT_DECORATORS = _CACHING_DECORATORS | {"classmethod", "final", "override", "staticmethod", "wraps"}

MethodsOf = Callable[[Call], Sequence[Value]]


def positional_parameters(function: Function) -> list[Parameter]:
    kinds = (ParameterKind.POSITIONAL_ONLY, ParameterKind.EITHER)
    return [parameter for parameter in function.definition.parameters if parameter.kind in kinds][function.is_bound :]


def partially_applied(partial: Partial) -> Method | None:
    method = partial.target
    if not isinstance(method, Method) or partial.given > len(method.signature.leading) or "**" in partial.keywords:
        return None
    leading = method.signature.leading[partial.given :]
    signature = replace(
        method.signature,
        leading=leading,
        has_integer_level=method.signature.has_integer_level and bool(leading),
        supplied_fields=method.signature.supplied_fields | partial.keywords,
    )
    return replace(method, signature=signature)


def wrapped_method(
    function: Function, methods_of: MethodsOf, inference: Inference, patched_into: Logger | None = None
) -> Readings:
    """The function as a logging method, or no readings. `patched_into` is the logger that it gets as `self`."""
    definition = function.definition
    values, rest = (_starred(definition, kind) for kind in (ParameterKind.VARIADIC, ParameterKind.KEYWORDS))
    positional = positional_parameters(function)
    if not (values or rest) or definition.decorator_names - TRANSPARENT_DECORATORS:
        return ()
    forwards = _forwards(definition, positional[-1].name if positional else None, values, rest)
    wrapped: list[Method] = []
    for call in forwards:
        targets = _targets(call, definition, methods_of, inference, patched_into)
        if not targets or not all(isinstance(target, Method) for target in targets):
            return ()
        for target in targets:
            assert isinstance(target, Method)
            if not (method := _seen_through(function, call, target)):
                return ()
            wrapped.append(method)
    return merge([wrapped])


def is_passed_on(function: FunctionDef, message: str, values: str) -> bool:
    """Whether an override of `log` or `_log` hands both to the method that it overrides."""
    forwards = _forwards(function, message, values, None)
    return bool(forwards) and all(last_name(call.callee) in ("log", "_log") for call in forwards)


def _starred(function: FunctionDef, kind: ParameterKind) -> str | None:
    return next((parameter.name for parameter in function.parameters if parameter.kind is kind), None)


def _forwards(function: FunctionDef, message: str | None, values: str | None, rest: str | None) -> list[Call]:
    """The calls that get the message and then the values. None at all, if the values are used in any other way."""
    carried = values or rest
    if not carried or any(name and _is_rebound(function, name) for name in (message, carried)):
        return []
    forwards = []
    for mention in _uses(function, carried):
        call = mention.parent
        if not isinstance(call, Call):
            call = call and call.parent
        if (
            isinstance(call, Call)
            and _ends_with(call, message, values)
            and mention in (a.value for a in call.arguments)
        ):
            forwards.append(call)
        elif not mention.is_condition:
            return []
    return forwards


def _uses(function: FunctionDef, name: str) -> list[Name]:
    return [use for use in search.mentions(function.module, name, function.body.span) if isinstance(use, Name)]


def _is_rebound(function: FunctionDef, name: str) -> bool:
    return len(scopes.bindings_in(function, name)) > 1


def _ends_with(call: Call, message: str | None, values: str | None) -> bool:
    written = ["*" * argument.stars + argument.value.text for argument in call.positional]
    if last_name(call.callee) == "_log":
        return written[1:3] == [message, values]
    expected = [name for name in (message, values and f"*{values}") if name]
    return bool(expected) and written[-len(expected) :] == expected and not any("*" in w[:1] for w in written[:-1])


def _targets(
    call: Call, function: FunctionDef, methods_of: MethodsOf, inference: Inference, patched_into: Logger | None
) -> Sequence[Value]:
    callee = call.callee
    if not isinstance(callee, Attribute):
        return methods_of(call)
    # `_log(level, message, args)` behaves as `log(level, message, *args)`.
    name = "log" if callee.member.text == "_log" else callee.member.text
    if patched_into and callee.owner.text == function.parameters[0].name:
        return patched_into.attribute(name, inference)
    return (
        methods_of(call) if name == callee.member.text else inference.attribute(inference.evaluate(callee.owner), name)
    )


def _seen_through(function: Function, call: Call, target: Method) -> Method | None:
    definition, inner = function.definition, target.signature
    positional = positional_parameters(function)
    values = _starred(definition, ParameterKind.VARIADIC)
    carried = 2 if last_name(call.callee) == "_log" else bool(positional) + bool(values)
    given = len(call.positional[:3] if last_name(call.callee) == "_log" else call.positional) - carried
    if given != len(inner.leading) or (not values and not target.dialect.keywords_are_fields):
        return None
    own = frozenset(
        p.name for p in definition.parameters if p.kind in (ParameterKind.EITHER, ParameterKind.KEYWORD_ONLY)
    )
    keywords: frozenset[str] | None = own
    if rest := _starred(definition, ParameterKind.KEYWORDS):
        is_untouched = all(_is_unpacked(use) for use in _uses(definition, rest)) and _passes(call, rest)
        if not is_untouched and target.dialect.keywords_are_fields:
            return None
        keywords = own | inner.keywords if is_untouched and inner.keywords is not None else None
    message = positional[-1] if positional else None
    signature = replace(
        inner,
        leading=tuple(parameter.name for parameter in positional[:-1]),
        message=message.name if message else inner.message,
        needs_message=message.default is None if message else inner.needs_message,
        takes_values=bool(values) and inner.takes_values,
        keywords=keywords,
        supplied_fields=inner.supplied_fields | {argument.keyword for argument in call.arguments if argument.keyword},
        has_integer_level=False,
        is_cached=inner.is_cached or bool(definition.decorator_names & _CACHING_DECORATORS),
        reads_message=inner.reads_message or bool(message and _is_read(definition, message.name, values or rest)),
    )
    evidence = Evidence(f"{definition.name}() passes its arguments on to {call.callee.text}()", call)
    return Method(definition.name, target.dialect, signature, evidence, is_exact=False)


def _is_unpacked(use: Node) -> bool:
    return use.module.text.endswith("**", 0, use.span.start)


def _passes(call: Call, rest: str) -> bool:
    return any(argument.stars == 2 and argument.value.text == rest for argument in call.arguments)


def _is_read(function: FunctionDef, message: str, carried: str | None) -> bool:
    return len(_uses(function, message)) > len([use for use in _uses(function, carried or "") if not use.is_condition])

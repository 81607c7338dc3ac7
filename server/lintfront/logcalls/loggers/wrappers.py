"""Functions that pass their message and `*args` on to a logger, and so are checked like its methods."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from lintfront.logcalls.dialects import LEVEL_NAMES, Signature
from lintfront.logcalls.loggers import handovers
from lintfront.logcalls.loggers.handovers import Handover, positional_parameters, starred, uses
from lintfront.logcalls.loggers.names import mentions_logging
from lintfront.logcalls.loggers.tracing import Altered, Filled, Part, Trace
from lintfront.logcalls.loggers.values import NOT_LOGGING, Evidence, Logger, Method, Opaque, unchecked
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Function, Partial
from lintfront.semantics.source.syntax import Attribute, Call, FunctionDef, Name, Node, ParameterKind, last_name

_CACHING_DECORATORS = frozenset({"cache", "lru_cache"})
TRANSPARENT_DECORATORS = _CACHING_DECORATORS | {"classmethod", "final", "override", "staticmethod", "wraps"}

MethodsOf = Callable[[Call], Sequence[Value]]


def partially_applied(partial: Partial) -> Value:
    method = partial.target
    if not isinstance(method, Method):
        return method if isinstance(method, Opaque) else NOT_LOGGING
    if partial.given > len(method.signature.leading) or "**" in partial.keywords:
        return Opaque(Evidence("`partial` gives it a message or unknown keywords", method.evidence.place))
    leading = method.signature.leading[partial.given :]
    signature = replace(
        method.signature,
        leading=leading,
        has_integer_level=method.signature.has_integer_level and bool(leading),
        supplied_fields=method.signature.supplied_fields | partial.keywords,
    )
    return replace(method, signature=signature)


def message_position(function: Function) -> int:
    """That of the parameter which a call puts right before `*args`, or else of the last one."""
    names = [parameter.name for parameter in positional_parameters(function)]
    values = starred(function.definition, ParameterKind.VARIADIC)
    for use in uses(function.definition, values) if values and len(names) > 1 else ():
        call = use.parent and use.parent.parent
        for before, argument in pairwise(call.positional if isinstance(call, Call) else ()):
            if argument.value == use and before.value.text in names:
                return names.index(before.value.text)
    return max(len(names) - 1, 0)


def trace_of(function: Function, inference: Inference) -> Trace:
    return Trace(function.definition, handovers.parts_given(function, message_position(function)), inference)


class Wrapper:
    """A function that may wrap a logger. `patched_into` is the logger that it gets as `self`."""

    def __init__(
        self, function: Function, methods_of: MethodsOf, inference: Inference, patched_into: Logger | None = None
    ) -> None:
        self._function, self._definition = function, function.definition
        self._methods_of, self._inference, self._patched_into = methods_of, inference, patched_into
        self._positional = positional_parameters(function)
        self._values = starred(function.definition, ParameterKind.VARIADIC)
        self._rest = starred(function.definition, ParameterKind.KEYWORDS)

    def readings(self) -> Readings:
        """The function as a logging method."""
        name = self._definition.name
        if not (self._values or (self._rest and self._positional)):
            return (NOT_LOGGING,)
        trace = trace_of(self._function, self._inference)
        reached, obstacle = (
            handovers.follow(trace, self._is_logged) if self._values else (self._with_fields(trace), None)
        )
        carrying = [handover for handover in reached if not (handover.is_bare and self._values)]
        # Any function may log its arguments. It wraps the logger if it unpacks them, or is named for logging.
        is_named = name in LEVEL_NAMES or mentions_logging(name)
        if not any(is_named or not isinstance(each.message, Altered) or _unpacks(each.call) for each in carrying):
            return (NOT_LOGGING,)
        if obstacle:
            return (unchecked(f"{name}() changes its message or its values", obstacle),)
        if self._definition.decorator_names - TRANSPARENT_DECORATORS:
            return (unchecked(f"a decorator may change the arguments of {name}()", self._definition.decorators[0]),)
        is_always_filled = all(isinstance(handover.message, Filled) for handover in reached)
        return merge(
            (self._seen_through(each, target, is_always_filled=is_always_filled) for target in self._targets(each))
            for each in carrying
        )

    def _with_fields(self, trace: Trace) -> list[Handover]:
        """Without `*args`, it can only wrap a logger that takes its values by keyword."""
        unpacked = filter(handovers.is_unpacked, uses(self._definition, self._rest or ""))
        calls = [call for use in unpacked if use.parent and isinstance(call := use.parent.parent, Call)]
        last = [
            call for call in calls if call.positional and call.positional[-1].value.text == self._positional[-1].name
        ]
        found = [handover for call in last for handover in handovers.handovers_in(call, trace)]
        targets = [target for handover in found for target in self._targets(handover)]
        takes_fields = all(isinstance(target, Method) and target.dialect.keywords_are_fields for target in targets)
        return found if targets and takes_fields and all(handover.is_bare for handover in found) else []

    def _is_logged(self, handover: Handover) -> bool:
        if handover.is_packed and handover.has_values and last_name(handover.call.callee) != "_log":
            return False
        targets = self._targets(handover)
        return bool(targets) and all(isinstance(t, Method) or (isinstance(t, Opaque) and t.cause) for t in targets)

    def _targets(self, handover: Handover) -> Sequence[Value]:
        callee, inference = handover.call.callee, self._inference
        if not isinstance(callee, Attribute):
            return self._methods_of(handover.call)
        # `_log(level, message, args)` behaves as `log(level, message, *args)`.
        name = "log" if callee.member.text == "_log" and handover.is_packed else callee.member.text
        if loggers := self._from_patched(callee.owner):
            return inference.attribute(loggers, name)
        if name == callee.member.text:
            return self._methods_of(handover.call)
        return inference.attribute(inference.evaluate(callee.owner), name)

    def _from_patched(self, node: Node) -> Readings:
        """What `self`, or a chain such as `self.opt(depth=1)`, is in a function that is patched into a logger."""
        match node:
            case Name() if self._patched_into and node.text == self._definition.parameters[0].name:
                return (self._patched_into,)
            case Attribute():
                return self._inference.attribute(self._from_patched(node.owner), node.member.text)
            case Call():
                return merge(callee.called(node, self._inference) for callee in self._from_patched(node.callee))
        return ()

    def _seen_through(self, handover: Handover, target: Value, *, is_always_filled: bool) -> Value:
        if not isinstance(target, Method):
            return target
        definition, call, inner = self._definition, handover.call, target.signature
        filled = handover.message if isinstance(handover.message, Filled) else None
        is_last = handover.is_packed or len(call.positional) <= handover.position + 1 + bool(self._positional)
        if not filled and (handover.position != len(inner.leading) or not is_last):
            return unchecked(f"{definition.name}() adds to the arguments that it is given", call)
        rest_uses = uses(definition, self._rest or "")
        if not filled and target.dialect.keywords_are_fields and not all(map(handovers.is_unpacked, rest_uses)):
            return unchecked(f"{definition.name}() changes the keywords that fill its message", call)
        position = message_position(self._function)
        message = self._positional[position] if self._positional else None
        signature = replace(
            inner,
            leading=tuple(parameter.name for parameter in self._positional[:position]),
            trailing=(*(parameter.name for parameter in self._positional[position + 1 :]), *inner.trailing),
            message=message.name if message else inner.message,
            needs_message=message.default is None if message else inner.needs_message,
            takes_values=bool(filled) or (bool(self._values) and inner.takes_values),
            keywords=self._keywords(handover, inner.keywords),
            reserved_keywords=self._reserved_keywords(handover, inner),
            supplied_fields=inner.supplied_fields | {a.keyword for a in call.arguments if a.keyword},
            has_integer_level=False,
            is_cached=inner.is_cached or bool(definition.decorator_names & _CACHING_DECORATORS),
            reads_message=inner.reads_message or bool(message and _is_read(handover, definition, message.name)),
        )
        evidence = Evidence(f"{definition.name}() passes its arguments on to {call.callee.text}()", call)
        method = Method(definition.name, target.dialect, signature, evidence, is_exact=False, doubt=target.doubt)
        return handovers.filled_method(method, filled, is_always=is_always_filled) if filled else method

    def _keywords(self, handover: Handover, accepted: frozenset[str] | None) -> frozenset[str] | None:
        if not self._rest:
            return self._own_keywords()
        taken = self._taken_keywords(handover)
        return None if taken is None or accepted is None else self._own_keywords() | taken | accepted

    def _reserved_keywords(self, handover: Handover, inner: Signature) -> frozenset[str]:
        if (taken := self._taken_keywords(handover)) is None:
            return frozenset()
        passed = {argument.keyword for argument in handover.call.arguments if argument.keyword}
        return (inner.reserved_keywords | passed) - taken - self._own_keywords()

    def _own_keywords(self) -> frozenset[str]:
        kinds = (ParameterKind.EITHER, ParameterKind.KEYWORD_ONLY)
        return frozenset(parameter.name for parameter in self._definition.parameters if parameter.kind in kinds)

    def _taken_keywords(self, handover: Handover) -> frozenset[str] | None:
        """Those that it takes out of `**kwargs` before it passes the rest on. None if that can't be told."""
        unpacked = (handover.trace.of(argument.value) for argument in handover.call.arguments if argument.stars == 2)
        is_passed = handover.trace.function == self._definition and (Part.KEYWORDS,) in unpacked
        return handovers.taken_keywords(self._definition, self._rest) if is_passed and self._rest else None


def _unpacks(call: Call) -> bool:
    return any(argument.stars for argument in call.positional)


def _is_read(handover: Handover, function: FunctionDef, message: str) -> bool:
    """Whether the message is used for more than being handed on with its values."""
    if handover.message is not Part.MESSAGE or handover.trace.function != function:
        return True
    calls = (use.parent for use in uses(function, message))
    return not all(isinstance(call, Call) and _ends_like(call, handover.call) for call in calls)


def _ends_like(call: Call, other: Call) -> bool:
    starred_in = [
        [a.value.text for a in each.arguments if a.stars and isinstance(a.value, Name)] for each in (call, other)
    ]
    return call == other or (bool(starred_in[0]) and starred_in[0][0] in starred_in[1])

"""Functions that pass their message and `*args` on to a logger, and so are checked like its methods."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from lintfront.logcalls.dialects import JOINING, LEVEL_NAMES, METHOD_NAMES, STDLIB, UNRESOLVED, Signature
from lintfront.logcalls.loggers import handovers, homemade
from lintfront.logcalls.loggers.handovers import Handover, positional_parameters, starred, uses
from lintfront.logcalls.loggers.homemade import CACHING_DECORATORS, TRANSPARENT_DECORATORS
from lintfront.logcalls.loggers.names import mentions_logging
from lintfront.logcalls.loggers.origins import is_unresolved
from lintfront.logcalls.loggers.tracing import Altered, Filled, Part, Trace
from lintfront.logcalls.loggers.values import NOT_LOGGING, Evidence, Logger, Method, Opaque, unresolved
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import External, Function, Partial
from lintfront.semantics.source import search, syntax
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, FunctionDef, Name, Node, ParameterKind, last_name

_RECORD_OPTIONS = STDLIB.methods["info"].keywords or ()

MethodsOf = Callable[[Call], Sequence[Value]]


def partially_applied(partial: Partial) -> Value:
    method = partial.target
    if not isinstance(method, Method):
        return method if isinstance(method, Opaque) else NOT_LOGGING
    gives_message = partial.given > len(method.signature.leading) and not method.dialect.joins_values
    if gives_message or "**" in partial.keywords:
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
        self._position = message_position(function)
        self._trace = Trace(function.definition, handovers.parts_given(function, self._position), inference)
        self._is_named = _is_named(function.definition.name)

    def readings(self) -> Readings:
        """The function as a logging method."""
        name = self._definition.name
        if not self._values:
            return self._without_values() if self._positional else (NOT_LOGGING,)
        reached, obstacle = handovers.follow(self._trace, self._is_logged)
        carrying = [handover for handover in reached if not handover.is_bare]
        # Any function may log its arguments. It wraps the logger if it unpacks them, or is named for logging.
        if not any(self._is_named or not isinstance(each.message, Altered) or each.is_unpacked for each in carrying):
            return (NOT_LOGGING,)
        if obstacle:
            return (self._unfollowed(f"{name}() changes its message or its values", obstacle),)
        return self._through(carrying, is_always_filled=handovers.is_always_filled(reached))

    def _through(self, reached: list[Handover], *, is_always_filled: bool = False) -> Readings:
        definition = self._definition
        if definition.decorator_names - TRANSPARENT_DECORATORS:
            return (homemade.decorated(definition),)
        return merge(
            (self._seen_through(each, target, is_always_filled=is_always_filled) for target in self._targets(each))
            for each in reached
        )

    def _unfollowed(self, reason: str, place: Node) -> Method:
        return homemade.unfollowed(self._function, self._position, Evidence(reason, place))

    def _without_values(self) -> Readings:
        if self._rest and (reached := self._with_fields(self._trace)):
            return self._through(reached)
        is_plain = not self._definition.decorator_names - TRANSPARENT_DECORATORS
        for position, parameter in enumerate(self._positional if is_plain else ()):
            if self._only_logs(parameter.name):
                return (homemade.plain(self._function, position),)
        return (NOT_LOGGING,)

    def _only_logs(self, parameter: str) -> bool:
        """Whether all that it does with the parameter is to log it, with no values, as the message or a part of it."""
        mentions = uses(self._definition, parameter)
        calls = [search.enclosing_call(use) if self._is_named else use.parent for use in mentions]
        # Looking at the names first spares resolving the calls in every function.
        named = [call for call in calls if isinstance(call, Call) and _is_named(last_name(call.callee))]
        trace = Trace(self._definition, {parameter: (Part.MESSAGE,)}, self._inference)
        return 0 < len(named) == len(calls) and all(self._logs_as_written(call, trace) for call in named)

    def _logs_as_written(self, call: Call, trace: Trace) -> bool:
        passed = [trace.of(argument.value) for argument in call.positional]
        methods = self._methods_of(call) if passed[-1:] == [(Part.MESSAGE,)] else ()
        return bool(methods) and all(
            isinstance(method, Method)
            and len(method.signature.leading) == len(passed) - 1
            and not (method.dialect.always_formats or method.dialect.fills_own_fields)
            and not (len(call.arguments) > len(passed) and method.signature.keywords is None)
            for method in methods
        )

    def _with_fields(self, trace: Trace) -> list[Handover]:
        """Without `*args`, it can only fill its message from keywords, or wrap a logger that does."""
        reached, obstacle = handovers.follow(trace, self._is_logged) if self._is_named else ([], None)
        if (fillings := [each for each in reached if isinstance(each.message, Filled)]) and not obstacle:
            return fillings
        unpacked = filter(handovers.is_unpacked, uses(self._definition, self._rest or ""))
        calls = filter(None, map(search.enclosing_call, unpacked))
        found = [each for call in calls for each in handovers.handovers_in(call, trace)]
        found = [each for each in found if each.position == len(each.call.positional) - 1]
        targets = [target for handover in found for target in self._targets(handover)]
        takes_fields = all(isinstance(target, Method) and target.dialect.keywords_are_fields for target in targets)
        return found if targets and takes_fields and all(handover.is_bare for handover in found) else []

    def _is_logged(self, handover: Handover) -> bool:
        if handover.is_packed and handover.has_values and last_name(handover.call.callee) != "_log":
            return False
        targets = self._targets(handover)
        return bool(targets) and all(isinstance(t, Method) or (isinstance(t, Opaque) and t.cause) for t in targets)

    def _targets(self, handover: Handover) -> Sequence[Value]:
        """The logging methods that get the message. Once it is filled in, it doesn't matter where it goes."""
        every, callee = self._callees(handover), handover.call.callee
        targets = [target for target in every if not is_unresolved(target)] or every
        as_passed = Signature(leading=("",) * handover.position)
        if all(isinstance(target, Method) for target in targets) and targets:
            return targets
        is_printed = handover.has_values and not handover.is_packed and list(targets) == [External("builtins.print")]
        is_for_logging = self._is_named or last_name(callee) in METHOD_NAMES
        if is_for_logging and (is_printed or isinstance(handover.message, Filled)):
            return [Method("print", JOINING, as_passed, Evidence("it is printed", callee))]
        if handover.has_values and last_name(callee) in METHOD_NAMES and all(map(is_unresolved, every)):
            cause = Evidence(f"nothing shows what `{callee.text}` is", callee)
            return [unresolved(last_name(callee), UNRESOLVED, cause, as_passed)]
        return targets

    def _callees(self, handover: Handover) -> Sequence[Value]:
        callee, inference = handover.call.callee, self._inference
        if not isinstance(callee, Attribute):
            return self._methods_of(handover.call)
        # `_log(level, message, args)` behaves as `log(level, message, *args)`.
        name = "log" if callee.member.text == "_log" and handover.is_packed else callee.member.text
        if loggers := self._from_patched(callee.owner):
            return inference.attribute(loggers, name)
        if name == callee.member.text:
            return self._methods_of(handover.call)
        # Beside a `log` of the project's own, it is a helper like any other.
        return [v for v in inference.attribute(inference.evaluate(callee.owner), name) if not isinstance(v, Function)]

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
            return self._unfollowed(f"{definition.name}() adds to the arguments that it is given", call)
        # Setting an item, as `kwargs["exc_info"] = True` does, takes no field away.
        rest_uses = (use for use in uses(definition, self._rest or "") if not _is_given_item(use))
        if not filled and target.dialect.keywords_are_fields and not all(map(handovers.is_unpacked, rest_uses)):
            return self._unfollowed(f"{definition.name}() changes the keywords that fill its message", call)
        signature = self._signature(handover, inner)
        evidence = Evidence(f"{definition.name}() passes its arguments on to {call.callee.text}()", call)
        if target.evidence.reason == handovers.FILLED_IN:
            evidence = target.evidence
        method = replace(target, name=definition.name, signature=signature, evidence=evidence, is_exact=False)
        if isinstance(handover.message, Altered):
            cause = Evidence(f"{definition.name}() changes its message", handover.message.place)
            return handovers.reworded_method(method, cause)
        return handovers.filled_method(method, filled, is_always=is_always_filled) if filled else method

    def _signature(self, handover: Handover, inner: Signature) -> Signature:
        own = homemade.signature_of(self._function, self._position)
        named = {parameter.name for parameter in self._definition.parameters} - {self._values, self._rest}
        passed = {argument.keyword for argument in handover.call.arguments if argument.keyword}
        taken = self._taken_keywords(handover)
        accepted = None if taken is None or inner.keywords is None else taken | named | inner.keywords
        return replace(
            inner,
            leading=own.leading,
            trailing=(*own.trailing, *inner.trailing),
            message=own.message or inner.message,
            needs_message=own.needs_message if own.message else inner.needs_message,
            takes_values=own.takes_values and (isinstance(handover.message, Filled) or inner.takes_values),
            keywords=accepted if self._rest else own.keywords,
            reserved_keywords=frozenset() if taken is None else (inner.reserved_keywords | passed) - taken - named,
            supplied_fields=inner.supplied_fields | passed,
            has_integer_level=False,
            is_cached=inner.is_cached or bool(self._definition.decorator_names & CACHING_DECORATORS),
            reads_message=inner.reads_message
            or bool(own.message and _is_read(handover, self._definition, own.message)),
        )

    def _taken_keywords(self, handover: Handover) -> frozenset[str] | None:
        """Those that it takes out of `**kwargs` before it passes the rest on. None if that can't be told."""
        unpacked = (handover.trace.of(argument.value) for argument in handover.call.arguments if argument.stars == 2)
        is_passed = handover.trace.function == self._definition and (Part.KEYWORDS,) in unpacked
        return handovers.taken_keywords(self._definition, self._rest) if is_passed and self._rest else None


def _is_named(function: str) -> bool:
    return function.strip("_") in LEVEL_NAMES or mentions_logging(function)


def _is_given_item(mapping: Node) -> bool:
    item = mapping.parent
    key = constant_text(item.indices[0]) if isinstance(item, syntax.Subscript) else None
    return key in _RECORD_OPTIONS and search.assigned_to(item) is not None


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

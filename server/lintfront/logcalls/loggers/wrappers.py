"""A project's own functions that are checked like a logger's methods: by the signatures that they define, and by the
logger that they pass their message and `*args` on to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from lintfront.logcalls import dialects
from lintfront.logcalls.dialects import LEVEL_NAMES, METHOD_NAMES, Signature, varied
from lintfront.logcalls.loggers import handovers
from lintfront.logcalls.loggers.handovers import Handover, positional_parameters, starred, uses
from lintfront.logcalls.loggers.names import mentions_logging
from lintfront.logcalls.loggers.origins import is_unresolved
from lintfront.logcalls.loggers.tracing import Altered, Filled, Part, Trace
from lintfront.logcalls.loggers.values import NOT_LOGGING, Evidence, Logger, Method, Opaque, may_log, unchecked
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import External, Function, Partial
from lintfront.semantics.source import search, syntax
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, FunctionDef, Name, Node, ParameterKind, last_name

_CACHING_DECORATORS = frozenset({"cache", "lru_cache"})
_TRANSPARENT_DECORATORS = _CACHING_DECORATORS | {"classmethod", "final", "override", "staticmethod", "wraps"}
# With these, code fills `{name}` from a mapping of its own or from its caller's variables.
_FILL_FIELDS = ("format_map", "vformat", "substitute", "safe_substitute", "_getframe", "currentframe")
_RECORD_OPTIONS = dialects.STDLIB.methods["info"].keywords or ()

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


class Wrapper:
    """A function that may wrap a logger. `patched_into` is the logger that it gets as `self`."""

    def __init__(
        self, function: Function, methods_of: MethodsOf, inference: Inference, patched_into: Logger | None = None
    ) -> None:
        self._definition = function.definition
        self._methods_of, self._inference, self._patched_into = methods_of, inference, patched_into
        self._positional = positional_parameters(function)
        self._values = starred(function.definition, ParameterKind.VARIADIC)
        self._rest = starred(function.definition, ParameterKind.KEYWORDS)
        self._position = self._message_position()
        self._trace = Trace(function.definition, handovers.parts_given(function, self._position), inference)
        self._is_named = _is_named(function.definition.name)
        self._decorated = _if_decorated(function.definition)

    def readings(self) -> Readings:
        """The function as a logging method."""
        if not self._values:
            return self._without_values() if self._positional else (NOT_LOGGING,)
        reached, obstacle = handovers.follow(self._trace, self._is_logged)
        # Any function may log its arguments. It wraps the logger if it unpacks them, or is named for logging.
        if not any(self._is_named or _keeps_form(handover) for handover in reached):
            return (NOT_LOGGING,)
        if obstacle:
            return (self._unfollowed("changes its message or its values", obstacle),)
        return self._through(reached)

    def as_level_method(self) -> Readings:
        """For one that wraps nothing, in a class or a module that is a logger."""
        doubt = Evidence(f"{self._definition.name}() doesn't show how it fills in its values", self._definition)
        return self._decorated or (self._as_defined(0, doubt if self._values else None),)

    def _message_position(self) -> int:
        """That of the parameter which a call puts right before `*args`, or else of the last one."""
        names = [parameter.name for parameter in self._positional]
        for use in uses(self._definition, self._values) if self._values and len(names) > 1 else ():
            call = use.parent and use.parent.parent
            for before, argument in pairwise(call.positional if isinstance(call, Call) else ()):
                if argument.value == use and before.value.text in names:
                    return names.index(before.value.text)
        return max(len(names) - 1, 0)

    def _through(self, reached: list[Handover]) -> Readings:
        methods = (self._seen_through(each, target) for each in reached for target in self._targets(each))
        return self._decorated or merge([methods])

    def _as_defined(self, position: int, doubt: Evidence | None = None) -> Method:
        """It takes a finished message at this position. With a doubt, only its signature is known."""
        definition, signature = self._definition, self._own_signature(position)
        evidence = doubt or Evidence(f"{definition.name}() is defined", definition)
        return Method(definition.name, _dialect(definition), signature, evidence, doubt is None, doubt)

    def _unfollowed(self, deed: str, place: Node) -> Method:
        return self._as_defined(self._position, Evidence(f"{self._definition.name}() {deed}", place))

    def _without_values(self) -> Readings:
        if self._rest and (reached := self._with_fields()):
            return self._through(reached)
        for position, parameter in enumerate(() if self._decorated else self._positional):
            if self._only_logs(parameter.name):
                return (self._as_defined(position),)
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

    def _with_fields(self) -> list[Handover]:
        """Without `*args`, it can only fill its message from keywords, or wrap a logger that does."""
        reached, obstacle = handovers.follow(self._trace, self._is_logged) if self._is_named else ([], None)
        if (fillings := [each for each in reached if isinstance(each.message, Filled)]) and not obstacle:
            return fillings
        unpacked = filter(handovers.is_unpacked, uses(self._definition, self._rest or ""))
        calls = filter(None, map(search.enclosing_call, unpacked))
        found = [each for call in calls for each in handovers.handovers_in(call, self._trace)]
        found = [each for each in found if each.position == len(each.call.positional) - 1]
        targets = [target for handover in found for target in self._targets(handover)]
        takes_fields = all(isinstance(target, Method) and target.dialect.keywords_are_fields for target in targets)
        return found if targets and takes_fields and all(handover.is_bare for handover in found) else []

    def _is_logged(self, handover: Handover) -> bool:
        if handover.is_packed and handover.has_values and last_name(handover.call.callee) != "_log":
            return False
        targets = self._targets(handover)
        return bool(targets) and all(map(may_log, targets))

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
            return [Method("print", dialects.JOINING, as_passed, Evidence("it is printed", callee))]
        if handover.has_values and last_name(callee) in METHOD_NAMES and all(map(is_unresolved, every)):
            cause = Evidence(f"nothing shows what `{callee.text}` is", callee)
            return [Method(last_name(callee), dialects.UNRESOLVED, as_passed, cause).doubted(cause)]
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

    def _seen_through(self, handover: Handover, target: Value) -> Value:
        if not isinstance(target, Method):
            return target
        definition, call, inner = self._definition, handover.call, target.signature
        filled = isinstance(handover.message, Filled)
        is_last = handover.is_packed or len(call.positional) <= handover.position + 1 + bool(self._positional)
        if not filled and (handover.position != len(inner.leading) or not is_last):
            return self._unfollowed("adds to the arguments that it is given", call)
        # Setting an item, as `kwargs["exc_info"] = True` does, takes no field away.
        rest_uses = (use for use in uses(definition, self._rest or "") if not _is_given_item(use))
        if not filled and target.dialect.keywords_are_fields and not all(map(handovers.is_unpacked, rest_uses)):
            return self._unfollowed("changes the keywords that fill its message", call)
        signature = self._signature(handover, inner)
        evidence = Evidence(f"{definition.name}() passes its arguments on to {call.callee.text}()", call)
        if target.evidence.reason == handovers.FILLED_IN:
            evidence = target.evidence
        method = replace(target, name=definition.name, signature=signature, evidence=evidence, is_exact=False)
        return handover.applied_to(method)

    def _own_signature(self, position: int) -> Signature:
        positional = self._positional
        message, trailing = next(iter(positional[position:]), None), positional[position + 1 :]
        keyword_only = [each for each in self._definition.parameters if each.kind is ParameterKind.KEYWORD_ONLY]
        return Signature(
            leading=tuple(parameter.name for parameter in positional[:position]),
            message=message.name if message else None,
            needs_message=message is not None and message.default is None,
            trailing=tuple(parameter.name for parameter in trailing),
            required=tuple(parameter.name for parameter in (*trailing, *keyword_only) if parameter.default is None),
            takes_values=bool(self._values),
            keywords=None if self._rest else frozenset(parameter.name for parameter in (*positional, *keyword_only)),
            reads_message=True,
        )

    def _signature(self, handover: Handover, inner: Signature) -> Signature:
        own = self._own_signature(self._position)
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
            is_cached=inner.is_cached or bool(self._definition.decorator_names & _CACHING_DECORATORS),
            reads_message=inner.reads_message or _is_read(handover, self._definition, own.message),
        )

    def _taken_keywords(self, handover: Handover) -> frozenset[str] | None:
        """Those that it takes out of `**kwargs` before it passes the rest on. None if that can't be told."""
        unpacked = (handover.trace.of(argument.value) for argument in handover.call.arguments if argument.stars == 2)
        is_passed = handover.trace.function == self._definition and (Part.KEYWORDS,) in unpacked
        return handovers.taken_keywords(self._definition, self._rest) if is_passed and self._rest else None


def _if_decorated(function: FunctionDef) -> Readings:
    reason = f"a decorator may change the arguments of {function.name}()"
    return (unchecked(reason, function.decorators[0]),) if function.decorator_names - _TRANSPARENT_DECORATORS else ()


def _dialect(function: FunctionDef) -> dialects.Dialect:
    module, span = function.module, (function.owner or function).span
    unpacks = any(argument.stars for call in search.calls_to(module, "format", span) for argument in call.arguments)
    fills_fields = unpacks or any(any(search.mentions(module, name, span)) for name in _FILL_FIELDS)
    return varied(dialects.HOMEMADE, fills_own_fields=fills_fields)


def _is_named(function: str) -> bool:
    return function.strip("_") in LEVEL_NAMES or mentions_logging(function)


def _keeps_form(handover: Handover) -> bool:
    return not isinstance(handover.message, Altered) or any(argument.stars for argument in handover.call.positional)


def _is_given_item(mapping: Node) -> bool:
    item = mapping.parent
    key = constant_text(item.indices[0]) if isinstance(item, syntax.Subscript) else None
    return key in _RECORD_OPTIONS and search.assigned_to(item) is not None


def _is_read(handover: Handover, function: FunctionDef, message: str | None) -> bool:
    """Whether the message is used for more than being handed on with its values."""
    if message is None:
        return False
    if handover.message is not Part.MESSAGE or handover.trace.function != function:
        return True
    calls = (use.parent for use in uses(function, message) if use.parent != handover.call)
    unpacked = ([a.value for a in call.arguments if a.stars] if isinstance(call, Call) else [] for call in calls)
    return not all(values and set(handover.trace.of(values[0])) & {Part.VALUES, Part.KEYWORDS} for values in unpacked)

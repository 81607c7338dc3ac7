"""From a call to the logging methods that it may be calling."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from lintfront.logcalls.dialects import DIALECTS, HOMEMADE, METHOD_NAMES, STDLIB_LIKE, UNFOLLOWED, UNRESOLVED
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers import witnesses
from lintfront.logcalls.loggers.causes import LoggerSetting
from lintfront.logcalls.loggers.handovers import FILLED_IN
from lintfront.logcalls.loggers.libraries import KnownLibraries
from lintfront.logcalls.loggers.members import Members
from lintfront.logcalls.loggers.origins import Untraced, derived_in, is_unresolved, origins
from lintfront.logcalls.loggers.patches import Patches, library_logger
from lintfront.logcalls.loggers.setting_names import imported_name, logger_name, receiver_of
from lintfront.logcalls.loggers.values import NOT_LOGGING, Evidence, Logger, Method, MissingMethod, Opaque, unchecked
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Builtin, External, Function, Instance
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.syntax import Attribute, Call, Name, Node, last_name

Reading = Method | MissingMethod


@dataclass(frozen=True)
class Callee:
    methods: tuple[Reading, ...] = ()
    """None at all if it is, or may be, something that can't be checked."""
    cause: Evidence | None = None
    """Why it can't be checked, or only in part. None too if it doesn't log."""
    is_guessed: bool = False
    """Whether it rests on the receiver's name and on how it is called."""


class Identifier:
    def __init__(self, inference: Inference, libraries: KnownLibraries) -> None:
        self._inference = inference
        self._libraries = libraries
        self._members = Members(inference)

    def identify(self, call: Call) -> Callee:
        """What the call's own chain of definitions shows. Before anything is reported, `confirm` it."""
        readings = self._members.of_call(call)
        if not _known(readings) and witnesses.may_call_logger_itself(call):
            present = filter(self._inference.is_something, origins(call.callee, self._inference))
            readings = merge(map(self._members.as_method, present))
        if known := _known(readings):
            return self._checkable(known if len(known) == len(readings) else _perhaps(known), call)
        if not isinstance(call.callee, Attribute):
            return Callee()
        receiver, name = call.callee.owner, call.callee.member.text
        if name in STDLIB_LIKE.methods and self._is_logger_object(receiver):
            return Callee((Logger(STDLIB_LIKE, Evidence("ruff's `logger-objects` names it"), False).method(name),))
        passed = _perhaps(self._from_origins(call.callee)) if witnesses.may_be_wrong(call, self._inference) else []
        if passed or name not in METHOD_NAMES:
            return self._checkable(passed, call)
        dialect = UNRESOLVED if self._stated(call) else witnesses.guessed_dialect(call, receiver, self._inference)
        guess = Evidence("going by how it is called")
        return Callee((witnesses.method_called(call, dialect, guess),), is_guessed=True) if dialect else Callee()

    def readings(self, callee: Callee, call: Call) -> list[Reading]:
        """The ways in which the call may be taken. It has a fault only if it has one in each."""
        options = [
            [method] if isinstance(method, MissingMethod) or not method.doubt else self._resolved(method, call)
            for method in callee.methods
        ]
        return list(dict.fromkeys(chain.from_iterable(options))) if all(options) else []

    def setting(self, callee: Callee, call: Call) -> LoggerSetting | None:
        """The entry of the `loggers` setting that would resolve the logger, or that does."""
        method = next((each for each in callee.methods if isinstance(each, Method) and each.doubt), None)
        if method is None or self.is_of_library(call):
            return None
        name, stated = logger_name(receiver_of(call), self._inference), self._stated(call)
        return LoggerSetting(name, stated or witnesses.likeliest_setting(call, method, self._inference), bool(stated))

    def is_of_library(self, call: Call) -> bool:
        """Then only a patch can keep it from being checked, and no setting undoes that."""
        values = self._inference.evaluate(receiver_of(call))
        return any(isinstance(v, Logger | Method) or v == External("logging") for v in values)

    def _stated(self, call: Call) -> str | None:
        stated = self._libraries.dialects
        return stated.get(logger_name(receiver_of(call), self._inference)) if stated else None

    def _resolved(self, method: Method, call: Call) -> list[Method]:
        if (stated := self._stated(call)) is None:
            return witnesses.readings(call, method, self._inference)
        if (dialect := DIALECTS.get(stated)) is None:
            return []
        evidence = Evidence("the `loggers` setting names it")
        return [replace(method, dialect=dialect, evidence=evidence, doubt=None)]

    def confirm(self, callee: Callee, call: Call) -> Callee:
        """Allow for callers, subclasses and what the project patches, which takes a survey of its files."""
        callee = self._traced(callee, call) if callee.is_guessed else callee
        if callee.is_guessed or not callee.methods:
            return callee
        # The project's patches say what a method is that the library lacks.
        if isinstance(callee.methods[0], Method) and (replaced := _replacement(call)):
            return self._checkable([unchecked(f"`{replaced.text}` is replaced", replaced)], call)
        is_exact = all(reading.is_exact for reading in callee.methods)
        others = [*self._in_subclasses(call.callee), *(() if is_exact else self._from_origins(call.callee))]
        readings = merge([callee.methods, _perhaps(others)])
        if any(map(library_logger, readings)):
            readings = merge(map(Patches(self._inference, call.module.path).applied, readings))
        return self._checkable(readings, call)

    def _traced(self, guess: Callee, call: Call) -> Callee:
        """What other files show of an unknown receiver; or else the guess, with the place where its trail ends."""
        traced = self._from_origins(call.callee)
        if known := _perhaps(traced):
            return self._checkable(known, call)
        unknown = Evidence(f"nothing shows what `{last_name(call.callee)}` is", call.callee)
        return replace(guess, cause=next((end.cause for end in traced if isinstance(end, Untraced)), unknown))

    def _checkable(self, values: Sequence[Value], call: Call) -> Callee:
        if last_name(call.callee) in METHOD_NAMES:
            values = [self._if_filled_unseen(call) or v if _takes_no_values(v, call) else v for v in values]
        readings = [value for value in values if isinstance(value, Reading)]
        if len(readings) < len(values):
            cause = next((value.cause for value in values if isinstance(value, Opaque) and value.cause), None)
            if cause is None and any(isinstance(reading, Method) for reading in readings):
                cause = Evidence("it isn't always a logger that is called", call.callee)
            if cause is None or last_name(call.callee) not in METHOD_NAMES:
                return Callee(cause=cause)
            readings.append(witnesses.method_called(call, UNFOLLOWED, cause))
        return Callee(tuple(self._in_form(reading, call) for reading in readings), _doubt(readings))

    def _if_filled_unseen(self, call: Call) -> Value | None:
        """A method that shows no filling in, such as a protocol's, may still be given placeholders and values."""
        is_filled = witnesses.as_written(call).attempted is not Style.PLAIN
        callees = self._inference.evaluate(call.callee) if is_filled else ()
        function = next((value.definition for value in callees if isinstance(value, Function)), None)
        return unchecked(f"{function.name}() doesn't show how it fills in values", function) if function else None

    def _in_form(self, reading: Method | MissingMethod, call: Call) -> Method | MissingMethod:
        other = reading.dialect.other_forms.get(reading.name) if isinstance(reading, Method) else None
        if other is None or not isinstance(reading, Method):
            return reading
        signature = other.methods[reading.name]
        if call.positional:
            first = self._inference.evaluate(call.positional[0].value)
            fits = bool(signature.leading) and not all(isinstance(v, Builtin) and v.type is str for v in first)
        else:
            fits = bool(call.keyword(signature.message or ""))
        return replace(reading, dialect=other, signature=signature) if fits else reading

    def _from_origins(self, callee: Node) -> Readings:
        """The methods of what callers pass for a parameter. That takes a search, so ask only if it may matter."""
        if not isinstance(callee, Attribute):
            return ()
        return self._members.of(origins(callee.owner, self._inference), callee.member.text)

    def _in_subclasses(self, callee: Node) -> Readings:
        """What `self.logger.info` is in the same file's subclasses, which may bring a logger of their own."""
        base = search.enclosing_class(callee)
        match callee:
            case Attribute(owner=Attribute(owner=Name(text="self")) as receiver) if base:
                heirs = map(Instance, derived_in(base.module, base.name))
                owners = merge(heir.attribute(receiver.member.text, self._inference) for heir in heirs)
                return self._members.of(owners, callee.member.text)
        return ()

    def _is_logger_object(self, receiver: Node) -> bool:
        own = f"{self._inference.program.module_name(receiver.module.path)}.{receiver.text}"
        return (imported_name(receiver, self._inference) or own) in self._libraries.automatic


def _known(values: Sequence[Value]) -> list[Value]:
    return [value for value in values if not is_unresolved(value)]


def _takes_no_values(value: Value, call: Call) -> bool:
    """Whether it is no logging method, or one whose named parameters take all that follows the message."""
    if not (isinstance(value, Method) and not value.doubt and value.dialect.name == HOMEMADE.name):
        return value == NOT_LOGGING
    return len(call.positional) <= len(value.signature.leading) + 1 + len(value.signature.trailing)


def _doubt(readings: Sequence[Value]) -> Evidence | None:
    methods = [reading for reading in readings if isinstance(reading, Method)]
    doubt = next((method.doubt for method in methods if method.doubt), None)
    # One function may try both styles, and then either is right.
    reasons = {method.evidence.reason for method in methods}
    if doubt or len({method.dialect.style for method in methods}) <= 1 or reasons == {FILLED_IN}:
        return doubt
    place = next((method.evidence.place for method in reversed(methods) if method.evidence.place), None)
    return Evidence("its logger may be of two kinds, which fill messages differently", place)


def _perhaps(values: Sequence[Value]) -> list[Value]:
    """Those that are known, where the callee may be something else too."""
    return [replace(value, is_exact=False) if isinstance(value, Reading) else value for value in _known(values)]


def _replacement(call: Call) -> Node | None:
    """Where the file assigns to the very method, as in `out.info = print`."""
    callee = call.callee
    if not isinstance(callee, Attribute):
        return None
    stores = scopes.attribute_assignments(call.module, callee.member.text)
    return next((target for target, _ in stores if target.text == callee.text), None)

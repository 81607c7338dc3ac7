"""From a call to the logging methods that it may be calling."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lintfront.logcalls.dialects import PLAIN, STDLIB, STDLIB_LIKE, varied
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers import homemade, usage, wrappers
from lintfront.logcalls.loggers.libraries import KnownLibraries
from lintfront.logcalls.loggers.patches import Patches
from lintfront.logcalls.loggers.values import OPAQUE, Evidence, Logger, Method, MissingMethod
from lintfront.semantics import scopes, search
from lintfront.semantics.imports import Import
from lintfront.semantics.inference import Inference
from lintfront.semantics.possible_values import possible_values
from lintfront.semantics.syntax import Attribute, Call, ClassDef, Name, Node
from lintfront.semantics.values import ANYTHING, External, Function, Instance, Partial, Readings, Value, merge

_BRACE_FILTERED = replace(STDLIB, style=Style.BRACE, ignores_surplus=True)


@dataclass(frozen=True)
class Callee:
    readings: tuple[Method | MissingMethod, ...] = ()
    """None at all if it is, or may be, something that can't be checked."""
    is_guessed: bool = False
    """Whether it rests on other calls, rather than on the callee's own definitions."""


class Identifier:
    def __init__(self, inference: Inference, libraries: KnownLibraries) -> None:
        self._inference = inference
        self._libraries = libraries

    def identify(self, call: Call) -> Callee:
        """What the call's own chain of definitions shows. Before anything is reported, `confirm` it."""
        readings = self._readings(call)
        known = [value for value in readings if not _is_unresolved(value)]
        if known:
            return _checkable(known, is_exact=len(known) == len(readings))
        callee = call.callee
        if not isinstance(callee, Attribute) or (name := callee.member.text) not in {*PLAIN.methods, "log"}:
            return Callee()
        if not all(map(_is_unresolved, filter(self._inference.is_something, self._inference.evaluate(callee.owner)))):
            return Callee()
        if name in STDLIB_LIKE.methods and self._libraries.is_stated_logger(self._qualified_name(callee.owner)):
            return Callee((Logger(STDLIB_LIKE, Evidence("ruff's `logger-objects` names it"), False).method(name),))
        # Trackers of metrics have a `log` method too.
        if name == "log":
            return Callee()
        if passed := self._passed_in(callee.owner, name):
            return replace(_checkable(passed, is_exact=False), is_guessed=True)
        if usage.is_evidently_logger(callee.owner, self._inference):
            return Callee(tuple(usage.guess_methods(call, callee, self._inference)), is_guessed=True)
        return Callee()

    def confirm(self, callee: Callee, call: Call) -> Callee:
        """Allow for subclasses and for what the project patches, which takes a survey of its files."""
        if not callee.readings or _is_replaced(call, callee.readings[0]):
            return Callee(is_guessed=callee.is_guessed)
        overriding = (value for value in self._in_subclasses(call.callee) if not _is_unresolved(value))
        readings = merge([callee.readings, overriding])
        if any(map(_family, readings)):
            patches = Patches(self._inference, call.module.path)
            readings = merge(self._patched(reading, patches) for reading in readings)
        return replace(_checkable(readings, is_exact=True), is_guessed=callee.is_guessed)

    def _readings(self, call: Call) -> Readings:
        callee, inference = call.callee, self._inference
        if not isinstance(callee, Attribute):
            return merge(
                self._as_method(value) for value in inference.evaluate(callee) if inference.is_something(value)
            )
        owners = [owner for owner in inference.evaluate(callee.owner) if inference.is_something(owner)]
        is_own = callee.owner.text in ("self", "cls")
        return merge(self._member(owner, callee.member.text, is_own=is_own) for owner in owners)

    def _passed_in(self, receiver: Node, name: str) -> Readings:
        """The methods of what the same file is seen to pass for a parameter, or to put in a container."""
        if isinstance(receiver, Attribute) and not self._is_own_attribute(receiver):
            return ()
        possible = filter(self._inference.is_something, possible_values(receiver, self._inference))
        readings = merge(self._member(owner, name, is_own=False) for owner in possible if not _is_unresolved(owner))
        return tuple(value for value in readings if not _is_unresolved(value))

    def _is_own_attribute(self, receiver: Attribute) -> bool:
        owner = search.enclosing_class(receiver) if receiver.owner.text == "self" else None
        return bool(owner and self._inference.classes.own_attribute(owner, receiver.member.text))

    def _in_subclasses(self, callee: Node) -> Readings:
        """What `self.logger.info` is in the same file's subclasses, which may bring a logger of their own."""
        base = search.enclosing_class(callee)
        match callee:
            case Attribute(owner=Attribute(owner=Name(text="self")) as receiver) if base:
                users = (mention.parent for mention in search.mentions(base.module, base.name))
                heirs = (Instance(user) for user in users if isinstance(user, ClassDef) and user != base)
                owners = merge(heir.attribute(receiver.member.text, self._inference) for heir in heirs)
                present = filter(self._inference.is_something, owners)
                return merge(self._member(owner, callee.member.text, is_own=False) for owner in present)
        return ()

    def _member(self, owner: Value, name: str, *, is_own: bool) -> Readings:
        inference, found = self._inference, []
        for value in filter(inference.is_something, owner.attribute(name, inference)):
            readings = self._as_method(value)
            # A subclass may give `self` other methods and other signatures.
            if not is_own and readings in ((OPAQUE,), (ANYTHING,)) and homemade.is_homemade_logger(owner, inference):
                if isinstance(value, Function):
                    readings = (homemade.homemade_method(value, name),)
                elif isinstance(owner, Instance) and not inference.classes.instance_attribute(owner.definition, name):
                    readings = (homemade.missing_method(owner, name, inference),)
            found.append(readings)
        return merge(found)

    def _as_method(self, value: Value, patched_into: Logger | None = None) -> Readings:
        match value:
            case Function():
                key = (wrappers.wrapped_method, value, patched_into)
                return self._inference.remember(
                    key,
                    lambda: wrappers.wrapped_method(value, self._readings, self._inference, patched_into),
                    value.definition.module,
                ) or (OPAQUE,)
            case Partial():
                targets = self._as_method(value.target, patched_into)
                return tuple(wrappers.partially_applied(replace(value, target=target)) or OPAQUE for target in targets)
            case Logger() if type(value) is Logger:
                return (value.missing(""),)
        return (value,)

    def _patched(self, reading: Value, patches: Patches) -> Readings:
        family = _family(reading)
        if not isinstance(reading, Method | MissingMethod):
            return (reading,)
        if patches.reformats(family):
            return (OPAQUE,)
        logger = reading.logger if isinstance(reading, MissingMethod) else Logger(reading.dialect, reading.evidence)
        if logger is None:
            return (reading,)
        custom = [self._as_method(value, logger) for value in patches.method(family, reading.name)]
        if family == STDLIB.family and not logger.dialect.is_adapter:
            custom += [self._from_class(reading, Instance(definition)) for definition in patches.logger_classes()]
        if isinstance(reading, Method):
            if reading.dialect.keywords_are_extra and not patches.passes_keywords_as_extra():
                dialect = varied(reading.dialect, keywords_are_extra=False, reserved_extras=frozenset())
                reading = replace(reading, dialect=dialect)
            if reading.dialect.drops_extra and patches.may_merge_extra(is_exact=reading.is_exact):
                reading = replace(reading, dialect=varied(reading.dialect, drops_extra=False))
            if family == STDLIB.family and patches.also_fills_braces():
                custom.append((replace(reading, dialect=_BRACE_FILTERED),))
            return merge([[reading], *custom])
        if present := [value for value in merge(custom) if not isinstance(value, MissingMethod)]:
            return tuple(present)
        return (OPAQUE if patches.may_add(family, reading.name) else reading,)

    def _from_class(self, reading: Method | MissingMethod, instance: Instance) -> Readings:
        """What a class given to `setLoggerClass` makes of the method."""
        is_wrapper = isinstance(reading, Method) and reading.signature != reading.dialect.methods.get(reading.name)
        found = merge(map(self._as_method, instance.attribute("info" if is_wrapper else reading.name, self._inference)))
        return tuple(value for value in found if not (is_wrapper and isinstance(value, Method)))

    def _qualified_name(self, receiver: Node) -> str:
        if isinstance(receiver, Attribute):
            return f"{self._qualified_name(receiver.owner)}.{receiver.member.text}"
        variable = scopes.lookup(receiver.text, receiver) if isinstance(receiver, Name) else None
        match variable.bindings if variable else ():
            case [scopes.Binding(origin=Import(module, member)), *_] if not module.startswith("."):
                return f"{module}.{member}" if member else module
        return f"{self._inference.program.module_name(receiver.module.path)}.{receiver.text}"


def _is_unresolved(value: Value) -> bool:
    return value is ANYTHING or isinstance(value, External)


def _is_replaced(call: Call, reading: Value) -> bool:
    """Whether the file assigns to the very method, as in `out.info = print`."""
    callee = call.callee
    if not (isinstance(callee, Attribute) and isinstance(reading, Method)):
        return False
    return any(
        target.text == callee.text for target, _ in scopes.attribute_assignments(call.module, callee.member.text)
    )


def _family(reading: Value) -> str:
    match reading:
        case Method(dialect=dialect) | MissingMethod(logger=Logger(dialect=dialect)):
            return dialect.family
    return ""


def _checkable(values: Readings | list[Value], *, is_exact: bool) -> Callee:
    readings = [value for value in values if isinstance(value, Method | MissingMethod)]
    if len(readings) < len(values):
        return Callee()
    return Callee(tuple(reading if is_exact else replace(reading, is_exact=False) for reading in readings))

"""Loggers and their methods, as values for inference."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from lintfront.logcalls.dialects import PLAIN, STDLIB, Dialect, Signature, varied
from lintfront.semantics.inferring.inference import COMPUTED_NAME, UNKNOWN, Inference, Readings, Value
from lintfront.semantics.inferring.values import Factory
from lintfront.semantics.source.syntax import Call, Node

_TRUTH_VALUES = {"True": (True,), "1": (True,), "False": (False,), "None": (False,), "0": (False,)}


@dataclass(frozen=True)
class Evidence:
    """How a logger is known, or why it isn't."""

    reason: str
    place: Node | None = None

    def __str__(self) -> str:
        if self.place is None:
            return self.reason
        return f"{self.reason} at {self.place.module.source.place(self.place.span.start)}"


@dataclass(frozen=True)
class Method(Value):
    """Something to call with a message: a logger's method, or a wrapper around one."""

    name: str
    dialect: Dialect
    signature: Signature
    evidence: Evidence = field(compare=False)
    is_exact: bool = True
    """False if the logger may be of a class that does more than its dialect says."""
    doubt: Evidence | None = None
    """Why its dialect is only a guess. Then no finding is an error, and no fix is safe."""

    @property
    def has_library_signature(self) -> bool:
        """Few wrappers do."""
        return self.signature == self.dialect.methods.get(self.name)

    def doubted(self, cause: Evidence) -> Method:
        """Then its dialect says only what is known. How it takes a call is left to `witnesses`."""
        return replace(self, evidence=cause, is_exact=False, doubt=cause)


@dataclass(frozen=True)
class MissingMethod(Value):
    name: str
    """Empty if the logger itself is called."""
    owner: str
    available: tuple[str, ...]
    is_exact: bool = True
    logger: Logger | None = None


@dataclass(frozen=True)
class Opaque(Value):
    """Something that isn't for logging, or that does things to a call which can't be followed."""

    cause: Evidence | None
    """None if it isn't for logging."""

    def attribute(self, name: str, inference: Inference) -> Readings:
        return (self,)

    def called(self, call: Call, inference: Inference) -> Readings:
        return (self,)


NOT_LOGGING = Opaque(None)


def unchecked(reason: str, place: Node) -> Opaque:
    return Opaque(Evidence(reason, place))


def may_log(value: Value) -> bool:
    return isinstance(value, Method) or (isinstance(value, Opaque) and value.cause is not None)


@dataclass(frozen=True)
class Logger(Value):
    dialect: Dialect
    evidence: Evidence = field(compare=False)
    is_exact: bool = True

    def attribute(self, name: str, inference: Inference) -> Readings:
        dialect = self.dialect
        if name in dialect.methods:
            return (self.method(name),)
        if name == COMPUTED_NAME and "info" in dialect.methods:
            # `getattr(logger, level)`: all the level methods take the same arguments.
            return (replace(self.method("info"), is_exact=False),)
        if name == dialect.option_method:
            signature = Signature(needs_message=False, takes_values=False, keywords=frozenset(dialect.options))
            return (_OptionMethod(name, PLAIN, signature, self.evidence, self.is_exact, logger=self),)
        if name in dialect.derivers:
            return (Factory(self),)
        if name == "__class__":
            return (LoggerType(dialect, "its class"),)
        if dialect.family == STDLIB.family and name in ("logger", "parent", "root"):
            return (Logger(STDLIB, self.evidence, is_exact=False),)
        inherited = STDLIB.attributes if dialect.family == STDLIB.family else None
        if name.startswith("_") or name in (dialect.attributes or inherited or ()):
            return (NOT_LOGGING,)
        return (self.missing(name),)

    def method(self, name: str) -> Method:
        return Method(name, self.dialect, self.dialect.methods[name], self.evidence, self.is_exact)

    def missing(self, name: str) -> MissingMethod:
        names = (*self.dialect.methods, *sorted(self.dialect.derivers), *sorted(self.dialect.attributes or ()))
        return MissingMethod(name, f"a {self.dialect.name} logger", names, self.is_exact, self)


@dataclass(frozen=True)
class LoggerFactory(Value):
    dialect: Dialect
    name: str

    def called(self, call: Call, inference: Inference) -> Readings:
        return (self.made_at(call),)

    def made_at(self, place: Node) -> Logger:
        return Logger(self.dialect, Evidence(f"made by {self.name}()", place))


class LoggerType(LoggerFactory):
    """A logger's class. Projects reach for `type(logger)` to patch methods in."""

    def attribute(self, name: str, inference: Inference) -> Readings:
        if (signature := self.dialect.methods.get(name)) is None:
            return UNKNOWN
        unbound = replace(signature, leading=("self", *signature.leading))
        return (Method(name, self.dialect, unbound, Evidence(f"a method of {self.name}")),)


@dataclass(frozen=True, kw_only=True)
class _OptionMethod(Method):
    """It logs nothing, but its keywords are checked. Each that a call leaves out is switched off again."""

    logger: Logger

    def called(self, call: Call, inference: Inference) -> Readings:
        dialect = self.logger.dialect
        if any(argument.stars for argument in call.arguments):
            return (unchecked(f"the options of {self.name}() are unpacked", call),)
        off = {name: getattr(PLAIN, name) for changes in dialect.options.values() for name in changes}
        variants = [varied(dialect, **off)]
        for option, changes in dialect.options.items():
            if changes and (argument := call.keyword(option)):
                states = _TRUTH_VALUES.get(argument.value.text, (False, True))
                variants = [varied(each, **changes) if is_on else each for each in variants for is_on in states]
        return tuple(replace(self.logger, dialect=each) for each in variants)

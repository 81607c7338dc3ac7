"""Loggers and their methods, as values for inference."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from lintfront.logcalls.dialects import STDLIB, Dialect, Signature, varied
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import Call, Node
from lintfront.semantics.values import COMPUTED_NAME, UNKNOWN, Readings, Value


@dataclass(frozen=True)
class Evidence:
    """How a logger is known."""

    reason: str
    place: Node | None = None

    def __str__(self) -> str:
        if self.place is None:
            return self.reason
        source = self.place.module.source
        return f"{self.reason} at {source.path.name}:{source.position(self.place.span.start).row + 1}"


@dataclass(frozen=True)
class Method(Value):
    """Something to call with a message: a logger's method, or a wrapper around one."""

    name: str
    dialect: Dialect
    signature: Signature
    evidence: Evidence = field(compare=False)
    is_exact: bool = True
    """False if the logger may be of a class that does more than its dialect says."""


@dataclass(frozen=True)
class MissingMethod(Value):
    name: str
    """Empty if the logger itself is called."""
    owner: str
    available: tuple[str, ...]
    is_exact: bool = True
    logger: Logger | None = None


class Opaque(Value):
    """Known not to be a logger that can be checked, so nothing is guessed about it either."""

    def attribute(self, name: str, inference: Inference) -> Readings:
        return (self,)

    def called(self, call: Call, inference: Inference) -> Readings:
        return (self,)


OPAQUE = Opaque()


@dataclass(frozen=True)
class Logger(Value):
    dialect: Dialect
    evidence: Evidence = field(compare=False)
    is_exact: bool = True

    def attribute(self, name: str, inference: Inference) -> Readings:
        dialect = self.dialect
        if name in dialect.methods:
            return (self.method(name),)
        if name == COMPUTED_NAME:
            # `getattr(logger, level)`: all the level methods take the same arguments.
            return (replace(self.method("info"), is_exact=False),)
        if name in dialect.derivers:
            return (_Deriver(self),)
        if name == "__class__":
            return (LoggerType(self),)
        if dialect.family == STDLIB.family and name in ("logger", "parent", "root"):
            return (Logger(STDLIB, self.evidence, is_exact=False),)
        if name.startswith("_") or name in (dialect.attributes or ()):
            return (OPAQUE,)
        return (self.missing(name),)

    def method(self, name: str) -> Method:
        return Method(name, self.dialect, self.dialect.methods[name], self.evidence, self.is_exact)

    def missing(self, name: str) -> MissingMethod:
        names = (*self.dialect.methods, *self.dialect.derivers, *sorted(self.dialect.attributes or ()))
        return MissingMethod(name, f"a {self.dialect.name} logger", names, self.is_exact, self)


@dataclass(frozen=True)
class LoggerFactory(Value):
    dialect: Dialect
    name: str

    def called(self, call: Call, inference: Inference) -> Readings:
        return (Logger(self.dialect, Evidence(f"made by {self.name}()", call)),)


@dataclass(frozen=True)
class LoggerType(Value):
    """`type(logger)`, which projects reach for to patch methods in."""

    logger: Logger

    def attribute(self, name: str, inference: Inference) -> Readings:
        if name not in self.logger.dialect.methods:
            return UNKNOWN
        method = self.logger.method(name)
        return (replace(method, signature=replace(method.signature, leading=("self", *method.signature.leading))),)


@dataclass(frozen=True)
class _Deriver(Value):
    logger: Logger

    def called(self, call: Call, inference: Inference) -> Readings:
        dialect = self.logger.dialect
        for argument in call.arguments if call.callee.text.endswith("opt") else ():
            if argument.stars:
                return (OPAQUE,)
            if argument.keyword and argument.keyword in dialect.options and argument.value.text != "False":
                dialect = varied(dialect, **dialect.options[argument.keyword])
        return (replace(self.logger, dialect=dialect),)

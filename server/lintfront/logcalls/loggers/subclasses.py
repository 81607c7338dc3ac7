"""Logger classes, and what a project's subclass of one makes of its methods."""

from __future__ import annotations

from dataclasses import replace

from lintfront.logcalls.dialects import ANY_ADAPTER, DROPPING_ADAPTER, MERGING_ADAPTER, STDLIB, Dialect
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers import overrides
from lintfront.logcalls.loggers.values import Evidence, Logger, LoggerFactory, LoggerType, Method, Opaque
from lintfront.semantics.inferring.inference import UNKNOWN, Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Class, Factory, Function, Instance
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Assignment, Attribute, Call, ClassDef, Node

# The standard library's `Logger` writes each of these in terms of another method.
_CALLS_OWN_METHOD = {"exception": "error", "warn": "warning", "fatal": "critical"}


class LoggerClass(LoggerType):
    def attribute(self, name: str, inference: Inference) -> Readings:
        if self.dialect is STDLIB and name in ("manager", "root"):
            return inference.external("logging.Manager()" if name == "manager" else "logging.root")
        return super().attribute(name, inference)

    def called(self, call: Call, inference: Inference) -> Readings:
        if not self.dialect.is_adapter:
            return super().called(call, inference)
        adapter = replace(self.made_at(call), dialect=_adapter_made_by(call, self.dialect))
        wrapped = call.keyword("logger") or next(iter(call.positional), None)
        inner = inference.evaluate(wrapped.value) if wrapped else UNKNOWN
        # An adapter hands the message on unfilled, so the logger inside it decides the style.
        return merge((each if restyles(each, inference) else adapter,) for each in inner)

    def declared(self, inference: Inference) -> Readings:
        dialect = ANY_ADAPTER if self.dialect.is_adapter else self.dialect
        return (Logger(dialect, Evidence(f"annotated as {self.name}"), is_exact=False),)

    def inherited(self, name: str, heir: ClassDef, inference: Inference) -> Readings:
        own = inference.classes.own_attribute
        is_plain = self.dialect.is_adapter and not any(own(heir, step) for step in self.dialect.pipeline)
        dialect = DROPPING_ADAPTER if is_plain else self.dialect
        logger = Logger(dialect, Evidence(f"{heir.name}, a subclass of {self.name},", heir), is_exact=False)
        if dialect is STDLIB and name in _CALLS_OWN_METHOD and (other := own(heir, _CALLS_OWN_METHOD[name])):
            return other
        if name in dialect.methods:
            return overrides.applied(logger.method(name), heir, inference)
        if name == "getChild" and name in dialect.derivers and restyles(Instance(heir), inference):
            # A child comes from the logger's manager, which makes this class only if it was told to.
            is_installed = Class(heir) in merge(map(inference.evaluate, installed_classes(heir.module)))
            return (Factory(Instance(heir, is_exact=False)), *([] if is_installed else [Factory(logger)]))
        is_missing = name not in dialect.derivers and name not in (dialect.attributes or ())
        return () if is_missing and own(heir, "__getattr__") else logger.attribute(name, inference)


class GetLogger(LoggerFactory):
    """That of `logging` or of a manager. It makes the class that the code before it has installed there."""

    def called(self, call: Call, inference: Inference) -> Readings:
        before = (node for node in installed_classes(call.module) if _is_for(node, call)) if call.arguments else ()
        latest = max(before, key=lambda node: node.span, default=None)
        made = merge(value.called(call, inference) for value in inference.evaluate(latest)) if latest else ()
        return made if made and all(restyles(each, inference) for each in made) else super().called(call, inference)


def loggers_made_by(factory: Node, inference: Inference) -> Readings:
    """The loggers that a stand-in for `getLogger` is seen to return. A mock shows none."""
    made: list[Value] = []
    for value in inference.evaluate(factory):
        if isinstance(value, Function):
            made += inference.result_of(value.definition)
        elif isinstance(value, LoggerFactory):
            made.append(value.made_at(factory))
    return tuple(value for value in made if isinstance(value, Instance | Logger))


def restyles(logger: Value, inference: Inference) -> bool:
    """Whether it takes its messages in another way than the standard library, or may."""
    methods = logger.attribute("log", inference) if isinstance(logger, Logger | Instance) else ()
    return any(m.dialect.style is Style.BRACE if isinstance(m, Method) else isinstance(m, Opaque) for m in methods)


def installed_classes(module: Module) -> list[Node]:
    """What the module tells any manager, or `logging` itself, to make its loggers from."""
    given = [call.arguments[0].value for call in search.calls_to(module, "setLoggerClass") if call.arguments]
    stores = scopes.attribute_assignments(module, "loggerClass")
    return given + [value for target, _ in stores if (value := search.assigned_to(target))]


def _is_for(installed: Node, call: Call) -> bool:
    """Whether the call's own manager is given the class at the top of the module, or earlier in the same function."""
    match installed.parent:
        case Call(callee=setter) | Assignment(target=setter):
            if len({m.owner.text if isinstance(m, Attribute) else "logging" for m in (setter, call.callee)}) > 1:
                return False
    function, around = search.enclosing_function(installed), search.enclosing_function(call)
    return installed.span.end <= call.span.start if function == around else function is None


def _adapter_made_by(call: Call, otherwise: Dialect) -> Dialect:
    if any(argument.stars for argument in call.arguments):
        return otherwise
    merges = call.keyword("merge_extra") or next(iter(call.positional[2:]), None)
    return {"False": DROPPING_ADAPTER, "True": MERGING_ADAPTER}.get(merges.value.text if merges else "False", otherwise)

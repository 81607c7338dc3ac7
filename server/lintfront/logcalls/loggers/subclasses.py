"""Logger classes, and what a project's subclass of one leaves of its behaviour."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from lintfront.logcalls.dialects import DROPPING_ADAPTER, MERGING_ADAPTER, Dialect
from lintfront.logcalls.loggers.values import OPAQUE, Evidence, Logger, LoggerType, Method
from lintfront.logcalls.loggers.wrappers import is_passed_on, positional_parameters
from lintfront.semantics import search
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import (
    Attribute,
    BinaryOperation,
    Call,
    ClassDef,
    FunctionDef,
    Node,
    ParameterKind,
    String,
    last_name,
)
from lintfront.semantics.values import Function, Readings, Value

# The methods that every call goes through on its way to a record. The first two get a level before the message.
_PIPELINE = ("_log", "log", "process", "makeRecord", "handle", "_proxy_to_logger", "emit")
_TOUCHES_FORMATTING = re.compile(r"getMessage|\.msg\b|\.args\b|__class__ *=|Record\w*\(\w")
_HARMLESS_KEYWORD_USE = re.compile(r"""\s*(?:\[|\.get\(|\.setdefault\()\s*["'](?:extra|stacklevel|exc_info)["']""")


@dataclass(frozen=True)
class LoggerClass(Value):
    dialect: Dialect
    name: str

    def attribute(self, name: str, inference: Inference) -> Readings:
        return LoggerType(Logger(self.dialect, Evidence(f"a method of {self.name}"))).attribute(name, inference)

    def called(self, call: Call, inference: Inference) -> Readings:
        dialect = _adapter_made_by(call, self.dialect) if self.dialect.is_adapter else self.dialect
        return (Logger(dialect, Evidence(f"made by {self.name}()", call)),)

    def declared(self, inference: Inference) -> Readings:
        return (Logger(self.dialect, Evidence(f"annotated as {self.name}"), is_exact=False),)

    def inherited(self, name: str, heir: ClassDef, inference: Inference) -> Readings:
        is_plain = self.dialect.is_adapter and not any(
            inference.classes.own_attribute(heir, step) for step in ("process", "log")
        )
        dialect = DROPPING_ADAPTER if is_plain else self.dialect
        logger = Logger(dialect, Evidence(f"{heir.name}, a subclass of {self.name},", heir), is_exact=False)
        if name not in self.dialect.methods:
            return logger.attribute(name, inference)
        method: Method | None = logger.method(name)
        for step in _PIPELINE:
            # Only an adapter sends its other methods through `log`.
            is_on_the_way = step != name and (step != "log" or dialect.is_adapter)
            for override in inference.classes.own_attribute(heir, step) if is_on_the_way else ():
                method = method and _through(override, step, method)
        return (method or OPAQUE,)


def _adapter_made_by(call: Call, otherwise: Dialect) -> Dialect:
    if any(argument.stars for argument in call.arguments):
        return otherwise
    merges = call.keyword("merge_extra") or next(iter(call.positional[2:]), None)
    return {"False": DROPPING_ADAPTER, "True": MERGING_ADAPTER}.get(merges.value.text if merges else "False", otherwise)


def _through(override: Value, step: str, method: Method) -> Method | None:
    """The method as it behaves with this override on its way; None if formatting may have changed."""
    if not isinstance(override, Function):
        return None
    function = override.definition
    names = [parameter.name for parameter in positional_parameters(override)]
    if step == "process" and len(names) >= 2:
        if not _only_decorates(function, names[0]):
            return None
        return _accepting_any(method) if _consumes(function, names[1]) else method
    if step in ("_log", "log") and len(names) >= 2 and is_passed_on(function, names[1], _values_name(function, names)):
        rest = next((p.name for p in function.parameters if p.kind is ParameterKind.KEYWORDS), None)
        if rest and _consumes(function, rest):
            return _accepting_any(method)
        return replace(method, signature=method.signature.accepting(*(p.name for p in function.parameters[3:])))
    if step in ("makeRecord", "handle"):
        body = re.sub(rf"super\([^)]*\)\.{step}\(", "", function.body.text)
        return method if body != function.body.text and not _TOUCHES_FORMATTING.search(body) else None
    return None


def _values_name(function: FunctionDef, names: list[str]) -> str:
    return next((p.name for p in function.parameters if p.kind is ParameterKind.VARIADIC), "".join(names[2:3]))


def _accepting_any(method: Method) -> Method:
    return replace(method, signature=replace(method.signature, keywords=None))


def _consumes(function: FunctionDef, keywords: str) -> bool:
    """Whether keywords that the logger would refuse may be taken out before it sees them."""
    mentions = list(search.mentions(function.module, keywords, function.body.span))
    handed_on = [
        mention
        for mention in mentions
        if any(result.span.contains(mention.span) and mention.parent == result for result in function.results)
        or _is_passed_to_super(mention)
    ]
    harmless = [m for m in mentions if _HARMLESS_KEYWORD_USE.match(function.module.text, m.span.end)]
    return not handed_on or len({*handed_on, *harmless}) < len(mentions)


def _is_passed_to_super(mention: Node) -> bool:
    call = mention.parent
    call = call if isinstance(call, Call) else call and call.parent
    if not isinstance(call, Call) or last_name(call.callee) not in _PIPELINE:
        return False
    stars = 0 if last_name(call.callee) == "process" else 2
    return any(a.value == mention and a.keyword is None and a.stars == stars for a in call.arguments)


def _only_decorates(function: FunctionDef, message: str) -> bool:
    """Whether `process` at most puts text around the message, and no placeholders."""
    for mention in search.mentions(function.module, message, function.body.span):
        match parent := mention.parent:
            case Attribute():
                return False
            case Call() if last_name(parent.callee) not in ("format", "process", "str"):
                return False
            case BinaryOperation() if parent.operator == "%" and parent.left == mention:
                return False
    return not any(_adds_placeholder(node) for node in function.body.walk() if isinstance(node, String))


def _adds_placeholder(string: String) -> bool:
    parent = string.parent
    if isinstance(parent, BinaryOperation) and parent.operator == "%":
        return "%%" in string.text
    return "%" in string.text

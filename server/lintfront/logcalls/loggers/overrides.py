"""Overrides of the methods that every call goes through on its way to a record, such as `_log` and `process`."""

from __future__ import annotations

from dataclasses import replace

from lintfront.logcalls.dialects import STDLIB
from lintfront.logcalls.loggers import handovers, records
from lintfront.logcalls.loggers.handovers import Handover, positional_parameters, starred, title
from lintfront.logcalls.loggers.tracing import Altered, Filled, Part, Trace, altered, filled
from lintfront.logcalls.loggers.values import Method, Opaque, unchecked
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Builtin, Class, External, Function
from lintfront.semantics.source.syntax import Call, ClassDef, Display, FunctionDef, Node, ParameterKind, last_name

# Where each takes its message. The values come right after it.
_MESSAGE_POSITIONS = {"log": 1, "_log": 1, "makeRecord": 4}
_RECORD_MAKERS = ("logging.LogRecord", "logging.getLogRecordFactory()", "logging._logRecordFactory")


def applied(method: Method, heir: ClassDef, inference: Inference) -> Readings:
    """The inherited method, as it behaves with the subclass's overrides on its way."""
    classes = inference.classes.readable(heir)
    readings: Readings = (method,)
    for step in (step for step in method.dialect.pipeline if step != method.name):
        for override in merge(inference.classes.own_attribute(definition, step) for definition in classes):
            readings = merge(_through(override, step, each, heir, inference) for each in readings)
    return readings


def _through(override: Value, step: str, method: Value, heir: ClassDef, inference: Inference) -> Readings:
    if not isinstance(method, Method):
        return (method,)
    if not isinstance(override, Function):
        return (unchecked(f"{heir.name} replaces `{step}`", heir),)
    function = override.definition
    if method.dialect.pipeline and method.dialect.family != STDLIB.family:
        return (unchecked(f"{title(function)} may change any message", function),)
    if step == "process":
        return (_through_process(override, method, inference),)
    if step in ("log", "_log"):
        method = _accepting(method, function, starred(function, ParameterKind.KEYWORDS))
    if method.dialect.family != STDLIB.family:
        # An earlier step has filled the values in.
        return (method,)
    if change := records.change_of_filling(function):
        return (unchecked(f"{title(function)} changes how a record becomes text", change),)
    return _handed_on(override, _MESSAGE_POSITIONS[step], method, inference) if step != "handle" else (method,)


def _handed_on(override: Function, position: int, method: Method, inference: Inference) -> Readings:
    function = override.definition
    trace = Trace(function, handovers.parts_given(override, position, is_packed=function.name != "log"), inference)
    reached, obstacle = handovers.follow(trace, lambda handover: _is_next_step(handover, inference))
    if obstacle or not reached:
        return (unchecked(f"{title(function)} changes the message or its values", obstacle or function),)
    return merge(_as_recorded(each, each.applied_to(method), inference) for each in reached)


def _is_next_step(handover: Handover, inference: Inference) -> bool:
    call = handover.call
    if last_name(call.callee) in (*_MESSAGE_POSITIONS, *STDLIB.methods) or _record_classes(call, inference):
        return True
    return any(External(path) in inference.evaluate(call.callee) for path in _RECORD_MAKERS)


def _record_classes(call: Call, inference: Inference) -> list[ClassDef]:
    classes = (value for value in inference.evaluate(call.callee) if isinstance(value, Class))
    return [value.definition for value in classes if records.is_record_class(value, inference)]


def _as_recorded(handover: Handover, method: Method, inference: Inference) -> Readings:
    """A record class of the project's own may fill the values in as it likes."""
    for record in () if isinstance(handover.message, Filled) else _record_classes(handover.call, inference):
        if records.own_filling(record):
            shown = handover.trace.shown_by(record, "getMessage", {"msg": (Part.MESSAGE,), "args": (Part.VALUES,)})
            is_always = len(filled(shown)) == len(shown)
            methods = (handovers.filled_method(method, each, is_always=is_always) for each in filled(shown))
            return tuple(methods) or (unchecked(f"{record.name} has its own `getMessage`", record),)
    return (method,)


def _through_process(override: Function, method: Method, inference: Inference) -> Method | Opaque:
    function, names = override.definition, [parameter.name for parameter in positional_parameters(override)]
    if len(names) < 2:
        return unchecked(f"{title(function)} takes its arguments in an unusual way", function)
    trace = Trace(function, {names[0]: (Part.MESSAGE,), names[1]: (Part.KEYWORDS,)}, inference)
    for result in function.results or [function]:
        message = _first_of_pair(result, inference)
        carried = trace.of(message) if message else ()
        if set(carried) != {Part.MESSAGE}:
            change = altered(carried) or next((Altered(each.place) for each in filled(carried)), None)
            if change is None or change.changes_placeholders:
                return unchecked(f"{title(function)} changes the message", change.place if change else result)
            return handovers.reworded_method(_accepting(method, function, names[1]), function, change)
    return _accepting(method, function, names[1])


def _first_of_pair(result: Node, inference: Inference) -> Node | None:
    if isinstance(result, Call) and last_name(result.callee) == "process" and len(result.positional) >= 2:
        return result.positional[-2].value
    match inference.evaluate(result):
        case [Builtin(literal=Display(items=[message, _]))]:
            return message
    return None


def _accepting(method: Method, function: FunctionDef, keywords: str | None) -> Method:
    """With the keywords that the override takes for itself."""
    taken = handovers.taken_keywords(function, keywords) if keywords else frozenset()
    if taken is None:
        return replace(method, signature=replace(method.signature, keywords=None))
    own = (p.name for p in function.parameters[3:] if p.kind in (ParameterKind.EITHER, ParameterKind.KEYWORD_ONLY))
    return replace(method, signature=method.signature.accepting(*own, *taken))

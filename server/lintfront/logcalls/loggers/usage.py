"""Whether a receiver that can't be resolved is a logger at all, going by its name and by how it is called."""

from __future__ import annotations

import sys

from lintfront.logcalls.dialects import LOGURU, PLAIN, SEVERITIES, STDLIB, Dialect, Signature
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers import witnesses
from lintfront.logcalls.loggers.names import names_a_logger
from lintfront.logcalls.loggers.origins import is_unresolved
from lintfront.logcalls.loggers.values import Evidence, Method, unresolved
from lintfront.logcalls.loggers.witnesses import WrittenCall
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.questions import Mentions
from lintfront.semantics.inferring.values import External
from lintfront.semantics.source.syntax import Attribute, Call, Node, last_name

_ENOUGH_WITNESSES = 2


def as_written(call: Call) -> WrittenCall:
    """A method called `log` takes a level first, unless the call starts with what can only be a message."""
    first = WrittenCall(call)
    return WrittenCall(call, 1) if last_name(call.callee) == "log" and not first.has_placeholders else first


def method_called(call: Call, dialect: Dialect, cause: Evidence) -> Method:
    """One that takes whatever the call passes."""
    signature = Signature(leading=("level",) * as_written(call).position, needs_message=False)
    return unresolved(last_name(call.callee), dialect, cause, signature)


def is_named_logger(receiver: Node, inference: Inference) -> bool:
    paths = _packaged(receiver, inference)
    names = [path.removesuffix("()").rpartition(".")[2] for path in paths]
    written = last_name(receiver.callee if isinstance(receiver, Call) else receiver)
    return any(map(names_a_logger, [written, *names])) and not any(map(_is_standard, paths))


def may_log(call: Call, callee: Attribute, inference: Inference) -> bool:
    """Whether a call on an unknown receiver reads as a logging call, though it can't be checked as one."""
    name, receiver = callee.member.text, callee.owner
    is_unknown = any(map(is_unresolved, inference.attribute(inference.evaluate(receiver), name)))
    if not is_unknown or not (name in STDLIB.methods or name in SEVERITIES):
        return False
    if is_named_logger(receiver, inference):
        # Trackers of metrics have a `log` that takes one dict.
        return name != "log" or len(call.positional) > 1
    if as_written(call).attempted is not Style.PLAIN:
        return not any(map(_is_standard, _packaged(receiver, inference)))
    # Parsers, responses and dialogs have an `error` too.
    has_text = WrittenCall(call).text is not None
    return has_text and name in STDLIB.methods.keys() - {"error", "log"} and not _packaged(receiver, inference)


def is_evidently_logger(call: Call, receiver: Node, inference: Inference) -> bool:
    """It is named like one, or this call or others on it fill in their messages as only a logger does."""
    written, name = as_written(call), last_name(call.callee)
    if is_named_logger(receiver, inference) and (name in PLAIN.methods or written.text is not None):
        return True
    if not written.has_something_to_fill or any(map(_is_standard, _packaged(receiver, inference))):
        return False
    if written.attempted is not Style.PLAIN:
        is_misfit = written.witnessed is None
        return is_misfit and witnesses.tally(written, inference, of_any_method=True)[written.attempted] > 0
    counts = witnesses.tally(written, inference, of_any_method=True, in_project=False)
    return counts[Style.PERCENT] >= _ENOUGH_WITNESSES


def may_call_logger_itself(call: Call) -> bool:
    """As in `self.logger("text")`, which is right only if a logger's method was passed in."""
    name, written = last_name(call.callee), WrittenCall(call)
    is_logger = name.strip("_").lower() == "logger" and written.text is not None
    return is_logger or (names_a_logger(name) and written.has_something_to_fill)


def may_be_wrong(call: Call, inference: Inference) -> bool:
    """Whether a logger of a kind that the project may well have would take the call amiss."""
    has_own_keywords = any(
        a.keyword and a.keyword not in (STDLIB.methods["info"].keywords or ()) for a in call.arguments
    )
    name, written = last_name(call.callee), WrittenCall(call)
    is_percent = written.witnessed is Style.PERCENT
    if has_own_keywords or name not in STDLIB.methods or (not is_percent and written.has_something_to_fill):
        return True
    # It suits the standard library.
    return (is_percent or name not in LOGURU.methods) and bool(Mentions("loguru").survey(inference))


def _packaged(receiver: Node, inference: Inference) -> list[str]:
    return [value.path for value in inference.evaluate(receiver) if isinstance(value, External)]


def _is_standard(path: str) -> bool:
    return path.partition(".")[0] in sys.stdlib_module_names

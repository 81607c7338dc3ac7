"""Whether a receiver that can't be resolved is a logger at all, going by its name and by how it is called."""

from __future__ import annotations

from lintfront.logcalls.dialects import LOGURU, STDLIB, UNFOLLOWED, UNRESOLVED, Dialect, Signature
from lintfront.logcalls.formats import Style
from lintfront.logcalls.loggers import witnesses
from lintfront.logcalls.loggers.names import names_a_logger
from lintfront.logcalls.loggers.values import Evidence, Method, unresolved
from lintfront.logcalls.loggers.witnesses import WrittenCall
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.questions import Mentions
from lintfront.semantics.inferring.values import External
from lintfront.semantics.source.syntax import Call, Node, last_name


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
    return any(map(names_a_logger, [written, *names]))


def guessed_dialect(call: Call, receiver: Node, inference: Inference) -> Dialect | None:
    """None unless the call reads as logging. Without a logger's name, only other calls can show that it is one."""
    name, written = last_name(call.callee), as_written(call)
    if is_named_logger(receiver, inference):
        # Trackers of metrics have a `log` that takes one dict.
        return UNRESOLVED if name != "log" or written.text is not None else None
    packages = _packaged(receiver, inference)
    if written.text is None:
        return None
    # Parsers, responses and dialogs have an `error` too.
    is_likely = name in STDLIB.methods.keys() - {"error", "log"} and not packages
    is_shown = written.has_something_to_fill and witnesses.tally(written, inference, in_project=False)[Style.PERCENT]
    return UNFOLLOWED if is_likely or is_shown or written.attempted is not Style.PLAIN else None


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

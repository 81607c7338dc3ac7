"""Receivers that can't be resolved but are evidently loggers: their dialect is read off the calls made on them."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace

from lintfront.logcalls import prose
from lintfront.logcalls.dialects import LOGURU, PLAIN, SEVERITIES, STDLIB, STDLIB_LIKE, TWISTED, Dialect
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.loggers.names import names_a_logger
from lintfront.logcalls.loggers.origins import is_unresolved
from lintfront.logcalls.loggers.values import Evidence, Method
from lintfront.logcalls.template import written_template
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.questions import Mentions, Question
from lintfront.semantics.inferring.values import External
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, Name, Node, last_name

_LEVELS = "|".join(PLAIN.methods)
_MAX_WITNESS_FILES = 30
_ENOUGH_WITNESSES = 2


def _guessed(dialect: Dialect, name: str) -> Dialect:
    signature = replace(dialect.methods["info"], needs_message=False, takes_values=True, message=None)
    methods = dict.fromkeys(PLAIN.methods, signature)
    return replace(dialect, name=name, methods=methods, family="", is_configurable=True, traceback_option=None)


_PERCENT = _guessed(STDLIB_LIKE, "%-style")
_BRACES = replace(
    _guessed(LOGURU, "{}-style"),
    on_failure="formatting fails",
    supplied_fields=TWISTED.supplied_fields | {"log_failure"},
)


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
    # Parsers, responses and dialogs have an `error` too.
    has_text = bool(call.positional and written_template(call.positional[0].value))
    return has_text and name in STDLIB.methods.keys() - {"error", "log"} and not _packaged(receiver, inference)


def is_evidently_logger(call: Call, receiver: Node, inference: Inference) -> bool:
    """It is named like one, or other calls on it fill in their messages as only a logger does."""
    if is_named_logger(receiver, inference):
        return True
    if any(map(_is_standard, _packaged(receiver, inference))):
        return False
    if _witnessed(call) is _PERCENT or not _has_something_to_fill(call):
        return False
    tally = _tallies(call.module, receiver.text, inference).get(_identity(receiver, inference), Counter())
    return tally[_PERCENT] >= _ENOUGH_WITNESSES


def may_call_logger_itself(call: Call) -> bool:
    """As in `self.logger("text")`, which is right only if a logger's method was passed in."""
    name, has_text = last_name(call.callee), bool(call.positional and written_template(call.positional[0].value))
    return has_text and names_a_logger(name) and (name.strip("_").lower() == "logger" or _has_something_to_fill(call))


def may_be_wrong(call: Call, inference: Inference) -> bool:
    """Whether a logger of a kind that the project may well have would take the call amiss."""
    has_own_keywords = any(
        a.keyword and a.keyword not in (STDLIB.methods["info"].keywords or ()) for a in call.arguments
    )
    name, is_percent = last_name(call.callee), _witnessed(call) is _PERCENT
    if has_own_keywords or name not in STDLIB.methods or (not is_percent and _has_something_to_fill(call)):
        return True
    # It suits the standard library.
    return (is_percent or name not in LOGURU.methods) and bool(Mentions("loguru").survey(inference))


def _packaged(receiver: Node, inference: Inference) -> list[str]:
    return [value.path for value in inference.evaluate(receiver) if isinstance(value, External)]


def _is_standard(path: str) -> bool:
    return path.partition(".")[0] in sys.stdlib_module_names


def _has_something_to_fill(call: Call) -> bool:
    """Whether it starts with text, and has values or placeholders."""
    template = written_template(call.positional[0].value) if call.positional else None
    if template is None:
        return False
    return len(call.positional) > 1 or bool(
        prose.percent_placeholders(template.text) or prose.brace_placeholders(template.text)
    )


def guess_methods(call: Call, callee: Attribute, inference: Inference) -> list[Method]:
    """One reading for each dialect that the calls on this receiver leave possible."""
    own = _witnessed(call)
    tally = _tallies(call.module, callee.owner.text, inference).get(_identity(callee.owner, inference), Counter())
    if len(call.arguments) > 1 and tally.total() <= bool(own) and own is not _PERCENT:
        tally = _tally_in_project(callee.owner, tally, inference)
    # Even a print-style logger leaves placeholders unfilled, so there the call is held to its own style.
    remaining = [own or _attempted(call) if dialect is PLAIN else dialect for dialect in _remaining(tally) or [PLAIN]]
    others = tally.total() - bool(own and tally)
    evidence = Evidence(f"unresolved; going by its name{f' and {others} other calls on it' if others else ''}")
    name = callee.member.text
    return [Method(name, dialect, dialect.methods[name], evidence, is_exact=False) for dialect in remaining]


def _remaining(tally: Counter[Dialect]) -> list[Dialect]:
    """A dialect is ruled out when another has twice its calls. Print-style calls are the commonest mistake, while
    nobody writes placeholders for a print-style logger, so that reading has to lead."""
    formatting = max((count for dialect, count in tally.items() if dialect is not PLAIN), default=0)
    most = max(tally.values(), default=0)
    return [d for d, count in tally.items() if (count > formatting if d is PLAIN else count * 2 > most)]


def _witnessed(call: Call) -> Dialect | None:
    """The dialect that a call is correct in, if it says anything about that."""
    text = constant_text(call.positional[0].value) if call.positional else None
    if text is None or any(argument.stars for argument in call.arguments):
        return None
    count, braces = len(call.positional) - 1, parse(text, Style.BRACE)
    percent = parse(text, Style.PERCENT)
    if count and not percent.error and count == (1 if percent.named else percent.value_count):
        return _PERCENT
    fields_are_given = all(call.keyword(str(field.key)) for field in braces.named)
    if braces.placeholders and not braces.error and braces.value_count == count and fields_are_given:
        return _BRACES
    return PLAIN if count and _attempted(call) is PLAIN else None


def _attempted(call: Call) -> Dialect:
    """The style that a call's own placeholders are written in."""
    text = constant_text(call.positional[0].value) if len(call.positional) > 1 else None
    if text and prose.percent_placeholders(text):
        return _PERCENT
    return _BRACES if text and parse(text, Style.BRACE).positional else PLAIN


def _tallies(module: Module, receiver: str, inference: Inference) -> dict[Hashable, Counter[Dialect]]:
    """For each logger that is written so, how many calls witness each dialect."""

    def count() -> dict[Hashable, Counter[Dialect]]:
        tallies: dict[Hashable, Counter[Dialect]] = {}
        for call in (call for level in PLAIN.methods for call in search.calls_to(module, level)):
            owner = call.callee.owner if isinstance(call.callee, Attribute) else None
            if owner and owner.text == receiver and (dialect := _witnessed(call)):
                tallies.setdefault(_identity(owner, inference), Counter())[dialect] += 1
        return tallies

    return inference.remember_any((_tallies, module, receiver), count, module, otherwise={})


def _identity(receiver: Node, inference: Inference) -> Hashable:
    """Receivers that are written alike are the same logger if they have this in common."""
    readings = inference.evaluate(receiver)
    if any(isinstance(value, External) for value in readings):
        return frozenset(value.path for value in readings if isinstance(value, External))
    if isinstance(receiver, Name) and (variable := scopes.lookup(receiver.text, receiver)):
        return receiver.module.path, variable.scope
    return readings, receiver.module.path


def _tally_in_project(receiver: Node, own: Counter[Dialect], inference: Inference) -> Counter[Dialect]:
    """With the calls of other files, if the logger comes from a package that they can import too."""
    identity = _identity(receiver, inference)
    others = _CallsOn(receiver.text, identity).survey(inference) if isinstance(identity, frozenset) else {}
    return sum((tally for path, tally in others.items() if path != receiver.module.path), own)


@dataclass(frozen=True)
class _CallsOn(Question[Counter[Dialect]]):
    receiver: str
    identity: frozenset[str]

    def patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(rf"""{re.escape(self.receiver)}\.(?:{_LEVELS})\(\s*["'][^\n]*["'],""")]

    def summarize(self, module: Module, inference: Inference) -> Counter[Dialect]:
        return _tallies(module, self.receiver, inference).get(self.identity, Counter())

    def most_files(self) -> int:
        return _MAX_WITNESS_FILES

"""Whether an unresolved receiver is a logger, and how it takes a call, going by its name and by how it is called.

A call is a witness for the dialect in which it is correct. It says nothing about the logger's other methods.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from lintfront.logcalls import dialects, prose
from lintfront.logcalls.dialects import LOGURU, METHOD_NAMES, PLAIN, STDLIB, UNRESOLVED, Dialect, Signature
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.loggers.names import names_a_logger
from lintfront.logcalls.loggers.setting_names import logger_name, receiver_of
from lintfront.logcalls.loggers.values import Evidence, Method
from lintfront.logcalls.template import written_template
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.questions import Mentions, Question
from lintfront.semantics.inferring.values import External
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Attribute, Call, Constant, Display, Node, String, last_name

_MAX_FILES = 30
# A logger may take both styles. One that has at least this share of the calls is not taken for a slip.
_RAREST_STYLE = 0.1
_PACKED, _SPREAD = "packed", "spread"
Tally = Counter[Style | str]
"""The calls that witness each style, and those that pass several values in one tuple, or else one by one."""
_ANY_CONVERSION = re.compile(r"%%|(%[-#0-9.]*[A-Za-z])")

_OWN_FIELDS = dialects.TWISTED.supplied_fields | {"log_failure"}
_GUESSED = {
    style: replace(dialects.FILLED[style], name=name, family="", is_configurable=True, supplied_fields=_OWN_FIELDS)
    for style, name in {Style.PERCENT: "%-style", Style.BRACE: "{}-style"}.items()
}
_SETTING_VALUES = {Style.PERCENT: "stdlib", Style.BRACE: "str-format", Style.PLAIN: "print"}


@dataclass(frozen=True)
class WrittenCall:
    """What a call shows by itself."""

    call: Call
    position: int = 0
    """Of the message."""

    @cached_property
    def text(self) -> str | None:
        message = self.call.positional[self.position : self.position + 1]
        template = written_template(message[0].value) if message else None
        return template.text if template else None

    @property
    def value_count(self) -> int:
        return max(len(self.call.positional) - self.position - 1, 0)

    @property
    def has_placeholders(self) -> bool:
        return bool(self.text and (prose.percent_placeholders(self.text) or prose.brace_placeholders(self.text)))

    @property
    def has_something_to_fill(self) -> bool:
        return self.text is not None and (self.value_count > 0 or self.has_placeholders)

    @cached_property
    def attempted(self) -> Style:
        """The style in which it has placeholders for its values."""
        if not (self.text and self.value_count):
            return Style.PLAIN
        if prose.percent_placeholders(self.text):
            return Style.PERCENT
        return Style.BRACE if parse(self.text, Style.BRACE).positional else Style.PLAIN

    @cached_property
    def witnessed(self) -> Style | None:
        """The style in which it is correct, if it says anything about that."""
        call, count = self.call, self.value_count
        if any(argument.stars for argument in call.arguments):
            return None
        if self.text is None:
            return Style.PLAIN if count and scopes.is_caught(call.positional[self.position].value) else None
        percent, braces = parse(self.text, Style.PERCENT), parse(self.text, Style.BRACE)
        if count and not percent.error and count == (1 if percent.named else percent.value_count):
            return Style.PERCENT
        fields_are_given = all(call.keyword(str(field.key)) for field in braces.named)
        if braces.placeholders and not braces.error and braces.value_count == count and fields_are_given:
            return Style.BRACE
        return Style.PLAIN if count and self.attempted is Style.PLAIN else None

    @cached_property
    def is_packed(self) -> bool:
        """Whether its values are written as one tuple, as for the `%` operator."""
        value = self.call.positional[-1].value if self.value_count == 1 else None
        count = len(value.items) if isinstance(value, Display) and value.type is tuple else 0
        return count > 1 and count == parse(self.text or "", Style.PERCENT).value_count

    @property
    def has_own_conversions(self) -> bool:
        """Whether it is consistent but for a letter that Python lacks, such as `%q`."""
        text = self.text or ""
        error = parse(text, Style.PERCENT).error
        is_letter = error is not None and text[error.span.start + 1 :][:1].isalpha()
        return is_letter and self.value_count == len(list(filter(None, _ANY_CONVERSION.findall(text))))


def as_written(call: Call) -> WrittenCall:
    """A method called `log` takes a level first, unless the call starts with what can only be a message."""
    first = WrittenCall(call)
    return WrittenCall(call, 1) if last_name(call.callee) == "log" and not first.has_placeholders else first


def method_called(call: Call, dialect: Dialect, cause: Evidence) -> Method:
    """One that takes whatever the call passes."""
    signature = Signature(leading=("level",) * as_written(call).position, needs_message=False)
    return Method(last_name(call.callee), dialect, signature, cause).doubted(cause)


def _is_named_logger(receiver: Node, inference: Inference) -> bool:
    paths = _packaged(receiver, inference)
    names = [path.removesuffix("()").rpartition(".")[2] for path in paths]
    written = last_name(receiver.callee if isinstance(receiver, Call) else receiver)
    return any(map(names_a_logger, [written, *names]))


def guessed_dialect(call: Call, receiver: Node, inference: Inference) -> Dialect | None:
    """None unless the call reads as logging. Without a logger's name, only other calls can show that it is one."""
    name, written = last_name(call.callee), as_written(call)
    if _is_named_logger(receiver, inference):
        # Trackers of metrics have a `log` that takes one dict.
        return UNRESOLVED if name != "log" or written.text is not None else None
    packages = _packaged(receiver, inference)
    if written.text is None:
        return None
    # Parsers, responses and dialogs have an `error` too.
    is_likely = name in STDLIB.methods.keys() - {"error", "log"} and not packages
    is_shown = written.has_something_to_fill and tally(written, inference, in_project=False)[Style.PERCENT]
    return dialects.UNFOLLOWED if is_likely or is_shown or written.attempted is not Style.PLAIN else None


def may_call_logger_itself(call: Call) -> bool:
    """As in `self.logger("text")`, which is right only if a logger's method was passed in."""
    name, written = last_name(call.callee), WrittenCall(call)
    is_logger = name.strip("_").lower() == "logger" and written.text is not None
    return is_logger or (names_a_logger(name) and written.has_something_to_fill)


def may_be_wrong(call: Call, inference: Inference) -> bool:
    """Whether a logger of a kind that the project may well have would take the call amiss."""
    name, written = last_name(call.callee), WrittenCall(call)
    if name not in METHOD_NAMES:
        is_odd = name not in (STDLIB.attributes or ()) and _is_named_logger(receiver_of(call), inference)
        return is_odd and written.text is not None
    has_own_keywords = not {a.keyword for a in call.arguments} <= {None, *(STDLIB.methods["info"].keywords or ())}
    is_percent = written.witnessed is Style.PERCENT
    if has_own_keywords or name not in STDLIB.methods or (not is_percent and written.has_something_to_fill):
        return True
    # It suits the standard library.
    return (is_percent or name not in LOGURU.methods) and bool(Mentions("loguru").survey(inference))


def _packaged(receiver: Node, inference: Inference) -> list[str]:
    return [value.path for value in inference.evaluate(receiver) if isinstance(value, External)]


def readings(call: Call, method: Method, inference: Inference) -> list[Method]:
    """One for each style that is left possible. None at all if even the call's own style may mislead."""
    written = WrittenCall(call, len(method.signature.leading))
    dialect, attempted = method.dialect, written.attempted
    if written.has_own_conversions:
        return []
    if not written.value_count and dialect.fills_own_fields and "{" in (written.text or ""):
        return []
    if dialect.style is not Style.PLAIN:
        # Its values reach a known logger, though the message may be put into that logger's style on the way.
        return [method if attempted in (Style.PLAIN, dialect.style) else replace(method, dialect=_GUESSED[attempted])]
    if _may_be_packed(written, inference):
        return []
    styles = _proven(written, inference)
    awaits_values = attempted is not Style.PLAIN or prose.percent_placeholders(written.text or "")
    if not styles and dialect is not UNRESOLVED and awaits_values and written.witnessed is None:
        # Its code may add values of its own, unless some call shows that the placeholders and the values match.
        is_shown = attempted is not Style.PLAIN and tally(written, inference, of_any_method=True)[attempted]
        return [replace(method, dialect=_GUESSED[attempted])] if is_shown else []
    return [replace(method, dialect=_GUESSED.get(style, dialect)) for style in styles or [attempted]]


def likeliest_setting(call: Call, method: Method, inference: Inference) -> str:
    """The value for the `loggers` setting that suits most of the logger's calls."""
    if method.dialect.style is not Style.PLAIN:
        return _SETTING_VALUES[method.dialect.style]
    counts = tally(WrittenCall(call, len(method.signature.leading)), inference, of_any_method=True)
    return _SETTING_VALUES[max(_SETTING_VALUES, key=counts.__getitem__)]


def _may_be_packed(written: WrittenCall, inference: Inference) -> bool:
    """Whether its one value may fill several placeholders, since the logger's calls mostly pass tuples."""
    if written.value_count != 1 or written.witnessed or written.attempted is not Style.PERCENT:
        return False
    counts = tally(written, inference, of_any_method=True)
    is_written_out = isinstance(written.call.positional[-1].value, Constant | Display | String)
    return counts[_PACKED] > counts[_SPREAD] and (written.is_packed or not is_written_out)


def _proven(written: WrittenCall, inference: Inference) -> list[Style]:
    """Other files are read only for a call that those beside it don't bear out."""
    styles = _leading(tally(written, inference, in_project=False))
    return styles if written.witnessed in styles or not written.value_count else _leading(tally(written, inference))


def _leading(counts: Tally) -> list[Style]:
    """Print-style calls are the commonest slip, so a style is proven only if it has more calls than those."""
    most = max(counts[style] for style in _GUESSED)
    is_slip = {style: counts[style] < most and counts[style] <= max(most * _RAREST_STYLE, 1) for style in _GUESSED}
    return [style for style in _GUESSED if not is_slip[style]] if most > counts[Style.PLAIN] else []


def tally(written: WrittenCall, inference: Inference, *, of_any_method: bool = False, in_project: bool = True) -> Tally:
    """How many calls of the same method witness each style, the call itself included."""
    call, receiver = written.call, receiver_of(written.call)
    own, is_method = last_name(call.callee), isinstance(call.callee, Attribute)
    methods = tuple(PLAIN.methods) if of_any_method and is_method and own in PLAIN.methods else (own,)
    calls = _Calls(logger_name(receiver, inference), receiver.text if is_method else "", methods, written.position)
    others = calls.survey(inference) if in_project else {}
    counts = (each for path, each in others.items() if path != call.module.path)
    return sum(counts, calls.summarize(call.module, inference))


@dataclass(frozen=True)
class _Calls(Question[Tally]):
    logger: str
    receiver: str
    """As it is written; empty for a function."""
    methods: tuple[str, ...]
    position: int

    def patterns(self) -> list[re.Pattern[str]]:
        callee = rf"{re.escape(self.receiver + '.' if self.receiver else '')}(?:{'|'.join(self.methods)})"
        return [re.compile(rf"""{callee}\((?:[^,\n]*,){{{self.position}}}\s*(?:_\()?f?["'][^\n]*["']\)?,""")]

    def summarize(self, module: Module, inference: Inference) -> Tally:
        def count() -> Tally:
            calls = (call for method in self.methods for call in search.calls_to(module, method))
            alike = (call for call in calls if not self.receiver or receiver_of(call).text == self.receiver)
            counts = Tally()
            for written in (WrittenCall(call, self.position) for call in alike):
                style = written.witnessed
                if (style or written.is_packed) and logger_name(receiver_of(written.call), inference) == self.logger:
                    counts[style or _PACKED] += 1
                    counts[_SPREAD] += style is Style.PERCENT and written.value_count > 1
            return counts

        return inference.remember_any((self, module), count, module, otherwise=Counter())

    def most_files(self) -> int:
        return _MAX_FILES

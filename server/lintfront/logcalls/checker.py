"""Running the logging rules on one call, in every reading of its logger and of its message."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from lintfront.findings import Finding
from lintfront.logcalls import messages
from lintfront.logcalls.call import CallArguments, LogCall
from lintfront.logcalls.loggers.identify import Callee, Identifier
from lintfront.logcalls.loggers.libraries import KnownLibraries
from lintfront.logcalls.loggers.values import Method, MissingMethod
from lintfront.logcalls.rules import (
    bad_keyword,
    eager_message,
    invalid_format,
    mapping_mismatch,
    missing_f_prefix,
    too_few_args,
    too_many_args,
    unfilled_placeholder,
    unknown_method,
    wrong_style,
    wrong_type,
)
from lintfront.logcalls.template import Template
from lintfront.semantics import search
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import Call

_MODULES = (
    *(too_few_args, too_many_args, invalid_format, wrong_type, mapping_mismatch, wrong_style),
    *(unfilled_placeholder, missing_f_prefix, unknown_method, bad_keyword, eager_message),
)
RULES = tuple(module.RULE for module in _MODULES)

Check = Callable[[LogCall], Finding | None]
# A call can have two defects: one in how it calls the method, and one in its message. Within each, the first check
# that fits is the one nearest the cause.
_DEFECTS: tuple[tuple[Check, ...], ...] = (
    (wrong_style.check_keywords, bad_keyword.check),
    (
        wrong_type.check_level,
        wrong_style.check,
        invalid_format.check,
        mapping_mismatch.check,
        too_few_args.check,
        too_many_args.check,
        wrong_type.check,
        missing_f_prefix.check,
        unfilled_placeholder.check,
    ),
)
_EXPECTS_FAILURE = re.compile(r"\b(?:raises|assertRaises\w*)\(")


@dataclass(frozen=True)
class Verdict:
    finding: Finding | None = None
    is_settled: bool = False
    """Whether the call is sound on the evidence of its own definitions alone, whatever other calls do."""


class CallChecker:
    def __init__(self, inference: Inference, libraries: KnownLibraries) -> None:
        self._inference = inference
        self.identifier = Identifier(inference, libraries)

    def check(self, call: Call, codes: Collection[str]) -> Verdict:
        callee = self.identifier.identify(call)
        is_missing = any(isinstance(reading, MissingMethod) for reading in callee.readings)
        finding = None if is_missing else self._judge(call, callee, codes)
        if finding is None and not is_missing:
            return Verdict(is_settled=not callee.is_guessed)
        if (confirmed := self.identifier.confirm(callee, call)) != callee or is_missing:
            finding = self._judge(call, confirmed, codes)
        if finding is None or finding.code not in codes or any(map(_EXPECTS_FAILURE.search, search.guards(call))):
            return Verdict()
        return Verdict(replace(finding, extent=call.span))

    def readings(self, call: Call, method: Method) -> Iterator[list[LogCall]]:
        """For each branch of the message, a reading for each template that it may be."""
        arguments = CallArguments(call, method.signature, self._inference)
        sides = messages.branches(arguments.message.value) if arguments.message else []
        if not sides or method.dialect.message_replacing_keyword in arguments.keywords:
            yield [LogCall(call, method, arguments, None, self._inference)]
            return
        for side in sides:
            templates: Sequence[Template | None] = messages.templates(side, self._inference)
            is_shared = len(sides) > 1 or len(templates) > 1
            yield [LogCall(call, method, arguments, t, self._inference, is_shared) for t in templates or [None]]

    def _judge(self, call: Call, callee: Callee, codes: Collection[str]) -> Finding | None:
        findings = [self._judge_reading(call, reading, codes) for reading in callee.readings]
        styles = {reading.dialect.style for reading in callee.readings if isinstance(reading, Method)}
        finding = _agreed(findings)
        if finding and finding.code == eager_message.RULE.code and len(styles) > 1:
            return None
        return replace(finding, fixes=()) if finding and len(styles) > 1 else finding

    def _judge_reading(self, call: Call, reading: Method | MissingMethod, codes: Collection[str]) -> Finding | None:
        if isinstance(reading, MissingMethod):
            return unknown_method.check(call, reading, self._inference)
        branches = list(self.readings(call, reading))
        is_broken = False
        for checks in _DEFECTS:
            for readings in branches:
                finding = _agreed([_first(checks, log_call) for log_call in readings])
                if finding and not any(
                    messages.may_be_rebound(log_call.template, self._inference) for log_call in readings
                ):
                    if finding.code in codes:
                        return finding
                    is_broken = True
        wants_lazy = eager_message.RULE.code in codes and len(branches) == 1
        finding = eager_message.check(branches[0][0]) if wants_lazy else None
        # Moving values out of a message that doesn't fit its arguments would hide the bug, or turn it into another.
        return (
            replace(finding, fixes=()) if finding and is_broken and not branches[0][0].is_logged_as_written else finding
        )


def _first(checks: Sequence[Check], call: LogCall) -> Finding | None:
    return next(filter(None, (check(call) for check in checks)), None)


def _agreed(findings: Sequence[Finding | None]) -> Finding | None:
    """A call is reported only if it is wrong in every reading."""
    return findings[0] if findings and all(findings) else None

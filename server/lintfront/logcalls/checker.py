"""Running the logging rules on one call, in every reading of its logger and of its message."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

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
from lintfront.semantics import surroundings
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import Call, last_name

_MODULES = (
    *(too_few_args, too_many_args, invalid_format, wrong_type, mapping_mismatch, wrong_style),
    *(unfilled_placeholder, missing_f_prefix, unknown_method, bad_keyword, eager_message),
)
RULES = tuple(module.RULE for module in _MODULES)

Check = Callable[[LogCall], Finding | None]
# A message that doesn't fit its arguments often breaks several of these. The first that fits is nearest the cause.
_FORMAT_CHECKS: tuple[Check, ...] = (
    wrong_type.check_level,
    wrong_style.check_keywords,
    wrong_style.check,
    invalid_format.check,
    mapping_mismatch.check,
    too_few_args.check,
    too_many_args.check,
    wrong_type.check,
    missing_f_prefix.check,
    unfilled_placeholder.check,
)
_OTHER_CHECKS: tuple[Check, ...] = (bad_keyword.check,)
_LACKING_VALUES = (too_few_args.RULE.code, unfilled_placeholder.RULE.code)


class _Findings(list[Finding]):
    """Until `Analysis` takes a list."""

    is_settled = False

    @property
    def finding(self) -> Finding | None:
        return next(iter(self), None)


class CallChecker:
    def __init__(self, inference: Inference, libraries: KnownLibraries) -> None:
        self._inference = inference
        self.identifier = Identifier(inference, libraries)

    def check(self, call: Call, codes: Collection[str]) -> _Findings:
        callee = self.identifier.identify(call)
        is_missing = any(isinstance(reading, MissingMethod) for reading in callee.readings)
        findings = [] if is_missing else self._judge(call, callee, codes)
        if (findings or is_missing) and ((confirmed := self.identifier.confirm(callee, call)) != callee or is_missing):
            findings = self._judge(call, confirmed, codes)
        if findings and _is_expected_to_fail(call):
            return _Findings()
        return _Findings(replace(finding, extent=call.span) for finding in findings if finding.code in codes)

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

    def _judge(self, call: Call, callee: Callee, codes: Collection[str]) -> list[Finding]:
        """A defect is reported only if the call has it in every reading of its logger."""
        readings = [self._judge_reading(call, reading, codes) for reading in callee.readings]
        if not readings or not all(readings):
            return []
        findings = [f for f in readings[0] if all(_has_counterpart(f, others) for others in readings[1:])]
        if len({reading.dialect.style for reading in callee.readings if isinstance(reading, Method)}) > 1:
            return [replace(finding, fixes=()) for finding in findings if _is_failure(finding)]
        return findings

    def _judge_reading(self, call: Call, reading: Method | MissingMethod, codes: Collection[str]) -> list[Finding]:
        if isinstance(reading, MissingMethod):
            return list(filter(None, [unknown_method.check(call, reading, self._inference)]))
        branches = list(self.readings(call, reading))
        groups = (*((check,) for check in _OTHER_CHECKS), _FORMAT_CHECKS)
        findings = list(filter(None, (self._first_in_any_branch(checks, branches) for checks in groups)))
        if bad_keyword.RULE.code in codes and bad_keyword.may_hold_values(branches[0][0]):
            findings = [finding for finding in findings if finding.code not in _LACKING_VALUES]
        if eager_message.RULE.code in codes and len(branches) == 1 and (eager := eager_message.check(branches[0][0])):
            # Moving values out of a message that doesn't fit its arguments would hide the bug, or turn it into another.
            is_broken = any(map(_is_failure, findings)) and not branches[0][0].is_logged_as_written
            findings.append(replace(eager, fixes=()) if is_broken else eager)
        return findings

    def _first_in_any_branch(self, checks: Sequence[Check], branches: list[list[LogCall]]) -> Finding | None:
        for readings in branches:
            findings = [next(filter(None, (check(call) for check in checks)), None) for call in readings]
            if all(findings) and not any(messages.may_be_rebound(call.template, self._inference) for call in readings):
                return findings[0]
        return None


def _is_failure(finding: Finding) -> bool:
    return finding.code.startswith("LF0")


def _has_counterpart(finding: Finding, others: Sequence[Finding]) -> bool:
    """Another kind of logger may fail on the same call by another rule."""
    return any(other.code == finding.code or (_is_failure(finding) and _is_failure(other)) for other in others)


def _is_expected_to_fail(call: Call) -> bool:
    """Whether a test runs it under `pytest.raises` or `assertRaises`."""
    names = (last_name(manager.callee) for manager in surroundings.context_managers(call) if isinstance(manager, Call))
    return any(name == "raises" or name.startswith("assertRaises") for name in names)

"""Running the logging rules on one call, in every reading of its logger and of its message."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from lintfront.findings import Applicability, Finding
from lintfront.logcalls import eager, messages, setup_calls
from lintfront.logcalls.call import CallArguments, LogCall
from lintfront.logcalls.dialects import STDLIB
from lintfront.logcalls.loggers.identify import Callee, Identifier
from lintfront.logcalls.loggers.libraries import KnownLibraries
from lintfront.logcalls.loggers.values import Method, MissingMethod
from lintfront.logcalls.rules import (
    bad_keyword,
    bad_level,
    bad_record_format,
    eager_message,
    formatted_twice,
    invalid_format,
    mapping_mismatch,
    missing_f_prefix,
    missing_space,
    no_active_exception,
    too_few_args,
    too_many_args,
    unfilled_placeholder,
    unknown_method,
    wrong_style,
    wrong_type,
    wrong_value,
)
from lintfront.logcalls.template import Template
from lintfront.semantics import surroundings
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import Call, last_name

_MISFITS = (
    *(too_few_args, too_many_args, invalid_format, wrong_type, mapping_mismatch, wrong_style),
    *(unfilled_placeholder, missing_f_prefix, unknown_method, bad_keyword),
)
_OTHERS = (
    formatted_twice,
    bad_record_format,
    no_active_exception,
    bad_level,
    eager_message,
    missing_space,
    wrong_value,
)
RULES = tuple(module.RULE for module in (*_MISFITS, *_OTHERS))
_MISFIT_CODES = frozenset(module.RULE.code for module in _MISFITS)
"""The rules that say that a call doesn't fit its logger."""

Check = Callable[[LogCall], Finding | None]
# A message that doesn't fit its arguments often breaks several of these. The first that fits is nearest the cause.
_FIT_CHECKS: tuple[Check, ...] = (
    wrong_style.check,
    invalid_format.check,
    mapping_mismatch.check,
    too_few_args.check,
    too_many_args.check,
    wrong_type.check,
    invalid_format.check_letters,
)
_FORMAT_CHECKS: tuple[Check, ...] = (
    wrong_type.check_level,
    wrong_type.check_operands,
    invalid_format.check_fields,
    wrong_type.check_fields,
    wrong_style.check_keywords,
    *_FIT_CHECKS,
    invalid_format.check_markup,
    missing_f_prefix.check,
    unfilled_placeholder.check,
    unfilled_placeholder.check_tuple,
    formatted_twice.check,
)
_INDEPENDENT_RULES = (bad_keyword, bad_level, no_active_exception, wrong_value)
_LACKING_VALUES = (too_few_args.RULE.code, unfilled_placeholder.RULE.code)


class CallChecker:
    def __init__(
        self, inference: Inference, libraries: KnownLibraries, oldest_python: tuple[int, int] | None = None
    ) -> None:
        self._inference = inference
        self._oldest_python = oldest_python
        self.identifier = Identifier(inference, libraries)

    def check(self, call: Call, codes: Collection[str]) -> list[Finding]:
        findings = self._check_setup(call) if setup_calls.is_candidate(call) else self._check_logging(call, codes)
        if findings and _is_expected_to_fail(call):
            return []
        return [replace(finding, extent=call.span) for finding in findings if finding.code in codes]

    def readings(self, call: Call, method: Method) -> Iterator[list[LogCall]]:
        """For each branch of the message, a reading for each template that it may be."""
        arguments = CallArguments(call.arguments, method.signature, self._inference)
        unread = LogCall(call, method, arguments, None, self._inference, oldest_python=self._oldest_python)
        sides = messages.branches(arguments.message.value) if arguments.message else []
        if not sides or method.dialect.message_replacing_keyword in arguments.keywords:
            yield [unread]
            return
        for side in sides:
            templates: Sequence[Template | None] = messages.templates(side, self._inference)
            is_shared = len(sides) > 1 or len(templates) > 1
            yield [replace(unread, template=template, is_one_branch=is_shared) for template in templates or [None]]

    def _check_setup(self, call: Call) -> list[Finding]:
        findings = []
        for setting in setup_calls.settings(call, self._inference):
            match setting:
                case setup_calls.RecordFormat():
                    findings.append(bad_record_format.check_setting(call, setting, self._inference))
                case setup_calls.Level():
                    findings.append(bad_level.check_setting(call, setting, self._inference))
                case setup_calls.AdapterExtra():
                    reserved = bad_keyword.reserved_keys(STDLIB, self._oldest_python)
                    findings.append(bad_keyword.check_keys(call, setting.value, reserved, self._inference))
        return list(filter(None, findings))

    def _check_logging(self, call: Call, codes: Collection[str]) -> list[Finding]:
        callee = self.identifier.identify(call)
        is_missing = any(isinstance(reading, MissingMethod) for reading in callee.readings)
        findings = [] if is_missing else self._judge(call, callee, codes)
        if (findings or is_missing) and ((confirmed := self.identifier.confirm(callee, call)) != callee or is_missing):
            return self._judge(call, confirmed, codes)
        return findings

    def _judge(self, call: Call, callee: Callee, codes: Collection[str]) -> list[Finding]:
        """A defect is reported only if the call has it in every reading of its logger."""
        readings = [self._judge_reading(call, reading, codes) for reading in callee.readings]
        if not readings or not all(readings):
            return []
        findings = [f for f in readings[0] if all(_has_counterpart(f, others) for others in readings[1:])]
        if len({reading.dialect.style for reading in callee.readings if isinstance(reading, Method)}) <= 1:
            return findings
        # What a fix must write depends on the style, unless it is a space.
        return [
            finding if finding.code == missing_space.RULE.code else replace(finding, fixes=())
            for finding in findings
            if finding.code != eager_message.RULE.code
        ]

    def _judge_reading(self, call: Call, reading: Method | MissingMethod, codes: Collection[str]) -> list[Finding]:
        if isinstance(reading, MissingMethod):
            return list(filter(None, [unknown_method.check(call, reading, self._inference)]))
        branches = list(self.readings(call, reading))
        first = branches[0][0]
        found = [self._first((rule.check,), branches) for rule in _INDEPENDENT_RULES if rule.RULE.code in codes]
        misfit = self._check_building(first) or self._first(_FORMAT_CHECKS, branches)
        is_explained = bad_keyword.RULE.code in codes and bad_keyword.may_hold_values(first)
        findings = list(
            filter(None, [*found, None if is_explained and misfit and misfit.code in _LACKING_VALUES else misfit])
        )
        if missing_space.RULE.code in codes:
            findings += (finding for readings in branches for finding in missing_space.check(readings[0]))
        if eager_message.RULE.code in codes and len(branches) == 1 and (finding := eager_message.check(first)):
            # Moving values out of a message that doesn't fit its arguments would hide the bug, or turn it into another.
            is_broken = bool(misfit and misfit.code in _MISFIT_CODES and misfit.code != unfilled_placeholder.RULE.code)
            is_broken |= bool(first.arguments.refused_keywords) and not first.is_logged_as_written
            findings.append(replace(finding, fixes=()) if is_broken else finding)
        return findings

    def _check_building(self, call: LogCall) -> Finding | None:
        """What a `%` or a `.format` does to the message before the logger gets it."""
        finding = too_few_args.check_precedence(call) or self._first(_FIT_CHECKS, eager.operations(call))
        fixes = (replace(fix, applicability=Applicability.UNSAFE) for fix in finding.fixes) if finding else ()
        return finding and replace(finding, fixes=tuple(fixes))

    def _first(self, checks: Sequence[Check], branches: Iterable[list[LogCall]]) -> Finding | None:
        """The first defect in any branch of the message that has one whichever template it is."""
        for readings in branches:
            findings = [next(filter(None, (check(call) for check in checks)), None) for call in readings]
            if all(findings) and not any(messages.may_be_rebound(call.template, self._inference) for call in readings):
                return findings[0]
        return None


def _has_counterpart(finding: Finding, others: Sequence[Finding]) -> bool:
    """Another kind of logger may refuse the same call by another rule."""
    return any(other.code == finding.code or {finding.code, other.code} <= _MISFIT_CODES for other in others)


def _is_expected_to_fail(call: Call) -> bool:
    """Whether a test runs it under `pytest.raises` or `assertRaises`."""
    names = (last_name(manager.callee) for manager in surroundings.context_managers(call) if isinstance(manager, Call))
    return any(name == "raises" or name.startswith("assertRaises") for name in names)

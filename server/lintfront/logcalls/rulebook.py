"""The rules, and the order in which they are tried on one reading of a call."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from lintfront.findings import Applicability, Finding
from lintfront.logcalls import eager, messages, setup_calls
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.dialects import STDLIB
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
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.source.syntax import Call

_MISFITS = (
    *(too_few_args, too_many_args, invalid_format, wrong_type, mapping_mismatch, wrong_style),
    *(unfilled_placeholder, missing_f_prefix, unknown_method, bad_keyword),
)
_OTHERS = (
    *(formatted_twice, bad_record_format, no_active_exception, bad_level),
    *(eager_message, missing_space, wrong_value),
)
RULES = tuple(module.RULE for module in (*_MISFITS, *_OTHERS))
MISFIT_CODES = frozenset(module.RULE.code for module in _MISFITS)
"""The rules that say that a call doesn't fit its logger."""

Branches = Sequence[Sequence[LogCall]]
"""For each branch of a message, a reading for each template that it may be."""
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


def check_logging(branches: Branches, codes: Collection[str]) -> list[Finding]:
    call = branches[0][0]
    found = [_first((rule.check,), branches) for rule in _INDEPENDENT_RULES if rule.RULE.code in codes]
    in_format = _check_building(call) or _first(_FORMAT_CHECKS, branches)
    if in_format and in_format.code in _LACKING_VALUES and bad_keyword.may_hold_values(call):
        # The keyword's own fix supplies the value, and two fixes would supply it twice.
        in_format = replace(in_format, fixes=())
    found.append(in_format)
    if missing_space.RULE.code in codes:
        found += (finding for readings in branches for finding in missing_space.check(readings[0]))
    if eager_message.RULE.code in codes and len(branches) == 1:
        found.append(_check_laziness(call, in_format))
    return list(filter(None, found))


def check_setup(call: Call, inference: Inference, oldest_python: tuple[int, int] | None) -> list[Finding]:
    found = []
    for setting in setup_calls.settings(call, inference):
        match setting:
            case setup_calls.RecordFormat():
                found.append(bad_record_format.check_setting(call, setting, inference))
            case setup_calls.Level():
                found.append(bad_level.check_setting(call, setting, inference))
            case setup_calls.AdapterExtra():
                reserved = bad_keyword.reserved_keys(STDLIB, oldest_python)
                found.append(bad_keyword.check_keys(call, setting.value, reserved, inference))
    return list(filter(None, found))


def _check_building(call: LogCall) -> Finding | None:
    """What a `%` or a `.format` does to the message before the logger gets it."""
    finding = too_few_args.check_precedence(call) or _first(_FIT_CHECKS, eager.operations(call))
    if finding is None:
        return None
    # The logger reads the result again, which these fixes don't look at.
    return replace(finding, fixes=tuple(replace(fix, applicability=Applicability.UNSAFE) for fix in finding.fixes))


def _check_laziness(call: LogCall, in_format: Finding | None) -> Finding | None:
    """Moving values out of a message that doesn't fit its arguments would hide the bug, or turn it into another."""
    finding = eager_message.check(call)
    is_misfit = in_format is not None and in_format.code in MISFIT_CODES - {unfilled_placeholder.RULE.code}
    is_refused = bool(call.arguments.refused_keywords) and not call.is_logged_as_written
    return replace(finding, fixes=()) if finding and (is_misfit or is_refused) else finding


def _first(checks: Sequence[Check], branches: Iterable[Sequence[LogCall]]) -> Finding | None:
    """The first defect in any branch of the message that has one whichever template it is."""
    for readings in branches:
        findings = [next(filter(None, (check(call) for check in checks)), None) for call in readings]
        if all(findings) and not any(messages.may_be_rebound(call.template, call.inference) for call in readings):
            return findings[0]
    return None

"""The rules, and the order in which they are tried on one reading of a call."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import chain

from lintfront.findings import Finding, Severity
from lintfront.logcalls import eager, messages
from lintfront.logcalls.call import LogCall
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
FAULT_CODES = frozenset(rule.code for rule in RULES if rule.code.startswith("LF0"))

Branches = Sequence[Sequence[LogCall]]
"""For each branch of a message, a reading for each template that it may be."""
Check = Callable[[LogCall], Finding | None]
# A message that doesn't fit its arguments often breaks several of these. The first that fits is nearest the cause.
_FIT_CHECKS: tuple[Check, ...] = (
    wrong_style.check,
    invalid_format.check,
    mapping_mismatch.check,
    too_few_args.check,
    too_few_args.check_parameters,
    too_many_args.check,
    wrong_type.check,
    invalid_format.check_letters,
)
_BUILDING_CHECKS: tuple[Check, ...] = (wrong_type.check_operands, invalid_format.check_fields, wrong_type.check_fields)
_FORMAT_CHECKS: tuple[Check, ...] = (
    wrong_type.check_level,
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
    in_building = _check_building(branches)
    in_format = in_building or _first(_FORMAT_CHECKS, branches)
    if in_format and in_format.code in _LACKING_VALUES and call.refused_keywords:
        # The keyword's own fix may supply the value, and two fixes would supply it twice.
        in_format = replace(in_format, fixes=())
    found.append(in_format)
    if missing_space.RULE.code in codes:
        found += (finding for readings in branches for finding in missing_space.check(readings[0]))
    if eager_message.RULE.code in codes and len(branches) == 1:
        found.append(_check_laziness(call, in_format, found))
    # Python raises for a message that can't be built, whatever the logger is.
    return [each.doubted() if call.method.doubt and each is not in_building else each for each in found if each]


def _check_building(branches: Branches) -> Finding | None:
    """What a `%`, a `.format`, a `+` or an f-string does to the message before the logger gets it."""
    call = branches[0][0]
    operations = (_first(_FIT_CHECKS, [readings]) for readings in eager.operations(call))
    finding = too_few_args.check_precedence(call) or next(filter(None, operations), None)
    if finding is None:
        return _first(_BUILDING_CHECKS, branches)
    # The logger reads the result again, which these fixes don't look at.
    return finding.without_safe_fixes() if len(branches) == 1 else finding.doubted()


def _check_laziness(call: LogCall, in_format: Finding | None, others: Sequence[Finding | None]) -> Finding | None:
    """Moving values out of a message that doesn't fit its arguments would hide the bug, or turn it into another."""
    if (finding := eager_message.check(call)) is None:
        return None
    is_misfit = in_format is not None and in_format.code in MISFIT_CODES - {unfilled_placeholder.RULE.code}
    if is_misfit or (call.refused_keywords and not call.is_logged_as_written):
        return replace(finding, fixes=())
    is_left_wrong = call.refused_keywords or any(each and each.code in FAULT_CODES for each in others)
    return finding.without_safe_fixes() if is_left_wrong else finding


def _first(checks: Sequence[Check], branches: Branches) -> Finding | None:
    """The first defect that a branch has whichever template it is. It is an error only if the call always fails."""
    findings = [[_in_reading(checks, call) for call in readings] for readings in branches]
    for found, readings in zip(findings, branches, strict=True):
        if found[0] and all(found) and not any(messages.may_be_rebound(c.template, c.inference) for c in readings):
            return found[0].as_sure_as(chain.from_iterable(findings))
    return None


def _in_reading(checks: Sequence[Check], call: LogCall) -> Finding | None:
    """The finding nearest the cause. It is an error if one of its symptoms is."""
    findings = filter(None, (check(call) for check in checks))
    first = next(findings, None)
    if first and not first.is_error and any(symptom.is_error for symptom in findings):
        return replace(first, severity=Severity.ERROR)
    return first

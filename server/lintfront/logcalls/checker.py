"""Running the logging rules on one call, in every reading of its logger and of its message."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from lintfront.findings import Finding
from lintfront.logcalls import messages, rulebook, setup_calls
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.dialects import METHOD_NAMES, varied
from lintfront.logcalls.loggers.causes import Cause
from lintfront.logcalls.loggers.identify import Callee, Identifier
from lintfront.logcalls.loggers.libraries import KnownLibraries
from lintfront.logcalls.loggers.values import Evidence, Method, MissingMethod
from lintfront.logcalls.rules import eager_message, missing_space, unknown_method, wrong_style
from lintfront.logcalls.template import Template
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.syntax import Call, last_name

# With the words in which Python and the libraries report a message that can't be formatted.
_ASSERTS_FAILURE = re.compile(
    r"(?s)(?:self\.)?assert(?!Not|.*\bnot in\b).*(?:not all arguments converted|not enough arguments for format"
    r"|unsupported format character|format requires a mapping|Logging error|Unable to format event)"
)


class CallChecker:
    def __init__(
        self, inference: Inference, libraries: KnownLibraries, oldest_python: tuple[int, int] | None = None
    ) -> None:
        self._inference = inference
        self._oldest_python = oldest_python
        self.identifier = Identifier(inference, libraries)

    def check(self, call: Call, codes: Collection[str]) -> list[Finding]:
        # Not every logger has `setLevel`.
        findings = setup_calls.check(call, self._inference, self._oldest_python) or self._check_logging(call, codes)
        if findings and _is_expected_to_fail(call):
            return []
        return [replace(finding, extent=call.span) for finding in findings if finding.code in codes]

    def cause(self, call: Call, *, only_unresolved: bool = False) -> Cause | None:
        """Why the call can't be checked in full. None if it can, or if it doesn't log."""
        if only_unresolved and (last_name(call.callee) not in METHOD_NAMES or self.identifier.is_of_library(call)):
            return None
        callee = self.identifier.confirm(self.identifier.identify(call), call)
        readings, setting = self.identifier.readings(callee, call), self.identifier.setting(callee, call)
        evidence = callee.cause
        if setting and setting.is_made:
            evidence = setting = None
        evidence = evidence or next(filter(None, (self._unread(call, each) for each in readings)), None)
        if evidence is None:
            return None
        place = evidence.place or call
        source, start = place.module.source, place.span.start
        line, is_partly_checked = source.position(start).row + 1, bool(callee.methods)
        return Cause(source.path, line, evidence.reason, is_partly_checked, source.place(start), setting)

    def _unread(self, call: Call, method: Method | MissingMethod) -> Evidence | None:
        """What keeps the values of a known logger's call from being held against its message."""
        for reading in chain.from_iterable(self.readings(call, method)) if isinstance(method, Method) else ():
            if not reading.is_readable or reading.has_more_values:
                return Evidence("its arguments are unpacked", call)
            if reading.is_formatted and not reading.template and reading.message:
                return Evidence("its message isn't known", reading.message.value)
        return None

    def readings(self, call: Call, method: Method) -> Iterator[list[LogCall]]:
        """For each branch of the message, a reading for each template that it may be."""
        unread = LogCall(call, method, call.arguments, Template(), self._inference, oldest_python=self._oldest_python)
        sides = messages.branches(unread.message.value) if unread.message else []
        if not sides or method.dialect.message_replacing_keyword in unread.keywords:
            yield [unread]
            return
        for side in sides:
            templates = messages.templates(side, self._inference) or [Template()]
            is_shared = len(sides) > 1 or len(templates) > 1
            yield [_by_mapping(replace(unread, template=each, is_one_branch=is_shared)) for each in templates]

    def _check_logging(self, call: Call, codes: Collection[str]) -> list[Finding]:
        callee = self.identifier.identify(call)
        is_missing = any(isinstance(reading, MissingMethod) for reading in callee.methods)
        findings = [] if is_missing else self._judge(call, callee, codes)
        if (findings or is_missing) and ((confirmed := self.identifier.confirm(callee, call)) != callee or is_missing):
            return self._judge(call, confirmed, codes)
        return findings

    def _judge(self, call: Call, callee: Callee, codes: Collection[str]) -> list[Finding]:
        """A defect is reported only if the call has it in every reading of its logger."""
        methods = self.identifier.readings(callee, call)
        readings = [self._judge_reading(call, method, codes) for method in methods]
        if not readings or not all(readings):
            return []
        # The reading in whose style the call is written says best what is wrong with it.
        readings.sort(key=lambda findings: any(finding.code == wrong_style.RULE.code for finding in findings))
        paired = ((found, [_counterpart(found, others) for others in readings[1:]]) for found in readings[0])
        findings = [found.as_sure_as(others) for found, others in paired if all(others)]
        if len({method.dialect.style for method in methods if isinstance(method, Method)}) <= 1:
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
        findings = rulebook.check_logging(branches, codes)
        # The fixes for a dict's keys write `%(name)s`.
        is_by_mapping = any(each.dialect is not reading.dialect for each in chain.from_iterable(branches))
        return [replace(finding, fixes=()) for finding in findings] if is_by_mapping else findings


def _by_mapping(call: LogCall) -> LogCall:
    """Where a lone dict may fill `{name}`, a call with such fields and one value is read so."""
    if not (call.dialect.unpacks_mapping and len(call.values) == 1 and call.format and call.format.named):
        return call
    if call.format.positional or all(field.key in call.field_names for field in call.format.named):
        return call
    return replace(call, method=replace(call.method, dialect=varied(call.dialect, keywords_are_fields=False)))


def _counterpart(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """Another kind of logger may refuse the same call by another rule."""
    alike = rulebook.MISFIT_CODES if finding.code in rulebook.MISFIT_CODES else {finding.code}
    return max((other for other in others if other.code in alike), key=lambda other: other.is_error, default=None)


def _is_expected_to_fail(call: Call) -> bool:
    """Whether a test runs it under `pytest.raises` or `assertRaises`, or goes on to assert that formatting failed."""
    names = (last_name(manager.callee) for manager in surroundings.context_managers(call) if isinstance(manager, Call))
    if any(name == "raises" or name.startswith("assertRaises") for name in names):
        return True
    function = search.enclosing_function(call)
    later = (node for node in function.walk() if node.span > call.span) if function and "test" in function.name else ()
    assertions = (node.text for node in later if isinstance(node, Call) or node.raw.type == "assert_statement")
    return any(map(_ASSERTS_FAILURE.match, assertions))

"""LF101 where it stands in for ruff's G rules: it must be silent wherever a directive to ruff silences those."""

from __future__ import annotations

from collections.abc import Sequence

from lintfront.findings import Finding
from lintfront.semantics.source.directives import Directive, Reach, directives
from lintfront.text import LINE_END, Edit, Source, Span
from lintfront.tools.ruff import RuffCommand

_MESSAGES = {"G001": '"{}".format(x)', "G002": '"%s" % x', "G003": '"at " + x', "G004": 'f"at {x}"'}


def unsilenced(source: Source, findings: list[Finding], commands: Sequence[RuffCommand]) -> list[Finding]:
    """Directives for a whole file or a range differ by version, so ruff is asked.

    It doesn't recognise every logger that we do, so each call is first swapped for one that it can't miss.
    """
    if not findings or not commands or not any(map(_depends_on_version, directives(source))):
        return findings
    edits: list[Edit] = []
    for finding in sorted(findings, key=_call):
        call = _call(finding)
        if not edits or edits[-1].span.end <= call.start:
            line_ends = "".join(LINE_END.findall(source[call]))
            edits.append(Edit(call, f"any_logger.error({_MESSAGES[finding.ruff_code or 'G004']}{line_ends})"))
    probe = source.edited(edits)
    rows = {
        probe.position(found.span.start).row
        for command in commands
        for found in command.check(probe)
        if found.code in _MESSAGES
    }
    return [finding for finding in findings if source.position(_call(finding).start).row in rows]


def _depends_on_version(directive: Directive) -> bool:
    return directive.tool == "ruff" and not (directive.is_noqa and directive.reach is Reach.LINE)


def _call(finding: Finding) -> Span:
    return finding.extent or finding.span

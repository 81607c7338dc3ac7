"""Adding the comments that silence findings, many at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lintfront.ci.plan import RuffPlan
from lintfront.findings import Finding, Fix
from lintfront.fixing.formatting import formatted
from lintfront.fixing.noqa import noqa
from lintfront.fixing.offsets import OffsetMap
from lintfront.linting.results import is_ours
from lintfront.linting.suppression import suppress
from lintfront.text import LINE_END, Edit, Source, Span


def silencing_fix(source: Source, finding: Finding) -> Fix | None:
    """None where no comment can silence the finding."""
    return suppress(source, finding) if is_ours(finding) else noqa(source, finding)


def with_comments(source: Source, findings: Iterable[Finding]) -> Source:
    """Each round makes one edit on a line, and the next adds to the comment that it started."""
    waiting = sorted({(each.code, each.extent, each.noqa_row): each for each in findings}.values(), key=is_ours)
    while waiting:
        by_row: dict[int, Sequence[Edit]] = {}
        later = []
        for finding in waiting:
            if (fix := silencing_fix(source, finding)) and fix.edits:
                row = source.position(fix.edits[0].span.start).row
                later += [finding] if by_row.setdefault(row, fix.edits) != fix.edits else []
        edits = [edit for each in by_row.values() for edit in each]
        source, moved = source.edited(edits), OffsetMap(edits)
        waiting = [replace(each, extent=each.extent and Span(*map(moved.start, each.extent))) for each in later]
    return source


def silenced(source: Source, findings: Iterable[Finding], plan: RuffPlan) -> Source:
    """With the comments, and with no new complaint from ruff about the lines that they make longer."""
    formatters = [command for command in plan.format if command.format(source).text == source.text]
    commented = with_comments(source, findings)
    for command in formatters:
        commented = formatted(commented, command, lint=plan.lint)
    new_lines = set(LINE_END.split(commented.text)).difference(LINE_END.split(source.text))
    too_long = [
        finding
        for command in plan.lint
        for finding in command.check(commented)
        if finding.code == "E501" and commented.line(finding.noqa_row or 0) in new_lines
    ]
    return with_comments(commented, too_long)

"""Adding the comments that silence findings. Ruff offers no `noqa` edits on stdin, so those are made here too."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lintfront.ci.plan import RuffPlan
from lintfront.findings import Applicability, Finding, Fix
from lintfront.fixing.formatting import formatted
from lintfront.linting.results import is_ours
from lintfront.linting.suppression import suppress
from lintfront.semantics.source.directives import Directive, directives
from lintfront.text import LINE_END, Edit, OffsetMap, Source, Span

_CODE = re.compile(r"[A-Z]+[0-9]+")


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
                row = source.row(fix.edits[0].span.start)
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
    too_long = (finding for finding in plan.check(commented) if finding.code == "E501")
    return with_comments(commented, [each for each in too_long if commented.line(each.noqa_row or 0) in new_lines])


def noqa(source: Source, finding: Finding) -> Fix | None:
    """Add the code of one of ruff's findings to its line's `noqa`. None where that can't silence it.

    A rule that has only a name gets ruff's newer comment.
    """
    if finding.noqa_row is None:
        return None
    line = source.line_span(finding.noqa_row)
    text = source[line]
    if text.endswith("\\") or (line.start == 0 and text.startswith("#!")):
        return None
    ruffs = _ruffs_on(source, line)
    if any(finding.code in (each.names or ()) for each in ruffs):
        return None  # A comment that didn't help won't help twice.
    has_code = _CODE.fullmatch(finding.code)
    if has_code and (listing := next((each for each in ruffs if each.is_noqa and each.names), None)):
        edit = Edit.insert(listing.span.end, f", {finding.code}")
    else:
        code = text.rstrip()
        comment = f"# noqa: {finding.code}" if has_code else f"# ruff: ignore[{finding.code}]"
        edit = Edit(Span(line.start + len(code), line.end), f"{'  ' if code else ''}{comment}")
    return Fix.of(f"Disable {finding.code} for this line", Applicability.SAFE, [edit])


def noqa_code_at(source: Source, offset: int) -> Span | None:
    line = source.line_at(offset)
    spans = (span for directive in _ruffs_on(source, line) for span in directive.name_spans)
    return next((span for span in spans if span.start <= offset <= span.end), None)


def _ruffs_on(source: Source, line: Span) -> list[Directive]:
    return [each for each in directives(source, line) if each.tool == "ruff"] if "#" in source[line] else []

"""Ruff's `noqa` comments. Its command line offers no edits for them on stdin, so they are made here."""

from __future__ import annotations

import re

from lintfront.findings import Applicability, Finding, Fix
from lintfront.semantics.source.directives import Directive, directives
from lintfront.text import Edit, Source, Span

_CODE = re.compile(r"[A-Z]+[0-9]+")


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
    line = source.line_span(source.position(offset).row)
    spans = (span for directive in _ruffs_on(source, line) for span in directive.name_spans)
    return next((span for span in spans if span.start <= offset <= span.end), None)


def _ruffs_on(source: Source, line: Span) -> list[Directive]:
    return [each for each in directives(source, line) if each.tool == "ruff"] if "#" in source[line] else []

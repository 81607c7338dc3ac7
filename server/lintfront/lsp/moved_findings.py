"""Moving findings to where their code is after an edit, so that they stay on screen while ruff runs again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from lintfront.findings import Finding
from lintfront.text import Edit, Span, minimal_edits, single_edit


def moved_findings(findings: Sequence[Finding], old: str, new: str) -> list[Finding]:
    """The findings whose code is still there, without their fixes: those were computed for the old text."""
    if not findings or old == new:
        return list(findings)
    last_first = _edits(old, new)[::-1]
    moved = ((finding, _moved(finding.span, last_first)) for finding in findings)
    return [replace(finding, span=span, fixes=(), noqa_row=None) for finding, span in moved if span is not None]


def _edits(old: str, new: str) -> list[Edit]:
    changed = (edit := single_edit(old, new)).span
    typed = edit.text + old[changed.start : changed.end]
    if "\n" not in typed or typed.isspace():
        return [edit]
    # Comparing line by line is slow, so only the lines from the first difference to the last are compared.
    start = old.rfind("\n", 0, changed.start) + 1
    end = old.find("\n", changed.end) + 1 or len(old)
    return [edit.shifted(start) for edit in minimal_edits(old[start:end], new[start : end + len(new) - len(old)])]


def _moved(span: Span, last_first: Sequence[Edit]) -> Span | None:
    for replaced, text in last_first:
        growth = len(text) - (replaced.end - replaced.start)
        if replaced.end <= span.start:
            span = span.shifted(growth)
        elif replaced.contains(span):
            return None
        elif replaced.start < span.end:
            span = Span(min(span.start, replaced.start), max(span.end, replaced.end) + growth)
    return span

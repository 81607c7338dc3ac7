"""Keeping the findings on screen steady during typing: they move with their code, and new ones wait their turn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lintfront.findings import Finding
from lintfront.text import Edit, Span, minimal_edits, single_edit


@dataclass(frozen=True)
class Typing:
    """The latest keystroke in a document. Half of a correct call is nearly always wrong, so it gets no new finding."""

    text: str
    cursors: Span
    """The protocol doesn't say where the cursor is. It is taken to be at either end of what was just typed."""
    calls: Sequence[Span]
    """The logging calls near the cursors."""

    def without_new(self, findings: Sequence[Finding], shown: Sequence[Finding], shown_in: str) -> Sequence[Finding]:
        """On the call under a cursor, only the rules that were shown there already. Ruff's are held like ours."""
        for call in {*self.calls, *(finding.extent for finding in findings if finding.extent)}:
            if any(call.start < cursor < call.end for cursor in self.cursors):
                moved = moved_findings(shown, shown_in, self.text)
                standing = {finding.code for finding in moved if call.touches(finding.span)}
                findings = [each for each in findings if each.code in standing or not call.touches(each.span)]
        return findings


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

"""Keeping new findings off the logging call that is being typed. Half of a correct call is nearly always wrong."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lintfront.findings import Finding
from lintfront.lsp.moved_findings import moved_findings
from lintfront.text import Span, single_edit


def cursors(old: str, new: str) -> Span:
    """The protocol doesn't say where the cursor is. It is taken to be at either end of what was just typed."""
    (start, _), typed = single_edit(old, new)
    return Span(start, start + len(typed))


@dataclass(frozen=True)
class Typing:
    """The latest keystroke in a document."""

    text: str
    cursors: Span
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

"""Laying out what a fix of ours changed, so that it brings no complaint from the project's tools."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.fixing.formatting import formatted
from lintfront.fixing.long_lines import split_long_lines
from lintfront.fixing.loop import converge
from lintfront.fixing.offsets import OffsetMap
from lintfront.fixing.wrapping import LineLimit, wrap_calls
from lintfront.text import Edit, Source, minimal_edits

LineLimits = Callable[[Path], LineLimit | None]
"""For a file that ruff doesn't format. None if no tool limits its lines."""


def laid_out(source: Source, edits: Sequence[Edit], plan: RuffPlan, line_limits: LineLimits) -> Source:
    """The source with the edits. The rest of the file isn't ours to reformat."""
    if not edits:
        return source
    formatter = plan.format[-1] if plan.format else None
    was_formatted = formatter is not None and formatter.format(source).text == source.text

    def lay_out(before: Source, changes: Sequence[Edit]) -> Source:
        after, written = before.edited(changes), OffsetMap(changes).written()
        if formatter is None:
            limit = line_limits(source.path)
            return wrap_calls(after, written, limit) if limit else after
        if was_formatted:
            return formatted(after, formatter, lint=plan.lint)
        for span in reversed(written):  # Last first, so that the earlier spans stay put.
            after = formatted(after, formatter, span, lint=plan.lint)
        return after

    def split_new_long_lines(fixed: Source) -> Source:
        changed = OffsetMap(minimal_edits(source.text, fixed.text)).written()
        findings = [
            finding
            for command in plan.lint
            for finding in command.check(fixed)
            if any(span.touches(fixed.line_span(fixed.position(finding.span.start).row)) for span in changed)
        ]
        splits = minimal_edits(fixed.text, split_long_lines(fixed, findings).text)
        return lay_out(fixed, splits) if splits else fixed

    fixed = lay_out(source, edits)
    return converge(fixed, split_new_long_lines) if plan.lint else fixed

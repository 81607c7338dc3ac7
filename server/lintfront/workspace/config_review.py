"""LF304, the exclude entries and ignores that hide nothing, for both drivers.

The module that judges them is imported where it is used, since start-up time counts.
"""

from __future__ import annotations

from collections.abc import Sequence

from lintfront.ci.plan import RuffPlan
from lintfront.findings import Finding
from lintfront.text import Source
from lintfront.workspace.project import Project


def needless_excludes(project: Project, *, with_headers: bool = False) -> dict[Source, list[Finding]]:
    """In the configs of the project, and if asked for, in the headers of its Python files."""
    from lintfront.migration.backlog.needless import needless_in

    if not project.preferences.ruff_enabled:
        return {}
    project.require_settings()
    return needless_in(project.codebase(), with_headers=with_headers)


def needless_headers(source: Source, plan: RuffPlan) -> list[Finding]:
    from lintfront.migration.backlog.needless import needless_in_header

    return needless_in_header(source, plan)


def without_needless_excludes(source: Source, findings: Sequence[Finding]) -> Source:
    from lintfront.migration.backlog.needless import without_needless

    return without_needless(source, findings)

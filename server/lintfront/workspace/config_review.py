"""LF304, the exclude entries and ignores that hide nothing, for both drivers.

The modules that judge ignores are imported where they are used, since start-up time counts.
"""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.migration.backlog import unused_excludes
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.workspace.project import Project


def needless_excludes(project: Project, *, with_headers: bool = False) -> dict[Source, list[Finding]]:
    """In the configs of the project, and if asked for, in the headers of its Python files."""
    if not project.preferences.ruff_enabled:
        return {}
    project.require_settings()
    return needless_in(project.codebase(), with_headers=with_headers)


def needless_in(codebase: Codebase, *, with_headers: bool) -> dict[Source, list[Finding]]:
    from lintfront.migration.backlog.unused_ignores import as_findings, needless_ignores

    if unused_excludes.RULE.code not in codebase.linter.selection.codes:
        return {}
    found = defaultdict(list)
    for exclude in unused_excludes.needless_excludes(codebase):
        found[exclude.listed.source].append(unused_excludes.as_finding(codebase, exclude))
    # Where ruff can't check the files, an ignore is taken to be needed.
    with suppress(LintfrontError):
        for source, finding in as_findings(needless_ignores(codebase, with_headers=with_headers)):
            found[source].append(finding)
    return {source: sorted(findings, key=lambda finding: finding.span) for source, findings in found.items()}


def needless_headers(source: Source, plan: RuffPlan) -> list[Finding]:
    """In one Python file, as it is being edited."""
    from lintfront.migration.backlog.unused_ignores import as_findings, needless_in_header

    return [finding for _, finding in as_findings(needless_in_header(source, plan))]


def without_needless_excludes(codebase: Codebase, source: Source) -> Source:
    """A config, or a Python file, with all of its findings fixed."""
    from lintfront.migration.backlog.unused_ignores import needless_ignores, needless_in_header, without_ignores
    from lintfront.migration.ignores.hidden_findings import lint_plans

    if source.path in codebase.files:
        return without_ignores(source, needless_in_header(source, lint_plans(codebase, [source.path])[source.path]))
    edited = unused_excludes.without_excludes(source, unused_excludes.needless_excludes(codebase))
    ignores = [ignore for ignore in needless_ignores(codebase) if ignore.source == source]
    return without_ignores(edited, ignores) if ignores else edited

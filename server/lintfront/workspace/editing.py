"""Setting up the fixer for a project."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.fixing.choosing import Policy, parses
from lintfront.text import Edit, Source
from lintfront.workspace import personal
from lintfront.workspace.project import Project

if TYPE_CHECKING:
    from lintfront.fixing.fixer import Fixer
    from lintfront.fixing.layout import LineLimits
    from lintfront.fixing.structure.surroundings import Surroundings


def breaks_syntax(source: Source, edits: Sequence[Edit]) -> bool:
    """Such a fix isn't even offered. Code that is half-typed, or newer than this Python, can't tell."""
    return not parses(source.edited(edits)) and parses(source)


def fixed_by(fixer: Fixer, project: Project, source: Source, *, is_named: bool = False) -> Source:
    codes = () if project.why_ignored(source.path) else None  # Only `ruff.fallback` reaches an ignored file.
    try:
        plan = personal.plan(project, source.path)
        plan = plan if is_named else plan.certain
        if not fixer.policy.is_on_save:
            return fixer.fix(source, plan, codes=codes)
        # The editor tries a save while the user reads. Its result stands if nothing that it rests on has changed.
        last = _last_save(project, source, plan, fixer.policy, *project.linter.own_within_limits(source, codes))
        if not last or not fixer.guard.surroundings.agrees_with(last[0][0]):
            last[:] = [(fixer.guard.surroundings, fixer.fix(source, plan, codes=codes))]
        return last[0][1]
    except LintfrontError:
        # A failing ruff is reported with the findings, and shouldn't take our own fixes down with it.
        fixed = fixer.fix(source, RuffPlan(), codes=codes)
        if fixed.text == source.text and project.linter.selection.runs_ruff:
            raise
        return fixed


@lru_cache(maxsize=1)
def _last_save(*_inputs: object) -> list[tuple[Surroundings, Source]]:
    """A place for the fixed text, and for the repository that it was judged by."""
    return []


def new_fixer(project: Project, policy: Policy) -> Fixer:
    from lintfront.fixing.fixer import Fixer  # Start-up time counts.

    return Fixer.of(project.linter, project.decider.files, policy, lambda path: line_limits(project)(path))


@lru_cache(maxsize=1)
def line_limits(project: Project) -> LineLimits:
    """It lists the project's files, so it is kept for as long as the configs are."""
    from lintfront.migration.old_tools.style import line_limits as limits_in

    return limits_in(project.codebase())

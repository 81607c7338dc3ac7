"""Resolving a repository's conflicts: the configs first, since they say which files are migrated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import version_warnings
from lintfront.ci.precommit import PRE_COMMIT_CONFIG
from lintfront.errors import LintfrontError
from lintfront.migration.batch.mechanical import Mechanic
from lintfront.migration.branches.conflicts import Conflict, Result, Settled, conflicts, settle_config, settle_source
from lintfront.migration.codebase import Codebase
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES
from lintfront.workspace.project import Project
from lintfront.workspace.workspace import Workspace

__all__ = ["Result", "resolve_conflicts"]


def resolve_conflicts(workspace: Workspace, folder: Path) -> Iterator[Settled]:
    """One file's failure costs only that file."""
    codebase = workspace.project(folder).codebase()
    found = conflicts(codebase.require_repository())
    in_use = _ruff_configs_before_merge(codebase) if any(each.path.suffix == ".toml" for each in found) else set()
    names = (*RUFF_CONFIG_NAMES, PRE_COMMIT_CONFIG)
    configs = [each for each in found if each.path.name in names or each.path in in_use]
    unsettled = []
    for conflict in configs:
        try:
            settled = settle_config(codebase, conflict)
        except LintfrontError as error:
            settled = Settled(conflict.path, Result.FAILED, str(error))
        unsettled += [conflict.path] if conflict.has_markers() else []
        yield settled
    workspace.refresh()
    others = {each.path: each for each in found if each not in configs}
    for project, paths in workspace.by_project(others).items():
        yield from _resolve_sources(project, [others[path] for path in paths], unsettled)


def _ruff_configs_before_merge(codebase: Codebase) -> set[Path]:
    """A config that is extended, linked to or passed to a hook can have any name."""
    try:
        before = codebase.decider.under(codebase.require_repository().configs_at("HEAD", codebase.decider.files))
        return {each.path.resolve() for each in before.configs_affecting(codebase.files) if each.path.suffix == ".toml"}
    except LintfrontError:  # The merge may be what repairs them.
        return set()


def _resolve_sources(project: Project, found: Sequence[Conflict], unsettled: Sequence[Path]) -> Iterator[Settled]:
    codebase = project.codebase()
    mechanic, python_files = Mechanic(codebase), set(codebase.files)
    for conflict in found:
        with suppress(LintfrontError):  # It fails again below, where it is reported.
            mechanic.assume(
                [conflict.both_sides()] if conflict.path in python_files and conflict.has_both_sides else []
            )
    for conflict in found:
        path = conflict.path
        try:
            if path not in python_files:
                yield Settled(path, Result.LEFT_ALONE, "it is not one of the project's Python files")
            elif config := next((each for each in unsettled if path.is_relative_to(each.parent)), None):
                yield Settled(path, Result.LEFT_ALONE, f"resolve {codebase.name(config)} first, then run this again")
            else:
                project.require_settings()
                plan = codebase.decider.decide_one(path).plan
                settled = settle_source(mechanic, conflict, plan, python_files.intersection(x.path for x in found))
                yield replace(settled, warnings=tuple(version_warnings(plan)))
        except LintfrontError as error:
            yield Settled(path, Result.FAILED, str(error))

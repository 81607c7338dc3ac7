"""Resolving a repository's conflicts: the configs first, since they say which files are migrated."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import version_warnings
from lintfront.ci.precommit import PRE_COMMIT_CONFIG
from lintfront.errors import LintfrontError
from lintfront.migration.batch.rewriting import Rewriter
from lintfront.migration.branches.clean_merges import judge_clean_merges
from lintfront.migration.branches.conflicts import Conflict, Result, Settled, conflicts, settle_config, settle_source
from lintfront.migration.branches.merging import Sides
from lintfront.migration.branches.operation import Operation, merged_by_head
from lintfront.migration.codebase import Codebase
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES
from lintfront.workspace.paths import real_path
from lintfront.workspace.project import Project
from lintfront.workspace.workspace import Workspace

_DONE = (Result.RESOLVED, Result.MIGRATED)


def resolve(workspace: Workspace, folder: Path, *, tidy: bool = False) -> Iterator[Settled]:
    """Settle the conflicts, and then judge what git merged cleanly."""
    repository = workspace.project(folder).codebase().require_repository()
    operation, conflicted = Operation.current(repository), conflicts(repository)
    yield from _resolve_conflicts(workspace, folder)
    commits = operation.commits if operation else None if conflicted else merged_by_head(repository)
    # Ruff needs the configs.
    if commits and not any(each.path.suffix in (".toml", ".yaml") and each.has_markers() for each in conflicted):
        yield from _judge(workspace, folder, commits, [each.path for each in conflicted], tidy=tidy)


def resolve_and_continue(new_workspace: Callable[[], Workspace], folder: Path) -> Iterator[Settled | str]:
    """Until the operation ends or needs a person. Texts say how it went. Each commit may bring other configs."""
    repository = new_workspace().project(folder).codebase().require_repository()
    if (first := Operation.current(repository)) is None:
        raise LintfrontError("no merge, rebase or cherry-pick is in progress")
    while operation := Operation.current(repository):
        results = list(resolve(new_workspace(), repository.root, tidy=True))
        yield from results
        if any(each.result not in _DONE for each in results):
            cure = "`lintfront resolve --continue` again"
            yield f"The {operation.command} has stopped. Mend and stage what is listed, then run {cure}."
            return
        try:
            operation.go_on()
        except LintfrontError:
            if not conflicts(repository):
                raise
        else:
            if Operation.current(repository):
                yield f"The {operation.command} has stopped where you asked it to."
                return
    # Git didn't stop at the commits that applied cleanly.
    if first.command != "merge" and repository.commit("HEAD") != first.commits.ours:
        is_clean = not repository.names("diff", "--cached", "--name-only", "-z")
        results = list(
            _judge(new_workspace(), repository.root, first.commits._replace(theirs=first.last), [], tidy=is_clean)
        )
        yield from results
        if any(each.result is Result.MIGRATED for each in results):
            repository.run_as_user("commit", "--amend", "--no-edit", "--allow-empty")
    yield f"The {first.command} is finished."


def _judge(
    workspace: Workspace, folder: Path, commits: Sides[str], conflicted: Sequence[Path], *, tidy: bool
) -> Iterator[Settled]:
    workspace.refresh()
    top = workspace.project(folder).codebase().require_repository().root
    for project in workspace.by_project(workspace.files(top)):
        yield from judge_clean_merges(project.codebase(), commits, conflicted, tidy=tidy)


def _resolve_conflicts(workspace: Workspace, folder: Path) -> Iterator[Settled]:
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
        return {
            real_path(each.path) for each in before.configs_affecting(codebase.files) if each.path.suffix == ".toml"
        }
    except LintfrontError:  # The merge may be what repairs them.
        return set()


def _resolve_sources(project: Project, found: Sequence[Conflict], unsettled: Sequence[Path]) -> Iterator[Settled]:
    codebase = project.codebase()
    rewriter, python_files = Rewriter(codebase), set(codebase.files)
    for conflict in found:
        with suppress(LintfrontError):  # It fails again below, where it is reported.
            rewriter.assume(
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
                settled = settle_source(rewriter, conflict, plan, python_files.intersection(x.path for x in found))
                yield replace(settled, warnings=tuple(version_warnings(plan)))
        except LintfrontError as error:
            yield Settled(path, Result.FAILED, str(error))

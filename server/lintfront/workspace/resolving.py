"""Resolving a repository's conflicts: the configs first, since they say which files are migrated."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import version_warnings
from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.errors import LintfrontError
from lintfront.migration.batch.rewriting import Rewriter
from lintfront.migration.branches.commits import Operation, merged_by_head
from lintfront.migration.branches.conflicts import Conflict, conflicts, settle_config, settle_source
from lintfront.migration.branches.judging import Result, Settled, judge_clean_merges
from lintfront.migration.branches.merging import Sides
from lintfront.migration.codebase import Codebase
from lintfront.tools.ruff_config import RUFF_CONFIG_NAMES
from lintfront.workspace.paths import real_path
from lintfront.workspace.project import Project
from lintfront.workspace.workspace import Workspace

_DONE = (Result.RESOLVED, Result.MIGRATED)


def resolve(workspace: Workspace, folder: Path, *, tidy: bool = False) -> Iterator[Settled]:
    """Settle the conflicts, and then judge what git merged cleanly. One file's failure costs only that file."""
    codebase = workspace.project(folder).codebase()
    repository = codebase.require_repository()
    operation, found = Operation.current(repository), {each.path: each for each in conflicts(repository)}
    in_use = _ruff_configs_before_merge(codebase) if any(path.suffix == ".toml" for path in found) else set()
    configs = [path for path in found if path.name in (*RUFF_CONFIG_NAMES, *HOOK_CONFIGS) or path in in_use]
    for path in configs:
        try:
            yield settle_config(codebase, found[path])
        except LintfrontError as error:
            yield Settled(path, Result.FAILED, str(error))
    unsettled = [path for path in configs if found[path].has_markers()]
    workspace.refresh()
    for project, paths in workspace.by_project(path for path in found if path not in configs).items():
        yield from _resolve_sources(project, [found[path] for path in paths], unsettled)
    commits = operation.commits if operation else None if found else merged_by_head(repository)
    # Ruff needs the configs.
    if commits and not any(path.suffix in (".toml", ".yaml", ".yml") and found[path].has_markers() for path in found):
        yield from _judge(workspace, repository.root, commits, list(found), tidy=tidy)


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
        commits = first.commits._replace(theirs=first.last)
        results = list(_judge(new_workspace(), repository.root, commits, [], tidy=is_clean))
        yield from results
        if any(each.result is Result.MIGRATED for each in results):
            repository.run_as_user("commit", "--amend", "--no-edit", "--allow-empty")
    yield f"The {first.command} is finished."


def _judge(
    workspace: Workspace, top: Path, commits: Sides[str], conflicted: Sequence[Path], *, tidy: bool
) -> Iterator[Settled]:
    workspace.refresh()
    for project in workspace.by_project(workspace.files(top)):
        yield from judge_clean_merges(project.codebase(), commits, conflicted, tidy=tidy)


def _ruff_configs_before_merge(codebase: Codebase) -> set[Path]:
    """A config that is extended, linked to or passed to a hook can have any name."""
    try:
        before = codebase.decider.under(codebase.require_repository().configs_at("HEAD", codebase.decider.files))
        return {real_path(x.path) for x in before.configs_affecting(codebase.files) if x.path.suffix == ".toml"}
    except LintfrontError:  # The merge may be what repairs them.
        return set()


def _resolve_sources(project: Project, found: Sequence[Conflict], unsettled: Sequence[Path]) -> Iterator[Settled]:
    codebase = project.codebase()
    rewriter, python_files = Rewriter(codebase), set(codebase.files)
    for conflict in (each for each in found if each.path in python_files):
        with suppress(LintfrontError):  # It fails again below, where it is reported.
            rewriter.assume([] if conflict.refusal else [conflict.both_sides()])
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

"""Moving files and rules under ruff, for both drivers. A plan's paths are real."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from lintfront.ci.plan import version_warnings
from lintfront.errors import LintfrontError
from lintfront.fixing.choosing import Policy
from lintfront.migration.batch.plan import FileChange, Plan, batch_of, plan_migration, plan_set_up
from lintfront.migration.batch.rewriting import Options, ReportProgress
from lintfront.migration.batch.rule_plan import plan_rules
from lintfront.migration.branches.audit import replay_since
from lintfront.migration.branches.commits import commit_batch
from lintfront.migration.codebase import Codebase
from lintfront.migration.finish import plan_finish
from lintfront.migration.ignores.declared import Ignore, config_ignores_of, ignores_at
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.workspace.paths import real_path
from lintfront.workspace.workspace import Workspace


def plan_for_files(workspace: Workspace, paths: Sequence[Path], rules: Sequence[str], options: Options) -> Plan:
    """Migrate the files, or with `rules`, lift the ignores of those rules for them."""
    projects = workspace.by_project(paths)
    if len(projects) > 1:
        roots = " and ".join(str(project.root) for project in projects)
        raise LintfrontError(f"the paths are in several projects ({roots}). Migrate one at a time.")
    planner = partial(plan_rules, selectors=rules) if rules else plan_migration
    return planned(workspace, paths[0], partial(planner, paths=paths, options=options))


def plan_for_file(
    workspace: Workspace, path: Path, *, batch: bool = False, progress: ReportProgress | None = None
) -> Plan:
    """For the file, or for all that the same entry holds back."""
    real = workspace.real(path)
    if reason := workspace.project(path).why_ignored(real):
        raise LintfrontError(f"cannot migrate {path}: {reason}")

    def planner(codebase: Codebase) -> Plan:
        paths = batch_of(codebase, real) if batch else [real]
        return plan_migration(codebase, paths, Options(progress=progress))

    return planned(workspace, path, planner)


def liftable_at(source: Source, offset: int) -> str | None:
    """The rules of the header or the config's ignore at the offset, as `F401, E501`. No program is run."""
    return ", ".join(ignore.selector for ignore in ignores_at(source, offset)) or None


def plan_rule_lift(workspace: Workspace, path: Path, offset: int, progress: ReportProgress | None = None) -> Plan:
    """Lift those rules for the header's file, or for all the files that the config's entry reaches."""

    def planner(codebase: Codebase) -> Plan:
        source = codebase.read(workspace.real(path))
        ignores = ignores_at(source, offset)
        entries = {ignore.entry for ignore in ignores}
        reached = (x for x in codebase.files if entries & {it.entry for it in config_ignores_of(codebase.decider, x)})
        paths = list(reached) if source.path.suffix == ".toml" else [source.path]
        if not ignores or not paths:
            raise LintfrontError("there is no ignore here that applies to a file")
        return plan_rules(codebase, [ignore.selector for ignore in ignores], paths, Options(progress=progress))

    return planned(workspace, path, planner)


def files_matching(workspace: Workspace, glob: Path) -> list[Path]:
    """For a glob in ruff's dialect."""
    real = real_path(glob)
    folder = next(parent for parent in real.parents if parent.is_dir())
    pattern = real.relative_to(folder).as_posix()
    candidates = workspace.files(folder) if globs.escape(pattern) != pattern else []
    return [file for file in candidates if globs.covers(f"./{pattern}", folder, file)]


def planned(workspace: Workspace, path: Path, planner: Callable[[Codebase], Plan]) -> Plan:
    """For the project of a file or a folder, once its configs have settled."""
    plan, repository = workspace.plan(lambda: planner(workspace.codebase(path))), workspace.project(path).repository
    for real in (real_path(change.new.path) for change in plan.changes):
        if repository and not real.is_relative_to(repository.root):
            raise LintfrontError(f"nothing was changed: {real} needs an edit, and is outside the repository")
    return plan

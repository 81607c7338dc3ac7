"""How far a project's migration is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.states import LISTS_OF_EXCLUDED, brief, describe
from lintfront.migration.ignores import IgnoreKind
from lintfront.migration.kept import KEEP
from lintfront.migration.progress import Batch, Progress, Share, Waiting, Workload, measure
from lintfront.migration.rule_progress import RuleBacklog, by_rule, count_ignores
from lintfront.tools.ruff import Ruff
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace.ci_setup import CiReport, report_ci
from lintfront.workspace.workspace import Workspace

__all__ = [
    "KEEP",
    "Backlog",
    "Batch",
    "IgnoreKind",
    "Job",
    "RuleBacklog",
    "Share",
    "Waiting",
    "Workload",
    "backlogs",
    "describe",
    "title_of",
]


@dataclass(frozen=True)
class Backlog:
    """Of some files of one project."""

    root: Path
    progress: Progress
    ci: CiReport
    ruffs: Sequence[Ruff]
    ignores: Mapping[IgnoreKind, int]
    rules: Sequence[RuleBacklog] | None
    """None unless they were asked for, since counting them runs ruff twice more."""

    @property
    def warnings(self) -> list[str]:
        return [*(ruff.mismatch for ruff in self.ruffs if ruff.mismatch), *self.progress.problems]


def backlogs(workspace: Workspace, paths: Sequence[Path], *, with_rules: bool = False) -> list[Backlog]:
    """One for each project that the files are in."""
    found = []
    for project, files in workspace.by_project(paths).items():
        codebase = workspace.codebase(project.root)
        progress = measure(codebase, files)
        plans = [decision.plan for decision in progress.decisions.values()]
        ci = report_ci(codebase.decider, files)
        ruffs = [*(command.ruff for plan in plans for command in plan.lint + plan.format), *(x.ruff for x in ci.runs)]
        rules = by_rule(codebase, progress) if with_rules else None
        found.append(
            Backlog(project.root, progress, ci, [*dict.fromkeys(ruffs)], count_ignores(codebase, progress), rules)
        )
    return found


def title_of(batch: Batch) -> str:
    """The entry itself, where that says it all."""
    blocker = batch.blocker
    return brief(blocker.entry.pattern) if blocker.entry and blocker.cause in LISTS_OF_EXCLUDED else blocker.explanation

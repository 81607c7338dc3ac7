"""How far a project's migration is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.states import KEEP, describe
from lintfront.findings import Finding
from lintfront.migration.backlog.needless import needless_in
from lintfront.migration.backlog.progress import Batch, Progress, Workload, measure
from lintfront.migration.backlog.rule_progress import RuleBacklog, by_rule, count_ignores
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import IgnoreKind
from lintfront.text import Source
from lintfront.tools.ruff import Ruff
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace.ci_report import CiReport, report_ci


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
    needless: Mapping[Source, Sequence[Finding]]
    """LF304, which is about the whole project, and so is left out for a part of it."""

    @property
    def warnings(self) -> list[str]:
        return [*(ruff.mismatch for ruff in self.ruffs if ruff.mismatch), *self.progress.problems]


def backlog_of(codebase: Codebase, paths: Sequence[Path], places: Sequence[Path], *, with_rules: bool) -> Backlog:
    """`places` are the real paths that the user asked about."""
    progress, ci = measure(codebase, paths), report_ci(codebase.decider, paths)
    commands = (command for each in progress.decisions.values() for command in each.plan.lint + each.plan.format)
    return Backlog(
        codebase.root,
        progress,
        ci,
        list(dict.fromkeys([*(command.ruff for command in commands), *(run.ruff for run in ci.runs)])),
        count_ignores(codebase, progress),
        by_rule(codebase, progress) if with_rules else None,
        needless_in(codebase, with_headers=True) if any(map(codebase.root.is_relative_to, places)) else {},
    )

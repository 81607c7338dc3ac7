"""How far a project's migration is."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from lintfront.ci.states import KEEP, describe
from lintfront.migration.backlog.needless import needless_in, without_needless
from lintfront.migration.backlog.progress import Batch, RuleBacklog, Workload, by_rule, count_ignores, measure
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import IgnoreKind
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace.ci_report import report_ci


class Backlog:
    """Of some files of one project."""

    def __init__(self, codebase: Codebase, paths: Sequence[Path], places: Sequence[Path], *, with_rules: bool) -> None:
        """`places` are the real paths that the user asked about."""
        self.root, self.progress, self.ci = codebase.root, measure(codebase, paths), report_ci(codebase.decider, paths)
        commands = (x for each in self.progress.decisions.values() for x in each.plan.lint + each.plan.format)
        self.ruffs = list(dict.fromkeys([*(each.ruff for each in commands), *(run.ruff for run in self.ci.runs)]))
        self.warnings = [*(ruff.mismatch for ruff in self.ruffs if ruff.mismatch), *self.progress.problems]
        self.ignores = count_ignores(codebase, self.progress)
        self.rules = by_rule(codebase, self.progress) if with_rules else None
        """None unless they were asked for, since counting them runs ruff twice more."""
        self.needless = needless_in(codebase, with_headers=True) if any(map(self.root.is_relative_to, places)) else {}
        """LF304, which is about the whole project, and so is left out for a part of it."""

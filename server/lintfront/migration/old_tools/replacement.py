"""Whether ruff does all of an old tool's work."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.invocations import Enforcement
from lintfront.ci.plan import RuffPlan
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import config_of, selects
from lintfront.migration.old_tools import pylint
from lintfront.migration.old_tools.catalog import FLAKE8, PYLINT, OldTool
from lintfront.migration.old_tools.flake8 import unreplaced_plugins
from lintfront.migration.old_tools.inventory import Use
from lintfront.migration.ruff_settings import enabled_rules
from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True)
class Replacement:
    codebase: Codebase
    decider: Decider
    plans: Mapping[Path, RuffPlan]
    """What ruff does to each file."""

    def files(self, tool: OldTool) -> set[Path]:
        """Those on which ruff does the tool's job."""
        return {path for path, plan in self.plans.items() if (plan.lint if tool.job is Job.LINT else plan.format)}

    def why_it_stays(self, use: Use) -> str | None:
        """What the tool checks that ruff doesn't."""
        tool, paths = use.tool, self.files(use.tool) & use.taken
        if not paths and not use.taken.isdisjoint(self.plans):
            return f"CI doesn't run `ruff {tool.job.subcommand}` on them"
        if use.is_enforced and not is_ruff_enforced(self.decider):
            return "CI runs it, and doesn't run ruff"
        if tool.job is Job.FORMAT or not paths:
            return None
        codes = set.intersection(*(self._codes[self._setup(path)] for path in paths))
        if tool.rules and not any(selects(tool.rules, code) for code in codes):
            return f"ruff's config doesn't select `{tool.rules}`"
        if tool is FLAKE8 and (plugins := unreplaced_plugins(use, codes)):
            return f"ruff doesn't check what {', '.join(plugins)} does"
        if tool is PYLINT and pylint.checks_more(use.options, codes):
            return "it infers types and follows imports, as for no-member and import-error, which ruff doesn't"
        return None

    def _setup(self, path: Path) -> object:
        return self.plans[path].lint, config_of(self.decider, path)

    @cached_property
    def _codes(self) -> dict[object, set[str]]:
        samples = {self._setup(path): path for path, plan in self.plans.items() if plan.lint and path.exists()}
        return {
            setup: {code for each in self.plans[path].lint for code in enabled_rules(each, path)}
            for setup, path in samples.items()
        }


def is_ruff_enforced(decider: Decider) -> bool:
    """Is CI seen to run it, or do Lintfront's settings say so?"""
    table = decider.files.own_settings(decider.root)
    enforced = (each for each in decider.invocations() if each.enforcement is Enforcement.ENFORCED)
    return bool(table and "ci" in table.values) or any(
        each.program == "ruff" and "--exit-zero" not in each.words for each in enforced
    )

"""Whether ruff does all of an old tool's work."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.invocations import Enforcement
from lintfront.ci.plan import RuffPlan
from lintfront.migration.ignores.declared import config_of, selects
from lintfront.migration.old_tools import pylint
from lintfront.migration.old_tools.catalog import FLAKE8, NAMES, PYLINT
from lintfront.migration.old_tools.flake8 import unreplaced_plugins
from lintfront.migration.old_tools.inventory import Use
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.shown_settings import enabled_rules


def why_it_stays(uses: Sequence[Use], decider: Decider, plans: Mapping[Path, RuffPlan]) -> str | None:
    """What one tool checks, in any of its uses, that ruff doesn't by these plans."""
    tool, is_enforced = uses[0].tool, any(use.is_enforced for use in uses)
    if not (paths := done_by_ruff(tool.job, plans)) or (is_enforced and tool.job not in enforced_jobs(decider)):
        return f"CI doesn't run `ruff {tool.job.subcommand}` in its place"
    # Once for each of ruff's configs and commands.
    samples = {(plans[path].lint, config_of(decider, path)): path for path in paths if tool.job is Job.LINT}
    codes = {code for (runs, _), path in samples.items() for run in runs for code in enabled_rules(run, path)}
    if tool.rules and not any(selects(tool.rules, code) for code in codes):
        return f"ruff's config doesn't select `{tool.rules}`"
    if tool is FLAKE8 and (plugins := sorted({each for use in uses for each in unreplaced_plugins(use, codes)})):
        return f"ruff doesn't check what {', '.join(plugins)} does"
    if tool is PYLINT and any(pylint.checks_more(use.options, codes) for use in uses):
        return "it infers types and follows imports, as for no-member and import-error, which ruff doesn't"
    return None


def done_by_ruff(job: Job, plans: Mapping[Path, RuffPlan]) -> set[Path]:
    return {path for path, plan in plans.items() if (plan.lint if job is Job.LINT else plan.format)}


def enforced_jobs(decider: Decider) -> set[Job]:
    """Those that CI is seen to do. Lintfront's `ci` setting vouches for both."""
    if (table := decider.files.own_settings(decider.root)) and "ci" in table.values:
        return set(Job)
    enforced = (each for each in decider.invocations(NAMES) if each.enforcement is Enforcement.ENFORCED)
    ruffs = (each.words for each in enforced if each.program == "ruff" and "--exit-zero" not in each.words)
    return {arguments.job for words in ruffs if (arguments := RuffArguments.parse(words[1:]))}

"""What ruff does in an editor beyond what CI does: syntax errors everywhere, and what a person's settings ask for."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.ci.states import State
from lintfront.linting.results import Checked
from lintfront.migration.backlog.rules import as_hints
from lintfront.text import Source
from lintfront.tools.ruff import SYNTAX_ERROR, RuffCommand
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.workspace.project import Project

_READS_MARKDOWN = (0, 16)
"""An older ruff would format the prose as Python."""


def plan(project: Project, path: Path) -> RuffPlan:
    """CI's, with `ruff.fallback` in place of the jobs on which CI has no say."""
    by_ci = RuffPlan() if project.why_ignored(path) else project.plan(path)
    fallback = _fallback(project, path)
    return replace(by_ci, lint=by_ci.lint or fallback.lint, format=by_ci.format or fallback.format)


def fallback_findings(project: Project, source: Source) -> Checked:
    return Checked(project.linter.ruff(source, _fallback(project, source.path)))


def extra_hints(project: Project, source: Source) -> Checked:
    """What `ruff.extendSelect` adds. Without a second run, nothing would tell these from the findings of CI's rules."""
    if not (rules := project.preferences.ruff_hints) or not (commands := plan(project, source.path).lint):
        return Checked()
    check = project.linter.ruff_results.check
    usual = {(found.code, found.span) for command in commands for found in check(command, source)}
    more = check(commands[0].adding("--extend-select", ",".join(rules)), source)
    return Checked(as_hints(found for found in more if (found.code, found.span) not in usual))


def syntax_errors(project: Project, source: Source) -> Checked:
    """In a file that CI doesn't lint."""
    path = source.path
    if not _may_run_ruff(project, path):
        return Checked()
    if project.why_ignored(path) or not (decision := project.decider.decide_one(path)).adopted:
        command = _plain(project, Job.LINT, path).adding("--isolated").selecting(["E902"])
    elif decision.lint is State.MIGRATED:
        return Checked()
    else:
        # The pending hint counts the findings of the same run.
        command = project.decider.as_migrated(path, ask_eager_codes=False).lint[0]
    return Checked([each for each in project.linter.ruff_results.check(command, source) if each.code == SYNTAX_ERROR])


def _fallback(project: Project, path: Path) -> RuffPlan:
    if not (project.preferences.ruff_fallback and _may_run_ruff(project, path)):
        return RuffPlan()
    jobs = set(Job)
    if not project.why_ignored(path) and (decision := project.decider.decide_one(path)).adopted:
        jobs = set() if State.PENDING in map(decision.state, Job) else set(filter(decision.is_off, Job))

    def commands(job: Job) -> tuple[RuffCommand, ...]:
        command = _plain(project, job, path)
        is_readable = path.suffix != ".md" or tuple(map(int, command.ruff.version.split(".")[:2])) >= _READS_MARKDOWN
        return (replace(command, obeys_excludes=True),) if job in jobs and is_readable else ()

    return RuffPlan(commands(Job.LINT), commands(Job.FORMAT))


def _plain(project: Project, job: Job, path: Path) -> RuffCommand:
    return replace(project.decider.main_command(job, path), arguments=RuffArguments(job))


def _may_run_ruff(project: Project, path: Path) -> bool:
    return project.preferences.ruff_enabled and not project.why_excluded(path)

"""Whether files that ruff is kept from would pass it as they are."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.parallel import for_each
from lintfront.text import Source
from lintfront.tools.ruff_arguments import Job


def passes(path: Path, plan: RuffPlan) -> bool:
    """False too for a file that can't be judged, such as one outside a sparse checkout."""
    try:
        source = Source.read(path)
        if any(command.check(source) for command in plan.lint):
            return False
        return all(source.encoding == "utf-8" and command.format(source) == source for command in plan.format)
    except LintfrontError:
        return False


def main_plan(codebase: Codebase, path: Path, jobs: Collection[Job] = tuple(Job)) -> RuffPlan:
    """How CI would most likely do these jobs on the file."""
    lint, formats = ((codebase.decider.main_command(job, path),) if job in jobs else () for job in Job)
    return RuffPlan(lint, formats)


def passing_others(codebase: Codebase, paths: Collection[Path]) -> set[Path]:
    """Those among the paths that aren't Python, such as Markdown, and that ruff would have nothing against."""
    others = sorted((codebase.ruff_files - codebase.python_sources).intersection(paths))
    verdicts = for_each(others, lambda path: passes(path, main_plan(codebase, path)), None)
    return {path for path, is_passing in zip(others, verdicts, strict=True) if is_passing}

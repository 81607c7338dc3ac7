"""What `migrate` would leave for a person, found by trying it in a mirror."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.fixing.long_lines import split_long_lines
from lintfront.migration.batch.rewriting import Options, rewrite_files, unreadable
from lintfront.migration.codebase import Codebase
from lintfront.semantics.source.limits import PastLimitError
from lintfront.text import Source
from lintfront.tools.mirror import Mirror
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job

MOST_REHEARSED = 40
"""Files. The guards take about a tenth of a second for each, so more than these are estimated without them."""
_ROUNDS = 3


def left_by_migrating(codebase: Codebase, copy: Mirror, plans: Mapping[Source, RuffPlan]) -> dict[Path, int]:
    """How many findings each file would keep. The plans run in the mirror, which has the files."""
    if len(plans) > MOST_REHEARSED:
        return _estimated(codebase, copy, {source.path: plan for source, plan in plans.items()})
    faults = unreadable(codebase, {source.path: plan for source, plan in plans.items()})
    files = rewrite_files(codebase, {each: plan for each, plan in plans.items() if each.path not in faults}, Options())
    return {path: len(file.left) for path, file in files.items()}


def _estimated(codebase: Codebase, copy: Mirror, plans: Mapping[Path, RuffPlan]) -> dict[Path, int]:
    """Ruff's fixes, its formatter and the breaking of long lines, each on all the files at once."""
    left = {}
    for _ in range(_ROUNDS):
        _rewrite_in_place(plans)
        now = {replace(Source.read(copy.place(path)), path=path): plan for path, plan in plans.items()}
        plans = {}
        for source, checked in codebase.linter.ruff_on_saved(now).items():
            left[source.path] = len(checked.findings)
            with suppress(PastLimitError):
                if (split := split_long_lines(source, checked.findings)) != source:
                    copy.write([split])
                    plans[source.path] = now[source]
    return left


def _rewrite_in_place(plans: Mapping[Path, RuffPlan]) -> None:
    batches: dict[RuffCommand, list[Path]] = defaultdict(list)
    for path, plan in plans.items():
        for command in (*plan.lint, *plan.format):
            batches[command].append(path)
    for command in sorted(batches, key=lambda each: each.arguments.job is Job.FORMAT):
        fixing = ["--fix-only", "--no-unsafe-fixes"] * (command.arguments.job is Job.LINT)
        words = [command.arguments.job.subcommand, *command.arguments.words, "--no-cache", "--no-force-exclude"]
        # A file that doesn't parse fails the run, and keeps its findings.
        with suppress(LintfrontError):
            command.ruff.run([*words, *fixing], command.cwd, files=batches[command])

"""Taking a batch of files through ruff's fixes and formatter, and finding out what is left for a person."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.choosing import Policy, parses
from lintfront.fixing.formatting import added_suppressions
from lintfront.fixing.silencing import with_comments
from lintfront.migration.batch.mechanical import SAFE_ONLY, Mechanic
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.markers import silenced_in_strings
from lintfront.migration.parallel import ReportProgress, for_each
from lintfront.text import Source
from lintfront.tools.ruff import SYNTAX_ERROR
from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True)
class Rewritten:
    old: Source
    new: Source
    jobs: RuffPlan
    left: list[Finding]
    suppressed: int


@dataclass(frozen=True)
class Options:
    """What the user chose for one migration."""

    policy: Policy = SAFE_ONLY
    add_noqa: bool = False
    progress: ReportProgress | None = None


def rewrite_files(codebase: Codebase, plans: Mapping[Source, RuffPlan], options: Options) -> dict[Path, Rewritten]:
    mechanic = Mechanic(codebase, options.policy)
    given = {source.path: (source, plan) for source, plan in plans.items()}
    rewritten = mechanic.rewrite_all(plans, options.progress)

    def finish(path: Path) -> Rewritten:
        (old, jobs), new = given[path], rewritten[path]
        left = found = mechanic.left(new, jobs)
        if silenced := list(silenced_in_strings(new, left)):
            new = with_comments(new, silenced)
            left = found = mechanic.left(new, jobs)
        if found and options.add_noqa:
            new = mechanic.silence(new, jobs)
            left = mechanic.left(new, jobs)
        if error := _syntax_error(new, [*found, *left]):
            raise LintfrontError(f"nothing was migrated: after its fixes, {old.path}{error}")
        return Rewritten(codebase.read(path), new, jobs, left, len(found) - len(left))

    return {file.new.path: file for file in for_each(list(given), finish, None)}


def rewriting_notes(codebase: Codebase, files: Collection[Rewritten]) -> Iterator[str]:
    places: dict[str, list[str]] = {}
    for file in files:
        for directive in added_suppressions(file.old, file.new):
            row = file.new.position(directive.span.start).row + 1
            places.setdefault(file.new[directive.span], []).append(f"{codebase.name(file.new.path)}:{row}")
    for comment, found in sorted(places.items()):
        why = ", so that a comment that a tool reads stays as it is" * comment.startswith("# fmt")
        yield f"Added `{comment}`{why}: {', '.join(found)}."


def unreadable(codebase: Codebase, plans: Mapping[Path, RuffPlan]) -> dict[Path, str]:
    """The files that ruff can't read as the declared Python, each with why. CI would fail on them."""

    def fault(path: Path) -> str | None:
        try:
            source, plan = codebase.read(path), plans[path]
        except LintfrontError as error:
            return f": {error}"
        if not source.encoding.startswith("utf-8") and not source.text.isascii():
            return f" is {source.encoding}, and ruff reads only UTF-8"
        # With no lint job, the formatter is the judge, and it stops only at what no Python parses.
        if not plan.lint and not parses(source):
            plan = RuffPlan((codebase.decider.main_command(Job.LINT, path),))
        return _syntax_error(source, codebase.linter.ruff(source, plan))

    faults = zip(plans, for_each(list(plans), fault, None), strict=True)
    return {path: codebase.name(path) + found for path, found in faults if found}


def _syntax_error(source: Source, findings: Sequence[Finding]) -> str | None:
    errors = (finding for finding in findings if finding.code == SYNTAX_ERROR)
    return next((f":{source.position(x.span.start).row + 1} does not parse: {x.message}" for x in errors), None)

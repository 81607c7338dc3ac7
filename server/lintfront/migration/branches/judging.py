"""What is wrong with a merged file and with neither of its sides, where git sees no conflict.

One side may have removed what the other has begun to use.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.guards.names import taken_names
from lintfront.fixing.saving import save
from lintfront.linting.results import is_ours
from lintfront.migration.batch.rewriting import Rewriter
from lintfront.migration.branches.merging import Sides
from lintfront.migration.codebase import Codebase
from lintfront.semantics.project.import_graph import imported_words, module_name
from lintfront.text import Source
from lintfront.tools.revision import Revision
from lintfront.tools.ruff_arguments import Job

# Names that are undefined, defined twice or used too early, and keys that are given twice.
_CLASHES = ("F601", "F811", "F821", "F822", "F823")


class Result(Enum):
    RESOLVED = auto()
    CONFLICTS_REMAIN = auto()
    LEFT_ALONE = auto()
    MIGRATED = auto()
    """Git merged it cleanly, and it needed only the migration's edits."""
    BROKEN = auto()
    """Git merged it cleanly, and the result is wrong."""
    FAILED = auto()


@dataclass(frozen=True)
class Settled:
    path: Path
    result: Result
    detail: str = ""
    warnings: tuple[str, ...] = ()


def judge_clean_merges(
    codebase: Codebase, commits: Sides[str], conflicted: Collection[Path], *, tidy: bool
) -> Iterator[Settled]:
    """With `tidy`, a file that one side wrote as pending, and that the other has migrated, is migrated and staged."""
    repository, rewriter = codebase.require_repository(), Rewriter(codebase)
    files = set(codebase.files)

    def changed(*arguments: str) -> set[Path]:
        names = repository.names("diff", "--name-only", "--no-renames", "-z", *arguments, "--")
        return files.intersection(repository.root / name for name in names)

    ours, theirs = changed(commits.base, commits.ours), changed(commits.base, commits.theirs)
    texts = Sides(*(Revision(repository, each, each).sources(ours | theirs) for each in commits))
    # A file that only one side changed matters if a file of the other side imports it.
    taken = _imported(ours, theirs, texts.theirs) | _imported(theirs, ours, texts.ours)
    untidy: set[Path] = set()
    for commit, paths in ((commits.ours, ours), (commits.theirs, theirs)) if tidy else ():
        then = codebase.decider.under(repository.configs_at(commit, codebase.decider.files)).decide(paths)
        now = codebase.decider.decide(paths)
        untidy.update(x for x in paths for job in Job if then[x].blockers_of(job) and not now[x].blockers_of(job))
    untidy -= changed()  # Staging it would take a person's unstaged edits along.
    for path in sorted(((ours & theirs) | taken | untidy).difference(conflicted)):
        try:
            merged, plan = Source.read(path), codebase.decider.decide_one(path).plan
            sides = Sides(*(each.get(path) or merged.with_text("") for each in texts))
            if fault := merge_fault(rewriter, sides, merged, plan if path in ours & theirs else None, conflicted):
                detail = f"git saw no conflict, but the merge is worse than both sides: {fault}"
                yield Settled(path, Result.BROKEN, detail)
            elif (
                path in untidy and not repository.filter_of(path) and (new := rewriter.rewrite(merged, plan)) != merged
            ):
                save(merged, new)
                rewriter.assume([new])
                repository.run("add", "--", f":(literal){repository.relative(path)}")
                yield Settled(path, Result.MIGRATED)
        except LintfrontError as error:
            yield Settled(path, Result.FAILED, str(error))


def _imported(paths: set[Path], importers: set[Path], texts: dict[Path, Source]) -> set[Path]:
    """By name alone, which is enough to pick them. A relative import may mean any package around its file."""
    words = {word for path in importers & texts.keys() for word in (*imported_words(texts[path].text), *path.parts)}
    return {path for path in paths if module_name(path) in words}


def merge_fault(
    rewriter: Rewriter, sides: Sides[Source], merged: Source, plan: RuffPlan | None, conflicted: Iterable[Path]
) -> str | None:
    """Without a plan, only a name that one side removed and a file from the other takes."""
    if plan and (fault := _own_fault(rewriter, sides, merged, plan)):
        return fault
    # What a conflicted file will take isn't known yet.
    guard = rewriter.fixer.guard.having(Source(path, "") for path in conflicted)
    harms = (harm for side in (sides.ours, sides.theirs) for harm in guard.harms(side, merged, [taken_names]))
    return next((harm.reason for harm in harms), None)


def _own_fault(rewriter: Rewriter, sides: Sides[Source], merged: Source, plan: RuffPlan) -> str | None:
    to_ours = {harm.reason for harm in rewriter.fixer.guard.harms(sides.ours, merged)}
    for harm in rewriter.fixer.guard.harms(sides.theirs, merged):
        if harm.reason in to_ours:
            return harm.reason

    def faults(source: Source) -> dict[object, Finding]:
        ruffs = (each for command in plan.lint[:1] for each in command.selecting(_CLASHES).check(source))
        ours = (each for each in rewriter.ours(source) if each.code.startswith("LF0"))
        return {(each.code, each.message if is_ours(each) else source[each.span]): each for each in (*ruffs, *ours)}

    known = faults(sides.ours).keys() | faults(sides.theirs).keys()
    for key, found in faults(merged).items():
        if key not in known:
            return f"{found.code} on line {merged.row(found.span.start) + 1}, {found.message}"
    return None

"""The files that git merged without a conflict. One side may have removed what the other has begun to use."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.fixing.saving import save
from lintfront.migration.batch.rewriting import Rewriter
from lintfront.migration.branches.conflicts import Result, Settled
from lintfront.migration.branches.merge_faults import lost_name, source_fault
from lintfront.migration.branches.merging import Sides
from lintfront.migration.codebase import Codebase
from lintfront.semantics.project.import_graph import imported_words, module_name
from lintfront.text import Source
from lintfront.tools.revision import Revision
from lintfront.tools.ruff_arguments import Job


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
            fault = source_fault(rewriter, sides, merged, plan) if path in ours & theirs else None
            if fault := fault or lost_name(rewriter, sides, merged, conflicted):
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

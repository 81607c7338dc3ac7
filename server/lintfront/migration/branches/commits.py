"""Making commits: going on with the merge, rebase or cherry-pick that git has stopped in, and committing a batch."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.fixing.saving import save_all
from lintfront.migration.batch.plan import Plan
from lintfront.migration.branches.merging import Sides
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.git import Repository

IGNORED_REVISIONS = ".git-blame-ignore-revs"
_NEEDS_EDITOR = re.compile(r"(?m)^(?:r|reword|s|squash|f(?:ixup)? -c) ")


@dataclass(frozen=True)
class Operation:
    repository: Repository
    command: str
    commits: Sides[str]
    """What has been merged so far. In a rebase, that is all of the branch up to the commit that it stopped at."""
    last: str
    """The last commit that it will take in."""

    @classmethod
    def current(cls, repository: Repository) -> Operation | None:
        def state(*names: str) -> str:
            paths = (path for path in map(repository.git_path, names) if path.is_file())
            return next((path.read_text(errors="replace").strip() for path in paths), "")

        if onto := state("rebase-merge/onto", "rebase-apply/onto"):
            last = state("rebase-merge/orig-head", "rebase-apply/orig-head")
            theirs = repository.resolved("REBASE_HEAD") or "HEAD"
            return cls(repository, "rebase", _forked(repository, onto, theirs), last)
        if theirs := state("MERGE_HEAD").partition("\n")[0]:
            return cls(repository, "merge", _forked(repository, repository.commit("HEAD"), theirs), theirs)
        picks = re.findall(r"(?m)^pick (\w+)", state("sequencer/todo"))
        if theirs := repository.resolved("CHERRY_PICK_HEAD") or next(iter(picks), ""):
            commits = Sides(repository.commit("HEAD"), repository.resolved(f"{theirs}^") or theirs, theirs)
            return cls(repository, "cherry-pick", commits, (picks or [theirs])[-1])
        return None

    def go_on(self) -> None:
        """Raises if git stops again, as at a conflict."""
        todo = self.repository.git_path("rebase-merge/git-rebase-todo")
        edits = todo.is_file() and bool(_NEEDS_EDITOR.search(todo.read_text(errors="replace")))
        # A commit that only did what the migration did is empty now. `--skip` would drop unstaged work too.
        is_picking = any(self.repository.resolved(name) for name in ("CHERRY_PICK_HEAD", "REBASE_HEAD"))
        must_skip = is_picking and not todo.is_file() and not self.repository.names("status", "-z", "-uno")
        self.repository.run_as_user(self.command, "--skip" if must_skip else "--continue", attended=edits)


def merged_by_head(repository: Repository) -> Sides[str] | None:
    """Git commits a merge without conflicts at once."""
    theirs = repository.resolved("HEAD^2")
    return _forked(repository, repository.commit("HEAD^"), theirs) if theirs else None


def _forked(repository: Repository, ours: str, theirs: str) -> Sides[str]:
    base = repository.run("merge-base", ours, theirs, ok=(0, 1)).stdout.decode().strip()
    return Sides(ours, base or ours, theirs)


def commit_batch(codebase: Codebase, plan: Plan, named: Sequence[Path], rules: Sequence[str]) -> list[str]:
    """Write the plan and make the two commits. Other staged work stays staged. Gives what the user should know."""
    if not plan.changes:
        return ["There is nothing to commit."]
    repository, places = codebase.require_repository(), codebase.names(named)
    places = "the project" if places in ("", ".") else " ".join(places.split())
    subject = f"Enforce {', '.join(rules)} in {places}" if rules else f"Move {places} under ruff"
    # A config may be a link, and then its target has changed.
    written, path = [change.new.path.resolve() for change in plan.changes], repository.root / IGNORED_REVISIONS
    _require_committable(codebase, repository, {*plan.files, *written, path})
    plan.apply()
    cure = f"commit them, and add that commit's hash to {IGNORED_REVISIONS}"
    _commit(repository, written, subject, f"The batch's files are written. When that is mended, {cure}.")
    commit, old = repository.commit("HEAD"), Source.read(path) if path.exists() else None
    listing = old or Source(path, "")
    lines = [*filter(None, [listing.text.rstrip("\r\n")]), *[""] * bool(listing.text), f"# {subject}", commit, ""]
    save_all([(old, listing.with_text(listing.newline.join(lines)))])
    cure = f"The batch is committed. When that is mended, commit {IGNORED_REVISIONS} too."
    _commit(repository, [path.resolve()], f"Ignore {commit[:12]} in git blame", cure)
    return [
        f"Committed the batch as {commit[:12]}, and listed it in {IGNORED_REVISIONS} in a second commit.",
        f"For `git blame` to pass over it, run `git config blame.ignoreRevsFile {IGNORED_REVISIONS}` once.",
        f"A squash or a rebase merge gives it another hash. After one, put the new hash in {IGNORED_REVISIONS}.",
    ]


def _require_committable(codebase: Codebase, repository: Repository, paths: set[Path]) -> None:
    """Before anything is written. A person's own edits must not end up in a commit that blame passes over."""
    if operation := Operation.current(repository):
        raise LintfrontError(f"a {operation.command} is in progress. Finish it before using --commit.")
    listed = repository.names("status", "-z", "--no-renames", "--untracked-files=all")
    if dirty := codebase.names(sorted(paths.intersection(repository.root / line[3:] for line in listed))):
        raise LintfrontError(f"--commit takes the batch alone, but you have changed {dirty}. Commit or stash that.")
    repository.run_as_user("var", "GIT_COMMITTER_IDENT")


def _commit(repository: Repository, paths: Sequence[Path], subject: str, cure: str) -> None:
    listing = b"\0".join(os.fsencode(f":(literal){repository.relative(path)}") for path in paths)
    named = ("--pathspec-from-file=-", "--pathspec-file-nul")
    try:
        repository.run_as_user("add", "--force", "--intent-to-add", *named, stdin=listing)
        repository.run_as_user("commit", "--quiet", "--only", "-m", subject, *named, stdin=listing, attended=True)
    except LintfrontError as error:
        raise LintfrontError(f"{error}. {cure}") from None

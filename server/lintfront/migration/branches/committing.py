"""Committing a batch by itself, and listing that commit for `git blame` to pass over."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.fixing.saving import save_all
from lintfront.migration.batch.plan import Plan
from lintfront.migration.branches.operation import Operation
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.git import Repository

IGNORED_REVISIONS = ".git-blame-ignore-revs"


def commit_batch(codebase: Codebase, plan: Plan, named: Sequence[Path], rules: Sequence[str]) -> list[str]:
    """Write the plan and make the two commits. Other staged work stays staged. Gives what the user should know."""
    repository, places = codebase.require_repository(), codebase.names(named)
    places = "the project" if places in ("", ".") else " ".join(places.split())
    subject = f"Enforce {', '.join(rules)} in {places}" if rules else f"Move {places} under ruff"
    _require_committable(codebase, repository, plan)
    plan.apply()
    cure = f"commit them, and add that commit's hash to {IGNORED_REVISIONS}"
    _commit(repository, _written(plan), subject, f"The batch's files are written. When that is mended, {cure}.")
    commit, path = repository.commit("HEAD"), repository.root / IGNORED_REVISIONS
    old = Source.read(path) if path.exists() else None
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


def _require_committable(codebase: Codebase, repository: Repository, plan: Plan) -> None:
    """Before anything is written. A person's own edits must not end up in a commit that blame passes over."""
    if operation := Operation.current(repository):
        raise LintfrontError(f"a {operation.command} is in progress. Finish it before using --commit.")
    paths = {*plan.files, *_written(plan), repository.root / IGNORED_REVISIONS}
    listed = repository.names("status", "-z", "--no-renames", "--untracked-files=all")
    if dirty := codebase.names(sorted(paths.intersection(repository.root / line[3:] for line in listed))):
        raise LintfrontError(f"--commit takes the batch alone, but you have changed {dirty}. Commit or stash that.")
    repository.run_as_user("var", "GIT_COMMITTER_IDENT")


def _written(plan: Plan) -> list[Path]:
    """A config may be a link, and then its target has changed."""
    return [change.new.path.resolve() for change in plan.changes]


def _commit(repository: Repository, paths: Sequence[Path], subject: str, cure: str) -> None:
    listing = b"\0".join(os.fsencode(f":(literal){repository.relative(path)}") for path in paths)
    named = ("--pathspec-from-file=-", "--pathspec-file-nul")
    try:
        repository.run_as_user("add", "--force", "--intent-to-add", *named, stdin=listing)
        repository.run_as_user(
            "commit", "--quiet", "--only", f"--message={subject}", *named, stdin=listing, attended=True
        )
    except LintfrontError as error:
        raise LintfrontError(f"{error}. {cure}") from None

"""The merge, rebase or cherry-pick that git has stopped in."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lintfront.migration.branches.merging import Sides
from lintfront.tools.git import Repository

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
            theirs = _commit(repository, "REBASE_HEAD") or "HEAD"
            return cls(repository, "rebase", _forked(repository, onto, theirs), last)
        if theirs := state("MERGE_HEAD").partition("\n")[0]:
            return cls(repository, "merge", _forked(repository, repository.commit("HEAD"), theirs), theirs)
        picks = re.findall(r"(?m)^pick (\w+)", state("sequencer/todo"))
        if theirs := _commit(repository, "CHERRY_PICK_HEAD") or next(iter(picks), ""):
            commits = Sides(repository.commit("HEAD"), _commit(repository, f"{theirs}^") or theirs, theirs)
            return cls(repository, "cherry-pick", commits, (picks or [theirs])[-1])
        return None

    def go_on(self) -> None:
        """Raises if git stops again, as at a conflict."""
        todo = self.repository.git_path("rebase-merge/git-rebase-todo")
        edits = todo.is_file() and bool(_NEEDS_EDITOR.search(todo.read_text(errors="replace")))
        # A commit that only did what the migration did is empty now. `--skip` would drop unstaged work too.
        is_picking = any(_commit(self.repository, name) for name in ("CHERRY_PICK_HEAD", "REBASE_HEAD"))
        must_skip = is_picking and not todo.is_file() and not self.repository.names("status", "-z", "-uno")
        self.repository.run_as_user(self.command, "--skip" if must_skip else "--continue", attended=edits)


def merged_by_head(repository: Repository) -> Sides[str] | None:
    """Git commits a merge without conflicts at once."""
    theirs = _commit(repository, "HEAD^2")
    return _forked(repository, repository.commit("HEAD^"), theirs) if theirs else None


def _forked(repository: Repository, ours: str, theirs: str) -> Sides[str]:
    base = repository.run("merge-base", ours, theirs, ok=(0, 1)).stdout.decode().strip()
    return Sides(ours, base or ours, theirs)


def _commit(repository: Repository, name: str) -> str:
    return repository.run("rev-parse", "--quiet", "--verify", name, ok=(0, 1)).stdout.decode().strip()

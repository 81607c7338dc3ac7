"""Committing a migration's batch."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from lintfront.migration.batch.plan import Plan
from lintfront.migration.branches.committing import IGNORED_REVISIONS, commit_batch, require_committable
from lintfront.workspace.paths import real_path
from lintfront.workspace.workspace import Workspace


def commit_plan(workspace: Workspace, plan: Plan, named: Sequence[Path], rules: Sequence[str]) -> list[str]:
    """Write it and commit it. Gives what the user should know."""
    if not plan.changes:
        return ["There is nothing to commit."]
    codebase = workspace.codebase(plan.changes[0].new.path)
    repository, places = codebase.require_repository(), codebase.names([*map(real_path, named)])
    places = "the project" if places in ("", ".") else places
    require_committable(repository, plan)
    subject = f"Enforce {', '.join(rules)} in {places}" if rules else f"Move {places} under ruff"
    commit = commit_batch(repository, plan, " ".join(subject.split()))
    return [
        f"Committed the batch as {commit[:12]}, and listed it in {IGNORED_REVISIONS} in a second commit.",
        f"For `git blame` to pass over it, run `git config blame.ignoreRevsFile {IGNORED_REVISIONS}` once.",
        f"A squash or a rebase merge gives it another hash. After one, put the new hash in {IGNORED_REVISIONS}.",
    ]

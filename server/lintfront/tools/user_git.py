"""Git as the user would run it, with their hooks, filters and signing. Only for a commit that they have asked for."""

from __future__ import annotations

import os
import subprocess

from lintfront.errors import LintfrontError
from lintfront.tools import process
from lintfront.tools.git import Repository


def run_as_user(repository: Repository, *arguments: str, stdin: bytes | None = None, attended: bool = False) -> None:
    """If it is `attended`, it has the terminal, for an editor and for what hooks say."""
    if (git := process.find_on_path("git")) is None:
        raise LintfrontError("git was not found on PATH")
    output = None if attended else subprocess.PIPE
    env = os.environ if attended else {**os.environ, "GIT_EDITOR": ":"}
    done = subprocess.run(
        [git, *arguments], cwd=repository.root, env=env, input=stdin, stdout=output, stderr=output, check=False
    )
    if done.returncode:
        said = " ".join(((done.stdout or b"") + (done.stderr or b"")).decode(errors="replace").split())
        raise LintfrontError(f"`git {arguments[0]}` failed" + (f": {said}" if said else ""))

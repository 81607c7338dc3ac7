"""The commit that a branch is compared with, and how today's files differ from it."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.git import Repository


class Changes(NamedTuple):
    origins: Mapping[Path, Path | None]
    """Each of today's files that differs, with the name that it had. None if it is new."""
    deleted: frozenset[Path]

    def origin(self, path: Path) -> Path | None:
        return self.origins.get(path, path)

    @property
    def old_paths(self) -> set[Path]:
        return {*filter(None, self.origins.values()), *self.deleted}

    @property
    def paths(self) -> set[Path]:
        return {*self.origins, *self.old_paths}


class Revision(NamedTuple):
    repository: Repository
    name: str
    """As the user wrote it."""
    commit: str

    @classmethod
    def forked_from(cls, repository: Repository, name: str) -> Revision:
        """The merge base: what the other branch has done since the two parted is no doing of this one."""
        if name == "HEAD" and not repository.resolved(name):
            # Before the first commit, everything is new.
            return cls(repository, name, repository.run("hash-object", "-t", "tree", "--stdin").stdout.decode().strip())
        # While a merge is being committed, the files already hold both sides.
        heads = ["HEAD", "MERGE_HEAD"] if repository.git_path("MERGE_HEAD").exists() else ["HEAD"]
        if base := repository.run("merge-base", repository.commit(name), *heads, ok=(0, 1)).stdout.decode().strip():
            return cls(repository, name, base)
        raise LintfrontError(
            f"{name} and HEAD have no merge base in {repository.root}. If the clone is shallow, fetch more history: "
            "`git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout."
        )

    def changes(self) -> Changes:
        """Of the saved files, whether or not git tracks them yet."""
        repository, root = self.repository, self.repository.root
        untracked = repository.names("ls-files", "-z", "--others", "--exclude-standard")
        origins: dict[Path, Path | None] = {root / name: None for name in untracked}
        deleted = set()
        # Reformatting alone can leave little of a file's lines.
        fields = iter(repository.names("diff", "--find-renames=30%", "--name-status", "-z", self.commit, "--"))
        for status in fields:
            old = root / next(fields)
            if status.startswith("R"):
                origins[root / next(fields)] = old
            elif status == "D" and old not in origins:
                deleted.add(old)
            else:
                origins[old] = None if status == "A" else old
        return Changes(origins, frozenset(deleted))

    def sources(self, paths: Iterable[Path]) -> dict[Path, Source]:
        """The old text of files that the commit has, in one run of git. Those that can't be decoded are left out."""
        names = {path: os.fsencode(f"{self.commit}:{self.repository.relative(path)}") for path in paths}
        # Git reads a name from each line.
        listed = [path for path, name in names.items() if b"\n" not in name]
        request = b"".join(names[path] + b"\n" for path in listed)
        answer = io.BytesIO(self.repository.run("cat-file", "--batch", stdin=request).stdout if listed else b"")
        sources = {}
        for path in names:
            size = answer.readline().split()[-1] if b"\n" not in names[path] else b""
            if size.isdigit():
                with suppress(LintfrontError):
                    sources[path] = Source.decode(path, answer.read(int(size) + 1)[:-1])
            elif source := self.repository.source_at(self.commit, path):
                sources[path] = source
        return sources


def moving_with(repository: Repository, name: str) -> list[Path]:
    """Files that change whenever the merge base with this revision may have."""
    refs = ["HEAD", f"refs/heads/{name}", f"refs/remotes/{name}"]
    names = [*refs, *(f"logs/{ref}" for ref in refs), "MERGE_HEAD", "reftable/tables.list", "packed-refs"]
    paths = repository.git_paths(*names)
    # A linked work tree has a reftable of its own for HEAD, and shares the one beside `packed-refs`.
    return [*paths, paths[-1].parent / "reftable/tables.list"]

"""A project's files, and their states, in an earlier revision."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.states import Decision
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools.git import Repository
from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True)
class Evolution:
    """One of today's files."""

    path: Path
    now: Decision
    origin: Path | None
    """Its name in the revision. None if it is new."""
    then: Decision | None

    @property
    def gained(self) -> list[Job]:
        return _freed(self.then, self.now) if self.then else []

    @property
    def lost(self) -> list[Job]:
        return _freed(self.now, self.then) if self.then else []


class History:
    def __init__(self, codebase: Codebase, revision: str) -> None:
        self._codebase = codebase
        self._repository = codebase.require_repository()
        self._commit = _fork_point(self._repository, self._repository.commit(revision))

    def evolutions(self, paths: Sequence[Path]) -> Iterator[Evolution]:
        decider = self._codebase.decider
        origins = {path: path for path in self._repository.files_at(self._commit)} | self._renames()
        earlier = decider.under(self._repository.configs_at(self._commit, decider.files))
        then = earlier.decide(origins[path] for path in paths if path in origins)
        for path, now in decider.decide(paths).items():
            origin = origins.get(path)
            yield Evolution(path, now, origin, then[origin] if origin else None)

    def source(self, evolution: Evolution) -> Source:
        """The old text, as a checkout would have it, under today's name."""
        assert evolution.origin
        name = f"{self._commit}:{self._repository.relative(evolution.origin)}"
        return Source.decode(evolution.path, self._repository.run("cat-file", "--filters", name).stdout)

    def _renames(self) -> dict[Path, Path]:
        # Reformatting alone can leave little of a file's lines.
        words = ("--find-renames=30%", "--diff-filter=R", "--name-status", "-z", "--no-ext-diff", self._commit, "--")
        fields, root = self._repository.names("diff", *words), self._repository.root
        return {root / new: root / old for old, new in zip(fields[1::3], fields[2::3], strict=True)}


def _fork_point(repository: Repository, commit: str) -> str:
    """What the other branch has migrated since the two parted is no doing of this one."""
    return repository.run("merge-base", commit, "HEAD", ok=(0, 1)).stdout.decode().strip() or commit


def _freed(held: Decision, free: Decision) -> list[Job]:
    return [job for job in Job if held.blockers_of(job) and not free.blockers_of(job)]

"""Findings for files that are not open: published by a workspace check, and kept true from then on."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.lsp.store import Reporter
from lintfront.text import Source
from lintfront.workspace import Checked

_FILES_PER_STEP = 50
_ORIGIN = "workspace check"


@dataclass
class ClosedFiles(Reporter):
    def __post_init__(self) -> None:
        self._is_following = False
        self._covered: dict[Path, Path] = {}
        """The workspace's files: for each real path, the one that the editor knows."""
        self._due: set[Path] = set()
        self._must_list = False
        self._task: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()
        """One step at a time, so that an older result never overtakes a newer one."""

    async def check_all(self, token: int | str | None = None) -> tuple[int, int]:
        """Returns how many files were checked, and how many findings they have."""
        async with self._client.progress("Checking the workspace", token) as report:
            await self._list()
            self._is_following = True
            paths, found = sorted(self._covered), 0
            for start in range(0, len(paths), _FILES_PER_STEP):
                report(start, len(paths))
                found += await self._check(paths[start : start + _FILES_PER_STEP])
        return len(paths), found

    def recheck(self, real_paths: Iterable[Path], *, is_everything: bool = False) -> None:
        """It is everything when the configs, or the set of files, have changed."""
        self._must_list |= is_everything and self._is_following
        self._due.update(self._covered.keys() & real_paths)
        if (self._due or self._must_list) and (self._task is None or self._task.done()):
            self._task = self._workers.spawn(self._catch_up())

    async def _catch_up(self) -> None:
        newcomers: set[Path] = set()
        while self._due or self._must_list:
            if self._must_list:
                self._must_list = False
                before = self._covered
                await self._list()
                self._due, newcomers = set(self._covered), self._covered.keys() - before
            # Those that have just appeared, or have findings on screen, are the likeliest to be looked at.
            likely = newcomers | {path for path, known_as in self._covered.items() if self._store.shows(known_as)}
            step = sorted(self._due, key=lambda path: (path not in likely, str(path)))[:_FILES_PER_STEP]
            self._due.difference_update(step)
            await self._check([path for path in step if not self._files.opened_as(path)])

    async def _list(self) -> None:
        folders = list(self._files.folders)

        def list_files() -> dict[Path, Path]:
            return {path: self._files.editor_path(path) for each in folders for path in self._workspace.files(each)}

        async with self._turn:
            before = self._covered
            self._covered = await self._workers.on_request(list_files)
            for path in before.keys() - self._covered:
                self._store.clear_closed(before[path])

    async def _check(self, paths: Sequence[Path]) -> int:
        def check() -> list[tuple[Source, Checked]]:
            return list(self._workspace.check(path for path in paths if self._workspace.disk.stamp(path)))

        async with self._turn:
            paths = [path for path in paths if path in self._covered]
            try:
                results = await self._workers.on_request(check) if paths else []
            except LintfrontError as error:
                self._client.complain(_ORIGIN, [str(error)])
                results = []
            for path in set(paths) - {source.path for source, _ in results}:
                self._store.clear_closed(self._covered[path])
            for source, checked in results:
                self._client.complain((source.path, _ORIGIN), checked.problems, checked.warnings)
                if not self._files.opened_as(source.path):
                    self._store.set(_ORIGIN, self._files.closed(source), checked.findings)
        return sum(len(checked.findings) for _, checked in results)

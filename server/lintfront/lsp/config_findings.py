"""LF304, shown in the config files of the projects in use, whether those files are open or not."""

from __future__ import annotations

import asyncio
import logging
from dataclasses import dataclass
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.lsp.documents import Document
from lintfront.lsp.store import Reporter
from lintfront.text import Source

logger = logging.getLogger(__name__)


@dataclass
class ConfigFindings(Reporter):
    """Finding them runs ruff on every pending file, so it is done only when a config or the set of projects changes."""

    def __post_init__(self) -> None:
        self._checked_for: object = None
        self._task: asyncio.Task[None] | None = None
        self._shown: dict[Document, list[Finding]] = {}

    async def refresh(self) -> None:
        paths = [*self._files.folders, *(document.path for document in self._files)]
        # A project is replaced whenever one of its configs changes on disk.
        projects = await self._workers.in_order(lambda: {self._workspace.project(path): path for path in paths})
        situation = (set(projects), self._open_configs())
        if situation != self._checked_for:
            self._checked_for = situation
            if self._task:
                self._task.cancel()
            self._task = self._workers.spawn(self._check(list(projects.values())))

    def file_saved(self) -> None:
        """That can make an entry needless, or needed again. It is worth a new check only if someone may be looking."""
        if self._shown or self._open_configs():
            self._checked_for = None

    async def findings(self, document: Document) -> list[Finding]:
        await self.refresh()
        while self._task and not self._task.done():
            await asyncio.wait([self._task])
        return self._shown.get(document, [])

    def _open_configs(self) -> list[Document]:
        return [document for document in self._files if document.is_config]

    async def _check(self, paths: list[Path]) -> None:
        found = await self._workers.in_background(lambda: self._needless_excludes(paths))
        shown: dict[Document, list[Finding]] = {document: [] for document in self._open_configs()}
        for source, findings in found.items():
            document = self._files.opened_as(source.path) or self._files.closed(source)
            if findings and document.source.text == source.text:
                shown[document] = findings
        for path in {document.path for document in self._shown} - {document.path for document in shown}:
            self._store.clear_closed(path)
        for document, findings in shown.items():
            self._store.set("config review", document, findings)
        self._shown = shown

    def _needless_excludes(self, paths: list[Path]) -> dict[Source, list[Finding]]:
        found = {}
        for path in paths:
            try:
                found.update(self._workspace.project(path).needless_excludes())
            except LintfrontError as error:
                # The config may be half typed. Once saved, its faults are reported with the Python files.
                logger.info("Exclude entries were not checked: %s", error)
        return found

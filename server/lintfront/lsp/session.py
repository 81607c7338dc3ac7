"""Everything that one connection to an editor owns."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from lintfront.errors import LintfrontError
from lintfront.lsp.client import Client
from lintfront.lsp.closed_files import ClosedFiles
from lintfront.lsp.config_findings import ConfigFindings
from lintfront.lsp.documents import Document
from lintfront.lsp.files import EditorFiles
from lintfront.lsp.protocol import StrictProtocol
from lintfront.lsp.saves import Saves
from lintfront.lsp.scheduler import Scheduler
from lintfront.lsp.settings import EditorSettings
from lintfront.lsp.store import DiagnosticStore
from lintfront.lsp.workers import Workers
from lintfront.workspace import File, Workspace
from lintfront.workspace.hooks import HookCheckouts

T = TypeVar("T")


class Session:
    def __init__(self, protocol: StrictProtocol) -> None:
        self.protocol = protocol
        self.ended = asyncio.Event()
        self.initialization_options: Any = None
        self.editor_settings: Any = None
        self.settings = EditorSettings()
        self.workspace = Workspace(self.settings.preferences, is_live=True)
        self.folder_settings: dict[Path, Any] = {}
        self.disk_event = asyncio.Event()
        """Set when something may have changed on disk, or in the configs that are open."""
        self.saves = Saves()
        self.hook_runs: dict[Path, asyncio.Task[Any]] = {}
        self.hook_turn = asyncio.Lock()
        self.hook_checkouts = HookCheckouts()
        self.workers = Workers()
        self.client = Client(protocol)
        self.files = EditorFiles(self.client)
        self.diagnostics = DiagnosticStore(self.client, self.files)
        parts = (self.client, self.files, self.workspace, self.workers, self.diagnostics)
        self.scheduler = Scheduler(*parts)
        self.closed_files = ClosedFiles(*parts)
        self.config_findings = ConfigFindings(*parts)

    def python_document(self, uri: str) -> Document | None:
        document = self.files.get(uri)
        return document if document and document.is_python else None

    def tell_workspace(self, news: Callable[[], object]) -> None:
        """Pass on a change, in order with all others, and then check again whatever it affects."""
        self.follow_up(self.workers.in_order(news))
        self.disk_event.set()

    def follow_up(self, told: asyncio.Future[Any]) -> None:
        self.workers.spawn(self._check_outdated(told))

    async def _check_outdated(self, told: asyncio.Future[Any]) -> None:
        await told
        outdated = await self.workers.analyze(self.workspace.take_outdated)
        self.scheduler.recheck(outdated.open_files)
        self.closed_files.recheck(outdated.real_paths, is_everything=outdated.is_everything)
        shows_hints = any(self.settings.at(path).inlay_hints for path in outdated.open_files)
        if shows_hints and self.client.can.inlay_hint_refresh:
            await self.client.request(types.WORKSPACE_INLAY_HINT_REFRESH)

    def look_at_disk(self) -> None:
        """For moments when it would be wrong to go by a config that has changed since the last look."""
        self.follow_up(self.workers.in_order(self.workspace.refresh))

    async def compute(self, document: Document, work: Callable[[File], T]) -> T | None:
        """Answer a request about one version of a document: None if that fails, an error if the text has moved on."""
        return await self._answer(document, lambda: work(self.workspace.file(document.source)))

    async def plan(self, document: Document, work: Callable[[File], T]) -> T | None:
        """Like `compute`, for edits: they hold for the disk as it is now, under configs that have settled."""
        try:
            return await self._answer(
                document, lambda: self.workspace.plan(lambda: work(self.workspace.file(document.source)), document.path)
            )
        finally:
            self.follow_up(self.workers.in_order(lambda: None))

    async def _answer(self, document: Document, work: Callable[[], T]) -> T | None:
        try:
            result = await self.workers.on_request(work)
        except LintfrontError as error:
            if not self.client.has_complained(str(error)):
                self.client.complain("request", [str(error)])
            return None
        if not self.files.is_current(document):
            raise JsonRpcContentModified
        return result

"""Checking open Python documents as they are typed.

Each version is checked at once, twice over: by our own rules, and by ruff. Ours are published as soon as they are
ready, with ruff's last findings moved to where their code now is; ruff's follow if they differ. A newer version
cancels the check, which kills its ruff.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ParamSpec

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from lintfront.findings import Finding
from lintfront.lsp.client import Client
from lintfront.lsp.diagnostics import diagnostic
from lintfront.lsp.documents import Document
from lintfront.lsp.files import Files
from lintfront.lsp.moved_findings import moved_findings
from lintfront.lsp.status import STATUS, file_status
from lintfront.lsp.workers import Workers
from lintfront.workspace import Cancellation, Cancelled, Checked, Workspace, checking, merge

P = ParamSpec("P")

logger = logging.getLogger(__name__)

_RUFF_PATIENCE_SECONDS = 1.0
"""How long the first findings of a file, and a request for actions, wait for a slow ruff."""


@dataclass
class _Tracked:
    """What outlives a single check of an open document."""

    first_version: int | None
    task: asyncio.Task[None] | None = None
    preview: bool = False
    last_ruff: tuple[Sequence[Finding], str] = ((), "")
    """Ruff's latest findings, and the text that they are about."""
    published: Document | None = None
    findings: list[Finding] = field(default_factory=list)
    diagnostics: list[types.Diagnostic] = field(default_factory=list)
    status: dict[str, Any] | None = None


class Scheduler:
    def __init__(self, client: Client, files: Files, workspace: Workspace, workers: Workers) -> None:
        self._client = client
        self._files = files
        self._workspace = workspace
        self._workers = workers
        self._tracked: dict[Path, _Tracked] = {}
        self.configured = asyncio.Event()
        """Nothing is checked before the settings are known: they may name another ruff, or none."""

    def check(self, document: Document) -> None:
        tracked = self._tracked.setdefault(document.path, _Tracked(document.version))
        if tracked.task:
            tracked.task.cancel()
        tracked.task = self._workers.spawn(self._check(document, tracked))

    def recheck(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path in self._tracked and (document := self._files.at(path)):
                self.check(document)

    def forget(self, document: Document) -> None:
        tracked = self._tracked.pop(document.path, None)
        if tracked and tracked.task:
            tracked.task.cancel()

    def is_previewing(self, document: Document) -> bool:
        return self._tracked[document.path].preview

    def toggle_preview(self, document: Document) -> bool:
        tracked = self._tracked[document.path]
        tracked.preview = not tracked.preview
        self.check(document)
        return tracked.preview

    def is_waiting_for_ruff(self, document: Document) -> bool:
        tracked = self._tracked.get(document.path)
        return bool(tracked and tracked.task and not tracked.task.done())

    async def findings(self, document: Document) -> list[Finding]:
        """The findings of exactly this version, so that their fixes fit its text."""
        while self._files.is_current(document) and (tracked := self._tracked[document.path]).task:
            task = tracked.task
            await asyncio.wait([task], timeout=_RUFF_PATIENCE_SECONDS)
            if task is not tracked.task:
                continue
            if tracked.published is document:
                return tracked.findings
            if task.done():
                break
        raise JsonRpcContentModified

    async def _check(self, document: Document, tracked: _Tracked) -> None:
        await self.configured.wait()
        just_opened = tracked.published is None and document.version == tracked.first_version
        if just_opened:
            await self._workers.caught_up()  # Opening looks for changed configs.
        ruff = self._workers.in_background(lambda cancel: _guarded(self._run_ruff, document, tracked.preview, cancel))
        try:
            ours, earlier = await self._workers.in_order(lambda: self._run_ours(document, *tracked.last_ruff))
            self._client.complain((document.path, "ours"), ours.problems, ours.warnings)
            if just_opened:
                await asyncio.wait([ruff], timeout=_RUFF_PATIENCE_SECONDS)
            if not ruff.done():
                self._publish(document, tracked, merge(ours.findings, earlier))
            ruffs = await ruff
        finally:
            ruff.cancel()
        tracked.last_ruff = ruffs.findings, document.source.text
        self._client.complain((document.path, "ruff"), ruffs.problems, ruffs.warnings)
        self._publish(document, tracked, merge(ours.findings, ruffs.findings))
        if self._client.can.status:
            await self._send_status(document, tracked)

    def _run_ours(self, document: Document, ruffs: Sequence[Finding], ruffs_text: str) -> tuple[Checked, list[Finding]]:
        ours = _guarded(checking.own_findings, self._workspace, document.source)
        return ours, moved_findings(ruffs, ruffs_text, document.source.text)

    def _run_ruff(self, document: Document, preview: bool, cancel: Cancellation) -> Checked:
        ruffs = checking.ruff_findings(self._workspace, document.source, cancel, preview=preview)
        hint = checking.pending_hint(self._workspace, document.source, cancel)
        return Checked(hint.findings + ruffs.findings, ruffs.problems + hint.problems, ruffs.warnings + hint.warnings)

    def _publish(self, document: Document, tracked: _Tracked, findings: list[Finding]) -> None:
        diagnostics = [diagnostic(finding, document, self._files, self._client.can) for finding in findings]
        if tracked.published is not document or tracked.diagnostics != diagnostics:
            self._client.publish(document.uri, document.version, diagnostics)
        tracked.published, tracked.findings, tracked.diagnostics = document, findings, diagnostics

    async def _send_status(self, document: Document, tracked: _Tracked) -> None:
        status = await self._workers.in_background(lambda cancel: file_status(self._workspace, document, cancel))
        if status != tracked.status:
            tracked.status = status
            self._client.notify(STATUS, status)


def _guarded(check: Callable[P, Checked], *args: P.args, **kwargs: P.kwargs) -> Checked:
    """A bug in one half of a check is reported, and costs only that half."""
    try:
        return check(*args, **kwargs)
    except Cancelled:
        raise
    except Exception as error:
        logger.exception("A check failed")
        return Checked([], [f"A check failed with {error!r}. This is a bug; the server's log has the details."], [])

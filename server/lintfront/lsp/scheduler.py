"""Checking open Python documents as they are typed.

A keystroke is answered at once by our own rules, with ruff's last findings moved to where their code now is. Then
come ruff, and our checks of calls that the edit only bears on, or that need other files to be read first.
A newer version cancels those, and kills its ruff.
"""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pygls.exceptions import JsonRpcContentModified

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.lsp.calm import Typing
from lintfront.lsp.documents import Document
from lintfront.lsp.store import HEADERS, LOGGERS, OURS, RUFF, Reporter
from lintfront.text import Span, single_edit
from lintfront.workspace import Cancelled, Checked, File, automatic_fix, dismiss_waiting, merge, unchecked_calls
from lintfront.workspace.ci_report import CiReport

logger = logging.getLogger(__name__)

_RUFF_PATIENCE_SECONDS = 1.0
"""How long the first findings of a file, and a request for actions, wait for a slow ruff."""
_STALLED_RUFF_SECONDS = 2.0
_TYPING_PAUSE_SECONDS = 0.5
_RUFF_AHEAD_SECONDS = 8.0


class _Answer(NamedTuple):
    """To a keystroke."""

    ours: Checked
    is_complete: bool
    """False if some calls were put off."""
    typing: Typing


@dataclass
class _Tracked:
    """What outlives a single check of an open document."""

    text: str
    task: asyncio.Task[None] | None = None
    resting_task: asyncio.Task[None] | None = None
    """Apart from the other, so that no request waits for it."""
    rest: asyncio.TimerHandle | None = None
    """Set while the user is typing in it."""
    trial: asyncio.Future[None] | None = None
    """The guards judging the fixes that a save would apply."""
    has_rested: bool = False
    preview: bool = False
    checked: Document | None = None
    """The latest version that our own rules have finished with."""
    status: dict[str, Any] | None = None

    def cancel(self) -> None:
        for task in filter(None, (self.task, self.resting_task)):
            task.cancel()


@dataclass
class Scheduler(Reporter):
    def __post_init__(self) -> None:
        self._tracked: dict[Path, _Tracked] = {}
        self._ruff_ahead: asyncio.Task[None] | None = None
        self.configured = asyncio.Event()
        """Nothing is checked before the settings are known: they may name another ruff, or none."""

    def check(self, document: Document) -> None:
        """A document that the workspace has been told of."""
        tracked = self._tracked.setdefault(document.path, _Tracked(document.source.text))
        self._start(tracked, self._check(document, tracked) if document.is_python else self._check_config(document))

    def edited(self, document: Document) -> asyncio.Future[Any]:
        """Tell the workspace of a new version, and check it. The result is done once the workspace knows."""
        tracked = self._tracked[document.path]
        may_check, before, tracked.text = self.configured.is_set(), tracked.text, document.source.text
        answered = self._workers.in_order(lambda: self._answer_keystroke(document, before, may_check=may_check))
        # Ahead of all else that waits for the answer.
        answered.add_done_callback(partial(self._publish_answer, document, tracked))
        if tracked.rest:
            tracked.rest.cancel()
        tracked.rest = answered.get_loop().call_later(_TYPING_PAUSE_SECONDS, self._rest, document, tracked)
        self._start(tracked, self._check(document, tracked, answered))
        return answered

    async def pause_in_typing(self) -> None:
        """A file that waits for its first findings counts as typing."""
        if opening := [each.task for each in self._tracked.values() if each.task and each.checked is None]:
            await asyncio.wait(opening)
        while rests := [each.rest.when() for each in self._tracked.values() if each.rest]:
            await asyncio.sleep(max(rests) - asyncio.get_running_loop().time())

    def recheck(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path in self._tracked and (document := self._files.at(path)):
                self.check(document)

    def forget(self, document: Document) -> None:
        if tracked := self._tracked.pop(document.path, None):
            tracked.cancel()

    def is_previewing(self, document: Document) -> bool:
        return self._tracked[document.path].preview

    def toggle_preview(self, document: Document) -> bool:
        tracked = self._tracked[document.path]
        tracked.preview = not tracked.preview
        self.check(document)
        return tracked.preview

    def patience(self, document: Document) -> float | None:
        """The seconds that a request gives ruff. There is a limit only while the check still waits for its own."""
        tracked = self._tracked.get(document.path)
        return _STALLED_RUFF_SECONDS if tracked and tracked.task and not tracked.task.done() else None

    async def findings(self, document: Document) -> list[Finding]:
        """The findings of exactly this version, so that their fixes fit its text."""
        while self._files.is_current(document) and (tracked := self._tracked[document.path]).task:
            task = tracked.task
            await asyncio.wait([task], timeout=_RUFF_PATIENCE_SECONDS)
            if task is not tracked.task:
                continue
            if tracked.checked and self._files.is_current(tracked.checked):
                return self._store.findings(document)
            if task.done():
                break
        raise JsonRpcContentModified

    def _start(self, tracked: _Tracked, check: Coroutine[Any, Any, None]) -> None:
        tracked.cancel()
        tracked.task = self._workers.spawn(check)

    def _answer_keystroke(self, document: Document, before: str, *, may_check: bool) -> _Answer | None:
        """None if no findings are wanted for this version."""
        with self._workspace.typing_in(document.source) as keystroke:
            if may_check and self._files.is_current(document):
                ours, text = self._guarded(File.own_findings, document), document.source.text
                (start, _), inserted = single_edit(before, text)
                typed = Span(start, start + len(inserted))
                calls = [] if ours.problems else self._workspace.file(document.source).logging_calls_around(typed)
                return _Answer(ours, not keystroke.is_unfinished, Typing(text, typed, calls))
        return None

    def _publish_answer(self, document: Document, tracked: _Tracked, answered: asyncio.Future[_Answer | None]) -> None:
        if not (answered.cancelled() or answered.exception()) and (answer := answered.result()):
            if tracked.rest:
                self._store.hold_new(document, answer.typing)
            self._store.set(OURS, document, answer.ours.findings)

    def _rest(self, document: Document, tracked: _Tracked) -> None:
        tracked.rest = None
        self._store.release(document)

    async def trial_ended(self, document: Document) -> None:
        """For a save. Judging the same fixes beside the trial would take twice as long as waiting for its result."""
        if (tracked := self._tracked.get(document.path)) and tracked.trial:
            await asyncio.wait([tracked.trial], timeout=_RUFF_PATIENCE_SECONDS)

    async def _check(
        self, document: Document, tracked: _Tracked, answered: asyncio.Future[_Answer | None] | None = None
    ) -> None:
        await self.configured.wait()
        if answered is None:
            await self._workers.caught_up()
        # Ruff starts only once a keystroke has its answer, which it would slow.
        answer = await asyncio.shield(answered) if answered else None
        patience_ends = time.monotonic() + _RUFF_PATIENCE_SECONDS
        ruff = self._workers.in_background(lambda: self._guarded(partial(_run_ruff, tracked.preview), document))
        try:
            if answer and answer.is_complete:
                ours = answer.ours
            else:
                ours = await self._workers.analyze(lambda: self._guarded(File.own_findings, document))
            self._client.complain((document.path, OURS), ours.problems, ours.warnings)
            if tracked.checked is None:
                await asyncio.wait([ruff], timeout=max(patience_ends - time.monotonic(), 0))
            tracked.checked = document
            if not ruff.done():
                self._store.set(OURS, document, ours.findings)
            ruffs = await ruff
        finally:
            ruff.cancel()
        self._client.complain((document.path, RUFF), ruffs.problems, ruffs.warnings)
        # Ruff's duplicate of a finding of ours isn't kept: it would take its place for a moment once that is mended.
        merged = set(map(id, merge(ours.findings, ruffs.findings)))
        self._store.update(document, {OURS: ours.findings, RUFF: [x for x in ruffs.findings if id(x) in merged]})
        if answered:
            if self._ruff_ahead:
                self._ruff_ahead.cancel()
            self._ruff_ahead = self._workers.spawn(self._keep_ruff_ahead(document))
        if not (answer and answer.is_complete):
            self._workers.analyze(lambda: self._workspace.prepare(document.path))
        if self._client.can.status:
            await self._send_status(document, tracked)
        tracked.resting_task = self._workers.spawn(self._check_at_rest(document, tracked, is_edited=bool(answered)))

    async def _check_config(self, document: Document) -> None:
        await self.configured.wait()
        await self._workers.caught_up()
        ruffs = await self._workers.in_background(lambda: self._guarded(File.config_findings, document))
        self._client.complain((document.path, RUFF), ruffs.problems)
        self._store.set(RUFF, document, ruffs.findings)

    async def _keep_ruff_ahead(self, document: Document) -> None:
        await self._workers.in_background(lambda: self._workspace.file(document.source).start_ruff_ahead())
        await asyncio.sleep(_RUFF_AHEAD_SECONDS)
        dismiss_waiting()

    async def _check_at_rest(self, document: Document, tracked: _Tracked, *, is_edited: bool) -> None:
        """What is too slow for each key: a save's trial, headers (two runs of ruff) and loggers (every call)."""
        await self.pause_in_typing()
        findings, is_first = self._store.findings(document), not tracked.has_rested
        if is_edited or is_first:
            prepare = partial(File.prepare_save, findings=findings, is_first=is_first)
            work = self._workers.in_background(lambda: prepare(self._workspace.file(document.source)))
            tracked.trial = work if any(automatic_fix(each, unsafe=False) for each in findings) else None
            await work
        tracked.has_rested = True
        checked = await self._workers.in_background(lambda: self._guarded(File.header_findings, document))
        self._store.set(HEADERS, document, checked.findings)
        hints = await self._workers.analyze(lambda: self._guarded(unchecked_calls.unresolved_loggers, document))
        self._store.set(LOGGERS, document, hints.findings)

    async def _send_status(self, document: Document, tracked: _Tracked) -> None:
        status = await self._workers.in_background(lambda: self._status(document))
        if status != tracked.status:
            tracked.status = status
            self._client.notify("lintfront/status", status)

    def _status(self, document: Document) -> dict[str, Any]:
        """For an editor's status line. It may run ruff, so it is for a worker."""
        state = self._workspace.status(document.path)
        ci = CiReport() if state.error else self._workspace.file(document.source).ci()
        return {
            "uri": document.file_uri,
            "lint": "error" if state.error else state.lint,
            "format": "error" if state.error else state.format,
            "reason": state.reason,
            "ruff": state.ruff and {"path": str(state.ruff.path), "version": state.ruff.version},
            "root": self._workspace.project(document.path).root.as_uri(),
            "runs": [run.as_json() | {"description": run.describe()} for run in ci.runs],
            "assumptions": list(ci.assumptions),
        }

    def _guarded(self, check: Callable[[File], Checked], document: Document) -> Checked:
        """A bug in one half of a check is reported, and costs only that half."""
        try:
            return check(self._workspace.file(document.source))
        except Cancelled:
            raise
        except LintfrontError as error:
            return Checked(problems=[str(error)])
        except Exception as error:
            logger.exception("A check failed")
            return Checked([], [f"A check failed with {error!r}. This is a bug; the server's log has the details."], [])


def _run_ruff(preview: bool, file: File) -> Checked:
    ruffs, hint = file.ruff_findings(preview=preview), file.pending_hint()
    # The first has the last word: a syntax error is an error in a pending file too.
    checked = file.personal_findings()
    checked.include(ruffs)
    checked.include(hint)
    return checked

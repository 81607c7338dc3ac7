"""Running the project's other hooks on a saved file, while the user goes on typing in it."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.lsp.documents import Document
from lintfront.lsp.moved_findings import moved_findings
from lintfront.lsp.saves import is_on_disk
from lintfront.lsp.session import Session
from lintfront.text import Source
from lintfront.workspace import Cancellation, cancellable, hooks

_ORIGIN = "hooks"
_LOOK_SECONDS = 0.05
_RELOAD_SECONDS = 2.0


async def run_all(session: Session, document: Document, token: types.ProgressToken | None) -> dict[str, Any]:
    if document.source.is_notebook:
        raise LintfrontError("Hooks are not run on notebooks, whose lines they count in the JSON.")
    if not _is_in_workspace(session, document):
        raise LintfrontError("Hooks run only on files inside the workspace's folders.")
    if not is_on_disk(document.source):
        raise LintfrontError("Save the file first: hooks read it from disk.")
    findings, failures = await _run(session, document, [None], token)
    if failures:
        session.client.show(" ".join(failures), types.MessageType.Warning)
    elif findings:
        session.client.show(f"The hooks have {len(findings)} finding{'s' * (len(findings) != 1)} in this file.")
    else:
        session.client.show(f"The hooks passed on {document.path.name}.")
    return {"findings": len(findings), "failures": failures}


def after_save(session: Session, document: Document) -> None:
    had_run = _stop(session, document)
    wanted = session.settings.at(document.path).hooks_on_save
    if wanted and _is_in_workspace(session, document) and not session.saves.is_from_migration(document):
        session.workers.spawn(_run_on_save(session, document, wanted))
    elif had_run:  # Nothing would ever renew its findings.
        session.diagnostics.set(_ORIGIN, document, [])


async def _run_on_save(session: Session, document: Document, wanted: Sequence[str]) -> None:
    # The setting may be the user's for every project.
    if not await session.workers.on_request(lambda: hooks.hook_config(session.workspace, document.path)):
        return
    try:
        _, failures = await _run(session, document, wanted, None)
    except LintfrontError as error:
        failures = [str(error)]
    session.client.complain((document.path, _ORIGIN), [], [" ".join(failures)] if failures else [])


def _stop(session: Session, document: Document) -> bool:
    """Returns whether hooks have run on the file since its last save."""
    if run := session.hook_runs.pop(document.path, None):
        run.cancel()
    return run is not None


def _is_in_workspace(session: Session, document: Document) -> bool:
    """Trust is given to the workspace's folders, and not to whichever repository a file is opened from."""
    return any(map(document.path.is_relative_to, session.files.folders))


async def _run(
    session: Session, document: Document, wanted: Sequence[str | None], token: types.ProgressToken | None
) -> tuple[list[Finding], list[str]]:
    task = asyncio.current_task()
    assert task
    _stop(session, document)
    session.hook_runs[document.path] = task
    run = _WatchedRun(session, document)
    # One file at a time: pre-commit takes any change in the repository for the work of the running hook.
    async with session.hook_turn, session.progress.showing(f"Running hooks on {document.path.name}", token):
        results, failures = await run.of_hooks(wanted)
    if run.was_undone and None in wanted:  # A hook that runs on save gets its turn at the next one.
        failures.append("The hooks' changes to the file were dropped, because you typed in it meanwhile.")
    if not run.is_edited:
        await _reload(session, document.path)
    if (current := session.files.at(document.path)) is None:
        return [], failures
    text = current.source.text
    findings = [each for result in results for each in moved_findings(result.findings, result.source.text, text)]
    session.diagnostics.set(_ORIGIN, current, findings)
    return findings, failures


class _WatchedRun:
    """Hooks rewrite the file on disk. That stands only if the user has neither typed nor saved in the meantime."""

    def __init__(self, session: Session, document: Document) -> None:
        self._session, self._path = session, document.path
        self._last_save = session.saves.latest(document.path)
        self.was_undone = False
        self._untyped = {document.source.text}
        """The saved text and each that the hooks have written, which the editor may load at any moment."""

    @property
    def is_edited(self) -> bool:
        document = self._session.files.at(self._path)
        return document is not None and document.source.text not in self._untyped

    async def of_hooks(self, wanted: Sequence[str | None]) -> tuple[list[hooks.HookResult], list[str]]:
        results, failures = [], []
        for hook in wanted:
            try:
                results.append(await self._of_hook(hook))
                failures += results[-1].failures
            except LintfrontError as error:
                if hook is None:
                    raise
                failures.append(str(error))
        return results, list(dict.fromkeys(failures))

    async def _of_hook(self, hook: str | None) -> hooks.HookResult:
        workspace, cancel = self._session.workspace, Cancellation()
        before, status = Source.read(self._path), self._path.stat()
        work = asyncio.ensure_future(
            self._session.workers.on_request(cancellable(cancel)(lambda: hooks.run_hooks(workspace, self._path, hook)))
        )
        try:
            while not work.done():
                await asyncio.wait([work], timeout=_LOOK_SECONDS)
                with suppress(LintfrontError):
                    self._untyped.add(Source.read(self._path).text)
        except asyncio.CancelledError:
            cancel.cancel()
            await asyncio.gather(work, return_exceptions=True)
            # A hook that was killed may have written half the file, or written over a newer save.
            if (newer := self._session.saves.latest(self._path)) and newer is not self._last_save:
                hooks.put_back(before.with_text(newer.source.text), None)
            else:
                hooks.put_back(before, status)
            raise
        if self.is_edited:
            self.was_undone |= hooks.put_back(before, status)
        return work.result()


async def _reload(session: Session, path: Path) -> None:
    """If the hooks rewrote the file, give the editor a moment to load the text that their findings are about."""
    if (document := session.files.at(path)) is None or is_on_disk(document.source):
        return
    if not session.client.can.reloads:
        session.client.show(f"The hooks rewrote {path.name}. Reload it.")
        return
    session.client.offer_reload(document)
    with suppress(TimeoutError):
        async with asyncio.timeout(_RELOAD_SECONDS):
            while session.files.is_current(document):
                await asyncio.sleep(_LOOK_SECONDS)

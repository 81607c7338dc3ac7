"""Running the project's other hooks on a copy of a saved file. What they rewrite reaches the editor as an edit."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Any

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.lsp.calm import moved_findings
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document
from lintfront.lsp.saves import is_on_disk, wait_for_changes
from lintfront.lsp.session import Session
from lintfront.text import minimal_edits
from lintfront.workspace import hooks

_ORIGIN = "hooks"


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
    if session.saves.take_hook_edit(document):  # The hooks have just seen this text.
        return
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
    path = document.path
    work = partial(hooks.run_hooks, session.workspace, session.hook_checkouts, path, wanted)
    async with session.hook_turn, session.client.progress(f"Running hooks on {path.name}", token):
        saved, results = await session.workers.on_request(work)
    failures = list(dict.fromkeys(failure for result in results for failure in result.failures))
    rewritten, current = results[-1].source, session.files.at(path)
    if (rewritten.newline, rewritten.encoding) != (saved.newline, saved.encoding):
        failures.append("The hooks would change the file's line ends or encoding. Run them in a terminal.")
    elif rewritten != saved and current and is_on_disk(current.source) and is_on_disk(saved):
        session.saves.expect_hook_edit(path, rewritten.text)
        edit = FileEdit(current, minimal_edits(current.source.text, rewritten.text))
        if await session.client.apply("Run hooks", edit):
            await session.client.save([current])
            await wait_for_changes(session.files, [current])
    elif rewritten != saved and None in wanted:  # A hook that runs on save gets its turn at the next one.
        failures.append("The hooks' changes were dropped, because the file changed meanwhile.")
    if (current := session.files.at(path)) is None:
        return [], failures
    text = current.source.text
    findings = [each for result in results for each in moved_findings(result.findings, result.source.text, text)]
    session.diagnostics.set(_ORIGIN, current, findings)
    return findings, failures

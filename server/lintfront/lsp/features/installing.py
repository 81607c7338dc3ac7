"""Installing the ruff that the project pins, at the press of a button and never unasked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.documents import Document
from lintfront.lsp.session import Session
from lintfront.workspace import install

_FLAG = "--install-ruff"
"""Each message that an installation would cure names it."""


def show_complaint(session: Session, message: str, kind: types.MessageType) -> None:
    if _FLAG in message and session.client.can.buttons:
        session.workers.spawn(_offer(session, message, kind))
    else:
        session.client.show(message, kind)


async def install_for(session: Session, document: Document, token: types.ProgressToken | None) -> dict[str, Any]:
    missing = list(dict.fromkeys((await _missing(session, [document])).values()))
    if not missing:
        session.client.show("There is no pinned ruff to install for this file.")
    for specifier in missing:
        await _install(session, specifier, token)
    return {"installed": missing}


async def _offer(session: Session, message: str, kind: types.MessageType) -> None:
    missing = await _missing(session, [document for document in session.files if document.is_python])
    specifier = next((specifier for mismatch, specifier in missing.items() if mismatch in message), None)
    if specifier is None:
        session.client.show(message, kind)
    elif await session.client.ask(message, kind, f"Install ruff {specifier.removeprefix('==')}"):
        try:
            await _install(session, specifier, None)
        except LintfrontError as error:
            session.client.show(str(error), types.MessageType.Error)


async def _missing(session: Session, documents: Iterable[Document]) -> dict[str, str]:
    """The versions that can be installed, by the message that says that they are missing."""

    def look() -> dict[str, str]:
        ruffs = [run.ruff for each in documents for run in session.workspace.file(each.source).ci().runs]
        return {ruff.mismatch: ruff.installable for ruff in ruffs if ruff.mismatch and ruff.installable}

    return await session.workers.on_request(look)


async def _install(session: Session, specifier: str, token: types.ProgressToken | None) -> None:
    async with session.client.progress(f"Installing ruff{specifier}", token):
        program = await session.workers.on_request(lambda: install(specifier))
    session.look_at_disk()
    session.client.show(f"Installed ruff{specifier} as {program}.")

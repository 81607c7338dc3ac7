"""Code actions, in the richest form that the client takes."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.capabilities import lookup
from lintfront.lsp.client import FileEdit
from lintfront.lsp.diagnostics import diagnostic
from lintfront.lsp.documents import Document
from lintfront.lsp.features import commands, file_actions, migration
from lintfront.lsp.features.offers import QUICK_FIX, Asked, Offer, wants
from lintfront.lsp.session import Session
from lintfront.text import Edit, Span

KINDS = [QUICK_FIX, *file_actions.BY_KIND]

_STALLED_RUFF_SECONDS = 2.0
_LAY_OUT = "layOut"


async def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    if (document := session.files.get(params.text_document.uri)) is None:
        return []
    offers = await _offers(session, document, params)
    can = session.client.can
    # A client from before literals that takes no edits from commands could use neither form; literals are the likelier.
    if can.apply_edit and not can.action_literals:
        return [_command(document, offer) for offer in offers]
    actions = [_literal(session, document, offer) for offer in offers]
    if can.action_resolve:
        return list(actions)
    for action in actions:
        with suppress(LintfrontError):
            await _complete(session, action)
    return [action for action in actions if action.edit or action.command]


async def resolve(session: Session, action: types.CodeAction) -> types.CodeAction:
    try:
        await _complete(session, action)
    except LintfrontError as error:
        session.client.show(str(error), types.MessageType.Error)
    return action


async def _offers(session: Session, document: Document, params: types.CodeActionParams) -> list[Offer]:
    """Most offers run ruff, if only to lay out a fix. When it hangs, the plain quick fixes don't wait for it."""
    checks = session.scheduler if document.is_python else session.config_findings
    findings = await checks.findings(document) if wants(params, QUICK_FIX) else []
    asked = partial(Asked, session, document, params, findings)
    # Actions that are asked for by their kind are about to be applied.
    answer = session.plan if params.context.only and not wants(params, QUICK_FIX) else session.compute
    try:
        async with asyncio.timeout(_patience(session, document) if findings else None):
            return await answer(document, lambda file: asked(file).offers()) or []
    except TimeoutError:
        return await session.compute(document, lambda file: asked(file, may_run_ruff=False).offers()) or []


async def _complete(session: Session, action: types.CodeAction) -> None:
    """An action on a whole file is computed for the text as it is now, but a fix fits only the text that it had."""
    name = str(lookup(action.data, "name"))
    if (document := session.python_document(str(lookup(action.data, "uri")))) is None:
        return
    if name in migration.BY_COMMAND:
        plan, files = await migration.BY_COMMAND[name].prepare(session, document)
        action.edit = session.client.workspace_edit(*files)
        if session.client.can.action_resolve:  # Otherwise the action is only being offered.
            migration.warn_of_manual_steps(session, plan)
    elif name == _LAY_OUT:
        edits = await _laid_out(session, document, action.data)
        action.edit = session.client.workspace_edit(FileEdit(document, edits))
    elif whole := file_actions.BY_KIND.get(name):
        found = await session.plan(document, whole.edits)
        action.edit = session.client.workspace_edit(FileEdit(document, found or []))


async def _laid_out(session: Session, document: Document, data: object) -> list[Edit]:
    if lookup(data, "version") != document.version:
        raise LintfrontError("The file has changed since this fix was offered. Ask for it again.")
    edits = [Edit(Span(start, end), text) for start, end, text in lookup(data, "edits")]
    with suppress(TimeoutError):
        async with asyncio.timeout(_patience(session, document)):
            return await session.compute(document, lambda file: file.laid_out(edits)) or edits
    return edits


def _patience(session: Session, document: Document) -> float | None:
    return _STALLED_RUFF_SECONDS if session.scheduler.is_waiting_for_ruff(document) else None


def _literal(session: Session, document: Document, offer: Offer) -> types.CodeAction:
    action = types.CodeAction(title=offer.title, kind=offer.kind, is_preferred=offer.is_preferred or None)
    if offer.finding:
        action.diagnostics = [diagnostic(offer.finding, document, session.files, session.client.can)]
    if offer.needs_layout:
        edits = [[*span, text] for span, text in offer.edits]
        action.data = {"uri": document.uri, "name": _LAY_OUT, "version": document.version, "edits": edits}
    elif offer.settings:
        action.edit = session.client.workspace_edit(offer.settings)
    elif offer.edits:
        action.edit = session.client.workspace_edit(FileEdit(document, offer.edits))
    elif offer.command and (session.client.can.apply_edit or offer.command not in migration.BY_COMMAND):
        action.command = _command(document, offer)
    else:
        action.data = {"uri": document.uri, "name": offer.command or offer.kind}
    return action


def _command(document: Document, offer: Offer) -> types.Command:
    if offer.command:
        target: dict[str, object] = {"uri": document.uri}
        if offer.place:
            start = document.range(offer.place).start
            target["position"] = {"line": start.line, "character": start.character}
        return types.Command(title=offer.title, command=offer.command, arguments=[target])
    return commands.applying(offer.title, document, offer.edits)

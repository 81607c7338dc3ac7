"""Code actions, in the richest form that the client takes."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document
from lintfront.lsp.features import commands, migration
from lintfront.lsp.features.offers import FILE_ACTIONS, FIX_ALL, ORGANIZE_IMPORTS, QUICK_FIX, Asked, Offer, wants
from lintfront.lsp.messages import lookup
from lintfront.lsp.session import Session
from lintfront.workspace import File

_NOTEBOOK = "notebook."
"""Before a kind, it asks for the action once for a whole notebook."""
KINDS = [QUICK_FIX, *FILE_ACTIONS, _NOTEBOOK + FIX_ALL.kind, _NOTEBOOK + ORGANIZE_IMPORTS.kind]

_LAY_OUT = "layOut"


async def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    asked = list(params.context.only or [])
    params.context.only = only = [kind.removeprefix(_NOTEBOOK) for kind in asked]
    is_for_save = only and all(kind.startswith("source") for kind in only)
    document = session.files.get(params.text_document.uri)
    if document is None or (is_for_save and session.saves.must_keep(document)):
        return []
    offers = await _offers(session, document, params)
    can = session.client.can
    # A client from before literals that takes no edits from commands could use neither form; literals are the likelier.
    if can.apply_edit and not can.action_literals:
        return [_command(document, offer) for offer in offers]
    actions = [_literal(session, document, offer) for offer in offers]
    for action in actions:
        if only != asked:
            action.kind = f"{_NOTEBOOK}{action.kind}"
        if not can.action_resolve:
            with suppress(LintfrontError):
                await _complete(session, action)
    return [action for action in actions if can.action_resolve or action.edit or action.command]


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
        async with asyncio.timeout(session.scheduler.patience(document) if findings else None):
            return await answer(document, lambda file: asked(file).offers()) or []
    except TimeoutError:
        return await session.compute(document, lambda file: asked(file, may_run_ruff=False).offers()) or []


async def _complete(session: Session, action: types.CodeAction) -> None:
    """An action on a whole file is computed for the text as it is now, but a fix fits only the text that it had."""
    name = str(lookup(action.data, "name"))
    if (document := session.python_document(str(lookup(action.data, "uri")))) is None:
        return
    if name in migration.MIGRATIONS:
        plan, files = await migration.MIGRATIONS[name].prepare(session, document)
        action.edit = session.client.workspace_edit(*files)
        if session.client.can.action_resolve:  # Otherwise the action is only being offered.
            migration.warn_of_manual_steps(session, plan)
    elif name == _LAY_OUT:
        edits = commands.unpacked(document, action.data)
        with suppress(TimeoutError):
            async with asyncio.timeout(session.scheduler.patience(document)):
                edits = await session.compute(document, partial(File.laid_out, edits=edits)) or edits
        action.edit = session.client.workspace_edit(FileEdit(document, edits))
    elif whole := FILE_ACTIONS.get(name):
        await session.scheduler.trial_ended(document)
        found = await session.plan(document, whole.edits)
        action.edit = session.client.workspace_edit(FileEdit(document, found or []))


def _literal(session: Session, document: Document, offer: Offer) -> types.CodeAction:
    action = types.CodeAction(title=offer.title, kind=offer.kind, is_preferred=offer.is_preferred or None)
    if offer.finding:
        action.diagnostics = [session.diagnostics.diagnostic(offer.finding, document)]
    if offer.needs_layout:
        action.data = commands.packed(document, offer.edits) | {"name": _LAY_OUT}
    elif offer.settings or offer.edits:
        action.edit = session.client.workspace_edit(offer.settings or FileEdit(document, offer.edits))
    elif offer.command and (session.client.can.apply_edit or offer.command not in migration.MIGRATIONS):
        action.command = _command(document, offer)
    else:
        action.data = {"uri": document.uri, "name": offer.command or offer.kind}
    return action


def _command(document: Document, offer: Offer) -> types.Command:
    if not offer.command:
        ticket = commands.packed(document, offer.edits) | {"title": offer.title}
        return types.Command(title=offer.title, command=commands.APPLY_EDITS, arguments=[ticket])
    target: dict[str, object] = {"uri": document.uri}
    if offer.place:
        start = document.range(offer.place).start
        target["position"] = {"line": start.line, "character": start.character}
    return types.Command(title=offer.title, command=offer.command, arguments=[target])

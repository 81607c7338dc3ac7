"""The commands of `workspace/executeCommand`. Each is answered only when the editor has applied its edits."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from lintfront.errors import LintfrontError
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document
from lintfront.lsp.features import hooks, installing, migration
from lintfront.lsp.features.offers import FIX_ALL, TOGGLE_PREVIEW
from lintfront.lsp.messages import lookup
from lintfront.lsp.session import Session
from lintfront.text import Edit, Span
from lintfront.workspace import State

APPLY_EDITS = "lintfront.applyEdits"
"""Stands in for an action's edit, for clients from before code action literals."""

_Command = Callable[[Session, types.ExecuteCommandParams], Awaitable[Any]]


async def execute(session: Session, params: types.ExecuteCommandParams) -> Any:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"There is no command {params.command}.")
    session.look_at_disk()
    try:
        return await COMMANDS[params.command](session, params)
    except LintfrontError as error:
        # Not an error response: several editors only log those.
        session.client.show(str(error), types.MessageType.Error)
        return None


def packed(document: Document, edits: Sequence[Edit]) -> dict[str, Any]:
    """Edits for the client to hand back when their action is chosen."""
    return {"uri": document.uri, "text": _checksum(document), "edits": [[*span, text] for span, text in edits]}


def unpacked(document: Document, ticket: Any) -> list[Edit]:
    if lookup(ticket, "text") != _checksum(document):
        raise LintfrontError("The file has changed since this action was offered. Ask for it again.")
    return [Edit(Span(start, end), text) for start, end, text in ticket["edits"]]


async def _apply_edits(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    document, ticket = _document(session, params), _argument(params)
    edit = FileEdit(document, unpacked(document, ticket))
    return {"applied": await session.client.apply(ticket["title"], edit)}


async def _apply_fix_all(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    document = _document(session, params)
    # Neovim fixes on save with this command.
    if session.saves.must_keep(document) and lookup(_argument(params), "byHand") is not True:
        return {"applied": False}
    await session.scheduler.trial_ended(document)
    edits = await session.plan(document, FIX_ALL.edits)
    return {"applied": await session.client.apply(FIX_ALL.title, FileEdit(document, edits)) if edits else False}


async def _apply_lazy_rewrite(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    document, unsafe = _document(session, params), lookup(_argument(params), "unsafe") is True
    if (edits := await session.plan(document, lambda file: file.rewrite_all_lazy(unsafe=unsafe))) is None:
        return {"applied": False}
    rewritten = document.source.edited(edits)
    skipped = await session.compute(document, lambda _: session.workspace.file(rewritten).eager_calls(unsafe=unsafe))
    applied = bool(edits) and await session.client.apply("Pass lazy arguments", FileEdit(document, edits))
    news = [] if edits else [f"This file has no logging call that can {'' if unsafe else 'safely '}be made lazy."]
    news += [f"Skipped {'; '.join(places)}: {reason}." for reason, places in (skipped or {}).items()]
    if news and (applied or not edits):
        session.client.show(" ".join(news))
    return {"applied": applied}


def _on_file(run: Callable[[Session, Document, types.ProgressToken | None], Awaitable[Any]]) -> _Command:
    return lambda session, params: run(session, _document(session, params), params.work_done_token)


async def _lift_rules(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    match _argument(params):
        case {"uri": str(uri), "position": {"line": int(line), "character": int(character)}} if (
            min(line, character) >= 0
        ):
            if (document := session.files.get(uri)) is None:
                raise LintfrontError(f"{uri} is not open.")
            lift = migration.Migration("Stop ignoring rules", rules_at=document.offset(types.Position(line, character)))
            return await lift.apply(session, document, params.work_done_token)
    raise JsonRpcInvalidParams(f'{params.command} takes one argument: {{"uri": ..., "position": ...}}.')


async def _toggle_preview(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    document = _document(session, params)
    is_on = session.scheduler.toggle_preview(document)
    news = partial(_preview_news, session, document)
    session.client.show(f"Preview is on: {await session.workers.on_request(news)}" if is_on else "Preview is off.")
    return {"preview": is_on}


def _preview_news(session: Session, document: Document) -> str:
    status = session.workspace.status(document.path)
    if not session.settings.at(document.path).preferences.ruff_enabled:
        return "the setting lintfront.ruff.enable is off."
    if status.error or status.lint is State.IGNORED:
        return f"ruff can't check this file: {status.reason}"
    if status.lint is State.MIGRATED:
        return "this file is migrated, so ruff's findings are shown already."
    checked = session.workspace.file(document.source).ruff_findings(preview=True)
    if checked.problems:
        return f"ruff can't check this file: {checked.problems[0]}"
    counts = Counter(finding.code for finding in checked.findings)
    listed = ", ".join(f"{count} {code}" for code, count in counts.most_common())
    return f"ruff would report {listed}, shown as hints." if counts else "ruff would report nothing in this file."


async def _run_workspace_check(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    if not session.files.folders:
        raise LintfrontError("There is no workspace to check. Open a folder first.")
    files, findings = await session.closed_files.check_all(params.work_done_token)
    session.client.show(f"{findings} finding{'s' * (findings != 1)} in {files} file{'s' * (files != 1)} checked.")
    return {"files": files, "findings": findings}


def _argument(params: types.ExecuteCommandParams) -> Any:
    return params.arguments[0] if params.arguments else None


def _document(session: Session, params: types.ExecuteCommandParams) -> Document:
    argument = _argument(params)
    uri = lookup(argument, "uri") or argument
    if not isinstance(uri, str):
        raise JsonRpcInvalidParams(f'{params.command} takes one argument: {{"uri": ...}}.')
    if (document := session.python_document(uri)) is None:
        raise LintfrontError(f"{uri} is not an open Python file.")
    return document


def _checksum(document: Document) -> str:
    return str(zlib.crc32(document.source.text.encode()))


COMMANDS: dict[str, _Command] = {
    "lintfront.applyFixAll": _apply_fix_all,
    "lintfront.applyLazyRewrite": _apply_lazy_rewrite,
    "lintfront.runFileHooks": _on_file(hooks.run_all),
    "lintfront.installPinnedRuff": _on_file(installing.install_for),
    **{command: _on_file(each.apply) for command, each in migration.MIGRATIONS.items()},
    migration.LIFT_RULES: _lift_rules,
    "lintfront.runWorkspaceCheck": _run_workspace_check,
    TOGGLE_PREVIEW: _toggle_preview,
    APPLY_EDITS: _apply_edits,
}

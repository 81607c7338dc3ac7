"""The commands of `workspace/executeCommand`. Each is answered only when the editor has applied its edits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from lintfront.errors import LintfrontError
from lintfront.lsp.capabilities import lookup
from lintfront.lsp.client import FileEdit
from lintfront.lsp.documents import Document
from lintfront.lsp.features import hooks, installing, migration
from lintfront.lsp.features.file_actions import FIX_ALL
from lintfront.lsp.session import Session
from lintfront.text import Edit, Span
from lintfront.workspace import State

TOGGLE_PREVIEW = "lintfront.togglePreview"
_APPLY_EDITS = "lintfront.applyEdits"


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


def cancel(session: Session, params: types.WorkDoneProgressCancelParams) -> None:
    session.progress.cancel(params.token)


async def check_workspace(session: Session, token: types.ProgressToken | None = None) -> tuple[int, int]:
    """Returns how many files were checked, and how many findings they have."""
    async with session.progress.showing("Checking the workspace", token) as report:
        return await session.closed_files.check_all(report)


def applying(title: str, document: Document, edits: Sequence[Edit]) -> types.Command:
    """An edit as a command, for clients from before code action literals."""
    ticket = {
        "uri": document.uri,
        "title": title,
        "text": _fingerprint(document),
        "edits": [[*span, text] for span, text in edits],
    }
    return types.Command(title=title, command=_APPLY_EDITS, arguments=[ticket])


async def _apply_edits(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    document, ticket = _document(session, params), _argument(params)
    if lookup(ticket, "text") != _fingerprint(document):
        raise LintfrontError("The file has changed since this action was offered. Ask for it again.")
    edits = [Edit(Span(start, end), text) for start, end, text in ticket["edits"]]
    return {"applied": await session.client.apply(ticket["title"], FileEdit(document, edits))}


async def _apply_fix_all(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    document = _document(session, params)
    # Neovim fixes on save with this command.
    if session.saves.must_keep(document) and lookup(_argument(params), "byHand") is not True:
        return {"applied": False}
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


async def _run_hooks(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    return await hooks.run_all(session, _document(session, params), params.work_done_token)


async def _install_ruff(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    return await installing.install_for(session, _document(session, params), params.work_done_token)


async def _migrate(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    return await migration.BY_COMMAND[params.command].apply(session, _document(session, params), params.work_done_token)


async def _lift_rules(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    match _argument(params):
        case {"uri": str(uri), "position": {"line": int(line), "character": int(character)}} if (
            min(line, character) >= 0
        ):
            if (document := session.files.get(uri)) is None:
                raise LintfrontError(f"{uri} is not open.")
            lift = migration.rule_lift(document.offset(types.Position(line, character)))
            return await lift.apply(session, document, params.work_done_token)
    raise JsonRpcInvalidParams(f'{params.command} takes one argument: {{"uri": ..., "position": ...}}.')


async def _toggle_preview(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    document = _document(session, params)
    is_on = session.scheduler.toggle_preview(document)
    session.client.show(await _preview_news(session, document) if is_on else "Preview is off.")
    return {"preview": is_on}


async def _preview_news(session: Session, document: Document) -> str:
    def look() -> str:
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

    return f"Preview is on: {await session.workers.on_request(look)}"


async def _run_workspace_check(session: Session, params: types.ExecuteCommandParams) -> dict[str, Any]:
    if not session.files.folders:
        raise LintfrontError("There is no workspace to check. Open a folder first.")
    files, findings = await check_workspace(session, params.work_done_token)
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


def _fingerprint(document: Document) -> str:
    return str(hash(document.source.text))


COMMANDS: dict[str, Callable[[Session, types.ExecuteCommandParams], Awaitable[Any]]] = {
    "lintfront.applyFixAll": _apply_fix_all,
    "lintfront.applyLazyRewrite": _apply_lazy_rewrite,
    "lintfront.runFileHooks": _run_hooks,
    "lintfront.installPinnedRuff": _install_ruff,
    **dict.fromkeys(migration.BY_COMMAND, _migrate),
    migration.LIFT_RULES: _lift_rules,
    "lintfront.runWorkspaceCheck": _run_workspace_check,
    TOGGLE_PREVIEW: _toggle_preview,
    _APPLY_EDITS: _apply_edits,
}

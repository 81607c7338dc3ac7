"""Ruff's formatter, in the files that CI formats."""

from __future__ import annotations

from lsprotocol import types

from lintfront.lsp.documents import Document
from lintfront.lsp.session import Session
from lintfront.workspace import State


async def format_document(
    session: Session, params: types.DocumentFormattingParams | types.DocumentRangeFormattingParams
) -> list[types.TextEdit] | None:
    document = session.files.get(params.text_document.uri)
    if document is None or not (document.is_python or document.is_markdown):
        return None
    if document.is_python and session.saves.must_keep(document):
        return []
    span = document.span(params.range) if isinstance(params, types.DocumentRangeFormattingParams) else None
    edits = await session.plan(document, lambda file: document.text_edits(file.format_edits(span)))
    # An editor formats ranges by itself as well, such as after a paste.
    if edits == [] and span is None and document.is_python:
        session.workers.spawn(_say_why_unformatted(session, document))
    return edits


async def _say_why_unformatted(session: Session, document: Document) -> None:
    """A pop-up is only for somebody who asked by hand: on save, leaving a pending file alone is what is wanted."""
    name, settings, workspace = document.path.name, session.settings.at(document.path), session.workspace
    if not session.client.can.notes and (settings.hooks_on_save or await session.saves.follows(document)):
        return
    in_background = session.workers.in_background
    status = await in_background(lambda: workspace.status(document.path))
    if status.error or await in_background(lambda: workspace.file(document.source).is_formatted_by_ruff()):
        return
    is_enabled = settings.preferences.ruff_enabled
    reason = f"CI doesn't format it: {status.reason}" if is_enabled else "the setting lintfront.ruff.enable is off."
    if is_enabled and status.format is State.MIGRATED:
        reason = "CI is only assumed to format all of it. `lintfront status` says how to settle that."
    if session.client.can.notes:
        session.client.notify("lintfront/note", {"message": f"ruff leaves {name} as it is, because {reason}"})
    elif session.files.is_current(document):  # Or else another formatter has had its turn.
        session.client.show(f"{name} was not formatted, because {reason}")

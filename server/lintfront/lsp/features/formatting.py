"""Ruff's formatter, in the files that CI formats."""

from __future__ import annotations

from lsprotocol import types

from lintfront.lsp.session import Session


async def format_document(
    session: Session, params: types.DocumentFormattingParams | types.DocumentRangeFormattingParams
) -> list[types.TextEdit] | None:
    document = session.files.get(params.text_document.uri)
    if document is None or not (document.is_python or document.is_markdown):
        return None
    span = document.span(params.range) if isinstance(params, types.DocumentRangeFormattingParams) else None
    return await session.plan(document, lambda file: document.text_edits(file.format_edits(span)))

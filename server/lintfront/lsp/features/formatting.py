"""Ruff's formatter, in the files that CI formats."""

from __future__ import annotations

from lsprotocol import types

from lintfront.lsp.session import Session


async def format_document(
    session: Session, params: types.DocumentFormattingParams | types.DocumentRangeFormattingParams
) -> list[types.TextEdit] | None:
    if (document := session.python_document(params.text_document.uri)) is None:
        return None
    span = document.span(params.range) if isinstance(params, types.DocumentRangeFormattingParams) else None
    return await session.plan(document, lambda file: document.text_edits(file.format_edits(span)))

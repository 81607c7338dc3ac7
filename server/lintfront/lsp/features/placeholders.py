"""Which argument fills which placeholder: highlights under the cursor, and inlay hints."""

from __future__ import annotations

from lsprotocol import types

from lintfront.lsp.session import Session
from lintfront.text import Span

_LONGEST_HINT = 30


async def highlight(session: Session, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
    if (document := session.python_document(params.text_document.uri)) is None:
        return None
    offset = document.offset(params.position)
    cursor = Span(offset, offset)
    calls = await session.compute(document, lambda file: file.explain(cursor)) or []
    links = [link for call in calls for link in call.links]
    ends = [end for link in links for end in (link.placeholder, link.argument) if end.touches(cursor)]
    if not ends:
        return None
    # The one that starts last is the innermost, and between `%s%s` it is the one under a block cursor.
    chosen = max(ends)
    spans = {
        end
        for link in links
        if chosen in (link.placeholder, link.argument)
        for end in (link.placeholder, link.argument)
    }
    return [types.DocumentHighlight(document.range(span), types.DocumentHighlightKind.Text) for span in sorted(spans)]


async def inlay_hints(session: Session, params: types.InlayHintParams) -> list[types.InlayHint] | None:
    document = session.python_document(params.text_document.uri)
    if document is None or not session.settings.at(document.path).inlay_hints:
        return None
    visible = document.span(params.range)
    calls = await session.compute(document, lambda file: file.explain(visible)) or []
    return [
        types.InlayHint(
            position=document.position(link.placeholder.end),
            label=_shortened(link.label),
            kind=types.InlayHintKind.Parameter,
            padding_left=True,
        )
        for call in calls
        if len(call.links) > 1
        for link in call.links
        if link.placeholder.touches(visible)
    ]


def _shortened(label: str) -> str:
    line = " ".join(label.split())
    return line if len(line) <= _LONGEST_HINT else line[: _LONGEST_HINT - 1] + "…"

"""What a logging call prints, which argument fills which placeholder, and what a suppressed rule is about."""

from __future__ import annotations

import re
from functools import partial

from lsprotocol import types

from lintfront.lsp.session import Session
from lintfront.text import Span
from lintfront.workspace import ExplainedCall, File, suppressed_at

_LONGEST_HINT = 30


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    if (document := session.python_document(params.text_document.uri)) is None:
        return None
    offset = document.offset(params.position)
    if not (found := await session.compute(document, lambda file: _describe(session, file, offset))):
        return None
    span, text = found
    kind = types.MarkupKind.Markdown if session.client.can.markdown else types.MarkupKind.PlainText
    return types.Hover(types.MarkupContent(kind, text), document.range(span))


def _describe(session: Session, file: File, offset: int) -> tuple[Span, str] | None:
    if suppressed := suppressed_at(file.source, offset):
        span, rule = suppressed
        return span, f"# {rule.name} ({rule.code})\n\n{rule.documentation}"
    if documented := file.noqa_documentation(offset):
        return documented
    if calls := file.explain(Span(offset, offset)):
        innermost = max(calls, key=lambda call: call.span.start)
        return innermost.span, _call_text(innermost, markdown=session.client.can.markdown)
    return None


def _call_text(call: ExplainedCall, *, markdown: bool) -> str:
    preview, origin = call.preview, f"{call.logger}: {call.evidence}"
    if markdown:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", preview or ""))])
        preview, origin = f"{fence}text\n{preview}\n{fence}", f"**{_escaped(call.logger)}**: {_escaped(call.evidence)}"
    return origin if call.preview is None else f"{preview}\n\n{origin}"


def _escaped(text: str) -> str:
    """One line that renders as written. An underscore inside a word is no markup, and reads better bare."""
    return re.sub(r"[\\`*\[\]<>&~|$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


async def highlight(session: Session, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
    if (document := session.python_document(params.text_document.uri)) is None:
        return None
    offset = document.offset(params.position)
    cursor = Span(offset, offset)
    calls = await session.compute(document, lambda file: file.explain(cursor)) or []
    pairs = [(link.placeholder, link.argument) for call in calls for link in call.links]
    # The one that starts last is the innermost, and between `%s%s` it is the one under a block cursor.
    chosen = max((end for pair in pairs for end in pair if end.touches(cursor)), default=None)
    spans = sorted({end for pair in pairs if chosen in pair for end in pair})
    return [types.DocumentHighlight(document.range(span), types.DocumentHighlightKind.Text) for span in spans] or None


async def inlay_hints(session: Session, params: types.InlayHintParams) -> list[types.InlayHint] | None:
    document = session.python_document(params.text_document.uri)
    if document is None or not session.settings.at(document.path).inlay_hints:
        return None
    visible = document.span(params.range)
    calls = await session.compute(document, lambda file: file.explain(visible)) or []
    links = [link for call in calls if len(call.links) > 1 for link in call.links if link.placeholder.touches(visible)]
    hint = partial(types.InlayHint, kind=types.InlayHintKind.Parameter, padding_left=True)
    return [hint(document.position(link.placeholder.end), _shortened(link.label)) for link in links]


def _shortened(label: str) -> str:
    line = " ".join(label.split())
    return line if len(line) <= _LONGEST_HINT else line[: _LONGEST_HINT - 1] + "…"

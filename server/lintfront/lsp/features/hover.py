"""Hovers: what a logging call will print, and what a suppressed rule is about."""

from __future__ import annotations

import re

from lsprotocol import types

from lintfront.lsp.session import Session
from lintfront.text import Span
from lintfront.workspace import ExplainedCall, File, suppressed_at


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    if (document := session.python_document(params.text_document.uri)) is None:
        return None
    offset = document.offset(params.position)
    found = await session.compute(document, lambda file: _describe(session, file, offset))
    if found is None:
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
        return innermost.span, _markdown(innermost) if session.client.can.markdown else _plain(innermost)
    return None


def _plain(call: ExplainedCall) -> str:
    origin = f"{call.logger}: {call.evidence}"
    return origin if call.preview is None else f"{call.preview}\n\n{origin}"


def _markdown(call: ExplainedCall) -> str:
    origin = f"**{_escaped(call.logger)}**: {_escaped(call.evidence)}"
    if call.preview is None:
        return origin
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", call.preview))])
    return f"{fence}text\n{call.preview}\n{fence}\n\n{origin}"


def _escaped(text: str) -> str:
    """One line that renders as written. An underscore inside a word is no markup, and reads better bare."""
    return re.sub(r"[\\`*\[\]<>&~|$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))

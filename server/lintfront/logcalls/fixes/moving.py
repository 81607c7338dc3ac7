"""Putting a new message in place of an eager one, with its values and their comments after it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lintfront.findings import Fix
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import by_position, repair
from lintfront.logcalls.fixes.lazy_literal import realigned
from lintfront.logcalls.fixes.new_argument import NewArgument, margin
from lintfront.semantics.source import search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Argument
from lintfront.text import LINE_END, Edit, Span


@dataclass(frozen=True)
class Moved:
    """A value on its way out of the message."""

    text: str
    origin: Span
    after: Argument


def move_values(call: LogCall, message: Argument, text: str, moved: Sequence[Moved], *, is_certain: bool) -> list[Fix]:
    module = call.node.module
    replaced = message.value_span
    if module.source[replaced].startswith("(") and LINE_END.search(text):
        text = realigned(text, margin(module.source, replaced.start), module)
    stray = [
        comment
        for comment in search.comments(module, replaced)
        if not any(value.origin.contains(comment) for value in moved) and module.source[comment] not in text
    ]
    if stray and not moved:
        return []
    added: dict[Argument, list[NewArgument]] = {}
    for index, value in enumerate(moved):
        following = moved[index + 1].origin.start if index + 1 < len(moved) else message.span.end
        comments = tuple(module.source[comment] for comment in stray if comment.start < following)
        stray = stray[len(comments) :]
        added.setdefault(value.after, []).append(
            NewArgument(value.text, comments, _starts_line(call, moved, index), _column(value, module))
        )
    edits: list[Edit | None] = [Edit(replaced, text), *(by_position(call, message) if moved else ())]
    is_safe = is_certain and (not moved or (call.method.is_exact and not call.dialect.is_configurable))
    title = "Pass the values as lazy arguments" if moved else "Use a plain string"
    return repair(call.node, title, edits, add_after=added, is_safe=is_safe)


def _starts_line(call: LogCall, moved: Sequence[Moved], index: int) -> bool:
    """Whether its author broke the line before the value. Values start a new line after a long message too."""
    assert call.template
    source, origin = call.node.module.source, moved[index].origin
    quoted = [piece.literal.span for piece in call.template.pieces if piece.literal] or [origin]
    text = Span(quoted[0].start, quoted[-1].end)
    if index == 0:
        return bool(LINE_END.search(source[Span(text.start, max(text.end, origin.start))]))
    previous = moved[index - 1].origin
    return previous.start >= text.end and bool(LINE_END.search(source[Span(previous.end, origin.start)]))


def _column(value: Moved, module: Module) -> int | None:
    first, *later = LINE_END.split(value.text)
    if not later or first.rstrip().endswith(("(", "[", "{")) or value.text != module.source[value.origin]:
        return None
    breaks = (value.origin.start + line_end.start() for line_end in LINE_END.finditer(value.text))
    is_in_string = any(search.is_inside_string(module, offset) for offset in breaks)
    return None if is_in_string else module.source.position(value.origin.start).column

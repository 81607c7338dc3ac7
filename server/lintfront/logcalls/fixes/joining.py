"""Joining a message that a stray comma split."""

from __future__ import annotations

from itertools import pairwise, takewhile

from lintfront.findings import Fix
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.formats import Format, Style, parse
from lintfront.logcalls.template import HOLE, Template, written_template
from lintfront.semantics.source.syntax import Argument, String
from lintfront.text import Edit, Span


def join_message(call: LogCall) -> list[Fix]:
    """Take the strings that follow the message into it, as many as make the other arguments fit."""
    message = call.arguments.message
    if message is None or not call.can_change_arguments or call.arguments.has_more_values:
        return []
    parts = list(takewhile(_is_bare_string, [message, *call.arguments.after_message]))
    templates = [template for part in parts if (template := written_template(part.value))]
    for count in range(2, len(templates) + 1):
        whole = parse("".join(template.text for template in templates[:count]), call.style)
        if _fits(call, whole, len(call.values) - count + 1):
            return _join(call, parts[:count], templates[:count], whole)
    return []


def _is_bare_string(argument: Argument) -> bool:
    return isinstance(argument.value, String) and argument.span == argument.value.span


def _fits(call: LogCall, whole: Format, values: int) -> bool:
    # With no value left the message isn't formatted, and an escape would be logged doubled.
    if whole.error or (whole.escapes and not values):
        return False
    return values == 1 if whole.named and call.style is Style.PERCENT else whole.value_count == values


def _join(call: LogCall, parts: list[Argument], templates: list[Template], whole: Format) -> list[Fix]:
    edits: list[Edit | None] = []
    is_sentence = True
    for part, (left, right) in zip(parts, pairwise(templates), strict=False):
        comma = Span(part.span.end, part.span.end + 1)
        edits.append(Edit(comma, "") if call.node.module.source[comma] == "," else None)
        if not (left.text[-1:].isspace() or right.text[:1].isspace()):
            # One word on its own is a value or an option, not the rest of a sentence.
            if not (" " in right.text or HOLE in right.text or parse(right.text, call.style).placeholders):
                return []
            is_sentence = False
            edits.append(left.replacing(Span(len(left.text), len(left.text)), " "))
    has_placeholders = len(whole.placeholders) > len(parse(call.text, call.style).placeholders)
    is_sentence &= not any(template.holes for template in templates)
    return repair(
        call.node, "Remove the comma that splits the message", edits, is_safe=has_placeholders and is_sentence
    )

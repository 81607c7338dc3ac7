"""Writing a call's values into an f-string, where that is how its author logs."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lintfront.findings import Fix
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.template import HOLE
from lintfront.semantics.source import search
from lintfront.semantics.source.strings import literals
from lintfront.semantics.source.syntax import String
from lintfront.text import Edit, Span, apply_edits

# Before Python 3.12, a field can't hold a backslash, a comment or a line break. The others would end it.
_UNFIT_FOR_FIELD = re.compile(r"[\\#\r\n{}:!]")
_USUAL_METHODS = ("debug", "info", "warning", "error")


def inline_values(call: LogCall, edits: Sequence[Edit], *, is_safe: bool) -> list[Fix]:
    """The edits that give each value a plain placeholder, made with the values themselves."""
    message, values, marker = call.message, call.arguments.after_message, call.style.value
    if not (message and values and isinstance(message.value, String) and call.can_change_arguments):
        return []
    edits, quotes = sorted(Edit(span, text.replace(marker, HOLE)) for span, text in edits), literals(message.value)
    spare = Span(message.span.end, values[-1].span.end)
    is_plain = not re.search("[%{}]", apply_edits(call.text, edits)) and not call.template.is_bytes
    if not is_plain or call.arguments.keywords or any(a.stars for a in call.arguments.listed):
        return []
    if any(_UNFIT_FOR_FIELD.search(a.value.text) or any(q.quote in a.value.text for q in quotes) for a in values):
        return []
    written = list(filter(None, (call.template.replacing(*edit) for edit in edits)))
    if len(written) < len(edits) or search.comments(call.node.module, spare) or not _is_habit(call, message.value):
        return []
    fields = (f"{{{argument.value.text}}}" for argument in values)
    filled = [Edit(span, re.sub(HOLE, lambda _: next(fields), text)) for span, text in written]
    plain = (q for q in quotes if not q.has_prefix("f") and any(q.span.contains(edit.span) for edit in written))
    prefixes = [Edit(Span(0, len(q.prefix)).shifted(q.span.start), f"{q.prefix.strip('uU')}f") for q in plain]
    return repair(call.node, "Put the values in an f-string", [*prefixes, *filled, Edit(spare, "")], is_safe=is_safe)


def _is_habit(call: LogCall, message: String) -> bool:
    """Whether the message is an f-string already, or the file logs with those more often than with arguments."""
    module = call.node.module

    def prefers_f_strings() -> bool:
        others = [other for name in _USUAL_METHODS for other in search.calls_to(module, name) if other.positional]
        texts = [(other, text) for other in others if isinstance(text := other.positional[0].value, String)]
        lazy = sum(len(other.positional) > 1 and call.style.value[0] in text.text for other, text in texts)
        return sum(_is_f_string(text) for _, text in texts) > lazy

    key = (_is_habit, module, call.style)
    return _is_f_string(message) or call.inference.remember_any(key, prefers_f_strings, module, otherwise=False)


def _is_f_string(text: String) -> bool:
    return any(literal.has_prefix("f") for literal in literals(text))

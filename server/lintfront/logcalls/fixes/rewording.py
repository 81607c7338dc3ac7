"""Fixes to the text of a message, offered only if its arguments then fit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from lintfront.findings import Fix
from lintfront.logcalls import prose, slips
from lintfront.logcalls.call import LogCall, quoted
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.template import HOLE, written_template
from lintfront.semantics.source import search
from lintfront.semantics.source.strings import literals
from lintfront.semantics.source.syntax import Node, String
from lintfront.text import Edit, Span, apply_edits

_NUMBER = re.compile(rf"(?:[0-9{HOLE}]|%(?:\(\w+\))?[-+0-9.]*[sdif])[)\]]? ?\Z")
_MEANT_FIELD = re.compile(r"\{(?:\d*|[^\W\d][\w.\[\]]*)(?:![rsa])?(?::[^{}\"']*)?\}")
# Before Python 3.12, a field can't hold a backslash, a comment or a line break. The others would end it.
_UNFIT_FOR_FIELD = re.compile(r"[\\#\r\n{}:!]")
_USUAL_METHODS = ("debug", "info", "warning", "error")


def rewording(call: LogCall, title: str, edits: Sequence[Edit], *, is_safe: bool = False) -> list[Fix]:
    """A fix for edits to the message's text, if the arguments fit the message after it."""
    if not edits or not fits(call, apply_edits(call.text, edits), len(call.values)):
        return []
    # Changing a message also changes the key that its translations are found by.
    is_safe = is_safe and not call.template.is_translated
    # What an f-string has filled in stays part of the format, where a `%` or a brace makes the call fail.
    is_lasting = all(hole.value and call.is_a(hole.value, int, float) for hole in call.template.holes)
    lazy = repair(call.node, title, [call.template.replacing(*edit) for edit in edits], is_safe=is_safe and is_lasting)
    return [*_inline_values(call, edits, is_safe=is_safe), *lazy]


def fits(call: LogCall, text: str, count: int) -> bool:
    """Whether the call would be sound with this message and so many values."""
    parsed = parse(text, call.style)
    if parsed.error or (call.style is Style.PERCENT and slips.swallowing(text)):
        return False
    if call.style is Style.PERCENT and parsed.named:
        return count == 1 and not parsed.positional
    if not call.has_more_keywords and any(field.key not in call.field_names for field in parsed.named):
        return False
    return parsed.value_count == count or (call.has_more_values and parsed.value_count > count)


def escape_prose(call: LogCall) -> list[Fix]:
    is_percent = call.style is Style.PERCENT
    title = "Escape the `%` as `%%`" if is_percent else "Double the braces"
    strays = _stray_percents(call.text) if is_percent else _stray_braces(call.text)
    edits = doubling(call, strays)
    # Any other `%` may be a placeholder that has lost its letter.
    bare = [offset for offset in strays if is_percent and not _NUMBER.search(call.text, max(offset - 80, 0), offset)]
    if fixes := rewording(call, title, edits, is_safe=is_percent and not bare):
        return fixes
    mended = [Edit(edit.span, "%s") if edit.span.start in bare else edit for edit in edits]
    is_mistyped = any(call.text[offset + 1 : offset + 2].isalnum() for offset in bare)
    if bare and not is_mistyped and (fixes := rewording(call, "Write `%s`", mended)):
        return fixes
    spare = len(call.values) - parse(apply_edits(call.text, edits), call.style).value_count
    if not edits or bare or spare <= 0 or call.has_more_values:
        return []
    return rewording(call, f"{title}, and append placeholders", [*edits, appending(call, [call.style.value] * spare)])


def doubling(call: LogCall, offsets: Iterable[int]) -> list[Edit]:
    return [Edit(Span(offset, offset + 1), call.text[offset] * 2) for offset in offsets]


def appending(call: LogCall, placeholders: Iterable[str], separator: str = " ") -> Edit:
    is_attached = not call.text or call.text[-1].isspace() or bool(re.search(r"[^ ]=$|[(\[#$]$", call.text))
    has_full_stop = call.text.endswith(".") and call.text[-2:-1].isalpha()
    return Edit.insert(len(call.text) - has_full_stop, ("" if is_attached else separator) + " ".join(placeholders))


def prepend_format(call: LogCall) -> list[Fix]:
    """In `error(exception, "while saving")` the message is only another value."""
    message = call.message
    if message is None or message.keyword or call.text != HOLE or not call.has_plain_values:
        return []
    template = f'"{" ".join([call.style.value] * (len(call.values) + 1))}"'
    return repair(call.node, f"Put `{template}` before the values", [Edit.insert(message.span.start, f"{template}, ")])


def mend_keys(call: LogCall) -> list[Fix]:
    edits = slips.keyed(call.text, call.mapping) if call.style is Style.PERCENT else []
    return rewording(call, f"Write {quoted(edits[0].text)}", edits) if edits else []


def join_message(call: LogCall) -> list[Fix]:
    """Take the strings that follow the message into it, as many as make the other arguments fit."""
    if call.message is None or not call.can_change_arguments or call.has_more_values:
        return []
    bare = takewhile(lambda a: a.span == a.value.span, [call.message, *call.after_message])
    strings = list(takewhile(lambda value: isinstance(value, String), (argument.value for argument in bare)))
    texts = [template.text for template in filter(None, map(written_template, strings))]
    for joined in range(2, len(texts) + 1):
        whole, values = parse(text := "".join(texts[:joined]), call.style), len(call.values) - joined + 1
        # With no value left the message isn't formatted, and an escape would be logged doubled.
        if fits(call, text, values) and (values or not whole.escapes):
            edits = joining(strings[:joined])
            # One word on its own is a value or an option, not the rest of a sentence.
            if len(edits) >= joined and not all(re.search(f"[ %{{{HOLE}]", each) for each in texts[1:joined]):
                return []
            is_safe = len(edits) < joined and HOLE not in text
            is_safe &= len(whole.placeholders) > len(parse(call.text, call.style).placeholders)
            return repair(call.node, "Remove the comma that splits the message", edits, is_safe=is_safe)
    return []


def joining(strings: Sequence[Node]) -> list[Edit | None]:
    """Remove the commas between the strings, and keep their words apart."""
    commas = (Span(string.span.end, string.span.end + 1) for string in strings[:-1])
    edits = [Edit(comma, "") if strings[0].module.source[comma] == "," else None for comma in commas]
    for left, right in pairwise(filter(None, map(written_template, strings))):
        if not (left.text[-1:].isspace() or right.text[:1].isspace()):
            edits.append(left.replacing(Span(len(left.text), len(left.text)), " "))
    return edits


def restore_letters(call: LogCall) -> list[Fix]:
    """For placeholders that took their letter from the next word."""
    return escape_prose(call) if any(isinstance(p.key, int) for p in slips.swallowing(call.text)) else mend_keys(call)


def _stray_percents(text: str) -> list[int]:
    strays, start = [], 0
    while (start := text.find("%", start)) >= 0:
        if text.startswith("%%", start):
            start += 2
            continue
        first = next(iter(parse(text[start:], Style.PERCENT).placeholders), None)
        if first is None:
            # `%v` and `%,d` are placeholders gone wrong, unless they follow a number, as in `5%v`.
            is_attempt = re.match(r"[A-Za-z(]|[,0-9][$\w]", text[start + 1 :]) and not text[:start][-1:].isdigit()
            is_stray = not is_attempt
        else:
            is_stray = prose.is_accidental(text, first.moved(start))
        strays += [start] * is_stray
        start += first.span.end if first and not is_stray else 1
    return strays


def _stray_braces(text: str) -> list[int]:
    found = re.finditer(rf"{_MEANT_FIELD.pattern}|\{{\{{|\}}\}}|[{{}}]", text)
    return [match.start() for match in found if len(match[0]) == 1]


def _inline_values(call: LogCall, edits: Sequence[Edit], *, is_safe: bool) -> list[Fix]:
    """The edits that give each value a plain placeholder, made with the values themselves in an f-string."""
    message, values, marker = call.message, call.after_message, call.style.value
    if not (message and values and isinstance(message.value, String) and call.has_plain_values):
        return []
    edits, quotes = sorted(Edit(span, text.replace(marker, HOLE)) for span, text in edits), literals(message.value)
    spare = Span(message.span.end, values[-1].span.end)
    is_plain = not re.search("[%{}]", apply_edits(call.text, edits)) and not call.template.is_bytes
    if not is_plain or call.keywords or call.has_more_keywords:
        return []
    if any(_UNFIT_FOR_FIELD.search(a.value.text) or any(q.quote in a.value.text for q in quotes) for a in values):
        return []
    written = list(filter(None, (call.template.replacing(*edit) for edit in edits)))
    if len(written) < len(edits) or search.comments(call.node.module, spare) or not _is_habit(call):
        return []
    fields = (f"{{{argument.value.text}}}" for argument in values)
    filled = [Edit(span, re.sub(HOLE, lambda _: next(fields), text)) for span, text in written]
    plain = (q for q in quotes if not q.has_prefix("f") and any(q.span.contains(edit.span) for edit in written))
    prefixes = [Edit(Span(0, len(q.prefix)).shifted(q.span.start), f"{q.prefix.strip('uU')}f") for q in plain]
    return repair(call.node, "Put the values in an f-string", [*prefixes, *filled, Edit(spare, "")], is_safe=is_safe)


def _is_habit(call: LogCall) -> bool:
    """Whether the message is an f-string already, or the file logs with those more often than with arguments."""
    # Such a logger would read the finished text again, or wants functions for values.
    is_unfit = call.dialect.always_formats or call.dialect.reads_markup or call.dialect.calls_values
    if is_unfit or (call.oldest_python and call.oldest_python < (3, 6)):
        return False
    module = call.node.module

    def prefers_f_strings() -> bool:
        others = [other for name in _USUAL_METHODS for other in search.calls_to(module, name) if other.positional]
        texts = [(other, text) for other in others if isinstance(text := other.positional[0].value, String)]
        lazy = sum(len(other.positional) > 1 and call.style.value[0] in text.text for other, text in texts)
        return sum(text.text[0] in "fF" for _, text in texts) > lazy

    key = (_is_habit, module, call.style)
    return bool(call.template.holes) or call.inference.remember_any(key, prefers_f_strings, module, otherwise=False)

"""Escaping a `%` or a brace that was meant as text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from lintfront.findings import Fix
from lintfront.logcalls import prose, slips
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import repair
from lintfront.logcalls.fixes.inlining import inline_values
from lintfront.logcalls.formats import Style, parse
from lintfront.logcalls.template import HOLE
from lintfront.logcalls.value_types import is_certainly
from lintfront.logcalls.wording import quoted
from lintfront.semantics.source.syntax import Node
from lintfront.text import Edit, Span, apply_edits

_NUMBER = re.compile(rf"(?:[0-9{HOLE}]|%(?:\(\w+\))?[-+0-9.]*[sdif])[)\]]? ?\Z")
_MEANT_FIELD = re.compile(r"\{(?:\d*|[^\W\d][\w.\[\]]*)(?:![rsa])?(?::[^{}\"']*)?\}")


def rewording(
    call: LogCall, title: str, edits: Iterable[Edit], *, also: Sequence[Edit] = (), is_safe: bool = False
) -> list[Fix]:
    """A fix for edits to the message's text, if the arguments fit the message after it. `also` edits the source."""
    assert call.template
    edits = list(edits)
    if not edits or not fits(call, apply_edits(call.text, edits)):
        return []
    in_source = (call.template.replacing(*edit) for edit in edits)
    # Changing a message also changes the key that its translations are found by.
    is_safe = is_safe and not call.template.is_translated
    # What an f-string has filled in stays part of the format, where a `%` or a brace makes the call fail.
    is_lasting = all(hole.value and _is_number(hole.value, call) for hole in call.template.holes)
    lazy = repair(call.node, title, [*in_source, *also], is_safe=is_safe and is_lasting)
    return lazy if also else [*inline_values(call, edits, is_safe=is_safe), *lazy]


def _is_number(value: Node, call: LogCall) -> bool:
    return is_certainly(call.inference.evaluate(value), int, float)


def fits(call: LogCall, text: str) -> bool:
    parsed, count = parse(text, call.style), len(call.values)
    if parsed.error or (call.style is Style.PERCENT and slips.swallowing(text, parsed)):
        return False
    if call.style is Style.PERCENT and parsed.named:
        return count == 1 and not parsed.positional
    if not call.arguments.has_more_keywords and any(field.key not in call.field_names for field in parsed.named):
        return False
    return parsed.value_count == count or (call.arguments.has_more_values and parsed.value_count > count)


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
    if bare and (fixes := rewording(call, "Write `%s`", mended)):
        return fixes
    spare = len(call.values) - parse(apply_edits(call.text, edits), call.style).value_count
    if not edits or bare or spare <= 0 or call.arguments.has_more_values:
        return []
    return rewording(call, f"{title}, and append placeholders", [*edits, appending(call, [call.style.value] * spare)])


def doubling(call: LogCall, offsets: Iterable[int]) -> list[Edit]:
    return [Edit(Span(offset, offset + 1), call.text[offset] * 2) for offset in offsets]


def appending(call: LogCall, placeholders: Iterable[str], separator: str = " ") -> Edit:
    is_attached = not call.text or call.text[-1].isspace() or bool(re.search(r"[^ ]=$|[(\[#$]$", call.text))
    return Edit.insert(len(call.text), ("" if is_attached else separator) + " ".join(placeholders))


def mend_keys(call: LogCall) -> list[Fix]:
    edits = slips.keyed(call.text, call.mapping) if call.style is Style.PERCENT else []
    return rewording(call, f"Write {quoted(edits[0].text)}", edits) if edits else []


def restore_letters(call: LogCall) -> list[Fix]:
    """For placeholders that took their letter from the next word. After a number, the `%` is a percent sign."""
    assert call.format
    is_positional = any(isinstance(p.key, int) for p in slips.swallowing(call.text, call.format))
    return escape_prose(call) if is_positional else mend_keys(call)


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

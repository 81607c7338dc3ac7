"""Placeholders that were mistyped, each with the one that was meant. The edits are to the message's text."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from lintfront.logcalls import prose
from lintfront.logcalls.formats import Placeholder, Style, parse
from lintfront.text import Edit, Span

_LIKELY_KEY = re.compile(r"%[({\[]([\w-]+)|%[sdr]\((\w\w+)\)[sdr]\b")
_CONVERSION = r"(?:-?[0-9]*(?:\.[0-9]+)?[sdrif]|[0-9]*x)(?![\w)])"
_WIDTH = re.compile(r"-[0-9]+(?![\w.])")
_POSITIONAL = {
    # `$s` and `&s` are on the keys beside `%`.
    Style.PERCENT: re.compile(r"(?<![\w$&])(?:[$&]([sdr])|([sd])%(?!%)|%%([sdr]))(?![\w=])"),
    Style.BRACE: re.compile(r"\{\{\}\}"),
}
# `id=)`, `id=, ` and `''` await a value.
_GAP = re.compile(r"(?<=\w=)(?=[,;)\]])|(?<=\s')(?=')|(?<=\s\")(?=\")|(?<=\s`)(?=`)|(?<=\s\[)(?=\])|(?<=\s\()(?=\))")


def swallows_text(text: str, placeholder: Placeholder) -> bool:
    """Whether its letter is missing, and the next word supplies one: `%(pier) for` holds `%(pier) f`."""
    if " " not in placeholder.spec or placeholder.spec.strip(" -+#"):
        return False
    after = text[placeholder.span.end :]
    is_unit = placeholder.conversion in "df" and prose.UNIT.match(after)
    return placeholder.conversion == "a" or (after[:1].isalpha() and not is_unit)


def swallowing(text: str) -> list[Placeholder]:
    return [placeholder for placeholder in parse(text, Style.PERCENT).placeholders if swallows_text(text, placeholder)]


def keyed(text: str, keys: Collection[str] | None) -> list[Edit]:
    """Such as `%(key)`, `%s(key)s`, `%{key}d`, `(key)s` and `%(keys`. With no `keys`, the text suggests them."""
    if keys is None:
        keys = {match[1] or match[2] for match in _LIKELY_KEY.finditer(text)}
    if not (names := "|".join(map(re.escape, sorted(filter(None, keys), key=len, reverse=True)))):
        return []
    pattern = (
        rf"%%|(?P<opening>[%$&][sdr]?[(\[{{]|\(%|%|(?<![\w%])\()(?P<key>{names})"
        rf"(?:(?P<closing>[)\]}}])(?P<after>{_CONVERSION}|(?=\)))?|(?P<unclosed>[sd])?(?![\w)\]}}-]))"
    )
    return [edit for match in re.finditer(pattern, text) if match["key"] and (edit := _mended(text, match))]


def _mended(text: str, match: re.Match[str]) -> Edit | None:
    key, opening, conversion = match["key"], match["opening"], match["after"] or match["unclosed"]
    if opening.startswith("%("):
        as_written = next(iter(parse(text[match.start() :], Style.PERCENT).placeholders), None)
        if as_written and as_written.key == key and not swallows_text(text, as_written.moved(match.start())):
            return None
    elif (opening == "%" and len(key) == 1) or (
        opening[0] != "%" and not (match["closing"] and (conversion or opening == "$("))
    ):
        return None
    end = match.end()
    # In `(%(key)s)` and `(%(key))` the last bracket belongs to the sentence.
    if match["closing"] and not conversion and text.startswith(("s)", "d)", "r)"), end):
        conversion, end = text[end], end + 1
    elif match["closing"] and not conversion and (width := _WIDTH.match(text, end)):
        conversion, end = f"{width[0]}s", width.end()
    early = opening[1] if len(opening) == 3 else "s"
    return Edit(Span(match.start(), end), f"%({key}){conversion or early}")


def positional(text: str, style: Style) -> Iterator[list[Edit]]:
    """Ways to give the message more placeholders where it shows that they were meant, the likeliest first."""
    slips = _POSITIONAL[style].finditer(text)
    yield [Edit(Span(*slip.span()), f"%{slip[slip.lastindex]}" if slip.lastindex else style.value) for slip in slips]
    yield [Edit.insert(gap.start(), style.value) for gap in _GAP.finditer(text)]

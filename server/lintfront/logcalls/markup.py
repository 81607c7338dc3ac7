"""The colour tags that loguru reads in a message after `opt(colors=True)`."""

from __future__ import annotations

import re

from lintfront.logcalls.formats import FormatError
from lintfront.logcalls.template import HOLE

_TAG = re.compile(r"(\\*)(<(/?)((?:[fb]g\s)?[^<>\s]*)>)")
_HUES = "black red green yellow blue magenta cyan white".split()
_COLOURS = frozenset({*_HUES, *(f"light-{hue}" for hue in _HUES), *"krgyemcw", *(f"l{hue}" for hue in "krgyemcw")})
TAGS = frozenset(
    {*_COLOURS, *map(str.upper, _COLOURS), *"bdnhilsuv"}
    | set("bold dim normal hide italic blink strike underline reverse level lvl".split())
)
_COLOUR_CODE = re.compile(r"#(?:[0-9a-f]{3}){1,2}|[0-9]{1,3}(?:,[0-9]{1,3},[0-9]{1,3})?")


def first_error(text: str) -> FormatError | None:
    opened: list[re.Match[str]] = []
    # What was filled in earlier may open or close a tag.
    is_whole = HOLE not in text
    for tag in _TAG.finditer(text):
        escaping, _, is_closing, name = tag.groups()
        if len(escaping) % 2 or HOLE in name:
            continue
        if is_closing and opened and name in ("", opened[-1][4]):
            opened.pop()
        elif is_closing and is_whole:
            return FormatError(*tag.span(2), "it closes no open tag")
        elif not is_closing and not _is_known(name):
            return FormatError(*tag.span(2), "no colour or style has that name")
        elif not is_closing:
            opened.append(tag)
    return FormatError(*opened[0].span(2), "it is never closed") if opened and is_whole else None


def _is_known(name: str) -> bool:
    if not name.startswith(("fg ", "bg ")):
        return name in TAGS
    colour = name[3:].lower()
    is_code = _COLOUR_CODE.fullmatch(colour) and (colour[0] == "#" or max(map(int, colour.split(","))) <= 255)
    return colour in _COLOURS or bool(is_code)

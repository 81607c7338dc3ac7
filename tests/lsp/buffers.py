"""An editor's side of positions, written from the specification and sharing nothing with the server's."""

import re

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def width(text, encoding):
    codec, unit = _CODECS[encoding]
    return len(text.encode(codec)) // unit


def position_of(text, offset, encoding):
    *above, line = re.split(r"\r\n|\r|\n", text[:offset])
    return len(above), width(line, encoding)


def offset_of(text, row, column, encoding):
    pieces = re.split(r"(\r\n|\r|\n)", text)
    if 2 * row >= len(pieces):
        return len(text)
    line = pieces[2 * row]
    taken = max(length for length in range(len(line) + 1) if width(line[:length], encoding) <= column)
    return len("".join(pieces[: 2 * row])) + taken


def offsets(text):
    """Every offset that a position can name: all but the middle of a CRLF."""
    return [offset for offset in range(len(text) + 1) if text[max(offset - 1, 0) : offset + 1] != "\r\n" or not offset]


AWKWARD = [
    "a",
    " ",
    "\t",
    "é",
    "漢",
    "😀",
    "e\u0301",
    "\n",
    "\r",
    "\r\n",
    "\f",
    "\v",
    "\x1c",
    "\x85",
    "\u2028",
    "\u2029",
]

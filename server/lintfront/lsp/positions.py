"""Columns in the three units that LSP clients count in."""

from __future__ import annotations

from enum import StrEnum


class Encoding(StrEnum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def width(self, text: str) -> int:
        """The length of `text` in this encoding's code units."""
        if text.isascii():
            return len(text)
        codec, unit_size = _CODECS[self]
        return len(text.encode(codec)) // unit_size

    def column(self, line: str, units: int) -> int:
        """How many of the line's code points fit in so many code units. The middle of a character means its start."""
        if line.isascii():
            return min(units, len(line))
        codec, unit_size = _CODECS[self]
        return len(line.encode(codec)[: units * unit_size].decode(codec, errors="ignore"))


_CODECS = {Encoding.UTF8: ("utf-8", 1), Encoding.UTF16: ("utf-16-le", 2), Encoding.UTF32: ("utf-32-le", 4)}

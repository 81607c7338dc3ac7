"""A text as the editor holds it, and the conversions between its positions and our offsets.

pygls's own documents are not used: they break lines at form feeds and U+2028, which corrupts incremental changes, and
they split the whole text again for every position.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.text import Edit, Source, Span
from lintfront.workspace import CONFIG_NAMES, RUFF_CONFIG_NAMES
from lintfront.workspace.listings import PYTHON_SUFFIXES
from lintfront.workspace.paths import real_path

_BOM = "\ufeff"
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Encoding(StrEnum):
    """The three units that clients count columns in."""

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


@dataclass(frozen=True)
class Document:
    uri: str
    version: int | None
    """None for a file that the editor has not opened."""
    buffer: Source
    encoding: Encoding
    language: str = "python"

    @classmethod
    def opened(cls, item: types.TextDocumentItem, path: Path, encoding: Encoding) -> Document:
        return cls(item.uri, item.version, Source(path, _encodable(item.text)), encoding, item.language_id)

    @property
    def path(self) -> Path:
        return self.buffer.path

    @cached_property
    def real_path(self) -> Path:
        return real_path(self.path)

    @property
    def is_config(self) -> bool:
        return self.path.name in CONFIG_NAMES or self.path.suffix in (".toml", ".yaml", ".yml")

    @property
    def is_python(self) -> bool:
        """Scripts need no suffix, and some clients send every file that the user opens."""
        is_said_to_be = self.language.startswith("python") and not (self.is_config or self.is_markdown)
        return self.path.suffix in PYTHON_SUFFIXES or is_said_to_be

    @property
    def is_markdown(self) -> bool:
        return self.path.suffix == ".md"

    @property
    def is_linted(self) -> bool:
        """Ruff has rules for its own configs too."""
        return self.is_python or self.path.name in RUFF_CONFIG_NAMES

    @cached_property
    def source(self) -> Source:
        """What is analysed, and what offsets count in: the buffer without the BOM that some clients leave in it."""
        return Source(self.path, self.buffer.text[1:], "utf-8-sig") if self._margin else self.buffer

    def changed(self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int) -> Document:
        buffer, edits = self.buffer, list[Edit]()
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangeWholeDocument):
                buffer, edits = buffer.with_text(_encodable(change.text)), []
                continue
            # Formatting comes back as hundreds of changes, last first. Those share one line index.
            last_row = max(change.range.start.line, change.range.end.line)
            if edits and last_row >= buffer.row(edits[-1].span.start):
                buffer, edits = buffer.edited(edits), []
            ends = sorted(self._offset_in(buffer, end) for end in (change.range.start, change.range.end))
            edits.append(Edit(Span(*ends), _encodable(change.text)))
        return replace(self, version=version, buffer=buffer.edited(edits))

    def offset(self, position: types.Position) -> int:
        return max(self._offset_in(self.buffer, position) - self._margin, 0)

    def span(self, range_: types.Range) -> Span:
        return Span(*sorted((self.offset(range_.start), self.offset(range_.end))))

    def position(self, offset: int) -> types.Position:
        offset += self._margin
        row, column = self.buffer.position(offset)
        return types.Position(row, self.encoding.width(self.buffer.text[offset - column : offset]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(span), text) for span, text in sorted(edits, key=lambda edit: edit.span)]

    @property
    def file_uri(self) -> str:
        return self.uri

    @property
    def parts(self) -> list[Document]:
        """The texts that the editor knows it as. Only a notebook has several."""
        return [self]

    def part_at(self, offset: int) -> Document:
        return self

    def edits_by_part(self, edits: Iterable[Edit]) -> list[tuple[Document, list[types.TextEdit]]]:
        return [(self, self.text_edits(edits))]

    def whereabouts(self, offset: int) -> str:
        """The start of a message, if its range can't say where the offset is."""
        return ""

    @property
    def _margin(self) -> int:
        return len(_BOM) if self.buffer.text.startswith(_BOM) else 0

    def _offset_in(self, buffer: Source, position: types.Position) -> int:
        line = buffer.line_span(position.line)
        return line.start + self.encoding.column(buffer[line], position.character)


def saved_text(path: Path) -> str | None:
    with suppress(LintfrontError):
        return Source.read(path).text
    return None


def _encodable(text: str) -> str:
    """JSON can carry half a surrogate pair, which no codec takes. U+FFFD is as wide in all three encodings."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)

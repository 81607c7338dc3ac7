"""Which of the repository's text files hold a word. Only the words are kept, and a file is read again if it changes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from stat import S_ISREG

from lintfront.errors import LintfrontError
from lintfront.index.disk import Stamp, stamp
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled

STAR_IMPORT = "*"
"""It counts as a word of the files that have one."""

_STAR_IMPORT = re.compile(r"import[\s\\]*\*")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))
_MOST_BYTES = 2_000_000
"""A larger file that isn't Python is data."""


@lru_cache(maxsize=64)
def words_of(text: str) -> bytes:
    """Each once, between spaces."""
    words = set(text.encode(errors="replace").translate(_SPACED).split())
    return b" ".join([b"", *words, STAR_IMPORT.encode() if _STAR_IMPORT.search(text) else b"", b""])


def holders(word: str, files: Iterable[tuple[Path, bytes]]) -> frozenset[Path]:
    spaced = f" {word} ".encode(errors="replace")
    return frozenset(path for path, words in files if spaced in words)


def other_text(path: Path) -> str:
    """Of a file that isn't Python. Empty if it isn't text either."""
    seen = stamp(path)
    with suppress(OSError):
        data = path.read_bytes() if seen and S_ISREG(seen[0]) and seen[1] <= _MOST_BYTES else b""
        return "" if b"\0" in data else data.decode(errors="replace")
    return ""


class SavedWords:
    def __init__(self) -> None:
        self._read: dict[Path, tuple[Stamp | None, bytes]] = {}

    def now(self, code: Iterable[Path], others: Iterable[Path]) -> dict[Path, tuple[Stamp | None, bytes]]:
        """For each file, a stamp that differs once it has changed, and its words."""
        found = {}
        for path, is_code in (dict.fromkeys(others, False) | dict.fromkeys(code, True)).items():
            seen = stamp(path)
            if (known := self._read.get(path)) is None or known[0] != seen:
                raise_if_cancelled()
                text = ""
                with suppress(LintfrontError):
                    text = Source.read(path).text if is_code else other_text(path)
                known = self._read[path] = seen, words_of.__wrapped__(text)
            found[path] = known
        return found

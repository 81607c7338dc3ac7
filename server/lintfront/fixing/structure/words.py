"""The words and references in any kind of text: code, configs, scripts and manuals."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from stat import S_ISREG

from lintfront.errors import LintfrontError
from lintfront.fixing.structure.nodes import Dotted
from lintfront.index.disk import Stamp, stamp
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled

SavedWords = dict[Path, tuple[Stamp | None, bytes]]
STAR_IMPORT = "*"
"""It counts as a word of the files that have one."""

_STAR_IMPORT = re.compile(r"import[\s\\]*\*")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256))
_DOTTED = re.compile(r"\b[^\W\d]\w*+(?:(?:\.py)?(?:[./]|::?| : |\#)[^\W\d]\w*+)+")
_FROM_IMPORT = re.compile(r"from +([\w.]+) +import +(\([^()]*\)|(?:[\w, ]|\\\r?\n)+)")
_SETTING = re.compile(r"""(?m)^[ \t-]*["']?[\w-]+["']? *[=:] *["']?([\w./]+)["']?,? *\r?$""")
# These suffixes are also modules that are often imported.
_FILE_NAME = re.compile(r"[\w/]+\.(?:json|csv|xml|html|yaml|toml)")
_SEPARATOR = re.compile(r"\.py(?=[:#])|\W")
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
        text = data.decode(json.detect_encoding(data), errors="replace")  # PowerShell writes UTF-16.
        return "" if "\0" in text else text
    return ""


def mentions(text: str) -> set[Dotted]:
    """Each name with the two parts before it, such as `("", "wsgi", "app")` for `wsgi:app`."""
    references = set(_DOTTED.findall(text))
    for module, names in _FROM_IMPORT.findall(text):
        references.update(f"{module}:{name}" for name in re.findall(r"\w+", names))
    # As uWSGI's `module = wsgi` beside `callable = app`.
    references.update(":".join(each) for pair in pairwise(_SETTING.findall(text)) for each in (pair, pair[::-1]))
    split = (("", *filter(None, _SEPARATOR.split(each))) for each in references if not _FILE_NAME.fullmatch(each))
    return {parts[start : start + 3] for parts in split for start in range(len(parts) - 2)}


def update_words(known: SavedWords, code: Iterable[Path], others: Iterable[Path]) -> SavedWords:
    """Of these files as they are now. Only those that have changed are read, and `known` is brought up to date."""
    paths = dict.fromkeys(others, False) | dict.fromkeys(code, True)
    for path, is_code in paths.items():
        seen, text = stamp(path), ""
        if path not in known or known[path][0] != seen:
            raise_if_cancelled()
            with suppress(LintfrontError):
                text = Source.read(path).text if is_code else other_text(path)
            known[path] = seen, words_of.__wrapped__(text)
    return {path: known[path] for path in paths}

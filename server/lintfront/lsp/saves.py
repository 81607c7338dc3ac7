"""What the editor saves. The protocol doesn't tell a request made on save from one made by hand."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from lintfront.lsp.documents import Document, saved_text
from lintfront.lsp.files import EditorFiles
from lintfront.text import Source

_SAVE_SECONDS = 1.5
"""How long after its last request an editor may take to finish a save."""


class Saves:
    def __init__(self) -> None:
        self._counts = Counter[Path]()
        self.under_way: set[Path] = set()
        """The files whose save the editor has announced. That may take any time."""
        self._migrated: dict[Path, set[int]] = {}
        """The texts of each file before and after its migration, until another text is saved."""
        self.had_bom: dict[Path, str] = {}
        """The text that each file had before a migration took its byte order mark, for just as long."""
        self._from_hooks: dict[Path, int] = {}
        """The text that hooks have made of each file, until its next save."""

    def record(self, document: Document) -> None:
        self._counts[document.path] += 1
        self.under_way.discard(document.path)
        if not self.is_from_migration(document):
            self._migrated.pop(document.path, None)
            self.had_bom.pop(document.path, None)

    async def follows(self, document: Document) -> bool:
        """Whether the request that was just answered turns out to be part of a save."""
        before = self._counts[document.path]
        await asyncio.sleep(_SAVE_SECONDS)
        return document.path in self.under_way or self._counts[document.path] != before

    def migrating(self, path: Path, texts: Iterable[str]) -> None:
        self._migrated.setdefault(path, set()).update(map(_fingerprint, texts))

    def is_from_migration(self, document: Document) -> bool:
        texts = self._migrated.get(document.path)
        return texts is not None and _fingerprint(document.source.text) in texts

    def expect_hook_edit(self, path: Path, text: str) -> None:
        self._from_hooks[path] = _fingerprint(text)

    def take_hook_edit(self, document: Document) -> bool:
        """Whether this save is the one that writes the hooks' edit."""
        return self._from_hooks.pop(document.path, None) == _fingerprint(document.source.text)

    def must_keep(self, document: Document) -> bool:
        """Whether the next save writes a migration, its undoing or the hooks' edit, and so must not fix or format."""
        if self._from_hooks.get(document.path) == _fingerprint(document.source.text):
            return True
        return self.is_from_migration(document) and not is_on_disk(document.source)


def is_on_disk(source: Source) -> bool:
    return (text := saved_text(source.path)) is not None and _fingerprint(text) == _fingerprint(source.text)


async def wait_for_changes(files: EditorFiles, edited: Sequence[Document]) -> None:
    """After an edit of ours. An editor may answer it before it sends the new texts."""
    deadline = time.monotonic() + _SAVE_SECONDS
    while any(map(files.is_current, edited)) and time.monotonic() < deadline:
        await asyncio.sleep(0.02)


def _fingerprint(text: str) -> int:
    """Editors even out line ends, and some add the last one."""
    return hash(tuple(text.splitlines()))

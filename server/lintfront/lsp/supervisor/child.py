"""The supervised process. After a crash it announces each file that it parses, so that the next crash names one."""

from __future__ import annotations

import gc
import json
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lintfront.text import Source

ANNOUNCEMENT = b"lintfront parses: "
"""Starts a line on stderr. The rest is JSON: a path and a checksum of its text, or null when the parser is done."""
HEAPS = "MALLOC_ARENA_MAX"
"""Without a limit, glibc keeps a heap for each thread, which adds a tenth to the memory."""
_MOST_CRASHES_PER_FILE = 3
_YOUNG_COLLECTIONS_PER_FULL_ONE = 100


def main(crashes: str) -> None:
    """`crashes` is JSON: for each earlier crash, the announcement that came last."""
    os.environ.pop(HEAPS, None)
    # Loading the protocol's types leaves 10 MB of garbage, which one collection finds sooner than many.
    gc.disable()
    import_module("lsprotocol.types")
    gc.collect()
    from lintfront.lsp.server import serve
    from lintfront.workspace import guard_parsers

    if earlier := json.loads(crashes):
        guard_parsers(partial(_announcing, list(filter(None, earlier))))
    # What is loaded is not looked through again: that would stall a keystroke for several times its usual cost.
    gc.freeze()
    gc.enable()
    # With the usual threshold, reading the project brings on a full collection during the first keystrokes.
    gc.set_threshold(*gc.get_threshold()[:2], _YOUNG_COLLECTIONS_PER_FULL_ONE)
    serve()


@contextmanager
def _announcing(culprits: Sequence[Sequence[object]], source: Source) -> Iterator[bool]:
    """Gives False for a text that has crashed a parser, and for a file that keeps doing so as it is edited."""
    checksum = zlib.crc32(source.text.encode(errors="replace"))
    crashed_on = [crashed for path, crashed in culprits if path == str(source.path)]
    _announce([str(source.path), checksum])
    try:
        yield checksum not in crashed_on and len(crashed_on) < _MOST_CRASHES_PER_FILE
    finally:
        _announce(None)


def _announce(what: object) -> None:
    os.write(2, b"%b%b\n" % (ANNOUNCEMENT, json.dumps(what).encode()))

"""Python's own parser, for code that is only read."""

from __future__ import annotations

import ast
import warnings
from threading import Lock

_PARSED_NAME = "<lintfront>"

# Such as "invalid escape sequence", about code that we only parse.
warnings.filterwarnings("ignore", module=_PARSED_NAME)

# Before Python 3.11.8, two threads that parse at once can raise SystemError.
_parsing = Lock()


def syntax_tree(code: str) -> ast.Module | None:
    """None for code that is broken, or newer than this Python."""
    try:
        with _parsing:
            return ast.parse(code, _PARSED_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None

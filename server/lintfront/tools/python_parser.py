"""Python's own parser, for code that is only read."""

from __future__ import annotations

import ast
import warnings

_PARSED_NAME = "<lintfront>"

# Such as "invalid escape sequence", about code that we only parse.
warnings.filterwarnings("ignore", module=_PARSED_NAME)


def syntax_tree(code: str) -> ast.Module | None:
    """None for code that is broken, or newer than this Python."""
    try:
        return ast.parse(code, _PARSED_NAME)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None

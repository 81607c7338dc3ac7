"""IPython's additions to a cell: magics, shell lines and help. No Python parser takes them, so they are blanked out."""

from __future__ import annotations

import keyword
import re

_WITH_PYTHON_BODY = {"capture", "debug", "ipytest", "prun", "pypy", "python", "python3", "time", "timeit"}
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*%%(\w*)")
_NAME = rf"(?!(?:{'|'.join([*keyword.kwlist, *keyword.softkwlist])}|type|lazy)\b)[^\W\d]\w*"
_MAGIC = re.compile(
    rf"""(?:[ \t]*[\w., \t]+=)?[ \t]*  # It may be assigned.
    ( (?: [%!?] | (?<![^\n])[/,;] | [\w.*\[\]]+\?\??(?=[ \t]*\r?$) | {_NAME}[ ]+{_NAME} )  # The last is `pip install`.
      (?:\\\r?\n|[^\r\n])* )""",
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r"""\#[^\n]* | ('''|\"\"\")(?:\\.|[^\\])*?(?:\1|\Z) | (['"])(?:\\.|[^\\\n])*?\2 | \\\r?\n | [][(){}\n]""",
    re.VERBOSE | re.DOTALL,
)
_NOT_A_LINE_END = re.compile(r"[^\r\n]")


def without_magics(cell: str) -> str:
    """Python of the same length. A name stands for each magic, which may be all that a block or an assignment has."""
    if (whole := _CELL_MAGIC.match(cell)) and whole[1] not in _WITH_PYTHON_BODY:
        return _NOT_A_LINE_END.sub(" ", cell)
    pieces, done, start = [], 0, 0
    while start < len(cell):
        if magic := _MAGIC.match(cell, start):
            pieces += [cell[done : magic.start(1)], "_", _NOT_A_LINE_END.sub(" ", magic[1][1:])]
            start = done = magic.end()
        start = _next_statement(cell, start)
    return "".join([*pieces, cell[done:]])


def _next_statement(cell: str, start: int) -> int:
    """Inside brackets or a string, a line can begin with `%` or `!=` and be Python."""
    depth = 0
    for token in _TOKEN.finditer(cell, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(cell)

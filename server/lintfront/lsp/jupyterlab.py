"""JupyterLab's virtual documents: a notebook's code cells as one Python text, under a folder of JupyterLab's own."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.documents import Document
from lintfront.notebook import NOTEBOOK
from lintfront.text import Source

_GAP = re.compile(r"(?m)^(.+)(\n{3,})(?=(\S.*))")
"""Two blank lines, with the lines around them. They part the cells, but a cell may hold them too."""
# JupyterLab writes each magic as Python. Ruff, which reads the notebook, gets the magic.
_CELL_MAGIC = re.compile(r'(?s)get_ipython\(\)\.run_cell_magic\("(\S+)", "([^\n]*?)", """(.*)"""\)')
_MAGICS = {
    re.compile(r'(?s)\A# START_CELL_MAGIC\("(\S+)", "([^\n]*)"\)(.*)\n# END_CELL_MAGIC\Z'): r"%%\1\2\3",
    re.compile(r"""get_ipython\(\)\.run_line_magic\(["'](\S+)["'], +["'] ?(.*)["']\)"""): r"%\1 \2",
    re.compile(r'get_ipython\(\)\.getoutput\("(.*)"\)'): r"!\1",
}


def notebook_behind(path: Path) -> Path | None:
    """The notebook that a virtual document stands for."""
    folder = os.environ.get("JP_LSP_VIRTUAL_DIR") or ".virtual_documents"
    shadow = next((each for each in path.parents if each.match(folder)), None) if path.suffix == NOTEBOOK else None
    return shadow and shadow.parents[len(Path(folder).parts) - 1] / path.relative_to(shadow)


@dataclass(frozen=True)
class VirtualNotebook(Document):
    """It has the notebook's path, so it is checked as CI checks the notebook."""

    @cached_property
    def source(self) -> Source:
        return Source.of_cells(self.path, (code for _, code in self._cells))

    def offset(self, position: types.Position) -> int:
        index = max(bisect_right(self._cells, position.line, key=lambda cell: cell[0]) - 1, 0)
        row, column = self.buffer.position(super().offset(position))
        return self.source.cell_offset(index + 1, max(row - self._cells[index][0], 0), column)

    def position(self, offset: int) -> types.Position:
        cell, (row, column) = self.source.cell_at(offset), self.source.cell_position(offset)
        assert cell
        return super().position(self.buffer.offset(max(self._cells[cell.number - 1][0] + row, 0), column))

    @cached_property
    def _cells(self) -> list[tuple[int, str]]:
        """Each with the row of the document where it starts."""
        cells = []
        for start, end in self._cell_bounds():
            row, code = self.buffer.position(start).row, self.buffer.text[start:end].rstrip("\n")
            if magic := _CELL_MAGIC.fullmatch(code):
                row, code = row - 1, magic.expand(r"%%\1\2\n\3").replace(r"\"\"\"", '"""')
            for written, typed in _MAGICS.items():
                code = written.sub(typed, code)
            cells.append((row, code))
        return cells

    def _cell_bounds(self) -> Iterator[tuple[int, int]]:
        """A gap ends a cell, unless it is in a string or the saved notebook has it inside one."""
        text, saved = self.buffer.text, ""
        start = len(text) - len(text.lstrip("\n"))  # A cell of markup leaves only its gap.
        with suppress(LintfrontError):  # It may never have been saved.
            saved = Source.read(self.path).text
        for gap in _GAP.finditer(text):
            is_in_string = any(text.count(quotes, start, gap.end()) % 2 for quotes in ('"""', "'''"))
            if not is_in_string and "".join(gap.groups()) not in saved:
                yield start, gap.end(1)
                start = gap.end()
        yield start, len(text)

"""Notebooks as documents. One is checked as a single text, while the editor knows each cell as a text of its own."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lsprotocol import types

from lintfront.errors import LintfrontError
from lintfront.lsp.documents import Document, Encoding, saved_text
from lintfront.notebook import NOTEBOOK
from lintfront.text import Edit, Source, Span, minimal_edits

_GAP = re.compile(r"(?m)^(.+)(\n{3,})(?=(\S.*))")
"""Two blank lines, with the lines around them. They part JupyterLab's cells, but a cell may hold them too."""
# JupyterLab writes each magic as Python. Ruff, which reads the notebook, gets the magic.
_CELL_MAGIC = re.compile(r'(?s)get_ipython\(\)\.run_cell_magic\("(\S+)", "([^\n]*?)", """(.*)"""\)')
_MAGICS = {
    re.compile(r'(?s)\A# START_CELL_MAGIC\("(\S+)", "([^\n]*)"\)(.*)\n# END_CELL_MAGIC\Z'): r"%%\1\2\3",
    re.compile(r"""get_ipython\(\)\.run_line_magic\(["'](\S+)["'], +["'] ?(.*)["']\)"""): r"%\1 \2",
    re.compile(r'get_ipython\(\)\.getoutput\("(.*)"\)'): r"!\1",
}


@dataclass(frozen=True)
class OpenNotebook(Document):
    """Its `uri` is the notebook's, or that of the cell that a request is about."""

    listed: tuple[Document | None, ...] = ()
    """The editor's array of cells. Those whose text it hasn't sent are None."""
    markup: frozenset[str] = frozenset()
    """The URIs of those that aren't code."""
    notebook_uri: str = ""

    @classmethod
    def opened_from(cls, params: types.DidOpenNotebookDocumentParams, path: Path, encoding: Encoding) -> OpenNotebook:
        uri = params.notebook_document.uri
        empty = cls(uri, -1, Source(path, ""), encoding, notebook_uri=uri)
        cells = params.notebook_document.cells
        return empty._with_cells(empty._cells(cells, params.cell_text_documents), described=cells)

    def after(self, change: types.NotebookDocumentCellChanges) -> OpenNotebook:
        listed, described = list(self.listed), list(change.data or [])
        if structure := change.structure:
            start, end = structure.array.start, structure.array.start + structure.array.delete_count
            listed[start:end] = self._cells(structure.array.cells or [], structure.did_open or [])
            described[:0] = structure.array.cells or []
        for content in change.text_content or []:
            for index, cell in enumerate(listed):
                if cell and cell.uri == content.document.uri:
                    listed[index] = cell.changed(content.changes, content.document.version)
        return self._with_cells(listed, described)

    @property
    def file_uri(self) -> str:
        return self.notebook_uri

    @property
    def parts(self) -> list[Document]:
        return [cell for cell in self.listed if cell and cell.uri not in self.markup and cell.is_python]

    def part_at(self, offset: int) -> Document:
        return self._locate(offset)[0]

    def offset(self, position: types.Position) -> int:
        for part, cell in zip(self.parts, self.source.cells, strict=False):
            if part.uri == self.uri:
                return cell.span.start + part.offset(position)
        return 0

    def position(self, offset: int) -> types.Position:
        return self.range(Span(offset, offset)).start

    def range(self, span: Span) -> types.Range:
        part, start = self._locate(span.start)
        return part.range(Span(*(min(offset - start, len(part.source.text)) for offset in span)))

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        """Those in the cell that the request is about."""
        return next((own for part, own in self.edits_by_part(edits) if part.uri == self.uri), [])

    def edits_by_part(self, edits: Iterable[Edit]) -> list[tuple[Document, list[types.TextEdit]]]:
        new = self.source.edited(edits)
        if len(new.cells) != len(self.source.cells):
            raise LintfrontError(f"{self.path.name} was left as it is: the edit would join or split its cells.")
        changes = (
            (part, minimal_edits(part.source.text, new[cell.span]))
            for part, cell in zip(self.parts, new.cells, strict=False)
        )
        return [(part, part.text_edits(own)) for part, own in changes if own]

    def _locate(self, offset: int) -> tuple[Document, int]:
        """The cell that holds the offset, and where it starts."""
        if self.parts and (cell := self.source.cell_at(offset)):
            return self.parts[min(cell.number, len(self.parts)) - 1], cell.span.start
        return Document(self.uri, self.version, self.buffer, self.encoding), 0

    def _cells(
        self, cells: Sequence[types.NotebookCell], opened: Sequence[types.TextDocumentItem]
    ) -> list[Document | None]:
        """A cell that was only moved is not opened again."""
        known = {cell.uri: cell for cell in self.listed if cell}
        known |= {item.uri: Document.opened(item, self.path.with_name("cell"), self.encoding) for item in opened}
        return [known.get(cell.document) for cell in cells]

    def _with_cells(self, listed: Sequence[Document | None], described: Sequence[types.NotebookCell]) -> OpenNotebook:
        is_code = {cell.document: cell.kind == types.NotebookCellKind.Code for cell in described}
        markup = frozenset(uri for uri in {*self.markup, *is_code} if not is_code.get(uri))
        new = replace(self, listed=tuple(listed), markup=markup)
        buffer = Source.of_cells(self.path, [cell.source.text for cell in new.parts])
        # The editor's own number for the notebook doesn't rise when a cell's text changes.
        return replace(new, version=(self.version or 0) + 1, buffer=buffer)


@dataclass(frozen=True)
class ClosedNotebook(Document):
    """Its cells have no URIs until it is opened. To the editor it is a file of JSON."""

    def range(self, span: Span) -> types.Range:
        return types.Range(types.Position(0, 0), types.Position(0, 0))

    def whereabouts(self, offset: int) -> str:
        cell = self.source.cell_at(offset) if self.source.notebook else None
        return f"Cell {cell.number}, line {self.source.cell_position(offset).row + 1}: " if cell else ""

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        old, new = self.source.saved_text, self.source.edited(edits).saved_text
        as_json = Document(self.uri, None, Source(self.path.with_suffix(".json"), old), self.encoding)
        return as_json.text_edits(minimal_edits(old, new))


def notebook_behind(path: Path) -> Path | None:
    """The notebook that one of JupyterLab's virtual documents stands for."""
    folder = os.environ.get("JP_LSP_VIRTUAL_DIR") or ".virtual_documents"
    shadow = next((each for each in path.parents if each.match(folder)), None) if path.suffix == NOTEBOOK else None
    return shadow and shadow.parents[len(Path(folder).parts) - 1] / path.relative_to(shadow)


@dataclass(frozen=True)
class VirtualNotebook(Document):
    """JupyterLab's form: the code cells as one Python text, under a folder of JupyterLab's own.

    It has the notebook's path, so it is checked as CI checks the notebook.
    """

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
            row, code = self.buffer.row(start), self.buffer.text[start:end].rstrip("\n")
            if magic := _CELL_MAGIC.fullmatch(code):
                row, code = row - 1, magic.expand(r"%%\1\2\n\3").replace(r"\"\"\"", '"""')
            for written, typed in _MAGICS.items():
                code = written.sub(typed, code)
            cells.append((row, code))
        return cells

    def _cell_bounds(self) -> Iterator[tuple[int, int]]:
        """A gap ends a cell, unless it is in a string or the saved notebook has it inside one."""
        text, saved = self.buffer.text, saved_text(self.path) or ""  # It may never have been saved.
        start = len(text) - len(text.lstrip("\n"))  # A cell of markup leaves only its gap.
        for gap in _GAP.finditer(text):
            is_in_string = any(text.count(quotes, start, gap.end()) % 2 for quotes in ('"""', "'''"))
            if not is_in_string and "".join(gap.groups()) not in saved:
                yield start, gap.end(1)
                start = gap.end()
        yield start, len(text)

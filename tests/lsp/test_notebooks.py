"""Notebook synchronisation. The editor knows each cell by a URI of its own."""

from dataclasses import dataclass
from itertools import count

import pytest
from lsprotocol import types

from tests.lsp.editor import Buffer, eventually
from tests.lsp.samples import LOGGER
from tests.notebooks import markdown, notebook

pytestmark = pytest.mark.asyncio(loop_scope="session")

BUG = '%time x = 1\n!ls\nlogger.info("größe 🙂:", 3)'
FIXED = BUG.replace(':"', ': %s"')


class OpenedNotebook:
    def __init__(self, editor, path, *texts):
        path.write_text(notebook(markdown("# Title"), *texts))
        self.editor, self.uri, self._numbers = editor, path.as_uri(), count()
        self.cells = [self._new_cell(text) for text in texts]
        document = types.NotebookDocument(self.uri, "jupyter-notebook", 0, [cell.listing for cell in self.cells])
        params = types.DidOpenNotebookDocumentParams(document, [cell.item for cell in self.cells])
        editor.client.notebook_document_did_open(params)

    @property
    def texts(self):
        return [cell.text for cell in self.cells]

    def splice(self, start, deleted, *cells):
        """A string is a new cell."""
        listed = [self._new_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        opened = [cell.item for cell in listed if cell not in self.cells]
        self.cells[start : start + deleted] = listed
        array = types.NotebookCellArrayChange(start, deleted, [cell.listing for cell in listed])
        self.change(structure=types.NotebookDocumentCellChangeStructure(array, opened))

    def change(self, **changes):
        event = types.NotebookDocumentChangeEvent(cells=types.NotebookDocumentCellChanges(**changes))
        identifier = types.VersionedNotebookDocumentIdentifier(version=0, uri=self.uri)
        self.editor.client.notebook_document_did_change(types.DidChangeNotebookDocumentParams(identifier, event))

    def close(self):
        params = types.DidCloseNotebookDocumentParams(types.NotebookDocumentIdentifier(self.uri), [])
        self.editor.client.notebook_document_did_close(params)

    def _new_cell(self, text):
        uri = f"{self.uri.replace('file:', 'vscode-notebook-cell:')}#{next(self._numbers)}"
        self.editor.buffers[uri] = CellBuffer(self.editor, uri, text, notebook=self)
        return self.editor.buffers[uri]


@dataclass
class CellBuffer(Buffer):
    notebook: OpenedNotebook = None

    @property
    def listing(self):
        return types.NotebookCell(types.NotebookCellKind.Code, self.uri)

    @property
    def item(self):
        return types.TextDocumentItem(self.uri, "python", self.version, self.text)

    def send(self, identifier, changes):
        self.notebook.change(text_content=[types.NotebookDocumentCellContentChanges(identifier, changes)])

    def close(self):
        del self.editor.buffers[self.uri]
        self.notebook.close()


async def test_a_logger_from_an_earlier_cell_is_known_and_a_fix_changes_only_its_cell(editor, root):
    book = OpenedNotebook(editor, root / "a.ipynb", LOGGER, BUG)
    setup, bug = book.cells
    await setup.shows()
    found = (await bug.shows("LF002"))["LF002"]
    assert bug[found.range] == "3"
    assert "stdlib logger" in (await bug.hover("info")).contents.value
    await bug.fix(found)
    assert book.texts == [LOGGER, FIXED]
    await bug.shows()
    assert await bug.highlighted("%s") == ["%s", "3"]
    assert (await eventually(lambda: editor.statuses.get(book.uri))).lint == "migrated"


async def test_findings_follow_cells_that_are_added_moved_and_deleted(editor, root):
    book = OpenedNotebook(editor, root / "a.ipynb", "print(name)")
    (user,) = book.cells
    await user.shows("F821")
    book.splice(0, 0, "name = 1")
    await user.shows()
    book.splice(0, 2, *book.cells[::-1])
    await user.shows("F821")
    book.splice(0, 2)
    await eventually(lambda: not editor.client.diagnostics[user.uri])
    book.splice(0, 0, "import os")
    await book.cells[0].shows("F401")
    book.close()
    await eventually(lambda: not editor.client.diagnostics[book.cells[0].uri])
    assert not editor.messages


@pytest.mark.parametrize("kind", ["source.fixAll", "notebook.source.fixAll"])
async def test_fix_all_takes_the_notebook_and_formatting_one_cell(editor, root, kind):
    book = OpenedNotebook(editor, root / "a.ipynb", "import os\nimport sys", "a=sys, f'b'", "", "c=1")
    (action,) = (await book.cells[0].actions("", only=[kind])).values()
    assert action.kind == f"{kind}.lintfront"
    await editor.run(action)
    assert book.texts == ["import sys", "a=sys, 'b'", "", "c=1"]
    book.cells[1].apply(await book.cells[1].format())
    assert book.texts == ["import sys", 'a = sys, "b"', "", "c=1"]


async def test_a_batch_migrates_an_open_notebook_by_cell_and_a_closed_one_in_its_json(editor, root):
    (root / "old/closed.ipynb").write_text(notebook(markdown("é"), "x=1"))
    book = OpenedNotebook(editor, root / "old/open.ipynb", "import os\ny=2", "z = 3")
    await book.cells[0].shows("LF301")
    await editor.execute("lintfront.applyMigrateBatch", {"uri": book.cells[1].uri})
    assert book.texts == ["y = 2", "z = 3"]
    assert editor.buffers[(root / "old/closed.ipynb").as_uri()].text == notebook(markdown("é"), "x = 1")


async def test_a_closed_notebooks_findings_name_their_cell_until_it_is_opened(start, root):
    path = root / "a.ipynb"
    path.write_text(notebook(markdown("# Title"), LOGGER, BUG))
    editor = await start(root)
    await editor.execute("lintfront.runWorkspaceCheck")
    (found,) = editor.client.diagnostics[path.as_uri()]
    assert found.message.startswith("Cell 3, line 3: ")
    await OpenedNotebook(editor, path, LOGGER, BUG).cells[1].shows("LF002")
    assert not editor.codes(path)


async def test_a_cell_has_findings_only_while_it_is_code(editor, root):
    opened = OpenedNotebook(editor, root / "a.ipynb", "import os")
    (cell,) = opened.cells
    await cell.shows("F401")
    opened.change(data=[types.NotebookCell(types.NotebookCellKind.Markup, cell.uri)])
    await eventually(lambda: not editor.client.diagnostics[cell.uri])
    cell.replace("import os", "print(missing)")
    opened.change(data=[cell.listing])
    await cell.shows("F821")


async def test_a_hover_counts_lines_as_the_cells_do(editor, root):
    _, _, cell = OpenedNotebook(editor, root / "a.ipynb", "x = 1\ny = 2", LOGGER, 'logger.info("done")').cells
    assert (await cell.hover("info")).contents.value.endswith("a.ipynb, code cell 2, line 3")

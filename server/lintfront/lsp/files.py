"""The folders and documents that the editor has open, and its names for files."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types
from pygls.uris import to_fs_path

from lintfront.lsp.client import Client
from lintfront.lsp.documents import Document
from lintfront.lsp.notebooks import ClosedNotebook, OpenNotebook, VirtualNotebook, notebook_behind
from lintfront.notebook import NOTEBOOK
from lintfront.text import Source
from lintfront.workspace.paths import real_path

# `untitled:` with a path is a file that an editor was asked to create and has not saved yet.
# On Windows, `localhost` without a drive is the server of a share.
_LOCALHOST = "file://localhost" + ("(?=/[a-z](?::|%3A))" if sys.platform == "win32" else "")
_LOCAL_PREFIX = re.compile(rf"^(?:{_LOCALHOST}|untitled:(?://)?)(?=/)", re.IGNORECASE)


def file_path(uri: str) -> Path | None:
    """The same path for every spelling of a URI: `file:///C:/a b.py` and `file:///c%3A/a%20b.py` are one file."""
    spelled = to_fs_path(_LOCAL_PREFIX.sub("file://", uri))
    if not spelled:
        return None
    path = Path(spelled)
    return path if path.is_absolute() else Path("/", path).absolute()


def untitled_path(uri: str, folder: Path) -> Path:
    """Where a buffer that has no file counts as being. No import can name it, so it never hides a real module."""
    return folder / "unsaved-{}.py".format(re.sub(r"\W+", "-", unquote(uri)).strip("-")[-100:])


class EditorFiles:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._open: dict[Path, Document] = {}
        self._untitled: dict[str, Path] = {}
        """Where each document counts as being, if its URI names no file of the project."""
        self.folders: list[Path] = []

    def __iter__(self) -> Iterator[Document]:
        return iter(list(self._open.values()))

    @property
    def home(self) -> Path:
        """The folder for whatever names none: untitled buffers, and relative paths in settings."""
        return self.folders[0] if self.folders else Path.cwd()

    def open(self, item: types.TextDocumentItem) -> Document:
        kind = Document
        path = file_path(item.uri) or self._untitled.setdefault(item.uri, untitled_path(item.uri, self.home))
        if notebook := notebook_behind(path):
            kind, path = VirtualNotebook, self._untitled.setdefault(item.uri, notebook)
        self._open[path] = kind.opened(item, path, self._client.can.encoding)
        return self._open[path]

    def change(self, params: types.DidChangeTextDocumentParams) -> Document | None:
        if (old := self.get(params.text_document.uri)) is None or isinstance(old, OpenNotebook):
            return None
        self._open[old.path] = old.changed(params.content_changes, params.text_document.version)
        return self._open[old.path]

    def open_notebook(self, params: types.DidOpenNotebookDocumentParams) -> Document:
        uri = params.notebook_document.uri
        path = file_path(uri)
        if path is None or path.suffix != NOTEBOOK:
            path = self._untitled[uri] = untitled_path(uri, self.home).with_suffix(NOTEBOOK)
        self._open[path] = OpenNotebook.opened_from(params, path, self._client.can.encoding)
        return self._open[path]

    def change_notebook(self, params: types.DidChangeNotebookDocumentParams) -> Document | None:
        """None also if only outputs or metadata have changed."""
        old, cells = self.get(params.notebook_document.uri), params.change.cells
        if not isinstance(old, OpenNotebook) or not cells:
            return None
        new = old.after(cells)
        if not (cells.structure or cells.text_content or new.markup != old.markup):
            return None
        self._open[old.path] = new
        return new

    def close(self, uri: str) -> Document | None:
        if document := self.get(uri):
            del self._open[document.path]
            self._untitled.pop(uri, None)
        return document

    def get(self, uri: str) -> Document | None:
        """A cell's URI gives its notebook."""
        if (path := self._untitled.get(uri) or file_path(uri)) and path in self._open:
            return self._open[path]
        notebooks = (document for document in self if isinstance(document, OpenNotebook))
        return next((replace(each, uri=uri) for each in notebooks if any(x.uri == uri for x in each.parts)), None)

    def at(self, path: Path) -> Document | None:
        return self._open.get(path)

    def is_current(self, document: Document) -> bool:
        current = self._open.get(document.path)
        return current is not None and current.buffer is document.buffer and current.version == document.version

    def is_untitled(self, document: Document) -> bool:
        return document.file_uri in self._untitled

    def opened_as(self, path: Path) -> Document | None:
        """The open document for a file, through whichever symbolic link it was opened."""
        real = real_path(path)
        return self.at(path) or next((document for document in self if document.real_path == real), None)

    def editor_path(self, path: Path) -> Path:
        """The path as the editor would spell it: under its folder, even if that is a symbolic link."""
        if any(map(path.is_relative_to, self.folders)):
            return path
        links = ((folder, real_path(folder)) for folder in self.folders)
        return next((link / path.relative_to(real) for link, real in links if path.is_relative_to(real)), path)

    def read(self, path: Path) -> Document:
        """The open document, or else what is on disk."""
        return self.opened_as(path) or self.closed(Source.read(path))

    def closed(self, source: Source) -> Document:
        path = self.editor_path(source.path)
        kind = ClosedNotebook if source.is_notebook else Document
        return kind(path.as_uri(), None, replace(source, path=path), self._client.can.encoding)

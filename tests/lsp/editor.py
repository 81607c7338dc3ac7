"""An editor for tests: pytest-lsp's client, with buffers that it really edits."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.protocol import default_converter
from pytest_lsp import ClientServerConfig, LanguageClient
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from tests.lsp.buffers import offset_of, position_of
from tests.lsp.wire import PATIENCE, SERVER

CAPABLE = {
    "general": {"positionEncodings": ["utf-16"]},
    "textDocument": {
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor", "source"]}},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
        "hover": {"contentFormat": ["markdown"]},
        "publishDiagnostics": {
            "codeDescriptionSupport": True,
            "relatedInformation": True,
            "tagSupport": {"valueSet": [1, 2]},
        },
    },
    "window": {"workDoneProgress": True},
    "workspace": {
        "applyEdit": True,
        "configuration": True,
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "inlayHint": {"refreshSupport": True},
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]},
    },
    "experimental": {"lintfrontStatus": True},
}

SAVING = CAPABLE | {"experimental": {"lintfrontSavesMigrations": True}}


async def eventually(condition):
    """The condition's first true value."""
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value


def converter():
    """lsprotocol takes any action that has a command for a bare command."""
    fixed = default_converter()
    fixed.register_structure_hook(
        types.Command | types.CodeAction,
        lambda item, _: fixed.structure(item, types.CodeAction if "kind" in item else types.Command),
    )
    return fixed


class Editor:
    @classmethod
    async def start(cls, *folders, capabilities=CAPABLE, settings=None, options=None):
        editor = cls()
        editor.client = await ClientServerConfig(SERVER, client_factory=editor._make_client).start()
        editor.client.set_configuration(settings, section="lintfront")
        if isinstance(capabilities, dict):
            capabilities = get_converter().structure(capabilities, types.ClientCapabilities)
        params = types.InitializeParams(
            capabilities=capabilities,
            workspace_folders=[types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in folders],
            initialization_options=options,
        )
        editor.encoding = (await editor.client.initialize_session(params)).capabilities.position_encoding
        return editor

    def __init__(self):
        self.buffers = {}
        self.published = []
        self.statuses = {}
        self.workspace_edits = []
        self.hint_refreshes = []
        self.unsavable = set()

    @property
    def messages(self):
        return [shown.message for shown in self.client.messages]

    async def stop(self):
        await self.client.shutdown_session()
        await self.client.stop()

    def open(self, where, text=None, language="python"):
        """`where` is a path or a URI. The text is the file's, unless given."""
        uri = where.as_uri() if isinstance(where, Path) else where
        text = where.read_bytes().decode() if text is None else text
        self.buffers[uri] = Buffer(self, uri, text)
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 0, text))
        )
        return self.buffers[uri]

    def configure(self, settings):
        self.client.set_configuration(settings, section="lintfront")
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    def codes(self, path):
        return sorted(diagnostic.code for diagnostic in self.client.diagnostics.get(path.as_uri(), []))

    async def execute(self, command, *arguments):
        return await self.client.workspace_execute_command_async(types.ExecuteCommandParams(command, list(arguments)))

    async def run(self, action):
        """Do with a chosen action what the specification says."""
        if isinstance(action, types.Command):
            return await self.execute(action.command, *action.arguments)
        if not action.edit and not action.command:
            action = await self.client.code_action_resolve_async(action)
        if action.edit:
            self.apply(action.edit)
        return await self.run(action.command) if action.command else None

    def apply(self, edit):
        """Files that are not open are opened, and nothing is saved."""
        self.workspace_edits.append(edit)
        for uri, edits in (edit.changes or {}).items():
            self._buffer(uri).apply(edits)
        for change in edit.document_changes or []:
            if isinstance(change, types.CreateFile):
                path_of(change.uri).touch(exist_ok=False)
                continue
            uri, version = change.text_document.uri, change.text_document.version
            assert version == (self.buffers[uri].version if uri in self.buffers else None)
            self._buffer(uri).apply(change.edits)

    def _buffer(self, uri):
        return self.buffers.get(uri) or self.open(path_of(uri), language="json" if uri.endswith(".ipynb") else "python")

    def _make_client(self):
        def publish(params):
            self.published.append(params)
            client.diagnostics[params.uri] = params.diagnostics

        def apply_edit(params):
            assert params.metadata is None, "no client here declares metadataSupport, and Eglot refuses such an edit"
            self.apply(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

        def refresh_hints(params):
            self.hint_refreshes.append(params)

        def save(params):
            for uri in set(params.uris) - self.unsavable:
                self.buffers[uri].save()

        def status(params):
            self.statuses[params.uri] = params

        client = LanguageClient(converter_factory=converter)
        ours = {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: publish,
            types.WORKSPACE_APPLY_EDIT: apply_edit,
            types.WORKSPACE_INLAY_HINT_REFRESH: refresh_hints,
            "lintfront/save": save,
            "lintfront/status": status,
        }
        register_lsp_features(client, DEFAULT_CLIENT_FEATURES | ours)
        return client


@dataclass
class Buffer:
    editor: Editor = field(repr=False)
    uri: str
    text: str
    version: int = 0

    @property
    def id(self):
        return types.TextDocumentIdentifier(self.uri)

    @property
    def publications(self):
        return [sent for sent in self.editor.published if (sent.uri, sent.version) == (self.uri, self.version)]

    def range(self, needle, length=None):
        """Of the needle's first occurrence, or of so many characters from there."""
        start = self.text.index(needle)
        ends = (start, start + (len(needle) if length is None else length))
        return types.Range(*(types.Position(*position_of(self.text, end, self.editor.encoding)) for end in ends))

    def __getitem__(self, range_):
        return self.text[self._offset(range_.start) : self._offset(range_.end)]

    def replace(self, old, new):
        self.apply([types.TextEdit(self.range(old), new)])

    def apply(self, edits):
        changes = []
        for edit in sorted(edits, key=lambda edit: edit.range.start)[::-1]:
            start, end = self._offset(edit.range.start), self._offset(edit.range.end)
            self.text = self.text[:start] + edit.new_text + self.text[end:]
            changes.append(types.TextDocumentContentChangePartial(range=edit.range, text=edit.new_text))
        self.version += 1
        self.send(types.VersionedTextDocumentIdentifier(uri=self.uri, version=self.version), changes)

    def send(self, identifier, changes):
        self.editor.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, changes))

    def save(self):
        path_of(self.uri).write_bytes(self.text.encode())
        self.editor.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id))

    def close(self):
        del self.editor.buffers[self.uri]
        self.editor.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    async def shows(self, *codes):
        """Wait until the current version has exactly these findings, and return them by code."""

        def shown():
            return [sorted(found.code for found in sent.diagnostics) for sent in self.publications[-1:]]

        try:
            await eventually(lambda: shown() == [sorted(codes)])
        except TimeoutError:
            raise AssertionError(f"expected {codes}, got {shown()}; messages: {self.editor.messages}") from None
        return {diagnostic.code: diagnostic for diagnostic in self.publications[-1].diagnostics}

    async def actions(self, at, **context):
        """By title. `at` is a diagnostic, or text to put the cursor before."""
        is_text = isinstance(at, str)
        context = types.CodeActionContext(diagnostics=[] if is_text else [at], **context)
        params = types.CodeActionParams(self.id, self.range(at, 0) if is_text else at.range, context)
        return {action.title: action for action in await self.editor.client.text_document_code_action_async(params)}

    async def fix(self, diagnostic):
        (preferred,) = (action for action in (await self.actions(diagnostic)).values() if action.is_preferred)
        await self.editor.run(preferred)

    async def on_save(self, kind):
        for action in (await self.actions("", only=[kind])).values():
            await self.editor.run(action)

    async def format(self, needle=None):
        client, options = self.editor.client, types.FormattingOptions(tab_size=4, insert_spaces=True)
        if needle is None:
            return await client.text_document_formatting_async(types.DocumentFormattingParams(self.id, options))
        params = types.DocumentRangeFormattingParams(self.id, self.range(needle), options)
        return await client.text_document_range_formatting_async(params)

    async def hover(self, needle):
        params = types.HoverParams(self.id, self.range(needle).start)
        return await self.editor.client.text_document_hover_async(params)

    async def highlighted(self, needle):
        params = types.DocumentHighlightParams(self.id, self.range(needle).start)
        return [
            self[lit.range] for lit in await self.editor.client.text_document_document_highlight_async(params) or []
        ]

    async def inlay_hints(self):
        params = types.InlayHintParams(self.id, self.range(self.text))
        return await self.editor.client.text_document_inlay_hint_async(params) or []

    def _offset(self, position):
        return offset_of(self.text, position.line, position.character, self.editor.encoding)


def path_of(uri):
    return Path(url2pathname(urlsplit(uri).path))

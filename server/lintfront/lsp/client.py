"""What we say to the editor, in the forms that it has declared it understands."""

from __future__ import annotations

import logging
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCProtocol

from lintfront.errors import LintfrontError
from lintfront.lsp.capabilities import Capabilities, lookup
from lintfront.lsp.documents import Document
from lintfront.text import Edit

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FileEdit:
    document: Document
    edits: Sequence[Edit]
    creates_file: bool = False


class Client:
    def __init__(self, protocol: JsonRPCProtocol) -> None:
        self._protocol = protocol
        self._complaints: dict[Hashable, set[str]] = {}
        self.can = Capabilities.parse({})
        self.show_complaint: Callable[[str, types.MessageType], None] = self.show
        """Replaced by one that adds a button where there is a cure."""

    def notify(self, method: str, params: Any) -> None:
        self._protocol.notify(method, params)

    async def request(self, method: str, params: Any = None) -> Any:
        """The result as plain JSON, or False if the client refuses."""
        try:
            return await self._protocol.send_request_async(method, params)
        except JsonRpcException as error:
            logger.info("The client refused %s: %s", method, error)
            return False

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.notify(types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(kind, f"Lintfront: {message}"))

    async def ask(self, message: str, kind: types.MessageType, button: str) -> bool:
        """Show a message with one button. Returns whether it was pressed."""
        params = types.ShowMessageRequestParams(kind, f"Lintfront: {message}", [types.MessageActionItem(button)])
        answer = await self.request(types.WINDOW_SHOW_MESSAGE_REQUEST, params)
        if answer is False:
            self.show(message, kind)
        return bool(lookup(answer, "title") == button)

    def complain(self, topic: Hashable, problems: Iterable[str], warnings: Iterable[str] = ()) -> None:
        """Say what is now wrong with a topic. A message is shown once, and again only if it was cured in between."""
        kinds = dict.fromkeys(warnings, types.MessageType.Warning) | dict.fromkeys(problems, types.MessageType.Error)
        for message, kind in kinds.items():
            if not self.has_complained(message):
                self.show_complaint(message, kind)
        if kinds:
            self._complaints[topic] = set(kinds)
        else:
            self._complaints.pop(topic, None)

    def has_complained(self, message: str) -> bool:
        return any(message in shown for shown in self._complaints.values())

    def publish(self, uri: str, version: int | None, diagnostics: Sequence[types.Diagnostic]) -> None:
        params = types.PublishDiagnosticsParams(uri=uri, version=version, diagnostics=diagnostics)
        self.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def clear(self, uri: str) -> None:
        self.publish(uri, None, [])

    def offer_reload(self, document: Document) -> None:
        """The file of an open document was rewritten on disk."""
        if self.can.reloads and document.version is not None:
            self.notify("lintfront/fileRewritten", {"uri": document.file_uri})

    async def save(self, documents: Sequence[Document]) -> None:
        """Have the editor save its buffers, if it can. Only the disk tells whether it did."""
        if documents and self.can.saves_migrations:
            await self.request("lintfront/save", {"uris": [document.file_uri for document in documents]})

    def workspace_edit(self, *files: FileEdit) -> types.WorkspaceEdit:
        """Each file's edits name the version that they were computed for, where the client can check it."""
        created = [file.document for file in files if file.creates_file]
        if created and not (self.can.create_files and self.can.versioned_edits):
            raise LintfrontError(f"This editor cannot create {created[0].path}. Run `lintfront migrate` instead.")
        parts = [part for file in files for part in file.document.edits_by_part(file.edits)]
        if not self.can.versioned_edits:
            return types.WorkspaceEdit(changes={part.uri: edits for part, edits in parts})
        edits = [
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(uri=part.uri, version=part.version), own
            )
            for part, own in parts
        ]
        return types.WorkspaceEdit(document_changes=[*(types.CreateFile(uri=new.uri) for new in created), *edits])

    async def apply(self, label: str, *files: FileEdit, is_refactoring: bool = False) -> bool:
        """Have the editor make the edits as one undoable step. Returns whether it did."""
        if not self.can.apply_edit:
            raise LintfrontError("This editor takes no edits from commands. Use the code action instead.")
        metadata = (
            types.WorkspaceEditMetadata(is_refactoring=True) if is_refactoring and self.can.edit_metadata else None
        )
        params = types.ApplyWorkspaceEditParams(self.workspace_edit(*files), label, metadata)
        result = await self.request(types.WORKSPACE_APPLY_EDIT, params)
        applied = lookup(result, "applied") is True
        if not applied:
            reason = lookup(result, "failureReason") or "it gave no reason"
            self.show(f'The editor did not apply "{label}": {reason}', types.MessageType.Warning)
        return applied

"""What we say to the editor, in the forms that it has declared it understands."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCProtocol

from lintfront.errors import LintfrontError
from lintfront.lsp.documents import Document, Encoding
from lintfront.lsp.messages import lookup
from lintfront.text import Edit

logger = logging.getLogger(__name__)

ShowProgress = Callable[[int, int], None]
"""Takes the files done and their total. Any thread may call it."""
_LITERAL_SIGNS = ("codeActionLiteralSupport", "isPreferredSupport", "resolveSupport")


class Capabilities:
    """What the client can do. Every feature asks here before it relies on anything optional."""

    def __init__(self, declared: Any) -> None:
        def has(dotted: str) -> bool:
            return lookup(declared, dotted) not in (None, False)

        def listed(dotted: str) -> list[Any]:
            values = lookup(declared, dotted)
            return values if isinstance(values, list) else []

        encodings = [Encoding(name) for name in listed("general.positionEncodings") if name in list(Encoding)]
        resolved = listed("textDocument.codeAction.resolveSupport.properties")
        self.encoding = encodings[0] if encodings else Encoding.UTF16
        self.action_literals = any(has(f"textDocument.codeAction.{name}") for name in _LITERAL_SIGNS)
        self.action_resolve = has("textDocument.codeAction.dataSupport") and "edit" in resolved
        self.apply_edit = has("workspace.applyEdit")
        self.versioned_edits = has("workspace.workspaceEdit.documentChanges")
        self.edit_metadata = has("workspace.workspaceEdit.metadataSupport")
        self.create_files = self.versioned_edits and "create" in listed("workspace.workspaceEdit.resourceOperations")
        self.configuration = has("workspace.configuration")
        self.markdown = "markdown" in listed("textDocument.hover.contentFormat")
        self.related_information = has("textDocument.publishDiagnostics.relatedInformation")
        self.rule_links = has("textDocument.publishDiagnostics.codeDescriptionSupport")
        self.tags = listed("textDocument.publishDiagnostics.tagSupport.valueSet")
        self.progress = has("window.workDoneProgress")
        self.inlay_hint_refresh = has("workspace.inlayHint.refreshSupport")
        self.buttons = has("window.showMessage")
        self.status = has("experimental.lintfrontStatus")
        self.notes = has("experimental.lintfrontNotes")
        self.reloads = has("experimental.lintfrontReloads")
        self.saves_migrations = has("experimental.lintfrontSavesMigrations")
        self.register_watchers = has("workspace.didChangeWatchedFiles.dynamicRegistration")


@dataclass(frozen=True)
class FileEdit:
    document: Document
    edits: Sequence[Edit]
    creates_file: bool = False


class Client:
    def __init__(self, protocol: JsonRPCProtocol) -> None:
        self._protocol, self.notify = protocol, protocol.notify
        self._complaints: dict[Hashable, set[str]] = {}
        self._bars: dict[types.ProgressToken, asyncio.Task[Any] | None] = {}
        self.can = Capabilities({})
        self.show_complaint: Callable[[str, types.MessageType], None] = self.show
        """Replaced by one that adds a button where there is a cure."""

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

    @asynccontextmanager
    async def progress(self, title: str, token: types.ProgressToken | None) -> AsyncIterator[ShowProgress]:
        """`token` is the request's own, if it has one. The bar's cancel button cancels the calling task."""
        if token is None:
            params = types.WorkDoneProgressCreateParams(token := str(uuid4()))
            if not self.can.progress or await self.request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params) is False:
                yield lambda done, total: None
                return
        loop = asyncio.get_running_loop()

        def send(value: object) -> None:
            if token in self._bars:
                self.notify(types.PROGRESS, types.ProgressParams(token, value))

        def report(done: int, total: int) -> None:
            value = types.WorkDoneProgressReport(message=f"{done}/{total} files", percentage=100 * done // (total or 1))
            loop.call_soon_threadsafe(send, value)

        self._bars[token] = asyncio.current_task()
        send(types.WorkDoneProgressBegin(title=title, cancellable=True, percentage=0))
        try:
            yield report
        finally:
            send(types.WorkDoneProgressEnd())
            del self._bars[token]

    def cancel_progress(self, token: types.ProgressToken) -> None:
        if task := self._bars.get(token):
            task.cancel()

    async def save(self, documents: Sequence[Document]) -> None:
        """Have the editor save its buffers, if it can. Only the disk tells whether it did."""
        if documents and self.can.saves_migrations:
            await self.request("lintfront/save", {"uris": [document.file_uri for document in documents]})

    def workspace_edit(self, *files: FileEdit) -> types.WorkspaceEdit:
        """Each file's edits name the version that they were computed for, where the client can check it."""
        created = [file.document for file in files if file.creates_file]
        if created and not self.can.create_files:
            raise LintfrontError(f"This editor cannot create {created[0].path}. Run `lintfront migrate` instead.")
        parts = [part for file in files for part in file.document.edits_by_part(file.edits)]
        if not self.can.versioned_edits:
            return types.WorkspaceEdit(changes={part.uri: edits for part, edits in parts})
        versioned = types.OptionalVersionedTextDocumentIdentifier
        edits = [types.TextDocumentEdit(versioned(uri=part.uri, version=part.version), own) for part, own in parts]
        return types.WorkspaceEdit(document_changes=[*(types.CreateFile(uri=new.uri) for new in created), *edits])

    async def apply(self, label: str, *files: FileEdit, is_refactoring: bool = False) -> bool:
        """Have the editor make the edits as one undoable step. Returns whether it did."""
        if not self.can.apply_edit:
            raise LintfrontError("This editor takes no edits from commands. Use the code action instead.")
        params = types.ApplyWorkspaceEditParams(self.workspace_edit(*files), label)
        if is_refactoring and self.can.edit_metadata:
            params.metadata = types.WorkspaceEditMetadata(is_refactoring=True)
        result = await self.request(types.WORKSPACE_APPLY_EDIT, params)
        applied = lookup(result, "applied") is True
        if not applied:
            reason = lookup(result, "failureReason") or "it gave no reason"
            self.show(f'The editor did not apply "{label}": {reason}', types.MessageType.Warning)
        return applied

"""What has passed between the editor and the server, as far as a new server would need to know it."""

from __future__ import annotations

from collections.abc import Iterator

from lintfront.lsp.messages import decoded, encoded, lookup

_REQUEST_FAILED = -32803
_SETUP = ("initialize", "workspace/didChangeConfiguration", "workspace/didChangeWorkspaceFolders")
_WORKSPACE_CHECK = "lintfront.runWorkspaceCheck"
REPLAYED = "replayed"
"""The id of a request that is sent again. The editor has had its answer."""


class Journal:
    def __init__(self) -> None:
        self._setup: list[bytes] = []
        self._documents: dict[str, list[bytes]] = {}
        """For each open document, the message that opened it and those that changed it."""
        self._start: dict[str, bytes] = {}
        self._unanswered: set[int | str] = set()
        self._published: set[str] = set()
        self._progress: set[int | str] = set()

    def from_editor(self, body: bytes) -> None:
        message = decoded(body)
        method, params = str(lookup(message, "method") or ""), lookup(message, "params")
        kind, _, event = method.partition("/")
        uri = str(lookup(params, f"{kind}.uri"))
        if method and isinstance(id_ := lookup(message, "id"), int | str):
            self._unanswered.add(id_)
            body = encoded(method=method, params=params, id=REPLAYED)
        if method in _SETUP:
            self._setup.append(body)
        elif method == "initialized":
            self._start[method] = body
        elif lookup(params, "command") == _WORKSPACE_CHECK:
            self._start[method] = encoded(method=method, params={"command": _WORKSPACE_CHECK}, id=REPLAYED)
        elif event == "didOpen":
            self._documents[uri] = [body]
        elif event == "didClose":
            self._documents.pop(uri, None)
        elif event == "didChange" and uri in self._documents:
            match lookup(params, "contentChanges"):
                case [{"text": str(), **rest}] if "range" not in rest:
                    del self._documents[uri][1:]
            self._documents[uri].append(body)

    def from_server(self, body: bytes) -> None:
        match decoded(body):
            case {"method": "textDocument/publishDiagnostics", "params": {"uri": uri, "diagnostics": found}}:
                (self._published.add if found else self._published.discard)(uri)
            case {"method": "$/progress", "params": {"token": token, "value": {"kind": kind}}}:
                (self._progress.discard if kind == "end" else self._progress.add)(token)
            case {"id": id_, **rest} if "method" not in rest:
                self._unanswered.discard(id_)

    def replay(self) -> list[bytes]:
        """Checking starts last, so that the past versions of a document cost nothing."""
        return [*self._setup, *(body for each in self._documents.values() for body in each), *self._start.values()]

    def loose_ends(self) -> Iterator[bytes]:
        """What the editor is owed by a server that has crashed."""
        while self._unanswered:
            error = {"code": _REQUEST_FAILED, "message": "The server crashed, and was started again."}
            yield encoded(id=self._unanswered.pop(), error=error)
        while self._progress:
            yield encoded(method="$/progress", params={"token": self._progress.pop(), "value": {"kind": "end"}})
        while self._published:
            params = {"uri": self._published.pop(), "diagnostics": []}
            yield encoded(method="textDocument/publishDiagnostics", params=params)

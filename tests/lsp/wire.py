"""A client with no library in between, for messages that no well-behaved client sends, and for timing any server."""

import json
import queue
import subprocess
import threading
import time
from itertools import count

from tests.projects import SCRIPTS

SERVER = [str(SCRIPTS / "lintfront"), "server"]
PATIENCE = 30


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Wire:
    def __init__(self, command=SERVER, stderr=None):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)
        self.history = []
        self.arrived_at = 0.0
        """When the message that `until` last returned was read from the server."""
        self._ids = count(1)
        self._inbox = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()

    def initialize(self, root=None, capabilities=None, **params):
        uri = root and root.as_uri()
        folders = root and [{"uri": uri, "name": root.name}]
        params = {
            "processId": None,
            "rootUri": uri,
            "workspaceFolders": folders,
            "capabilities": capabilities or {},
        } | params
        response = self.call("initialize", params)
        self.notify("initialized", {})
        return response["result"]

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, params=None):
        self.send(method=method, params=params)

    def request(self, method, params=None):
        id_ = next(self._ids)
        self.send(id=id_, method=method, params=params)
        return id_

    def call(self, method, params=None):
        return self.response(self.request(method, params))

    def response(self, id_):
        def answers(message):
            return "method" not in message and message["id"] == id_

        return next(filter(answers, self.history), None) or self.until(answers)

    def open(self, uri, text, version=0):
        item = {"uri": uri, "languageId": "python", "version": version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, uri, version, *changes):
        document = {"uri": uri, "version": version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def close(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def diagnostics(self, uri, version, wanted=lambda codes: True):
        """Wait for diagnostics of this version whose codes are as wanted."""

        def fits(message):
            if message.get("method") != "textDocument/publishDiagnostics":
                return False
            params = message["params"]
            codes = [diagnostic.get("code") for diagnostic in params["diagnostics"]]
            return (params["uri"], params.get("version")) == (uri, version) and wanted(codes)

        return self.until(fits)["params"]["diagnostics"]

    def until(self, wanted, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while True:
            self.arrived_at, message = self._inbox.get(timeout=max(deadline - time.monotonic(), 0))
            assert message is not None, "the server closed its output"
            self.history.append(message)
            if wanted(message):
                return message

    def _read(self):
        length = 0
        with self.process.stdout as stream:
            for line in stream:
                if line.startswith(b"Content-Length:"):
                    length = int(line.partition(b":")[2])
                elif line == b"\r\n":
                    body = stream.read(length)
                    self._inbox.put((time.perf_counter(), json.loads(body)))
        self._inbox.put((time.perf_counter(), None))

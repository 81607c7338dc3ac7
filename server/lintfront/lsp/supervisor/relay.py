"""Passing messages between the editor and the server, and starting a new server after a crash."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from threading import Lock, Thread
from typing import Any, NoReturn

from lintfront.lsp.messages import bodies, decoded, encoded, lookup, write
from lintfront.lsp.supervisor import child
from lintfront.lsp.supervisor.journal import REPLAYED, Journal

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {child.__name__} import main; main(sys.argv[1])"
_MOST_UNEXPLAINED_CRASHES = 3
_WARNING = 2


class Supervisor:
    def __init__(self) -> None:
        self._journal = Journal()
        self._crashes: list[Any] = []
        self._parsing: Any = None
        self._is_ending = False
        self._input_turn = Lock()
        self._server = self._start()

    def run(self) -> NoReturn:
        """Serve one editor on the standard streams, then end the process."""
        for name in {"SIGTERM", "SIGINT", "SIGHUP"} & signal.Signals.__members__.keys():
            signal.signal(signal.Signals[name], self._end)
        Thread(target=self._relay_input, daemon=True).start()
        while (exit_code := self._relay_output()) not in (0, 1) and not self._is_ending:
            self._crashes.append(self._parsing)
            if self._crashes.count(None) > _MOST_UNEXPLAINED_CRASHES:
                _warn("The server keeps crashing, and was not started again.")
                break
            self._restart()
        # The thread that reads the editor's messages can't be interrupted, and a normal exit would trip over it.
        os._exit(0 if exit_code == 0 else 1)

    def _start(self) -> subprocess.Popen[bytes]:
        # Without -P, Python would import from the folder that the editor has open.
        command = [sys.executable, "-P", "-c", _START, json.dumps(self._crashes), *sys.path]
        pipe, env = subprocess.PIPE, {**os.environ, child.HEAPS: "1"}
        return subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=pipe if self._crashes else None)

    def _restart(self) -> None:
        self._input_turn.acquire()
        for body in self._journal.loose_ends():
            write(sys.stdout.buffer, body)
        # A file that is to blame is named by its own check, which is refused from now on.
        if len(self._crashes) == 1:
            _warn("The server crashed, and was started again.")
        self._parsing, self._server = None, self._start()

        def replay() -> None:
            for body in self._journal.replay():
                write(self._server.stdin, body)
            self._input_turn.release()

        # The server's answers must be read meanwhile, or both pipes fill up.
        Thread(target=replay, daemon=True).start()

    def _relay_input(self) -> None:
        for body in bodies(sys.stdin.buffer):
            with self._input_turn:
                self._journal.from_editor(body)  # For the next server, if this one has crashed.
                write(self._server.stdin, body)
        self._is_ending = True
        with self._input_turn, suppress(OSError):
            assert self._server.stdin
            self._server.stdin.close()

    def _relay_output(self) -> int:
        """Until the server ends. Returns its exit code."""
        log = Thread(target=self._relay_log, daemon=True)
        log.start()
        assert self._server.stdout
        for body in bodies(self._server.stdout):
            if not (self._crashes and lookup(decoded(body), "id") == REPLAYED):
                write(sys.stdout.buffer, body)
                self._journal.from_server(body)
        log.join()
        return self._server.wait()

    def _relay_log(self) -> None:
        for line in self._server.stderr or ():
            if line.startswith(child.ANNOUNCEMENT):
                self._parsing = decoded(line.removeprefix(child.ANNOUNCEMENT))
            else:
                os.write(2, line)

    def _end(self, *_: object) -> None:
        self._is_ending = True
        self._server.terminate()


def _warn(message: str) -> None:
    params = {"type": _WARNING, "message": f"Lintfront: {message}"}
    write(sys.stdout.buffer, encoded(method="window/showMessage", params=params))

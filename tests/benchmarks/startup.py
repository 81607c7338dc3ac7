"""From starting the process to the first diagnostics, beside a server that does nothing."""

import sys
import time
from pathlib import Path

from lsprotocol.converters import get_converter
from pytest_lsp import client_capabilities

from tests.benchmarks.measuring import Row, alternately
from tests.lsp.wire import SERVER, Wire

ROUNDS = 11

BARE = [sys.executable, str(Path(__file__).with_name("bare_server.py"))]


def measure(subject):
    capabilities = get_converter().unstructure(client_capabilities("neovim"))
    text, uri = subject.text, subject.file.as_uri()

    def start(command):
        started = time.perf_counter()
        with Wire(command) as wire:
            wire.initialize(subject.root, capabilities, initializationOptions=subject.options)
            wire.open(uri, text)
            if command is SERVER:
                question = wire.until(lambda message: message.get("method") == "workspace/configuration")
                wire.send(id=question["id"], result=[None])
            wire.diagnostics(uri, 0)
            return (wire.arrived_at - started) * 1000

    ours, theirs = alternately(ROUNDS, lambda: start(SERVER), lambda: start(BARE))
    yield Row("Start to first diagnostics", ours, "bare pygls", theirs, "ms", at_most=2)

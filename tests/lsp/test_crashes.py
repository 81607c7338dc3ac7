"""The server survives a crash of its own process."""

import os
import signal
import subprocess

from tests.lsp.samples import LOGGER, SURPLUS
from tests.lsp.wire import Wire

# Backslashes add up to ever deeper indentation that no single line shows, and tree-sitter's scanner overruns a buffer.
CRASHING = "".join(" \\\n" * depth + "if 'x':\n" for depth in range(600)) + " \\\n" * 600 + 'log.info("x", 1)\n'


def shown_messages(wire):
    return [each["params"]["message"] for each in wire.history if each.get("method") == "window/showMessage"]


def test_a_file_that_crashes_the_parser_is_named_and_the_others_go_on(root):
    good, bad = (root / "old/good.py").as_uri(), (root / "old/bad.py").as_uri()
    with Wire() as wire:
        wire.initialize(root)
        wire.open(good, LOGGER)
        end = {"line": 3, "character": 0}
        wire.change(good, 1, {"range": {"start": end, "end": end}, "text": SURPLUS.removeprefix(LOGGER)})
        wire.diagnostics(good, 1, lambda codes: "LF002" in codes)
        wire.open(bad, CRASHING)
        wire.until(
            lambda _: any("bad.py is not checked: it crashed the parser" in each for each in shown_messages(wire))
        )

        wire.change(good, 2, {"range": {"start": end, "end": end}, "text": "\n"})
        found = wire.diagnostics(good, 2, lambda codes: "LF002" in codes)
        assert [each["range"]["start"]["line"] for each in found if each["code"] == "LF002"] == [4]
        wire.change(bad, 1, {"text": SURPLUS})
        wire.diagnostics(bad, 1, lambda codes: "LF002" in codes)
        assert [each["id"] for each in wire.history if "method" not in each] == [1]


def test_a_crash_fails_the_open_requests_and_checks_the_workspace_again(root):
    path = root / "old/closed.py"
    path.write_text(SURPLUS)
    with Wire() as wire:
        wire.initialize(root)
        wire.call("workspace/executeCommand", {"command": "lintfront.runWorkspaceCheck"})
        server = int(subprocess.check_output(["pgrep", "-P", str(wire.process.pid)]))
        os.kill(server, signal.SIGSTOP)
        request = wire.request("textDocument/hover", {})
        os.kill(server, signal.SIGKILL)
        assert "error" in wire.response(request)
        wire.diagnostics(path.as_uri(), None, lambda codes: codes == ["LF002"])
        assert "Lintfront: The server crashed, and was started again." in shown_messages(wire)

"""The life cycle, and messages that pygls alone would mishandle."""

import io
import signal
import subprocess
import sys

import pytest
from pygls.io_ import StdoutWriter

from lintfront.lsp.server import create_session
from tests.lsp.samples import BOTH, HANG_ON_REQUEST, ruff_with
from tests.lsp.wire import PATIENCE, SERVER, Wire, wait_for


def error_code(response):
    return response["error"]["code"]


def at_start(uri):
    return {"textDocument": {"uri": uri}, "position": {"line": 0, "character": 0}}


def formatting(uri):
    return {"textDocument": {"uri": uri}, "options": {"tabSize": 4, "insertSpaces": True}}


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state[:1] in ("", "Z")


def hung_ruff(folder):
    marker = folder / "hanging"
    wait_for(marker.exists)
    pid = marker.read_text().strip()
    marker.unlink()
    return pid


def test_every_request_is_answered_from_before_initialize_to_after_shutdown():
    with Wire([*SERVER, "--stdio"]) as wire:
        assert error_code(wire.call("textDocument/hover", at_start("file:///a.py"))) == -32002
        from_the_future = {"textDocument": {"hover": {"contentFormat": ["hologram"]}, "codeAction": 7}}
        assert wire.initialize(capabilities=from_the_future)["serverInfo"]["name"] == "lintfront"
        assert error_code(wire.call("initialize", {"capabilities": {}})) == -32600

        assert error_code(wire.call("textDocument/unheardOf", {})) == -32601
        for params in (None, [], {}, {"textDocument": {"uri": "file:///a.py"}, "position": {"line": -1}}):
            assert error_code(wire.call("textDocument/hover", params)) == -32602
        for command in ({"command": "lintfront.nope"}, {"command": "lintfront.applyFixAll"}):
            assert error_code(wire.call("workspace/executeCommand", command)) == -32602
        assert wire.call("textDocument/hover", at_start("file:///never/opened.py"))["result"] is None
        for body, code in [(b"{not json", -32700), (b"\xff", -32700), (b"[]", -32600)]:
            wire.write(body)
            assert error_code(wire.until(lambda message: "error" in message)) == code

        wire.notify("textDocument/didOpen", {"textDocument": 1})
        wire.notify("$/cancelRequest", {"id": 999})
        wire.notify("$/unheardOf")
        wire.change("file:///never/opened.py", 1, {"text": ""})
        wire.send(id="never asked", result=None)

        assert wire.call("shutdown")["result"] is None
        assert error_code(wire.call("textDocument/hover", at_start("file:///a.py"))) == -32600
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 0
    assert all("id" in message for message in wire.history)


def test_findings_come_even_if_the_client_never_answers_and_exit_alone_is_a_failure(root):
    with Wire() as wire:
        wire.initialize(root, {"workspace": {"configuration": True}})
        wire.open((root / "new.py").as_uri(), BOTH)
        assert wire.diagnostics((root / "new.py").as_uri(), 0)
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 1


def test_a_hanging_ruff_holds_up_nothing_and_is_killed_when_nobody_wants_its_answer(root, tmp_path_factory):
    programs, uri = tmp_path_factory.mktemp("bin"), (root / "new.py").as_uri()
    with Wire() as wire:
        wire.initialize(
            root, initializationOptions={"settings": {"ruff": {"path": ruff_with(programs, HANG_ON_REQUEST)}}}
        )
        wire.open(uri, BOTH)
        wire.diagnostics(uri, 0, lambda codes: "F401" in codes)

        wire.change(uri, 1, {"text": BOTH + "# HANG\n"})
        assert {found["code"] for found in wire.diagnostics(uri, 1)} == {"F401", "LF002"}
        checking = hung_ruff(programs)
        request = wire.request("textDocument/formatting", formatting(uri))
        cancelled = hung_ruff(programs)
        wire.notify("$/cancelRequest", {"id": request})
        assert error_code(wire.response(request)) == -32800
        wait_for(lambda: is_gone(cancelled))

        request = wire.request("textDocument/formatting", formatting(uri))
        pending = hung_ruff(programs)
        wire.change(uri, 2, {"text": BOTH})
        wait_for(lambda: is_gone(checking))
        wire.call("shutdown")
        assert error_code(wire.history[[message.get("id") for message in wire.history].index(request)]) == -32800
        wait_for(lambda: is_gone(pending))


@pytest.mark.parametrize("death", ["input closed", "process gone", "signal"])
def test_no_process_outlives_the_editor(root, tmp_path_factory, death):
    programs = tmp_path_factory.mktemp("bin")
    options = {"settings": {"ruff": {"path": ruff_with(programs, HANG_ON_REQUEST)}}}
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor, Wire() as wire:
        wire.initialize(root, processId=editor.pid, initializationOptions=options)
        wire.open((root / "new.py").as_uri(), "# HANG\n")
        ruff = hung_ruff(programs)
        if death == "input closed":
            wire.process.stdin.close()
        elif death == "signal":
            wire.process.send_signal(signal.SIGTERM)
        else:
            editor.kill()
            editor.wait()
        assert wire.process.wait(PATIENCE) == 1
        editor.kill()
    wait_for(lambda: is_gone(ruff))


async def test_notifications_leave_nothing_behind_in_pygls(root):
    session, document = create_session(), {"uri": (root / "new.py").as_uri(), "version": 0}
    session.protocol.set_writer(StdoutWriter(io.BytesIO()))
    session.protocol.receive({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
    for method, params in [
        ("didOpen", {"textDocument": document | {"languageId": "python", "text": ""}}),
        ("didChange", {"textDocument": document, "contentChanges": [{"text": BOTH}]}),
        ("didSave", {"textDocument": document}),
    ]:
        session.protocol.receive({"method": f"textDocument/{method}", "params": params})
    await session.workers.caught_up()
    session.workers.stop()
    assert session.files.get(document["uri"]).source.text == BOTH
    assert not session.protocol._request_futures


def test_values_that_the_protocol_does_not_have_yet_fail_nothing(root):
    uri, start = (root / "new.py").as_uri(), {"line": 1, "character": 7}
    place = {"start": start, "end": start}
    foreign = {"range": place, "message": "from elsewhere", "severity": 9, "tags": [1, 3], "novelty": {}}
    with Wire() as wire:
        wire.initialize(root)
        wire.open(uri, BOTH)
        wire.diagnostics(uri, 0, lambda codes: "F401" in codes)
        context = {"diagnostics": [foreign], "triggerKind": 7, "only": ["quickfix", "unheardOf"]}
        asked = {"textDocument": {"uri": uri}, "range": place, "context": context}
        assert "F401" in wire.call("textDocument/codeAction", asked)["result"][0]["title"]
        action = {"title": "theirs", "kind": "unheardOf", "diagnostics": [foreign], "tags": [5]}
        assert wire.call("codeAction/resolve", action)["result"]["diagnostics"][0]["tags"] == [1, 3]


def test_shutdown_counts_even_as_a_notification():
    with Wire() as wire:
        wire.initialize()
        wire.notify("shutdown")
        wire.notify("exit")
        assert wire.process.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("cli.server, lintfront.lsp.supervisor.relay", "workspace"), ("lsp.server", "workspace.migrating")],
    ids=["supervisor", "server"],
)
def test_the_start_loads_only_what_the_first_findings_need(module, unwanted):
    script = f"import sys, lintfront.{module}; print('lintfront.{unwanted}' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"

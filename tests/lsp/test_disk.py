import asyncio
import io
import json

import pytest
from pygls.io_ import StdoutWriter

from lintfront.lsp.capabilities import Capabilities
from lintfront.lsp.features import disk
from lintfront.lsp.server import create_session
from tests.lsp.editor import CAPABLE, eventually
from tests.lsp.samples import LOGGER

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_module_that_appears_on_disk_updates_its_importer_without_a_watcher(editor, root):
    buffer = editor.open(root / "old/a.py", 'from sinks import out\n\nout.info("rows:", 3)\n')
    await buffer.shows("LF301")
    (root / "sinks.py").write_text(LOGGER + "out = logger\n")
    await buffer.shows("LF002", "LF301")


async def test_a_watcher_is_asked_for_once_polling_is_slow(monkeypatch):
    monkeypatch.setattr(disk, "_WATCH_BEYOND_SECONDS", 0)
    session, sent = create_session(), io.BytesIO()
    session.protocol.set_writer(StdoutWriter(sent), include_headers=False)
    session.client.can = Capabilities.parse(CAPABLE)
    session.scheduler.configured.set()
    polling = asyncio.create_task(disk.poll(session))
    request = json.loads(await eventually(sent.getvalue))
    polling.cancel()
    session.protocol.receive({"id": request["id"], "result": None})

    (registration,) = request["params"]["registrations"]
    assert registration["method"] == "workspace/didChangeWatchedFiles"
    globs = {watcher["globPattern"] for watcher in registration["registerOptions"]["watchers"]}
    assert {"**/ruff.toml", "**/.pre-commit-config.yaml", "**/*.py"} <= globs

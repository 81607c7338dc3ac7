import asyncio
import io
import json
import shutil
import threading
from contextlib import asynccontextmanager

import pytest
import watchfiles
from pygls.io_ import StdoutWriter

from lintfront.lsp import watcher
from lintfront.lsp.features import disk
from lintfront.lsp.server import create_session
from tests.lsp.editor import CAPABLE, eventually
from tests.lsp.samples import LOGGER

pytestmark = pytest.mark.asyncio(loop_scope="session")

IMPORTER = 'from sinks.files import out\n\nout.info("rows:", 3)\n'
SINK = LOGGER + "out = logger\n"
NEVER = 1e6, 1e6, 1


class Following:
    """A server in this process, with the importer open."""

    def __init__(self, root, capabilities):
        self.session, self.sent = create_session(), io.BytesIO()
        self.session.protocol.set_writer(StdoutWriter(self.sent), include_headers=False)
        self.send("initialize", {"rootUri": root.as_uri(), "capabilities": capabilities}, id=1)
        self.session.scheduler.configured.set()
        item = {"uri": (root / "old/a.py").as_uri(), "languageId": "python", "version": 0, "text": IMPORTER}
        self.send("textDocument/didOpen", {"textDocument": item})

    def send(self, method, params, **more):
        self.session.protocol.receive({"method": method, "params": params, **more})

    def received(self, method):
        messages = json.loads("[{}]".format(self.sent.getvalue().decode().replace("}{", "},{")))
        return [message for message in messages if message.get("method") == method]

    async def shows(self, *codes):
        def last():
            sent = self.received("textDocument/publishDiagnostics")
            return sent and sorted(each["code"] for each in sent[-1]["params"]["diagnostics"])

        await eventually(lambda: last() == list(codes))


@asynccontextmanager
async def following(root, capabilities=None):
    server = Following(root, capabilities or {})
    await server.shows("LF301")
    task = asyncio.create_task(disk.follow(server.session))
    try:
        yield server
    finally:
        task.cancel()
        server.session.workers.stop()


@pytest.fixture
def watches(monkeypatch):
    """For each watch that is in place, its folders. Only a watcher brings news, unless a test allows polling."""
    started, watch = [], watchfiles.watch

    def recorded(*folders, **options):
        for number, batch in enumerate(watch(*folders, **options)):
            yield batch
            started.extend([folders] * (number == 0))

    monkeypatch.setattr(watchfiles, "watch", recorded)
    monkeypatch.setattr(watcher, "_TICK_SECONDS", 0.1)
    monkeypatch.setattr(disk, "_WATCHING", NEVER)
    return started


@pytest.fixture
def _no_watches_left(watches, monkeypatch):
    def refuse(*folders, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)


def write_sink(folder, text=SINK):
    (folder / "sinks").mkdir(parents=True, exist_ok=True)
    (folder / "sinks/files.py").write_text(text)


async def rested(server):
    """Every look that the watcher has asked for so far is over."""
    await eventually(lambda: not server.session.disk_event.is_set() and not server.session.workers._tasks)
    await disk.look(server.session)


async def test_a_module_that_appears_on_disk_updates_its_importer(editor, root):
    buffer = editor.open(root / "old/a.py", IMPORTER)
    await buffer.shows("LF301")
    write_sink(root)
    await buffer.shows("LF002", "LF301")


@pytest.mark.parametrize("is_recursive", [False, True])
async def test_the_watcher_follows_folders_that_are_new_or_made_again(root, watches, monkeypatch, is_recursive):
    monkeypatch.setattr(watcher, "_IS_RECURSIVE", is_recursive)
    (root / "node_modules/big").mkdir(parents=True)
    async with following(root) as server:
        await eventually(lambda: watches)
        for _ in range(2):
            await rested(server)
            count = len(watches)
            shutil.rmtree(root / "sinks", ignore_errors=True)
            write_sink(root)
            await server.shows("LF002", "LF301")
            await eventually(lambda count=count: is_recursive or str(root / "sinks") in sum(watches[count:], ()))
            await rested(server)
            write_sink(root, "")
            await server.shows("LF301")
    assert not any("node_modules" in folder for folder in sum(watches, ()))


async def test_what_lies_outside_the_project_is_polled(root, watches, monkeypatch, tmp_path_factory):
    site = tmp_path_factory.mktemp("venv") / "lib/python3.11/site-packages"
    write_sink(site, "")
    monkeypatch.setenv("VIRTUAL_ENV", str(site.parents[2]))
    async with following(root) as server:
        await eventually(lambda: watches)
        await rested(server)
        write_sink(site)
        await server.shows("LF002", "LF301")


@pytest.mark.usefixtures("_no_watches_left")
async def test_the_disk_is_polled_where_no_watcher_works(root):
    async with following(root) as server:
        for text, codes in [(SINK, ["LF002"]), ("", [])] * 2:
            write_sink(root, text)
            await server.shows(*codes, "LF301")


@pytest.mark.usefixtures("_no_watches_left")
async def test_the_clients_watcher_stands_in_for_ours(root, monkeypatch):
    monkeypatch.setattr(disk, "_POLLING", NEVER)
    async with following(root, CAPABLE) as server:
        [request] = await eventually(lambda: server.received("client/registerCapability"))
        assert request["params"]["registrations"][0]["method"] == "workspace/didChangeWatchedFiles"
        server.session.protocol.receive({"id": request["id"], "result": None})
        await rested(server)
        write_sink(root)
        server.send("workspace/didChangeWatchedFiles", {"changes": [{"uri": (root / "sinks").as_uri(), "type": 1}]})
        await server.shows("LF002", "LF301")


async def test_a_watcher_that_misses_a_change_is_no_longer_relied_on(root, monkeypatch):
    """As on a network mount."""
    monkeypatch.setattr(watcher.Watcher, "run", lambda self: None)
    monkeypatch.setattr(disk, "_WATCHING", (0.3, 0.3, 1))
    async with following(root) as server:
        await rested(server)
        write_sink(root)
        monkeypatch.setattr(disk, "_WATCHING", NEVER)
        await server.shows("LF002", "LF301")
        write_sink(root, "")
        await server.shows("LF301")


async def test_a_change_from_before_the_watches_were_in_place_is_found(root, watches, monkeypatch):
    may_start, run = threading.Event(), watcher.Watcher.run
    monkeypatch.setattr(watcher.Watcher, "run", lambda self: may_start.wait(30) and run(self))
    async with following(root) as server:
        await rested(server)
        write_sink(root)
        may_start.set()
        await server.shows("LF002", "LF301")


async def test_a_pending_file_is_not_formatted_under_a_config_that_was_only_half_written(editor, root):
    buffer, config = editor.open(root / "old/legacy.py"), root / "pyproject.toml"
    await buffer.shows("LF301")
    text = config.read_text()
    config.write_text(text.partition("exclude")[0] + 'lint.select = ["F"]\n')
    await buffer.shows("F401")
    config.write_text(text)
    assert not await buffer.format()

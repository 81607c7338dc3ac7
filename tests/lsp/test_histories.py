"""Seeded histories of a whole project. After each step, what is on screen must equal what a cold run finds."""

import asyncio
import io
import json
import random
import shutil
from itertools import chain

import pytest
from pygls.io_ import StdoutWriter

from lintfront.lsp import scheduler
from lintfront.lsp.features import disk
from lintfront.lsp.server import create_session
from lintfront.text import Source
from lintfront.workspace import Pending, Preferences, Workspace
from lintfront.workspace.unchecked_calls import unresolved_loggers
from tests.lsp.samples import ruff_with
from tests.projects import Project

pytestmark = pytest.mark.asyncio(loop_scope="session")

STDLIB = "import logging\n\nlog = logging.getLogger()\n"
LOGURU = "from loguru import logger as log\n"
PATCH = "import logging\n\nlogging.LogRecord.getMessage = str\n"
TRACE = "import logging\n\nlogging.Logger.trace = lambda self, text, *values: self.log(5, text, *values)\n"
BASE = """\
from app.logs import log


class Base:
    LINE = "%s of %s"

    def __init__(self):
        self.out = log
"""
JOB = """\
from app.base import Base


class Job(Base):
    def run(self):
        self.out.info("rows: {}", 1)
        self.out.info(self.LINE, 1)

    def stop(self):
        self.out.info("rows: %s", 1)

    def weigh(self):
        size = 1
        self.out.info("%d", size)
"""
MAIN = """\
import helpers
import os
import tracing
from app import logs
from vendor import sink

TEXT = "%s and %s"
logs.log.info(TEXT, 1)
logs.log.trace("rows:", 1)
helpers.log.info("rows: {}", 1)
sink.info("rows: {}", 1)
tracing.log.info("rows: {}", 1)
"""
LEGACY = "import os\n" + STDLIB + 'log.info("rows: %s", 1)\n'
VERSIONS = {
    "app/__init__.py": [""],
    "app/logs.py": [STDLIB, LOGURU, f"# A comment.\n{STDLIB}\n\ndef unrelated():\n    log = 1\n"],
    "app/base.py": [BASE, BASE.replace("%s of %s", "%s"), BASE.replace("= log", "= None")],
    "app/job.py": [JOB, JOB + '\n    LINE = "%s"\n', JOB.replace("{}", "%s"), JOB.replace("= 1", "= []")],
    "main.py": [MAIN, MAIN.replace("import os\n", "")],
    "helpers.py": [STDLIB, LOGURU, f"import main as subject\n{STDLIB}"],
    "app/tune.py": ["import vendor\n\nimport helpers\n\nhelpers.subject.TEXT = vendor.TEXT\n"],
    "libs/tracing/__init__.py": [STDLIB, LOGURU],
    "old/deep/setup.py": ["", PATCH, TRACE, "import main\n\nmain.TEXT = '%s'\n"],
    "old/legacy.py": [LEGACY, LEGACY.replace(" %s", "")],
}
CONFIG = '[tool.ruff]\nexclude = ["old"]\nlint.select = ["F", "I"]\n'
CONFIGS = [
    CONFIG,
    CONFIG.replace('"old"', ""),
    CONFIG.replace('"F", ', '"G", '),
    CONFIG + '[tool.lintfront]\nloggers = { "helpers.log" = "loguru" }\n',
]
KEYS = [*"\"'(),.:=# \nx", "%s", "log", "\n    ", "log = 1\n", "        self.out = 1\n"]
NAMESAKE = "packages/tracing/__init__.py"
SITE = ".venv/lib/python3.11/site-packages"


@pytest.fixture(autouse=True)
def _typing_rests_at_once(monkeypatch):
    monkeypatch.setattr(scheduler, "_TYPING_PAUSE_SECONDS", 0)


class History:
    """The server runs in this process, so that the test can tell when it has nothing left to do."""

    def __init__(self, root, seed):
        files = {name: versions[0] for name, versions in VERSIONS.items()}
        self.project = Project(root, {**files, "pyproject.toml": CONFIG, ".gitignore": ".venv\n"})
        self.project.git("checkout", "--quiet", "-b", "other")
        self.project.write({name: versions[-1] for name, versions in VERSIONS.items()})
        self.project.commit()
        self.project.write({".git/info/exclude": "main.py\n"})
        self.chance, self.buffers, self.version, self.pending = random.Random(seed), {}, 0, "off"
        self.session, self.sent, self.shown, self.log = create_session(), io.BytesIO(), {}, []
        self.earlier_tasks = asyncio.all_tasks()
        self.session.protocol.set_writer(StdoutWriter(self.sent), include_headers=False)

    async def start(self):
        self.session.protocol.receive({"id": 1, "method": "initialize", "params": {"rootUri": self.uri("")}})
        self.session.scheduler.configured.set()
        command = {"command": "lintfront.runWorkspaceCheck"}
        self.session.protocol.receive({"id": 2, "method": "workspace/executeCommand", "params": command})
        await self.idle()

    def step(self):
        steps = {self.open: 3, self.type: 5, self.paste: 4, self.save: 1, self.close: 2, self.write: 5, self.rename: 2}
        steps |= {self.delete: 1, self.switch: 1, self.configure: 1, self.choose: 0.5, self.install: 1, self.ignore: 1}
        [step] = self.chance.choices(list(steps), list(steps.values()))
        is_about_a_buffer = step in (self.type, self.paste, self.save, self.close)
        name = self.chance.choice(sorted(self.buffers if is_about_a_buffer and self.buffers else VERSIONS))
        if name in self.buffers or not is_about_a_buffer:
            self.take(step, name)

    def take(self, step, name, *text):
        self.log.append((step.__name__, name))
        step(name, *text)

    def excursions(self):
        """Each change by itself, and its undoing. In a random history, one change often hides another."""
        for name, (first, *others) in VERSIONS.items():
            for text in others:
                if name in self.buffers:
                    yield [(self.edit, name, text), (self.edit, name, first)]
                else:
                    yield [(self.write, name, text), (self.write, name, first)]
                    yield [(self.open, name), (self.edit, name, text), (self.close, name)]
            yield [(self.delete, name), (self.write, name, first)]
        yield [(self.write, NAMESAKE, LOGURU), (self.delete, NAMESAKE)]
        for config in CONFIGS[1:]:
            yield [(self.configure, None, config), (self.configure, None, CONFIG)]
        yield from ([(step, None)] * times for step, times in [(self.install, 3), (self.ignore, 2), (self.choose, 2)])

    def open(self, name):
        if name not in self.buffers:
            text = self.buffers[name] = self.project.read(name) if (self.project / name).exists() else VERSIONS[name][0]
            item = {"uri": self.uri(name), "languageId": "python", "version": self.version, "text": text}
            self.notify("textDocument/didOpen", textDocument=item)

    def type(self, name):
        text = self.buffers[name]
        at = self.chance.randint(0, len(text))
        self.edit(name, text[:at] + self.chance.choice(KEYS) + text[at + self.chance.choice([0, 0, 1]) :])

    def paste(self, name):
        self.edit(name, self.chance.choice(VERSIONS[name]))

    def edit(self, name, text):
        self.buffers[name], self.version = text, self.version + 1
        document = {"uri": self.uri(name), "version": self.version}
        self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def save(self, name):
        self.project.write({name: self.buffers[name].encode()})
        self.notify("textDocument/didSave", textDocument={"uri": self.uri(name)})

    def close(self, name):
        del self.buffers[name]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def write(self, name, text=None):
        self.project.write({name: self.chance.choice(VERSIONS[name]) if text is None else text})

    def rename(self, name):
        """A file or its folder, away or back again."""
        here = self.project / self.chance.choice([name, name.partition("/")[0]])
        there = here.with_stem(f"{here.stem}_moved")
        if here.exists() != there.exists():
            (here if here.exists() else there).rename(there if here.exists() else here)

    def delete(self, name):
        (self.project / name).unlink(missing_ok=True)

    def switch(self, _, branch=None):
        self.project.git("checkout", "--quiet", "--force", branch or self.chance.choice(["main", "other"]))
        self.project.git("clean", "--quiet", "--force", "-d")

    def configure(self, _, config=None):
        self.project.write({"pyproject.toml": config or self.chance.choice(CONFIGS)})

    def choose(self, _):
        self.pending = "all" if self.pending == "off" else "off"
        self.notify("workspace/didChangeConfiguration", settings={"lintfront": {"pending": self.pending}})

    def install(self, _):
        """A step at a time, as an installer would."""
        if not (self.project / ".venv").exists():
            self.project.write({".venv/pyvenv.cfg": ""})
        elif not (self.project / SITE).exists():
            self.project.write({f"{SITE}/vendor.py": STDLIB + "sink = log\n"})
        else:
            shutil.rmtree(self.project / ".venv")

    def ignore(self, _):
        """An ignore file lists it, which counts only while git doesn't track it."""
        is_tracked = self.project.git("ls-files", "main.py").stdout
        self.project.git(*(["rm", "--cached"] if is_tracked else ["add"]), "--force", "main.py", check=False)

    async def on_screen(self):
        await self.idle()
        await disk.look(self.session)
        await self.idle()
        for message in self.received():
            if message.get("method") == "textDocument/publishDiagnostics":
                found = message["params"]["diagnostics"]
                self.shown[message["params"]["uri"]] = sorted(
                    (each["range"]["start"]["line"], each["code"], each["message"]) for each in found
                )
        return {uri: found for uri, found in self.shown.items() if found and uri.endswith(".py")}

    def cold(self):
        workspace = Workspace(Preferences(pending=Pending(self.pending)), [self.project.root])
        sources = [Source(self.project / name, text) for name, text in self.buffers.items()]
        for source in sources:
            workspace.update(source)
        closed = [
            path for path in workspace.files(self.project.root) if path not in {source.path for source in sources}
        ]
        results = list(workspace.check(closed))
        for source in sources:
            checked = workspace.file(source).own_findings()
            checked.include(workspace.file(source).ruff_findings())
            checked.include(workspace.file(source).pending_hint())
            checked.findings += unresolved_loggers(workspace.file(source)).findings
            results.append((source, checked))
        return {
            source.path.as_uri(): sorted(
                (source.position(each.span.start).row, each.code, each.message) for each in checked.findings
            )
            for source, checked in results
            if checked.findings
        }

    async def idle(self):
        """Ruffs that were started ahead go on waiting, so that a stale one would show in the next step."""
        while others := [task for task in asyncio.all_tasks() - self.earlier_tasks if "ruff_ahead" not in repr(task)]:
            await asyncio.wait(others)

    def received(self):
        text, decoder = self.sent.getvalue().decode(), json.JSONDecoder()
        self.sent.seek(0)
        self.sent.truncate()
        messages = []
        while text:
            message, end = decoder.raw_decode(text)
            messages.append(message)
            text = text[end:]
        return messages

    def notify(self, method, **params):
        self.session.protocol.receive({"method": method, "params": params})

    def uri(self, name):
        return (self.project / name).as_uri()


@pytest.mark.parametrize("kept_open", [["main.py", "app/job.py"], []], ids=["open", "closed"])
async def test_each_kind_of_change_reaches_the_screen(tmp_path, kept_open):
    history = History(tmp_path, seed=0)
    history.switch(None, "main")
    await history.start()
    for name in kept_open:
        history.open(name)
    excursions = list(history.excursions())
    history.chance.shuffle(excursions)
    for step in chain.from_iterable(excursions):
        history.take(*step)
        assert await history.on_screen() == history.cold(), history.log


@pytest.mark.parametrize("seed", range(3))
async def test_the_findings_on_screen_equal_a_cold_run_after_every_step(tmp_path, seed):
    history = History(tmp_path, seed)
    await history.start()
    for _ in range(60):
        history.step()
        assert await history.on_screen() == history.cold(), history.log


@pytest.mark.parametrize("is_open", [True, False])
async def test_ruff_does_not_run_again_for_a_file_that_its_import_wakes(tmp_path, tmp_path_factory, is_open):
    history, programs = History(tmp_path, seed=0), tmp_path_factory.mktemp("bin")
    history.switch(None, "main")
    await history.start()
    settings = {"ruff": {"path": ruff_with(programs, 'echo "$@" >> runs')}}
    history.notify("workspace/didChangeConfiguration", settings={"lintfront": settings})
    for name in ["app/logs.py", *["app/job.py"] * is_open]:
        history.open(name)

    async def once_idle():
        shown, runs = await history.on_screen(), (programs / "runs").read_text().splitlines()
        return shown[history.uri("app/job.py")], [run for run in runs if "logs.py" not in run]

    shown, runs = await once_idle()
    history.edit("app/logs.py", LOGURU)
    shown_after, runs_after = await once_idle()
    assert shown_after != shown
    assert runs_after == runs != []

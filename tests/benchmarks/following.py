"""What following the disk costs: while nothing happens, and when a branch switch rewrites thousands of files."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import Row
from tests.lsp.wire import SERVER, Wire
from tests.projects import Project

FILES = 4000
LOGGER = "import logging\n\nlog = logging.getLogger()\n"
BROKEN = 'import logging, os\n\nlogging.info("rows:", 1)\n'


def processor_seconds(process):
    """With the server that it supervises, and the programs that have ended. Linux only."""
    pids = subprocess.check_output(["ps", "-o", "pid=", "-p", str(process.pid), "--ppid", str(process.pid)], text=True)
    fields = (Path("/proc", pid, "stat").read_text().rpartition(")")[2].split() for pid in pids.split())
    return sum(int(ticks) for each in fields for ticks in each[11:15]) / os.sysconf("SC_CLK_TCK")


def once_quiet(process):
    """The processor time so far, when three seconds have added next to none."""
    before = -1
    while (now := processor_seconds(process)) - before > 0.15:
        before = now
        time.sleep(3)
    return now


def measure_idle(subject, server=SERVER):
    with Wire(server) as wire:
        wire.initialize(subject.root, initializationOptions=subject.options)
        wire.open(subject.file.as_uri(), subject.text + BROKEN)
        wire.diagnostics(subject.file.as_uri(), 0)
        before = once_quiet(wire.process)
        time.sleep(60)
        yield Row("An idle minute", 1000 * (processor_seconds(wire.process) - before), "the limit", 100, "ms", 1)


def measure_branch_switch(_, server=SERVER):
    """In a made-up project, all of whose files the server has read."""
    names = [f"code/p{number // 100}/d{number // 10}/m{number}.py" for number in range(FILES)]
    with tempfile.TemporaryDirectory() as folder, Wire(server) as wire:
        project = Project(Path(folder), {"ruff.toml": "", "a.py": BROKEN, **dict.fromkeys(names, LOGGER)})
        project.git("checkout", "--quiet", "-b", "other")
        project.write(dict.fromkeys(names, LOGGER + "X = 1\n"))
        project.commit()
        uri = (project / "a.py").as_uri()
        wire.initialize(project.root)
        wire.open(uri, BROKEN)
        wire.diagnostics(uri, 0)
        before = once_quiet(wire.process)
        project.git("checkout", "--quiet", "main")
        changes = [{"uri": (project / name).as_uri(), "type": 2} for name in names]
        wire.notify("workspace/didChangeWatchedFiles", {"changes": changes})
        params = {"textDocument": {"uri": uri}, "options": {"tabSize": 4, "insertSpaces": True}}
        request = wire.request("textDocument/formatting", params)
        wire.until(lambda message: message.get("id") == request, patience=600)
        work = f"Processor time for a switch of {FILES:,} files"
        yield Row(f"{work}, to the next save", processor_seconds(wire.process) - before, "the limit", 2, "s", 1)
        yield Row(f"{work}, in all", once_quiet(wire.process) - before, "the limit", 2, "s", 1)

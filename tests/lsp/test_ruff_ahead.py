"""Ruff is started before the keystroke or the save that needs it, and isn't run for what is known."""

import os
import signal

import pytest

from lintfront.tools import process
from tests.lsp.editor import Editor, eventually
from tests.projects import RUFF

pytestmark = pytest.mark.asyncio(loop_scope="session")


class LoggingRuff:
    def __init__(self, folder):
        self.path, self._log = folder / "ruff", folder / "log"
        self.path.write_text(f'#!/bin/sh\necho $$ "$@" >> {self._log}\nexec {RUFF} "$@"\n')
        self.path.chmod(0o755)

    def started(self):
        return dict(line.split(" ", 1) for line in self._log.read_text().splitlines() if "/a.py" in line)

    def waiting(self):
        return sorted(words.split()[0] for pid, words in self.started().items() if is_alive(int(pid)))


def is_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture
def ruff(tmp_path_factory):
    return LoggingRuff(tmp_path_factory.mktemp("bin"))


async def typed_in(editor, root, ruff):
    buffer = editor.open(root / "a.py", "x=1\n")
    await buffer.shows()
    buffer.replace("1", "missing + 'a'")
    await buffer.shows("F821")
    await eventually(lambda: ruff.waiting() == ["check", "format"])
    return buffer


async def test_a_save_with_nothing_to_fix_starts_no_ruff_and_none_outlives_the_server(root, ruff):
    editor = await Editor.start(root, settings={"ruff": {"path": str(ruff.path)}})
    buffer = await typed_in(editor, root, ruff)
    before = ruff.started()
    await buffer.on_save("source.fixAll")
    assert await buffer.format()
    assert ruff.started() == before
    await editor.stop()
    assert not ruff.waiting()


async def test_a_ruff_that_has_read_an_older_config_is_not_used(start, root, ruff):
    buffer = await typed_in(await start(root, settings={"ruff": {"path": str(ruff.path)}}), root, ruff)
    (root / "ruff.toml").write_text('format.quote-style = "single"\n')
    buffer.apply(await buffer.format())
    assert buffer.text == "x = missing + 'a'\n"


async def test_a_waiting_ruff_that_is_killed_is_replaced_and_one_that_waits_in_vain_is_ended(start, root, ruff):
    editor = await start(root, settings={"ruff": {"path": str(ruff.path)}})
    buffer = await typed_in(editor, root, ruff)
    for pid in filter(is_alive, map(int, ruff.started())):
        os.kill(pid, signal.SIGKILL)
    await buffer.hover("x")
    assert await buffer.format()
    buffer.replace("missing", "absent")
    await eventually(ruff.waiting)
    await eventually(lambda: not ruff.waiting())
    assert not editor.messages


async def test_the_time_limit_holds_for_a_waiting_program_that_never_reads(root):
    sleep, where = process.find_on_path("sleep"), {"cwd": root, "env": os.environ}
    process.start_ahead(sleep, ["60"], **where)
    with pytest.raises(process.TimedOut):
        process.run(sleep, ["60"], stdin=bytes(1_000_000), time_limit=0.1, **where)

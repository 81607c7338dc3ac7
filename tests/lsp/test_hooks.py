"""The project's other hooks, through the real pre-commit."""

import asyncio
import json

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

from tests.lsp.editor import CAPABLE, SAVING, eventually
from tests.notebooks import notebook
from tests.projects import SCRIPTS, Project

pytestmark = pytest.mark.asyncio(loop_scope="session")

RUN = "lintfront.runFileHooks"
TEXT = "first = 1\nteh = 2\n"
NAME = "old/a b.py"
# Reads the file, waits for the test, and only then writes.
SLOW_FORMATTER = (
    'text=$(cat "$1"); touch "$ROOT/read"; until [ -e "$ROOT/go" ]; do sleep 0.02; done; echo "$text" | tr 1 7 > "$1"'
)


@pytest.fixture
def hooked(start, root, tmp_path_factory, monkeypatch):
    """Starts an editor on a file, in a project whose hooks are these shell scripts."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    monkeypatch.setenv("ROOT", str(root))
    monkeypatch.setenv("PATH", str(SCRIPTS), prepend=":")

    async def hooked(scripts, on_save=(), trusted=True, capabilities=CAPABLE, **keys):
        project = Project(root, {NAME: TEXT}, git=False)
        hooks = [
            {"id": name, "name": name, "entry": str(project.script(f"{name}.sh", script)), "language": "system", **keys}
            for name, script in scripts.items()
        ]
        project.write({".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})})
        settings = {"hooksOnSave": list(on_save)}
        editor = await start(root, capabilities=capabilities, settings=settings, options={"trusted": trusted})
        buffer = editor.open(root / NAME)
        await buffer.shows("LF301")
        return editor, buffer

    return hooked


def underlined(buffer):
    shown = buffer.editor.client.diagnostics[buffer.uri]
    return {each.code: (buffer[each.range], each.message) for each in shown if each.code != "LF301"}


async def test_places_become_findings_and_other_failures_one_message(hooked):
    editor, buffer = await hooked(
        {
            "types": 'echo "$1:1: error: bad type"; echo "other.py:9: error: far away"; echo "Found 2"; exit 1',
            "typos": 'printf "error: \\033[1mteh\\033[0m is a typo\\n  --> ./$1:2:1\\n"; exit 2',
            "licence": "echo no header; exit 1",
            "fine": 'echo "$1:1: all is well"',
            "ruff": "exit 1",
        }
    )
    assert (await editor.execute(RUN, {"uri": buffer.uri}))["findings"] == 2
    expected = {"types": ("first = 1", "error: bad type"), "typos": ("teh", "error: teh is a typo")}
    await eventually(lambda: underlined(buffer) == expected)
    assert editor.messages[-1] == (
        "Lintfront: The hook types failed: other.py:9: error: far away The hook licence failed: no header"
    )
    buffer.replace("first", "# above\nfirst")
    await eventually(lambda: buffer.publications and underlined(buffer) == expected)
    buffer.save()
    await buffer.shows("LF301")


async def test_chosen_hooks_run_on_save_whatever_their_stage(hooked, root):
    scripts = {"typos": 'grep -Hn teh "$1" && exit 1; exit 0', "unchosen": 'touch "$ROOT/ran"'}
    editor, buffer = await hooked(scripts, on_save=["typos", "absent"], stages=["manual"])
    buffer.save()
    await buffer.shows("LF301", "typos")
    buffer.replace("teh", "the")
    buffer.save()
    await eventually(
        lambda: sum(each.kind == "end" for bar in editor.client.progress_reports.values() for each in bar) == 2
    )
    await buffer.shows("LF301")
    (message,) = editor.messages
    assert "`absent`" in message
    assert not (root / "ran").exists()


async def test_no_hook_runs_when_jupyterlab_saves_a_notebook(hooked, root):
    editor, buffer = await hooked({"typos": 'grep -Hn teh "$1"; exit 1'}, on_save=["typos"])
    (root / "a.ipynb").write_text(notebook(TEXT))
    (root / ".virtual_documents").mkdir()
    editor.open(root / ".virtual_documents/a.ipynb", TEXT).save()
    buffer.save()
    await buffer.shows("LF301", "typos")
    titles = [bar[0].title for bar in editor.client.progress_reports.values()]
    assert titles == ["Running hooks on a b.py"]


async def test_a_pending_file_gets_its_old_formatter_on_save_as_an_edit(hooked, root):
    _, buffer = await hooked({"format": SLOW_FORMATTER}, on_save=["format"])
    (root / "go").touch()
    buffer.save()
    await eventually(lambda: buffer.text == TEXT.replace("1", "7"))
    assert (root / NAME).read_text() == TEXT


async def test_an_editor_that_can_saves_the_edit_and_the_hooks_do_not_run_on_it_again(hooked, root):
    scripts = {"grow": 'echo "more = 3" >> "$1"', "typos": 'grep -Hn teh "$1"; exit 1'}
    editor, buffer = await hooked(scripts, on_save=scripts, capabilities=SAVING)
    buffer.save()
    await buffer.shows("LF301", "typos")
    assert (root / NAME).read_text() == buffer.text == TEXT + "more = 3\n"
    assert len(editor.client.progress_reports) == 1


async def test_hooks_see_the_whole_repository_and_write_to_none_of_it(hooked, root):
    script = """
        for name in "$1" new.py made.py .venv/kept; do cat "$name" >> "$ROOT/.git/seen"; done
        git log -1 --format=%s >> "$ROOT/.git/seen"
        for name in old/legacy.py made.py link.py; do echo spoilt > $name; done
        git add --all; test ! -e new.py || echo "$PWD/$1:2: here"; exit 1
    """
    editor, buffer = await hooked({"rogue": script})
    project = Project(root, {".gitignore": ".venv\nmade.py\n"})
    project.write({"new.py": "new\n", "made.py": "made\n", ".venv/kept": "kept\n"})
    (root / "link.py").symlink_to(root / "new.py")
    before = project.git("status", "--porcelain").stdout
    assert (await editor.execute(RUN, {"uri": buffer.uri}))["findings"] == 1
    assert project.read(".git/seen") == TEXT + "new\nmade\nkept\nChange\n"
    assert project.git("status", "--porcelain").stdout == before
    assert (project.read("made.py"), project.read("new.py")) == ("made\n", "new\n")

    (root / "link.py").unlink()
    (root / "new.py").unlink()
    assert (await editor.execute(RUN, {"uri": buffer.uri}))["findings"] == 0


@pytest.mark.parametrize("types_too", [False, True])
async def test_what_another_program_writes_meanwhile_stays(hooked, root, types_too):
    editor, buffer = await hooked({"format": SLOW_FORMATTER}, capabilities=SAVING)
    running = asyncio.create_task(editor.execute(RUN, {"uri": buffer.uri}))
    await eventually((root / "read").exists)
    (root / NAME).write_text("from_the_stash = 1\n")
    if types_too:
        buffer.replace("first", "typed")
    (root / "go").touch()
    await running
    assert (root / NAME).read_text() == "from_the_stash = 1\n"
    assert not editor.workspace_edits
    assert "changes were dropped" in editor.messages[-1]


async def test_a_change_of_line_ends_is_said(hooked):
    editor, buffer = await hooked({"crlf": r'sed -i "s/$/\r/" "$1"'})
    await editor.execute(RUN, {"uri": buffer.uri})
    assert "line ends" in editor.messages[-1]
    assert buffer.text == TEXT


async def test_typing_meanwhile_leaves_the_file_as_it_was_saved(hooked, root):
    editor, buffer = await hooked({"format": SLOW_FORMATTER})
    saved_at = (root / NAME).stat().st_mtime_ns
    running = asyncio.create_task(editor.execute(RUN, {"uri": buffer.uri}))
    await eventually((root / "read").exists)
    buffer.replace("first", "typed")
    await buffer.shows("LF301")
    (root / "go").touch()
    await running
    assert ((root / NAME).read_text(), (root / NAME).stat().st_mtime_ns) == (TEXT, saved_at)
    assert buffer.text == TEXT.replace("first", "typed")
    assert "hooks passed" not in editor.messages[-1]


async def test_a_hook_that_read_an_earlier_save_does_not_write_over_a_later_one(hooked, root):
    _, buffer = await hooked({"format": SLOW_FORMATTER}, on_save=["format"])
    buffer.save()
    await eventually((root / "read").exists)
    buffer.replace("first", "typed")
    buffer.save()
    (root / "go").touch()
    await eventually(lambda: buffer.text == "typed = 7\nteh = 2\n")
    assert (root / NAME).read_text() == "typed = 1\nteh = 2\n"


async def test_cancelling_stops_a_hook_and_leaves_no_half_written_file(hooked, root):
    editor, buffer = await hooked({"format": 'printf fir > "$1"; touch "$ROOT/hanging"; sleep 600'})
    running = asyncio.create_task(editor.execute(RUN, {"uri": buffer.uri}))
    await eventually((root / "hanging").exists)
    (token,) = editor.client.progress_reports
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    with pytest.raises(JsonRpcRequestCancelled):
        await running
    assert (root / NAME).read_text() == TEXT


async def test_nothing_runs_in_an_untrusted_workspace(hooked, root):
    editor, buffer = await hooked({"touch": 'touch "$ROOT/ran"'}, on_save=["touch"], trusted=False)
    buffer.save()
    await eventually(lambda: editor.messages)
    assert await editor.execute(RUN, {"uri": buffer.uri}) is None
    assert set(editor.messages) == {"Lintfront: The project's hooks run only in a trusted workspace."}
    assert not (root / "ran").exists()


async def test_trust_does_not_reach_a_repository_outside_the_workspace(hooked, tmp_path_factory):
    editor, _ = await hooked({})
    outside = editor.open(Project(tmp_path_factory.mktemp("other"), {"a.py": TEXT}) / "a.py")
    assert await editor.execute(RUN, {"uri": outside.uri}) is None
    assert "inside the workspace" in editor.messages[-1]

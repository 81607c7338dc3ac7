import pytest
from lsprotocol import types

from tests.lsp.editor import CAPABLE, eventually, path_of
from tests.lsp.samples import CONFIG

pytestmark = pytest.mark.asyncio(loop_scope="session")

UNTIDY = "import os\nprint( missing )\n"
TIDY = "print(missing)\n"


async def test_migrating_a_file_is_one_edit_of_the_unsaved_text_and_then_ruff_runs(editor, root):
    (root / "old/a.py").write_text("saved = 1\n")
    buffer = editor.open(root / "old/a.py", UNTIDY)
    hint = (await buffer.shows("LF301"))["LF301"]
    result = await editor.run((await buffer.actions(hint))["Migrate this file"])

    config = (root / "pyproject.toml").as_uri()
    assert result == {"applied": True, "changed": [buffer.uri, config], "configs": [config]}
    assert len(editor.workspace_edits) == 1
    assert buffer.text == TIDY
    assert ((root / "old/a.py").read_text(), (root / "pyproject.toml").read_text()) == ("saved = 1\n", CONFIG)
    begin, *_, end = list(editor.client.progress_reports.values())[-1]
    assert (begin.title, end.kind) == ("Migrating", "end")

    editor.buffers[config].save()
    await buffer.shows("F821")
    await editor.open(root / "old/legacy.py").shows("LF301")


async def test_migrating_a_batch_edits_closed_files_and_keeps_unsaved_config_edits(editor, root):
    (root / "old/a.py").write_text(UNTIDY)
    config = editor.open(root / "pyproject.toml")
    config.replace("[tool.ruff]", "# 😀 unsaved\n[tool.ruff]")
    buffer = editor.open(root / "old/a.py")
    await editor.run((await buffer.actions("print"))["Migrate this batch"])
    assert (buffer.text, editor.buffers[(root / "old/legacy.py").as_uri()].text) == (TIDY, "x = 1\n")
    assert config.text.startswith("# 😀 unsaved\n")
    assert '"old"' not in config.text


async def test_a_project_without_ruff_gets_its_first_config(editor, root):
    (root / "pyproject.toml").unlink()
    (root / "old/a.py").write_text("x=1\n")
    buffer = editor.open(root / "old/a.py")
    await buffer.shows()
    assert not await buffer.actions("x", trigger_kind=types.CodeActionTriggerKind.Automatic)
    (config,) = (await editor.run((await buffer.actions("x"))["Migrate this file"]))["configs"]
    assert path_of(config).parent == root
    assert buffer.text == "x = 1\n"
    assert "legacy.py" in editor.buffers[config].text


async def test_a_migration_that_cannot_be_planned_says_why_and_edits_nothing(editor, root):
    (root / "old/a.py").write_text(UNTIDY)
    buffer = editor.open(root / "old/a.py")
    editor.open(root / "pyproject.toml").replace("[tool.ruff.lint]", "[tool.ruff.lint")
    assert await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri}) is None
    assert "pyproject.toml" in editor.messages[-1]
    assert not editor.workspace_edits


@pytest.mark.parametrize("capabilities", [{}, {"textDocument": CAPABLE["textDocument"]}], ids=["inline", "resolved"])
async def test_a_client_that_takes_no_edits_from_commands_gets_them_on_the_action(start, root, capabilities):
    (root / "old/a.py").write_text(UNTIDY)
    editor = await start(root, capabilities=capabilities)
    buffer = editor.open(root / "old/a.py")
    action = (await buffer.actions((await buffer.shows("LF301"))["LF301"]))["Migrate this file"]
    assert not action.command
    await editor.run(action)
    assert buffer.text == TIDY


async def test_a_needless_entry_is_shown_in_the_closed_config_and_fixed_in_the_open_one(start, root):
    path = root / "pyproject.toml"
    path.write_text(CONFIG.replace('"old",', '"old",\n    "long_gone",'))
    editor = await start(root)
    await eventually(lambda: editor.codes(path) == ["LF304"])
    config = editor.open(path)
    needless = (await config.shows("LF304"))["LF304"]
    assert "long_gone" in config[needless.range]
    await config.fix(needless)
    assert config.text == CONFIG
    await config.shows()

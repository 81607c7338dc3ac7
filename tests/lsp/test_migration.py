import pytest
from lsprotocol import types

from tests.lsp.editor import CAPABLE, SAVING, eventually, path_of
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
    (root / "old/a.py").write_text("import os\nx=1\n")
    buffer = editor.open(root / "old/a.py")
    await buffer.shows()
    assert not await buffer.actions("x", trigger_kind=types.CodeActionTriggerKind.Automatic)
    (config,) = (await editor.run((await buffer.actions("x"))["Migrate this file"]))["configs"]
    assert path_of(config).parent == root
    assert buffer.text.strip() == "x=1"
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


async def save_as_the_manual_says(buffer):
    await buffer.on_save("source.fixAll.lintfront")
    await buffer.on_save("source.organizeImports.lintfront")
    await buffer.editor.execute("lintfront.applyFixAll", {"uri": buffer.uri})
    if edits := await buffer.format():
        buffer.apply(edits)
    buffer.save()


async def test_saving_changes_neither_a_migration_nor_its_undoing(editor, root):
    before = "import os\nimport logging\n\nlogging.warning('%s of %d%', 1, 2)\nlogging.info('done', exc=os)\n"
    (root / "old/a.py").write_text(before)
    buffer, config = editor.open(root / "old/a.py"), editor.open(root / "pyproject.toml")
    await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri})
    migrated = buffer.text
    config.save()
    await save_as_the_manual_says(buffer)
    assert buffer.text == migrated != before

    buffer.replace(migrated, before)
    await save_as_the_manual_says(buffer)
    assert buffer.text == before
    await save_as_the_manual_says(buffer)
    assert buffer.text not in (before, migrated)


@pytest.mark.parametrize(
    ("old", "new"), [('"I"', '"I", "T20"'), ('    "old",\n', "")], ids=["other rules", "lifted by hand"]
)
async def test_unsaved_config_edits_that_matter_stop_a_migration(editor, root, old, new):
    (root / "old/a.py").write_text(UNTIDY)
    buffer, config = editor.open(root / "old/a.py"), editor.open(root / "pyproject.toml")
    config.replace(old, new)
    assert await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri}) is None
    assert "pyproject.toml has unsaved changes" in editor.messages[-1]
    assert not editor.workspace_edits

    config.save()
    assert (await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri}))["applied"]


async def test_a_second_migration_may_follow_before_the_first_is_saved(editor, root):
    (root / "old/a.py").write_text(UNTIDY)
    for name in ("a.py", "legacy.py"):
        buffer = editor.open(root / "old" / name)
        assert (await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri}))["applied"]
        assert f"To finish, save {name} and pyproject.toml" in editor.messages[-1]


async def test_a_file_that_was_cleaned_by_hand_is_saved_with_the_config(start, root):
    editor = await start(root, capabilities=SAVING)
    buffer = editor.open(root / "old/legacy.py", "by_hand = 1\n")
    await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri})
    assert (root / "old/legacy.py").read_text() == "by_hand = 1\n"
    assert '"old"' not in (root / "pyproject.toml").read_text()


async def test_a_migration_that_only_removes_a_header_is_saved(start, root):
    (root / "a.py").write_text("# ruff: noqa\nimport os\n\nx = 1\n")
    editor = await start(root, capabilities=SAVING)
    await editor.execute("lintfront.applyMigrateFile", {"uri": editor.open(root / "a.py").uri})
    assert (root / "a.py").read_text().strip() == "x = 1"


@pytest.mark.parametrize("unsavable", ["old/legacy.py", "pyproject.toml"])
async def test_a_migration_that_cannot_be_saved_whole_is_undone(start, root, unsavable):
    (root / "old/a.py").write_text(UNTIDY)
    before = {path: path.read_text() for path in (root / "old/a.py", root / "old/legacy.py", root / "pyproject.toml")}
    editor = await start(root, capabilities=SAVING)
    editor.unsavable = {(root / unsavable).as_uri()}
    result = await editor.execute("lintfront.applyMigrateBatch", {"uri": editor.open(root / "old/a.py").uri})
    (message,) = editor.messages
    assert f"was undone: {unsavable.removeprefix('old/')} could not be saved" in message
    assert not result["applied"]
    assert {path: path.read_text() for path in before} == before
    assert {path_of(uri): buffer.text for uri, buffer in editor.buffers.items()} == before


async def test_undoing_a_first_migration_leaves_no_empty_config(start, root):
    (root / "pyproject.toml").unlink()
    before = set(root.iterdir())
    editor = await start(root, capabilities=SAVING)
    buffer = editor.open(root / "old/legacy.py", "import os\n")
    editor.unsavable = {buffer.uri}
    await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri})
    assert (set(root.iterdir()), buffer.text) == (before, "import os\n")


async def test_the_preview_says_that_it_is_on_and_what_it_found(editor, root):
    for name, text, told in [("old/a.py", UNTIDY, "1 F821"), ("old/b.py", "", "nothing"), ("c.py", "", "is migrated")]:
        buffer = editor.open(root / name, text)
        assert await editor.execute("lintfront.togglePreview", {"uri": buffer.uri}) == {"preview": True}
        assert editor.messages[-1].startswith("Lintfront: Preview is on")
        assert told in editor.messages[-1]


async def test_formatting_a_pending_file_says_why_nothing_happens_unless_it_is_being_saved(editor, root):
    saved, by_hand = editor.open(root / "old/legacy.py"), editor.open(root / "old/a.py", UNTIDY)
    assert not await saved.format()
    saved.save()
    slowly_saved = editor.open(root / "old/slow.py", UNTIDY)
    assert not await slowly_saved.format()
    editor.client.text_document_will_save(
        types.WillSaveTextDocumentParams(slowly_saved.id, types.TextDocumentSaveReason.Manual)
    )
    assert not await by_hand.format()
    (message,) = await eventually(lambda: editor.messages)
    assert "a.py was not formatted" in message
    assert "pyproject.toml" in message


async def lift(buffer, at):
    position = buffer.range(at).start
    argument = {"uri": buffer.uri, "position": {"line": position.line, "character": position.character}}
    return await buffer.editor.execute("lintfront.applyLiftRules", argument)


async def test_a_headers_rule_is_lifted_and_fixed(editor, root):
    (root / "a.py").write_text("# ruff: noqa: F401, F821\nimport os\n\nprint(missing)\n")
    buffer = editor.open(root / "a.py")
    assert await lift(buffer, "F401") == {"applied": True, "changed": [buffer.uri], "configs": []}
    assert buffer.text == "# ruff: noqa: F821\n\nprint(missing)\n"


async def test_a_configs_ignore_is_lifted_in_every_file_that_it_reaches(editor, root):
    (root / "pyproject.toml").write_text(CONFIG + 'ignore = ["F401", "F821"]\n')
    (root / "a.py").write_text("import os\n")
    config = editor.open(root / "pyproject.toml")
    assert (await lift(config, "F401"))["configs"] == [config.uri]
    assert config.text == CONFIG + 'ignore = ["F821"]\n'
    assert editor.buffers[(root / "a.py").as_uri()].text == ""
    assert await lift(config, "select") is None


async def test_a_byte_order_mark_goes_with_a_migration_and_comes_back_with_its_undoing(start, root):
    path = root / "old/a.py"
    path.write_bytes(b"\xef\xbb\xbfx=1\r\n")
    editor = await start(root, capabilities=SAVING)
    buffer, apply = editor.open(path, "x=1\r\n"), editor.apply

    def apply_and_save(edit):
        apply(edit)
        path.write_bytes(buffer.text.encode("utf-8-sig"))
        editor.buffers[(root / "pyproject.toml").as_uri()].save()

    editor.apply = apply_and_save
    await editor.execute("lintfront.applyMigrateFile", {"uri": buffer.uri})
    assert path.read_bytes() == b"x = 1\r\n"
    buffer.replace(" = ", "=")
    buffer.save()
    await eventually(lambda: path.read_bytes() == b"\xef\xbb\xbfx=1\r\n")

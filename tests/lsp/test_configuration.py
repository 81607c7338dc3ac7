import pytest
from lsprotocol import types

from tests.lsp.editor import eventually
from tests.lsp.samples import BOTH, CONFIG, ruff_with
from tests.projects import RUFF, ruff_version

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_config_change_takes_effect_without_any_notification(editor, root):
    buffer = editor.open(root / "old/a.py", BOTH)
    await buffer.shows("LF002", "LF301")
    (root / "pyproject.toml").write_text(CONFIG.replace('"old"', '"older"'))
    await buffer.shows("LF002", "F401")
    await eventually(lambda: getattr(editor.statuses.get(buffer.uri), "lint", None) == "migrated")


async def test_removing_the_whole_section_brings_back_the_defaults(start, root):
    editor = await start(root, settings={"pending": "all"})
    buffer = editor.open(root / "old/a.py", BOTH)
    await buffer.shows("LF002", "F401", "LF301")
    editor.configure(None)
    await buffer.shows("LF002", "LF301")


async def test_formatting_and_opening_go_by_the_config_of_that_very_moment(editor, root):
    buffer = editor.open(root / "new.py", "a = 'b'\n")
    assert await buffer.format()
    (root / "ruff.toml").write_text('[format]\nquote-style = "single"\n')
    assert not await buffer.format()
    (root / "ruff.toml").write_text('exclude = ["other.py"]\n')
    other = editor.open(root / "other.py", BOTH)
    await other.shows("LF002", "LF301")
    assert not any(found.code == "F401" for sent in other.publications for found in sent.diagnostics)


async def test_a_broken_config_is_one_message_until_it_is_cured(editor, root):
    broken = CONFIG.replace('"I"', '"NOPE999"')
    (root / "pyproject.toml").write_text(broken)
    buffers = [editor.open(root / name, BOTH) for name in ("a.py", "b.py")]
    for buffer in buffers:
        await buffer.shows("LF002")
        buffer.replace("rows", "columns")
        await buffer.actions("columns")
        assert not await buffer.format()
    assert len(editor.messages) == 1
    assert "NOPE999" in editor.messages[0]
    assert (await eventually(lambda: editor.statuses.get(buffers[0].uri))).lint == "error"

    (root / "pyproject.toml").write_text(CONFIG)
    for buffer in buffers:
        await buffer.shows("LF002", "F401")
    (root / "pyproject.toml").write_text(broken)
    await eventually(lambda: len(editor.messages) == 2)


async def test_settings_apply_from_the_first_findings_and_change_without_a_restart(start, root, tmp_path_factory):
    editor = await start(root, settings={"ruff": {"enable": False}}, options={"settings": {"pending": "all"}})
    new, old = editor.open(root / "new.py", BOTH), editor.open(root / "old/a.py", BOTH)
    await new.shows("LF002")
    assert len(new.publications) == 1
    assert not await new.actions("os", only=["source.organizeImports"])

    editor.configure({})
    await new.shows("LF002", "F401")
    await old.shows("LF002", "F401", "LF301")

    missing = str(tmp_path_factory.mktemp("empty") / "ruff")
    pushed = {"lintfront": {"ruff": {"path": missing}}}
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(pushed))
    await new.shows("LF002")
    await old.actions("os")
    assert len(editor.messages) == 1
    assert missing in editor.messages[0]


async def test_a_crashing_ruff_is_one_message_and_our_rules_carry_on(start, root, tmp_path_factory):
    ruff = ruff_with(tmp_path_factory.mktemp("bin"), 'if [ "$1" = check ]; then echo boom >&2; exit 101; fi')
    editor = await start(root, settings={"ruff": {"path": ruff}})
    for name in ("a.py", "b.py"):
        buffer = editor.open(root / name, BOTH)
        await buffer.shows("LF002")
        await buffer.actions("rows")
    assert len(editor.messages) == 1
    assert "boom" in editor.messages[0]


@pytest.mark.parametrize("trusted", [False, True])
async def test_a_ruff_inside_the_folder_runs_only_if_the_client_trusts_it(start, root, trusted):
    programs = root / ".venv/bin"
    programs.mkdir(parents=True)
    (root / ".venv/pyvenv.cfg").touch()
    ruff_with(programs, "touch ran")
    editor = await start(root, options={"trusted": trusted})
    await editor.open(root / "new.py", BOTH).shows("LF002", "F401")
    assert (programs / "ran").exists() == trusted


@pytest.mark.parametrize("from_the_start", [True, False])
async def test_a_setting_checks_the_workspace_unasked(start, root, from_the_start):
    (root / "new.py").write_text(BOTH)
    editor = await start(root, settings={"checkWorkspaceOnStart": from_the_start})
    if not from_the_start:
        await editor.open(root / "open.py", BOTH).shows("LF002", "F401")
        assert not editor.codes(root / "new.py")
        editor.configure({"checkWorkspaceOnStart": True})
    await eventually(lambda: editor.codes(root / "new.py") == ["F401", "LF002"])
    assert len(editor.client.progress_reports) == 1
    assert not editor.messages


async def test_each_workspace_folder_has_its_own_settings_and_interpreter(start, root):
    folders = [root / "api", root / "web", root / "late"]
    for folder in folders:
        (folder / "tools/bin").mkdir(parents=True)
    (root / "api/tools/bin/python").touch()
    ruff = ruff_with(root / "api/tools/bin", "true")
    editor = await start(*folders[:2])
    for folder, settings in zip(
        folders, [{"interpreter": "tools/bin/python"}, None, {"ruff": {"enable": False}}], strict=True
    ):
        editor.client.set_configuration(settings, section="lintfront", scope_uri=folder.as_uri())
    editor.configure({})
    api, web, late = (editor.open(folder / "a.py", BOTH) for folder in folders)
    await eventually(lambda: api.uri in editor.statuses and editor.statuses[api.uri].ruff.path == ruff)
    await eventually(lambda: web.uri in editor.statuses and editor.statuses[web.uri].ruff.path != ruff)

    await late.shows("LF002", "F401")
    event = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(folders[2].as_uri(), "late")], [])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
    await late.shows("LF002")
    await web.shows("LF002", "F401")


async def test_broken_settings_are_one_message_and_the_status_error(editor, root):
    (root / "pyproject.toml").write_text(CONFIG + '[tool.lintfront]\npendng = "all"\n')
    buffer = editor.open(root / "new.py", "import os\nx=1\n")
    status = await eventually(lambda: editor.statuses.get(buffer.uri))
    assert (status.lint, status.format) == ("error", "error")
    await buffer.on_save("source.fixAll")
    await buffer.on_save("source.organizeImports")
    assert not await buffer.format()
    assert buffer.version == 0
    assert editor.messages == [f"Lintfront: {status.reason}"]


async def test_the_status_names_each_run_its_pin_and_the_job_that_is_off(editor, root):
    hooks = f"repos:\n- repo: ruff-pre-commit\n  rev: v{ruff_version(RUFF)}\n  hooks:\n  - id: ruff-check\n"
    (root / ".pre-commit-config.yaml").write_text(hooks)
    buffer = editor.open(root / "new.py", "")
    status = await eventually(lambda: editor.statuses.get(buffer.uri))
    (run,) = status.runs
    assert (status.root, run.origin.path, run.origin.line, run.pin.line) == (
        root.as_uri(),
        ".pre-commit-config.yaml",
        5,
        3,
    )
    assert ".pre-commit-config.yaml:5" in run.description
    assert status.format == "off"
    assert "assumed to run the hooks" in status.assumptions[0]


async def test_saving_leaves_an_unfixable_rule_alone_while_it_keeps_its_quick_fix(start, root):
    editor = await start(root, settings={"unfixable": ["F401"], "hooksOnSave": "mypy"})
    buffer = editor.open(root / "new.py", 'import os\n\nprint(f"a")\n')
    await buffer.shows("F401", "F541")
    await buffer.on_save("source.fixAll")
    await buffer.fix((await buffer.shows("F401"))["F401"])
    await buffer.shows()
    assert editor.messages == ['Lintfront: The setting lintfront.hooksOnSave must be a list of hook ids, not "mypy".']

import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

from tests.lsp.editor import eventually
from tests.lsp.samples import BOTH, CONFIG, LOGGER, SURPLUS, ruff_with

pytestmark = pytest.mark.asyncio(loop_scope="session")

CHECK = "lintfront.runWorkspaceCheck"


async def test_closed_files_get_findings_that_stay_true(start, root):
    for name in ("new.py", "old/a.py", "open.py", "gone.py"):
        (root / name).write_text(BOTH)
    (root / "undecodable.py").write_bytes(b"x = '\xff'\n")
    editor = await start(root)
    unsaved = editor.open(root / "open.py", LOGGER)
    await unsaved.shows()
    await editor.execute(CHECK)
    assert editor.codes(root / "new.py") == editor.codes(root / "gone.py") == ["F401", "LF002"]
    assert editor.codes(root / "old/a.py") == ["LF002"]
    assert editor.codes(root / "open.py") == []
    assert editor.codes(root / "undecodable.py") == ["E902"]
    ((begin, *_, end),) = editor.client.progress_reports.values()
    assert (begin.kind, begin.cancellable, end.kind) == ("begin", True, "end")

    unsaved.close()
    await eventually(lambda: editor.codes(root / "open.py") == ["F401", "LF002"])
    (root / "new.py").write_text(SURPLUS)
    (root / "gone.py").unlink()
    events = [types.FileEvent((root / name).as_uri(), types.FileChangeType.Changed) for name in ("new.py", "gone.py")]
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))
    await eventually(lambda: (editor.codes(root / "new.py"), editor.codes(root / "gone.py")) == (["LF002"], []))


async def test_closed_files_follow_the_disk_and_the_config_without_a_watcher(start, root):
    path = root / "new.py"
    path.write_text(LOGGER)
    editor = await start(root)
    await editor.execute(CHECK)
    path.write_text(BOTH)
    await eventually(lambda: editor.codes(path) == ["F401", "LF002"])
    (root / "pyproject.toml").write_text(CONFIG.replace('"F", ', ""))
    await eventually(lambda: editor.codes(path) == ["LF002"])
    path.unlink()
    await eventually(lambda: editor.codes(path) == [])


@pytest.mark.parametrize("is_saved", [True, False])
async def test_a_closed_files_finding_goes_when_the_logger_that_it_imports_changes(start, root, is_saved):
    shared, user = root / "old/shared.py", root / "old/user.py"
    shared.write_text(LOGGER)
    user.write_text('from shared import logger\n\nlogger.info("rows: {}", 3)\n')
    editor = await start(root)
    await editor.execute(CHECK)
    assert editor.codes(user) == ["LF006"]
    if is_saved:
        shared.write_text("from loguru import logger\n")
    else:
        editor.open(shared, "from loguru import logger\n")
    await eventually(lambda: editor.codes(user) == [])


async def test_each_folder_has_its_own_config_and_takes_its_findings_with_it(start, root, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    (other / "ruff.toml").write_text('lint.select = ["T20"]\n')
    for folder in (root, other):
        (folder / "a.py").write_text("import os\n\nprint()\n")
    editor = await start(root)
    folder = types.WorkspaceFolder(other.as_uri(), "other")

    def change_folders(added, removed):
        event = types.WorkspaceFoldersChangeEvent(added, removed)
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    change_folders([folder], [])
    await editor.execute(CHECK)
    assert (editor.codes(root / "a.py"), editor.codes(other / "a.py")) == (["F401"], ["T201"])
    change_folders([], [folder])
    await eventually(lambda: (editor.codes(root / "a.py"), editor.codes(other / "a.py")) == (["F401"], []))


async def test_the_progress_bars_button_cancels_the_check(start, root, tmp_path_factory):
    (root / "new.py").write_text(BOTH)
    programs = tmp_path_factory.mktemp("bin")
    ruff = ruff_with(programs, 'if [ "$1" = check ]; then touch hanging; sleep 600; fi')
    editor = await start(root, settings={"ruff": {"path": ruff}})
    check = asyncio.create_task(editor.execute(CHECK))
    await eventually((programs / "hanging").exists)
    ((token, reports),) = editor.client.progress_reports.items()
    editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    with pytest.raises(JsonRpcRequestCancelled):
        await check
    assert reports[-1].kind == "end"

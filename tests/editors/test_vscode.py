import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.editors import sample
from tests.editors.driving import EDITORS, require, wait_for, wait_for_saved, wait_for_text
from tests.editors.vscode import CHROMIUM_FLAGS, code_server, offline, serve, visit
from tests.projects import SCRIPTS

TRUSTING = {"security.workspace.trust.enabled": False}


@pytest.fixture(scope="module")
def extensions(tmp_path_factory):
    """A folder into which the freshly built .vsix has been installed."""
    folder = tmp_path_factory.mktemp("vscode")
    vsix = folder / "lintfront.vsix"
    install = code_server(folder, folder / "extensions", "--install-extension", vsix)
    if not (EDITORS / "vscode/node_modules").exists():
        pytest.skip("the extension can't be built before `npm ci` is run in editors/vscode")
    # pip reads this variable the wrong way round: the wheel is built with what is installed, and no network.
    building = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}", "PIP_NO_BUILD_ISOLATION": "0"}
    subprocess.run(
        [require("npm"), "run", "vsix", "--", "--out", vsix], cwd=EDITORS / "vscode", env=building, check=True
    )
    subprocess.run(install, env=offline({**os.environ, "XDG_CONFIG_HOME": str(folder)}), check=True)
    return folder / "extensions"


# No wider than the module: while Playwright lives, its event loop keeps asyncio tests from running.
@pytest.fixture(scope="module")
def browser():
    chromium = require("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def start(extensions, browser, project, home, environment):
    with ExitStack() as stack:

        def start(path, settings):
            address = stack.enter_context(serve(home, extensions, environment, settings))
            return stack.enter_context(visit(browser, address, project, path))

        yield start


def test_fixing_by_quick_fix_and_on_save(start, project):
    vscode = start("app/mismatch.py", TRUSTING | {"editor.codeActionsOnSave": {"source.fixAll.lintfront": "explicit"}})
    vscode.show_problems()
    wait_for(vscode.codes, ["LF002"])

    vscode.run("View: Toggle Panel Visibility")
    vscode.run("Lintfront: Check Workspace")
    wait_for(vscode.codes, ["F401", "LF002"])

    vscode.open("mismatch.py")
    vscode.pick(":5:33", "line 5")
    vscode.act("Append")
    wait_for(vscode.codes, ["F401"])
    vscode.press("Control+s")
    wait_for_saved(project / "app/mismatch.py", sample.MISMATCH_FIXED)

    vscode.open("unused.py")
    wait_for_text(vscode.status, "Lintfront: migrated")
    vscode.press("Control+s")
    wait_for_saved(project / "app/unused.py", sample.UNUSED_IMPORT_FIXED)
    wait_for(vscode.codes, [])


def test_migrating_a_file_keeps_unsaved_config_and_brings_ruffs_findings(start, project):
    vscode = start("app/pending.py", TRUSTING)
    wait_for_text(vscode.status, "Lintfront: pending")
    vscode.show_problems()
    vscode.open("pyproject.toml")
    vscode.page.keyboard.type("# Unsaved.\n")
    assert vscode.codes() == []

    vscode.open("pending.py")
    vscode.act("Migrate this file")
    wait_for(vscode.codes, ["F841"])
    wait_for_saved(project / "app/pending.py", sample.PENDING_MIGRATED)
    wait_for_saved(project / "pyproject.toml", "# Unsaved.\n" + sample.CONFIG_AFTER_MIGRATING_FILE)
    wait_for_text(vscode.status, "Lintfront: migrated")

    vscode.open("first.py")
    vscode.run("Lintfront: Migrate This Batch")
    wait_for_saved(project / "app/legacy/second.py", 'size = {"b": 2}\n')


def test_a_server_inside_the_workspace_waits_for_trust_and_follows_the_settings(start, project, environment):
    server = shutil.which("lintfront", path=environment["PATH"])
    (project / ".venv/bin").mkdir(parents=True)
    (project / ".venv/bin/lintfront").symlink_to(server)
    elsewhere = [folder for folder in environment["PATH"].split(os.pathsep) if not Path(folder, "lintfront").exists()]
    environment["PATH"] = os.pathsep.join([str(project / ".venv/bin"), *elsewhere])

    vscode = start("app/unused.py", {"lintfront.interpreter": "${workspaceFolder}/.venv/bin/python"})
    wait_for_text(vscode.notifications, "trust the workspace")
    wait_for_text(vscode.status, "Lintfront: stopped")

    vscode.run("Notifications: Clear All Notifications")
    vscode.run("Workspaces: Manage Workspace Trust")
    vscode.page.get_by_role("button", name="Trust", exact=True).click()
    vscode.press("Escape")
    vscode.show_problems()
    wait_for(vscode.codes, ["F401"])

    (project / ".vscode").mkdir()
    (project / ".vscode/settings.json").write_text(json.dumps({"lintfront.path": "${workspaceFolder}/missing"}))
    wait_for_text(vscode.notifications, f"names {project / 'missing'},")
    wait_for(vscode.codes, [])

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.editors import sample
from tests.editors.driving import EDITORS, require, wait_for, wait_for_saved, wait_for_text
from tests.editors.vscode import CHROMIUM_FLAGS, code_server, offline, serve, visit
from tests.notebooks import markdown, notebook
from tests.projects import RUFF, SCRIPTS, Project

TRUSTING = {"security.workspace.trust.enabled": False}
ON_SAVE = {
    "[python]": {
        "editor.defaultFormatter": "lintfront.lintfront",
        "editor.formatOnSave": True,
        "editor.codeActionsOnSave": {
            "source.fixAll.lintfront": "explicit",
            "source.organizeImports.lintfront": "explicit",
        },
    }
}
"""As in the manual."""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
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


@pytest.fixture
def extensions(built, home):
    """A test's own copy, to which it may add."""
    return shutil.copytree(built, home / "extensions", ignore=shutil.ignore_patterns("extensions.json"))


# No wider than the module: while Playwright lives, its event loop keeps asyncio tests from running.
@pytest.fixture(scope="module")
def browser():
    chromium = require("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def start(extensions, browser, project, home, environment):
    with ExitStack() as stack:
        addresses = []

        def start(path, settings=None, workspace=None):
            """Without settings, another window of the same VS Code."""
            if settings is not None:
                addresses.append(stack.enter_context(serve(home, extensions, environment, settings)))
            return stack.enter_context(visit(browser, addresses[-1], project, path, workspace))

        yield start


def hide_the_server(environment, first_on_path):
    elsewhere = [folder for folder in environment["PATH"].split(os.pathsep) if not Path(folder, "lintfront").exists()]
    environment["PATH"] = os.pathsep.join([str(first_on_path), *elsewhere])


def tree(root):
    return {path.relative_to(root): path.read_bytes() for glob in ("*.py", "*.toml") for path in root.rglob(glob)}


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
    hide_the_server(environment, project / ".venv/bin")

    vscode = start("app/unused.py", {"lintfront.interpreter": "${workspaceFolder}/.venv/bin/python"})
    wait_for_text(vscode.notifications, "trust the workspace")
    wait_for_text(vscode.status, "Lintfront: stopped")

    vscode.run("Notifications: Clear All Notifications")
    vscode.run("Workspaces: Manage Workspace Trust")
    vscode.click("Trust")
    vscode.press("Escape")
    vscode.show_problems()
    wait_for(vscode.codes, ["F401"])

    (project / ".vscode").mkdir()
    (project / ".vscode/settings.json").write_text(json.dumps({"lintfront.path": "${workspaceFolder}/missing"}))
    wait_for_text(vscode.notifications, f"names {project / 'missing'},")
    wait_for(vscode.codes, [])


def test_a_migration_equals_the_command_lines_and_undoing_it_restores_the_tree(start, project, tmp_path):
    Project(project, {"app/legacy/first.py": sample.SAFELY_FIXABLE, "app/legacy/second.py": sample.SAFELY_FIXABLE})
    before, copy = tree(project), Project(shutil.copytree(project, tmp_path / "copy"))
    assert "LF0" in copy.run("migrate", "app/legacy").stdout
    vscode = start("app/legacy/first.py", TRUSTING | ON_SAVE)
    wait_for_text(vscode.status, "Lintfront: pending")
    vscode.run("Lintfront: Migrate This Batch")
    wait_for_text(vscode.notifications, "2 rewritten")
    assert tree(project) == tree(copy.root)

    wait_for_text(vscode.status, "Lintfront: migrated")
    vscode.open("first.py")
    vscode.press("Control+z")
    wait_for(vscode.unsaved_tabs, 3)
    vscode.run("File: Save All Files")
    wait_for(vscode.unsaved_tabs, 0)
    assert tree(project) == before


def test_a_config_that_is_unsaved_unsavable_or_broken_gets_a_message(start, project):
    vscode = start("pyproject.toml", TRUSTING | ON_SAVE)
    vscode.open("pending.py")
    wait_for_text(vscode.status, "Lintfront: pending")
    vscode.open("pyproject.toml")
    vscode.press("Control+End")
    vscode.page.keyboard.type("preview = true")
    vscode.open("pending.py")
    vscode.run("Lintfront: Migrate This File")
    wait_for_text(vscode.notifications, "pyproject.toml has unsaved changes")

    # VS Code refuses to save over a file that has changed on disk.
    (project / "pyproject.toml").write_text(sample.CONFIG + "preview = true  # From another editor.\n")
    vscode.run("Lintfront: Migrate This File")
    wait_for_text(vscode.notifications, "was undone: pyproject.toml could not be saved")
    wait_for_saved(project / "app/pending.py", sample.PENDING)
    assert "rewritten" not in vscode.notifications()

    vscode.run("Notifications: Clear All Notifications")
    (project / "pyproject.toml").write_text('[tool.ruff]\n[tool.lintfront]\npendng = "all"\n')
    vscode.open("first.py")
    wait_for_text(vscode.status, "Lintfront: error")
    vscode.page.keyboard.type("x=1\n")
    vscode.press("Control+s")
    wait_for_saved(project / "app/legacy/first.py", "x=1\n" + sample.FILES["app/legacy/first.py"])
    assert vscode.notifications().count("Lintfront") == 1


def test_the_button_installs_the_server_from_two_windows_at_once_and_another_program_gets_one_message(
    start, project, home, environment
):
    # In place of a package index, pip finds the dependencies installed.
    for folder in ("packages", "bin"):
        (home / folder).mkdir()
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if "lintfront" not in package.name and not package.name.startswith("pip"):
            (home / "packages" / package.name).symlink_to(package)
    (home / "bin/python3").symlink_to(sys.executable)
    (home / "bin/ruff").symlink_to(RUFF)
    environment |= {"PIP_NO_INDEX": "1", "PYTHONPATH": str(home / "packages")}
    hide_the_server(environment, home / "bin")

    vscode, other = start("app/unused.py", TRUSTING), start("app/unused.py")
    for window in (vscode, other):
        wait_for_text(window.notifications, "was not found")
    for window in (vscode, other):
        window.click("Install")
    wait_for_text(vscode.notifications, "Installing Lintfront")
    for window in (vscode, other):
        window.show_problems()
        wait_for(window.codes, ["F401"])
        assert "not installed" not in window.notifications()
    assert list(home.glob("user/User/globalStorage/lintfront.lintfront/*/bin/lintfront"))

    Project(project, {".vscode/settings.json": json.dumps({"lintfront.path": str(RUFF)})})
    wait_for_text(vscode.status, "Lintfront: stopped")
    wait_for(vscode.notifications, f"The setting lintfront.path names {RUFF}, which is not the Lintfront server.")


def test_each_folder_has_its_settings_and_the_interpreter_selected_for_it(start, project, extensions):
    shutil.copytree(Path(__file__).with_name("python-extension"), extensions / "ms-python.python-1.0.0")
    files = Project(
        project, {"web/.vscode/settings.json": '{"lintfront.pending": "all"}', "web/ruff.toml": 'exclude = ["*.py"]'}
    )
    for folder, name in [("api", "one"), ("web", "two")]:
        files.write({f"{folder}/{name}.py": 'import os\nfrom shared import log\n\nlog.info("rows: {}", 3)\n'})
    for name, logger in [("api/env", "std"), ("api/other", "loguru"), ("web/env", "loguru")]:
        text = "import logging\nlog = logging.getLogger()" if logger == "std" else "from loguru import logger as log"
        files.write({f"{name}/bin/python": "", f"{name}/lib/python3.11/site-packages/shared.py": text})
    files.write(
        {".gitignore": "env\nother\n", "both.code-workspace": '{"folders": [{"path": "web"}, {"path": "api"}]}'}
    )

    vscode = start("web/two.py", TRUSTING, workspace=project / "both.code-workspace")
    wait_for_text(vscode.status, "Lintfront: pending")
    vscode.page.locator(".editor-instance .squiggly-inline-unnecessary").first.wait_for()
    vscode.open("one.py")
    vscode.show_problems()
    wait_for(vscode.codes, ["F401", "LF006"])
    vscode.run("Select the Other Interpreter")
    wait_for(vscode.codes, ["F401"])


def test_hooks_on_save_the_lazy_rewrite_and_what_ci_runs(start, project, environment):
    environment["PIP_NO_INDEX"] = "1"
    ruff = "  - { repo: ruff-pre-commit, rev: v0.13.99, hooks: [id: ruff] }\n"
    Project(project, {"app/eager.py": sample.EAGER, ".pre-commit-config.yaml": sample.HOOKS})
    vscode = start("app/pending.py", TRUSTING | {"lintfront.hooksOnSave": ["quotes", "spare"]})
    wait_for_text(vscode.status, "Lintfront: pending")
    vscode.press("Control+s")
    wait_for_text(vscode.editor_text, "Loading")
    vscode.show_problems()
    wait_for_text(lambda: vscode.text_of(".markers-panel .marker-code"), "spare")
    assert not vscode.unsaved_tabs()

    vscode.open("eager.py")
    vscode.run("Lintfront: Pass Lazy Arguments in This File")
    wait_for(lambda: vscode.editor_text().count('(f"'), 1)
    vscode.run("Lintfront: Pass Lazy Arguments in This File (Unsafe Rewrites Too)")
    wait_for(lambda: vscode.editor_text().count('(f"'), 0)

    (project / ".pre-commit-config.yaml").write_text(sample.HOOKS + ruff)
    wait_for_text(vscode.status, "lint migrated, format off")
    vscode.click("Install ruff 0.13.99")
    wait_for_text(vscode.notifications, "cannot install ruff==0.13.99")
    vscode.run("Lintfront: Show What CI Runs")
    wait_for_text(lambda: vscode.text_of(".quick-input-list"), "(.pre-commit-config.yaml:11)")
    vscode.press("Enter")
    wait_for_text(lambda: vscode.text_of("#status\\.editor\\.selection"), "Ln 11,")


def test_a_notebook_is_checked_migrated_and_fixed_on_save(start, project):
    def cells(name):
        saved = json.loads((project / "app/legacy" / name).read_text() or '{"cells": []}')
        return ["".join(cell["source"]) for cell in saved["cells"]]

    setup, bug = "import os\nfrom app.log import logger", "%time x = 1\nlogger.warning('%d of 100%', 1)"
    (project / "app/legacy/open.ipynb").write_text(notebook(markdown("# Title"), setup, bug))
    (project / "app/legacy/closed.ipynb").write_text(notebook("x=1"))
    on_save = {
        "notebook.formatOnSave.enabled": True,
        "notebook.codeActionsOnSave": {"source.fixAll.lintfront": "explicit"},
    }
    vscode = start("app/log.py", TRUSTING | ON_SAVE | on_save)
    wait_for_text(vscode.status, "Lintfront: migrated")  # Any sooner, and VS Code opens a notebook as JSON.
    vscode.pick("open.ipynb", "open.ipynb")
    vscode.show_problems()
    wait_for(vscode.codes, ["LF003"])

    vscode.run("Lintfront: Migrate This Batch")
    wait_for_text(vscode.notifications, "4 rewritten")
    setup, bug = setup.removeprefix("import os\n"), bug.replace("'", '"')
    assert cells("open.ipynb") == ["# Title", setup, bug]
    assert (project / "app/legacy/closed.ipynb").read_text() == notebook("x = 1")

    vscode.page.locator(".notebook-editor .view-line", has_text="app.log").click()
    vscode.press("End")
    vscode.page.keyboard.insert_text("\nimport sys\ny=2")
    wait_for(vscode.codes, ["F401", "LF003"])
    vscode.press("Control+s")
    wait_for(lambda: cells("open.ipynb"), ["# Title", f"{setup}\n\ny = 2", bug.replace("100%", "100%%")])
    wait_for(vscode.codes, [])
    assert '"scale": 1.5' in (project / "app/legacy/open.ipynb").read_text()


def test_undoing_a_first_migration_takes_its_new_config_away(start, project):
    (project / "pyproject.toml").unlink()
    Project(project, {".style.yapf": "[style]\nbased_on_style = pep8\n"})
    Project(project, {"app/legacy/first.py": "\ufeffimport os\r\nsize = { 'é':1 }\r\n".encode()})
    Project(project, {"app/legacy/second.py": "\ufeffb=2\n".encode()})
    before = tree(project)
    copy = Project(shutil.copytree(project, project.with_name("copy")))
    copy.run("migrate", "app/legacy")
    vscode = start("app/legacy/second.py", TRUSTING | ON_SAVE)
    wait_for_text(vscode.status, "Lintfront: pending")
    vscode.run("Lintfront: Migrate This Batch")
    wait_for_text(vscode.notifications, "2 rewritten")
    assert tree(project) == tree(copy.root)

    vscode.open("second.py")
    vscode.press("Control+z")
    wait_for_text(lambda: vscode.text_of(".tab.dirty"), "first.py")  # It is undone last, in the background.
    vscode.run("File: Save All Files")
    wait_for(lambda: tree(project), before)


def test_a_saved_header_a_slow_save_a_bare_placeholder_and_skipped_calls(start, project, extensions):
    shutil.copytree(Path(__file__).with_name("slow-save"), extensions / "test.slow-save-1.0.0")
    braces = 'from loguru import logger\n\nlogger.info("got {} rows", 3)\n'
    Project(
        project, {"app/muted.py": "# ruff: noqa\nimport os\n", "app/braces.py": braces, "app/eager.py": sample.EAGER}
    )
    vscode = start("app/muted.py", TRUSTING | {"editor.formatOnSave": True})
    wait_for_text(vscode.status, "lint pending")
    vscode.open("muted.py")
    vscode.press("Control+Shift+k", "Control+s")
    wait_for_text(vscode.status, "Lintfront: migrated")

    vscode.open("pending.py")
    wait_for_text(vscode.status, "Lintfront: pending")
    vscode.page.keyboard.type("x=1\n")
    vscode.press("Control+s")
    wait_for_text(lambda: vscode.text_of(".statusbar"), "ruff leaves pending.py as it is")
    wait_for_saved(project / "app/pending.py", "x=1\n" + sample.PENDING)
    assert vscode.notifications() == ""

    vscode.open("braces.py")
    wait_for_text(vscode.status, "Lintfront: migrated")
    vscode.pick(":3:19", "line 3")
    highlights = vscode.page.locator(".view-overlays [class*=TextEditorDecorationType]")
    wait_for(highlights.count, 2)
    vscode.press("Control+Home")
    wait_for(highlights.count, 0)

    vscode.open("eager.py")
    vscode.run("Lintfront: Pass Lazy Arguments in This File")
    wait_for_text(vscode.notifications, "Skipped eager.py:5")


def test_markdown_and_pyproject_are_served_and_problems_outlive_a_change_of_settings(start, project):
    config = '[project]\nname = 3\n[tool.ruff.lint]\nselect = ["F401", "RUF200"]\n'
    Project(project, {"pyproject.toml": config, "README.md": "```python\nx=1\n```\n"})
    vscode = start("pyproject.toml", TRUSTING | {"editor.formatOnSave": True})
    vscode.show_problems()
    wait_for(vscode.codes, ["RUF200"])
    vscode.open("README.md")
    vscode.press("Control+s")
    wait_for_saved(project / "README.md", "```python\nx = 1\n```\n")

    vscode.run("Lintfront: Check Workspace")
    wait_for_text(vscode.codes, "LF002")
    everything = vscode.codes()
    Project(project, {".vscode/settings.json": json.dumps({"lintfront.ruff.enable": False})}, git=False)
    wait_for(vscode.codes, ["LF002"])
    # This one starts a new server.
    Project(project, {".vscode/settings.json": json.dumps({"lintfront.ruff.path": str(RUFF)})}, git=False)
    wait_for(vscode.codes, everything)


def test_a_notebooks_hover_names_the_cell_and_renaming_it_moves_its_findings(start, project):
    cells = ["import os\nx = 1", "import logging\nlog = logging.getLogger()", 'log.info("rows %s %s", 3)']
    (project / "app/before.ipynb").write_text(notebook(*cells))
    vscode = start("app/log.py", TRUSTING)
    wait_for_text(vscode.status, "Lintfront: migrated")
    vscode.pick("before.ipynb", "before.ipynb")
    vscode.show_problems()
    wait_for(vscode.codes, ["F401", "LF001"])
    vscode.page.locator(".notebook-editor .view-line", has_text="rows").click()
    vscode.press("Home", "ArrowRight", "Control+k", "Control+i")
    wait_for_text(lambda: vscode.text_of(".monaco-hover"), "before.ipynb, code cell 2, line 2")

    # After an edit of ours, VS Code keeps the notebook open under its old name.
    vscode.run("Lintfront: Fix All Safely Fixable Problems")
    wait_for(vscode.unsaved_tabs, 1)
    vscode.press("Control+s")
    wait_for(vscode.unsaved_tabs, 0)
    vscode.run("File: Reveal Active File in Explorer View")
    vscode.page.locator(".explorer-folders-view .monaco-list-row", has_text="before.ipynb").click()
    vscode.press("F2")
    vscode.page.locator(".explorer-folders-view input").fill("after.ipynb")
    vscode.press("Enter")
    wait_for_text(lambda: vscode.text_of(".markers-panel"), "after.ipynb")
    wait_for(lambda: "before.ipynb" in vscode.text_of(".markers-panel"), False)
    assert vscode.codes() == ["LF001"]

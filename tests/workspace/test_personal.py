"""A file's state follows only what CI would see."""

import pytest

from lintfront.workspace import Preferences, Workspace
from tests.projects import Project

UNUSED = "import os\n"
BROKEN = 'import logging\n\nlogging.info("rows:", 1)\n'
WORKFLOW = {".github/workflows/ci.yml": "on: push\njobs: {lint: {steps: [run: ruff check ., run: ruff format .]}}"}
PERSONAL = 'exclude = ["*.py"]\nlint.select = ["D"]\nformat.quote-style = "single"\n'


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    return Project(tmp_path / "home", git=False)


@pytest.mark.parametrize("name", ["home/ruff/ruff.toml", "ruff.toml"], ids=["personal", "above"])
def test_a_ruff_config_outside_the_repository_changes_nothing(tmp_path, home, name):
    Project(tmp_path, {name: PERSONAL}, git=False)
    project = Project(tmp_path / "shop", {"a.py": UNUSED + '\nx = "a"\n', **WORKFLOW})
    assert project.findings() == [("a.py", 1, "F401")]
    assert project.workspace().file(project.source("a.py")).format_edits() == []


def test_a_file_outside_the_folder_where_ruff_runs_gets_that_folders_config(tmp_path, home):
    home.write({"ruff/ruff.toml": PERSONAL})
    files = {"api/ruff.toml": 'lint.select = ["T20"]\n', "lintfront.toml": 'ci = ["cd api && ruff check . ../a.py"]\n'}
    project = Project(tmp_path / "shop", {"a.py": UNUSED + "print()\n", **files})
    assert project.findings() == [("a.py", 2, "T201")]


def test_a_personal_gitignore_hides_no_tracked_file(tmp_path, home):
    project = Project(tmp_path / "shop", {"old/a.py": UNUSED, ".gitignore": "/b.py\n", **WORKFLOW})
    project.write({"b.py": UNUSED})
    project.git("add", "--force", "b.py")
    home.write({"git/ignore": "old/\n"})
    assert project.findings() == [("old/a.py", 1, "F401")]


def test_a_config_above_the_repository_sets_nothing_up(tmp_path):
    outer = Project(tmp_path, {"ruff.toml": PERSONAL}, git=False)
    project = Project(tmp_path / "shop", {"a.py": UNUSED})
    assert project.run("migrate", ".").exit_code == 0
    assert (outer.read("ruff.toml"), project.read("a.py")) == (PERSONAL, "")


@pytest.mark.parametrize("is_linked", [True, False], ids=["linked", "extended"])
def test_migrate_edits_no_config_that_the_repository_only_points_at(tmp_path, is_linked):
    outer = Project(tmp_path, {"shared.toml": 'exclude = ["a.py"]\n'}, git=False)
    project = Project(tmp_path / "shop", {"a.py": UNUSED})
    if is_linked:
        (project / "ruff.toml").symlink_to("../shared.toml")
    else:
        project.write({"ruff.toml": 'extend = "../shared.toml"\n'})
    result = project.run("migrate", "a.py")
    assert "outside the repository" in result.stderr
    assert (result.exit_code, outer.read("shared.toml"), project.read("a.py")) == (2, 'exclude = ["a.py"]\n', UNUSED)


@pytest.mark.parametrize("command", [["check"], ["check", "a.py"], ["status"], ["init"], ["check", "--unchecked"]])
def test_gits_distrust_of_the_owner_is_said(tmp_path, monkeypatch, command):
    project = Project(tmp_path, {"a.py": BROKEN})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert project.run(*command).stderr.count(f"--add safe.directory {project.root}") == 1


def test_the_ignores_come_back_once_the_owner_is_trusted(tmp_path, monkeypatch, home):
    project = Project(tmp_path / "shop", {".gitignore": "a.py\n", "a.py": BROKEN})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    workspace, source = Workspace(Preferences(), [project.root], is_live=True), project.source("a.py")
    assert "distrusts" in workspace.file(source).own_findings().warnings[0]
    home.write({"git/config": f"[safe]\ndirectory = {project.root}\n"})
    workspace.refresh()
    assert workspace.take_outdated().is_everything
    assert workspace.file(source).is_ignored

"""Ruff doesn't rewrite, unasked, a file that is only assumed to be migrated."""

import pytest

from lintfront.text import Span
from lintfront.workspace import File
from tests.ci.reading import workflow
from tests.projects import Project

CODE = "import sys\nimport os\n\nx  =  os, sys\nimport re\n"
SURE = "ruff check new && ruff format --check new"
ASSUMED = "ruff check $(list) && ruff format --check $(list)"


@pytest.fixture
def project(tmp_path):
    files = {"ruff.toml": 'lint.select = ["F", "I"]', "new/a.py": CODE, "old/a.py": CODE}
    return Project(tmp_path, {**files, **workflow(SURE, ASSUMED)})


@pytest.mark.parametrize("action", [File.fix_all, File.organize_imports, File.format_edits])
def test_a_save_edits_only_what_a_certain_run_reaches(project, action):
    new, old = (project.workspace().file(project.source(name)) for name in ("new/a.py", "old/a.py"))

    assert action(new) and not action(old)


def test_a_selection_is_still_formatted(project):
    file = project.workspace().file(project.source("old/a.py"))

    assert file.format_edits(Span(CODE.index("x "), len(CODE)))
    assert not file.is_formatted_by_ruff()


def test_check_fixes_such_a_file_only_if_it_is_named(project):
    project.run("check", "--fix")
    assert "import re" not in project.read("new/a.py") and project.read("old/a.py") == CODE

    project.run("check", "--fix", "old/a.py")
    assert "import re" not in project.read("old/a.py")


@pytest.mark.parametrize("setting", ['ci = ["ruff format --check"]', 'migrated = ["old"]'])
def test_a_setting_settles_it(project, setting):
    project.write({"lintfront.toml": setting})

    assert project.workspace().file(project.source("old/a.py")).format_edits()


def test_a_suffix_that_ruffs_extension_setting_adds_is_linted(tmp_path):
    project = Project(
        tmp_path, {"ruff.toml": 'extension = {pyx = "python"}\nlint.select = ["F"]', "a.pyx": "import os\n"}
    )

    assert "a.pyx:1:8: F401" in project.run("check", "--output-format", "concise").stdout

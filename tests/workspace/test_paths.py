import os

import pytest

from lintfront.workspace.paths import real_path
from tests.projects import Project


def test_a_disk_that_ignores_case_gives_its_own(tmp_path, monkeypatch):
    project = Project(tmp_path, {"Shop/old/2/a.py": ""}, git=False)
    there = {str(path).lower() for path in (project / "Shop/old/2/a.py/x").parents}
    monkeypatch.setattr(os.path, "lexists", lambda path: str(path).lower() in there)
    assert real_path(project / "shop/OLD/2/A.py") == project / "Shop/old/2/a.py"
    assert real_path(project / "shop/OLD/New/b.py") == project / "Shop/old/New/b.py"


@pytest.mark.parametrize("name", ["a.py", "A.PY", "A.py"])
def test_a_disk_that_minds_case_keeps_names_apart(tmp_path, name):
    project = Project(tmp_path, {"a.py": "", "A.PY": ""}, git=False)
    assert real_path(project / name) == project / name


@pytest.mark.parametrize("command", ["status", "check", "migrate"])
def test_a_link_to_itself_is_no_crash(tmp_path, command):
    project = Project(tmp_path, {"ruff.toml": 'exclude = ["old"]\n', "old/a.py": ""})
    (project / "old/loop.py").symlink_to("loop.py")
    assert "Traceback" not in project.spawn(command, "old/loop.py").stderr

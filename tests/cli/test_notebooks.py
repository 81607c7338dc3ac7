import json

import pytest

from tests.notebooks import markdown, notebook
from tests.projects import RUFFS, Project, ruff_version

SETUP = "%matplotlib inline\nimport os\nfrom loguru import logger as log"
WORK = 'if log:\n    !echo "it\'s (fine"\nlog.info("rows: %s", 1)\n'
SHELL = '%%bash\nlog.info("rows: %s", 1)'
CONFIG = 'exclude = ["old/**"]\nlint.select = ["F"]\n'


def sample(setup=SETUP, work=WORK):
    return notebook(markdown("# Rows"), setup, SHELL, work).encode()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"ruff.toml": CONFIG, "a.ipynb": sample(), "old/b.ipynb": sample()})


def places(project, *flags):
    found = json.loads(project.run("check", "--output-format=json", *flags).stdout)
    return [(each["code"], each["cell"], each["location"]["row"]) for each in found]


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
def test_the_cells_are_one_module_and_ruff_runs_where_ci_runs_it(project, ruff):
    assert places(project, "a.ipynb", f"--ruff={ruff}") == [("F401", 2, 2), ("LF006", 4, 3)]
    assert places(project, "old", f"--ruff={ruff}") == [("LF006", 4, 3)]


def test_a_finding_shows_its_own_cell(project):
    assert " --> a.ipynb:cell 2:2:8\n  |\n1 | %matplotlib inline\n2 | import os\n" in project.run("check").stdout
    assert "file=a.ipynb::a.ipynb:cell 2:2:8: F401" in project.run("check", "--output-format=github").stdout


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
def test_a_fix_changes_only_its_cell(project, ruff):
    result = project.run("check", "--fix", "--unsafe-fixes", f"--ruff={ruff}")

    assert result.exit_code == 0, result.output
    work = WORK.replace("%s", "{}")
    assert (project / "a.ipynb").read_bytes() == sample(SETUP.replace("import os\n", ""), work)
    assert (project / "old/b.ipynb").read_bytes() == sample(work=work)


def test_add_noqa(project):
    assert project.run("check", "--add-noqa", "a.ipynb").exit_code == 0
    setup, work = SETUP.replace("os\n", "os  # noqa: F401\n"), WORK.replace("1)", "1)  # lintfront: ignore[LF006]")
    assert (project / "a.ipynb").read_bytes() == sample(setup, work)


def test_stdin(project):
    result = project.run("check", "--fix", "--select=F", "--stdin-filename=c.ipynb", stdin=sample())

    assert result.stdout_bytes == sample(SETUP.replace("import os\n", ""))


def test_a_broken_notebook_gets_one_finding(project):
    project.write({"a.ipynb": sample()[:100], "old/b.ipynb": notebook().encode()})

    assert places(project, "--fix") == [("E902", None, 1)]
    assert "a.ipynb is not a valid notebook" in project.run("check").stdout


def test_a_baseline(project):
    project.write({"old/b.ipynb": notebook("import re", SETUP, WORK).encode()})

    assert places(project, "--baseline=HEAD") == [("F401", 1, 1)]


def test_status_and_migrate(project):
    project.write({"old/b.ipynb": sample("%time f()\nimport os", "x  =  'a'")})
    project.commit()
    assert project.states() == {"a.ipynb": ("migrated", "migrated"), "old/b.ipynb": ("pending", "pending")}

    result = project.run("migrate", "old")

    assert result.exit_code == 0, result.output
    assert (project / "old/b.ipynb").read_bytes() == sample("%time f()", 'x = "a"')
    assert project.states()["old/b.ipynb"] == ("migrated", "migrated")

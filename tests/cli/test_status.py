import json

import pytest

from tests.projects import Project

CONFIG = 'exclude = ["hard", "[e]asy"]\nlint.select = ["F"]\nformat.exclude = ["wide.py"]\n'


@pytest.fixture
def project(tmp_path):
    files = {
        "wide.py": "x = 1\n" * 6,
        "hard/a.py": "nope\n",
        "easy/a.py": "import os, sys\n",
        "easy/b.py": "import os\n\n",
    }
    return Project(tmp_path, files | {"ruff.toml": CONFIG})


def rows(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_progress_then_the_batches_cheapest_first(project):
    lines = rows(project.run("status"))

    assert lines[2].endswith("25% 1 of 4 files")
    assert lines[3].endswith("60% 6 of 10 lines")
    assert lines[4].endswith("0% 0 of 4 files")
    assert lines[8:11] == [
        "1 - - wide.py (format only) 3",
        "2 3 3 [e]asy 1",
        "1 1 0 hard 1",
    ]


def test_each_alternative_of_a_hooks_exclude_is_a_batch(project):
    hooks = """
        repos:
        - repo: mirror
          hooks:
          - id: ruff
            exclude: &pending |
              (?x)^(
                hard/|  # one day
                easy/.*
              )
          - {id: ruff-format, exclude: *pending}
        """
    project.write({"ruff.toml": 'lint.select = ["F"]', ".pre-commit-config.yaml": hooks})

    assert rows(project.run("status"))[-2:] == [
        "2 3 3 easy/.* 8",
        "1 1 0 hard/ 7",
    ]


def test_findings_that_cannot_be_counted_are_not_shown_as_none(project):
    project.write({"ruff.toml": CONFIG + 'lint.extend-per-file-ignores = {"easy/*" = ["ALL"]}'})
    project.write({"hard/ruff.toml": "{% template %}"})

    result = project.run("status")

    assert {"1 ? ? hard 1", "2 ? ? easy/* (lint only) 4"} <= set(rows(result))
    assert "hard/ruff.toml" in result.stderr


def test_a_path_says_why(project):
    assert rows(project.run("status", "hard/a.py", "venv/new.py")) == [
        "venv/new.py ignored (ruff excludes `venv` folders by default)",
        "hard/a.py",
        'lint pending ruff\'s `exclude` has "hard" (ruff.toml:1)',
        'format pending ruff\'s `exclude` has "hard" (ruff.toml:1)',
        "1 finding waiting, 0 fixable",
    ]


def test_json_paths_are_relative_to_the_root_wherever_it_runs(project):
    output = json.loads(project.run("status", "--output-format=json", cwd="hard").stdout)

    reason = 'ruff\'s `exclude` has "hard" (ruff.toml:1)'
    assert output["files"] == [
        {"path": "hard/a.py", "lint": "pending", "format": "pending", "reason": reason, "lines": 1}
    ]


def test_a_broken_config_is_an_error(project):
    project.write({"ruff.toml": "nope = 1\n"})

    result = project.run("status")

    assert (result.exit_code, result.stdout) == (2, "")
    assert "nope" in result.stderr


def test_a_folder_is_not_taken_for_the_whole_project(project):
    project.write({"done/a.py": "x = 1\n"})

    lines = rows(project.run("status", cwd="done"))

    assert lines[0].startswith(f"{project / 'done'} ")
    assert lines[-1] == "Every file here is migrated."

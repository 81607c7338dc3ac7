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

    assert lines[1] == "ruff check . (assumed); ruff is not pinned"
    assert "are assumed. To settle it" in lines[3]
    assert lines[5].endswith("25% 1 of 4 files, 6 of 10 lines")
    assert lines[6].endswith("0% 0 of 4 files, 0 of 10 lines")
    assert lines[8:12] == [
        "Files Findings Fixable By hand Pending in ruff.toml, cheapest first Line",
        "1 - - - wide.py (format only) 3",
        "2 3 3 0 [e]asy 1",
        "1 1 0 1 hard 1",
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
        "2 3 3 0 easy/.* 8",
        "1 1 0 1 hard/ 7",
    ]


def test_findings_that_cannot_be_counted_are_not_shown_as_none(project):
    project.write({"ruff.toml": CONFIG + 'lint.extend-per-file-ignores = {"easy/*" = ["ALL"]}'})
    project.write({"hard/ruff.toml": "{% template %}"})

    result = project.run("status")

    assert {"1 ? ? ? hard 1", "2 ? ? ? easy/* (lint only) 4"} <= set(rows(result))
    assert "hard/ruff.toml" in result.stderr


def test_a_path_says_why(project):
    assert rows(project.run("status", "hard/a.py", "venv/new.py"))[:-1] == [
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


def test_a_broad_entry_is_broken_down_by_folder(project):
    project.write({"hard/clean/a.py": "x  = 1\n", "hard/deep/er/a.py": "import os\n"})

    assert rows(project.run("status"))[11:15] == [
        "3 2 1 1 hard 1",
        "1 0 0 0 hard/clean",
        "1 1 1 0 hard/deep",
        "1 1 0 1 hard (without subfolders)",
    ]


def test_first_batches_are_counted_by_the_old_tools_rules(tmp_path):
    flake8 = "[flake8]\nextend-ignore = F401\nexclude = vendor\n"
    files = {"a/a.py": "nope\n", "b/b.py": "import os\n", "vendor/v.py": "nope\n"}
    project = Project(tmp_path, {".flake8": flake8, **files})

    [batch] = json.loads(project.run("status", "--output-format=json").stdout)["batches"]

    assert [(folder["path"], folder["findings"]) for folder in batch["folders"]] == [("b", 0), ("a", 1)]
    assert project.git("status", "--short").stdout == ""


def test_a_job_that_ci_lacks_is_off_and_no_backlog(tmp_path):
    hooks = "repos:\n- repo: mirror\n  hooks:\n  - id: ruff-check\n"
    project = Project(tmp_path, {".pre-commit-config.yaml": hooks, "a.py": "x = 1\n"})

    lines = rows(project.run("status"))
    output = json.loads(project.run("status", "--output-format=json").stdout)

    assert {"format off: CI doesn't run `ruff format`", "Every file is migrated."} <= set(lines)
    assert (output["files"][0]["format"], output["batches"]) == ("off", [])
    assert [run["origin"] for run in output["runs"]] == [{"path": ".pre-commit-config.yaml", "line": 4}]


def test_by_rule_counts_what_each_kind_of_ignore_hides(tmp_path):
    config = '[lint]\nselect = ["E", "F"]\nignore = ["E74"]\nextend-per-file-ignores = {"a.py" = ["F401"]}\n'
    files = {
        "a.py": "import os\nimport sys  # noqa: F401\n\nl = 1\n",
        "b.py": "# ruff: noqa: F401, F821\nimport os\n\nnope\n",
        "c.py": '"""\n# ruff: noqa: F821\n"""\nnope\n',
    }
    project = Project(tmp_path, {"ruff.toml": config, **files})

    assert "`lintfront status --by rule`" in project.run("status").stdout
    assert rows(project.run("status", "--by", "rule"))[9:12] == [
        "2 2 2 0 F401 unused-import per-file-ignores, header",
        "1 1 0 1 E741 ambiguous-variable-name ignore",
        "1 1 0 1 F821 undefined-name header",
    ]

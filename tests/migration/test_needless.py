import json

import pytest

from tests.migration.samples import MESSY, TIDY, half_migrated, hooks, ruff_toml
from tests.projects import Project


def needless(project):
    found = project.workspace().project(project.root).needless_excludes()
    return {config[finding.span]: (config, finding) for config, findings in found.items() for finding in findings}


def test_entries_that_hide_nothing(tmp_path):
    config = ruff_toml("old/**", "gone.py", "clean", "unformatted.py")
    project = half_migrated(tmp_path, {"ruff.toml": config, "clean/a.py": TIDY, "unformatted.py": "x = 'a'\n"})
    found = needless(project)
    assert [finding.message for _, finding in found.values()] == [
        'The exclude entry "gone.py" matches no file',
        'The exclude entry "clean" matches only a file that already passes',
    ]
    source, finding = found['"gone.py"']
    assert source.edited(finding.fixes[0].edits).text == ruff_toml("old/**", "clean", "unformatted.py")
    assert "ruff.toml:4:5: LF304 The exclude entry" in project.run("status").stdout
    assert [each["row"] for each in json.loads(project.run("status", "--output-format=json").stdout)["needless"]] == [
        4,
        5,
    ]


def test_precautions_are_not_reported(tmp_path):
    files = {
        "ruff.toml": ruff_toml(".venv", "build/**", "out", "*_pb2.py", "vendor", "notes"),
        ".gitignore": "out/\n*_pb2.py\n",
        "pyproject.toml": '[tool.lintfront]\nexclude = ["vendor"]\n',
        "vendor/v.py": TIDY,
        "notes/n.ipynb": "{}",
    }
    assert needless(half_migrated(tmp_path, files)) == {}


def test_an_entry_is_judged_by_its_own_job(tmp_path):
    config = (
        'format.exclude = ["unused.py", "old/*"]\n[lint.per-file-ignores]\n"ugly.py" = ["ALL"]\n"old/*" = ["ALL"]\n'
    )
    project = half_migrated(tmp_path, {"ruff.toml": config, "unused.py": "import os\n", "ugly.py": "x = ( 1 )\n"})
    assert list(needless(project)) == ['"unused.py"', '"ugly.py"']


def test_an_alternative_of_a_hook(tmp_path):
    config = hooks().replace("ruff-check\n", "ruff-check\n    exclude: ^(old|gone)/\n")
    project = half_migrated(tmp_path, {".pre-commit-config.yaml": config, "old/a.py": MESSY})
    [(source, finding)] = needless(project).values()
    assert (source[finding.span], source.edited(finding.fixes[0].edits).text) == ("gone", config.replace("|gone", ""))


def test_it_can_be_ignored(tmp_path):
    files = {"ruff.toml": ruff_toml("gone.py"), "pyproject.toml": '[tool.lintfront]\nignore = ["LF304"]\n'}
    assert needless(half_migrated(tmp_path, files)) == {}


def test_check_reports_it_only_when_asked(tmp_path):
    project = half_migrated(tmp_path, {"ruff.toml": ruff_toml("old/**", "gone.py")})
    found = [("ruff.toml", 4, "LF304")]
    assert project.findings("--select=LF304") == project.findings("--extend-select=LF3") == found
    assert project.findings("ruff.toml") == found
    assert project.findings() == project.findings("--select=LF") == project.findings("--select=LF304", "old") == []


@pytest.mark.parametrize("name", [".pre-commit-config.yaml", ".pre-commit-config.yml"])
def test_check_reviews_a_hook_config_that_is_named(tmp_path, name):
    config = hooks().replace("ruff-check\n", "ruff-check\n    exclude: ^gone/\n")
    found = Project(tmp_path, {"ruff.toml": "", "a.py": TIDY, name: config}).findings(name)
    assert [(path, code) for path, _, code in found] == [(name, "LF304")]


def test_check_removes_neighbouring_entries(tmp_path):
    config = hooks().replace("ruff-check\n", "ruff-check\n    exclude: ^(old|gone|lost)/\n")
    files = {"ruff.toml": 'exclude = ["old", "a1", "a2"]\n', ".pre-commit-config.yaml": config}
    project = half_migrated(tmp_path, files)
    assert project.run("check", "--select=LF304", "--diff").stderr == "Would fix 4 errors.\n"
    assert project.read("ruff.toml") == files["ruff.toml"]
    assert project.run("check", "--select=LF304", "--fix").exit_code == 0
    assert project.read("ruff.toml") == 'exclude = ["old"]\n'
    assert project.read(".pre-commit-config.yaml") == config.replace("|gone|lost", "")


@pytest.mark.parametrize(("name", "text"), [("a.tmpl", "import os\n"), ("README.md", "```python\nx=[ 1 ]\n```\n")])
def test_an_entry_that_holds_back_another_kind_of_file_is_needed(tmp_path, name, text):
    config = 'extend-include = ["*.tmpl"]\n' + ruff_toml("old/**", "docs")
    project = half_migrated(tmp_path, {"ruff.toml": config, "docs/conf.py": TIDY, f"docs/{name}": text})
    assert needless(project) == {}


def test_an_entry_for_files_outside_a_sparse_checkout_is_needed(tmp_path):
    project = half_migrated(tmp_path)
    project.git("sparse-checkout", "set", "--no-cone", "/*", "!/old/")
    assert needless(project) == {}


@pytest.mark.parametrize("second", ["--isolated, --select, F821", "--select, E741"])
def test_an_entry_is_needed_if_any_run_would_fail_without_it(tmp_path, second):
    files = {
        "ruff.toml": 'exclude = ["a.py"]\nlint.select = ["F"]\n',
        ".pre-commit-config.yaml": f"{hooks()}  - {{id: ruff-check, args: [{second}]}}\n",
        "a.py": "import os\n" if "isolated" in second else "l = 1\n",
    }
    assert needless(Project(tmp_path, files)) == {}


def test_a_kept_entry_is_not_reported(tmp_path):
    assert needless(half_migrated(tmp_path, {"ruff.toml": 'exclude = ["gone"]  # lintfront: keep\n'})) == {}


def test_per_file_ignores_and_headers_that_hide_nothing(tmp_path):
    config = '[lint]\nselect = ["E", "F"]\n[lint.per-file-ignores]\n"a.py" = ["F401", "E741"]\n"gone/*" = ["E"]\n'
    files = {
        "a.py": "import os\n",
        "b.py": "# ruff: noqa: E501, F401\nimport os\n",
        "c.py": "# ruff: noqa: E7\nx = 1\n",
    }
    project = Project(tmp_path, {"ruff.toml": config, **files, "d.py": "# flake8: noqa: W503\n"})

    assert [
        each["message"] for each in json.loads(project.run("status", "--output-format=json").stdout)["needless"]
    ] == [
        'The per-file ignore "a.py" hides no E741',
        'The per-file ignore "gone/*" hides no E',
        "This header hides no E501",
        "This header hides no E7",
    ]
    project.run("check", "--select=LF304", "--fix")
    assert project.read("ruff.toml") == config.replace(', "E741"', "").replace('"gone/*" = ["E"]\n', "")
    assert [project.read(name) for name in files] == ["import os\n", "# ruff: noqa: F401\nimport os\n", "x = 1\n"]


def test_an_ignore_is_needed_for_a_pending_file_a_former_code_and_a_file_that_does_not_parse(tmp_path):
    ignores = '"old/*" = ["F401"]\n"new.py" = ["TCH003"]\n"broken.py" = ["E741"]\n'
    config = f'exclude = ["old"]\n[lint]\nselect = ["E", "F", "TC"]\n[lint.per-file-ignores]\n{ignores}'
    typed = "from __future__ import annotations\n\nfrom pathlib import Path\n\n\ndef f(x: Path): ...\n"
    assert needless(half_migrated(tmp_path, {"ruff.toml": config, "new.py": typed, "broken.py": "def f(:\n"})) == {}


def test_a_key_for_a_rule_that_is_off_everywhere_is_left_for_later(tmp_path):
    config = '[lint]\nselect = ["F"]\nignore = ["F4"]\nper-file-ignores = {"a.py" = ["F401"]}\n'
    assert needless(Project(tmp_path, {"ruff.toml": config, "a.py": "import os\n"})) == {}


def test_a_key_that_hides_an_unused_header_is_needed(tmp_path):
    config = '[lint]\nselect = ["F", "RUF100"]\nper-file-ignores = {"a.py" = ["RUF100"]}\n'
    assert needless(Project(tmp_path, {"ruff.toml": config, "a.py": "# ruff: noqa: F401\n"})) == {}

import json

from lintfront.workspace import config_review
from tests.migration.samples import MESSY, TIDY, half_migrated, hooks, ruff_toml


def needless(project):
    found = config_review.needless_excludes(project.workspace(), project.root)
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


def test_check_removes_neighbouring_entries(tmp_path):
    config = hooks().replace("ruff-check\n", "ruff-check\n    exclude: ^(old|gone|lost)/\n")
    files = {"ruff.toml": 'exclude = ["old", "a1", "a2"]\n', ".pre-commit-config.yaml": config}
    project = half_migrated(tmp_path, files)
    assert project.run("check", "--select=LF304", "--diff").stderr == "Would fix 4 errors.\n"
    assert project.read("ruff.toml") == files["ruff.toml"]
    assert project.run("check", "--select=LF304", "--fix").exit_code == 0
    assert project.read("ruff.toml") == 'exclude = ["old"]\n'
    assert project.read(".pre-commit-config.yaml") == config.replace("|gone|lost", "")

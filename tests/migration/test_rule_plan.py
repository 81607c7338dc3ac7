"""`migrate --rule` lifts a rule's ignores for the given files, and for no others."""

import json
import subprocess

import pytest

from lintfront.workspace import migrating
from tests.migration.samples import snapshot
from tests.projects import RUFF, RUFFS, Project

UNUSED, AMBIGUOUS = "import os\n", "l = 1\n"
NAMES = ["top.py", "a/__init__.py", "a/m.py", "a/deep/m.py", "b/__init__.py", "b/m.py", "c/deep/__init__.py"]
SELECT = '[lint]\nselect = ["E", "F"]\n'
CONFIGS = {
    "ignore": {"ruff.toml": f'{SELECT}ignore = ["F401", "E741"]\n\n[format]\n'},
    "a prefix": {"ruff.toml": f'{SELECT}extend-ignore = ["F", "E7"]\n'},
    "dotted": {"pyproject.toml": '[tool.ruff]\nlint.select = ["E", "F"]\nlint.ignore = ["F401", "E741"]\n[tool.x]\n'},
    "beside a table": {"ruff.toml": f'{SELECT}ignore = ["F401"]\n[lint.per-file-ignores]\n"*" = ["E741"] # all\n'},
    "an empty table": {"ruff.toml": f'{SELECT}ignore = ["F401", "E741"]\nper-file-ignores = {{}}\n'},
    "inline": {"ruff.toml": f'{SELECT}per-file-ignores = {{ "*.py" = ["F401", "E741"] }}\n'},
    "extended": {"ruff.toml": f'{SELECT}[lint.extend-per-file-ignores]\n"**" = ["E741", "F4"]\n'},
    "negated": {"ruff.toml": f'{SELECT}[lint.per-file-ignores]\n"!z/**" = ["F401", "E741"]\n'},
    "a chain": {"ruff.toml": 'extend = "base.toml"\n', "base.toml": f'{SELECT}ignore = ["F401", "E741"]\n'},
}


def checked_files(project, code, ruff=RUFF):
    """Where ruff reports the rule, once every file breaks it."""
    project.write(dict.fromkeys(NAMES, UNUSED + AMBIGUOUS))
    done = subprocess.run([ruff, "check", "--no-cache", "--output-format=json"], cwd=project.root, capture_output=True)
    found = [each["filename"] for each in json.loads(done.stdout) if each["code"] == code]
    return [name for name in NAMES if str(project / name) in found]


@pytest.mark.parametrize("configs", CONFIGS.values(), ids=CONFIGS)
def test_one_folder_then_a_file_then_everywhere(tmp_path, configs):
    project = Project(tmp_path, configs)
    lifted = []
    for paths, names in ((["a"], NAMES[1:4]), (["top.py"], NAMES[:1]), ([], NAMES[4:])):
        project.write(dict.fromkeys(NAMES, AMBIGUOUS) | {names[-1].replace("__init__", "n"): UNUSED + AMBIGUOUS})
        result = project.run("migrate", "--rule", "F401", *paths)
        assert result.exit_code == 0, result.output
        assert project.read(names[-1].replace("__init__", "n")) == AMBIGUOUS
        lifted += names
        assert checked_files(project, "F401") == [name for name in NAMES if name in lifted]
        assert checked_files(project, "E741") == []
    assert not any("F401" in project.read(name) for name in configs)


@pytest.mark.parametrize("ruff", RUFFS)
def test_a_project_wide_ignore_becomes_one_key(tmp_path, ruff):
    project = Project(tmp_path, dict.fromkeys(NAMES, "") | {"ruff.toml": f'{SELECT}ignore = ["F401"]\n\n[format]\n'})
    for folder in "ab":
        assert project.run("migrate", "--rule=F401", folder, "--ruff", ruff).exit_code == 0
    table = '[lint.per-file-ignores]\n"!{a/**,b/**}" = ["F401"]\n'
    assert project.read("ruff.toml") == f"{SELECT}ignore = []\n\n{table}\n[format]\n"
    assert checked_files(project, "F401", ruff) == NAMES[1:6]


def test_a_key_for_a_file_name_keeps_its_form(tmp_path):
    config = f'{SELECT}[lint.per-file-ignores]\n"__init__.py" = ["E402", "F401"]\n'
    project = Project(tmp_path, dict.fromkeys(NAMES, "") | {"ruff.toml": config})
    project.run("migrate", "--rule=unused-import", "a")
    keys = '"__init__.py" = ["E402"]\n"b/**/__init__.py" = ["F401"]\n"c/**/__init__.py" = ["F401"]\n'
    assert project.read("ruff.toml") == f"{SELECT}[lint.per-file-ignores]\n{keys}"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# ruff: noqa: F401\n", ""),
        ("# Licence\n# flake8: noqa:F401  for now\n", "# Licence\n"),
        ("# ruff: noqa: E501, F401, E741\n", "# ruff: noqa: E501, E741\n"),
        ("# ruff: noqa: F401  # pylint: disable=C0114\n", "# pylint: disable=C0114\n"),
        ("# ruff: file-ignore[F401, E501]\n", "# ruff: file-ignore[E501]\n"),
    ],
)
def test_a_header_loses_only_that_rule(tmp_path, before, after, newline):
    text = f"{before}{UNUSED}x = 1\n".replace("\n", newline).encode()
    project = Project(tmp_path, {"ruff.toml": SELECT, "a.py": text, "b.py": text})
    assert project.run("migrate", "--rule", "F401", "a.py").exit_code == 0
    assert (project.read("a.py"), project.read("b.py")) == (f"{after}x = 1\n".replace("\n", newline), text.decode())


def test_what_is_left_is_listed_or_suppressed_and_our_rules_stay_out_of_it(tmp_path):
    text = 'import logging\n\nl = 1\nlogging.info("rows:", l)\n'
    project = Project(tmp_path, {"ruff.toml": SELECT, "a.py": f"# ruff: noqa: E741\n{text}"})
    result = project.run("migrate", "--rule", "E741", "--diff")
    assert (result.exit_code, [line.split()[1] for line in result.stderr.splitlines() if "a.py:" in line]) == (
        1,
        ["E741"],
    )
    assert project.run("migrate", "--rule", "E741", "--add-noqa").exit_code == 0
    assert project.read("a.py") == text.replace("l = 1", "l = 1  # noqa: E741")


@pytest.mark.parametrize(("rule", "message"), [("F4O1", "selects no rule F4O1"), (",", "names no rule")])
def test_a_rule_that_is_not_selected_changes_nothing(tmp_path, rule, message):
    project = Project(tmp_path, {"ruff.toml": f'{SELECT}ignore = ["F401"]\n', "a.py": UNUSED})
    before = snapshot(project)
    result = project.run("migrate", "--rule", f"{rule},F401" if rule != "," else rule)
    assert (result.exit_code, snapshot(project)) == (2, before)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "word", "offered", "changed"),
    [
        ("ruff.toml", '"a/*"', "F401, E741", ["m.py", "ruff.toml"]),
        ("ruff.toml", '"E741"', "E741", ["ruff.toml"]),
        ("b.py", "ruff", "F401", ["b.py"]),
    ],
)
def test_the_editor_lifts_what_is_at_the_cursor(tmp_path, name, word, offered, changed):
    config = f'{SELECT}[lint.per-file-ignores]\n"a/*" = ["F401", "E741"]\n'
    project = Project(tmp_path, {"ruff.toml": config, "a/m.py": UNUSED, "b.py": f"# ruff: noqa: F401\n{UNUSED}"})
    workspace, source = project.workspace(), project.source(name)
    offset = source.text.index(word)
    assert migrating.liftable_at(source, offset) == offered
    assert migrating.liftable_at(source, len(source.text)) is None
    plan = migrating.plan_rule_lift(workspace, source.path, offset)
    assert [change.new.path.name for change in plan.changes] == changed


def test_a_second_run_settles_what_the_first_left(tmp_path):
    project = Project(tmp_path, {"ruff.toml": f'{SELECT}ignore = ["E741"]\n', "a.py": AMBIGUOUS, "b.py": UNUSED})

    assert [project.run("migrate", "--rule=E741").exit_code for _ in range(2)] == [1, 1]
    assert project.run("migrate", "--rule=E741", "--add-noqa").exit_code == 0
    assert (project.read("a.py"), project.read("b.py")) == ("l = 1  # noqa: E741\n", UNUSED)

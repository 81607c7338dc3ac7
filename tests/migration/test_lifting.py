"""`migrate` lifts the exclusion wherever it is written, and for no other file."""

import os
import re

import pytest

from tests.migration.samples import MESSY, MIGRATED, PENDING, RULES, TIDY, hooks
from tests.projects import Project

HOOKS = ".pre-commit-config.yaml"
FILES = {"new/n.py": TIDY, **dict.fromkeys(["old/a.py", "old/b.py", "old/deep/c.py", "rest/d.py"], MESSY)}
VERBOSE = "exclude: |\n  (?x)^(\n    # first batch\n    old/.*|\n    # second\n    rest/d\\.py\n  )$"
STYLES = {
    "exclude": {"ruff.toml": f'exclude = ["old", "rest"]\n{RULES}'},
    "pyproject": {"pyproject.toml": '[tool.ruff]\nextend-exclude = ["old/*.py", "old/**", "rest/"]\n'},
    "per job": {".ruff.toml": 'lint.exclude = ["old/**", "rest/*"]\nformat.exclude = ["rest/*", "old/*"]\n'},
    "extend": {"ruff.toml": 'extend = "base.toml"\n', "base.toml": 'exclude = ["old", "rest"]\n'},
    "nested": {"ruff.toml": 'exclude = ["rest"]\n', "old/ruff.toml": 'exclude = ["*.py"]\n'},
    "include": {"ruff.toml": 'include = ["new/**/*.py"]\n'},
    "ours": {"pyproject.toml": '[tool.ruff]\n[tool.lintfront]\nmigrated = ["new"]\n'},
    "our own file": {"ruff.toml": "", "lintfront.toml": 'migrated = ["new"]\n'},
    "ours, empty": {"pyproject.toml": "[tool.ruff]\n[tool.lintfront]\nmigrated = []\n"},
    "ignores": {"ruff.toml": f'{RULES}[lint.per-file-ignores]\n"old/**" = ["ALL"]\n"rest/*" = ["ALL"]\n"*" = ["E7"]\n'},
    "hook files": {HOOKS: hooks("files: ^(new|newer)/.*")},
    "hook files with a prefix": {HOOKS: hooks("files: '^new/(n|m)\\.py$'")},
    "hook exclude": {HOOKS: hooks("exclude: ^(old|rest)/")},
    "hook exclude, quoted": {HOOKS: hooks('exclude: "^old/|^rest/d\\\\.py$"')},
    "hook exclude, verbose": {HOOKS: hooks(VERBOSE)},
    "top-level exclude": {HOOKS: hooks(top="exclude: '(old|rest)/.*' # for now\n")},
    "alias": {HOOKS: hooks("exclude: *old").replace("*old", "&old ^(old|rest)/", 1)},
    "hook and ruff": {HOOKS: hooks("exclude: ^old/"), "ruff.toml": 'exclude = ["old", "rest"]\n'},
    "named config": {HOOKS: hooks("args: [--config, ci/ruff.toml]"), "ci/ruff.toml": 'exclude = ["old/*", "rest"]\n'},
    "no ruff": {},
    "no ruff, but a pyproject": {"pyproject.toml": '[project]\nname = "shop"\nversion = "1"'},
}


@pytest.mark.parametrize("configs", STYLES.values(), ids=STYLES)
def test_part_of_an_entry_and_then_the_rest(tmp_path, configs):
    project = Project(tmp_path, FILES | configs)
    project.run("init", "--format")  # Refused where ruff is set up.
    expected = project.states()
    for path, names in (("old/a.py", ["old/a.py"]), ("old", ["old/b.py", "old/deep/c.py"])):
        result = project.run("migrate", path)
        assert result.exit_code == 0, result.output
        expected |= dict.fromkeys(names, MIGRATED)
        assert project.states() == expected
        assert [project.read(name) for name in names] == [TIDY] * len(names)
    assert project.read("rest/d.py") == MESSY


@pytest.mark.parametrize(
    ("before", "path", "after"),
    [
        ("exclude: ^(old|rest)/", "old", "exclude: ^(rest)/"),
        ("exclude: ^(old|rest)/", "old/a.py", "exclude: ^(old/b\\.py$|old/deep/|rest/)"),
        ("exclude: '^old/'  # for now", "old", ""),
        ("files: ^(new)/.*", "old", "files: ^(new|old)/.*"),
        (VERBOSE, "old", VERBOSE.replace("    # first batch\n    old/.*|\n", "")),
        (VERBOSE, "rest", VERBOSE.replace("|\n    # second\n    rest/d\\.py", "")),
        (VERBOSE, "old/a.py", VERBOSE.replace("old/.*|", "old/b\\.py|\n    old/deep/.*|")),
        ("exclude: >-\n  (?x)^(\n    old/\n    | rest/\n  )", "old", "exclude: >-\n  (?x)^(\n    rest/\n  )"),
    ],
)
def test_a_regex_is_edited_as_a_person_would(tmp_path, before, path, after):
    newline = "\r\n"
    project = Project(tmp_path, FILES | {HOOKS: hooks(before).replace("\n", newline).encode()}, git=False)
    assert project.run("migrate", path).exit_code == 0
    assert project.read(HOOKS) == hooks(after).replace("\n", newline)


@pytest.mark.parametrize("setting", ["exclude: ^(?!new/)", "files: ^(?!old|rest)"])
def test_an_uncertain_regex_gets_an_instruction_that_works(tmp_path, setting):
    project = Project(tmp_path, FILES | {HOOKS: hooks(setting)})
    result = project.run("migrate", "old/a.py", "old/deep")
    assert (result.exit_code, project.read(HOOKS), project.read("old/a.py")) == (1, hooks(setting), TIDY)
    key, value = re.search(rf"In {HOOKS}:6, change `(\w+)` to (.*)", result.stdout).groups()
    project.write({HOOKS: hooks(f"{key}: {value}")})
    pending = [name for name, state in project.states().items() if state == PENDING]
    assert pending == ["old/b.py", "rest/d.py"]


def test_a_regex_that_another_tool_shares_is_not_edited(tmp_path):
    other = "- repo: local\n  hooks:\n  - {id: mypy, name: mypy, entry: mypy, language: system, exclude: *old}\n"
    config = hooks("exclude: *old").replace("*old", "&old ^old/", 1) + other
    project = Project(tmp_path, FILES | {HOOKS: config})
    assert "to do: " in project.run("migrate", "old").stdout
    assert project.read(HOOKS) == config


def test_a_job_without_a_hook_is_not_done(tmp_path):
    project = Project(tmp_path, FILES | {HOOKS: hooks("exclude: ^old/").partition("  - id: ruff-format")[0]})
    result = project.run("migrate", "old")
    assert (result.exit_code, project.read("old/a.py")) == (0, MESSY.removeprefix("import os\n"))
    assert "CI doesn't run `ruff format`" in result.stderr


def test_a_script_that_ruff_would_pass_over_is_not_touched(tmp_path):
    project = Project(tmp_path, FILES | {"ruff.toml": 'exclude = ["old"]\n', "old/tool": "#!/usr/bin/python\n" + MESSY})
    (project / "old/tool").chmod(0o755)
    result = project.run("migrate", "old")
    assert (result.exit_code, result.stdout) == (0, "Migrated 3 files: 3 rewritten, ruff.toml updated.\n")
    assert "Not done for old/tool" in result.stderr
    assert project.run("migrate", "old/tool").exit_code == 2


def test_other_hooks_are_kept_from_the_rest_of_the_folder(tmp_path):
    project = Project(
        tmp_path, FILES | {HOOKS: hooks(top="exclude: ^old/\n"), "old/docs/a.md": "", "old/deep/b.md": ""}
    )
    assert "other hooks" in project.run("migrate", "old/a.py", "old/deep").stderr
    assert project.read(HOOKS) == hooks(top="exclude: ^old/b\\.py$|^old/docs/\n")


def test_vendored_code_stays_excluded(tmp_path):
    config = '[tool.lintfront]\nexclude = ["old/deep"]\n[tool.ruff]\nexclude = ["old"]\n'
    project = Project(tmp_path, FILES | {"pyproject.toml": config})
    assert project.run("migrate", "old").exit_code == 0
    assert project.read("pyproject.toml") == config.replace('["old"]', '["old/deep"]')


def test_a_submodule_stays_excluded(tmp_path):
    Project(tmp_path / "old/library", {"lib.py": MESSY})
    project = Project(tmp_path, FILES | {"ruff.toml": 'exclude = ["old"]\n'})
    assert project.run("migrate", "old").exit_code == 0
    assert project.read("ruff.toml") == 'exclude = ["old/library"]\n'


def test_the_first_config_lists_the_rest(tmp_path):
    project = Project(tmp_path, FILES | {"setup.py": MESSY})
    project.run("migrate", "old/deep")
    entries = re.findall(r'"(.*)"', project.read("ruff.toml"))
    assert entries == ["new/**", "old/a.py", "old/b.py", "rest/**", "./setup.py", "*"]


def test_other_kinds_of_file_stay_excluded_unless_they_pass(tmp_path):
    others = {"old/ugly.md": "```python\nx=[ 1 ]\n```\n", "old/fine.md": "Text.\n", "old/a.tmpl": "import os\n"}
    project = Project(tmp_path, FILES | others | {"ruff.toml": 'extend-include = ["*.tmpl"]\nexclude = ["old"]\n'})
    assert "them: old/ugly.md." in project.run("migrate", "old").stderr
    assert project.read("ruff.toml").endswith('exclude = ["old/ugly.md"]\n')
    assert project.read("old/a.tmpl") == ""


def test_files_outside_a_sparse_checkout_stay_excluded(tmp_path):
    project = Project(tmp_path, FILES | {"ruff.toml": 'exclude = ["old"]\n'})
    project.git("sparse-checkout", "set", "--no-cone", "/*", "!/old/deep/")
    assert project.run("migrate", "old").exit_code == 0
    assert project.read("ruff.toml") == 'exclude = ["old/deep"]\n'


def test_a_file_outside_a_sparse_checkout_still_takes_its_names(tmp_path):
    files = {"old/a.py": "import os\nimport re\n", "far/use.py": "from old.a import os\n"}
    project = Project(tmp_path, files | {"ruff.toml": 'exclude = ["old"]\nlint.select = ["F"]\n'})
    project.git("sparse-checkout", "set", "old")
    assert "far/use.py imports `os`" in project.run("migrate", "old").stdout
    assert project.read("old/a.py") == "import os\n"


def test_a_broken_link_stays_excluded(tmp_path):
    project = Project(tmp_path, {"old/a.py": MESSY, "ruff.toml": 'exclude = ["old"]\n'})
    (project.root / "old/gone.py").symlink_to("nowhere")
    assert project.run("migrate", "old").exit_code == 0
    assert project.read("ruff.toml") == 'exclude = ["old/gone.py"]\n'


def test_a_name_that_no_config_can_hold_is_named(tmp_path):
    project = Project(tmp_path, FILES | {"ruff.toml": 'exclude = ["old"]\n', os.fsdecode(b"old/caf\xe9.py"): MESSY})
    result = project.run("migrate", "old/a.py")
    assert (result.exit_code, project.read("old/a.py")) == (2, MESSY)
    assert "which is not UTF-8" in result.stderr


def workflow(command):
    return {".github/workflows/lint.yml": f"on: push\njobs:\n  lint:\n    steps:\n    - run: {command}\n"}


def test_include_is_extended_where_only_one_of_the_runs_goes_by_it(tmp_path):
    configs = {HOOKS: hooks(), "ruff.toml": 'include = ["new/*.py"]\n', **workflow("pre-commit run -a && ruff check .")}
    project = Project(tmp_path, FILES | configs)
    assert project.run("migrate", "old").exit_code == 0
    assert project.read("ruff.toml") == 'include = ["new/*.py", "old/**/*.py"]\n'


def test_the_line_of_a_command_that_leaves_the_files_out_is_named(tmp_path):
    project = Project(tmp_path, FILES | {"Makefile": "lint:\n\truff check new\n", **workflow("make lint")})
    result = project.run("migrate", "rest")
    assert result.exit_code == 1
    assert re.search(r"to do: Let ruff reach rest/d.py: .*\(Makefile:2\)", result.stdout)


def test_a_blanket_header_is_removed(tmp_path):
    project = Project(tmp_path, {"ruff.toml": RULES, "a.py": f"# ruff: noqa\n# ruff: noqa\n{MESSY}"})
    assert project.run("migrate", "a.py").exit_code == 0
    assert (project.read("a.py"), project.states()["a.py"]) == (TIDY, MIGRATED)

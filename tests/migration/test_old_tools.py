"""`init` carries the old tools' settings over, and `migrate` takes each batch off their hooks."""

import re
import subprocess
import tomllib

import pytest
from pre_commit.clientlib import load_config

from tests.migration.samples import MESSY, MIGRATED, PENDING, TIDY, snapshot
from tests.projects import RUFFS, SCRIPTS, Project

HOOKS = ".pre-commit-config.yaml"
NAMES = ["a/deep/m.py", "a/m.py", "b/m.py", "top.py"]
FILES = dict.fromkeys(NAMES, MESSY)


def hooks(*lines):
    return "repos:\n  - repo: mirror\n    rev: v1\n    hooks:\n" + "".join(f"      {line}\n" for line in lines)


def initialised(root, files, *arguments):
    project = Project(root, FILES | files)
    result = project.run("init", *arguments)
    assert result.exit_code == 0, result.output
    is_inside = "pyproject.toml" in files
    config = tomllib.loads(project.read("pyproject.toml" if is_inside else "ruff.toml"))
    return project, config["tool"]["ruff"] if is_inside else config, result.stdout


@pytest.mark.parametrize("ruff", RUFFS)
def test_flake8_isort_and_black(tmp_path, ruff):
    setup = """
        [flake8]
        max-line-length = 110
        max-complexity = 12
        extend-select = X123
        extend-ignore =
            E203,  # black
            E731, W503
        per-file-ignores =
            __init__.py: F401, F403
            a/m.py b/*.py:E5
        hang-closing = true
        [options]
        python_requires = >=3.9
        """
    pyproject = """
        [tool.black]
        line-length = 100
        skip-string-normalization = true
        [tool.isort]
        profile = "black"
        known_django = ["django"]
        sections = ["FUTURE", "STDLIB", "DJANGO", "THIRDPARTY", "FIRSTPARTY", "LOCALFOLDER"]
        """
    config = hooks("- id: flake8", "  additional_dependencies: [flake8-bugbear==24.1, flake8-spelling]")
    files = {"setup.cfg": setup, "pyproject.toml": pyproject, HOOKS: config}
    project, written, told = initialised(tmp_path, files, "--ruff", ruff)

    order = ["future", "standard-library", "django", "third-party", "first-party", "local-folder"]
    assert written == {
        "target-version": "py39",
        "line-length": 100,
        "extend-exclude": ["a/**", "b/**", "./top.py"],
        "lint": {
            "select": ["E", "F", "W", "B", "C90", "I"],
            "ignore": ["E731", "B9"],
            "per-file-ignores": {"__init__.py": ["F401", "F403"], "a/m.py": ["E5"], "b/*.py": ["E5"]},
            "pycodestyle": {"max-line-length": 110},
            "mccabe": {"max-complexity": 12},
            "isort": {"section-order": order, "sections": {"django": ["django"]}},
        },
        "format": {"quote-style": "preserve"},
    }
    assert [word for word in ("X123", "W503", "flake8-spelling", "hang-closing") if word not in told] == []
    assert set(project.states("--ruff", ruff).values()) == {PENDING}
    assert project.read(HOOKS).startswith(f"{config}  - repo: https://github.com/astral-sh/ruff-pre-commit\n    rev: v")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({HOOKS: hooks("- {id: black, args: [-l 79, -t, py38]}")}, {"line-length": 79, "target-version": "py38"}),
        ({HOOKS: hooks("- id: double-quote-string-fixer", "- id: yapf")}, {"format": {"quote-style": "single"}}),
        ({HOOKS: hooks("- {id: pyupgrade, args: [--py310-plus]}")}, {"target-version": "py310"}),
        ({".style.yapf": "[style]\nbased_on_style = yapf\n"}, {"line-length": 80, "indent-width": 2}),
        ({"Makefile": "lint:\n\tpython -m flake8 \\\n\t  --max-line-length 99 a\n"}, {"line-length": 99}),
        (
            {".flake8": "\ufeff[flake8]\r\nselect = E9,F\r\nignore = E,F841\r\n"},
            {"lint": {"select": ["E9", "F"], "ignore": ["F841"]}},
        ),
        (
            {".flake8": "[flake8]\nmax-line-length = 80\nselect = F,B950\n"},
            {"line-length": 80, "lint": {"select": ["F", "E501"], "pycodestyle": {"max-line-length": 88}}},
        ),
        ({"tox.ini": "[testenv]\ncommands = pycodestyle --max-line-length=99\n"}, {"lint": {"select": ["E", "W"]}}),
        ({"a/pyproject.toml": '[project]\nrequires-python = ">=3.10"\n'}, {"target-version": "py310"}),
        ({".flake8": "[flake8]\rmax-line-length = 99\r"}, {"line-length": 99}),
        ({"setup.py": 'from setuptools import setup\nsetup(python_requires=">=3.5")\n'}, {"target-version": "py37"}),
    ],
)
def test_each_place_that_a_setting_can_come_from(tmp_path, files, expected):
    _, written, _ = initialised(tmp_path, files)
    assert {name: written.get(name) for name in expected} == expected


def test_a_value_that_ruff_refuses_is_listed(tmp_path):
    _, written, told = initialised(tmp_path, {".flake8": "[flake8]\nmax-line-length = 99999\n"})
    assert "line-length" not in written
    assert "`line-length = 99999`, which this ruff refuses" in told


@pytest.mark.parametrize(
    "files", [{"ruff.toml": ""}, {".flake8": "[flake8\n"}, {HOOKS: "repos: 1\n"}], ids=["set up", "ini", "yaml"]
)
def test_a_refusal_names_the_file_and_writes_nothing(tmp_path, files):
    project = Project(tmp_path, FILES | files)
    before, result = snapshot(project), project.run("init")
    assert (result.exit_code, snapshot(project)) == (2, before)
    assert next(iter(files)) in result.stderr


def test_a_first_migration_sets_up_as_init_does(tmp_path):
    files = {
        ".flake8": "[flake8]\nextend-ignore = F401\n",
        HOOKS: hooks("- id: flake8", "- id: double-quote-string-fixer", "- id: yapf"),
    }
    first, second = initialised(tmp_path / "first", files)[0], Project(tmp_path / "second", FILES | files)
    for project in (first, second):
        assert project.run("migrate", "a").exit_code == 0
    assert [first.read(name) for name in ("ruff.toml", HOOKS)] == [second.read(name) for name in ("ruff.toml", HOOKS)]
    assert first.read("a/m.py") == second.read("a/m.py") == "import os\n\n\n" + TIDY.replace('"', "'")


def test_what_the_old_tools_left_out_stays_out(tmp_path):
    files = {
        ".flake8": "[flake8]\nexclude = .git, deep, *_pb2.py\n",
        HOOKS: "exclude: ^b/\n" + hooks("- id: flake8", "- {id: black, exclude: '_pb2|top'}"),
        "a/x_pb2.py": MESSY,
    }
    project, _, _ = initialised(tmp_path, files)
    assert project.run("migrate", ".").exit_code == 0
    assert project.states() == {
        "a/deep/m.py": ("pending", "migrated"),
        "a/m.py": MIGRATED,
        "a/x_pb2.py": PENDING,
        "b/m.py": PENDING,
        "top.py": ("migrated", "pending"),
    }
    assert project.read(HOOKS).startswith("exclude: ^b/\n")
    assert "Every file is migrated, but for 4" in project.run("status").stdout


def local_hooks(*settings):
    """Hooks that print the files that they get, under the old tools' names."""
    lines = "".join(f"  - {each}\n" for each in settings)
    return f"repos:\n- repo: local\n  hooks:\n{lines}"


def echoing(name, more=""):
    return f"id: {name}\n    name: {name}\n    entry: bin/{name}\n    language: script\n    types: [python]{more}"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("", ""),
        ("\n    exclude: ^gone/  # old", "\n    exclude: |\n      (?x)^(\n        gone\n      )/"),
        ("\n    exclude: (?<!x)gone", "\n    files: \\.py$"),
        ("\n    exclude: &shared ^(gone|lost)/", "\n    exclude: *shared"),
    ],
)
def test_the_old_hooks_go_on_checking_only_the_rest(tmp_path, first, second):
    ruff = "{id: ruff, name: ruff, entry: ruff check --force-exclude, language: system, types: [python]}"
    config = local_hooks(echoing("flake8", first), echoing("black", second), ruff, ruff.replace("check", "format"))
    project = Project(tmp_path, FILES | {HOOKS: config, "ruff.toml": 'exclude = ["a", "b", "top.py"]\n'})
    for name in ("flake8", "black"):
        project.script(f"bin/{name}", 'for name; do echo "got $name"; done')

    def checked_by(hook):
        command = [SCRIPTS / "pre-commit", "run", hook, "--all-files", "--verbose"]
        environment = {"PATH": "/usr/bin:/bin", "PRE_COMMIT_HOME": str(tmp_path / ".git/cache")}
        output = subprocess.run(command, cwd=project.root, env=environment, capture_output=True, text=True).stdout
        return sorted(line.removeprefix("got ") for line in output.splitlines() if line.startswith("got "))

    for path, rest in (("a/m.py", ["a/deep/m.py", "b/m.py", "top.py"]), ("a", ["b/m.py", "top.py"])):
        result = project.run("migrate", path)
        assert (result.exit_code, "--finish" in result.stderr) == (0, False), result.output
        assert checked_by("flake8") == checked_by("black") == rest
    assert "m\\.py" not in project.read(HOOKS).rpartition("id: black")[2]
    assert "--finish" in project.run("migrate", ".").stderr


def test_a_tool_keeps_the_files_whose_job_ruff_does_not_do(tmp_path):
    config = hooks("- id: ruff-check", "- id: isort", "- id: black", "- {id: flake8}")
    project = Project(tmp_path, FILES | {HOOKS: config, "ruff.toml": 'exclude = ["a"]\nlint.select = ["F"]\n'})
    assert "isort keeps its files" in project.run("migrate", "a").stderr
    assert project.read(HOOKS) == config.replace("flake8}", "flake8, exclude: '^(a/)'}")


def test_a_comment_that_a_hook_searches_for_survives(tmp_path):
    config = local_hooks("{id: prints, name: prints, entry: python check.py, language: system}")
    text = f"print( '{'x' * 90}' ) #allow-print\ny = 1 #other\n"
    project = Project(tmp_path, {HOOKS: config, "check.py": 'ALLOWED = "#allow-print"\n', "a.py": text})
    project.run("init", "--format")
    assert "`# fmt: skip`" in project.run("migrate", "a.py").stderr
    assert project.read("a.py") == f"print( '{'x' * 90}' )  # fmt: skip #allow-print\ny = 1  # other\n"


def test_a_type_ignore_stays_beside_its_code(tmp_path):
    name = "argument_" * 6
    text = f"def f({name}):\n    print({name}.a, {name}.b)  # type: ignore\n    print( {name}.c )  # type: ignore\n"
    project = Project(tmp_path, {"a.py": text})
    project.run("init", "--format")
    assert project.run("migrate", "a.py").exit_code == 0
    pinned = text.replace("ignore\n", "ignore  # fmt: skip\n", 1).replace(f" {name}.c ", f"{name}.c")
    assert project.read("a.py") == pinned


def test_a_noqa_inside_a_docstring_goes_on_working(tmp_path):
    text = f'"""Title.\n\n{"word " * 20} # noqa: E501\n"""\n'
    project = Project(tmp_path, {HOOKS: hooks("- id: flake8"), "a.py": text})
    assert project.run("migrate", "a.py").exit_code == 0
    assert project.read("a.py") == f"{text.rstrip()}  # noqa: E501\n"


@pytest.mark.parametrize(
    "config",
    [
        hooks("- id: flake8").replace("\n", "\r\n").rstrip(),
        "\ufeff" + hooks("- id: flake8  # for now", "# - id: black") + "\n# Hosted.\nci:\n  skip: []\n",
        hooks("- id: flake8", "  exclude: &old ^gone/", "- id: mypy", "  exclude: *old"),
        hooks("- &base", "  id: mypy", "  exclude: ^gone/", "- <<: *base", "  id: flake8"),
        "repos:\n-\n  repo: mirror\n  rev: v1\n  hooks: [{id: flake8}]\n",
        '{"repos": [{"repo": "mirror", "rev": "v1", "hooks": [{"id": "flake8"}]}]}',
    ],
    ids=["crlf", "comments", "alias", "merge", "bare dash", "json"],
)
def test_each_way_of_writing_the_hooks(tmp_path, config):
    project = Project(tmp_path, FILES | {HOOKS: config.encode()})
    for path in ("a", "top.py"):
        result = project.run("migrate", path)
        assert result.exit_code == 0, result.output

    def taken(hook):
        return [
            name
            for name in NAMES
            if re.search(hook.get("files", ""), name) and not re.search(hook.get("exclude", "^$"), name)
        ]

    repos = load_config(str(project / HOOKS))["repos"]
    by_id = {hook["id"]: taken(hook) for repo in repos for hook in repo["hooks"]}
    assert by_id == dict.fromkeys(by_id, NAMES) | {"flake8": ["b/m.py"], "ruff-check": NAMES}


def test_the_smaller_rewriting_hooks_lose_the_batch_too(tmp_path):
    project, written, _ = initialised(
        tmp_path, {HOOKS: hooks("- id: reorder-python-imports", "- id: add-trailing-comma")}, "--format"
    )
    assert written["lint"] == {"select": ["I"], "isort": {"force-single-line": True, "order-by-type": False}}

    assert project.run("migrate", "a").exit_code == 0
    for hook in load_config(project.root / HOOKS)["repos"][0]["hooks"]:
        assert [name for name in NAMES if re.search(hook["exclude"], name)] == NAMES[:2]


@pytest.mark.parametrize(
    ("tool", "flags", "is_formatted"),
    [("flake8", [], False), ("flake8", ["--format"], True), ("black", [], True), ("black", ["--no-format"], False)],
)
def test_only_a_project_that_had_a_formatter_gets_one_unless_it_says_otherwise(tmp_path, tool, flags, is_formatted):
    project, _, _ = initialised(tmp_path, {HOOKS: hooks(f"- id: {tool}")}, *flags)
    project.run("migrate", "a")
    assert ("def f(x):" in project.read("a/m.py")) == ("ruff-format" in project.read(HOOKS)) == is_formatted


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        ("black --check --exclude '(' .", "is not a valid regular expression"),
        ("flake8 $(git ls-files | grep -E '[a')", "is not a valid regular expression"),
        ("black --check --exclude '(a|aa)+$' .", "takes too long"),
    ],
)
def test_a_bad_pattern_for_an_old_tool_is_named(tmp_path, command, problem):
    result = Project(tmp_path, {"a" * 60 + ".py": TIDY, "lint.sh": command}).run("init")

    assert result.exit_code == 2
    assert f"in lint.sh:1 {problem}" in result.output


@pytest.mark.parametrize("command", ["yapf -ir .", "autopep8 -ri ."])
def test_flags_in_one_word_are_read_apart(tmp_path, command):
    project, _, told = initialised(tmp_path, {"tidy.sh": f"{command}\n"})

    assert project.read("tidy.sh") == f"{command}\nruff format --force-exclude .\n"
    assert "Not carried over" not in told

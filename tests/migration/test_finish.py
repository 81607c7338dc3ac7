"""What `migrate --finish` removes and keeps, and what `init` and `migrate` say where CI isn't ready."""

import tomllib

import pytest

from tests.migration.samples import snapshot
from tests.migration.test_runners import CODE, VERSION, WORKFLOW, from_requirements, job
from tests.projects import Project


def migrated(root, files):
    project = Project(root, CODE | files)
    project.run("migrate", ".")
    return project


def test_it_removes_the_configs_and_nothing_else(tmp_path):
    setup = "[metadata]\nname = shop\n\n{}# For the tests\n[tool:pytest]\nx = 1\n"
    files = {
        "setup.cfg": setup.format("[isort]\nskip =\n  a\n# why\n  b\n\n"),
        ".flake8": "# Style\n[flake8]\nmax-line-length = 99\n",
        "pyproject.toml": "[tool.black]\nline-length = 99\n\n[tool.mypy]\nstrict = true\n",
        "CONTRIBUTING.md": "Run\nblack first.\n",
    }
    project = migrated(tmp_path, from_requirements("flake8 && isort -c . && black --check .") | files)
    before, preview = snapshot(project), project.run("migrate", "--finish", "--diff")
    assert (preview.exit_code, snapshot(project), "-[flake8]" in preview.stdout) == (1, before, True)
    result = project.run("migrate", "--finish")
    assert (result.exit_code, "CONTRIBUTING.md:2" in result.output) == (0, True)
    assert (project.read("setup.cfg"), (project / ".flake8").exists()) == (setup.format(""), False)
    assert project.read("pyproject.toml").startswith("[tool.mypy]\nstrict = true\n\n[tool.ruff]")
    assert project.read("requirements.txt") == f"ruff=={VERSION}\n"
    assert "Nothing to remove" in project.run("migrate", "--finish").stdout


def test_a_project_without_python_files_keeps_its_tools(tmp_path):
    project = Project(tmp_path, from_requirements("flake8"))
    before, result = snapshot(project), project.run("migrate", "--finish")
    assert ("flake8 stays" in result.output, snapshot(project)) == (True, before)


def test_a_command_that_is_not_the_whole_item_of_its_list(tmp_path):
    hatch = '[tool.hatch.envs.default.scripts]\nlint = ["- flake8 shop", "mypy shop"]\n'
    project = Project(tmp_path, CODE | {"pyproject.toml": hatch})
    result = project.run("init")
    assert (result.exit_code, project.read("pyproject.toml").startswith(hatch)) == (1, True)
    assert "add: ruff check --force-exclude shop" in result.output


def test_it_waits_for_the_last_batch(tmp_path):
    project = Project(tmp_path, CODE | from_requirements("flake8"))
    project.run("migrate", "shop/new")
    before, result = snapshot(project), project.run("migrate", "--finish")
    assert (result.exit_code, snapshot(project), "shop/old/b.py" in result.stderr) == (2, before, True)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            {"requirements.txt": "flake8\nflake8-spelling\n"},
            "flake8 stays, since ruff doesn't check what flake8-spelling",
        ),
        ({"shop/gen.py": "from flake8 import main\n\nmain()\n"}, "since shop/gen.py:1 may still use it"),
        ({"pytest.ini": "[pytest]\naddopts = -q --flake8\n"}, "since pytest.ini:2 may still use it"),
        ({"run.cmd": "flake8 shop\n"}, "since run.cmd:1 may still use it"),
    ],
)
def test_a_tool_that_is_still_needed_stays(tmp_path, files, reason):
    project = migrated(tmp_path, from_requirements("flake8") | {".flake8": "[flake8]\nmax-line-length = 99\n"} | files)
    assert reason in project.run("migrate", "--finish").output
    assert "flake8" in project.read("requirements.txt") and (project / ".flake8").exists()


def test_poetry_gets_a_key_and_is_told_to_lock(tmp_path):
    pyproject = '[tool.poetry.dependencies]\nisort = "*"\n[tool.poetry.dev-dependencies]\nflake8 = {version = "^7.0"}\n'
    files = {WORKFLOW: job("poetry install", "poetry run flake8", "poetry run isort -c ."), "poetry.lock": ""}
    project = Project(tmp_path, CODE | files | {"pyproject.toml": pyproject})
    for arguments in (["migrate", "."], ["migrate", "--finish"]):
        assert "to do: Run `poetry lock`" in project.run(*arguments).stdout
    poetry = tomllib.loads(project.read("pyproject.toml"))["tool"]["poetry"]
    assert poetry == {"dependencies": {"isort": "*"}, "dev-dependencies": {"ruff": VERSION}}
    assert project.read(WORKFLOW) == job("poetry install", "poetry run ruff check --force-exclude")


@pytest.mark.parametrize(
    "files",
    [
        from_requirements("if ! flake8 shop; then exit 1; fi"),
        from_requirements("flake8 shop") | {"requirements.txt": "flake8==7 \\\n    --hash=sha256:00\n"},
        {WORKFLOW: job("flake8 shop")},
        from_requirements("tox -e a")
        | {"tox.ini": "[testenv]\nallowlist_externals = flake8\ncommands = flake8 shop\n"},
    ],
    ids=["condition", "hashes", "no install", "external"],
)
def test_where_an_edit_is_uncertain_the_line_is_printed_and_the_old_tool_keeps_its_files(tmp_path, files):
    project = Project(tmp_path, CODE | files)
    for arguments in (["init"], ["migrate", "."], ["migrate", "--finish"]):
        result = project.run(*arguments)
        assert (result.exit_code, "Migrated" in result.stdout) == (1, False)
        assert f"ruff=={VERSION} installed, add: ruff check --force-exclude shop" in result.stdout
    assert (project.read(WORKFLOW), (project / ".flake8").exists()) == (files[WORKFLOW], False)


def test_a_ci_that_runs_no_linter_is_told_to_run_ruff(tmp_path):
    project = Project(tmp_path, CODE | {WORKFLOW: job("pytest")})
    result = project.run("migrate", ".")
    assert (result.exit_code, result.stdout.count(f"pip install ruff=={VERSION} && ruff check .\n")) == (1, 1)


def test_each_subproject_keeps_its_own_settings_and_paths(tmp_path):
    files = {f"{name}/.flake8": f"[flake8]\nmax-line-length = {length}\n" for name, length in (("a", 99), ("b", 120))}
    files |= {WORKFLOW: job("pip install flake8", "cd a && flake8", "cd b && flake8 src")}
    project = Project(tmp_path, files | dict.fromkeys(["a/m.py", "b/src/m.py", "b/draft.py", "top.py"], "import os\n"))
    assert project.run("migrate", ".").exit_code == 0
    assert [tomllib.loads(project.read(f"{name}/ruff.toml"))["line-length"] for name in "ab"] == [99, 120]
    assert [name for name in project.states() if project.read(name)] == ["b/draft.py", "top.py"]
    assert project.run("migrate", "--finish").exit_code == 0
    assert "flake8" not in project.read(WORKFLOW)


def test_ci_takes_on_the_rules_and_the_files_that_only_a_hook_had(tmp_path):
    hooks = "repos:\n- repo: mirror\n  rev: v1\n  hooks:\n  - id: flake8\n"
    files = from_requirements("flake8 --select E9 shop") | {".pre-commit-config.yaml": hooks, "top.py": "import os\n"}
    project = migrated(tmp_path, files | {"tests/sample/.flake8": "[flake8]\nselect = E\n"})
    assert (project.run("migrate", "--finish").exit_code, project.read("top.py")) == (0, "")
    assert project.read(WORKFLOW).endswith("ruff check --force-exclude\n")
    assert (project / "tests/sample/.flake8").exists()


def test_it_is_not_done_while_ci_lacks_one_of_the_jobs(tmp_path):
    project = migrated(tmp_path, from_requirements("black --check . && if ! flake8; then exit 1; fi"))
    result = project.run("migrate", "--finish")
    assert (result.exit_code, "add: ruff check" in result.stdout, "flake8 stays" in result.stdout) == (1, True, True)
    assert "black" not in project.read(WORKFLOW)


def test_each_list_in_a_file_gets_ruff(tmp_path):
    extras = "[options.extras_require]\ndev =\n    {0}\n    pytest\nlint =\n    {0}; python_version > '3'\n"
    project = migrated(tmp_path, {WORKFLOW: job("pip install .[dev]", "flake8"), "setup.cfg": extras.format("flake8")})
    assert project.run("migrate", "--finish").exit_code == 0
    assert project.read("setup.cfg") == extras.format(f"ruff=={VERSION}")


def test_yapf_loses_each_batch_and_must_go_with_the_last(tmp_path):
    project = Project(tmp_path, CODE | {WORKFLOW: job("pip install yapf", "yapf -dr shop")})
    assert (project.run("migrate", "shop/new").exit_code, project.read(".yapfignore")) == (0, "shop/new/*\n")
    assert "to do: yapf has no files left" in project.run("migrate", ".").stdout
    assert (project.run("migrate", "--finish").exit_code, (project / ".yapfignore").exists()) == (0, False)


def test_an_exclude_that_a_command_overrides_is_left_to_a_person(tmp_path):
    project = Project(tmp_path, CODE | from_requirements("flake8 --extend-exclude docs"))
    assert "in .github/workflows/ci.yml:7, exclude shop/new\n" in project.run("migrate", "shop/new").stdout


def test_a_list_of_requirements_that_nothing_installs_is_left_alone_in_a_subfolder(tmp_path):
    lists = dict.fromkeys(["requirements/lint.in", "tests/data/requirements.txt"], "flake8\n")
    project = migrated(tmp_path, from_requirements("flake8") | lists)
    project.run("migrate", "--finish")
    assert [project.read(name) for name in lists] == [f"ruff=={VERSION}\n", "flake8\n"]


def test_a_tool_stays_while_one_of_its_commands_has_no_ruff_beside_it(tmp_path):
    steps = job("pip install flake8", "flake8 shop/new", "cd shop/old && if ! flake8; then exit 1; fi")
    project = migrated(tmp_path, {WORKFLOW: steps})
    project.run("migrate", "--finish")
    assert "if ! flake8" in project.read(WORKFLOW) and "pip install flake8" in project.read(WORKFLOW)

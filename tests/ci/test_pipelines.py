"""Hooks, and which source of runs outranks which."""

import pytest

from lintfront.errors import LintfrontError
from tests.ci.reading import Reading, lock, workflow

CONFIG = ".pre-commit-config.yaml"
HOOKS = """
repos:
- repo: mirror
  rev: v0.9.1
  hooks:
  - {id: ruff-check, alias: lint}
  - {id: ruff-format}
  - {id: ruff, args: [--select, I], stages: [manual]}
"""
CHECK, FORMAT, SORT = (
    f"{words} FILES"
    for words in ("check --force-exclude", "format --force-exclude", "check --force-exclude --select=I")
)


def local(fields):
    return {CONFIG: f"repos:\n- repo: local\n  hooks:\n  - id: lint\n    {fields}\n"}


@pytest.mark.parametrize(
    ("entry", "commands"),
    [
        ("ruff check --fix --output-format github", ["check FILES"]),
        ("ruff --fix --select=I", ["check --select=I FILES"]),
        ("uv run --frozen --with ruff ruff format --force-exclude", ["format --force-exclude FILES"]),
        ("python -m ruff check --config 'line-length = 9' src", ["check '--config=line-length = 9' src FILES"]),
        (".venv/bin/ruff format --check", ["format FILES"]),
        ("poetry run ruff", ["check FILES"]),
        ("pixi run -e dev ruff check", ["check FILES"]),
        ("""bash -c 'ruff check "$@"; ruff format' --""", ["check FILES", "format ."]),
        ("bash -c 'pip install ruff && mypy'", []),
        ("ruff --version", []),
        ("sudo A=1 apt-get -qy install ruff", []),
        ("ls ruff", []),
        ("python tools/ruff_report.py", []),
        ("echo we like ruff", []),
    ],
)
def test_local_entries(tmp_path, entry, commands):
    assert Reading(tmp_path, local(f"entry: >-\n      {entry}")).commands == commands


@pytest.mark.parametrize(
    ("files", "pin"),
    [
        ({CONFIG: HOOKS, "uv.lock": lock("0.8.0")}, f"==0.9.1 {CONFIG}:3"),
        ({CONFIG: HOOKS.replace("v0.9.1", "abc123  # frozen: v0.11.7")}, f"==0.11.7 {CONFIG}:3"),
        ({CONFIG: HOOKS.replace("v0.9.1", "abc123")}, None),
        (local("entry: ruff check\n    additional_dependencies: [ruff==0.9.1]"), f"==0.9.1 {CONFIG}:6"),
        ({**local("entry: ruff check"), "uv.lock": lock("0.8.0")}, "==0.8.0 uv.lock:5"),
    ],
)
def test_the_pin_of_a_hook(tmp_path, files, pin):
    assert Reading(tmp_path, files).pin == pin


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        ("pre-commit run --all-files", [CHECK, FORMAT]),
        ("uvx prek -a", [CHECK, FORMAT]),
        ("pre-commit run lint --files a.py b.py", [CHECK]),
        ("SKIP=mypy,ruff-check pre-commit run -a --hook-stage manual", [FORMAT, SORT]),
        ("pre-commit run -ac ci/hooks.yaml", ["check --select=F FILES"]),
        ("pre-commit install; ruff check api", ["check api"]),
    ],
)
def test_what_ci_runs_outranks_the_other_hooks(tmp_path, script, commands):
    files = {CONFIG: HOOKS, "ci/hooks.yaml": local("entry: ruff check --select F")[CONFIG], **workflow(script)}

    reading = Reading(tmp_path, files)

    assert reading.commands == commands
    assert not any(each.is_risky for each in reading.pipeline.assumptions)
    assert (f"{CONFIG}:6 is a hook that CI isn't seen to run" in reading.assumed) == (FORMAT not in commands)


def test_hooks_that_the_hosted_service_runs_count_beside_a_workflow(tmp_path):
    files = {CONFIG: HOOKS + "ci: {skip: [ruff-check]}", **workflow("ruff check api")}

    assert Reading(tmp_path, files).commands == [FORMAT, "check api"]


@pytest.mark.parametrize(
    ("files", "commands", "is_risky"),
    [({CONFIG: HOOKS, **workflow("pytest")}, [CHECK, FORMAT, SORT], False), ({}, [], False), (workflow("x"), [], True)],
)
def test_where_ci_is_not_seen_to_run_ruff_that_is_said(tmp_path, files, commands, is_risky):
    reading = Reading(tmp_path, files)

    assert reading.commands == commands
    assert [each.is_risky for each in reading.pipeline.assumptions] == [is_risky]


def test_the_setting_replaces_the_commands_and_keeps_their_pin(tmp_path):
    settings = 'ci = [\n  "ruff check src",\n  "cd api && ruff format --check",\n]'

    reading = Reading(tmp_path, {"lintfront.toml": settings, **workflow("uvx ruff@0.9.1 check $(list)")})

    assert reading.commands == ["check src", "api: format ."]
    assert reading.origins == ["lintfront.toml:2", "lintfront.toml:3"]
    assert (reading.pin, reading.assumed) == ("==0.9.1 .github/workflows/ci.yml:6", "")


@pytest.mark.parametrize(("runner", "count"), [("prek", 3), ("pre-commit", 2)])
def test_only_prek_runs_the_configs_in_subfolders(tmp_path, runner, count):
    files = {CONFIG: HOOKS, "api/.pre-commit-config.yml": local("entry: ruff check")[CONFIG]}

    reading = Reading(tmp_path, {**files, **workflow(f"{runner} run -a")}, "api/deep")

    assert reading.commands == ["api: check FILES", CHECK, FORMAT][-count:]


@pytest.mark.parametrize("folder", ["api", "$FOLDER"])
def test_pre_commit_takes_the_config_of_the_folder_that_it_starts_in(tmp_path, folder):
    files = {CONFIG: HOOKS, f"api/{CONFIG}": local("entry: ruff check")[CONFIG]}

    reading = Reading(tmp_path, {**files, **workflow(f"cd {folder}; pre-commit run -a")}, "api")

    assert reading.commands == ["check FILES"]


@pytest.mark.parametrize(
    "files",
    [
        {CONFIG: "old: &old {exclude: ^old/}\nrepos:\n- {repo: mirror, hooks: [{<<: *old, id: ruff}]}"},
        {CONFIG: "repos:\n- {repo: mirror, hooks: [{id: ruff, files: {glob: ['*.py']}, exclude: {glob: old/**}}]}"},
        {"prek.toml": '[[repos]]\nrepo = "mirror"\n[[repos.hooks]]\nid = "ruff"\nexclude = "^old/"', CONFIG: HOOKS},
    ],
)
def test_filters(tmp_path, files):
    assert Reading(tmp_path, files).given("a.py", "api/b.py", "old/c.py", "d.txt") == ["a.py", "api/b.py"]


def test_a_template_of_a_config_in_a_subfolder_is_passed_over(tmp_path):
    reading = Reading(tmp_path, {CONFIG: HOOKS, f"api/{CONFIG}": "{% if hooks %}"}, "api")

    assert reading.commands == [CHECK, FORMAT, SORT]


def test_types_are_those_of_the_file_on_disk(tmp_path):
    reading = Reading(tmp_path, {**local("entry: ruff check\n    exclude_types: [executable]"), "b.py": ""})
    (tmp_path / "b.py").chmod(0o755)

    assert reading.given("api/a.py", "b.py") == ["api/a.py"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("repos:\n- repo: [\n", "cannot parse .* at line 3"),
        ("repos: 3\n", "`repos` at line 1 must be a list"),
        ("repos:\n- text\n", "at line 2 must be a mapping"),
        ("", "the document at line 1 must be a mapping"),
    ],
)
def test_a_broken_config_is_explained(tmp_path, text, complaint):
    with pytest.raises(LintfrontError, match=complaint):
        Reading(tmp_path, {CONFIG: text, **workflow("pre-commit run")})

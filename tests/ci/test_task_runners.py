"""A command of CI, followed into the task that it names."""

import subprocess
from textwrap import dedent

import pytest

from tests.ci.reading import Reading, workflow
from tests.projects import Project

MAKEFILE = """
    include vars.mk
    .PHONY: all
    all: lint  # the default
    ifdef CI
    RUFF := uv run ruff
    else
    RUFF := false
    endif
    tests: DIRS = tests
    lint tests: ## Lint
    \t@$(RUFF) check $(DIRS) \\
    \t  setup.py
    define UNUSED
    lint:
    \truff check nothing
    endef
    fix:
    \tcd api && ${RUFF} format $$PWD/src
    \t$(MAKE) -C api lint
    listed:
    \truff check $(shell git ls-files '*.py')
    """
JUSTFILE = """
    set shell := ["bash", "-c"]
    dirs := "src" + " tests"
    alias l := lint

    # Everything
    all: (lint "docs") fmt

    @lint *paths=dirs:
        echo one
        ruff check {{ paths }}

    [working-directory: 'api']
    fmt:
        #!/usr/bin/env bash
        target=src
        ruff format $target
    """
TOX_INI = """
    [tox]
    envlist = py{311,312}, lint
    labels =
        style = fmt
    [vars]
    src = {toxinidir}/src
    all = {[vars]src} {[vars]src}2
    [testenv]
    commands =
        py311,py312: pytest
        lint-!old: ruff check {posargs:{[vars]all}}
    [testenv:{fmt,other}]
    changedir = api
    commands = {envpython} -m ruff format --check
    """
TOX_TOML = """
    env_list = ["lint"]
    [env.lint]
    commands = [
        ["mypy"],
        ["ruff", "check", { replace = "posargs", default = ["src"], extend = true }],
    ]
    """
PYPROJECT = """
    [tool.poe.tasks]
    lint = "ruff check"
    all = ["lint src", { cmd = "ruff format", cwd = "api" }]
    some = { shell = "ruff check $paths", args = [{ name = "paths", default = "docs" }] }
    [tool.pdm.scripts]
    lint = { cmd = ["ruff", "check", "src"] }
    all = { composite = ["lint", "ruff format {args:docs}"] }
    [tool.hatch.envs.default.scripts]
    style = "ruff format {args:.}"
    [tool.hatch.envs.lint.scripts]
    all = ["ruff check src", "style docs"]
    [tool.hatch.envs.hatch-static-analysis.scripts]
    lint-check = "ruff check tests"
    """
NOXFILE = """
    import nox
    DIRS = ["src", "tests"]
    @nox.session(name="style")
    def lint(session):
        session.run("ruff", "check", *DIRS, *session.posargs)
    @nox.session
    def fix(session):
        session.run("ruff", "format")
    """
FILES = {
    "Makefile": MAKEFILE,
    "vars.mk": "DIRS ?= src\nDIRS += docs\n",
    "api/Makefile": "lint: ; ruff check .\n",
    "justfile": JUSTFILE,
    "tox.ini": TOX_INI,
    "api/tox.toml": TOX_TOML,
    "pyproject.toml": PYPROJECT,
    "noxfile.py": NOXFILE,
    "tasks.py": 'SRC = "src"\n@task\ndef check_style(c):\n    c.run(f"ruff check {SRC}")\n',
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(
    ("command", "runs"),
    [
        ("make", {"check src docs setup.py": "Makefile:11"}),
        ("make -j 2 tests", {"check tests setup.py": "Makefile:11"}),
        ("make tests DIRS=x", {"check x setup.py": "Makefile:11"}),
        ("make fix", {"api: format src": "Makefile:18", "api: check .": "api/Makefile:1"}),
        ("make listed", {"check FILES": "Makefile:21"}),
        ("just", {"check docs": "justfile:10", "api: format src": "justfile:16"}),
        ("just l", {"check src tests": "justfile:10"}),
        ("uvx --from rust-just just dirs=x lint", {"check x": "justfile:10"}),
        ("tox", {"check src src2": "tox.ini:11"}),
        ("python3.12 -m tox run -e py311,lint -- docs", {"check docs": "tox.ini:11"}),
        ("TOXENV=other tox", {"api: format .": "tox.ini:14"}),
        ("tox -m style", {"api: format .": "tox.ini:14"}),
        ("tox -c api/tox.toml", {"api: check src": "api/tox.toml:5"}),
        ("poetry run poe all", {"check src": "pyproject.toml:2", "api: format .": "pyproject.toml:3"}),
        ("poe some", {"check docs": "pyproject.toml:4"}),
        ("pdm run all", {"check src": "pyproject.toml:6", "format docs": "pyproject.toml:7"}),
        ("pdm run ruff check x", {"check x": ".github/workflows/ci.yml:6"}),
        ("hatch run +py=3.12 lint:all", {"check src": "pyproject.toml:11", "format docs": "pyproject.toml:9"}),
        ("hatch fmt --check --linter", {"check tests": "pyproject.toml:13"}),
        ("nox -s style", {"check src tests": "noxfile.py:5"}),
        ("invoke check-style", {"check src": "tasks.py:4"}),
    ],
)
def test_a_command_leads_to_its_runs(tmp_path, command, runs, newline):
    files = {name: dedent(text).lstrip("\n").replace("\n", newline).encode() for name, text in FILES.items()}

    reading = Reading(tmp_path, {**files, **workflow(command)})

    assert dict(zip(reading.commands, reading.origins, strict=True)) == runs
    assert ("from Python" in reading.assumed) if command.startswith(("nox", "invoke")) else not reading.assumed


@pytest.mark.parametrize(
    "text",
    [
        "P = a b\nlint:\n\truff check $(addprefix src/,$(filter-out b,$(P))) $(P:%=%/x) $(subst a,c,$(firstword $(P)))",
        "P = a b\nlint:\n\t$(foreach p,$(P),ruff check $(p) &&) true",
        "lint: lint-api\nlint-%:\n\tcd $* && ruff check a",
        "ALL = lint-a lint-b\nlint: $(ALL)\n$(ALL): lint-%:\n\truff check $*",
        "define run\n@ruff $(1) a\n@ruff $(1) b\nendef\nlint:\n\t$(call run,check)",
        "lint:\n\truff check $(if $(FIX),a,b) $(or $(DIRS),c) $(notdir $(abspath $(lastword $(MAKEFILE_LIST))))",
        "export DIRS := a\nlint:\n\tsh -c 'ruff check $$DIRS'",
        "KIND = one\none_DIRS = a\nRUFF := $(shell command -v ruff)\nlint:\n\t$(RUFF) check $($(KIND)_DIRS)",
    ],
)
def test_the_runs_are_those_that_make_starts(tmp_path, text):
    project = Project(tmp_path, {"Makefile": f"{text}\n", "api/a.py": "", **workflow("make lint")}, git=False)
    project.script("bin/ruff", f'echo "${{PWD#{project.root}}}: $*" >> {project / "started"}')
    environment = {"PATH": f"{project / 'bin'}:/usr/bin:/bin"}
    subprocess.run(["make", "lint"], cwd=project.root, env=environment, capture_output=True, check=True)

    reading = Reading(tmp_path, {})

    assert reading.commands == [line.lstrip("/: ") for line in project.read("started").splitlines()]
    assert reading.assumed == ""


TASKFILE = """
    vars: {DIRS: src}
    includes:
      api: {taskfile: ./api, dir: api}
    tasks:
      default:
        deps: [lint]
        cmds: [{task: "api:format", vars: {WHAT: docs}}]
      lint:
        aliases: [l]
        cmds: ["ruff check {{.DIRS}} {{.CLI_ARGS}}"]
    """
PIXI = """
    [tasks]
    all = { depends-on = ["lint", { task = "hooks" }] }
    hooks = "lefthook run pre-commit --all-files"
    [feature.lint.tasks]
    lint = { cmd = "ruff check {{ path }}", args = [{ arg = "path", default = "src" }] }
    """
LEFTHOOK = """
    pre-commit:
      exclude: [old/**]
      jobs:
        - group:
            jobs:
              - {name: format, glob: "*.{py,pyi}", run: "ruff format {staged_files}"}
    """
OTHER_FILES = {
    "Taskfile.yml": TASKFILE,
    "api/Taskfile.yml": """tasks: {format: 'ruff format {{.WHAT | default "."}}'}""",
    "pixi.toml": PIXI,
    "lefthook.yml": LEFTHOOK,
    "mise.toml": '[tasks.all]\ndepends = ["lint"]\nrun = "ruff format"\n[tasks.lint]\ndir = "api"\nrun = "ruff check"',
    "mise-tasks/py/lint": "#!/bin/sh\nruff check src",
    "Pipfile": '[scripts]\nlint = "ruff check src"',
    "poe_tasks.toml": 'include = "more.toml"\n[tasks]\nall = ["lint"]',
    "more.toml": '[tool.poe.tasks]\nlint = "ruff check src"',
    "pyproject.toml": '[tool.hatch.envs.lint.scripts]\nall = "ruff check src"',
    "justfile": "mod api",
    "api/justfile": "lint:\n  ruff check",
    "tox.ini": "[testenv:lint]\ncommands = ruff check src\n[testenv:same]\nbase = lint",
    "api/tox.toml": '[vars]\na = "a"\nb = ["b"]\n[env.lint]\n'
    'commands = [["ruff", "check", "{[vars]a}", { replace = "ref", of = ["vars", "b"] }]]',
    "noxfile.py": 'A: list = ["a"]\ndef _check(s):\n    s.run(*"ruff check".split(), *(A + ["b"]))\n'
    "@nox.session\ndef lint(session):\n    _check(session)",
}


@pytest.mark.parametrize(
    ("command", "commands"),
    [
        ("task", ["check src", "api: format docs"]),
        ("task l api:format DIRS=x -- y", ["check x y", "api: format ."]),
        ("pixi run -e lint all", ["check src", "format FILES"]),
        ("mise run all", ["api: check .", "format ."]),
        ("mise run py:lint", ["check src"]),
        ("mise exec -- ruff check src", ["check src"]),
        ("pipenv run lint", ["check src"]),
        ("poe all", ["check src"]),
        ("hatch env run -e lint -- all", ["check src"]),
        ("just api::lint", ["api: check ."]),
        ("just api/lint", ["api: check ."]),
        ("tox -vve same", ["check src"]),
        ("python -Im tox --skip-missing-interpreters true -e ALL", ["check src"]),
        ("tox -c api/tox.toml -e lint", ["api: check a b"]),
        ("uv run noxfile.py --reuse-venv yes", ["check a b"]),
        ("docker run -v .:/io ghcr.io/astral-sh/ruff:0.9.1 check src", ["check src"]),
    ],
)
def test_other_ways_to_a_task(tmp_path, command, commands):
    reading = Reading(tmp_path, {**OTHER_FILES, **workflow(command)})

    assert reading.commands == commands
    assert ("from Python" in reading.assumed) if "nox" in command else not reading.assumed


def test_lefthook_chooses_files_by_glob(tmp_path):
    reading = Reading(tmp_path, {"lefthook.yml": LEFTHOOK, **workflow("lefthook run pre-commit --job format")})

    assert reading.given("a.py", "api/b.pyi", "old/c.py", "d.ipynb") == ["a.py", "api/b.pyi"]


def test_lintrunner(tmp_path):
    config = """
        [[linter]]
        code = "RUFF"
        include_patterns = ["*.py", "api/**/*.py"]
        exclude_patterns = ["api/old/**"]
        command = ["python", "-m", "lintrunner_adapters", "run", "ruff_linter", "--config=r.toml", "@{{PATHSFILE}}"]
        init_command = ["python", "-m", "lintrunner_adapters", "run", "pip_init", "ruff==0.9.1"]
        [[linter]]
        code = "FORMAT"
        command = ["python", "-m", "lintrunner_adapters", "run", "ruff_format_linter", "@{{PATHSFILE}}"]
        """

    reading = Reading(tmp_path, {".lintrunner.toml": config, **workflow("lintrunner init; lintrunner --skip FORMAT")})

    assert (reading.commands, reading.pin) == (["check --config=r.toml FILES"], "==0.9.1 .lintrunner.toml:2")
    assert reading.given("a.py", "docs/b.py", "api/c.py", "api/old/d.py") == ["a.py", "api/c.py"]


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("make", {"Makefile": "A = $(A) $(A) $(A)\nall: all\n\t$(A)\n\t$(MAKE)\n"}),
        ("make", {"Makefile": "include Makefile Makefile\n$(\nendif\nelse\n:\n"}),
        ("just a", {"justfile": "a x='': (a x + 'y') ()\n  {{ }}\nimport 'justfile'\n"}),
        ("tox -e a", {"tox.ini": "[testenv]\ncommands = {[testenv]commands} {[testenv]commands}\n"}),
        ("tox", {"tox.ini": "no section"}),
        ("poe a", {"pyproject.toml": '[tool.poe.tasks]\na = ["b", 1, []]\nb = {ref = "a", args = 3}'}),
        ("hatch run a", {"pyproject.toml": '[tool.hatch.envs.default.scripts]\na = ["a", "", 1]'}),
        ("nox", {"noxfile.py": "def ("}),
        ("make a.x", {"Makefile": "%.x: %.x.x\n\t$(call) $(if) $(foreach ,) $(subst a) $(:)\ndefine open\n"}),
        (
            "task a b c",
            {"Taskfile.yml": "{includes: {b: ., 1: []}, vars: 3, tasks: {a: [task: a, [], for: 1], 2: {}}}"},
        ),
        ("lefthook run a", {"lefthook.yml": "a: &a {run: 1, glob: {}, jobs: [*a, *a, 3]}"}),
        ("pixi run a", {"pixi.toml": 'include = "pixi.toml"\nfeature = 1\n[tasks]\na = { depends-on = ["a", {}] }'}),
    ],
)
def test_no_task_stops_the_reader(tmp_path, command, files):
    assert Reading(tmp_path, {**files, **workflow(command, "ruff check api")}).commands == ["check api"]

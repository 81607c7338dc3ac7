"""A command of CI, followed into the task that it names."""

from textwrap import dedent

import pytest

from tests.ci.reading import Reading, workflow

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
    \t-cd api && ${RUFF} format $$PWD/src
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
    commands = - {envpython} -m ruff format --check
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
    all = ["- ruff check src", "style docs"]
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
    ],
)
def test_no_task_stops_the_reader(tmp_path, command, files):
    assert Reading(tmp_path, {**files, **workflow(command, "ruff check api")}).commands == ["check api"]

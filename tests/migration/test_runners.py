"""Ruff goes in beside the old tools under every runner, and they come out again."""

from textwrap import dedent

import pytest

from tests.projects import RUFF, Project, ruff_version

VERSION = ruff_version(RUFF)
WORKFLOW = ".github/workflows/ci.yml"
CODE = {"shop/new/a.py": "x = 1\n", "shop/old/b.py": "y = 2\n"}
CHECK, FORMAT = "ruff check --force-exclude", "ruff format --check --force-exclude"


def job(*commands):
    steps = "".join(f"      - run: {each}\n" for each in commands)
    return f"on: push\njobs:\n  lint:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"


def from_requirements(command):
    return {WORKFLOW: job("pip install -r requirements.txt", command), "requirements.txt": "black\nflake8\nisort\n"}


def stages(diff):
    """A line marked `-` goes with `--finish`, `+` comes with `init`, `<` is there only before that, and so on."""
    lines = dedent(diff).strip("\n").replace("VERSION", VERSION).split("\n")
    return ["".join(f"{x[2:]}\n" for x in lines if x[:1] in marks) for marks in (" -<", " -+=", " +>")]


CASES = {
    "make": (
        "Makefile",
        from_requirements("make lint"),
        f"""
          SRC = shop
          lint:
        - \t@python -m flake8 $(SRC)  # quick
        + \t@python -m {CHECK} $(SRC)
        - \tisort -c $(SRC)
        - \tblack --check $(SRC) || exit 1
        + \t{FORMAT} $(SRC) || exit 1
          \tmypy

          tidy:
        - \tisort shop
        + \truff check --select I --fix --force-exclude shop
        - \tblack shop
        + \truff format --force-exclude shop
        """,
    ),
    "make, continued": (
        "Makefile",
        from_requirements("make lint"),
        f"""
          lint:
          \t. env/bin/activate && \\
        - \t  black --check shop && \\
        + \t  {FORMAT} shop && \\
        < \t  flake8 shop
        = \t  flake8 shop && {CHECK} shop
        > \t  {CHECK} shop
        """,
    ),
    "script": (
        "scripts/check",
        from_requirements("scripts/check"),
        f"""
          #!/bin/sh -e
          FILES="shop"
        - ${{PREFIX}}flake8 --max-line-length 99 \\
        -     $FILES
        + ${{PREFIX}}{CHECK} $FILES
          echo done
        """,
    ),
    "tox": (
        "tox.ini",
        {WORKFLOW: job("python -m tox -e lint,style,flake8")},
        f"""
          [testenv:lint]
        < deps = flake8>=6
        < commands = flake8 {{posargs:shop}}
        = deps = flake8>=6
        > deps =
        +     ruff==VERSION
        = commands = flake8 {{posargs:shop}}
        > commands =
        +     {CHECK} {{posargs:shop}}

          [testenv]
          deps =
        -     style: black
        +     style: ruff==VERSION
            pytest
          commands =
        -     style: black --check shop *.py
        +     style: {FORMAT}
        """,
    ),
    "tox in TOML": (
        "tox.toml",
        {WORKFLOW: job("tox -e lint")},
        """
          [env.lint]
        < deps = ["mypy", "flake8"]
        = deps = ["mypy", "flake8", "ruff==VERSION"]
        > deps = ["mypy", "ruff==VERSION"]
          commands = [
        -   ["flake8", "shop"],
        +   ["ruff", "check", "--force-exclude", "shop"],
          ]
        """,
    ),
    "nox": (
        "noxfile.py",
        {WORKFLOW: job("nox -s lint")},
        """
          import nox
          PATHS = ["shop"]
          @nox.session
          def lint(session):
        <     session.install("flake8", "mypy")
        =     session.install("flake8", "ruff==VERSION", "mypy")
        >     session.install("ruff==VERSION", "mypy")
        -     session.run("flake8", *PATHS, silent=True)
        +     session.run("ruff", "check", "--force-exclude", *PATHS, silent=True)
        """,
    ),
    "workflow": (
        WORKFLOW,
        {},
        f"""
          on: push
          jobs:
            lint:
              steps:
                - run: |
        -           pip install flake8
        +           pip install ruff==VERSION
        -           pip install isort
                    pip install mypy
        -       - name: Flake8
        -         run: flake8 shop
        -         env: {{A: b}}
        +       - name: Ruff
        +         run: {CHECK} shop
        +         env: {{A: b}}
        -       - run: "isort --check shop"
        -       - uses: psf/black@stable
        -         with:
        -           src: shop
        +       - uses: astral-sh/ruff-action@v3
        +         with:
        +           version: VERSION
        +           args: format --check --force-exclude
        +           src: shop
                # Types
                - run: mypy
        """.replace(
            "-           pip install flake8\n        +  ",
            "<           pip install flake8\n        =           pip install flake8 ruff==VERSION\n        >  ",
        ),
    ),
    "uvx": (
        ".gitlab-ci.yml",
        {},
        """
          lint:
            script:
        -     - uvx flake8 shop
        +     - uvx ruff@VERSION check --force-exclude shop
        """,
    ),
    "hooks by name": (
        WORKFLOW,
        {".pre-commit-config.yaml": "repos:\n- repo: mirror\n  rev: v1\n  hooks:\n  - id: flake8\n"},
        """
          on: push
          jobs:
            lint:
              steps:
        -       - run: pre-commit run flake8 --all-files
        +       - run: pre-commit run ruff-check --all-files
        """,
    ),
    "hooks": (
        ".pre-commit-config.yaml",
        {},
        """
          ci:
        <   skip: [flake8, mypy]
        =   skip: [flake8, mypy]
        >   skip: [mypy]
          repos:
        - - repo: one
        -   rev: v1
        -   hooks:
        -   - id: black
        -   - id: isort
          - repo: two
            rev: v1
            hooks:
        -   - id: flake8
        -     args: [--max-line-length=99]
            - id: mypy
        + - repo: https://github.com/astral-sh/ruff-pre-commit
        +   rev: vVERSION
        +   hooks:
        +   - id: ruff-check
        +   - id: ruff-format
        """,
    ),
    "compiled requirements": (
        "requirements-dev.txt",
        {WORKFLOW: job("pip install -r requirements-dev.txt", "flake8")},
        """
        - flake8==7.0
        -     # via -r dev.in
        + ruff==VERSION
        - flake8-bugbear
          pytest==8.0
        """,
    ),
    "extra": (
        "setup.py",
        {WORKFLOW: job("pip install .[dev]", "flake8 shop")},
        """
          setup(extras_require={"dev": [
              'pytest',
        <     'flake8'
        =     'flake8',
        +     'ruff==VERSION'
          ]})
        """,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_init_adds_ruff_and_finish_removes_the_old_tools(tmp_path, case):
    name, files, diff = CASES[case]
    newline = "\r\n" if case in ("tox", "workflow", "hooks") else "\n"
    before, during, after = (each.replace("\n", newline) for each in stages(diff))
    project = Project(tmp_path, CODE | files | {name: before.encode()})
    result = project.run("init")
    assert (project.read(name), result.exit_code) == (during, 0), result.output
    for arguments in (["shop"], ["--finish"]):
        result = project.run("migrate", *arguments)
        assert result.exit_code == 0, result.output
    assert project.read(name) == after

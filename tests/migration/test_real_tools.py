"""Against the real flake8, isort, black and pylint: what they accepted stays, and each batch leaves them passing."""

import os
import subprocess

import isort
import pytest

from tests.migration.test_runners import WORKFLOW, job
from tests.projects import SCRIPTS, Project

REQUIREMENTS = {"requirements.txt": "black\nflake8\nisort\npylint\n", "shop/__init__.py": ""}
IMPORTS = """\
import yaml
from os import sep, path
import sys
from . import b
from .. import a
from shop import cart
from collections import OrderedDict, abc, deque
import attr


def names():
    return yaml, sep, path, sys, a, b, cart, OrderedDict, abc, deque, attr
"""


def under_make(root, recipe, files):
    makefile = "lint:\n" + "".join(f"\t{line}\n" for line in recipe)
    ci = {WORKFLOW: job("pip install -r requirements.txt", "make lint"), "Makefile": makefile}
    return Project(root, REQUIREMENTS | ci | files)


def lint(project):
    """The program that failed."""
    environment = os.environ | {
        "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
        "PYLINTHOME": str(project / ".git"),
    }
    result = subprocess.run(["make", "lint"], cwd=project.root, env=environment, capture_output=True, text=True)
    commands = [line for line in result.stdout.splitlines() if f"\t{line}\n" in project.read("Makefile")]
    return commands[-1].split()[0] if result.returncode else None


@pytest.mark.parametrize(
    "settings",
    [
        *(
            f'profile = "{name}"'
            for name in isort.profiles.profiles
            if name not in ("appnexus", "google", "plone", "pycharm")
        ),
        'sections = ["FUTURE", "THIRDPARTY", "FIRSTPARTY", "LOCALFOLDER"]',
        'known_web = ["yaml"]\nsections = ["FUTURE", "STDLIB", "WEB", "THIRDPARTY", "FIRSTPARTY", "LOCALFOLDER"]',
        'reverse_relative = true\nno_lines_before = "LOCALFOLDER"',
    ],
)
def test_imports_stay_as_isort_sorted_them(tmp_path, settings):
    files = {"pyproject.toml": f"[tool.isort]\n{settings}\n", "shop/__init__.py": "", "shop/deep/a.py": IMPORTS}
    project = Project(tmp_path, files)
    isort.file(project / "shop/deep/a.py", settings_path=str(project.root), quiet=True)
    accepted = project.read("shop/deep/a.py")
    assert project.run("migrate", "shop").exit_code == 0
    assert project.read("shop/deep/a.py") == accepted


@pytest.mark.parametrize(
    ("command", "config", "fault"),
    [
        ("flake8 shop top.py", {}, "import os\n"),
        ("flake8", {"setup.cfg": "[flake8]\nextend_exclude =\n  gone,\n  # lost\n\n[x]\n"}, "import os\n"),
        (
            "isort -c shop top.py",
            {".editorconfig": "root = true\n[*]\nmax_line_length = 99\n"},
            "import re\nimport os\n",
        ),
        (
            "black --check shop top.py",
            {"pyproject.toml": "[tool.black]\nforce_exclude = '''\n/gone/  # old\n'''\n"},
            "x=1\n",
        ),
        ("flake8", {".flake8": "[flake8]\n  extend-exclude =\n    gone\n  max-line-length = 99\n"}, "import os\n"),
    ],
    ids=["flake8", "flake8's config", "isort", "black", "an indented config"],
)
def test_ruff_takes_the_batch_and_the_old_tool_keeps_the_rest(tmp_path, command, config, fault):
    clean = dict.fromkeys(["top.py", "shop/top.py", "shop/new, too/a.py"], "x = 1\n")
    project = under_make(tmp_path, [command], clean | config)
    for path in ("top.py", "shop/new, too"):
        assert project.run("migrate", path).exit_code == 0
    project.write({"top.py": fault, "shop/new, too/a.py": fault})
    assert lint(project) == "ruff"
    project.write(clean | {"shop/top.py": fault})
    assert lint(project) == command.split()[0]


def test_pylint_gives_its_limits_and_messages_and_stays_for_the_rest(tmp_path):
    text = "import os  # pylint: disable=unused-import\n\n\ndef f(a, b):\n    global c\n    c = a + b\n"
    pylintrc = "[MAIN]\ndisable = C, W0601, global-statement\n[DESIGN]\nmax-args = 2\nmax-parents = 3\n"
    project = under_make(tmp_path, ["pylint shop"], {".pylintrc": pylintrc, "shop/a.py": text})
    assert "pylint's `max-parents`" in project.run("init").stdout
    assert (project.run("migrate", ".").exit_code, project.read("shop/a.py")) == (0, text)
    assert "pylint stays, since it infers types" in project.run("migrate", "--finish").output
    assert (lint(project), project.read(".pylintrc")) == (None, pylintrc)
    project.write({"shop/b.py": "import os\n\n\ndef f(a, b, c):\n    return a, b, c\n"})
    assert [code for _, _, code in project.findings()] == ["F401", "PLR0913"]


def test_a_suppression_does_not_make_a_line_too_long_for_pylint(tmp_path):
    text = "def pair(first, second):\n    return second == None or first\n"
    files = {".pylintrc": "[MAIN]\ndisable = all\nenable = C0301, no-member\nmax-line-length = 40\n", "shop/a.py": text}
    project = under_make(tmp_path, ["pylint shop", "flake8 --select E711 shop || true"], files)
    assert (project.run("migrate", "--add-noqa", ".").exit_code, "# noqa" in project.read("shop/a.py")) == (0, True)
    assert lint(project) is None


def test_a_split_that_the_formatter_would_undo_is_not_made(tmp_path):
    config = 'line-length = 40\nlint.select = ["E501"]\nlint.pycodestyle.max-line-length = 50\n'
    project = Project(tmp_path, {"ruff.toml": config, "a.py": f'expected_message = "{"word " * 8}"\n'})
    project.run("migrate", "a.py")
    assert subprocess.run([SCRIPTS / "ruff", "format", "--check", "a.py"], cwd=project.root).returncode == 0

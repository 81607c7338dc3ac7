"""Sorting or removing imports changes nothing that importing does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lintfront.workspace.fix_run import FixRun
from tests.fixing.guarded import runs, save, selecting

INIT = "from .zest import peel\nfrom .apple import eat\n"
ZEST = "def peel(): ...\n"


@pytest.mark.parametrize(
    "need",
    [
        "from pie import peel",
        "from . import peel",
        "from pie import *\ndef later(): peel()",
        "import pie\npie.peel()",
        "import pie\nclass Tart:\n    cut = pie.zest.peel",
        "import pie\ndef later(how=pie.peel): ...",
        "def now():\n    from pie import peel\nnow()",
        "from . import core",
    ],
)
def test_an_import_is_not_moved_ahead_of_a_name_that_it_needs(tmp_path, need):
    files = {"pie/__init__.py": INIT, "pie/zest.py": ZEST, "pie/apple.py": f"{need}\ndef eat(): ...\n"}
    project = selecting(tmp_path, "I", files | {"pie/core.py": "from pie import peel\n"})
    [reason] = save(project, "pie/__init__.py")
    assert "from pie/__init__.py while it is imported" in reason
    assert project.read("pie/__init__.py") == INIT


@pytest.mark.parametrize(
    "use",
    [
        "import pie\ndef later(): pie.peel()",
        "def later():\n    from pie import peel",
        "from pie import zest",
        "from pie.zest import peel",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from pie import peel",
    ],
)
def test_a_cycle_that_needs_no_order_is_sorted(tmp_path, use):
    files = {"pie/__init__.py": INIT, "pie/zest.py": ZEST, "pie/apple.py": f"{use}\ndef eat(): ...\n"}
    project = selecting(tmp_path, "I", files)
    assert save(project, "pie/__init__.py") == []
    assert project.read("pie/__init__.py").startswith("from .apple")
    assert runs(project, "-c", "import pie")


def test_a_function_that_has_its_modules_name(tmp_path):
    files = {"pie/__init__.py": INIT.replace("zest", "peel"), "pie/peel.py": ZEST}
    project = selecting(tmp_path, "I", files | {"pie/apple.py": "from pie import peel\ndef eat(): peel()\n"})
    assert save(project, "pie/__init__.py")
    assert runs(project, "-c", "import pie; pie.eat()")


def test_a_cycle_that_works_from_only_one_end(tmp_path):
    files = {"main.py": "import zed\nimport abe\n", "zed.py": "Z = 1\nfrom abe import A\n"}
    project = selecting(tmp_path, "I", files | {"abe.py": "from zed import Z\nA = 1\n"})
    assert save(project, "main.py")
    assert runs(project, "main.py")


HARMLESS_APART = {
    "pie/__init__.py": "import pie.zed\nimport pie.mid\n",
    "pie/mid.py": "import pie.zed\nimport pie.abe\n",
    "pie/zed.py": "Z = 1\nfrom pie.abe import A\n",
    "pie/abe.py": "from pie.zed import Z\nA = 1\n",
}


@pytest.mark.parametrize("command", [["migrate", "pie"], ["check", "--fix"]])
def test_two_sortings_that_are_harmless_only_alone(tmp_path, command):
    project = selecting(tmp_path, "I", HARMLESS_APART, 'exclude = ["pie"]\n' * (command[0] == "migrate"))
    assert project.run(*command).stdout.count("held back") == 1
    assert runs(project, "-c", "import pie")


def test_two_workers_that_each_make_one_of_them(tmp_path):
    project = selecting(tmp_path, "I", HARMLESS_APART)
    jobs = [(FixRun(project.workspace()), project.source(name)) for name in ("pie/__init__.py", "pie/mid.py")]
    planned = [(worker, old, worker.fixed(old)) for worker, old in jobs]
    assert [(new != old, worker.save(old, new) != old) for worker, old, new in planned] == [(True, True), (True, False)]
    assert runs(project, "-c", "import pie")


@pytest.mark.parametrize(
    ("text", "is_held"),
    [
        ("from zed import *\nfrom abe import *\n", True),
        ("from zed import *\nfrom abe import size\n", True),
        ("from zed import size\nfrom abe import size\n", True),
        ("from os.path import *\nfrom math import *\n", True),
        ("from zed import *\nfrom other import *\n", False),
        ("from zed import *\nfrom relay import *\n", False),
    ],
)
def test_the_import_that_wins_a_name_stays_last(tmp_path, text, is_held):
    files = {"zed.py": "size = 1\n", "abe.py": "size = 2\n", "other.py": "size = 3\n__all__ = []\n"}
    project = selecting(tmp_path, "I", files | {"relay.py": "from zed import size\n", "a.py": text})
    assert bool(save(project, "a.py")) == (project.read("a.py") == text) == is_held


@pytest.mark.parametrize(
    ("line", "plugin", "is_held"),
    [
        ("from app import plugin", "from app.core import KINDS\nKINDS['a'] = 1", True),
        ("import app.plugin", "from app.core import Base\nclass A(Base): ...", False),
        ("from app.plugin import A", "from app.core import register\n@register\nclass A: ...", True),
        ("from app.plugin import A", "from app.core import Base\nclass A(Base): ...", False),
        ("from app import plugin", "from dataclasses import dataclass\n@dataclass\nclass A: ...", False),
    ],
)
def test_an_import_that_registers_something_stays(tmp_path, line, plugin, is_held):
    core = "KINDS = {}\nclass Base: ...\ndef register(kind): KINDS[kind] = 1\n"
    files = {"app/__init__.py": "", "app/core.py": core, "app/plugin.py": f"{plugin}\n", "main.py": f"{line}\n"}
    project = selecting(tmp_path, "F401", files)
    assert bool(save(project, "main.py")) == bool(project.read("main.py")) == is_held


def test_an_import_that_prepares_for_the_next_stays_first(tmp_path):
    files = {"zpath.py": "import sys\nsys.path.append('lib')\n", "lib/hidden.py": ""}
    project = selecting(tmp_path, "I", files | {"main.py": "import zpath\nimport hidden\n"})
    assert save(project, "main.py")
    assert runs(project, "main.py")


def test_a_submodule_that_others_use_without_importing_it(tmp_path):
    files = {"app/__init__.py": "", "app/extra.py": "X = 1\n", "app/core.py": "import app.extra\n"}
    project = selecting(tmp_path, "F401", files | {"main.py": "import app.core\ndef f(): app.extra.X\nf()\n"})
    assert save(project, "app/core.py") == ["main.py uses app.extra without importing it"]


@pytest.mark.parametrize(
    ("a", "b", "user"),
    [
        ("from unittest import mock\n", "import a, unittest\nunittest.mock.ANY\n", "b.py"),
        ("import unittest\nfrom unittest.mock import patch\nunittest.mock.ANY\n", "import a\n", "a.py"),
        ("from unittest import mock\n", "import a, unittest.mock\nunittest.mock.ANY\n", None),
        ("from unittest import TestCase\nimport os.path\n", "import os, unittest\nunittest.TestCase, os.path\n", None),
    ],
)
def test_a_standard_submodule_that_is_used_without_importing_it(tmp_path, a, b, user):
    project = selecting(tmp_path, "F401", {"a.py": a, "b.py": b})
    assert save(project, "a.py") == [f"{user} uses unittest.mock without importing it"] * bool(user)
    assert runs(project, "b.py")


@pytest.mark.parametrize(
    ("files", "is_held"),
    [
        ({"tests/b.py": "import typing_extensions\n"}, True),
        ({"app/b.py": "try:\n    import typing_extensions\nexcept ImportError:\n    pass\n"}, True),
        ({"app/b.py": "from typing_extensions import Literal\n"}, False),
    ],
)
def test_a_fix_brings_no_new_dependency(tmp_path, files, is_held):
    text = "class A:\n    def __enter__(self) -> 'A':\n        return self\n"
    files = {"app/__init__.py": "", "app/a.py": text, **files}
    project = selecting(tmp_path, "PYI034", files, 'target-version = "py39"\n')
    assert bool(save(project, "app/a.py", unsafe=True)) == (project.read("app/a.py") == text) == is_held


MODULES = "abcd"
LINES = [line.format(name) for name in MODULES for line in ("import {}", "from {0} import {0}_value", "{0}.{0}_value")]


@settings(max_examples=25)
@given(st.tuples(*(st.lists(st.sampled_from(LINES), max_size=4, unique=True) for _ in MODULES)), st.randoms())
def test_whatever_could_be_imported_still_can(tmp_path_factory, bodies, random):
    files = {}
    for name, body in zip(MODULES, bodies, strict=True):
        lines = [
            line for line in body if f"{name}_value" not in line and ("." not in line or f"import {line[0]}" in body)
        ]
        lines.insert(random.randint(0, len(lines)), f"{name}_value = 1")
        files[f"{name}.py"] = "\n".join(lines) + "\n"
    project = selecting(tmp_path_factory.mktemp("cycle"), "I F401", files)
    working = [name for name in MODULES if runs(project, "-S", "-c", f"import {name}")]
    project.run("check", "--fix")
    assert all(runs(project, "-S", "-c", f"import {name}") for name in working)

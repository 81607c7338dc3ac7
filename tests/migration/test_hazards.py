"""After `migrate`, every module can still be imported."""

import subprocess
import sys

import pytest

from tests.migration.samples import half_migrated

LAZY = "from __future__ import annotations\n"
NONE_AT_RUN_TIME = "import typing\nif typing.TYPE_CHECKING:\n    from absent import X\nelse:\n    X = None\n"
USE = "from typing import Optional\n\ndef f(a: Optional[{}], b: Optional[int]): ...\n"


def migrate_and_import(project, module):
    result = project.run("migrate", "old/a.py")
    subprocess.run([sys.executable, "-B", "-c", f"import {module}"], cwd=project.root, check=True)
    return result


@pytest.mark.parametrize(
    ("setup", "name"),
    [
        (NONE_AT_RUN_TIME, "X"),
        ("try:\n    from absent import X\nexcept ImportError:\n    X = None\n", "X"),
        ("from old.b import X\n", "X"),
        ("from . import b\n", "b.X"),
        ("X = 'Later'\n", "X"),
        ("def X(): ...\n", "X"),
        ("import multiprocessing as mp\n", "mp.Queue"),
        ("", "callable"),
    ],
)
def test_a_union_that_would_raise_is_held_back(tmp_path, setup, name):
    files = {"old/__init__.py": "", "old/a.py": setup + USE.format(name), "old/b.py": NONE_AT_RUN_TIME}
    project = half_migrated(tmp_path, files)
    result = migrate_and_import(project, "old.a")
    assert f"def f(a: Optional[{name}], b: int | None): ..." in project.read("old/a.py")
    assert f"The fix was held back: `{name}` can be " in result.stdout


@pytest.mark.parametrize(
    "text",
    [
        LAZY + NONE_AT_RUN_TIME + USE.format("X"),
        "class X: ...\n" + USE.format("X"),
        "from typing import Optional\nX = None\ndef f():\n    a: Optional[X] = None\n    return a\n",
    ],
)
def test_a_harmless_union_is_rewritten(tmp_path, text):
    project = half_migrated(tmp_path, {"old/a.py": text})
    migrate_and_import(project, "old.a")
    assert "a: X | None" in project.read("old/a.py")


@pytest.mark.parametrize("importer", ["from old.a import (\n    sep,  # why\n)\n", "from .a import sep as s\n"])
def test_an_import_that_another_module_takes_from_here_stays(tmp_path, importer):
    files = {"old/__init__.py": "", "old/a.py": "import re\nfrom os import sep\n", "old/b.py": importer}
    project = half_migrated(tmp_path, files | {"a.py": "", "other.py": "from a import re\n"})
    result = migrate_and_import(project, "old.b")
    assert project.read("old/a.py") == "from os import sep\n"
    assert "old/b.py imports `sep` from this module" in result.stdout

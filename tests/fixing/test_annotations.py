"""No annotation starts to raise, here or on the oldest Python that the project declares."""

import pytest

from tests.fixing.guarded import runs, save, selecting
from tests.projects import RUFFS, ruff_version

LAZY = "from __future__ import annotations\n"
NONE_AT_RUN_TIME = "import typing\nif typing.TYPE_CHECKING:\n    from absent import X\nelse:\n    X = None\n"
USE = "from typing import Optional\n\ndef f(a: Optional[{}], b: Optional[int]): ...\n"


@pytest.mark.parametrize(
    ("setup", "name"),
    [
        (NONE_AT_RUN_TIME, "X"),
        ("try:\n    from absent import X\nexcept ImportError:\n    X = None\n", "X"),
        ("from b import X\n", "X"),
        ("from b import *\n", "X"),
        ("import b\n", "b.X"),
        ("import b\nX = b.X\n", "X"),
        ("X = 'Later'\n", "X"),
        ("def X(): ...\n", "X"),
        ("X = object()\n", "X"),
        ("import datetime\n", "datetime"),
        ("import multiprocessing as mp\n", "mp.Queue"),
        ("", "callable"),
        ("import enum\nclass Mode(enum.Enum):\n    FAST = 1\n", "Mode.FAST"),
        ("def single(c): return c()\n@single\nclass X: ...\n", "X"),
        ("import os\n", "os.name"),
        ("import csv\n", "csv.writer"),
        ("from tempfile import NamedTemporaryFile\n", "NamedTemporaryFile"),
        ("from xml.etree import ElementTree\n", "ElementTree"),
    ],
)
def test_a_union_that_would_raise_is_held_back(tmp_path, setup, name):
    project = selecting(tmp_path, "UP007 UP045", {"a.py": setup + USE.format(name), "b.py": NONE_AT_RUN_TIME})
    [reason] = save(project, "a.py")
    assert reason.startswith(f"`{name}` isn't known to be a type")
    assert f"def f(a: Optional[{name}], b: int | None): ..." in project.read("a.py")
    assert runs(project, "a.py")


@pytest.mark.parametrize(
    "text",
    [
        LAZY + NONE_AT_RUN_TIME + USE.format("X"),
        f"{LAZY}import typing\nif typing.TYPE_CHECKING:\n    from absent import X\n"
        "class Base: ...\nclass A(Base):\n    a: typing.Optional[X]\n",
        "class X: ...\n" + USE.format("X"),
        "import typing\nX = typing.TypeVar('X')\n" + USE.format("X"),
        "from collections import deque as X\n" + USE.format("X"),
        "import typing\nX = dict[str, typing.Any] | list\n" + USE.format("X"),
        "import dataclasses\ndef same(c): return c\n@same\n@dataclasses.dataclass()\nclass X: ...\n" + USE.format("X"),
        "from typing import Optional\ndef f():\n    class X: ...\n    def g(a: Optional[X]): ...\n",
        "from collections import namedtuple\nX = namedtuple('X', 'a')\n" + USE.format("X"),
        "from typing import Optional\nX = None\ndef f():\n    a: Optional[X] = None\n    return a\n",
    ],
)
def test_a_harmless_union_is_rewritten(tmp_path, text):
    project = selecting(tmp_path, "UP007 UP045", {"a.py": text})
    assert save(project, "a.py") == []
    assert "a: X | " in project.read("a.py")
    assert runs(project, "a.py")


@pytest.mark.parametrize(("use", "is_held"), [("", True), ("isinstance(1, (int, library.X))\n", False)])
def test_a_name_from_a_library_that_is_not_installed(tmp_path, use, is_held):
    files = {"a.py": "from library import X\n" + USE.format("X"), "b.py": f"import library\n{use}"}
    project = selecting(tmp_path, "UP007 UP045", files)
    assert bool(save(project, "a.py")) == ("Optional[X]" in project.read("a.py")) == is_held


@pytest.mark.parametrize(
    ("check", "user", "is_held"),
    [
        ("is Union", "from a import f\nfrom hints import describe\ndescribe(f)\n", True),
        ("in (Union, UnionType)", "from a import f\nfrom hints import describe\ndescribe(f)\n", False),
        ("is Union", "from a import f\nfrom hints import other\nother(f)\n", False),
    ],
)
@pytest.mark.parametrize("head", ["", LAZY])
def test_an_annotation_that_the_project_inspects(tmp_path, head, check, user, is_held):
    hints = f"def is_optional(hint):\n    return get_origin(hint) {check}\ndef other(f): ...\n"
    hints += "def describe(f):\n    return map(is_optional, get_type_hints(f).values())\n"
    project = selecting(tmp_path, "UP007 UP045", {"a.py": head + USE.format("str"), "hints.py": hints, "c.py": user})
    assert bool(save(project, "a.py")) == ("Optional[str]" in project.read("a.py")) == is_held


@pytest.mark.parametrize("use", ["[x.type for x in fields(A)]", "signature(A).parameters['a'].annotation"])
def test_an_annotation_that_is_printed(tmp_path, use):
    text = f"from typing import Optional\n@dataclass\nclass A:\n    a: Optional[int]\nprint({use})\n"
    assert "may inspect" in save(selecting(tmp_path, "UP007 UP045", {"a.py": text}), "a.py")[0]


@pytest.mark.parametrize(
    ("python", "text", "is_held"),
    [
        ("3.6", "class A(object): ...\nprint('{}'.format(A))\n", False),
        ("3.6", "import subprocess\nsubprocess.run('a', universal_newlines=True)\n", True),
        ("3.6", "from __future__ import generator_stop\n", True),
        ("3.5", "class A(object): ...\n", False),
        ("3.5", "print('{}'.format(len))\n", True),
    ],
)
def test_a_python_older_than_ruff_writes_for(tmp_path, python, text, is_held):
    files = {"a.py": text, "setup.py": f'setup(python_requires=">={python}")\n'}
    project = selecting(tmp_path, "UP", files, 'target-version = "py37"\n')
    assert bool(save(project, "a.py", unsafe=True)) == (project.read("a.py") == text) == is_held


@pytest.mark.parametrize(
    ("body", "is_held"),
    [
        ("date: Optional[date] = None", True),
        ("def date(self): ...\n    def last(self) -> Optional[date]: ...", True),
        ("date: Optional[date]", False),
        ("def date(self) -> Optional[date]: ...", False),
    ],
)
def test_a_member_that_hides_the_type_of_its_name(tmp_path, body, is_held):
    text = f"from datetime import date\nfrom typing import Optional\nclass A:\n    {body}\n"
    project = selecting(tmp_path, "UP007 UP045", {"a.py": text})
    assert bool(save(project, "a.py")) == (project.read("a.py") == text) == is_held
    assert runs(project, "a.py")


@pytest.mark.parametrize(("head", "is_held"), [("class A(Model)", True), ("@dataclass\nclass A", False)])
def test_lazy_annotations_that_a_library_may_evaluate(tmp_path, head, is_held):
    imports = "from dataclasses import dataclass\nfrom decimal import Decimal\nfrom schemas import Model\n"
    project = selecting(tmp_path, "TC003", {"a.py": f"{LAZY}{imports}{head}:\n    price: Decimal\n"})
    assert bool(save(project, "a.py", unsafe=True)) == ("TYPE_CHECKING" not in project.read("a.py")) == is_held


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
def test_only_the_fixes_that_the_oldest_python_can_run(tmp_path, ruff):
    old = "import zlib\nimport datetime\nfrom typing import List\n"
    old += "class A(object):\n    a: List[int] = datetime.timezone.utc\n"
    project = selecting(tmp_path, "UP I", {"a.py": old, "setup.cfg": "[options]\npython_requires = >=3.8\n"})
    assert save(project, "a.py", ruff_path=ruff) == [
        "setup.cfg declares Python 3.8, and ruff's `target-version` is newer"
    ]
    assert project.read("a.py").startswith("import datetime\nimport zlib\n")
    assert project.read("a.py").endswith("class A:\n    a: List[int] = datetime.timezone.utc\n")


def test_a_lazy_union_that_a_library_would_evaluate_on_an_old_python(tmp_path):
    text = f"{LAZY}from schemas import Model\n{USE.format('str')}class A(Model):\n    size: Optional[float]\n"
    files = {"a.py": text, "setup.py": 'setup(python_requires=">=3.9")\n'}
    project = selecting(tmp_path, "UP007 UP045", files, 'target-version = "py39"\n')
    assert "declares Python 3.9" in save(project, "a.py", unsafe=True)[0]
    assert "a: str | None" in project.read("a.py")
    assert "size: Optional[float]" in project.read("a.py")


def test_a_python_that_ruff_does_not_know(tmp_path):
    files = {"a.py": "import os\nclass A(object): ...\n", "setup.py": 'setup(python_requires=">=2.7")\n'}
    project = selecting(tmp_path, "UP F401", files)
    assert "declares Python 2.7" in save(project, "a.py")[0]
    assert project.read("a.py") == "class A(object): ...\n"


def test_the_formatter_may_not_bring_newer_syntax(tmp_path):
    text = f"with open('{'a' * 40}') as one, open('{'b' * 40}') as other:\n    pass\n"
    files = {"old/a.py": text, "setup.py": 'setup(python_requires=">=3.8")\n'}
    project = selecting(tmp_path, "F401", files, 'target-version = "py311"\nexclude = ["old"]\n')
    result = project.run("migrate", "old")
    assert (result.exit_code, project.read("old/a.py")) == (2, text)
    assert 'target-version = "py38"' in result.stderr

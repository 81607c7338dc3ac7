"""A name stays while anything takes it from the module."""

import pytest

from tests.fixing.guarded import runs, save, selecting
from tests.notebooks import notebook

PACKAGE = {"shop/__init__.py": "", "shop/till.py": "import re\nimport zlib\n"}
FIXTURES = """
    import pytest
    from pytest import fixture as provides

    @pytest.fixture(autouse=True)
    def clean(): ...

    @provides
    def coin(): ...

    def plain(): ...

    def pytest_configure(config): ...

    class Checks:
        def test_it(self): ...

    class MoreChecks(Checks): ...
"""


@pytest.mark.parametrize(
    "files",
    [
        {"use.py": "from shop.till import (\n    zlib as z,  # (why)\n)\n"},
        {"use.py": "def later():\n    if 1: from shop.till import zlib\n"},
        {"shop/use.py": "from .till import zlib\n"},
        {"shop/use.py": "from . import till as t\nt.zlib.crc32\n"},
        {"use.py": "import shop.till\nshop.till.zlib = None\n"},
        {"use.py": "from shop.till import *\nzlib\n"},
        {"use.py": "from shop.till import *\n__all__ = ['zlib']\n"},
        {"use.py": "from shop import zlib\n", "shop/__init__.py": "from .till import *\n"},
        {"use.py": "from shop import desk\ndesk.zlib\n", "shop/__init__.py": "from . import till as desk\n"},
        {"use.py": "patch('shop.till.zlib.crc32')\n"},
        {"use.py": "HERE = 'shop.till'\npatch(f'{HERE}.zlib')\n"},
        {"use.py": "from shop import till\npatch(till.__name__ + '.zlib')\n"},
        {"use.py": "HERE = 'shop.till.'\npatch(HERE + 'zlib')\n"},
        {"use.py": "from shop import till\ntill.__dict__['zlib']\n"},
        {"use.py": "from shop import till\npatch.object(till, 'zlib')\n"},
        {"use.py": "from shop import till\npatch.multiple(till, zlib=None)\n"},
        {"use.py": "import importlib\nimportlib.import_module('shop.till').zlib\n"},
        {"use.py": "import sys\nsys.path.append('shop')\nfrom till import zlib\n"},
        {"use.py": "'''\n>>> from shop.till import zlib\n'''\n"},
        {"use.py": "from shop.till import zlib\ntype Pair[T] = tuple[T, T]\nprint(f'{zlib['a']}')\n"},
        {"use.py": "from shop.till import zlib\nhalf_typed(\n"},
        {"use.ipynb": notebook("%time 1", "from shop.till import zlib")},
        {"use.pyi": "from shop.till import zlib as zlib\n"},
        {"use/old.py": "from shop.till import zlib\n", "pyproject.toml": '[tool.lintfront]\nexclude = ["use"]\n'},
        {"Procfile": "web: gunicorn shop.till:zlib --bind :80\n"},
        {"deploy/app.yaml": b"\xef\xbb\xbfclass: shop.till.zlib\r\n"},
        {"run.sh": "serve shop/till.py:zlib\n"},
        {"README.rst": ">>> from shop.till import zlib\n"},
        {"tasks.py": "run('serve till:zlib now')\n"},
        {"setup.cfg": "[options.entry_points]\nconsole_scripts =\n    pack = shop.till:zlib\n"},
        {"setup.cfg": "[options.entry_points]\nconsole_scripts =\n    pack = shop.till : zlib\n"},
        {"uwsgi.ini": "[uwsgi]\r\nmodule = shop.till\r\ncallable = zlib\r\n"},
        {"jobs.yaml": "- class: 'zlib'\n  from: shop.till\n"},
        {"run.ps1": "serve shop.till:zlib\r\n".encode("utf-16")},
        {"fast.pyx": "from shop.till import \\\n    zlib\n"},
    ],
)
def test_a_name_that_another_file_takes_stays(tmp_path, files):
    project = selecting(tmp_path, "F401", PACKAGE | files)
    [reason] = save(project, "shop/till.py")
    assert project.read("shop/till.py") == "import zlib\n"
    assert reason.startswith(next(iter(files)))


@pytest.mark.parametrize(
    "files",
    [
        {"use.py": "import zlib\nfrom shop import till\ntill.other(zlib)\n"},
        {"use.py": "from shop.till import *\nimport zlib\nzlib\n"},
        {"use.py": "# from shop.till import zlib\nprint('shop.till has zlib')\n"},
        {"notes.txt": "till and zlib, as in other.till.zlib\n"},
        {"use.py": "from till import zlib\n", "till.py": "import zlib\n"},
        {"use.py": "from shop.till import *\ndef f(zlib):\n    return zlib\n"},
    ],
)
def test_a_name_that_only_seems_taken_goes(tmp_path, files):
    project = selecting(tmp_path, "F401", PACKAGE | files)
    assert (save(project, "shop/till.py"), project.read("shop/till.py")) == ([], "")


@pytest.mark.parametrize(
    ("files", "is_held"),
    [
        ({"manage.py": "use('shop.settings')\n"}, True),
        ({"app.py": "config.from_pyfile('settings.py')\n"}, True),
        ({"pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = shop.settings\n"}, True),
        ({"notes.txt": "The settings are few.\n"}, False),
    ],
)
def test_a_module_of_settings_keeps_its_constants(tmp_path, files, is_held):
    project = selecting(tmp_path, "F401", PACKAGE | files | {"shop/settings.py": "from os import O_SYNC, sep\n"})
    assert bool(save(project, "shop/settings.py")) == is_held
    assert project.read("shop/settings.py") == "from os import O_SYNC\n" * is_held


def test_the_other_names_of_an_import_still_go(tmp_path):
    project = selecting(tmp_path, "F401", {"a.py": "from os import curdir, pardir, sep", "b.py": "from a import sep\n"})
    assert save(project, "a.py") == ["b.py imports `sep` from this module"]
    assert project.read("a.py") == "from os import sep"


def test_a_save_sees_what_has_changed_since_the_last(tmp_path):
    project = selecting(tmp_path, "F401", {"a.py": "import os\n", "b.py": "", "Procfile": ""})
    workspace, source = project.workspace(), project.source("a.py")
    steps = [{}, {}, {"b.py": "from a import os\n"}, {"b.py": ""}, {"Procfile": "a:os"}, {"Procfile": "a:re"}]
    fixed = []
    for files in [*steps, {"new/c.py": "from a import os\n"}]:
        project.write(files)
        fixed.append(bool(workspace.file(source).fix_all()))
    assert fixed == [True, True, False, True, False, True, False]


def test_an_unsaved_importer_counts(tmp_path):
    project = selecting(tmp_path, "F401", {"a.py": "import os\n"})
    workspace = project.workspace()
    workspace.update(project.source("b.py", "from a import os\n"))
    assert workspace.file(project.source("a.py")).fix_all() == []


@pytest.mark.parametrize(
    "use",
    [
        'def f():\n    """\n    >>> zlib.crc32(b"")\n    0\n    """\n',
        "print(globals()['zlib'])\n",
        "from unittest.mock import patch\npatch(f'{__name__}.zlib')\n",
        "timeit('zlib.crc32', 'from __main__ import zlib')\n",
        "def fill(text):\n    return text.format(**sys._getframe(1).f_globals)\nfill('{zlib.MAX_WBITS}')\n",
        "table.query('bits < @zlib.MAX_WBITS')\n",
        "x = None  # type: zlib.error\n",
    ],
)
def test_a_use_in_the_file_itself_that_ruff_cannot_see(tmp_path, use):
    project = selecting(tmp_path, "F401", {"a.py": f"import re\nimport zlib\n{use}"})
    assert save(project, "a.py")
    assert project.read("a.py") == f"import zlib\n{use}"


@pytest.mark.parametrize(("use", "is_held"), [("print(f.__doc__)\n", True), ("f.__doc__ = ''\n", False)])
def test_a_docstring_that_the_file_reads(tmp_path, use, is_held):
    project = selecting(tmp_path, "D403 D210", {"a.py": f'def f():\n    """ usage of f"""\n{use}'})
    assert bool(save(project, "a.py")) == ('"""usage of f"""' in project.read("a.py")) == is_held


def test_a_name_that_is_taken_is_not_left_to_type_checkers(tmp_path):
    text = "from __future__ import annotations\nfrom decimal import Decimal\ndef f(a: Decimal): ...\n"
    project = selecting(tmp_path, "TC", {"a.py": text, "b.py": "from a import Decimal\n", "c.py": text})
    assert (len(save(project, "a.py", unsafe=True)), save(project, "c.py", unsafe=True)) == (1, [])
    assert runs(project, "b.py")
    assert "TYPE_CHECKING" in project.read("c.py")


@pytest.mark.parametrize(
    ("name", "line", "stays"),
    [
        ("test_a.py", "from shared import clean", True),
        ("plugin.py", "from shared import coin", True),
        ("conftest.py", "from shared import pytest_configure", True),
        ("test_a.py", "from shared import MoreChecks", True),
        ("tests/__main__.py", "from shared import Checks", True),
        ("conftest.py", "from elsewhere import database", True),
        ("test_a.py", "from elsewhere import database\ndef test_a(database): ...", True),
        ("test_a.py", "from elsewhere import database", False),
        ("conftest.py", "from shared import plain", False),
        ("test_a.py", "from unittest import TestCase", False),
        ("a.py", "from shared import Checks", False),
    ],
)
def test_what_a_test_runner_finds_by_name(tmp_path, name, line, stays):
    project = selecting(tmp_path, "F401", {"shared.py": FIXTURES, name: f"{line}\n"})
    assert bool(save(project, name)) == ("import" in project.read(name)) == stays


def test_a_file_with_newer_syntax_is_guarded_and_fixed(tmp_path):
    rest = "type Pair[T] = tuple[T, T]\nclass Box[_T: int]:\n    item: _T = f'{sep['a']!r:>{sep}}'\n"
    files = {"a.py": f"import re\nimport zlib\nfrom os import sep\n{rest}", "b.py": "from a import zlib\n"}
    project = selecting(tmp_path, "F401", files, 'target-version = "py312"\n')
    assert save(project, "a.py") == ["b.py imports `zlib` from this module"]
    assert project.read("a.py") == f"import zlib\nfrom os import sep\n{rest}"


def test_a_batch_drops_what_only_its_own_unused_imports_took(tmp_path):
    files = {"old/a.py": "import os\n", "old/b.py": "from old.a import os\n", "old/c.py": "from old.b import os\n"}
    project = selecting(tmp_path, "F401", files, 'exclude = ["old"]\n')
    assert project.run("migrate", "old").exit_code == 0
    assert {project.read(name) for name in files} == {""}


def test_the_command_line_says_why(tmp_path):
    project = selecting(tmp_path, "F401", {"a.py": "import os\n", "b.py": "from a import os\nos.sep\n"})
    result = project.run("check", "--fix", "--unsafe-fixes")
    assert (result.exit_code, project.read("a.py")) == (1, "import os\n")
    assert "The fix was held back: b.py imports `os` from this module." in result.stdout
    assert "fixable" not in result.output


@pytest.mark.parametrize(
    ("made", "is_held"), [("type(cls)(cls.__name__, cls.__bases__, dict(vars(cls)))", True), ("cls", False)]
)
def test_super_keeps_its_arguments_in_a_class_that_is_copied(tmp_path, made, is_held):
    text = "from b import remake\n@remake\nclass A:\n    def __init__(self):\n        super(A, self).__init__()\nA()\n"
    project = selecting(tmp_path, "UP008", {"a.py": text, "b.py": f"def remake(cls):\n    return {made}\n"})
    assert bool(save(project, "a.py", unsafe=True)) == (project.read("a.py") == text) == is_held
    assert runs(project, "a.py")


@pytest.mark.parametrize(
    ("own", "other", "is_held"),
    [
        ("globals()[input()]", "", True),
        ("eval(input())", "", True),
        ("import sys\ngetattr(sys.modules[__name__], input())", "", True),
        ("__all__ = dir()", "", True),
        ("", "import a\ngetattr(a, input())", True),
        ("", "import a as kinds\nkinds.__dict__[input()]", True),
        ("'{zlib.MAX_WBITS} bits'.format(**globals())", "", True),
        ("__import__('a', globals(), locals(), [])", "", False),
        ("globals()[input()] = 1", "import a\ngetattr(a, 'x'), getattr(a.x, input())", False),
        ("globals().update(a=eval(input(), {}))\ndef f():\n    return locals()", "", False),
    ],
)
def test_names_that_are_looked_up_at_run_time(tmp_path, own, other, is_held):
    project = selecting(tmp_path, "F401", {"a.py": f"import zlib\n{own}\n", "b.py": other})
    assert bool(save(project, "a.py")) == ("import zlib" in project.read("a.py")) == is_held


@pytest.mark.parametrize("reading", ["locals()", "vars()", "eval(input())", "sys._getframe().f_locals", "dir()"])
def test_a_function_that_reads_its_own_scope(tmp_path, reading):
    text = f"def f():\n    import re\n    return {reading}\ndef g():\n    import zlib\n    return 1\n"
    project = selecting(tmp_path, "F401", {"a.py": text})
    assert len(save(project, "a.py")) == 1
    assert project.read("a.py") == text.replace("    import zlib\n", "")


@pytest.mark.parametrize(
    "code",
    [
        "class Box[T = int, *Ts = *tuple[int, str]]:\n    a: T\n",
        "type Pairs[T: (int, str) = int] = list[T]\n",
        "lazy from os import sep\nx = t'{sep}', [*a for a in sep], {**a for a in sep}\n",
    ],
)
def test_the_newest_syntax_is_fixed(tmp_path, code):
    files = {"a.py": f"import re\nimport zlib\n{code}", "b.py": "from a import zlib\n"}
    project = selecting(tmp_path, "F401", files, 'preview = true\ntarget-version = "py315"\n')
    save(project, "a.py")
    assert project.read("a.py") == f"import zlib\n{code}"


def test_a_grammar_in_docstrings(tmp_path):
    text = 'from ply import yacc\ndef p_sum(p):\n    """sum : sum PLUS term"""\n'
    project = selecting(tmp_path, "D403", {"a.py": text})
    assert "ply reads" in save(project, "a.py")[0]
    assert project.read("a.py") == text

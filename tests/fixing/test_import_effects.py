"""An import goes or moves only where all that it runs is shown to be harmless."""

import pytest

from tests.fixing.guarded import runs, save, selecting

CORE = """
    import argparse, re
    import functools

    KINDS = {}
    ORDER = []
    DEBUG = False

    def register(kind):
        KINDS[kind] = 1
        return kind

    def named(name):
        def wrap(function):
            add(function)
            return function
        return wrap

    def add(item, into=ORDER):
        into.append(item)

    def kinds():
        return KINDS

    def tagged(function):
        function.tag = 1
        return function

    def timed(function):
        @functools.wraps(function)
        def wrapper():
            ORDER.append(function)
        return wrapper

    class Plain:
        def __init__(self, size=0):
            self.items = []
            self.items.append(size)

        def add(self, item):
            self.items.append(item)
            return item

    shared = Plain()
    parser = argparse.ArgumentParser()
    WORD = re.compile('a')

    class Counted:
        made = []
        def __init__(self):
            self.made.append(self)

    class Hooked:
        known = {}
        def __init_subclass__(cls):
            cls.known[cls.__name__] = cls

    class Labelled:
        def __init_subclass__(cls):
            super().__init_subclass__()
            cls.label = cls.__name__.lower()

    class Mount(type):
        def __init__(cls, *arguments):
            if hasattr(cls, "plugins"):
                cls.plugins.append(cls)
            else:
                cls.plugins = []

    class Mounted(metaclass=Mount): ...

    class Listed: ...

    def descendants(base):
        return base.__subclasses__()

    def every():
        return descendants(Listed)

    @functools.singledispatch
    def show(value): ...
"""
EFFECTS = [
    "core.KINDS['a'] = 1",
    "core.DEBUG = True",
    "option = core.parser.add_argument('--a')",
    "core.KINDS.__setitem__('a', 1)",
    "setattr(core, 'DEBUG', True)",
    "del core.KINDS['a']",
    "from core import ORDER\nORDER += [1]",
    "x = core.register(1)",
    "x = [core.register(each) for each in 'ab']",
    "list(map(core.register, 'ab'))",
    "@core.register\ndef f(): ...",
    "@core.named('f')\ndef f(): ...",
    "@core.shared.add\ndef f(): ...",
    "@core.show.register\ndef f(value: int): ...",
    "def f(x=core.add(1)): ...",
    "class A:\n    x = core.add(1)",
    "table = core.kinds()\ntable.update(a=1)",
    "def setup():\n    from core import ORDER\n    ORDER.append(1)\nsetup()",
    "x = core.Counted()",
    "class A(core.Hooked): ...",
    "class A(core.Mounted): ...",
    "class A(core.Listed): ...",
    "for each in (core,):\n    each.DEBUG = True",
    "import inner",
    "import os\nx = os.environ.setdefault('A', 'b')",
    "import json\njson.JSONEncoder.default = str",
    "import logging\nlog = logging.getLogger()\nlog.setLevel(1)",
    "import abc, numbers\nclass A: ...\nnumbers.Number.register(A)",
    "import atexit\n@atexit.register\ndef f(): ...",
    "import pathlib\npathlib.Path('a').write_text('')",
    "with open('a', 'w') as file: ...",
    "import library\nclass A(library.Model): ...",
    "import sys\nif sys.maxsize < 0:\n    raise ImportError",
    "import readline",
    "import library.plugin  # noqa: F401",
    "class Open:\n    def __enter__(self): core.add(1)\nwith Open(): ...",
    "class Shut:\n    def __enter__(self): ...\n    def __exit__(self, *_): core.add(1)\nwith Shut(): ...",
    "class Field:\n    def __set_name__(self, owner, name): core.add(name)\nclass A:\n    x = Field()",
    "core.shared << 1",
    "import typing\ntyping.cast(list, core.ORDER).append(1)",
    "core.KINDS['a']",
    "x = next(core.shared)",
    "list.append(core.ORDER, 1)",
    "import urllib.parse\nurllib.parse.uses_netloc.append('s3')",
    "import functools\nfunctools.total_ordering(core.Plain)",
    "A = type('A', (core.Hooked,), {})",
    "A = type('A', (core.Mounted,), {})",
    "@core.timed\ndef f(): ...\nf()",
    "for owner, name in [(core.Plain, 'a')]:\n    setattr(owner, name, 1)",
]
HARMLESS = [
    "import logging, re\nlog = logging.getLogger(__name__)\nlog.debug('here')\nWORD = re.compile('a').match",
    "import os\nHOME = os.environ.get('HOME', '').strip()\nHERE = os.path.dirname(__file__)",
    "from pathlib import Path\nTEXT = (Path(__file__).parent / 'a').read_text()",
    "with open('a') as file:\n    TEXT = file.read()",
    "TABLE = dict(core.KINDS)\nfor each in 'ab':\n    TABLE[each] = each.upper()\ndel each",
    "import dataclasses, enum\n@dataclasses.dataclass()\nclass A: ...\nclass B(enum.Enum):\n    C = enum.auto()",
    "A = core.WORD.match('a').group(), core.KINDS.get('a')",
    "@core.tagged\n@core.timed\ndef f(): ...",
    "@core.tagged\ndef f(): ...\nx = f()",
    "A = type('A', (core.Plain,), {})\nB = next(iter(core.ORDER), None)",
    "TABLE = {'a': []}\nTABLE['a'].append(1)\nTABLE['a'][0] = 2",
    "import functools\ndef f(): ...\nfunctools.update_wrapper(f, core.add)",
    "import typing\nmine = typing.cast(int, core.Plain())\nmine.size = 1",
    "mine = core.Plain(2)\n@mine.add\ndef f(): ...",
    "class A(core.Labelled, core.Plain): ...\nA()",
    "class A:\n    @property\n    def a(self): ...\n    @a.setter\n    def a(self, b): ...",
    "def later():\n    core.register(1)\nif __name__ == '__main__':\n    later()",
    "try:\n    import library\nexcept ImportError:\n    library = None",
]


def project_with(root, rules, main, plugin, **others):
    files = {"core.py": CORE, "inner.py": "import core\ncore.add(1)\n", "plugin.py": f"import core\n{plugin}\nX = 1\n"}
    return selecting(root, rules, files | {"main.py": main} | {f"{name}.py": text for name, text in others.items()})


@pytest.mark.parametrize("plugin", EFFECTS + HARMLESS)
def test_which_statements_are_harmless(tmp_path, plugin):
    project = project_with(tmp_path, "F401", "from plugin import X\n", plugin)
    assert bool(save(project, "main.py")) == bool(project.read("main.py")) == (plugin in EFFECTS)


def test_the_reason_names_the_statement(tmp_path):
    project = project_with(tmp_path, "F401", "def load():\n    import plugin\n    print()\n", "import inner")
    assert save(project, "main.py") == ["importing `plugin` runs inner.py:2, which changes `ORDER` in core.py"]


def test_an_effect_that_another_import_still_has(tmp_path):
    project = project_with(tmp_path, "F401", "import inner\nimport plugin\nplugin.X\n", "import inner")
    assert (save(project, "main.py"), project.read("main.py")) == ([], "import plugin\nplugin.X\n")


@pytest.mark.parametrize(
    ("plugin", "other", "is_held"),
    [
        ("import sys\nsys.path.append('lib')", "import library", True),
        ("import os\nos.environ['A'] = 'b'", "import os\nA = os.environ['A']", True),
        ("import library\nlibrary.patch_all()", "", True),
        ("core.DEBUG = True", "from core import DEBUG", True),
        ("core.register(1)", "import core\nCOUNT = len(core.kinds())", True),
        ("core.add(1)", "import core\ncore.add(2)", True),
        ("core.add(1)", "import core\ncore.register(2)\n", True),
        ("core.add(1)", "import json", False),
        ("import logging\nlogging.getLogger('a').setLevel(1)", "import library", False),
        ("import library\nclass A(library.Model): ...", "import library\nclass B(library.Model): ...", False),
    ],
)
def test_an_import_moves_only_past_what_its_effects_cannot_concern(tmp_path, plugin, other, is_held):
    text = "from plugin import X\nimport other\n"
    project = project_with(tmp_path, "I", text, plugin, other=other)
    assert bool(save(project, "main.py")) == (project.read("main.py") == text) == is_held


def test_a_removal_may_not_put_an_effect_off(tmp_path):
    text = "import plugin\nimport hidden\nimport late\nhidden, late\n"
    project = project_with(tmp_path, "F401", text, "import sys\nsys.path.append('lib')", late="import plugin\n")
    project.write({"lib/hidden.py": ""})
    assert save(project, "main.py")
    assert runs(project, "main.py")


def test_a_functions_import_may_be_respelled(tmp_path):
    project = selecting(tmp_path, "PLR0402", {"a.py": "def f():\n    import library.part as part\n"})
    assert (save(project, "a.py"), "from library import part" in project.read("a.py")) == ([], True)


def test_a_module_that_only_a_longer_path_finds(tmp_path):
    project = selecting(tmp_path, "F401", {"lib/hidden.py": "print()\n", "main.py": "import hidden\n"})
    assert "lib/hidden.py:1" in save(project, "main.py")[0]


@pytest.mark.parametrize(
    ("text", "is_held"),
    [
        ("with raises(ImportError):\n    import gone\n", True),
        ("try:\n    import gone\nexcept Exception:\n    print()\n", True),
        ("try:\n    import zed\n    import abe\nexcept ImportError:\n    zed, abe\n", True),
        ("def has_it():\n    import gone\n    return True\n", True),
        ("import readline\n", True),
        ("import library  # registers its formats\n", True),
        ("try:\n    print()\nfinally:\n    import gone\n", False),
        ("def f():\n    import gone\n    return print()\n", True),
        ("import there\n\n\ndef f():\n    import there.gone\n    print()\nthere\n", True),
        ("def test_it_imports():\n    from there import X\n", True),
        ("def f():\n    from there import X\n    return print()\n", False),
    ],
)
def test_the_place_of_an_import_counts(tmp_path, text, is_held):
    project = selecting(tmp_path, "F401 F811 I", {"a.py": text, "there.py": "X = 1\n"})
    assert bool(save(project, "a.py")) == (project.read("a.py") == text) == is_held

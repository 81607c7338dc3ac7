"""Which findings are new. In each case, the lines that end in `# new` have them, and no others."""

import pytest

from tests.projects import Project

LOG = "import logging\n\nlog = logging.getLogger()\n"
RULES = 'lint.select = ["E4", "E5", "E7", "F", "I", "T20", "D100", "PLR0913"]\nlint.pylint.max-args = 1\n'
F = 'def f():\n    log.info("rows:", 1)\n    return 1\n'
G = 'def g():\n    log.info(f"at {log}")\n    return 2\n'
TRY = "def {0}():\n    try:\n        {0}()\n    except{1}:{2}\n        pass\n"
WORDS = "word " * 20

CASES = {
    "lines above": (F, f"x = 1\n\n{F}"),
    "functions swapped": (F + G, G + F),
    "one call moved": (
        F + G,
        'def f():\n    return 1\ndef g():\n    log.info(f"at {log}")\n    log.info("rows:", 1)\n',
    ),
    "function renamed": (F, F.replace("f()", "other()")),
    "indented": (F, F.replace("    log", "    if log:\n        log")),
    "reformatted": (
        "def f( x ):\n  if x==None: log.info( F'a {x} '\n   f'b' );print( u'c' )\n",
        'def f(x):\n    if x == None:\n        log.info(\n            f"a {x} b",\n        )\n        print("c")\n',
    ),
    "comment added": (F, F.replace("1)", "1)  # why")),
    "call edited around the fault": (G, G.replace("info", "error").replace('")', '", exc_info=True)')),
    "statement edited around the fault": ("x = [1, nope, 2]\n", "x = [1, nope, 2, 3]\n"),
    "count in the message": ("def f(a, b):\n    pass\n", "def f(a, b, c):\n    pass\n"),
    "signature rewritten": ("def f(a, b):\n    pass\n", "def f(first: int, second: str = None) -> dict:\n    pass\n"),
    "imports split": ("def f():\n    import os, sys\n", "def f():\n    import os\n    import sys\n"),
    "unsorted imports grow": ("f()\nimport re\nimport os\nre, os\n", "f()\nimport re\nimport os\nre, os, 1\n"),
    "long line in an edited table": (f"x = [\n    1,\n    '{WORDS}',\n]\n", f"x = [\n    2,\n    '{WORDS}',\n]\n"),
    "copied": (F, F + F.replace("f()", "g()").replace("1)", "1)  # new")),
    "one mended, the next line new": (F, 'def f():\n    log.info("rows: %s", 1)\n    log.info("cols:", 1)  # new\n'),
    "one replaced by another": (F, F.replace('"rows:", 1)', '"cols:", 1)  # new')),
    "one mended, the same elsewhere": (
        F + G,
        F.replace("rows:", "rows: %s") + G.replace("    return", '    log.info("rows:", 1)  # new\n    return'),
    ),
    "one deleted, another elsewhere": (F + G, "def f():\n    return 1\n" + G + 'log.info("cols:", 1)  # new\n'),
    "one except mended, another new": (
        TRY.format("f", "", ""),
        TRY.format("f", " OSError", "") + TRY.format("g", "", "  # new"),
    ),
    "an unchanged line turns faulty": (
        "def f():\n    x = 1\n    return x\n",
        "def f():\n    x = 1  # new\n    return\n",
    ),
    "another name on the same line": (
        "def f():\n    a = b = 1\n    return a\n",
        "def f():\n    a = b = 1  # new\n    return b\n",
    ),
    "suppression removed": ("print(1)  # noqa: T201\n", "print(1)  # new\n"),
}


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_only_what_the_change_brought_is_new(tmp_path, before, after):
    project = Project(tmp_path, {"ruff.toml": RULES, "a.py": f"{LOG}\n{before}"})
    project.write({"a.py": f"{LOG}\n{after}"})

    found = project.findings("--baseline=HEAD", "--extend-select=LF101", "--ignore=LF3")

    lines = enumerate(project.read("a.py").splitlines(), 1)
    assert [row for _, row, _ in found] == [row for row, line in lines if line.endswith("# new")]

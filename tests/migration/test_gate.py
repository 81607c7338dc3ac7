"""The gate equals the difference between two full checks, on random commits."""

import random
from collections import Counter

import pytest

from tests.projects import Project

STDLIB, LOGURU = "logging.getLogger()", "loguru.logger"
HEAD = "import logging\n\nimport loguru\n\nBOTH = logging, loguru\n"
LOG = "import logging\n\nlog = logging.getLogger()\n"
PERCENT = '.info("rows: %s", 1)\n'

# Each has the two texts of one file, or None for no file, and other files whose findings depend on which it has.
SWITCHES = {
    "variable.py": (
        [f"{HEAD}out = {each}\n" for each in (STDLIB, LOGURU)],
        {"passes.py": "from variable import out as trail\n\n__all__ = ['trail']\n"}
        | {"uses_variable.py": f"import passes\n\npasses.trail{PERCENT}"},
    ),
    "factory.py": (
        [f"{HEAD}\ndef make():\n    made = {each}\n    return made\n" for each in (STDLIB, LOGURU)],
        {"shop.py": "import factory\n\n\nclass Shop:\n    def __init__(self):\n        self.out = factory.make()\n"}
        | {"uses_factory.py": f"from shop import Shop\n\nShop().out{PERCENT}"},
    ),
    "wrapper.py": (
        [f"{LOG}\n\ndef note(text, *values):\n    {each}(text, *values)\n" for each in ("print", "log.info")],
        {"outer.py": "import wrapper\n\n\ndef say(text, *values):\n    wrapper.note(text, *values)\n"}
        | {"uses_wrapper.py": 'from outer import say\n\nsay("rows:", 3)\n'},
    ),
    "pkg/texts.py": (
        [f'ROWS = "rows: {each}"\n' for each in ("%s", "%s of %s")],
        {"pkg/__init__.py": "from .texts import *  # noqa: F403\n"}
        | {"uses_text.py": "import logging\n\nfrom pkg import ROWS\n\nlogging.info(ROWS, 1)\n"},
    ),
    "values.py": (
        [f"def total():\n    return {each}\n" for each in ("1", "'one'")],
        {"uses_value.py": 'import logging\n\nfrom values import total\n\nlogging.info("rows: %d", total())\n'},
    ),
    "heir.py": (
        [f"import bases\n\n\nclass Heir(bases.{each}):\n    pass\n" for each in ("One", "Two")],
        {"bases.py": f"{HEAD}\nclass One:\n    out = {STDLIB}\n\n\nclass Two:\n    out = {LOGURU}\n"}
        | {"uses_heir.py": f"from heir import Heir\n\nHeir().out{PERCENT}"},
    ),
    "hands_over.py": (
        [f"{HEAD}import job\n\njob.run({each})\n" for each in (STDLIB, LOGURU)],
        {"job.py": f"def run(sink):\n    sink{PERCENT}"},
    ),
    "caller.py": (
        [
            f"import report\n\ntry:\n    print()\nexcept OSError:\n    {inside}\n{after}"
            for inside, after in (("report.tell()", ""), ("pass", "report.tell()\n"))
        ],
        {"report.py": f'{LOG}\n\ndef tell():\n    log.exception("It broke")\n'},
    ),
    "patch.py": (
        ["import logging\n\nlogging.Logger.trace = print\n", None],
        {"uses_patch.py": f'{LOG}log.trace("Here")\n'},
    ),
    "overrides.py": (
        ["import words\n\nwords.DONE = input()\n", "import words\n\nprint(words)\n"],
        {"words.py": f'{LOG}DONE = "Done"\n\n\ndef end():\n    log.info(DONE, 1)\n'},
    ),
    "mocks.py": (
        ["def test(one):\n    one.TITLE = input()\n", "def test(one):\n    print(one)\n"],
        {"titles.py": f'{LOG}\n\nclass Page:\n    TITLE = "Page"\n\n\nlog.info(Page.TITLE, 1)\n'}
        | {"mocks_words.py": "import words\n\nwords.TITLE = input()\n"},
    ),
    "chooses.py": (
        [f"import {each} as chosen\n\nprint(chosen)\n" for each in ("plain_log", "braced_log")],
        {"plain_log.py": f"{HEAD}out = {STDLIB}\n", "braced_log.py": f"{HEAD}out = {LOGURU}\n"}
        | {"uses_chosen.py": f"from chooses import chosen\n\nchosen.out{PERCENT}"},
    ),
    "alpha.py": ([None, ""], {"sorts.py": "import alpha\nimport beta\n\nprint(alpha, beta)\n"}),
    "gamma/data.txt": ([None, ""], {"sorts_too.py": "import gamma\nimport zeta\n\nprint(gamma, zeta)\n"}),
    "box/__init__.py": (["", None], {"box/inner.py": "x = 1\n"}),
    "plain.py": (["x = 1\n", "import os\n"], {}),
}


def full_check(project):
    found = project.findings("--no-baseline", "--ignore=LF306")
    return Counter((path, code) for path, _, code in found)


@pytest.mark.parametrize("seed", [1])
def test_the_gate_is_the_difference_between_two_full_checks(tmp_path, seed):
    chance, state = random.Random(seed), dict.fromkeys(SWITCHES, 0)
    files = {"ruff.toml": 'lint.select = ["F401", "I", "INP"]\n'}
    for name, (texts, others) in SWITCHES.items():
        files |= others | ({} if texts[0] is None else {name: texts[0]})
    project, seen = Project(tmp_path, files), set()
    before = full_check(project)
    # Each switch alone, and then several at once.
    for names in [*([name] for name in chance.sample([*SWITCHES], len(SWITCHES)))] + [
        chance.sample([*SWITCHES], chance.randint(2, 5)) for _ in range(8)
    ]:
        for name in names:
            state[name] ^= 1
            text = SWITCHES[name][0][state[name]]
            project.git("rm", name) if text is None else project.write({name: text})
        project.commit()
        after = full_check(project)
        gate = Counter((path, code) for path, _, code in project.findings("--baseline=HEAD^", "--ignore=LF306"))
        assert gate == after - before, names
        seen.update(names if gate and len(names) == 1 else ())
        before = after
    assert seen == set(SWITCHES)

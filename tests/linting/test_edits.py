"""Checking a buffer as it is edited."""

import random

import pytest

from lintfront.text import Source
from tests.marked import MISMATCHES, analysis_of, findings, program
from tests.projects import Project

TEXT = program(
    "stdlib",
    '''
    from logs import shared
    LINE = "%s of %s"

    def make():
        made = logging.getLogger()
        return made

    def note(text, *values):
        log.info(text, *values)

    class Job:
        """Does the work."""

        def __init__(self):
            self.out = make()
            self.size = "big"

        def run(self, depot):
            fields = {"a": 1}
            self.out.info("%d é", self.size)
            log.info("%(b)s", fields)
            note("rows:", 1)

        def stop(self, logger):
            logger.info("a %s", 1)
            logger.info("b", 1)
            shared.info(LINE, 1)
            self.out.info("at {logger}")
            log.info("fine %s", 1)
    ''',
)
PIECES = [
    *"\"'()[]{}%,.:=# \nsx",
    "%s",
    ", 1",
    "log",
    "made = 1",
    "\n        ",
    "global log; log = 1",
    "fields",
    "self.out = 1",
]


def summary(found):
    return [(finding.code, finding.span, finding.message, [fix.edits for fix in finding.fixes]) for finding in found]


@pytest.mark.parametrize("seed", range(5))
def test_findings_after_any_edits_equal_a_cold_run(tmp_path, seed):
    root = Project(
        tmp_path, {"logs.py": "import logging\nshared = logging.getLogger()", "main.py": TEXT}, git=False
    ).root
    chance, buffers, text = random.Random(seed), {}, TEXT
    analysis = analysis_of(root, buffers=buffers, is_live=True)
    for _ in range(150):
        start = chance.randrange(len(text))
        end = start + chance.choice([0, 0, 0, 1, 1, 5])
        text = TEXT if chance.random() < 0.3 else text[:start] + chance.choice(["", *PIECES]) + text[end:]
        buffers[root / "main.py"] = source = Source(root / "main.py", text)
        analysis.changed(source.path)
        report = analysis.check(source, MISMATCHES)
        cold = analysis_of(root, buffers=buffers).check(source, MISMATCHES)
        assert report.problems == []
        assert summary(report.findings) == summary(cold.findings), text


@pytest.mark.parametrize("line", ['self.log.info("a %s" % (b, c), f"{d[1]}")', "if a and f(b):", "x = [1, {'a': 2}]"])
def test_findings_survive_a_half_typed_line(tmp_path, line):
    expected = [finding.message for finding in findings(tmp_path, TEXT)]
    for length in range(len(line)):
        text = TEXT.replace("        self.out.info(", f"        {line[:length]}\n        self.out.info(", 1)
        assert [finding.message for finding in findings(tmp_path, text)] == expected, line[:length]


@pytest.mark.parametrize("around", ["lazy import os\n{}", "{}" + "\n" * 400 + "x = = 1\n", "{}x = = 1\n"])
def test_an_f_string_that_reuses_its_quotes_is_not_taken_for_half_typed(tmp_path, around):
    call = 'log.info("%s %s", f"{name.replace("(", "")}")\n'
    assert [finding.code for finding in findings(tmp_path, around.format(program("stdlib", call)))] == ["LF001"]


def test_editing_a_module_updates_the_open_files_that_depend_on_it(tmp_path):
    files = {
        "logs.py": "import logging\nout = logging.getLogger()",
        "main.py": "from logs import out\nout.info('{}', 1)",
    }
    project, buffers = Project(tmp_path, {**files, "other.py": ""}, git=False), {}
    analysis = analysis_of(project.root, buffers=buffers, is_live=True)
    buffers[project / "main.py"] = main = project.source("main.py")

    def codes():
        return [finding.code for finding in analysis.check(main, MISMATCHES).findings]

    def woken_by(name):
        analysis.changed(project / name)
        return analysis.take_outdated()

    assert codes() == ["LF006"]
    assert woken_by("other.py") == set()
    for addition in ("\n# out = 1", "\ndef helper():\n    return 1", "\nlevel = 10"):
        buffers[project / "logs.py"] = project.source("logs.py", files["logs.py"] + addition)
        assert woken_by("logs.py") == set()
    buffers[project / "logs.py"] = project.source("logs.py", "from loguru import logger as out")
    assert woken_by("logs.py") == {main.path}
    assert codes() == []
    del buffers[project / "logs.py"]
    assert woken_by("logs.py") == {main.path}
    assert codes() == ["LF006"]
    project.write({"patch.py": "import logging\nlogging.LogRecord.getMessage = str"})
    analysis.refresh([project.root])
    assert analysis.take_outdated() == {main.path}
    assert codes() == []

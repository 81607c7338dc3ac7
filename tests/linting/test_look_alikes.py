"""Text that only resembles a reason for silence silences nothing."""

import pytest

from tests.marked import assert_as_marked, findings, program

MAIN = program(
    "stdlib",
    """
    MESSAGE = "%s of %s"
    log.info("rows:", 1)  # LF002
    log.info("rows: {}", 1)  # LF006
    log.info(MESSAGE, 1)  # LF001
    """,
)
LOOK_ALIKES = {
    "another object's attribute": "def reset(catalog):\n    catalog.info = {}\n",
    "a comment": "# log.info = print\n# logging.LogRecord.getMessage = str\n",
    "a string": 'USAGE = "logging.setLoggerClass(Mine); log.info = print; main.MESSAGE = 1"\n',
    "an exception": "class Failure(Exception):\n    def __str__(self):\n        return self.msg.format(*self.args)\n",
    "a constant's namesake": "def reset(mail):\n    mail.MESSAGE = 1\n",
}


@pytest.mark.parametrize("look_alike", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
@pytest.mark.parametrize("where", ["main.py", "other.py"])
def test_findings_stay(tmp_path, where, look_alike):
    files = {"main.py": MAIN, "other.py": "import logging\nimport main\n"}
    files[where] += look_alike
    assert_as_marked(tmp_path, files)


@pytest.mark.parametrize(("comment", "codes"), [("", ["LF001", "LF010"]), ("  # lintfront: ignore[LF010]", ["LF001"])])
def test_one_fault_of_a_call_does_not_hide_another(tmp_path, comment, codes):
    text = program("stdlib", f'log.info("%s %s", 1, seat=2){comment}\n')
    assert sorted(finding.code for finding in findings(tmp_path, text)) == codes

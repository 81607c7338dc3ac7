import json
import subprocess

import pytest

from lintfront.linting.catalog import RULES
from lintfront.linting.ruff_names import RUFF_CODE_BY_NAME
from lintfront.linting.suppression import suppress, suppressed_at
from lintfront.text import Source
from tests.marked import assert_as_marked, findings, program
from tests.projects import RUFFS, ruff_version


def test_comments_that_silence_a_finding(tmp_path):
    body = """
        log.info("a", 1)  # lintfront: ignore[LF002]
        log.info("a", 1)  # why  # lintfront: ignore[LF001, too-many-args]
        log.info("a", 1)  # lintfront: ignore
        log.info(
            "a", 1,
        )  # lintfront: ignore[LF002]
        log.info("a", 1)  # noqa: E501, PLE1205
        log.info("a", 1)  # pylint: disable=logging-too-many-args
        # pylint: disable-next=E1205
        log.info("a", 1)
        def block():
            # pylint: disable=logging-too-many-args
            log.info("a", 1)
        log.info("a", 1)  # lintfront: ignore[LF001]  # LF002
        log.info("a", 1)  # noqa: E501  # LF002
        log.info("# lintfront: ignore[LF002]", 1)  # LF002
    """
    assert_as_marked(tmp_path, program("stdlib", body))


def test_ruffs_ignore_and_disable_comments(tmp_path):
    body = """
        log.info("a", 1)  # ruff: ignore[E501, PLE1205]
        log.info("a", 1)  # ruff:ignore[logging-too-many-args]
        log.info("a", 1)  # ruff: ignore[E501]  # LF002
        # ruff: ignore[PLE1205]
        # why
        results = [
            log.info("a", 1),
        ]
        results = [
            # ruff: ignore[PLE1205]
            log.info("a", 1),
            log.info("a", 1),  # LF002
        ]
        # ruff: ignore[PLE1205]
        if results:
            log.info("a", 1)  # LF002
        # ruff: disable[PLE1205]
        log.info("a", 1)
        # ruff: enable[PLE1205]
        log.info("a", 1)  # LF002
        def block():
            # ruff: disable[PLE1205]
            log.info("a", 1)
        log.info("a", 1)  # LF002
    """
    assert_as_marked(tmp_path, program("stdlib", body))
    assert findings(tmp_path, program("stdlib", body) + "# ruff: file-ignore[PLE1205]\n") == []


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
def test_each_of_ruffs_equivalent_rules_is_known_by_name(ruff):
    listed = json.loads(subprocess.check_output([ruff, "rule", "--all", "--output-format=json"]))
    equivalent = {code for rule in RULES for code in rule.ruff_codes}
    assert {
        each["name"]: each["code"] for each in listed if each["code"] in equivalent
    }.items() <= RUFF_CODE_BY_NAME.items()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('log.info("a", 1) \r\n', 'log.info("a", 1)  # lintfront: ignore[LF002]\r\n'),
        ('log.info("a", 1)  # lintfront: ignore[LF001]', 'log.info("a", 1)  # lintfront: ignore[LF001, LF002]'),
        ('log.info("""a\nb""", \\\n 1)', 'log.info("""a\nb""", \\\n 1)  # lintfront: ignore[LF002]'),
    ],
)
def test_inserting_our_comment(tmp_path, before, after):
    source = Source(tmp_path / "main.py", program("stdlib", "") + before)
    [finding] = findings(tmp_path, source.text)
    silenced = source.edited(suppress(source, finding).edits)
    assert silenced.text == program("stdlib", "") + after
    assert findings(tmp_path, silenced.text) == []
    assert suppressed_at(silenced, silenced.text.index("LF002"))[1].name == "too-many-args"

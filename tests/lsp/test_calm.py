"""What shows while a logging call is being typed."""

import pytest

from tests.lsp.editor import eventually
from tests.lsp.samples import LOGGER, SURPLUS

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture
def path(root):
    (root / "ruff.toml").write_text('lint.select = ["F", "PLE"]\n')
    return root / "a.py"


def history(buffer):
    """The codes of each publication of the current version."""
    return [sorted(found.code for found in sent.diagnostics) for sent in buffer.publications]


async def test_new_findings_on_the_call_wait_for_a_rest_and_then_come_together(editor, path):
    buffer = editor.open(path, LOGGER + 'logger.info("rows")\n')
    await buffer.shows()
    buffer.replace('")', '", cou)')
    await buffer.shows("F821", "LF002")
    assert history(buffer)[0] == []
    assert not any("PLE1205" in codes for codes in history(buffer))


async def test_leaving_the_call_shows_its_finding_at_once(editor, path):
    # With a finding from the start, so that no keystroke puts its check off to read the project.
    buffer = editor.open(path, LOGGER + 'logger.info("rows", 3)\nx = 1\n')
    await buffer.shows("LF002")
    buffer.replace("rows", "rows %s")
    await buffer.shows()
    buffer.replace("3)", "3, 4)")
    await eventually(lambda: buffer.publications)
    buffer.replace("= 1", "= 12")
    await buffer.shows("LF002")
    assert history(buffer)[0] == ["LF002"]


async def test_a_finding_on_screen_stays_while_its_call_is_edited_and_a_pasted_call_is_not_held(editor, path):
    buffer = editor.open(path, SURPLUS)
    await buffer.shows("LF002")
    buffer.replace("rows", "more rows")
    await buffer.shows("LF002")
    assert history(buffer)[0] == ["LF002"]
    buffer.replace("3)\n", '3)\nlogger.info("%s %s", 1)\n')
    await buffer.shows("LF001", "LF002")
    assert history(buffer)[0] == ["LF001", "LF002"]


async def test_a_mended_finding_goes_at_once_with_ruffs_duplicate(editor, path):
    buffer = editor.open(path, SURPLUS + "missing\n")
    await buffer.shows("F821", "LF002")
    buffer.replace("rows:", "rows: %s")
    await buffer.shows("F821")
    assert history(buffer) == [["F821"]]

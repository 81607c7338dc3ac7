import pytest

from tests.lsp.editor import eventually
from tests.lsp.samples import BOTH, LOGGER

pytestmark = pytest.mark.asyncio(loop_scope="session")

CALLS = LOGGER + 'logger.info("😀 %s to %d%r", order.id, count, last)\nlogger.info("only %s", one)\n'


@pytest.mark.parametrize(
    ("cursor", "lit"),
    [
        ("%s to", ["%s", "order.id"]),
        ("id, count", ["%s", "order.id"]),
        ("%r", ["%r", "last"]),
        ("count", ["%d", "count"]),
        ("info", []),
    ],
)
async def test_a_placeholder_and_its_argument_are_highlighted_together(editor, root, cursor, lit):
    assert await editor.open(root / "new.py", CALLS).highlighted(cursor) == lit


async def test_hovering_a_call_shows_its_line_and_its_logger(editor, root):
    buffer = editor.open(root / "new.py", CALLS)
    hover = await buffer.hover("only")
    assert buffer[hover.range] == 'logger.info("only %s", one)'
    assert all(words in hover.contents.value for words in ("only ", "one", "stdlib", "getLogger"))
    assert await buffer.hover("import") is None


async def test_a_message_cannot_leave_its_code_block(editor, root):
    hover = await editor.open(root / "new.py", LOGGER + 'logger.info("a\\n```\\n![x](y)")\n').hover("info")
    assert hover.contents.value.startswith("````text\n")


async def test_hovering_a_suppression_shows_the_rule(editor, root):
    text = BOTH.replace("os\n", "os  # noqa: F401\n").replace("3)", "3)  # lintfront: ignore[LF002]")
    buffer = editor.open(root / "new.py", text)
    for code, name in [("LF002", "too-many-args"), ("F401", "unused-import")]:
        hover = await buffer.hover(code)
        assert buffer[hover.range] == code
        assert name in hover.contents.value


async def test_inlay_hints_are_optional_and_only_for_calls_with_several_placeholders(start, root):
    editor = await start(root)
    buffer = editor.open(root / "new.py", CALLS)
    assert not await buffer.inlay_hints()
    editor.configure({"inlayHints": True, "logLevel": "loud"})
    await eventually(lambda: editor.messages)
    hints = await buffer.inlay_hints()
    assert [(hint.position, hint.label) for hint in hints] == [
        (buffer.range("%s").end, "order.id"),
        (buffer.range("%d").end, "count"),
        (buffer.range("%r").end, "last"),
    ]
    assert 'lintfront.logLevel must be error, warning, info or debug, not "loud"' in editor.messages[0]


async def test_inlay_hints_are_refreshed_when_an_imported_logger_changes(start, root):
    (root / "shared.py").write_text(LOGGER)
    editor = await start(root, settings={"inlayHints": True})
    buffer = editor.open(root / "new.py", 'from shared import logger\n\nlogger.info("%s to %s", 1, 2)\n')
    await buffer.shows()
    assert len(await buffer.inlay_hints()) == 2
    editor.hint_refreshes.clear()
    (root / "shared.py").write_text("from loguru import logger\n")
    await eventually(lambda: editor.hint_refreshes)
    assert not await buffer.inlay_hints()

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_formatting_touches_only_the_lines_that_change(editor, root, newline):
    buffer = editor.open(root / "new.py", 'a = ["😀",1]\nb = 2\nc=3\n'.replace("\n", newline))
    edits = await buffer.format()
    assert [(edit.range.start.line, edit.range.end.line) for edit in edits] == [(0, 0), (2, 2)]
    buffer.apply(edits)
    assert buffer.text == 'a = ["😀", 1]\nb = 2\nc = 3\n'.replace("\n", newline)


async def test_range_formatting_leaves_the_rest(editor, root):
    buffer = editor.open(root / "new.py", "a=1\nb=2\nc=3\n")
    buffer.apply(await buffer.format("b=2"))
    assert buffer.text == "a=1\nb = 2\nc=3\n"


async def test_saving_broken_code_or_a_config_changes_nothing_and_shows_no_message(editor, root):
    assert not await editor.open(root / "new.py", "a=(\n").format()
    assert not await editor.open(root / "pyproject.toml").format()
    assert not editor.messages

import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lintfront.errors import LintfrontError
from lintfront.text import LINE_END, Source, apply_edits, minimal_edits, single_edit

PATH = Path("a.py")
TEXTS = st.text("ab\r\n\f\u2028😀", max_size=12)


@given(TEXTS, TEXTS)
def test_edits_lead_to_the_new_text_and_never_split_a_crlf(old, new):
    for edits in ([single_edit(old, new)], minimal_edits(old, new)):
        assert apply_edits(old, edits) == new
        assert not any(offset and old[offset - 1 : offset + 1] == "\r\n" for edit in edits for offset in edit.span)


def test_only_cr_and_lf_end_lines():
    source = Source(PATH, "a\fb\u2028c\rd\r\ne\n")
    assert [source.line(row) for row in range(4)] == ["a\fb\u2028c", "d", "e", ""]
    assert source.position(source.text.index("e")) == (2, 0)
    assert source.offset(1, 99) == source.text.index("d") + 1


@pytest.mark.parametrize(
    "data", [b"\xef\xbb\xbfx = '\xc3\xa9'\r\n", b"# coding: latin-1\rx = '\xe9'", b"x = '\xc3\xa9'"]
)
def test_a_file_is_saved_as_it_was_read(data):
    source = Source.decode(PATH, data)
    assert "x = 'é'" in source.text
    assert not source.text.startswith("\ufeff")
    assert source.encode() == data


def test_an_undecodable_file_is_named():
    with pytest.raises(LintfrontError, match=r"cannot decode a\.py"):
        Source.decode(PATH, "x = 1".encode("utf-16"))


@given(TEXTS, TEXTS)
def test_an_edited_source_knows_its_lines(old, new):
    source = Source(PATH, old)
    assert [source.line(row) for row in range(len(source.line_starts))] == LINE_END.split(old)

    assert source.edited([single_edit(old, new)]).line_starts == Source(PATH, new).line_starts


def test_a_pipe_and_a_huge_file_are_refused_unread(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    (tmp_path / "huge.py").touch()
    os.truncate(tmp_path / "huge.py", 1 << 30)

    with pytest.raises(LintfrontError, match="not a regular file"):
        Source.read(tmp_path / "pipe.py")
    with pytest.raises(LintfrontError, match="larger than 20 MB"):
        Source.read(tmp_path / "huge.py")

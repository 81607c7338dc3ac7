import random
from pathlib import Path

import pytest
from lsprotocol import types

from lintfront.lsp.documents import Document, Encoding
from lintfront.text import Span
from tests.lsp.buffers import AWKWARD, offset_of, offsets, position_of


def opened(text, encoding=Encoding.UTF16):
    return Document.opened(types.TextDocumentItem("file:///a.py", "python", 0, text), Path("/a.py"), encoding)


def change(start, end, text):
    where = types.Range(types.Position(*start), types.Position(*end))
    return types.TextDocumentContentChangePartial(range=where, text=text)


def awkward_text(rng, longest):
    return "".join(rng.choices(AWKWARD, k=rng.randint(0, longest)))


@pytest.mark.parametrize("encoding", Encoding)
def test_every_offset_has_the_specified_position_and_comes_back(encoding):
    rng = random.Random(1)
    for _ in range(100):
        text = awkward_text(rng, 20)
        document = opened(text, encoding)
        for offset in offsets(text):
            position = document.position(offset)
            assert (position.line, position.character) == position_of(text, offset, encoding)
            assert document.offset(position) == offset


@pytest.mark.parametrize("encoding", Encoding)
def test_batches_of_changes_at_any_positions_give_the_editors_text(encoding):
    rng = random.Random(2)
    for _ in range(1000):
        text = "\ufeff" * (rng.random() < 0.2) + awkward_text(rng, 30)
        document, changes = opened(text, encoding), []
        for _ in range(rng.randint(1, 5)):
            start, end = sorted((rng.randrange(8), rng.randrange(12)) for _ in "ab")
            new = awkward_text(rng, 3)
            text = text[: offset_of(text, *start, encoding)] + new + text[offset_of(text, *end, encoding) :]
            changes.append(change(start, end, new))
        assert document.changed(changes, 1).buffer.text == text


@pytest.mark.parametrize("separator", ["\f", "\v", "\x1c", "\x85", "\u2028", "\u2029"])
def test_only_cr_and_lf_end_a_line(separator):
    document = opened(f"a{separator}b\nc\n").changed([change((1, 0), (1, 1), "x")], 1)
    assert document.source.text == f"a{separator}b\nx\n"


def test_a_column_past_the_end_means_the_end_of_that_line():
    assert opened("é\r\nb").changed([change((0, 99), (0, 99), "!")], 1).source.text == "é!\r\nb"


def test_a_whole_text_replaces_the_changes_before_it():
    whole = types.TextDocumentContentChangeWholeDocument("new\n")
    changes = [change((0, 0), (0, 0), "x"), whole, change((0, 3), (0, 3), "er")]
    assert opened("old\n").changed(changes, 1).source.text == "newer\n"


@pytest.mark.parametrize(("encoding", "columns"), [(Encoding.UTF8, 3), (Encoding.UTF16, 1), (Encoding.UTF32, 1)])
def test_a_bom_left_in_the_buffer_counts_in_positions_but_is_not_analysed(encoding, columns):
    document = opened("\ufeffab\ncd", encoding)
    assert document.source.text == "ab\ncd"
    assert document.range(Span(1, 4)) == types.Range(types.Position(0, columns + 1), types.Position(1, 1))
    assert document.offset(types.Position(0, 0)) == document.offset(types.Position(0, columns)) == 0


def test_half_a_surrogate_pair_keeps_its_width():
    document = opened("\ud83dx").changed([change((0, 1), (0, 2), "y")], 1)
    assert document.source.encode() == "\ufffdy".encode()

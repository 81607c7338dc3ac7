import ast
import json
from pathlib import Path

import pytest

from lintfront.errors import LintfrontError
from lintfront.magics import without_magics
from lintfront.text import Position, Source
from tests.notebooks import markdown, notebook

PATH = Path("/work/a.ipynb")


def read(text):
    return Source.decode(PATH, text.encode())


def test_the_python_cells_are_one_text_with_a_map():
    source = read(notebook(markdown("# Title"), "a = 1\n", markdown("b"), "", "if a:\n    b = 2"))
    offset = source.text.index("b = 2")

    assert [(cell.number, source[cell.span]) for cell in source.cells] == [
        (2, "a = 1\n"),
        (4, ""),
        (5, "if a:\n    b = 2"),
    ]
    assert (source.cell_at(offset).number, source.cell_position(offset)) == (5, Position(1, 4))
    assert source.cell_offset(5, 1, 4) == offset
    assert source.cell_offset(2, 9, 0) == len("a = 1\n")


@pytest.mark.parametrize(
    "layout",
    [{"indent": 1, "ensure_ascii": False}, {"indent": "\t"}, {"separators": (",", ":")}, {"indent": None}],
    ids=["jupyter", "tabs", "compact", "one line"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_change_keeps_every_other_byte(layout, newline):
    def saved(*cells):
        text = notebook(markdown('"source": ["é"]'), *cells, **layout)
        return ("\ufeff" + text.replace("\n", newline).replace("1.5", "1.50")).encode()

    source = Source.decode(PATH, saved("a = 1\nb = 'é'\n", "c = 3", "gone"))
    changed = source.with_text(source.text.replace("a = 1", "a = 'ü'\nz = 0").replace("gone", ""))

    assert source.encode() == saved("a = 1\nb = 'é'\n", "c = 3", "gone")
    assert changed.encode() == saved("a = 'ü'\nz = 0\nb = 'é'\n", "c = 3", "")


def test_a_source_that_is_one_string_stays_one():
    source = read('{"cells": [{"source": "a\\nb", "cell_type": "code"}]}')

    assert source.with_text("a\nc").saved_text == '{"cells": [{"source": "a\\nc", "cell_type": "code"}]}'


def test_an_editors_cells_need_no_json():
    source = Source.of_cells(PATH, ["a = 1", "b = 2\n"])

    assert [cell["source"] for cell in json.loads(source.saved_text)["cells"]] == ["a = 1", "b = 2\n"]
    assert source.with_saved_text(source.saved_text) == source


def test_an_edit_across_cells_is_refused():
    with pytest.raises(LintfrontError, match="join or split"):
        read(notebook("a", "b")).with_text("a\nb").encode()


def test_another_language_has_no_cells():
    assert read(notebook("x <- 1", language="R")).cells == []


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"worksheets": []}', '{"cells": [{"cell_type": "code", "source": [1]}]}', "[" * 100_000]
)
def test_a_broken_notebook_is_named(text):
    with pytest.raises(LintfrontError, match=r"a\.ipynb is not a valid notebook"):
        read(text)


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%matplotlib inline\nf()", "_\nf()"),
        ("if a:\n    !echo it's (\nf()", "if a:\n    _\nf()"),
        ("a, b = !ls\nf()", "a, b = _\nf()"),
        ("!pip install \\\n  numpy\nf()", "_\nf()"),
        ("pip install numpy\nf.g??\n?f", "_\n_\n_"),
        ("%%time\nf()", "_\nf()"),
        ("# note\n%%bash\nf()", ""),
        ('f("%s"\n  % a)\nb = (a\n!= 1)', 'f("%s" % a)\nb = a != 1'),
        ('s = """\n%d\n!"""  # why?\na = b if c else d\nimport x', "s = '\\n%d\\n!'\na = b if c else d\nimport x"),
    ],
)
def test_magics_are_blanked_and_python_is_not(cell, python):
    blanked = without_magics(cell)

    assert ast.dump(ast.parse(blanked)) == ast.dump(ast.parse(python))
    assert [len(line) for line in blanked.split("\n")] == [len(line) for line in cell.split("\n")]

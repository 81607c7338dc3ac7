import random
from pathlib import Path

import pytest

from lintfront.config_editing.glob_list import GlobList
from lintfront.text import Source

ROOT = Path("/project")
GROUPS = """\
# Still to do
exclude = [
    # first
    "a",  # slow
    'b',

    # second,
    # on two lines
    "c",

    # third
    # "off",
    "d"
]
"""


def listed(text, *key):
    return GlobList(Source(ROOT / "ruff.toml", text), key or ("exclude",), ROOT)


def without(text, patterns, *key):
    edited = listed(text, *key)
    for pattern in patterns:
        edited = edited.replacing(pattern, [])
    return edited.source.text


@pytest.mark.parametrize(
    ("patterns", "gone"),
    [
        ("a", '    "a",  # slow\n'),
        ("b", "    'b',\n"),
        ("ab", "    # first\n    \"a\",  # slow\n    'b',\n\n"),
        ("ba", "    # first\n    \"a\",  # slow\n    'b',\n\n"),
        ("c", '    # second,\n    # on two lines\n    "c",\n\n'),
        ("d", '    "d"\n'),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_removal_takes_only_the_comments_that_belong_to_it(patterns, gone, newline):
    assert without(GROUPS.replace("\n", newline), patterns) == GROUPS.replace(gone, "").replace("\n", newline)


@pytest.mark.parametrize(
    ("before", "patterns", "after"),
    [
        ('["a", "b", "c"]', "a", '["b", "c"]'),
        ('["a", "b", "c"]', "b", '["a", "c"]'),
        ('["a", "b", "c"]', "c", '["a", "b"]'),
        ('[ "a" ]', "a", "[]"),
        ('[\n  # all\n  "a",\n  "b",\n]', "ab", "[]"),
        ('[\n  "a", "b",\n  "c",\n]', "b", '[\n  "a",\n  "c",\n]'),
        ('[ "a"\n, "b"\n]', "b", '[ "a"\n]'),
        ('["\\u0061", """b"""]', "a", '["""b"""]'),
        ('[  # why\n  "a",\n]', "a", "[  # why\n]"),
    ],
)
def test_removal_in_other_layouts(before, patterns, after):
    assert without(f"exclude = {before}\n", patterns) == f"exclude = {after}\n"


def test_edits_of_any_layout_leave_the_right_values():
    chance = random.Random(6)
    gaps = ["", " ", "\n", "\n  ", "\n\n  ", "  # note\n  ", "\n  # heading, [x]\n  ", '\n  # "off",\n  ']
    for _ in range(300):
        expected = [f"p{number}" for number in range(chance.randint(1, 5))]
        items = ",".join(f'{chance.choice(gaps)}"{each}"{chance.choice(gaps + [""] * 20)}' for each in expected)
        edited = listed(f"exclude = [{items}{chance.choice(['', ','])}{chance.choice(gaps)}]\nnext = 1\n")
        for pattern in chance.sample(expected, len(expected)):
            others = [f"{pattern}/{number}" for number in range(chance.choice([0, 0, 1, 3]))]
            edited, index = edited.replacing(pattern, others), expected.index(pattern)
            expected[index : index + 1] = others
            assert edited.patterns == expected
        assert edited.source.text.endswith("]\nnext = 1\n")


def test_finds_the_list_among_look_alikes():
    others = '# exclude = ["a"]\nnote = \'\'\'\nexclude = ["a"]\n\'\'\'\nsrc = ["a"]\n[lint]\nexclude = ["a"]\n'
    text = others + '[format]\nexclude = ["a"]\n'
    assert without(text, "a", "format", "exclude") == others + "[format]\nexclude = []\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[\n\t"a",  # why\n]', '[\n\t"x",  # why\n\t"y",\n]'),
        ("[\n  'a'\n]", "[\n  'x',\n  'y'\n]"),
        ('["a", "b"]', '["x", "y", "b"]'),
    ],
)
def test_replacement_keeps_the_style(before, after):
    assert listed(f"exclude = {before}\n").replacing("a", ["x", "y"]).source.text == f"exclude = {after}\n"


def test_keys_of_a_table():
    key = ("lint", "per-file-ignores")
    text = '[lint.per-file-ignores]\n"t/*" = ["S101"]\n# Old code\n"a/**" = [\n  "ALL",\n]\n\n[format]\n'
    assert without(text, ["a/**"], *key) == '[lint.per-file-ignores]\n"t/*" = ["S101"]\n\n[format]\n'
    inline = 'lint.per-file-ignores = { "a" = ["ALL"], b = ["E"] }\n'
    assert without(inline, "a", *key) == 'lint.per-file-ignores = { b = ["E"] }\n'
    assert without(inline, "b", *key) == 'lint.per-file-ignores = { "a" = ["ALL"] }\n'
    split = listed('[lint.per-file-ignores]\n"a" = ["ALL"]', *key).replacing("a", ["x", "y"])
    assert split.source.text == '[lint.per-file-ignores]\n"x" = ["ALL"]\n"y" = ["ALL"]'


@pytest.mark.parametrize(
    ("pattern", "rest"),
    [
        ("old/**", ["old/[[]x[]].py", "old/deep/test_c.py", "old/other/**"]),
        ("old/", ["old/[[]x[]].py", "old/deep/test_c.py", "old/other/"]),
        ("test_*.py", ["old/deep/test_c.py", "old/other/test_d.py", "./test_top.py"]),
    ],
)
def test_narrowing_lists_the_rest_in_few_entries(pattern, rest):
    names = ["old/[x].py", "old/deep/test_b.py", "old/deep/test_c.py", "old/other/test_d.py", "test_top.py"]
    edited = listed(f'exclude = ["{pattern}"]').without([ROOT / names[1]], [ROOT / name for name in names])
    assert edited.patterns == rest

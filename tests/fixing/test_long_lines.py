import ast
import random
from pathlib import Path

import pytest

from lintfront.fixing.long_lines import split_long_lines
from lintfront.text import Source
from lintfront.tools.ruff import Ruff, RuffCommand
from lintfront.tools.ruff_arguments import Job, RuffArguments
from tests.projects import RUFF

LONG_LINES = RuffCommand(
    Ruff(RUFF, "installed"),
    RuffArguments(Job.LINT, (("--isolated", None), ("--select", "E501"), ("--line-length", "50"))),
    Path(__file__).parent,
)
WORDS = "one two three four five six seven eight nine ten eleven twelve"


def split(text):
    source = Source(Path(__file__).with_name("sample.py"), text)
    return split_long_lines(source, LONG_LINES.check(source)).text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f'x = "{WORDS}"\n',
            'x = (\n    "one two three four five six seven eight "\n    "nine ten eleven twelve"\n)\n',
        ),
        (
            f"f(\n    '{WORDS}',\n)\n",
            "f(\n    'one two three four five six seven eight '\n    'nine ten eleven twelve',\n)\n",
        ),
        (
            'f(\n    f"one two three four five six {seven + 1!r:>{w}} eight nine",\n    2,\n)\n',
            'f(\n    "one two three four five six "\n    f"{seven + 1!r:>{w}} eight nine",\n    2,\n)\n',
        ),
        (
            'f(\n    "The order is unknown, so nothing was shipped to anyone."\n)\n',
            'f(\n    "The order is unknown, "\n    "so nothing was shipped to anyone."\n)\n',
        ),
        (
            f'x = [\n    rb"{WORDS}",\n]\n',
            'x = [\n    (\n        rb"one two three four five six seven "\n'
            '        rb"eight nine ten eleven twelve"\n    ),\n]\n',
        ),
        (
            f'x = f"""\n  {{a}} {WORDS}\n"""\n',
            'x = f"""\n  {a} one two three four five six seven eight \\\nnine ten eleven twelve\n"""\n',
        ),
        (
            f"if x:\n    # - {WORDS}\n    pass\n",
            "if x:\n    # - one two three four five six seven eight\n    #   nine ten eleven twelve\n    pass\n",
        ),
        (
            f"# {WORDS}\n# and so on.\n",
            "# one two three four five six seven eight nine ten\n# eleven twelve and so on.\n",
        ),
        (
            f'f("{WORDS}")\n',
            'f(\n    "one two three four five six seven eight "\n    "nine ten eleven twelve"\n)\n',
        ),
        (
            "total = price * count  # before taxes, after discounts\n",
            "# before taxes, after discounts\ntotal = price * count\n",
        ),
        (
            "total = (\n    1\n)  # before all of the taxes and after any discount\n",
            "# before all of the taxes and after any discount\ntotal = (\n    1\n)\n",
        ),
        (
            "# one two three four five six seven eight nine of type: int\n",
            "# one two three four five six seven eight nine\n# of type: int\n",
        ),
        ("# " + "这是一个很长的注释，" * 3 + "\n", "# " + "这是一个很长的注释，" * 2 + "\n# 这是一个很长的注释，\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_breaks(before, after, newline):
    assert split(before.replace("\n", newline)) == after.replace("\n", newline)


@pytest.mark.parametrize(
    "text",
    [
        f'x = r"""\n{WORDS}\n"""\n',
        f'x: "{WORDS.replace(" ", " | ")}" = 1\n',
        f'match x:\n    case "{WORDS}":\n        pass\n',
        f'x = "{WORDS}"  # type: ignore[assignment]\n',
        f"x = 1  # {WORDS}  # pylint: disable=invalid-name\n",
        f"x = 1  # lintfront: ignore[LF002] {WORDS}\n",
        f'# fmt: off\nx = "{WORDS}"\n# fmt: on\n',
        f"# /// script\n# description = {WORDS}\n# ///\n",
        f'# pylint: disable-next=invalid-name\nx = "{WORDS}"\n',
        f"# {WORDS}\n# coding: ascii\n",
        "# result = compute(one, two, three, four, five, six, seven)\n",
        "# | one | two | three | four | five | six | seven | eight |\n",
        f'x = """\n"""  # {WORDS}\n',
        f"x = 1 + \\\n    2  # {WORDS}\n",
    ],
)
def test_leaves_alone(text):
    assert LONG_LINES.check(Source(Path(__file__), text))
    assert split(text) == text


def test_a_url_stays_whole():
    url = "https://example.org/a,b;c/" + "d" * 40
    lines = split(f'x = "see {url} and then tell us"\n# see {url} and then tell us\n').splitlines()
    assert lines[2:] == [f'    "{url} "', '    "and then tell us"', ")", "# see", f"# {url}", "# and then tell us"]


def test_values_survive():
    chance = random.Random(6)
    atoms = ["word", "longer-word", " ", " ", ", ", "\\n", "\\\\", "\\x41", "\\N{EM DASH}", "\\'", "é", "漢", "%s", "#"]
    fields = ["{{", "}}", "{a}", "{a = }", "{a + 1:>{b}}", "{(a, b)!r}"]
    places = ["x = {}", "f(\n    {},\n)", "f(key={})", "x = {{1: {}}}", "x = {}.strip()", "assert x, {} % y"]
    statements = []
    for _ in range(300):
        prefix, quote = chance.choice(["", "f", "r", "rf", "b", "u"]), chance.choice(["'", '"', '"""'])
        usable = [each for each in atoms if (each.isascii() or prefix != "b") and ("N{" not in each or prefix in "fu")]
        usable += ["\n"] * (len(quote) == 3)
        body = "".join(chance.choices(usable + fields * ("f" in prefix), k=chance.randint(15, 60)))
        literal = f"{prefix}{quote}{body}{quote}"
        statements.append(chance.choice(places).format(chance.choice([literal, f"{literal} {literal}"])))
    before = "\n".join(statements) + "\n"
    after = split(before)
    assert after.count("\n") > before.count("\n") + 300
    assert ast.dump(ast.parse(after)) == ast.dump(ast.parse(before))


def documented(body):
    return f'def f():\n    """Sum.\n\n{body}\n    """\n'


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"    {WORDS}", "    one two three four five six seven eight nine\n    ten eleven twelve"),
        (f"    - {WORDS}", "    - one two three four five six seven eight nine\n      ten eleven twelve"),
        (
            f"    :param a: {WORDS}",
            "    :param a: one two three four five six seven\n        eight nine ten eleven twelve",
        ),
        (
            f"    Args:\n        a (int): {WORDS}",
            "    Args:\n        a (int): one two three four five six seven\n            eight nine ten eleven twelve",
        ),
    ],
)
def test_the_prose_of_a_docstring_is_wrapped(before, after):
    assert split(documented(before)) == documented(after)


@pytest.mark.parametrize(
    "text",
    [
        documented(f"    >>> f()\n    {WORDS}"),
        documented(f"    Like this::\n\n        {WORDS}"),
        documented(f"    Usage:\n        {WORDS}"),
        documented(f"    ```\n\n    {WORDS}\n    ```"),
        documented(f"    one   | {WORDS} | two"),
        documented(f"    {WORDS}") + "parse(f.__doc__)\n",
        f'def f():\n    "{WORDS}"\n',
    ],
)
def test_a_docstring_stays_where_its_layout_means_something(text):
    assert split(text) == text

"""Where ruff doesn't format, a fix keeps to the project's line length."""

import ast
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lintfront.fixing.layout import LineLimit, wrap_calls
from lintfront.text import Source, Span
from tests.projects import Project

HOOK = "repos:\n- {repo: local, hooks: [{id: flake8, entry: flake8, args: [--max-line-length=50]}]}\n"


def wrapped(text, columns, **options):
    start = text.index("(") + 1
    return wrap_calls(Source(Path("/a.py"), text), [Span(start, text.rindex(")"))], LineLimit(columns, **options)).text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('log.info("from %s to %s", first, second_place)', 'log.info("from %s to %s", first,\n         second_place)'),
        (
            'log.info(\n  "from %s to %s and so on", first, second)  # why',
            'log.info(\n  "from %s to %s and so on", first,\n  second)  # why',
        ),
        (
            'self.some_logger.info("from %s over to %s", first, second)',
            'self.some_logger.info(\n    "from %s over to %s", first, second)',
        ),
        (
            'log.info("this message is much too long for any line: %s", first)',
            'log.info("this message is much too "\n         "long for any line: %s", first)',
        ),
        ('log.info("from %s to %s", first, second_place)  # noqa: E501', None),
    ],
)
def test_the_calls_own_wrapping_is_kept_where_it_can_be(before, after):
    assert wrapped(before, 40) == (after or before)


@pytest.mark.parametrize(
    ("columns", "inside"), [(40, '"from %s to %s", first, second'), (30, '"from %s to %s",\n    first,\n    second,')]
)
def test_as_black_would(columns, inside):
    assert (
        wrapped('logger.info("from %s to %s", first, second)', columns, is_black=True)
        == f"logger.info(\n    {inside}\n)"
    )


ARGUMENTS = [
    '"some words, and then %s more of them"',
    '"a" "b"',
    "name",
    "*rest",
    "f(a,\n  b)",
    '"""x\n y"""',
    "(a + b)",
]
GAPS = [", ", ",", ",\n    ", ",  # why (not)\n ", " ,\r\n\t"]


@given(
    st.lists(st.tuples(st.sampled_from(ARGUMENTS), st.sampled_from(GAPS)), min_size=1, max_size=5),
    st.sampled_from(["log.info({})\n", "if x:\n\tlog.info(\n\t\t{}\n\t); y = 1\n", "while log.info({}):\n  pass\n"]),
    st.integers(20, 60),
    st.booleans(),
    st.booleans(),
)
def test_only_the_layout_changes(arguments, statement, columns, is_black, ends_in_comma):
    listed = "".join(word for pair in arguments for word in pair)
    text = statement.format(listed if ends_in_comma else listed.removesuffix(arguments[-1][1]))
    result = wrapped(text, columns, is_black=is_black)
    assert ast.dump(ast.parse(result)) == ast.dump(ast.parse(text))
    assert result.count("# why") == text.count("# why")


@pytest.mark.parametrize(
    "config",
    [
        {"tox.ini": "[flake8]\nmax-line-length = 50\n"},
        {".pre-commit-config.yaml": HOOK},
        {"pyproject.toml": "[tool.black]\nline-length = 50\n"},
        {"ruff.toml": 'line-length = 50\nexclude = ["a.py"]\n'},
    ],
)
def test_whose_line_length(tmp_path, config):
    text = """\
        import logging
        logging.info("these rows were there:", 1, 2, 3, 4)
    """
    project = Project(tmp_path, {"a.py": dedent(text), **config})
    assert project.findings("--fix", "--unsafe-fixes") == []
    assert max(map(len, project.read("a.py").splitlines())) <= 50

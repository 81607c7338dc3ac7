import re

import pytest

from lintfront.workspace.rules import RULES
from tests.projects import Project


@pytest.fixture
def run(tmp_path):
    return Project(tmp_path, git=False).run


@pytest.mark.parametrize("word", ["LF002", "lf002", "too-many-args"])
def test_by_code_or_name(run, word):
    assert run("rule", word).stdout.startswith("# too-many-args (LF002)\n\n")


def test_the_list_has_a_line_for_each_rule(run):
    assert [line.split()[:2] for line in run("rule").stdout.splitlines()] == [[each.code, each.name] for each in RULES]


def test_an_unknown_rule(run):
    result = run("rule", "to-many-args")

    assert result.exit_code == 2
    assert "Did you mean `too-many-args`?" in result.stderr


def test_version(run):
    assert re.fullmatch(r"lintfront \d+\.\d+\.\d+\n", run("--version").stdout)

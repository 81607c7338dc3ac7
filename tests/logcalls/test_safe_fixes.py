"""A fix that the JSON marks as safe cures its call alone, and is one that `--fix` applies."""

import json
import random

import pytest

from tests.marked import HEADERS, logged
from tests.projects import Project

PRELUDE = """\
crate = "5% {c}"
dock, pair, extra, error = 4, (1, 2), {"k": 1}, OSError(crate)
"""
METHODS = ["info"] * 8 + ["Info", "exception"]
WORDS = [
    "rows:",
    "at",
    "100%",
    "% of",
    "%s",
    "%s",
    "%d",
    "%(k)s",
    "{}",
    "{}",
    "{dock}",
    "{error}",
    "{crate}",
    "50% done",
]
VALUES = ["crate", "dock", "dock", "pair", "(dock, crate)", "extra", "error", '" and %s"', '"blue"']
KEYWORDS = [""] * 6 + ["flush=True", "Extra={'name': 1}", "excinfo=True", "flush=True, seat=1"]


def random_call(dice):
    message = dice.choice(["", "", "f"]) + '"' + " ".join(dice.choices(WORDS, k=dice.randint(1, 3))) + '"'
    message += dice.choice([""] * 8 + [" + dock", " + error + dock", " % dock"])
    arguments = [message, *dice.choices(VALUES, k=dice.randint(0, 2)), dice.choice(KEYWORDS)]
    return f"log.{dice.choice(METHODS)}({', '.join(filter(None, arguments))})"


def applied(line, edits):
    for edit in reversed(edits):
        line = line[: edit["location"]["column"] - 1] + edit["content"] + line[edit["end_location"]["column"] - 1 :]
    return line


@pytest.mark.parametrize("dialect", ["stdlib", "loguru"])
def test_a_safe_fix_cures_its_call_and_is_applied(tmp_path, dialect):
    dice, head = random.Random(dialect), HEADERS[dialect] + PRELUDE
    calls = [random_call(dice) for _ in range(400)]
    calls = [call for call in calls if 'f"' not in call or "{}" not in call]
    repo = Project(tmp_path, {"a.py": head + "\n".join(calls) + "\n"}, git=False)

    def check(*options):
        return json.loads(repo.run("check", "--no-ruff", "--select=LF0", "--output-format=json", *options).stdout)

    fixes = [(each["location"]["row"] - 1, each["fix"]) for each in check() if each["fix"]]
    lines = repo.read("a.py").splitlines()
    cured = {row: applied(lines[row], fix["edits"]) for row, fix in fixes if fix["applicability"] == "safe"}
    assert len(cured) >= 10
    for call in cured.values():
        assert len(logged(head + call)) == 1, call

    left = {each["location"]["row"] - 1 for each in check("--fix")}
    assert repo.read("a.py").splitlines() == [cured.get(row, line) for row, line in enumerate(lines)]
    assert left.isdisjoint(cured)

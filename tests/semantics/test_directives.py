import json
import random
import subprocess
from pathlib import Path

import pytest

from lintfront.semantics.source.directives import Reach, directives, file_directives
from lintfront.text import Source
from tests.marked import findings
from tests.projects import RUFF

CALL = 'logging.info("a", 1)'
LISTS = ["PLE1205", "E501", "E501, PLE1205", "PLE1205,E501", "E501 PLE1205", ",PLE1205", "E501PLE1205", "PLE12", ""]
ENDINGS = ["", "", "", " ", " why", ",", "x", "-x", ".", " E1x", " Ex", "#"]


def random_comment(pick):
    def gap():
        return pick(["", " ", " ", " ", "\t", "  "])

    def directive():
        listed = pick(["", f"{gap()}:{gap()}{pick(LISTS)}", f": {pick(LISTS)}"])
        noqa = pick(["noqa", "noqa", "NOQA", "NoQa"]) + listed + pick(ENDINGS)
        names = pick([*LISTS, "PLE1205", "logging-too-many-args", "PLE1205 ,"])
        newer = (
            f"{pick(['ignore', 'ignore', 'file-ignore', 'disable', 'enable'])}{gap()}[{gap()}{names}]{pick(ENDINGS)}"
        )
        tool = f"{pick(['ruff', 'ruff', 'flake8', 'RUFF'])}{gap()}:{gap()}"
        return f"#{gap()}{pick([noqa, noqa, tool + noqa, tool + newer, f'ruff: {newer}', 'type: ignore', 'why'])}"

    return "  ".join(directive() for _ in range(pick([1, 1, 1, 2])))


def random_file(pick):
    lines, indent = ["import logging"], ""
    for _ in range(4):
        if pick([0, 0, 1]):
            lines += [f"{indent}if logging:", f"{indent}    pass"]
            indent += "    "
        comment = pick([random_comment(pick)] * 3 + ["# ruff: disable[PLE1205]", "# ruff: enable[PLE1205]"])
        forms = [[comment, CALL], [comment, CALL], [f"{CALL}  {comment}"], [f"{comment!r}, {CALL}"]]
        lines += [indent + line for line in pick(forms)]
        indent = indent[: pick([0, 4, 99])]
    return pick(["\n", "\r\n"]).join([*lines, CALL, ""])


def test_comments_silence_our_rule_exactly_where_they_silence_ruffs(tmp_path):
    pick = random.Random(1).choice
    texts = {tmp_path / f"m{number}.py": random_file(pick) for number in range(300)}
    for path, text in texts.items():
        path.write_bytes(text.encode())
    # A rule's name counts only in preview.
    command = [
        RUFF,
        "check",
        "--isolated",
        "--preview",
        "--no-cache",
        "--select=PLE1205",
        "--output-format=json",
        tmp_path,
    ]
    reported = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    for path, text in texts.items():
        source = Source(path, text)
        ruffs = {each["location"]["row"] - 1 for each in reported if each["filename"] == str(path)}
        is_pending = any(each.silences_file for each in file_directives(source))
        ours = set() if is_pending else {source.position(each.span.start).row for each in findings(tmp_path, text)}
        assert ours == ruffs, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import a  # isort:skip", [("isort", "skip", Reach.LINE, None)]),
        ("# ruff: isort: off", [("isort", "off", Reach.FROM_HERE, None)]),
        ("import a  # isort: skip_file", [("isort", "skip_file", Reach.FILE, None)]),
        ("  # fmt: on", [("fmt", "on", Reach.UP_TO_HERE, None)]),
        ("a  # why, pylint: disable=a-b, C1", [("pylint", "disable", Reach.LINE, ("a-b", "C1"))]),
        ("# pylint: disable-next=C1", [("pylint", "disable-next", Reach.NEXT, ("C1",))]),
        (
            "a  # type: ignore[misc]  # nosec",
            [("type", "ignore", Reach.LINE, ("misc",)), ("nosec", "", Reach.LINE, None)],
        ),
        ("a  # pragma: no cover", [("pragma", "no cover", Reach.LINE, None)]),
        ("# pyre-fixme[6]", [("pyre", "fixme", Reach.NEXT, None)]),
        ("#!/bin/python\n#SBATCH -N 1", [("shebang", "", Reach.FILE, None), ("scheduler", "SBATCH", Reach.FILE, None)]),
        ("#$ -cwd", [("scheduler", "$", Reach.FILE, None)]),
        ("# coding: latin-1", [("coding", "", Reach.FILE, None)]),
        ("a  # lintfront: ignore[]", [("lintfront", "ignore", Reach.LINE, ())]),
        ("# SBATCH -N 1\n#TODO later\n# coding: latin-1\n# Note: this\n'# noqa'", []),
    ],
)
def test_other_tools_directives(text, expected):
    found = directives(Source(Path("/a.py"), text))
    assert [(each.tool, each.verb, each.reach, each.names) for each in found] == expected

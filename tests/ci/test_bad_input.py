"""However a config nests or repeats, it is read or refused, and the rest of CI still counts."""

import pytest

from tests.ci.reading import WORKFLOW, Reading, workflow

OTHER = ".github/workflows/odd.yml"
GITLAB = ".gitlab-ci.yml"


def levels(template, count=9, times=9, between=", "):
    """Each level holds the one before it several times."""
    text, item = template.split("|")
    return "".join(
        text.replace("#", str(n)).replace("@", between.join([item.replace("#", str(n - 1))] * times)) + "\n"
        for n in range(1, count + 1)
    )


def running(command, name, text):
    return {OTHER: workflow(command)[WORKFLOW], name: text}


AXES = "{" + ", ".join(f"{name}: [a, b, c, d, e, f]" for name in "stuvwxyz") + "}"
CONFIGS = {
    "aliases": {OTHER: "on: push\na0: &a0 x\n" + levels("a#: &a# [@]|*a#") + "env: {A: *a9}"},
    "merges": {GITLAB: "a0: &a0 {x: y}\n" + levels("a#: &a# {<<: [@]}|*a#")},
    "size": {GITLAB: "a: b\n" * 500_000},
    "workflows": {OTHER: f"on: push\njobs: {{a: {{strategy: {{matrix: {AXES}}}, uses: ./{OTHER}}}}}"},
    "actions": {
        OTHER: "on: push\njobs: {a: {steps: [uses: ./a]}}",
        "a/action.yml": "runs:\n  steps:\n" + "  - uses: ./a\n" * 99,
    },
    "expressions": {OTHER: "on: push\njobs: {a: {if: '" + "!(" * 9000 + "a" + ")" * 9000 + "'}}"},
    "matrix": {GITLAB: f"a: {{script: x, parallel: {{matrix: [{AXES}]}}}}"},
    "references": {GITLAB: levels(".a#: [@]|!reference [.a#]", 2, 999) + "a: {script: !reference [.a2]}"},
    "make variables": running("make", "Makefile", levels("A# = @|$(A#)", between="") + "a:\n\t$(A9)"),
    "make includes": running("make", "Makefile", "include" + " Makefile" * 99),
    "make calls": running("make", "Makefile", "a:\n" + "".join(f"\t$(MAKE) A=$(A){n}\n" for n in range(9))),
    "tox": running("tox", "tox.ini", levels("[a#]\nb = @|{[a#]b}", 6, 99, "\n ") + "[testenv]\ncommands = {[a6]b}"),
    "just": running(
        "just a9", "justfile", "".join(f"a{n} x: {''.join(f'(a{n - 1} x{m})' for m in range(99))}\n" for n in range(10))
    ),
    "nox": running("nox", "noxfile.py", levels("a# = [@]|*a#") + "@nox.session\ndef a(s):\n    s.run(*a9)"),
    "poe": running("poe a9", "poe_tasks.toml", "[tasks]\na0 = 'x'\n" + levels("a# = [@]|'a#'")),
    "hatch": running("hatch run a9", "pyproject.toml", "[tool.hatch.envs.default.scripts]\n" + levels("a# = [@]|'a#'")),
    "toml": running("uv sync", "pyproject.toml", "ruff = " + "[" * 9000 + "]" * 9000),
    "toml keys": running("uv sync", "pyproject.toml", "ruff" + ".a" * 90_000 + " = 1"),
    "json": {OTHER: "on: push\njobs: {a: {if: \"fromJSON('" + "[" * 90_000 + "')\"}}"},
    "requirements": {
        **running("pip install -r 9.txt", "0.txt", ""),
        **{f"{n}.txt": f"-r {n - 1}.txt\n" * 99 for n in range(1, 10)},
    },
}


@pytest.mark.parametrize("name", CONFIGS)
def test_no_config_is_followed_without_end(tmp_path, name):
    assert Reading(tmp_path, {**CONFIGS[name], **workflow("ruff check api")}).commands == ["check api"]


def test_a_refused_config_is_named(tmp_path):
    assert "odd.yml: its aliases repeat too much" in Reading(tmp_path, CONFIGS["aliases"]).assumed

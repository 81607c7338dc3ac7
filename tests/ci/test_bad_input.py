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


def chain(template, count=9):
    """Each link leads to the one before it."""
    return "".join(template.replace("#", str(n)).replace("@", str(n - 1)) + "\n" for n in range(1, count + 1))


def chained_files(name, template):
    return {name.replace("#", str(n)): template.replace("@", str(n - 1)) for n in range(1, 10)}


CHAINS = {
    "workflows": {
        WORKFLOW: "on: push\njobs: {a: {uses: ./.github/workflows/9.yml}}",
        **chained_files(".github/workflows/#.yml", "on: workflow_call\njobs: {a: {uses: ./.github/workflows/@.yml}}"),
        ".github/workflows/0.yml": "on: workflow_call\njobs: {a: {steps: [run: ruff check api]}}",
    },
    "actions": {
        WORKFLOW: "on: push\njobs: {a: {steps: [uses: ./9]}}",
        **chained_files("#/action.yml", "runs: {steps: [uses: ./@]}"),
        "0/action.yml": "runs: {steps: [run: ruff check api]}",
    },
    "references": {
        GITLAB: ".a0: ruff check api\n" + chain(".a#: [!reference [.a@]]") + "a: {script: !reference [.a9]}"
    },
    "make": {
        **running("make", "Makefile", "include 9.mk"),
        **chained_files("#.mk", "include @.mk"),
        "0.mk": "a:\n\truff check api",
    },
    "task": running("task a9", "Taskfile.yml", "tasks:\n  a0: ruff check api\n" + chain("  a#: {deps: [a@]}")),
    "tox": running(
        "tox", "tox.ini", "[a0]\nb = ruff check api\n" + chain("[a#]\nb = {[a@]b}") + "[testenv]\ncommands = {[a9]b}"
    ),
    "hatch": running(
        "hatch run a9:lint",
        "pyproject.toml",
        "[tool.hatch.envs]\na0.scripts.lint = 'ruff check api'\n" + chain("a#.template = 'a@'"),
    ),
}


@pytest.mark.parametrize("name", CHAINS)
def test_a_long_chain_is_followed_to_its_end(tmp_path, name):
    reading = Reading(tmp_path, CHAINS[name])

    assert (reading.commands, reading.assumed) == (["check api"], "")


@pytest.mark.parametrize(
    "files",
    [
        CONFIGS["actions"],
        {GITLAB: "a: {script: x, extends: a}"},
        {GITLAB: "a: {script: !reference [a, script]}"},
        running("tox", "tox.ini", "[testenv]\ncommands = {[testenv]commands}"),
        running("hatch run a:b", "pyproject.toml", "[tool.hatch.envs]\na.template = 'b'\nb.template = 'a'"),
    ],
)
def test_a_circle_that_its_program_refuses_is_an_assumption(tmp_path, files):
    assert "can't be read" in Reading(tmp_path, files).assumed

"""Scripts: what the reader finds against what bash really starts."""

import subprocess

import pytest

from tests.ci.reading import Reading, workflow
from tests.projects import Project

SCRIPTS = [
    "ruff check a 'b' \"c\" # d",
    "ruff check \\\n  a 2>&1 | cat",
    'DIRS="a b"; ruff check $DIRS "${MORE:-c}" ${DIRS:+d}',
    'dirs=(a "b"); dirs+=(c); ruff check "${dirs[@]}"',
    'ruff check "$@" "${2:-a}"; shift; ruff format "$@" b',
    'if [ "$1" = --fix ]; then ruff check a; elif [[ $1 == fi* ]]; then ruff check b; else ruff check c; fi',
    'if [ -z "$CI" ]; then ruff check a; exit; fi; ruff check b',
    'if [ $# -gt 0 ]; then X=a; else X=b; fi; test -n "$X" && ruff check $X; [ "$X" ] || ruff check c',
    'case "$1" in fix) ruff check a;; x|first) ruff check b;; *) ruff check c;; esac',
    "for each in a b; do ruff check $each; done",
    'lint() { ruff check "$1"; return; ruff check c; }\nunused() { ruff format; }\nlint a; lint b',
    "(cd api && ruff check a); ruff check b; pushd api; ruff check c; popd; ruff check d",
    'cd "$(dirname "$0")/../api"; ruff check a',
    'ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"; cd $ROOT/api; ruff check a',
    ". scripts/common.sh; ruff check $SOURCES",
    "echo ruff check a; cat <<END\nruff check b\nEND\nout=$(ruff check c)",
    "env A=1 timeout 9 ruff check a; bash -ec 'ruff format \"$1\"' -- b",
    "set -- a b; eval 'ruff check $2'; : \"${DIR:=c}\"; ruff check $DIR",
    'RUFF="$(command -v ruff)"; "$RUFF" check a',
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("script", SCRIPTS)
def test_the_runs_are_those_that_bash_starts(tmp_path, script, newline):
    files = {
        "scripts/common.sh": "export SOURCES='a b'",
        "api/a.py": "",
        **workflow("bash -eo pipefail scripts/lint.sh first"),
    }
    project = Project(tmp_path, {**files, "scripts/lint.sh": script}, git=False)
    project.script("bin/ruff", f'echo "${{PWD#{project.root}}}: $*" >> {project / "started"}')
    environment = {"PATH": f"{project / 'bin'}:/usr/bin:/bin", "CI": "true"}
    subprocess.run(
        ["bash", "scripts/lint.sh", "first"], cwd=project.root, env=environment, capture_output=True, check=True
    )

    reading = Reading(tmp_path, {"scripts/lint.sh": script.replace("\n", newline).encode()})

    assert reading.commands == [line.lstrip("/: ") for line in project.read("started").splitlines()]
    assert reading.assumed == ""


@pytest.mark.parametrize(
    ("script", "given"),
    [
        ("ruff check $(git ls-files | grep '.py$')", ["a.py", "api/b.py", "api/old/c.py"]),
        ("git ls-files -z '*.py' ':!api/old' | xargs -0 ruff check", ["a.py", "api/b.py"]),
        ("F=$(git diff --name-only main -- api | grep -vE 'old|new'); ruff check $F", ["api/b.py", "api/d.pyi"]),
        ("ruff check `find ./api -type f -name '*.py'`", ["api/b.py", "api/old/c.py"]),
        ("find . -name '*.py' -not -path './api/old/*' -exec ruff check {} +", ["a.py", "api/b.py"]),
        (
            r"find $PWD/api \( -name '*.py' -o -name '*.pyi' \) ! -path '*/old/*' | xargs ruff check",
            ["api/b.py", "api/d.pyi"],
        ),
        ("git ls-files '*.pyi' | xargs -P 2 -I {} ruff check {}", ["api/d.pyi"]),
        ('mapfile -t all < <(git ls-files api/old); ruff check "${all[@]}"', ["api/old/c.py"]),
    ],
)
def test_listed_files(tmp_path, script, given):
    reading = Reading(tmp_path, workflow(script))

    assert reading.given("a.py", "api/b.py", "api/old/c.py", "api/d.pyi") == given
    assert reading.commands == ["check FILES"]
    assert reading.assumed == ""


@pytest.mark.parametrize(
    ("script", "commands", "assumed"),
    [
        ("ruff check $(python list.py)", ["check ."], "ci.yml:6 computes some of ruff's arguments"),
        ("if [ -d x ]; then D=a; else D=b; fi; ruff check api $D", ["check api"], "`ruff check api` is assumed"),
        ("if probe; then ruff check a; else ruff check b; fi", ["check a", "check b"], "both branches"),
        ("find . -name x -prune -o -print -exec ruff check {} +", ["check ."], "computes some of ruff's arguments"),
        ("cd elsewhere; ruff check", [], "a folder that isn't here"),
        ("python tools/lint.py", [], "tools/lint.py:2 may run ruff"),
    ],
)
def test_what_cannot_be_read_is_said(tmp_path, script, commands, assumed):
    reading = Reading(tmp_path, {**workflow(script), "tools/lint.py": 'import os\nos.system("ruff check api")\n'})

    assert reading.commands == commands
    assert assumed in reading.assumed
    assert "ci = [" in reading.assumed


@pytest.mark.parametrize(
    "script",
    [
        "f() { f; f; f; f; }; f",
        "sh lint.sh; sh lint.sh",
        "A=x\n" + "A=$A$A\n" * 100,
        "for a in 1 2 3 4 5 6 7 8 9; do " * 12 + "true" + "; done" * 12,
        "(" * 5000 + "x" + ") " * 5000,
        "\x00\udc80 if then ((( '",
    ],
    ids=range(6),
)
def test_no_script_stops_the_reader(tmp_path, script):
    files = {"lint.sh": script.encode(errors="surrogateescape"), **workflow("ruff check api", "sh lint.sh")}

    assert Reading(tmp_path, files).commands == ["check api"]

"""What the readers find, against what the real programs start and whose failure they pass on."""

import os
import shlex
import subprocess
import sysconfig

import pytest

from lintfront.ci.readers.commands import FILES, Enforcement
from tests.ci.reading import Reading, workflow
from tests.projects import Project

SOURCES = ["a.py", "api/a.py", "api/old/b.py"]
# It records its folder and its arguments, and fails if they are those in `failing`.
STAND_IN = """call="${{PWD#{root}}}: $*"; echo "$call" >> {root}/started; [ "$call" != "$(cat {root}/failing)" ]"""


class Trial:
    def __init__(self, root, files, command):
        self.project = Project(root, {**dict.fromkeys(SOURCES, ""), **files, **workflow(command)}, git="pre" in command)
        self.project.script("bin/ruff", STAND_IN.format(root=self.project.root))
        self.command, self.reading = command, Reading(root, {})

    def run(self, failing=""):
        """The calls of ruff, and whether the step passed."""
        self.project.write({"started": "", "failing": failing})
        path = os.pathsep.join([str(self.project / "bin"), sysconfig.get_path("scripts"), os.environ["PATH"]])
        environment = {"PATH": path, "CI": "true", "HOME": str(self.project / ".home")}
        done = subprocess.run(
            ["bash", "-ec", self.command], cwd=self.project.root, env=environment, capture_output=True, check=False
        )
        return self.project.read("started").splitlines(), done.returncode == 0

    def found(self):
        """Each call as the stand-in would record it, and whether its failure counts."""
        calls = (each for each in self.reading.invocations() if each.program == "ruff" and each.enforcement)
        return {
            f"{str(each.cwd).removeprefix(str(self.project.root))}: {' '.join(each.words[1:])}": each.enforcement
            is Enforcement.ENFORCED
            for each in calls
        }

    def assert_agrees(self):
        started, passed = self.run()

        assert passed and started
        assert self.found() == {call: not self.run(call)[1] for call in started}
        assert all(run.is_certain or run.is_advisory for run in self.reading.pipeline.runs)


@pytest.mark.parametrize(
    "script",
    [
        "ruff check a || true\nruff check b || :\nruff check c || echo 'so; what'\nruff check d",
        "ruff check a || exit 1\nruff check b || { echo no; exit 1; }\nruff check c || { echo no; exit 0; }",
        "ruff check a | cat\nset -o pipefail\nruff check b 2>&1 | cat",
        "set +e\nruff check a\nruff check b\ncode=$?\nset -e\nruff check c\nexit $code",
        "ruff check a && ruff check b\nruff check c && ruff check d",
        "if ! ruff check a; then exit 1; fi\nif true; then ruff check b; fi",
        "lint() { ruff check $1; }\nlint a || true\nlint b",
        "{ ruff check a; ruff check b; } || true\n(ruff check c)\nout=$(ruff check d)",
        "bash -c 'ruff check a; ruff check b'\nbash -ec 'ruff check c; ruff check d'",
        "code=0\nruff check a || code=1\nruff check b\nexit $code",
    ],
)
def test_bash(tmp_path, script):
    Trial(tmp_path, {}, script).assert_agrees()


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("make", "a: b\n\t-ruff check a\n\t@-ruff check b\n\truff check c; ruff check d\nb:\n\truff check e"),
        ("make -ks -j2 a", ".IGNORE: b\na: b\n\truff check a\nb:\n\truff check b"),
        ("make a", "MAKEFLAGS += -i --no-print-directory\na:\n\truff check a"),
        ("make -i a", "a:\n\truff check a"),
        ("make a", ".ONESHELL:\na:\n\tcd api\n\truff check a\n\truff check b"),
        ("make a", "SHELL = bash\n.SHELLFLAGS = -eo pipefail -c\na:\n\truff check a | cat; ruff check b"),
        ("make a D=x", "D = y\na:\n\t$(MAKE) b\nb:\n\truff check $(D)"),
        ("make a", "a:\n\truff check old\na:\n\truff check new"),
        ("make a", "a::\n\truff check a\na::\n\truff check b"),
        ("make -C api -C .. a", 'ifeq "$(CI)" "true"\nD = a\nelse\nD = b\nendif\na:\n\truff check $(D)'),
    ],
)
def test_make(tmp_path, command, text):
    Trial(tmp_path, {"Makefile": f"{text}\n"}, command).assert_agrees()


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("just", "a: (b 'x')\n  -ruff check a\n  @ruff check b; ruff check c\nb path:\n  ruff check {{ path }}"),
        ("just d=y a", "d := 'x'\n[working-directory: 'api']\n[private]\na:\n  ruff check {{ d }}"),
        ("just a", "a:\n  #!/bin/sh\n  ruff check a\n  set -e\n  ruff check b\n  ruff check c"),
        ("just a", "set shell := ['bash', '-ec']\n[unix]\na:\n  ruff check a; ruff check b\n[windows]\na:\n  ruff"),
    ],
)
def test_just(tmp_path, command, text):
    Trial(tmp_path, {"justfile": f"{text}\n"}, command).assert_agrees()


TOX_INI = """
[tox]
env_list = a-x, b-x, b-y
[testenv]
skip_install = true
allowlist_externals = ruff
change_dir = y: api
ignore_outcome = a: true
commands = ruff check {env_name} {posargs:.}
commands_post = y: - ruff format
"""


@pytest.mark.parametrize("command", ["-qe a-x,b-y -- src", "-f b x"])
def test_tox(tmp_path, command):
    # Without pip, an environment is made at once.
    Trial(
        tmp_path, {"tox.ini": TOX_INI}, f"VIRTUALENV_NO_SEED=1 tox run --no-list-dependencies {command}"
    ).assert_agrees()


NOXFILE = """
import nox

@nox.session(venv_backend="none", tags=["style"])
def lint(session):
    session.run("ruff", "check", *(session.posargs or ["src"]), external=True)
    session.notify("tidy")

@nox.session(venv_backend="none", default=False)
def tidy(session):
    session.run("ruff", "format", "--check")

@nox.session(venv_backend="none", default=False)
def fix(session):
    session.run("ruff", "check", "--fix")
"""


@pytest.mark.parametrize("command", ["nox", "nox -t style -- api"])
def test_nox(tmp_path, command):
    Trial(tmp_path, {"noxfile.py": NOXFILE}, command).assert_agrees()


HOOKS = """
exclude: ^api/old/
repos:
- repo: local
  hooks:
  - {id: lint, name: a, language: system, entry: ruff check, types: [python]}
  - {id: format, name: b, language: system, entry: ruff format, files: ^api/, stages: [manual]}
"""


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
@pytest.mark.parametrize(
    "command",
    [
        "{} run -a",
        "{} run --files api/*.py api/old/b.py",
        "git ls-files 'api/*.py' | xargs {} run --files",
        "SKIP=lint {} run --all-files --hook-stage manual",
    ],
)
def test_hooks(tmp_path, runner, command):
    trial = Trial(tmp_path, {".pre-commit-config.yaml": HOOKS}, command.format(runner))

    (call,), _ = trial.run()

    (run,), (_, job, *names) = trial.reading.pipeline.runs, shlex.split(call)
    assert (list(trial.found()), trial.reading.given(*SOURCES)) == ([f": {job} {FILES}"], sorted(names))
    assert run.is_certain

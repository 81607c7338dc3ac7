"""A failure of ruff or of a config is one clear message, never a clean file, and the logging rules carry on."""

import os
import threading
import time

import pytest

from lintfront.workspace import Cancellation, Cancelled, cancellable
from tests.projects import RUFF, RUFFS, Project, ruff_version

BUG = 'import logging\nlogging.info("rows:", 1)\n'
CLAIMS_VERSION = '[ "$1" = --version ] && { echo ruff 0.14.0; exit; }\n'


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"ruff.toml": 'lint.select = ["F"]\n', "a.py": BUG, "b.py": "import os\n"})


def assert_one_error(result, *words):
    assert result.exit_code == 2
    [message] = result.stderr.splitlines()
    assert all(word in message for word in words), message
    assert "lintfront-" not in message
    assert "LF002" in result.stdout


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('lint.select = ["NOPE1"]', "NOPE1"),
        ("line-lenght = 9", "line-lenght"),
        ("[lint\n", "line 1"),
        ('extend = "gone.toml"', "gone.toml"),
    ],
)
def test_a_broken_ruff_config(project, ruff, config, cause):
    project.write({"ruff.toml": config})

    assert_one_error(project.run("check", "--ruff", ruff), cause)
    assert project.findings("--select=LF0") == [("a.py", 2, "LF002")]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (CLAIMS_VERSION + "kill -SEGV $$", "killed by SIGSEGV"),
        (CLAIMS_VERSION + "echo hello", "not JSON"),
        (CLAIMS_VERSION + "exit 0", "not JSON"),
        (CLAIMS_VERSION + "sleep 60", "gave no answer"),
        ("echo ruff 0.4.2", "too old"),
        ("echo no such version >&2; exit 127", "no such version"),
    ],
)
def test_a_failing_ruff(project, monkeypatch, body, cause):
    if "sleep" in body:
        monkeypatch.setattr("lintfront.tools.ruff.TIME_LIMIT", 2.0)

    assert_one_error(project.run("check", "--ruff", project.script("bad-ruff", body)), cause)


def test_a_missing_ruff_does_not_stop_our_fixes(project):
    result = project.run("check", "--fix", "--unsafe-fixes", "--ruff", project / "absent")

    assert result.exit_code == 2
    assert result.stderr == f"error: cannot run {project / 'absent'}: No such file or directory\n"
    assert '"rows: %s"' in project.read("a.py")


def test_a_file_that_crashes_ruff_costs_only_itself(project):
    project.write({"huge.py": "x = " + "1 + " * 200_000 + "1\n"})

    result = project.run("check", "--output-format=concise")

    assert "b.py:1:8: F401" in result.stdout
    assert "a.py:2:23: LF002" in result.stdout
    assert "huge.py:1:1: E902" in result.stdout


def test_ruffs_output_settings_do_not_reach_us(project, monkeypatch):
    monkeypatch.setenv("RUFF_OUTPUT_FILE", str(project / "report"))
    project.write({"ruff.toml": 'fix = true\nfix-only = true\noutput-format = "junit"\nlint.select = ["F"]\n'})

    assert project.findings("b.py") == [("b.py", 1, "F401")]
    assert [found.code for found in project.workspace().file(project.source("b.py")).ruff_findings().findings] == [
        "F401"
    ]
    assert project.git("status", "--porcelain", "--ignored").stdout == " M ruff.toml\n"


def test_cancelling_kills_ruff(project):
    body = f'case "$*" in *stdin*) echo $$ > "$0.new"; mv "$0.new" "$0.pid"; sleep 60;; esac\nexec "{RUFF}" "$@"'
    workspace = project.workspace(ruff_path=project.script("slow-ruff", body))
    cancellation, pid_file = Cancellation(), project / "slow-ruff.pid"

    def cancel_once_started():
        while not pid_file.exists():
            time.sleep(0.01)
        cancellation.cancel()

    threading.Thread(target=cancel_once_started, daemon=True).start()
    with pytest.raises(Cancelled), cancellable(cancellation):
        workspace.file(project.source("b.py")).ruff_findings()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid_file.read_text()), 0)


def test_our_own_findings_never_run_ruff(project):
    ruff = project.script("watched-ruff", 'touch "$0.ran"')

    assert len(project.workspace(ruff_path=ruff).file(project.source("a.py")).own_findings().findings) == 1
    assert project.findings("--select=LF0,eager-message", "--ruff", ruff) == [("a.py", 2, "LF002")]
    assert not (project / "watched-ruff.ran").exists()

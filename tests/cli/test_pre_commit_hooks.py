"""The hooks that we ship, under real pre-commit."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.projects import SCRIPTS, Project

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
CODE = 'import logging\nimport os\n\nlogging.info("rows:", 1)\n'
RUFF_CONFIG = 'exclude = ["old"]\nlint.select = ["F"]\n'


def hooked(tmp_path, hook, settings=""):
    hooks = Project(tmp_path / "hooks", {MANIFEST.name: MANIFEST.read_bytes()})
    hooks.git("tag", "stable")
    # `language: system` uses this installation, where pre-commit would download another.
    config = f"repos:\n- {{repo: '{hooks.root}', rev: stable, hooks: [{{id: {hook}, language: system}}]}}\n"
    files = dict.fromkeys(["new.py", "old/a.py", "vendor/a.py"], CODE) | {
        "ruff.toml": RUFF_CONFIG,
        "lintfront.toml": f'exclude = ["vendor"]\n{settings}',
        ".pre-commit-config.yaml": config,
    }
    return Project(tmp_path / "project", files)


def run_hooks(project, *flags):
    environment = os.environ | {
        "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(project.root.parent / "home"),
    }
    project.git("add", "--all")
    command = [SCRIPTS / "pre-commit", "run", *flags]
    return subprocess.run(command, cwd=project.root, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(("hook", "ruff_findings"), [("lintfront", 1), ("lintfront-logging", 0)])
def test_hook(tmp_path, hook, ruff_findings):
    done = run_hooks(hooked(tmp_path, hook), "--all-files")

    assert done.returncode == 1
    assert (done.stdout.count("LF002"), done.stdout.count("F401")) == (2, ruff_findings)


@pytest.mark.parametrize(("hook", "ruff_findings"), [("lintfront", 1), ("lintfront-logging", 0)])
def test_with_a_baseline_a_hook_fails_only_on_what_is_new(tmp_path, hook, ruff_findings):
    project = hooked(tmp_path, hook, 'baseline = "main"')
    assert run_hooks(project, "--all-files").returncode == 0

    project.write({"old/a.py": f'import re\n{CODE}logging.info("cols:", 2)\n'})
    done = run_hooks(project)

    assert (done.returncode, done.stdout.count("LF002"), done.stdout.count("F401")) == (1, 1, ruff_findings)


def test_the_gate_sees_a_commit_that_changes_only_a_config(tmp_path):
    project = hooked(tmp_path, "lintfront-gate")
    assert run_hooks(project).returncode == 0

    project.write({"ruff.toml": f'{RUFF_CONFIG}lint.ignore = ["F401"]\n'})

    assert "LF305" in run_hooks(project).stdout

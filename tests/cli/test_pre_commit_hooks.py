"""The hooks that we ship, under real pre-commit."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.projects import SCRIPTS, Project

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
CODE = 'import logging\nimport os\n\nlogging.info("rows:", 1)\n'


@pytest.mark.parametrize(("hook", "ruff_findings"), [("lintfront", 1), ("lintfront-logging", 0)])
def test_hook(tmp_path, hook, ruff_findings):
    hooks = Project(tmp_path / "hooks", {MANIFEST.name: MANIFEST.read_bytes()})
    hooks.git("tag", "stable")
    # `language: system` uses this installation, where pre-commit would download another.
    config = f"repos:\n- {{repo: '{hooks.root}', rev: stable, hooks: [{{id: {hook}, language: system}}]}}\n"
    files = dict.fromkeys(["new.py", "old/a.py", "vendor/a.py"], CODE) | {
        "pyproject.toml": '[tool.ruff]\nexclude = ["old"]\nlint.select = ["F"]\n[tool.lintfront]\nexclude = ["vendor"]',
        ".pre-commit-config.yaml": config,
    }
    project = Project(tmp_path / "project", files)
    environment = os.environ | {
        "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(tmp_path / "home"),
    }

    command = [SCRIPTS / "pre-commit", "run", "--all-files"]
    done = subprocess.run(command, cwd=project.root, env=environment, capture_output=True, text=True, check=False)

    assert done.returncode == 1
    assert (done.stdout.count("LF002"), done.stdout.count("F401")) == (2, ruff_findings)

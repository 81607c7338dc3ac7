"""Runs the hooks of ruff and the old tools where their repositories can't be cloned: from PyPI, at the same versions.

    python local_hooks.py

It runs in the project's top folder, and leaves out all other hooks.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from lintfront.migration.old_tools.catalog import BY_NAME

RUFF = {"ruff": "check", "ruff-check": "check", "ruff-format": "format"}


def as_local(hook, revision):
    name = hook["id"]
    package, entry = ("ruff", f"ruff {RUFF[name]} --force-exclude") if name in RUFF else (BY_NAME[name].name,) * 2
    needed = [f"{package}=={revision.lstrip('v')}", *hook.get("additional_dependencies", ())]
    published = {"name": name, "entry": entry + " --filter-files" * (name == "isort"), "types": ["python"]}
    return published | hook | {"language": "python", "language_version": "default", "additional_dependencies": needed}


if __name__ == "__main__":
    config = yaml.safe_load(Path(".pre-commit-config.yaml").read_text())
    hooks = [
        hook if repo["repo"] == "local" else as_local(hook, str(repo["rev"]))
        for repo in config["repos"]
        for hook in repo["hooks"]
        if hook["id"] in BY_NAME or hook["id"] in RUFF
    ]
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        yaml.safe_dump(config | {"repos": [{"repo": "local", "hooks": hooks}]}, file)
        file.flush()
        sys.exit(subprocess.call([sys.executable, "-m", "pre_commit", "run", "--all-files", "--config", file.name]))

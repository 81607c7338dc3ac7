"""What the tests of the guards share."""

import json
import subprocess
import sys

from tests.projects import Project


def selecting(root, rules, files, config='target-version = "py311"\n'):
    return Project(root, {"ruff.toml": f"{config}lint.select = {json.dumps(rules.split())}\n", **files}, git=False)


def save(project, name, *, unsafe=False, **preferences):
    """Apply fix-all to the file, as an editor would. Gives the reasons for the fixes that it held back."""
    workspace, source = project.workspace(**preferences), project.source(name)
    fixed = source.edited(workspace.file(source).fix_all(unsafe=unsafe))
    project.write({name: fixed.encode()})
    left = [*workspace.file(fixed).own_findings().findings, *workspace.file(fixed).ruff_findings().findings]
    return sorted(set(workspace.file(fixed).held_back(left, may_run_ruff=True).values()))


def runs(project, *arguments):
    return subprocess.run([sys.executable, "-B", *arguments], cwd=project.root, check=False).returncode == 0

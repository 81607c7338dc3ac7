"""What the tests of the guards share."""

import json
import subprocess
import sys

from lintfront.workspace import Cancellation, checking, editing
from tests.projects import Project


def selecting(root, rules, files, config='target-version = "py311"\n'):
    return Project(root, {"ruff.toml": f"{config}lint.select = {json.dumps(rules.split())}\n", **files}, git=False)


def save(project, name, *, unsafe=False, **preferences):
    """Apply fix-all to the file, as an editor would. Gives the reasons for the fixes that it held back."""
    workspace, source = project.workspace(**preferences), project.source(name)
    fixed = source.edited(editing.fix_all(workspace, source, unsafe=unsafe))
    project.write({name: fixed.encode()})
    left = [*checking.own_findings(workspace, fixed).findings, *checking.ruff_findings(workspace, fixed).findings]
    return sorted(set(editing.held_back(workspace, fixed, left, Cancellation(), may_run_ruff=True).values()))


def runs(project, *arguments):
    return subprocess.run([sys.executable, "-B", *arguments], cwd=project.root, check=False).returncode == 0

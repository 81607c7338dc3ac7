"""What a live workspace does about changes on disk."""

import threading
from contextlib import suppress

import pytest

from lintfront.errors import LintfrontError
from lintfront.index import disk
from lintfront.linting.turns import Turns
from lintfront.tools import process
from lintfront.workspace import Cancellation, Cancelled, Pending, Preferences, Workspace, cancellable
from tests.projects import Project

UNUSED = "import os\n"
BROKEN = 'import logging\n\nlogging.info("rows:", 1)\n'
EXCLUDING = 'exclude = ["old"]\nlint.select = ["F"]\n'


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", {"ruff.toml": EXCLUDING, "old/a.py": UNUSED, "new/a.py": BROKEN})


@pytest.fixture
def _real_settling(monkeypatch):
    monkeypatch.setattr(disk, "SETTLING_SECONDS", 0.25)
    monkeypatch.setattr(disk, "REWRITING_SECONDS", 30)


def live(project, **preferences):
    return Workspace(Preferences(**preferences), [project.root], is_live=True)


def fix_all(workspace, source):
    return workspace.plan(lambda: workspace.file(source).fix_all(), source.path)


@pytest.mark.usefixtures("_real_settling")
@pytest.mark.parametrize(
    "meanwhile", ["", None, 'lint.select = ["F"]\n'], ids=["emptied", "moved-away", "half-written"]
)
def test_no_edit_is_planned_on_a_config_that_is_being_saved(project, meanwhile, monkeypatch):
    project.write({".pre-commit-config.yaml": "repos:\n- {repo: mirror, hooks: [{id: ruff-check}]}\n"})
    project.write({"ruff.toml": f"force-exclude = true\n{EXCLUDING}"})
    workspace, source, config = live(project), project.source("old/a.py"), project.read("ruff.toml")
    assert fix_all(workspace, source) == []
    planned = []

    def plan():
        planned.append(workspace.file(source).fix_all())
        if not planned[1:]:
            threading.Timer(0.1, project.write, [{"ruff.toml": config}]).start()
        return planned[-1]

    monkeypatch.setattr(disk, "SETTLING_SECONDS", 2 if meanwhile else 0)
    (project / "ruff.toml").unlink() if meanwhile is None else project.write({"ruff.toml": meanwhile})
    workspace.refresh()
    assert workspace.plan(plan) == []
    assert planned[0]


def test_what_ruff_said_under_a_config_that_came_back_is_not_kept(project):
    project.write({"ruff.toml": 'lint.select = ["I"]\n'})
    workspace, source, config = live(project), project.source("old/a.py"), project.read("ruff.toml")
    workspace.status(source.path)
    project.write({"ruff.toml": ""})
    assert workspace.file(source).ruff_findings().findings
    project.write({"ruff.toml": config})
    assert fix_all(workspace, source) == []
    assert workspace.file(source).ruff_findings().findings == []


def test_a_failure_under_a_config_that_has_since_changed_is_not_reported(project):
    workspace, source = live(project), project.source("new/b.py", UNUSED)
    project.write({"lintfront.toml": "exclu"})
    workspace.status(source.path)
    with pytest.raises(LintfrontError, match="cannot parse"):
        fix_all(workspace, source)
    project.write({"lintfront.toml": "exclude = []\n"})
    assert fix_all(workspace, source)


def test_a_config_that_never_rests_refuses_the_edit(project):
    workspace = live(project)

    def plan():
        workspace.status(project / "old/a.py")
        project.write({"ruff.toml": project.read("ruff.toml") + "\n"})

    with pytest.raises(LintfrontError, match="keep changing"):
        workspace.plan(plan)


def test_an_edit_is_planned_again_if_a_module_has_changed_since_the_last_look(project):
    project.write({"logs.py": "import logging\n\nlog = logging.getLogger()\n"})
    workspace, source = live(project), project.source("b.py", 'from logs import log\n\nlog.info(f"rows: {log}")\n')

    def lazy():
        return source.edited(workspace.plan(lambda: workspace.file(source).rewrite_all_lazy())).text

    assert "%s" in lazy()
    project.write({"logs.py": "from loguru import logger as log\n"})
    assert "%s" not in lazy()


def test_git_runs_outside_the_lock_of_the_index_and_only_when_names_change(project, monkeypatch):
    locks, runs, make, run = [], [], Turns.__init__, process.run
    monkeypatch.setattr(Turns, "__init__", lambda self: make(self) or locks.append(self._lock))

    def recorded(program, *arguments, **options):
        runs.append(any(lock._is_owned() for lock in locks))
        return run(program, *arguments, **options)

    monkeypatch.setattr(process, "run", recorded)
    workspace, source = live(project), project.source("new/a.py")
    for name in ("unsaved.py", "later.py"):
        workspace.update(project.source(name, ""))
        assert workspace.file(source).own_findings().findings
        project.write({f"saved_{name}": ""})
        workspace.refresh()
        workspace.take_outdated()
    assert runs
    assert not any(runs)
    runs.clear()
    project.write({"new/draft": BROKEN * 2})
    (project / "new/draft").replace(project / "new/a.py")
    assert workspace.refresh()
    assert runs == []


def test_a_file_in_a_folder_that_held_only_ignored_files_is_found(project):
    project.write({".gitignore": "*.log\n", "out/deep/a.log": ""})
    workspace = live(project)
    before = workspace.files(project.root)
    project.write({"out/deep/b.py": ""})
    assert workspace.files(project.root) == sorted([*before, project / "out/deep/b.py"])


@pytest.mark.parametrize("kind", ["worktree", "no-reflog", "reftable"])
def test_a_commit_is_noticed_however_git_keeps_its_refs(project, kind):
    if kind == "worktree":
        project.git("worktree", "add", "--quiet", "../linked")
        project = Project(project.root.with_name("linked"), git=False)
    workspace = live(project, pending=Pending.CHANGED, baseline="main")
    source = project.source("old/a.py", "import sys\n")
    workspace.update(source)
    workspace.file(source).ruff_findings()
    workspace.refresh()
    workspace.take_outdated()
    if kind == "reftable":  # What such a commit does, which an older git can't make.
        project.write({".git/reftable/tables.list": "0x01.ref\n"})
    elif kind == "no-reflog":
        (project / ".git/logs").rename(project / ".git/away")
        project.git("-c", "core.logAllRefUpdates=false", "commit", "--quiet", "--allow-empty", "--message", "Empty")
        (project / ".git/away").rename(project / ".git/logs")
    else:
        project.git("commit", "--quiet", "--allow-empty", "--message", "Empty")
    workspace.refresh()
    assert workspace.take_outdated().is_everything


def test_an_edit_to_a_gitignore_further_down_changes_the_files(project):
    project.write({"deep/.gitignore": "a.py\n", "deep/a.py": ""})
    workspace = live(project)
    assert project / "deep/a.py" not in workspace.files(project.root)
    project.write({"deep/.gitignore": "other.py\n"})
    assert project / "deep/a.py" in workspace.files(project.root)


def test_a_file_that_is_made_executable_joins_as_a_script(project):
    project.write({"tool": "#!/usr/bin/env python\n"})
    workspace = live(project)
    assert project / "tool" not in workspace.files(project.root)
    (project / "tool").chmod(0o755)
    assert project / "tool" in workspace.files(project.root)


def test_an_edit_is_planned_again_if_the_projects_were_replaced_meanwhile(project):
    """Its configs may then have been read for the new ones, which nobody has seen settle."""
    workspace, plans = live(project), []

    def plan():
        plans.append(workspace.project(project.root))
        if len(plans) == 1:
            workspace.configure(Preferences(), [project.root])

    workspace.plan(plan)
    assert len(set(plans)) == 2


def test_a_config_that_has_just_appeared_above_the_file_counts_for_a_save(project):
    project.write({"ruff.toml": 'lint.select = ["T20"]\n'})
    workspace, source = live(project), project.source("old/a.py")
    assert fix_all(workspace, source) == []
    project.write({"old/ruff.toml": 'lint.select = ["F"]\n'})
    assert fix_all(workspace, source)


def test_a_look_that_is_cancelled_loses_no_change(project):
    project.write({"logs.py": ""})
    workspace, source = live(project), project.source("b.py", 'from logs import log\n\nlog.info("rows:", 1)\n')
    workspace.update(source)
    assert workspace.file(source).own_findings().findings == []
    project.write({"logs.py": "import logging\n\nlog = logging.getLogger()\n", "new.py": ""})
    cancellation = Cancellation()
    cancellation.cancel()
    with cancellable(cancellation), suppress(Cancelled):
        workspace.refresh()
    workspace.refresh()
    assert workspace.file(source).own_findings().findings

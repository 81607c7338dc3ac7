import pytest

from lintfront.findings import Severity
from lintfront.text import Source
from lintfront.workspace import Pending, Preferences, Workspace, checking
from tests.projects import RUFFS, Project, ruff_version

UNUSED = "import os\n"
PYPROJECT = """
    [tool.other]
    paths = ["old/**"]

    [tool.ruff]
    # Not yet: "old/**"
    exclude = [
        "gone.py",
        'old/**',
    ]
    lint.select = ["F"]
    """


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", {"pyproject.toml": PYPROJECT, "new/a.py": UNUSED, "old/a.py": UNUSED})


def codes(checked):
    assert checked.problems == []
    return [finding.code for finding in checked.findings]


def test_the_hint_points_at_the_entry_and_counts_what_waits(project):
    workspace = project.workspace()

    [hint] = checking.pending_hint(workspace, project.source("old/a.py", "import os, sys\n")).findings

    assert hint.message == (
        'Ruff is off for this file: ruff\'s `exclude` has "old/**" (pyproject.toml:8). 2 findings wait.'
    )
    [related] = hint.related
    assert (related.path, related.start, related.end) == (project / "pyproject.toml", (7, 4), (7, 12))
    assert codes(checking.pending_hint(workspace, project.source("new/a.py"))) == []


def test_every_blocker_is_named(project):
    project.write({".pre-commit-config.yaml": "exclude: ^old/\nrepos:\n- {repo: mirror, hooks: [{id: ruff}]}\n"})

    assert project.workspace().status(project / "old/a.py").reason == (
        'not linted: pre-commit\'s `exclude` has "^old/" (.pre-commit-config.yaml:1), '
        'and ruff\'s `exclude` has "old/**" (pyproject.toml:8); '
        "not formatted: no hook runs `ruff format` (.pre-commit-config.yaml:3)"
    )


def test_a_project_without_ruff_is_pending_and_gets_no_hint(tmp_path):
    project = Project(tmp_path, {"pyproject.toml": '[project]\nname = "ruff-like"\n', "a.py": UNUSED})

    assert project.states() == {"a.py": ("pending", "pending")}
    assert codes(checking.pending_hint(project.workspace(), project.source("a.py"))) == []
    assert codes(checking.ruff_findings(project.workspace(pending=Pending.ALL), project.source("a.py"))) == []


def test_ignored_files_are_neither_checked_nor_counted(project):
    ignored = ["scratch/a.py", "new/venv/a.py", "new/api_pb2.py"]
    project.write(dict.fromkeys(ignored, 'import logging, os\nlogging.info("rows:", 1)\n'))
    project.write(
        {".gitignore": "scratch/\n", "pyproject.toml": PYPROJECT + '[tool.lintfront]\nexclude = ["*_pb2.py"]'}
    )
    workspace = project.workspace()

    assert set(project.states()) == {"new/a.py", "old/a.py"}
    assert project.findings(*ignored) == []
    for name in ignored:
        assert workspace.status(project / name).lint == "ignored"
        assert codes(checking.own_findings(workspace, project.source(name))) == []


def test_a_folder_named_on_purpose_is_checked_though_git_ignores_it(project):
    project.write({".gitignore": "scratch/\n", "scratch/a.py": 'import logging\nlogging.info("rows:", 1)\n'})

    assert project.findings("--select=LF0", "scratch") == [("scratch/a.py", 2, "LF002")]


def test_only_listed_files_can_be_migrated(project):
    project.write({"b.py": UNUSED, "pyproject.toml": PYPROJECT + '[tool.lintfront]\nmigrated = ["new", "old/*.py"]'})

    assert [name for name, state in project.states().items() if state == ("migrated", "migrated")] == ["new/a.py"]
    assert "`migrated` in [tool.lintfront]" in project.workspace().status(project / "b.py").reason


def test_scripts_count_as_they_do_for_pre_commit(project):
    project.script("bin/shell", "true")
    project.write({"bin/tool": "#!/usr/bin/env python3\nimport os\n"})
    (project / "bin/tool").chmod(0o755)
    project.write({".pre-commit-config.yaml": "repos:\n- {repo: mirror, hooks: [{id: ruff}]}\n"})

    assert project.findings("bin") == [("bin/tool", 2, "F401")]


def test_unsaved_files_in_folders_that_do_not_exist(project):
    workspace = project.workspace()

    assert codes(checking.ruff_findings(workspace, project.source("fresh/b.py", UNUSED))) == ["F401"]
    assert codes(checking.ruff_findings(workspace, project.source("old/fresh/b.py", UNUSED))) == []


def test_several_roots_a_linked_root_and_a_file_outside_them_all(project, tmp_path):
    other = Project(tmp_path / "other", {"ruff.toml": 'exclude = ["new"]\nlint.select = ["F"]'}, git=False)
    (link := tmp_path / "link").symlink_to(project.root)
    outside = Project(tmp_path / "outside", {"ruff.toml": 'lint.select = ["F"]'})
    workspace = Workspace(Preferences(), [link, other.root])

    found = [
        codes(checking.ruff_findings(workspace, Source(path, UNUSED)))
        for path in (link / "new/a.py", link / "old/a.py", other / "new/a.py", other / "old/a.py", outside / "a.py")
    ]

    assert found == [["F401"], [], [], ["F401"], ["F401"]]
    assert workspace.update(Source(link / "new/a.py", UNUSED)) == {link / "new/a.py"}


@pytest.mark.parametrize("watched", [True, False])
@pytest.mark.parametrize(
    ("name", "text", "state"),
    [
        ("pyproject.toml", '[tool.ruff]\nexclude = ["new"]', "pending"),
        ("new/ruff.toml", 'exclude = ["a.py"]', "pending"),
        (".pre-commit-config.yaml", "repos:\n- {repo: mirror, hooks: [{id: ruff-format}]}", "pending"),
        ("new/.gitignore", "b*.py", "ignored"),
    ],
)
def test_a_config_change_takes_effect(project, watched, name, text, state):
    workspace = project.workspace()
    source = project.source("new/b.py" if state == "ignored" else "new/a.py", UNUSED)
    workspace.update(source)
    assert workspace.status(source.path).lint == "migrated"
    assert workspace.refresh() == set()

    project.write({name: text})

    assert (workspace.changed(project / name) if watched else workspace.refresh()) == {source.path}
    assert workspace.status(source.path).lint == state


def test_pending_changed_shows_hints_on_the_lines_changed_since_head(project):
    workspace = project.workspace(pending=Pending.CHANGED)
    source = project.source("old/a.py", "import sys\r\nimport os\r\n")
    workspace.update(source)

    [finding] = checking.ruff_findings(workspace, source).findings
    assert (source[finding.span], finding.severity) == ("sys", Severity.HINT)
    assert codes(checking.ruff_findings(workspace, project.source("old/born.py", UNUSED))) == ["F401"]

    project.write({"old/a.py": source.encode()})
    project.commit()
    assert workspace.refresh() == {source.path}
    assert codes(checking.ruff_findings(workspace, source)) == []


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
def test_a_preview_gets_past_a_blanket_ignore_but_not_the_others(project, ruff):
    project.write({"ruff.toml": '[lint]\nselect = ["F"]\nper-file-ignores = {"old/*" = ["ALL"], "a.py" = ["F821"]}'})
    workspace, source = project.workspace(ruff_path=ruff), project.source("old/a.py", "import os\nundefined\n")

    assert codes(checking.ruff_findings(workspace, source)) == []
    assert codes(checking.ruff_findings(workspace, source, preview=True)) == ["F401"]


def test_the_decision_under_the_configs_of_a_revision(project):
    project.write({"pyproject.toml": '[tool.ruff]\nexclude = ["new"]'})
    found = project.workspace().project(project.root)
    then = found.decider.under(found.repository.configs_at("HEAD", found.decider.files))
    paths = [project / "new/a.py", project / "old/deleted.py"]

    assert [decision.lint for decision in found.decider.decide(paths).values()] == ["pending", "migrated"]
    assert [decision.lint for decision in then.decide(paths).values()] == ["migrated", "pending"]


@pytest.mark.parametrize(
    "save", [lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-8-sig")]
)
def test_configs_as_windows_saves_them(project, save):
    hooks = "repos:\n- repo: mirror\n  hooks:\n  - id: ruff\n  - id: ruff-format\n    exclude: |\n      (?x)^new/\n"
    project.write({"pyproject.toml": save(project.read("pyproject.toml")), ".pre-commit-config.yaml": save(hooks)})

    assert project.states() == {"new/a.py": ("migrated", "pending"), "old/a.py": ("pending", "pending")}
    assert "pyproject.toml:8" in project.workspace().status(project / "old/a.py").reason

import pytest

from lintfront.findings import Severity
from lintfront.text import Source
from lintfront.tools.ruff_arguments import Job
from lintfront.workspace import Pending, Preferences, Workspace
from tests.ci.reading import workflow
from tests.projects import RUFFS, Project, ruff_version

UNUSED = "import os\n"
HOOKS = "\nrepos:\n- {repo: mirror, hooks: [{id: ruff}]}\n"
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


def outdated_after(workspace):
    workspace.refresh()
    return workspace.take_outdated().open_files


def serving(project, source, **preferences):
    workspace = Workspace(Preferences(**preferences), [project.root], is_live=True)
    workspace.update(source)
    workspace.status(source.path)
    outdated_after(workspace)
    return workspace


def test_the_hint_points_at_the_entry_and_counts_what_waits(project):
    workspace = project.workspace()

    [hint] = workspace.file(project.source("old/a.py", "import os, sys\n")).pending_hint().findings

    assert hint.message == (
        'Ruff is off for this file: ruff\'s `exclude` has "old/**" (pyproject.toml:8). 2 findings wait.'
    )
    [related] = hint.related
    assert (related.path, related.start, related.end) == (project / "pyproject.toml", (7, 4), (7, 12))
    assert codes(workspace.file(project.source("new/a.py")).pending_hint()) == []


def test_every_blocker_is_named(project):
    project.write({".pre-commit-config.yaml": "exclude: ^old/\nrepos:\n- {repo: mirror, hooks: [{id: ruff}]}\n"})

    assert project.workspace().status(project / "old/a.py").reason == (
        'not linted: pre-commit\'s `exclude` has "^old/" (.pre-commit-config.yaml:1), '
        'and ruff\'s `exclude` has "old/**" (pyproject.toml:8); '
        "not formatted: CI doesn't run `ruff format` (.pre-commit-config.yaml:3)"
    )


def test_a_project_without_ruff_is_pending_and_gets_no_hint(tmp_path):
    project = Project(tmp_path, {"pyproject.toml": '[project]\nname = "ruff-like"\n', "a.py": UNUSED})

    assert project.states() == {"a.py": ("pending", "pending")}
    assert codes(project.workspace().file(project.source("a.py")).pending_hint()) == []
    assert codes(project.workspace(pending=Pending.ALL).file(project.source("a.py")).ruff_findings()) == []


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
        assert codes(workspace.file(project.source(name)).own_findings()) == []


def test_a_folder_named_on_purpose_is_checked_though_git_ignores_it(project):
    project.write({".gitignore": "scratch/\n", "scratch/a.py": 'import logging\nlogging.info("rows:", 1)\n'})

    assert project.findings("--select=LF0", "scratch") == [("scratch/a.py", 2, "LF002")]


def test_only_listed_files_can_be_migrated(project):
    project.write({"b.py": UNUSED, "pyproject.toml": PYPROJECT + '[tool.lintfront]\nmigrated = ["new", "old/*.py"]'})

    assert [name for name, state in project.states().items() if state == ("migrated", "migrated")] == ["new/a.py"]
    assert "Lintfront's `migrated`" in project.workspace().status(project / "b.py").reason


def test_scripts_count_as_they_do_for_pre_commit(project):
    project.script("bin/shell", "true")
    project.write({"bin/tool": "#!/usr/bin/env python3\nimport os\n"})
    (project / "bin/tool").chmod(0o755)
    project.write({".pre-commit-config.yaml": "repos:\n- {repo: mirror, hooks: [{id: ruff}]}\n"})

    assert project.findings("bin") == [("bin/tool", 2, "F401")]


def test_unsaved_files_in_folders_that_do_not_exist(project):
    workspace = project.workspace()

    assert codes(workspace.file(project.source("fresh/b.py", UNUSED)).ruff_findings()) == ["F401"]
    assert codes(workspace.file(project.source("old/fresh/b.py", UNUSED)).ruff_findings()) == []


def test_several_roots_a_linked_root_and_a_file_outside_them_all(project, tmp_path):
    other = Project(tmp_path / "other", {"ruff.toml": 'exclude = ["new"]\nlint.select = ["F"]'}, git=False)
    (link := tmp_path / "link").symlink_to(project.root)
    outside = Project(tmp_path / "outside", {"ruff.toml": 'lint.select = ["F"]'})
    workspace = Workspace(Preferences(), [link, other.root])

    found = [
        codes(workspace.file(Source(path, UNUSED)).ruff_findings())
        for path in (link / "new/a.py", link / "old/a.py", other / "new/a.py", other / "old/a.py", outside / "a.py")
    ]

    assert found == [["F401"], [], [], ["F401"], ["F401"]]


@pytest.mark.parametrize(
    ("name", "text", "state"),
    [
        ("pyproject.toml", '[tool.ruff]\nexclude = ["new"]', "pending"),
        ("new/ruff.toml", 'exclude = ["a.py"]', "pending"),
        (".pre-commit-config.yaml", "repos:\n- {repo: mirror, hooks: [{id: ruff-format}]}", "off"),
        ("new/prek.toml", 'repos = [{repo = "mirror", hooks = [{id = "ruff-format"}]}]', "off"),
        (".github/workflows/lint.yml", "on: push\njobs: {lint: {steps: [run: ruff check old]}}", "pending"),
        ("new/.gitignore", "b*.py", "ignored"),
    ],
)
def test_a_config_change_takes_effect(project, name, text, state):
    source = project.source("new/b.py" if state == "ignored" else "new/a.py", UNUSED)
    workspace = serving(project, source)
    assert workspace.status(source.path).lint == "migrated"
    assert outdated_after(workspace) == set()

    project.write({name: text})

    assert outdated_after(workspace) == {source.path}
    assert workspace.status(source.path).lint == state


def test_pending_changed_shows_hints_on_the_lines_changed_since_head(project):
    source = project.source("old/a.py", "import sys\r\nimport os\r\n")
    workspace = serving(project, source, pending=Pending.CHANGED)

    [finding] = workspace.file(source).ruff_findings().findings
    assert (source[finding.span], finding.severity) == ("sys", Severity.HINT)
    assert codes(workspace.file(project.source("old/born.py", UNUSED)).ruff_findings()) == ["F401"]

    project.write({"old/a.py": source.encode()})
    project.commit()
    assert outdated_after(workspace) == {source.path}
    assert codes(workspace.file(source).ruff_findings()) == []


@pytest.mark.parametrize("ruff", RUFFS, ids=ruff_version)
def test_a_preview_gets_past_a_blanket_ignore_but_not_the_others(project, ruff):
    project.write({"ruff.toml": '[lint]\nselect = ["F"]\nper-file-ignores = {"old/*" = ["ALL"], "a.py" = ["F821"]}'})
    workspace, source = project.workspace(ruff_path=ruff), project.source("old/a.py", "import os\nundefined\n")

    assert codes(workspace.file(source).ruff_findings()) == []
    assert codes(workspace.file(source).ruff_findings(preview=True)) == ["F401"]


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


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("# ruff: noqa\nimport os\n", "pending"),
        ("import os\r\nif os:\r\n    #ruff:noqa  (old code)\r\n    pass\r\n", "pending"),
        ("# ruff: noqa: F401\nimport os\n", "migrated"),
        ("import os  # ruff: noqa\n", "migrated"),
        ('HEADER = """\n# ruff: noqa\n"""\n', "migrated"),
    ],
)
def test_a_blanket_noqa_makes_lint_pending(project, text, state):
    workspace = project.workspace()
    assert workspace.status(project / "new/a.py").lint == "migrated"

    project.write({"new/a.py": text.encode()})

    status = workspace.status(project / "new/a.py")
    assert (status.lint, status.format) == (state, "migrated")
    assert ("(new/a.py:" in status.reason) == (state == "pending")


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("app.wsgi", {".pre-commit-config.yaml": "repos:\n- {repo: mirror, hooks: [{id: ruff}]}\n"}),
        ("tools/build.rules", {"tools/ruff.toml": 'extend-include = ["*.rules"]\nlint.select = ["F"]'}),
        ("new/dist/b.py", {}),
        ("new/b.py", {"ruff.toml": 'lint = {select = ["F821"], per-file-ignores = {"b.py" = ["YTT"]}}'}),
    ],
)
def test_whatever_ruff_lints_is_linted(project, name, files):
    project.write({**files, name: "print(undefined)\n"})

    assert (name, 1, "F821") in project.findings()


def test_saving_a_file_with_a_directive_keeps_what_was_learnt_from_the_configs(project):
    project.write({"new/a.py": "# ruff: noqa: E501\n"})
    workspace = serving(project, project.source("new/a.py"))
    before = workspace.project(project.root)

    project.write({"new/a.py": "# ruff: noqa: E501, F401\n"})
    workspace.refresh()

    assert workspace.project(project.root) is before


def test_lintrunner_passes_over_a_blank_file_until_it_has_text(project):
    linter = '{include_patterns = ["**/*.py"], command = ["python", "ruff_linter.py", "@{{PATHSFILE}}"]}'
    project.write({".lintrunner.toml": f"linter = [{linter}]", "new/b.py": "", **workflow("lintrunner --all-files")})
    decider = project.workspace().project(project.root).decider
    assert decider.decide_one(project / "new/b.py").is_off(Job.LINT)

    project.write({"new/b.py": UNUSED})

    assert decider.decide_one(project / "new/b.py").lint == "migrated"


def test_a_pin_without_a_config_or_a_run_is_an_assumption(tmp_path):
    project = Project(tmp_path, {"requirements.txt": "ruff==0.9.1", "a.py": UNUSED})

    assert "requirements.txt:1 pins ruff" in project.run("status").stdout


def test_an_absolute_exclude_counts(project):
    project.write({"ruff.toml": f'exclude = ["{(project / "new").as_posix()}"]'})

    assert project.states() == {"new/a.py": ("pending", "pending"), "old/a.py": ("migrated", "migrated")}


def test_a_subproject_that_its_parent_excludes_is_linted_when_opened_alone(project):
    project.write({"ruff.toml": 'exclude = ["old"]', "old/pyproject.toml": "[tool.ruff]"})

    assert project.workspace().status(project / "old/a.py").lint == "pending"
    assert Workspace(Preferences(), [project / "old"]).status(project / "old/a.py").lint == "migrated"


def test_files_of_other_kinds_are_decided_too(project):
    names = ["new/a.ipynb", "old/a.ipynb", "pyproject.toml", "old/pyproject.toml", "new/notes.md", "app.wsgi"]
    project.write({"old/pyproject.toml": ""})

    decisions = project.workspace().project(project.root).decider.decide(project / name for name in names)

    states = [each.lint for each in decisions.values()]
    assert states == ["migrated", "pending", "migrated", "pending", "off", "off"]


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"ruff.toml": 'extend = "~nobody-of-this-name/ruff.toml"'}, "ruff.toml"),
        ({".pre-commit-config.yaml": "exclude: 'a{99999999999}'" + HOOKS}, "`exclude` at line 1 repeats"),
        ({".pre-commit-config.yaml": "exclude: '('" + HOOKS}, "`exclude` at line 1 is not a valid regular"),
        ({".pre-commit-config.yaml": "files: '^(a|aa)+$'" + HOOKS, "a" * 80 + ".py": ""}, "takes too long"),
        ({"lintfront.toml": 'ci = ["rough check"]'}, "'rough check', in which no run of ruff"),
    ],
)
def test_a_config_that_cannot_be_used_is_named(project, files, complaint):
    project.write(files)

    result = project.run("check")

    assert result.exit_code == 2
    assert complaint in result.stderr

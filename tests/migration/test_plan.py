"""`migrate`: what it does to the files, and that it is all or nothing."""

import subprocess

import pytest

from lintfront.errors import LintfrontError
from lintfront.fixing import saving
from lintfront.workspace import Cancellation, Cancelled, cancellable, migrating
from tests.migration.samples import MESSY, MIGRATED, PENDING, RULES, TIDY, half_migrated, hooks, ruff_toml, snapshot
from tests.notebooks import notebook
from tests.projects import RUFF, RUFFS, Project

LEFTOVERS = 'import logging\n\nlog = logging.getLogger()\nlog.info("rows:", missing)\nl = 1\n'


@pytest.mark.parametrize("ruff", RUFFS)
def test_a_batch_passes_ruff_and_a_rerun_changes_nothing(tmp_path, ruff):
    words = "word " * 30
    project = half_migrated(tmp_path, {"old/b.py": f"def f():\n  raise OSError('{words}')  # {words}\n"})
    result = project.run("migrate", "old", "--ruff", ruff)
    assert (result.exit_code, result.stdout) == (0, "Migrated 3 files: 3 rewritten, ruff.toml updated.\n")
    for job in (["check"], ["format", "--check"]):
        subprocess.run([ruff, *job, "--no-cache"], cwd=project.root, check=True, capture_output=True)
    before = snapshot(project)
    assert project.run("migrate", "old", "--ruff", ruff).stdout == "Migrated 0 files: nothing to change.\n"
    assert snapshot(project) == before


def test_globs_and_relative_paths(tmp_path):
    project = half_migrated(tmp_path)
    assert project.run("migrate", "[ac].py", "../old/deep", cwd="old").exit_code == 0
    assert project.read("ruff.toml") == ruff_toml("old/b.py")


def test_other_files_are_skipped(tmp_path):
    project = half_migrated(tmp_path, {"old/notes.md": ""})
    alone, among = project.run("migrate", "old/notes.md"), project.run("migrate", "old/notes.md", "old/a.py")
    assert (alone.exit_code, among.exit_code, project.read("old/a.py")) == (2, 0, TIDY)
    assert "old/notes.md: it is not a Python file" in among.stderr


def test_one_comment_silences_a_rule_and_its_equivalent(tmp_path):
    text = 'import logging\n\nlogging.info(f"at {logging.root}")'
    project = half_migrated(tmp_path, {"old/a.py": text})
    assert project.run("migrate", "old/a.py", "--add-noqa").exit_code == 0
    assert project.read("old/a.py") == f"{text}  # noqa: G004\n"


def test_a_shebang_gets_no_noqa(tmp_path):
    text = "#!/usr/bin/env python\nx = 1\n"
    project = half_migrated(tmp_path, {"old/a.py": text, "ruff.toml": 'lint.select = ["D100"]\n'})
    project.run("migrate", "old/a.py", "--add-noqa")
    assert project.read("old/a.py").startswith("#!/usr/bin/env python\n")


def test_what_is_left_is_listed_or_suppressed(tmp_path):
    project = half_migrated(tmp_path, {"old/a.py": LEFTOVERS})
    result = project.run("migrate", "old/a.py")
    assert (result.exit_code, project.read("old/a.py"), project.states()["old/a.py"]) == (1, LEFTOVERS, MIGRATED)
    assert sorted(line.split()[1] for line in result.stdout.splitlines()[:3]) == ["E741", "F821", "LF002"]
    result = project.run("migrate", "old/a.py", "--add-noqa")
    assert (result.exit_code, result.stdout) == (0, "Migrated 0 files: 1 rewritten, 3 suppressed.\n")
    assert project.findings() == []


@pytest.mark.parametrize(("rules", "call"), [(RULES, '"at %s", n'), (RULES.replace('"G", ', ""), 'f"at {n}"')])
def test_messages_are_made_lazy_only_where_the_config_asks(tmp_path, rules, call):
    text = 'import logging\n\nn = 1\nlogging.info(f"at {n}")\n'
    project = half_migrated(tmp_path, {"old/a.py": text, "ruff.toml": f'exclude = ["old"]\n{rules}'})
    project.run("migrate", "old/a.py", "--unsafe-fixes")
    assert project.read("old/a.py").endswith(f"logging.info({call})\n")


def test_diff_writes_nothing_and_is_a_patch(tmp_path):
    project = half_migrated(tmp_path)
    before = snapshot(project)
    result = project.run("migrate", "old", "--diff")
    assert (result.exit_code, snapshot(project)) == (1, before)
    subprocess.run(["git", "apply", "-p0"], input=result.stdout_bytes, cwd=project.root, check=True)
    assert project.run("migrate", "old", "--diff").exit_code == 0


def test_modes_and_line_ends_are_kept(tmp_path):
    files = {"old/a.py": MESSY, "ruff.toml": ruff_toml("old/**")}
    project = half_migrated(tmp_path, {name: text.replace("\n", "\r\n").encode() for name, text in files.items()})
    (project / "old/a.py").chmod(0o751)
    project.run("migrate", "old/a.py")
    assert project.read("old/a.py") == TIDY.replace("\n", "\r\n")
    assert project.read("ruff.toml") == ruff_toml("old/b.py", "old/deep/**").replace("\n", "\r\n")
    assert (project / "old/a.py").stat().st_mode & 0o777 == 0o751


def test_a_bom_goes_as_the_formatter_wants(tmp_path):
    project = half_migrated(tmp_path, {"old/a.py": "\ufeff" + TIDY, "ruff.toml": "\ufeff" + ruff_toml("old/a.py")})
    project.run("migrate", "old/a.py")
    assert (project.read("old/a.py"), project.read("ruff.toml")[0]) == (TIDY, "\ufeff")


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({"ruff.toml": "exclude = [\n"}, "old", "ruff.toml"),
        ({}, "odl", "cannot migrate odl: it does not exist"),
    ],
)
def test_bad_input_changes_nothing(tmp_path, files, path, message):
    project = half_migrated(tmp_path, files)
    before = snapshot(project)
    result = project.run("migrate", "old/a.py", path)
    assert (result.exit_code, snapshot(project)) == (2, before)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f(:\n", "old/b.py:1 does not parse"),
        ("x = 1\nmatch x:\n    case 1:\n        pass\n", "old/b.py:2 does not parse"),
        (b"x = '\xe9'\n", "cannot decode"),
        (b"# coding: latin-1\nx = '\xe9'\n", "ruff reads only UTF-8"),
    ],
)
def test_a_file_that_ruff_cannot_read_stays_pending_and_the_rest_is_migrated(tmp_path, text, message):
    config = 'target-version = "py39"\nextend-exclude = ["old"]\n'
    project = Project(tmp_path, {"ruff.toml": config, "old/a.py": "x=1\n", "old/b.py": text})
    before = snapshot(project)
    alone = project.run("migrate", "old/b.py")
    assert (alone.exit_code, snapshot(project)) == (2, before)
    result = project.run("migrate", "old")
    assert result.exit_code == 0
    assert message in result.stderr and message in alone.stderr
    assert project.states() == {"old/a.py": ("migrated", "migrated"), "old/b.py": ("pending", "pending")}


def test_only_the_files_that_were_pending_are_counted(tmp_path):
    project = Project(tmp_path, {"ruff.toml": 'extend-exclude = ["late.py"]\n', "done.py": "", "late.py": "x=1\n"})
    assert "Migrated 1 file: 1 rewritten" in project.run("migrate", ".").stdout


def test_unsafe_fixes_can_be_allowed_for_some_rules(tmp_path):
    text = 'import logging\n\n\ndef f(a):\n    unused = 1\n    logging.info("a: %s" % a)\n    return a == None\n'
    config = 'extend-exclude = ["a.py"]\nlint.select = ["E", "F", "G"]\n'
    project = Project(tmp_path, {"ruff.toml": config, "a.py": text})
    assert "E711" in project.run("migrate", "a.py", "--unsafe-fixes-for", "F841,G002").stdout
    assert project.read("a.py") == text.replace("    unused = 1\n", "").replace('" % a', '", a')


def test_a_ruff_that_fails_halfway_changes_nothing(tmp_path):
    project = half_migrated(tmp_path)
    ruff = project.script("ruff.sh", f'case "$*" in *stdin*c.py*) exit 101;; esac\nexec {RUFF} "$@"')
    before = snapshot(project)
    assert (project.run("migrate", "old", "--ruff", ruff).exit_code, snapshot(project)) == (2, before)


def test_a_file_that_changed_meanwhile_stops_everything(tmp_path):
    project = half_migrated(tmp_path)
    plan = migrating.plan_for_file(project.workspace(), project / "old/a.py", batch=True)
    project.write({"old/deep/c.py": "edited = True\n"})
    before = snapshot(project)
    with pytest.raises(LintfrontError, match="changed on disk"):
        plan.apply()
    assert snapshot(project) == before


@pytest.mark.parametrize("failing", ["b.py", "ruff.toml"])
def test_an_interrupt_while_writing_is_rolled_back(tmp_path, monkeypatch, failing):
    project = half_migrated(tmp_path)
    before, save, interrupts = snapshot(project), saving.save, [KeyboardInterrupt]

    def interrupted_save(old, new):
        save(old, new)
        if new.path.name == failing and interrupts:
            raise interrupts.pop()

    monkeypatch.setattr(saving, "save", interrupted_save)
    assert (project.run("migrate", "old").exit_code, snapshot(project)) == (130, before)
    assert project.run("migrate", "old").exit_code == 0


def test_the_editor_plans_on_unsaved_buffers(tmp_path):
    project = half_migrated(tmp_path, {"other.py": MESSY, "ruff.toml": ruff_toml("old/**", "other.py")})
    workspace, steps = project.workspace(), []
    workspace.update(project.source("old/b.py", "typed  =  1\n"))
    workspace.update(project.source("ruff.toml", "# typed\n" + ruff_toml("old/**", "other.py")))
    plan = migrating.plan_for_file(
        workspace, project / "old/a.py", batch=True, progress=lambda *step: steps.append(step)
    )
    texts = [change.new.text for change in plan.changes]
    assert texts == [TIDY, "typed = 1\n", TIDY, "# typed\n" + ruff_toml("other.py")]
    assert steps == [(0, 3), (1, 3), (2, 3)]
    assert project.states()["old/a.py"] == PENDING


def test_planning_can_be_cancelled(tmp_path):
    project, cancel = half_migrated(tmp_path), Cancellation()
    with pytest.raises(Cancelled), cancellable(cancel):
        migrating.plan_for_file(project.workspace(), project / "old/a.py", progress=lambda *_: cancel.cancel())


def test_the_unsafe_fixes_that_would_help_are_counted(tmp_path):
    text = (
        'import logging\n\n\ndef f(x):\n    y = 1\n    logging.info(f"at {x}")\n    logging.info("%s" " %s", x, x, x)\n'
    )
    project = half_migrated(tmp_path, {"old/a.py": text})
    assert "`--unsafe-fixes` would fix 2," in project.run("migrate", "old/a.py").stdout
    assert project.run("migrate", "old/a.py", "--unsafe-fixes").stdout.count("old/a.py:") == 1


def test_the_version_warning_is_told_once_and_apart_from_the_notes(tmp_path):
    project = half_migrated(tmp_path, {".pre-commit-config.yaml": hooks().replace("main", "v0.6.1")})
    assert migrating.plan_for_file(project.workspace(), project / "old/a.py").notes == []
    assert project.run("migrate", "old").stderr.count("asks for ruff==0.6.1") == 1


def test_a_notebook_is_migrated_with_its_outputs_and_layout(tmp_path):
    project = half_migrated(tmp_path, {"old/n.ipynb": notebook("%time x=1\nimport os", "y  =  os.sep").encode()})
    assert project.run("migrate", "old").exit_code == 0
    assert project.read("old/n.ipynb") == notebook("%time x=1\nimport os", "y = os.sep")


def test_a_first_migration_keeps_to_the_oldest_python(tmp_path):
    text = "from typing import Optional\n\n\ndef f(n: Optional[int] = None):\n    return n\n"
    project = Project(tmp_path, {"setup.cfg": "[options]\npython_requires = >=3.8\n", "a.py": text})
    project.run("migrate", "a.py")
    assert 'target-version = "py38"' in project.read("ruff.toml")
    assert project.read("a.py") == text


def test_a_hint_is_nothing_to_settle(tmp_path):
    text = f'import logging\n\nlogging.info(\n    "could not"\n    "connect{" to it" * 12}"\n)\n'
    project = Project(tmp_path, {"ruff.toml": 'exclude = ["a.py"]\nlint.select = ["F"]\n', "a.py": text})

    assert project.run("migrate", "a.py").exit_code == 0
    assert project.run("migrate", "a.py", "--add-noqa").exit_code == 0
    assert project.read("a.py") == text
    assert "LF401 (hint)" in project.run("check").stdout

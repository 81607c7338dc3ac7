"""`migrate --commit` and `resolve --continue`, with real git."""

import pytest

from tests.migration.samples import MESSY, TIDY, half_migrated, snapshot
from tests.projects import GIT_ENVIRONMENT

LISTING = ".git-blame-ignore-revs"
FUNCTIONS = "import os\n" + "".join(f"def f{number}( x ):\n    return x+{number}\n\n\n" for number in range(4))


@pytest.fixture(autouse=True)
def identity(monkeypatch):
    for name, value in GIT_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)


def files_of(project, commit):
    return project.git("show", "--name-only", "--format=", commit).stdout.split()


def test_the_batch_is_committed_alone_and_listed(tmp_path):
    project = half_migrated(tmp_path, {LISTING: b"# Black\r\n" + b"0" * 40, "staged.txt": "", "edited.txt": ""})
    project.write({"staged.txt": "1\n", "edited.txt": "1\n", "untracked.txt": ""})
    project.git("add", "staged.txt")

    result = project.run("migrate", "--commit", "deep", cwd="old")

    assert (result.exit_code, "squash" in result.stdout) == (0, True)
    assert (files_of(project, "HEAD^"), files_of(project, "HEAD")) == (["old/deep/c.py", "ruff.toml"], [LISTING])
    batch = project.git("rev-parse", "HEAD^").stdout.strip()
    assert project.read(LISTING) == f"# Black\r\n{'0' * 40}\r\n\r\n# Move old/deep under ruff\r\n{batch}\r\n"
    assert project.git("status", "--short").stdout == " M edited.txt\nM  staged.txt\n?? untracked.txt\n"
    assert "nothing to commit" in project.run("migrate", "--commit", "old/deep").stdout


@pytest.mark.parametrize("name", ["old/a.py", "ruff.toml", LISTING])
def test_a_persons_edit_is_never_part_of_the_batch(tmp_path, name):
    project = half_migrated(tmp_path, {LISTING: ""})
    project.write({name: project.read(name) + "# Mine\n"})
    before = snapshot(project)
    result = project.run("migrate", "--commit", "old")
    assert (result.exit_code, name in result.stderr, snapshot(project)) == (2, True, before)


def test_a_batch_that_would_fail_ci_is_not_written(tmp_path):
    project = half_migrated(tmp_path, {"old/a.py": "print(missing)\n"})
    before = snapshot(project)
    assert (project.run("migrate", "--commit", "old").exit_code, snapshot(project)) == (1, before)
    assert project.run("migrate", "--commit", "--add-noqa", "old").exit_code == 0


def test_a_failing_hook_stops_the_commit_and_loses_nothing(tmp_path):
    project = half_migrated(tmp_path)
    project.script(".git/hooks/pre-commit", "exit 1")
    project.write({"new.py": "staged = 1\n"})
    project.git("add", "new.py")
    result = project.run("migrate", "--commit", "old/a.py")
    assert (result.exit_code, "files are written" in result.stderr) == (2, True)
    assert project.git("status", "--short").stdout == "M  new.py\n M old/a.py\n M ruff.toml\n"


def diverged(tmp_path, *commits):
    """`topic` has a commit for each replacement in old/a.py or set of files, and `main` has migrated `old`."""
    project = half_migrated(tmp_path, {"old/a.py": FUNCTIONS})
    project.git("switch", "--create", "topic")
    for change in commits:
        project.write(change if isinstance(change, dict) else {"old/a.py": project.read("old/a.py").replace(*change)})
        project.commit()
    project.git("switch", "main")
    project.run("migrate", "old")
    project.commit()
    project.git("switch", "topic")
    return project


@pytest.mark.parametrize("command", ["rebase main", "rebase --apply main", "cherry-pick main..old-topic", "merge main"])
def test_a_branch_is_taken_all_the_way(tmp_path, command):
    only_layout = ("f1( x )", "f1(x )")
    project = diverged(tmp_path, ("x+0", "x-0"), only_layout, ("x+3", "x-3"), {"old/last.py": MESSY})
    if "cherry-pick" in command:
        project.git("branch", "old-topic")
        project.git("reset", "--hard", "main")
    project.git(*command.split(), check=False)

    result = project.run("resolve", "--continue")

    assert (result.exit_code, project.git("status", "--short", "--branch").stdout) == (0, "## topic\n"), result.output
    assert project.git("rev-list", "--count", "main..").stdout == ("5\n" if "merge" in command else "3\n")
    assert ("x - 0" in project.read("old/a.py"), "x - 3" in project.read("old/a.py")) == (True, True)
    assert project.read("old/last.py") == TIDY


def test_it_stops_at_a_real_conflict_and_goes_on_afterwards(tmp_path):
    project = diverged(tmp_path, ("x+0", "x-0"), {"notes.txt": "topic\n"}, ("x+3", "x-3"))
    project.git("switch", "main")
    project.write({"notes.txt": "main\n"})
    project.commit()
    project.git("rebase", "main", "topic", check=False)

    result = project.run("resolve", "--continue")
    assert (result.exit_code, "has stopped" in result.stdout) == (1, True)

    project.write({"notes.txt": "both\n"})
    project.git("add", "notes.txt")
    assert project.run("resolve", "--continue").stdout.endswith("The rebase is finished.\n")
    assert project.run("resolve", "--continue").exit_code == 2


def test_it_stops_where_an_interactive_rebase_asks_to(tmp_path):
    project = diverged(tmp_path, ("x+0", "x-0"), {"notes.txt": ""}, ("x+3", "x-3"))
    project.git("-c", "sequence.editor=sed -i.old 2s/pick/edit/", "rebase", "--interactive", "main", check=False)
    assert "where you asked" in project.run("resolve", "--continue").stdout


@pytest.mark.parametrize(
    ("change", "broken"),
    [(None, "`os`"), ({"user.py": "from old.a import os\n\nprint(os)\n"}, "user.py")],
    ids=["in the file", "in another"],
)
@pytest.mark.parametrize("command", ["merge", "merge --no-commit", "rebase"])
def test_a_clean_merge_that_lost_an_import(tmp_path, change, broken, command):
    tidy = "import os\n\n\n" + "\n\n".join(f"def f{number}(x):\n    return x + {number}\n" for number in range(4))
    project = half_migrated(tmp_path, {"old/a.py": tidy})
    project.git("switch", "--create", "topic")
    project.write(change or {"old/a.py": tidy.replace("x + 3", "os.sep")})
    project.write({"old/b.py": MESSY.replace(":x", ":1")} if command == "rebase" else {})
    project.commit()
    project.git("switch", "main")
    project.run("migrate", "old")
    project.commit()
    project.git("switch", "topic")
    project.git(*command.split(), "main", check=False)

    result = project.run("resolve")

    assert result.exit_code == 1
    assert broken in result.stdout.partition("broken      old/a.py")[2]

from tests.migration.samples import TIDY, half_migrated, hooks, ruff_toml
from tests.projects import Project


def test_a_file_that_is_excluded_again(tmp_path):
    project = half_migrated(tmp_path)
    project.write({"ruff.toml": ruff_toml("old/**", "n*.py")})
    assert project.findings("--since", "HEAD") == [("new.py", 1, "LF302")]
    assert 'has "n*.py" (ruff.toml:4)' in project.run("check", "--since", "HEAD").stdout
    assert project.findings() == project.findings("--since", "HEAD", "--ignore", "LF302") == []
    assert project.findings("--since", "HEAD", "old") == []


def test_new_and_moved_files(tmp_path):
    project = half_migrated(tmp_path, {"new.py": "".join(f"n{number} = 1\n" for number in range(9))})
    project.git("mv", "old/a.py", "old/renamed.py")
    project.git("mv", "new.py", "old/hidden.py")
    project.write({"old/born.py": "", "fine.py": TIDY})
    assert project.findings("--since", "HEAD") == [("old/born.py", 1, "LF303"), ("old/hidden.py", 1, "LF302")]


def test_a_branch_is_not_blamed_for_what_was_migrated_after_it_forked(tmp_path):
    project = half_migrated(tmp_path)
    project.git("branch", "feature")
    project.run("migrate", "old")
    project.commit()
    project.git("switch", "feature")
    assert project.findings("--since", "main") == []


def test_a_job_that_no_file_gets(tmp_path):
    config = ".pre-commit-config.yaml"
    project = Project(tmp_path, {config: hooks(), "a.py": TIDY})
    project.write({config: hooks().replace("  - id: ruff-format\n", ""), "born.py": ""})
    assert project.findings("--since", "HEAD") == [("a.py", 1, "LF302")]


def test_without_ruff_or_git(tmp_path):
    project = Project(tmp_path / "no-ruff")
    project.write({"born.py": ""})
    assert project.findings("--since", "HEAD") == []
    result = Project(tmp_path / "no-git", {"a.py": ""}, git=False).run("check", "--since", "HEAD")
    assert result.exit_code == 2
    assert "not in a git repository" in result.stderr

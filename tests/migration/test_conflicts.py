"""`resolve`, in real merges and rebases."""

import pytest

from tests.migration.samples import MESSY, MIGRATED, PENDING, TIDY, half_migrated, hooks, ruff_toml, snapshot

HOOKS = ".pre-commit-config.yaml"
EDITED = MESSY.replace("'a':x", "'a':x,'b':os.sep")
EDITED_AND_TIDY = 'import os\n\n\ndef f(x):\n    return {"a": x, "b": os.sep}\n'


def conflict(project, on_main, on_branch, command="merge"):
    """Each change is either files to write or a path to migrate. Leaves the branch in the middle of `command`."""
    project.git("branch", "feature")
    for branch, changes in (("main", on_main), ("feature", on_branch)):
        project.git("switch", branch)
        for change in changes:
            project.write(change) if isinstance(change, dict) else project.run("migrate", change)
        project.commit()
    assert project.git(*command.split(), "main", check=False).returncode == 1
    return project


def unmerged(project):
    return project.git("diff", "--name-only", "--diff-filter=U").stdout.split()


@pytest.mark.parametrize(
    "command",
    ["merge", "rebase", "rebase --apply", "cherry-pick", "-c merge.conflictStyle=diff3 merge --strategy=resolve"],
)
def test_an_edit_survives_the_other_sides_migration(tmp_path, command):
    project = conflict(half_migrated(tmp_path), ["old"], [{"old/a.py": EDITED}], command)
    result = project.run("resolve", cwd="old")
    assert (result.exit_code, project.read("old/a.py"), unmerged(project)) == (0, EDITED_AND_TIDY, [])


def test_files_that_git_checks_out_with_other_line_ends(tmp_path):
    project = half_migrated(tmp_path, {".gitattributes": "*.py text eol=crlf\n"})
    assert conflict(project, ["old"], [{"old/a.py": EDITED}]).run("resolve").exit_code == 0
    assert project.read("old/a.py") == EDITED_AND_TIDY.replace("\n", "\r\n")


def test_a_real_conflict_keeps_its_markers(tmp_path):
    main = ["old", {"old/a.py": TIDY.replace("x}", "1}")}]
    project = conflict(half_migrated(tmp_path), main, [{"old/a.py": MESSY.replace(":x", ":2")}])
    for _ in range(2):
        result = project.run("resolve")
        assert (result.exit_code, unmerged(project)) == (1, ["old/a.py"])
        assert "old/a.py: 1 real conflict remains" in result.stdout
    expected = 'def f(x):\n<<<<<<< HEAD\n    return {"a": 2}\n=======\n    return {"a": 1}\n>>>>>>> main\n'
    assert project.read("old/a.py") == expected


def test_what_is_left_alone(tmp_path):
    project = half_migrated(tmp_path, {"notes.txt": "0\n"})
    main = ["old/a.py", "old/deep", {"old/b.py": "main = 1\n", "notes.txt": "1\n"}]
    conflict(project, main, [dict.fromkeys(["old/a.py", "old/b.py", "notes.txt"], EDITED)])
    project.write({"old/a.py": project.read("old/a.py").replace("'b'", "'begun'")})
    before = snapshot(project)
    result = project.run("resolve")
    assert (result.exit_code, snapshot(project)) == (1, before)
    assert result.stdout.splitlines()[:3] == [
        "left alone  notes.txt: it is not one of the project's Python files",
        "left alone  old/a.py: it was edited since the merge",
        "left alone  old/b.py: it is not migrated",
    ]


def test_a_file_that_one_side_deleted(tmp_path):
    project = half_migrated(tmp_path)
    project.git("switch", "--create", "other")
    project.git("rm", "old/a.py")
    project.commit()
    project.git("switch", "main")
    project.run("migrate", "old")
    project.commit()
    project.git("merge", "other", check=False)
    assert "old/a.py: one side deleted or moved it" in project.run("resolve").stdout


@pytest.mark.parametrize(
    "configs",
    [
        {"ruff.toml": ruff_toml("old/a.py", "old/b.py", "old/deep")},
        {"ruff.toml": ruff_toml("old/**")},
        {"ruff.toml": 'exclude = ["old/a.py", "old/b.py", "old/deep"]\n'},
        {"ruff.toml": 'lint.exclude = ["old/**"]\n[format]\nexclude = ["old/**"]\n'},
        {"ruff.toml": "", HOOKS: hooks("exclude: ^(old/a\\.py|old/b\\.py|old/deep/.*)$")},
        {"ruff.toml": "", ".pre-commit-config.yml": hooks("exclude: ^(old/a\\.py|old/b\\.py|old/deep/.*)$")},
    ],
)
def test_two_batches_in_parallel(tmp_path, configs):
    project = conflict(half_migrated(tmp_path, configs), ["old/a.py"], ["old/b.py"])
    assert project.run("resolve").exit_code == 0
    assert project.states("old") == {"old/a.py": MIGRATED, "old/b.py": MIGRATED, "old/deep/c.py": PENDING}


def test_lists_keep_the_entries_and_comments_of_both_sides(tmp_path):
    def config(*lines):
        return {"ruff.toml": "exclude = [\n" + "".join(f"    {line}\n" for line in lines) + "]\n"}

    project = half_migrated(tmp_path, config("# (1)", '"one",', "# (2)", '"two",', '"old",'))
    main = config("# (2)", '"two",', '"old",', '"both",', '"main",  # generated')
    branch = config("# (1)", '"one",', "# (2)", '"old",', '"both",', "# (3)", '"branch",')
    assert conflict(project, [main], [branch]).run("resolve").exit_code == 0
    merged = config("# (2)", '"old",', '"both",', "# (3)", '"branch",', '"main",  # generated')
    assert project.read("ruff.toml") == merged["ruff.toml"]


def test_sources_wait_for_a_config_that_is_really_in_conflict(tmp_path):
    main = ["old", {"ruff.toml": "line-length = 90\n"}]
    project = conflict(half_migrated(tmp_path), main, [{"ruff.toml": "line-length = 99\n", "old/a.py": EDITED}])
    assert "old/a.py: resolve ruff.toml first, then run this again" in project.run("resolve").stdout
    project.write({"ruff.toml": "line-length = 99\n"})
    project.run("resolve")
    assert (project.read("old/a.py"), unmerged(project)) == (EDITED_AND_TIDY, ["ruff.toml"])


def test_without_a_conflict(tmp_path):
    result = half_migrated(tmp_path).run("resolve")
    assert (result.exit_code, result.stdout) == (0, "No file is in conflict.\n")


@pytest.mark.parametrize("name", ["ruff.toml", "base.toml"])
def test_each_side_lifts_a_per_file_ignore(tmp_path, name):
    keys = "".join(f'"{pattern}" = ["ALL"]\n' for pattern in ("old/a.py", "old/b.py", "old/deep/**"))
    files = {"ruff.toml": 'extend = "base.toml"\n'} | {name: f"[lint.per-file-ignores]\n{keys}"}
    project = conflict(half_migrated(tmp_path, files), ["old/a.py"], ["old/b.py"])
    assert project.run("resolve").exit_code == 0
    assert project.read(name) == '[lint.per-file-ignores]\n"old/deep/**" = ["ALL"]\n'


def test_a_per_file_ignore_that_the_other_side_changed_is_a_real_conflict(tmp_path):
    config = '[lint.per-file-ignores]\n"old/**" = ["ALL"]\n'
    project = half_migrated(tmp_path, {"ruff.toml": config})
    conflict(project, ["old"], [{"ruff.toml": config.replace("ALL", "F401")}])
    assert (project.run("resolve").exit_code, unmerged(project)) == (1, ["ruff.toml"])


SPACED = "import os\ndef a( ):\n  return {}\ndef b():\n  return 0\ndef c():\n  return {}\n"


def test_an_import_stays_that_one_side_stopped_using_and_the_other_began_to_use(tmp_path):
    project = half_migrated(tmp_path, {"old/a.py": SPACED.format("os.sep", 1)})
    project.git("switch", "--create", "scratch")
    project.run("migrate", "old/a.py")
    migrated = project.read("old/a.py").replace("return 1", "return os.curdir")
    project.git("switch", "--force", "main")
    conflict(project, ["old", {"old/a.py": migrated}], [{"old/a.py": SPACED.format(2, 1)}])
    assert project.run("resolve").exit_code == 0
    assert project.read("old/a.py") == migrated.replace("os.sep", "2")


@pytest.mark.parametrize(
    ("on_main", "on_branch", "fault"),
    [
        (("def b():", "def renamed():"), "def d():\n  return b()\n", "`b` would be undefined"),
        (("def b():", "def d():\n    return 3\n\n\ndef b():"), "def d():\n  return 4\n", "F811"),
    ],
)
def test_a_merge_that_is_worse_than_both_sides_is_not_staged(tmp_path, on_main, on_branch, fault):
    base = SPACED.format("os.sep", 1)
    project = half_migrated(tmp_path, {"old/a.py": base})
    project.run("migrate", "old/a.py")
    migrated = project.read("old/a.py").replace(*on_main)
    project.git("checkout", ".")
    conflict(project, ["old", {"old/a.py": migrated}], [{"old/a.py": base + on_branch}])
    result = project.run("resolve")
    assert (result.exit_code, unmerged(project)) == (1, ["old/a.py"])
    assert fault in result.stdout.partition("worse than both sides")[2]


def test_a_config_that_merges_into_nonsense_is_not_staged(tmp_path):
    project = half_migrated(tmp_path, {"ruff.toml": f"# Top\n\n{ruff_toml('old/a.py', 'old/b.py')}"})
    main = {"ruff.toml": f"line-length = 90\n# Top\n\n{ruff_toml('old/a.py')}"}
    branch = {"ruff.toml": f"# Top\n\nline-length = 99\n{ruff_toml('old/b.py')}"}
    assert (conflict(project, [main], [branch]).run("resolve").exit_code, unmerged(project)) == (1, ["ruff.toml"])


def test_a_file_with_a_git_filter_is_left_alone(tmp_path):
    project = conflict(
        half_migrated(tmp_path, {".gitattributes": "a.py filter=vault\n"}), ["old"], [{"old/a.py": EDITED}]
    )
    project.git("config", "filter.vault.clean", "cat")
    assert "old/a.py: it needs git's filter `vault`" in project.run("resolve").stdout


@pytest.mark.parametrize("is_new", [True, False])
def test_a_name_that_the_migration_removed_and_the_branch_takes(tmp_path, is_new):
    text, taker = "import os\n\nw = 0\ny = 0\nx=1\n", "from old.a import os\nx=1\n"
    project = half_migrated(tmp_path, {"old/a.py": text, **({} if is_new else {"old/use.py": taker})})
    branch = {"old/a.py": text.replace("1", "2"), "old/use.py": taker.replace("1", "os" if is_new else "2")}
    result = conflict(project, ["old"], [branch]).run("resolve")
    assert unmerged(project) == ["old/a.py"] * is_new
    assert ("old/use.py imports `os`" in result.stdout) == is_new

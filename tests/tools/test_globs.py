import random
import subprocess

from lintfront.tools import globs
from tests.projects import RUFF, Project

PIECES = ["a", "b", "*", "**", "a*", "?", "[ab]", "[!a]", "{a,ab}", "*.py", "x.py", "x.p?", "."]


def test_our_matching_is_ruffs(tmp_path):
    names = [f"{one}{two}x.py" for one in ("", "a/", "b/", "ab/") for two in ("", "a/", "b/")]
    project = Project(tmp_path, dict.fromkeys(names, ""), git=False)
    generator = random.Random(4)
    for _ in range(120):
        pattern = "/".join(generator.choices(PIECES, k=generator.randint(1, 3))) + generator.choice(["", "", "/"])
        if set(pattern) <= set("./"):
            continue
        project.write({"ruff.toml": f'exclude = ["{pattern}"]'})
        command = [RUFF, "check", "--force-exclude", "--show-files", *names]
        listed = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True).stdout

        kept = {str(project / name) for name in names if not globs.covers(pattern, project.root, project / name)}

        assert kept == set(listed.splitlines()), pattern
        assert all(
            globs.literal_in(pattern) in str(project / name) for name in names if str(project / name) not in kept
        )


def test_the_base_folder_is_not_a_pattern(tmp_path):
    base = tmp_path / "[v1] {old}"

    assert globs.covers("vendor/**", base, base / "vendor/a.py")


def test_many_stars_do_not_backtrack(tmp_path):
    assert not globs.matches("*a" * 30 + "*b", tmp_path, tmp_path / ("a" * 200))
    assert globs.matches("*a" * 30 + "*b", tmp_path, tmp_path / ("a" * 200 + "b"))

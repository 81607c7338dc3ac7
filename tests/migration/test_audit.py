import pytest

from tests.migration.samples import MESSY, half_migrated


@pytest.mark.parametrize("options", [[], ["--add-noqa"], ["--unsafe-fixes", "--add-noqa"]])
def test_a_mechanical_batch_is_clean(tmp_path, options):
    project = half_migrated(tmp_path, {"old/a.py": MESSY + f"l = f == None\ns = '{'word ' * 30}'\n"})
    project.run("migrate", "old", *options)
    project.commit()
    result = project.run("audit", "HEAD^", *{"--unsafe-fixes"}.intersection(options))
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr == "3 files migrated since HEAD^, none edited by hand.\n"


@pytest.mark.parametrize("name", ["old/a.py", "moved.py"])
def test_only_the_hand_edit_is_shown(tmp_path, name):
    steps = "".join(f"print({number})\n" for number in range(9))
    project = half_migrated(tmp_path, {"old/a.py": MESSY + steps})
    project.run("migrate", "old")
    project.git("mv", "old/a.py", name, check=False)
    project.write({name: project.read(name).replace("print(5)\n", ""), "new.py": "edited = 1\n", "born.py": ""})
    result = project.run("audit", "HEAD", cwd="old")
    assert result.exit_code == 1
    assert [line for line in result.stdout.splitlines()[2:] if line[0] in "+-"] == ["-print(5)"]


def test_an_unsafe_fix_is_shown_unless_it_was_asked_for(tmp_path):
    project = half_migrated(tmp_path, {"old/a.py": "print(print == None)\n"})
    project.run("migrate", "old/a.py", "--unsafe-fixes")
    assert "+print(print is None)" in project.run("audit", "HEAD").stdout


def test_line_ends_are_not_an_edit(tmp_path):
    project = half_migrated(tmp_path)
    project.run("migrate", "old")
    project.write({"old/a.py": project.read("old/a.py").replace("\n", "\r\n").encode()})
    assert project.run("audit", "HEAD").exit_code == 0


def test_an_unknown_revision(tmp_path):
    result = half_migrated(tmp_path).run("audit", "mian")
    assert result.exit_code == 2
    assert "git knows no revision 'mian'" in result.stderr


def test_a_config_that_is_a_link(tmp_path):
    project = half_migrated(tmp_path)
    (project / "ruff.toml").rename(project / "shared.toml")
    (project / "ruff.toml").symlink_to("shared.toml")
    project.commit()
    project.run("migrate", "old")
    assert project.run("audit", "HEAD").stderr == "3 files migrated since HEAD, none edited by hand.\n"

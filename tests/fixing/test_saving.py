import errno
import fcntl
import os
import resource
import signal
import struct
import subprocess
import sys

import pytest

from lintfront.errors import LintfrontError
from lintfront.fixing.saving import save, save_all
from lintfront.text import Source
from tests.projects import Project

BROKEN = 'import logging\nlogging.info("rows:", 1)\n'


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"a.py": BROKEN}, git=False)


def rewrite(project, text="x = 1\n"):
    save(project.source("a.py"), project.source("a.py", text))


def names(project):
    return sorted(path.name for path in project.root.iterdir())


def access_list(user):
    entries = [(1, 6, -1), (2, 6, user), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:  # Where a file system has none, none can be lost.
        if error.errno != errno.ENOTSUP:
            raise


def attributes(path):
    return {name: os.getxattr(path, name) for name in os.listxattr(path)}, path.stat().st_mode


@pytest.mark.parametrize("text", ["x = 1\n", BROKEN * 3])
def test_a_hard_link_sees_the_new_text(project, text):
    os.link(project / "a.py", project / "twin")
    rewrite(project, text)
    assert project.read("twin") == text


@pytest.mark.parametrize(
    ("holder", "name", "value"),
    [
        ("a.py", "user.origin", b"kept"),
        ("a.py", "system.posix_acl_access", access_list(77)),
        (".", "system.posix_acl_default", access_list(78)),
    ],
)
def test_attributes_are_neither_lost_nor_gained(project, holder, name, value):
    set_attribute(project / holder, name, value)
    before = attributes(project / "a.py")
    rewrite(project)
    assert attributes(project / "a.py") == before


def test_a_file_that_another_run_is_writing_is_refused(project):
    with (project / "a.py").open() as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        with pytest.raises(LintfrontError, match="another program"):
            rewrite(project)


def test_bytes_that_would_not_survive_decoding_are_refused(project):
    data = b"# coding: cp932\n# \x87\x90\n" + BROKEN.encode()
    project.write({"a.py": data})
    result = project.run("check", "--fix")
    assert (result.exit_code, (project / "a.py").read_bytes()) == (2, data)
    assert "two spellings" in result.stderr


@pytest.mark.parametrize("twins", [[], ["twin"]])
def test_a_write_that_runs_out_of_room_changes_nothing(project, twins):
    for twin in twins:
        os.link(project / "a.py", project / twin)

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(BROKEN) + 1,) * 2)

    # The limit would cut cached bytecode short too.
    result = project.spawn("check", "--fix", preexec_fn=limit, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert "cannot write" in result.stderr
    assert (project.read("a.py"), names(project)) == (BROKEN, ["a.py", *twins])


def test_a_rerun_clears_what_a_killed_run_left(project):
    killed = "import os; os.replace = lambda *_: os._exit(9); from lintfront.cli import main; main(['check', '--fix'])"
    subprocess.run([sys.executable, "-c", killed], cwd=project.root, check=False)
    assert len(names(project)) == 2
    assert project.findings("--fix") == []
    assert names(project) == ["a.py"]


def test_saving_several_files_is_undone_when_one_fails(project):
    changes = [
        (project.source("a.py"), project.source("a.py", "x = 1\n")),
        (None, project.source("ruff.toml", "")),
        (None, Source(project / "absent/ruff.toml", "")),
    ]
    with pytest.raises(LintfrontError, match="cannot create"):
        save_all(changes)
    assert (project.read("a.py"), names(project)) == (BROKEN, ["a.py"])

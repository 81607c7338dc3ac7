"""The copy that hooks run in is kept, and has to follow the work tree."""

import os
import shutil

import pytest

from lintfront.tools.git import Repository
from lintfront.tools.hook_runner import HookCheckouts
from tests.projects import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", {"a.py": "", "data/old.txt": "old", "one.txt": "1", "two.txt": "2"})


@pytest.fixture
def copied(project):
    """Brings the copy up to date, and gives its folder."""
    checkouts = HookCheckouts()

    def copied():
        with checkouts.holding(Repository(project.root), project / "a.py") as checkout:
            return checkout.root

    yield copied
    checkouts.remove()


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("is_link", [False, True])
def test_a_folder_can_become_a_file_or_a_link(project, copied, is_link, is_committed):
    copied()
    shutil.rmtree(project / "data")
    if is_link:
        (project / "data").symlink_to("one.txt")
    else:
        project.write({"data": "1"})
    if is_committed:
        project.commit()
    assert (copied() / "data").read_text() == "1"


def test_a_file_of_the_same_size_and_age_is_copied_again(project, copied):
    for name in ("one.txt", "two.txt"):
        os.utime(project / name, (1, 1))
    copied()
    (project / "two.txt").replace(project / "one.txt")
    assert (copied() / "one.txt").read_text() == "2"

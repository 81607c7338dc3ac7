"""Git runs no program that the folder's config names."""

import os

import pytest

from lintfront.errors import LintfrontError
from lintfront.tools.git import Repository
from tests.projects import Project


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "project", {"a.py": "x = 1\n", ".gitattributes": "*.py filter=own diff=own\n"})
    project.script(".git/hooks/post-index-change", f"touch '{tmp_path}/ran'; exit 1")
    yield project
    assert not (tmp_path / "ran").exists()


def name_a_program(project, key, folder="."):
    project.git("-C", folder, "config", key, project / ".git/hooks/post-index-change")


@pytest.mark.parametrize(
    "key",
    [
        *("filter.own.clean", "filter.own.smudge", "filter.own.process"),
        *("diff.own.textconv", "diff.own.command", "diff.external", "core.fsmonitor"),
    ],
)
def test_comparing_reading_and_staging(project, key):
    name_a_program(project, key)
    project.git("config", "filter.own.required", "true")
    project.write({"a.py": "x = 2\n"})
    repository = Repository(project.root)

    assert b"+x = 2" in repository.run("diff", "HEAD").stdout
    assert repository.run("cat-file", "--filters", "HEAD:a.py").stdout == b"x = 1\n"
    repository.run("add", "a.py")
    assert repository.filter_of(project / "a.py") == "own"
    assert repository.filter_of(project / ".gitattributes") is None


def test_a_submodules_config(project):
    Project(project / "inner", {"b.py": "", ".gitattributes": "* filter=inner\n"})
    Repository(project.root).run("add", "inner")
    name_a_program(project, "filter.inner.clean", "inner")
    os.utime(project / "inner/b.py", (1, 1))
    Repository(project.root).run("diff", "HEAD")


def test_a_missing_object_is_reported_and_not_fetched(project):
    blob = project.git("rev-parse", "HEAD:a.py").stdout.strip()
    (project / f".git/objects/{blob[:2]}/{blob[2:]}").unlink()
    project.git("config", "remote.origin.url", project.root)
    project.git("config", "remote.origin.promisor", "true")
    name_a_program(project, "remote.origin.uploadpack")

    with pytest.raises(LintfrontError, match="partial clone"):
        Repository(project.root).source_at("HEAD", project / "a.py")
    assert Repository(project.root).source_at("HEAD", project / "new.py") is None

"""Which ruff runs. Each fake ruff here claims a version, records that it ran, and otherwise is the real ruff."""

import os

import pytest

from lintfront.workspace import checking
from tests.projects import RUFF, Project

HOOK = "repos:\n- {{repo: mirror, rev: v{}, hooks: [{{id: ruff}}]}}\n"


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)


@pytest.fixture
def project(tmp_path):
    files = {"a.py": "import os\n", "ruff.toml": "", ".venv/pyvenv.cfg": "", ".gitignore": ".venv\n"}
    return Project(tmp_path / "project", files | {".pre-commit-config.yaml": HOOK.format("0.7.1")})


def install(folder, name, version):
    body = f'touch "$0.ran"\n[ "$1" = --version ] && echo ruff {version} || exec "{RUFF}" "$@"'
    return folder.script(name, body)


def chosen(project, **preferences):
    return project.workspace(**preferences).status(project / "a.py").ruff.path


def test_the_one_on_path_that_matches_the_pin(project, tmp_path, monkeypatch):
    elsewhere = Project(tmp_path / "elsewhere", git=False)
    wrong, right = install(elsewhere, "one/ruff", "0.8.0"), install(elsewhere, "two/ruff", "0.7.1")
    broken = elsewhere.script("shim/ruff", "exit 127")
    monkeypatch.setenv(
        "PATH", os.pathsep.join([*(str(each.parent) for each in (broken, wrong, right)), os.environ["PATH"]])
    )

    assert chosen(project) == right
    assert chosen(project, ruff_path=wrong) == wrong


def test_a_mismatch_is_one_warning_with_the_install_command(project):
    project.write({"b.py": "import os\n"})

    result = project.run("check")

    assert result.exit_code == 1
    assert result.stderr.count('pip install "ruff==0.7.1"') == 1


def test_an_unmet_required_version_is_one_error_and_states_are_still_known(project):
    project.write({"ruff.toml": 'required-version = ">=0.7, <0.7.2"\n'})

    result = project.run("check")

    assert result.exit_code == 2
    [message] = result.stderr.splitlines()
    assert 'pip install "ruff>=0.7,<0.7.2"' in message
    assert "passed" not in result.stdout
    assert project.workspace().status(project / "a.py").lint == "migrated"


def test_a_ruff_inside_the_folder_is_not_run_unasked(project, monkeypatch):
    planted = [install(project, name, "0.7.1") for name in (".venv/bin/ruff", "ruff", "bin/ruff")]
    planted.append(project.script("git", 'touch "$0.ran"'))
    project.git("config", "core.fsmonitor", str(planted[-1]))
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(project / "bin"), os.environ["PATH"]]))

    result = project.run("check")

    assert f"{planted[0]} was not tried" in result.stderr
    assert list(project.root.rglob("*.ran")) == []


def test_it_is_run_if_trusted_named_or_active(project, monkeypatch):
    ruff = install(project, ".venv/bin/ruff", "0.7.1")

    assert chosen(project, trusted=True) == ruff
    assert chosen(project, ruff_path=ruff) == ruff
    assert chosen(project, interpreter=project / ".venv/bin/python") == ruff
    monkeypatch.setenv("VIRTUAL_ENV", str(project / ".venv"))
    assert chosen(project) == ruff


def test_installing_the_right_ruff_takes_effect_without_a_restart(project):
    workspace = project.workspace(trusted=True)
    workspace.update(source := project.source("a.py"))
    assert checking.ruff_findings(workspace, source).warnings

    install(project, ".venv/bin/ruff", "0.7.1")

    assert workspace.refresh() == {source.path}
    assert checking.ruff_findings(workspace, source).warnings == []

"""Which ruff runs. Each fake ruff here claims a version, records that it ran, and otherwise is the real ruff."""

import os
import zipfile

import pytest

from tests.projects import RUFF, Project

HOOK = "repos:\n- {{repo: mirror, rev: v{}, hooks: [{{id: ruff}}]}}\n"


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("PRE_COMMIT_HOME", raising=False)
    monkeypatch.delenv("PREK_HOME", raising=False)
    return Project(tmp_path / "cache", git=False)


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


def test_for_a_range_the_newest_in_it_unless_the_project_has_its_own(project, tmp_path, monkeypatch):
    project.write({"lintfront.toml": """ci = ["uvx 'ruff>=0.7,<0.9' check"]"""})
    elsewhere = Project(tmp_path / "elsewhere", git=False)
    ruffs = [install(elsewhere, f"{version}/ruff", version) for version in ("0.7.1", "0.8.2", "0.9.0")]
    own = install(project, ".venv/bin/ruff", "0.7.0")
    monkeypatch.setenv("PATH", os.pathsep.join([*(str(each.parent) for each in ruffs), os.environ["PATH"]]))

    assert chosen(project) == ruffs[1]
    assert chosen(project, trusted=True) == own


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
    assert "asks for ruff>=0.7,<0.7.2" in message
    assert 'pip install "ruff==0.7.1"' in message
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


@pytest.mark.parametrize("environment", [".venv", "venv"], ids=["existing", "new"])
def test_installing_the_right_ruff_takes_effect_without_a_restart(project, environment):
    workspace, source = project.workspace(trusted=True), project.source("a.py")
    assert workspace.file(source).ruff_findings().warnings

    project.write({f"{environment}/pyvenv.cfg": ""})
    install(project, f"{environment}/bin/ruff", "0.7.1")
    workspace.refresh()

    assert workspace.file(source).ruff_findings().warnings == []


@pytest.mark.parametrize("environment", ["pre-commit/repoq1w2/py_env-python3", "prek/hooks/python-Ab3"])
def test_the_one_that_a_hook_runner_has_built(project, cache, environment):
    ruff = install(cache, f"{environment}/bin/ruff", "0.7.1")

    assert chosen(project) == ruff


def test_each_subproject_has_its_own(tmp_path):
    project, ruffs = Project(tmp_path / "many"), {}
    for name, version in (("api", "0.7.1"), ("web", "0.8.0")):
        config = f'[dependency-groups]\ndev = ["ruff=={version}"]\n[tool.ruff]'
        project.write({f"{name}/pyproject.toml": config, f"{name}/.venv/pyvenv.cfg": ""})
        ruffs[name] = install(project, f"{name}/.venv/bin/ruff", version)
    workspace = project.workspace(trusted=True)

    assert {name: workspace.status(project / name / "a.py").ruff.path for name in ruffs} == ruffs


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A package index on disk that has only ruff 0.7.1."""
    folder = Project(tmp_path / "index", git=False)
    with zipfile.ZipFile(folder / "ruff-0.7.1-py3-none-any.whl", "w") as wheel:
        wheel.write(install(folder, "ruff", "0.7.1"), "ruff-0.7.1.data/scripts/ruff")
        wheel.writestr("ruff-0.7.1.dist-info/METADATA", "Metadata-Version: 2.1\nName: ruff\nVersion: 0.7.1\n")
        wheel.writestr("ruff-0.7.1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("ruff-0.7.1.dist-info/RECORD", "")
    for installer in ("PIP", "UV"):
        monkeypatch.setenv(f"{installer}_NO_INDEX", "1")
        monkeypatch.setenv(f"{installer}_FIND_LINKS", str(folder.root))


def test_the_pinned_ruff_is_installed_only_when_asked(project, cache, index):
    assert "--install-ruff" in project.run("check").stderr
    assert list(cache.root.iterdir()) == []

    assert "asks for" not in project.run("check", "--install-ruff").stderr
    assert chosen(project) == cache / "lintfront/ruff/0.7.1/ruff"


def test_a_failed_install_says_why_and_leaves_nothing(project, cache, index):
    project.write({".pre-commit-config.yaml": HOOK.format("0.7.2")})

    result = project.run("check", "--install-ruff")

    assert result.exit_code == 2
    assert result.stderr.count("cannot install ruff==0.7.2") == 1
    assert "from versions" not in result.stderr
    assert list((cache / "lintfront/ruff").iterdir()) == []


def test_a_version_that_is_not_supported_is_not_advised(project):
    project.write({".pre-commit-config.yaml": HOOK.format("0.4.3")})

    message = project.run("check").stderr

    assert "asks for ruff==0.4.3" in message
    assert "0.6 or later" in message
    assert "install" not in message.replace(str(project.root), "")

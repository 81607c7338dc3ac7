"""Which version a run uses, and where that is written."""

import pytest

from tests.ci.reading import WORKFLOW, Reading, lock, workflow

HERE = f"{WORKFLOW}:6"
FILES = {
    "uv.lock": lock("0.9.1"),
    "poetry.lock": lock("0.9.2"),
    "api/uv.lock": lock("0.9.3"),
    "pyproject.toml": '[project.optional-dependencies]\ndev = ["ruff-lsp==1", "ruff>=0.7"]\nlint = ["ruff == 0.9.4"]',
    "requirements/dev.txt": "# ruff==0.1.0\n-r lint.txt\n",
    "requirements/lint.txt": "mypy\r\nruff==0.9.5 \\\r\n    --hash=sha256:00\r\n",
    "tox.ini": "[testenv]\ndeps =\n  mypy\n  ruff==0.9.6\ncommands = ruff check\n[testenv:other]\ncommands = mypy",
}


@pytest.mark.parametrize(
    ("script", "pin"),
    [
        ("pip install -q 'ruff==0.8.0' mypy; ruff check", f"==0.8.0 {HERE}"),
        ("pip install ruff; ruff check", f"newest {HERE}"),
        ("uv tool install ruff@0.8.0; pip install ruff; ruff check", f"==0.8.0 {HERE}"),
        ("uvx ruff@0.8.0 check", f"==0.8.0 {HERE}"),
        ("pipx run --spec 'ruff~=0.8.0' ruff check", f"~=0.8.0 {HERE}"),
        ("uv run --with mypy,ruff==0.8.0 ruff check", f"==0.8.0 {HERE}"),
        ("uv run --with ruff ruff check", "==0.9.1 uv.lock:5"),
        ("conda install -c conda-forge ruff=0.8.0; conda run ruff check", f"==0.8.0 {HERE}"),
        ("mamba install ruff=0.8; ruff check", f"==0.8.* {HERE}"),
        ("sudo snap install ruff; ruff check", f"newest {HERE}"),
        ("uv run -p 3.12 --group lint ruff check", "==0.9.1 uv.lock:5"),
        ("uv sync; .venv/bin/ruff check", "==0.9.1 uv.lock:5"),
        ("poetry run ruff check", "==0.9.2 poetry.lock:5"),
        ("uv run --directory api ruff check", "==0.9.3 api/uv.lock:5"),
        ("python -m pip install -e '.[lint]'; ruff check", "==0.9.4 pyproject.toml:3"),
        ("pip install 'name[lint] @ .'; ruff check", "==0.9.4 pyproject.toml:3"),
        ("uv pip install -r requirements/dev.txt; ruff check", "==0.9.5 requirements/lint.txt:2"),
        ("uv run tox -e lint", "==0.9.6 tox.ini:4"),
        ("pip install ruff==0.8.0; tox -e other; ruff check", f"==0.8.0 {HERE}"),
    ],
)
def test_the_pin_of_the_run_wins(tmp_path, script, pin):
    assert Reading(tmp_path, {**FILES, **workflow(script)}).pin == pin


@pytest.mark.parametrize(
    ("name", "text", "pin"),
    [
        ("pdm.lock", lock("0.9.1"), "==0.9.1 pdm.lock:5"),
        ("pyproject.toml", '[tool.poetry.group.dev.dependencies]\nruff = "^0.9.1"', ">=0.9.1,<0.10 pyproject.toml:2"),
        ("pyproject.toml", '[tool.poetry.dev-dependencies]\nruff = {version = "0.9.1"}', "==0.9.1 pyproject.toml:2"),
        ("pyproject.toml", '[project]\nkeywords = ["ruff==1"]\ndependencies = ["ruff"]', None),
        ("setup.py", '# "ruff==0.1.0"\nextras = [\n    "ruff==0.9.1",\n]', "==0.9.1 setup.py:3"),
        ("setup.cfg", "[options.extras_require]\ndev = ruff>=0.9,<1", ">=0.9,<1 setup.cfg:2"),
        (
            "test-requirements.txt",
            "ruff==0.9.1; python_version > '3'".encode("utf-8-sig"),
            "==0.9.1 test-requirements.txt:1",
        ),
        ("tox.ini", "[testenv]\ndeps = ruff==0.9.1", "==0.9.1 tox.ini:2"),
        ("pixi.lock", "packages:\n- conda: channel/linux-64/ruff-0.9.1-h0_0.conda", "==0.9.1 pixi.lock:2"),
        ("Pipfile.lock", '{"ruff": {"hashes": [],\n"version": "==0.9.1"}}', "==0.9.1 Pipfile.lock:2"),
        ("environment.yml", "dependencies:\n  - conda-forge::ruff=0.9.1", "==0.9.1 environment.yml:2"),
        ("mise.toml", '[tools]\n"pipx:ruff" = "0.9.1"', "==0.9.1 mise.toml:2"),
        (".tool-versions", "python 3.12.0\nruff 0.9.1", "==0.9.1 .tool-versions:2"),
    ],
)
def test_where_no_command_installs_ruff_the_project_pins_it(tmp_path, name, text, pin):
    assert Reading(tmp_path, {name: text, **workflow("ruff check")}).pin == pin


@pytest.mark.parametrize(
    ("root", "pin"),
    [('[tool.uv.workspace]\nmembers = ["api"]', "==0.9.1 uv.lock:5"), ("", ">=0.7 api/pyproject.toml:2")],
)
def test_a_member_of_a_uv_workspace_has_the_lock_of_its_root(tmp_path, root, pin):
    files = {
        "pyproject.toml": root,
        "uv.lock": lock("0.9.1"),
        "api/pyproject.toml": '[dependency-groups]\ndev = ["ruff>=0.7"]',
    }

    assert Reading(tmp_path, {**files, **workflow("cd api; ruff check")}).pin == pin

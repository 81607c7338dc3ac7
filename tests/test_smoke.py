"""The installed command and server, end to end. `.ci/windows` runs these with Windows' Python too, and without git."""

import json
import os
import subprocess
from urllib.parse import quote

import pytest

from lintfront.lsp.files import file_path
from lintfront.workspace.paths import real_path
from tests.lsp.wire import Wire
from tests.projects import SCRIPTS, Project

BROKEN = 'import logging\r\nimport os\r\n\r\nlogging.info("строки:", 3)\r\n'
WORKFLOW = "on: push\njobs:\n  lint:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make lint\n"
RUFF = "ruff.exe" if os.name == "nt" else "ruff"


@pytest.fixture
def project(tmp_path):
    files = {
        "ruff.toml": 'extend-exclude = ["shop/old"]\nlint.select = ["F"]\n',
        "Makefile": "lint:\n\truff check shop\n\truff format --check shop\n",
        ".github/workflows/ci.yml": WORKFLOW,
        "shop/склад.py": BROKEN.encode(),
        "shop/old/cart.py": b"import os\r\nx=1\r\n",
    }
    return Project(tmp_path / "My Shop", files, git=False)


def lintfront(project, *arguments):
    """The exit code, and all the output of a pipe."""
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    command = [SCRIPTS / "lintfront", *arguments]
    done = subprocess.run(command, cwd=project.root, env=environment, input=b"", capture_output=True, check=False)
    return done.returncode, (done.stdout + done.stderr).decode()


def uri_in_vscode(path):
    """VS Code lowers the drive's letter, and escapes its colon."""
    spelled = path.as_posix().replace(path.drive, path.drive.lower(), 1)
    return f"file:///{quote(spelled.lstrip('/'))}"


def test_check_writes_any_script_to_a_pipe(project):
    code, output = lintfront(project, "check", "--ruff", RUFF)
    assert code == 1
    assert all(text in output for text in ("склад.py:2:8", "F401", "LF002", "строки:"))
    assert "cart.py" not in output
    assert "нет" in lintfront(project, "migrate", "нет")[1]


def test_fixes_keep_the_line_ends(project):
    assert lintfront(project, "check", "--fix", "--unsafe-fixes")[0] == 0
    assert project.read("shop/склад.py") == 'import logging\r\n\r\nlogging.info("строки: %s", 3)\r\n'


def test_status_names_files_as_the_disk_does(project):
    status = json.loads(lintfront(project, "status", "--output-format=json")[1])
    assert {run["origin"]["path"] for run in status["runs"]} == {"Makefile"}
    assert {each["path"]: each["lint"] for each in status["files"]} == {
        "shop/склад.py": "migrated",
        "shop/old/cart.py": "pending",
    }


def test_a_batch_is_migrated(project):
    code, output = lintfront(project, "migrate", os.path.join("shop", "old"))  # noqa: PTH118
    assert code == 0, output
    assert project.read("shop/old/cart.py") == "x = 1\r\n"
    assert "shop/old" not in project.read("ruff.toml")


def test_many_files_are_checked_in_workers(project):
    project.write({f"shop/m{number}.py": BROKEN.encode() for number in range(300)})
    found = json.loads(lintfront(project, "check", "--select=LF0", "--output-format=json")[1])
    assert len(found) == 301


def test_the_server_runs_ruff_on_a_file_as_vscode_spells_it(project):
    folder, migrated, pending = (uri_in_vscode(project / name) for name in (".", "shop/склад.py", "shop/old/cart.py"))
    with Wire() as wire:
        wire.initialize(rootUri=folder, workspaceFolders=[{"uri": folder, "name": "shop"}])
        wire.open(migrated, BROKEN)
        wire.diagnostics(migrated, 0, lambda codes: sorted(codes) == ["F401", "LF002"])
        wire.open(pending, project.read("shop/old/cart.py"))
        wire.diagnostics(pending, 0, lambda codes: codes == ["LF301"])
        formatting = {"textDocument": {"uri": pending}, "options": {"tabSize": 4, "insertSpaces": True}}
        assert not wire.call("textDocument/formatting", formatting)["result"]

        project.write({"ruff.toml": 'lint.select = ["F"]\n'})
        wire.diagnostics(pending, 0, lambda codes: codes == ["F401"])
        assert wire.call("textDocument/formatting", formatting)["result"]

        wire.call("shutdown")
        wire.notify("exit")
        assert wire.process.wait(30) == 0


def test_every_spelling_of_a_file_is_one_path(project):
    old = project / "shop/old/cart.py"
    spellings = {uri_in_vscode(old): str(old), old.as_uri().replace("file://", "file://localhost"): str(old)}
    if os.name == "nt":
        spellings[uri_in_vscode(old).upper().replace("FILE:", "file:")] = str(old)
        spellings["file://Server/Share/a.py"] = spellings["file:////server/share/a.py"] = r"\\server\share\a.py"
        spellings["file://localhost/share/a.py"] = r"\\localhost\share\a.py"
    assert {uri: str(real_path(file_path(uri))) for uri in spellings} == spellings

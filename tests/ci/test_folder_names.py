"""CI checks the project out under a plain name, so the name of the folder on this machine changes nothing."""

import pytest

from tests.ci.reading import Reading, workflow

SCRIPT = "cd $(dirname $0)/..\nruff check $(pwd)/api\n"
WAYS = [
    workflow("ruff check $PWD/api"),
    workflow("ruff check $GITHUB_WORKSPACE/api"),
    workflow("cd ${{ github.workspace }} && ruff check api"),
    workflow("ruff check $(git rev-parse --show-toplevel)/api"),
    workflow("sh ci/lint.sh") | {"ci/lint.sh": SCRIPT},
    workflow("tox -e a") | {"tox.ini": "[testenv:a]\nchangedir = {toxinidir}\ncommands = ruff check {toxinidir}/api\n"},
    workflow("make") | {"Makefile": "a:\n\t$(MAKE) -C $(CURDIR) b\nb:\n\truff check $(abspath api)\n"},
    workflow("make") | {"Makefile": "a:\n\truff check $(dir $(abspath $(lastword $(MAKEFILE_LIST))))api\n"},
    workflow("just") | {"justfile": "a:\n  ruff check {{ justfile_directory() }}/api\n"},
    workflow("task a") | {"Taskfile.yml": "tasks:\n  a:\n    cmds: ['ruff check {{.ROOT_DIR}}/api']\n"},
    workflow("hatch run a") | {"pyproject.toml": "[tool.hatch.envs.default.scripts]\na = 'ruff check {root}/api'\n"},
    {".gitlab-ci.yml": "a:\n  script: ruff check $CI_PROJECT_DIR/api\n"},
]


@pytest.mark.parametrize("name", ["plain", "plone.api", "Jo's app (é) [2] & $co"])
@pytest.mark.parametrize("files", WAYS)
def test_a_command_that_names_the_checkout(tmp_path, name, files):
    (tmp_path / name).mkdir()
    reading = Reading(tmp_path / name, files)
    assert (reading.commands, reading.assumed) == (["check api"], "")

"""The button that installs a pinned ruff, with the real pip and a folder in place of the package index."""

import zipfile

import pytest

from tests.lsp.samples import BOTH, CONFIG
from tests.lsp.wire import Wire
from tests.projects import RUFF

VERSION = "0.13.99"
CAPABILITIES = {"window": {"showMessage": {}}, "experimental": {"lintfrontStatus": True}}


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    index, cache = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp("cache")
    script, about = zipfile.ZipInfo(f"ruff-{VERSION}.data/scripts/ruff"), f"ruff-{VERSION}.dist-info"
    script.external_attr = 0o100755 << 16
    with zipfile.ZipFile(index / f"ruff-{VERSION}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(script, f'#!/bin/sh\n[ "$1" = --version ] && echo ruff {VERSION} || exec "{RUFF}" "$@"\n')
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: ruff\nVersion: {VERSION}\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{about}/RECORD", "")
    for name, value in {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": index, "XDG_CACHE_HOME": cache}.items():
        monkeypatch.setenv(name, str(value))
    return cache


def question(wire):
    return wire.until(lambda message: message.get("method") == "window/showMessageRequest")


def runs_the_pinned_ruff(message):
    return message.get("method") == "lintfront/status" and message["params"]["ruff"]["version"] == VERSION


@pytest.mark.parametrize("is_pressed", [True, False], ids=["button", "command"])
def test_the_pinned_ruff_is_installed_only_when_asked(root, cache, is_pressed):
    hooks = f"repos:\n- repo: ruff-pre-commit\n  rev: v{VERSION}\n  hooks:\n  - id: ruff-check\n"
    (root / ".pre-commit-config.yaml").write_text(hooks)
    uri = (root / "new.py").as_uri()
    with Wire() as wire:
        wire.initialize(root, CAPABILITIES)
        wire.open(uri, BOTH)
        asked = question(wire)
        (button,) = asked["params"]["actions"]
        assert button == {"title": f"Install ruff {VERSION}"}
        if is_pressed:
            wire.send(id=asked["id"], result=button)
        else:
            wire.send(id=asked["id"], result=None)
            wire.call("workspace/executeCommand", {"command": "lintfront.runWorkspaceCheck"})
            assert not list(cache.iterdir())
            wire.request("workspace/executeCommand", {"command": "lintfront.installPinnedRuff", "arguments": [uri]})
        wire.until(runs_the_pinned_ruff)


def test_a_required_version_has_the_button_too(root, cache):
    (root / "pyproject.toml").write_text(CONFIG.replace("exclude", f'required-version = "=={VERSION}"\nexclude'))
    with Wire() as wire:
        wire.initialize(root, CAPABILITIES)
        wire.open((root / "new.py").as_uri(), BOTH)
        assert question(wire)["params"]["actions"] == [{"title": f"Install ruff {VERSION}"}]

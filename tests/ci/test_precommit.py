from pathlib import Path

import pytest

from lintfront.ci.precommit import ruff_hooks
from lintfront.errors import LintfrontError
from lintfront.text import Source


def hooks_in(text):
    return ruff_hooks(Source(Path("/project/.pre-commit-config.yaml"), text))


def local_hooks(fields):
    return hooks_in(f"repos:\n- repo: local\n  hooks:\n  - id: lint\n    {fields}\n")


@pytest.mark.parametrize(
    ("entry", "commands"),
    [
        ("ruff check --fix --output-format github", ["check"]),
        ("ruff --fix --select=I", ["check --select=I"]),
        ("uv run --frozen --with ruff ruff format --force-exclude", ["format --force-exclude"]),
        ("python -m ruff check --config 'line-length = 9' src", ["check --config=line-length = 9 src"]),
        (".venv/bin/ruff format --check", ["format"]),
        ("poetry run ruff", ["check"]),
        ("""bash -c 'ruff check "$@"; ruff format "$@"' --""", ["check", "format"]),
        ("bash -c 'pip install ruff && mypy'", []),
        ("ruff --version", []),
        ("python tools/ruff_report.py", []),
        ("echo we like ruff", []),
    ],
)
def test_local_entries(entry, commands):
    found = [each.arguments for each in local_hooks(f"entry: >-\n      {entry}")]

    assert [" ".join([each.job.subcommand, *each.words, *each.paths]) for each in found] == commands


@pytest.mark.parametrize(
    ("rev", "pin"),
    [("v0.14.0", "==0.14.0"), ("'0.6.9'", "==0.6.9"), ("abc123  # frozen: v0.11.7", "==0.11.7"), ("abc123", None)],
)
def test_the_rev_pins_ruff(rev, pin):
    [hook] = hooks_in(f"repos:\n- repo: mirror\n  rev: {rev}\n  hooks: [{{id: ruff}}]\n")

    assert (hook.pin and hook.pin.specifier) == pin


@pytest.mark.parametrize(
    "fields", ["entry: uvx ruff@0.9.1 check", "entry: ruff check\n    additional_dependencies: [ruff==0.9.1]"]
)
def test_a_local_hook_pins_ruff(fields):
    assert local_hooks(fields)[0].pin.specifier == "==0.9.1"


def test_anchors_and_merge_keys():
    text = "repos:\n- repo: mirror\n  hooks:\n  - &lint {id: ruff, exclude: ^old/}\n  - {<<: *lint, id: ruff-format}\n"

    rejections = [hook.rejections(Path("/project/old/a.py")) for hook in hooks_in(text)]

    assert [(entry.pattern, entry.line) for [entry] in rejections] == [("^old/", 4), ("^old/", 5)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("repos:\n- repo: [\n", "cannot parse .* at line 3"),
        ("repos: 3\n", "`repos` at line 1 must be a list"),
        ("repos:\n- text\n", "at line 2 must be a mapping"),
        ("", "the document at line 1 must be a mapping"),
        ("exclude: (\nrepos:\n- {repo: r, hooks: [{id: ruff}]}\n", "`exclude` at line 1 is not a valid regular"),
    ],
)
def test_a_broken_config_is_explained(text, complaint):
    with pytest.raises(LintfrontError, match=complaint):
        hooks_in(text)

import subprocess

import pytest

from lintfront.errors import LintfrontError
from lintfront.fixing.saving import save
from lintfront.fixing.silencing import noqa
from lintfront.text import Edit, Span, apply_edits
from lintfront.workspace import breaks_syntax
from tests.projects import RUFFS, Project, ruff_version

CONFIG = 'line-length = 60\nexclude = ["old"]\n[lint]\nselect = ["E", "F", "G", "I"]\nignore = ["G003"]\n'
MESSY = "import sys\nimport os\nimport json\nx = ( os, sys )\ny = ( 2 )\n"
EAGER = """\
import logging

log = logging.getLogger(__name__)


def report(first, second):
    log.info(f"copied {first} over to {second} in the cache")
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"ruff.toml": CONFIG})


@pytest.fixture(params=RUFFS, ids=ruff_version)
def ruff(request):
    return request.param


@pytest.fixture
def workspace(project, ruff):
    return project.workspace(ruff_path=ruff)


def passes_ruff(project, ruff):
    commands = ([ruff, "check", "--no-cache"], [ruff, "format", "--check", "--no-cache"])
    return all(subprocess.run(command, cwd=project.root, check=False).returncode == 0 for command in commands)


def test_format_organize_and_fix_all(project, workspace):
    source = project.source("a.py", MESSY)
    second_last = source.line_span(3)

    assert apply_edits(MESSY, workspace.file(source).format_edits()).endswith("\nx = (os, sys)\ny = 2\n")
    assert apply_edits(MESSY, workspace.file(source).format_edits(second_last)).endswith("\nx = (os, sys)\ny = ( 2 )\n")
    assert apply_edits(MESSY, workspace.file(source).organize_imports()).startswith(
        "import json\nimport os\nimport sys\n"
    )
    assert (
        apply_edits(MESSY, workspace.file(source).fix_all()) == "import os\nimport sys\n\nx = ( os, sys )\ny = ( 2 )\n"
    )


def test_ruff_changes_nothing_in_a_pending_file(project, workspace):
    source = project.source("old/a.py", MESSY)

    assert (
        workspace.file(source).format_edits()
        == workspace.file(source).organize_imports()
        == workspace.file(source).fix_all()
        == []
    )


def test_half_typed_code_is_left_alone(project, workspace):
    source = project.source("a.py", "import os\nx = ( 1,\n")

    assert workspace.file(source).format_edits() == workspace.file(source).fix_all() == []
    assert "invalid-syntax" in {finding.code for finding in workspace.file(source).ruff_findings().findings}


def test_ruffs_own_edits_after_wide_characters_and_form_feeds(project, workspace):
    source = project.source("a.py", '\f\rx = "😀\u2028"; y = f"é"\r\n')

    [finding] = [found for found in workspace.file(source).ruff_findings().findings if found.code == "F541"]

    assert (finding.name, source[finding.span]) == ("f-string-missing-placeholders", 'f"é"')
    assert source.edited(finding.fixes[0].edits).text == '\f\rx = "😀\u2028"; y = "é"\r\n'


@pytest.mark.parametrize(
    ("line", "silenced"),
    [
        ("x = nope  ", "x = nope  # noqa: F821"),
        ("x = nope  # why", "x = nope  # why  # noqa: F821"),
        ("x = nope  # NOQA:E501,F401 why", "x = nope  # NOQA:E501,F401, F821 why"),
        ('x = nope, "# noqa: E501"', 'x = nope, "# noqa: E501"  # noqa: F821'),
        ('x = nope, """\n"""', 'x = nope, """\n"""  # noqa: F821'),
    ],
)
def test_noqa_silences_the_finding(project, workspace, line, silenced):
    source = project.source("a.py", f"{line}\r\n")
    [finding] = workspace.file(source).ruff_findings().findings

    fixed = source.edited(noqa(source, finding).edits)

    assert fixed.text == f"{silenced}\r\n"
    assert workspace.file(fixed).ruff_findings().findings == []


def test_a_rule_without_a_code_is_silenced_by_its_name(project):
    fixture = "import pytest\n\n\n@pytest.fixture(autouse=True)\ndef f():\n    pass\n"
    project.write({"ruff.toml": 'preview = true\nlint.select = ["pytest-fixture-autouse"]\n', "a.py": fixture})

    project.run("check", "--add-noqa")

    assert project.read("a.py") == fixture.replace("True)", "True)  # ruff: ignore[pytest-fixture-autouse]")
    assert project.findings() == []


def test_a_noqa_code_has_ruffs_documentation(project, workspace):
    source = project.source("a.py", "import os  # noqa: XYZ1, F401\n")

    span, text = workspace.file(source).noqa_documentation(source.text.index("401"))

    assert source[span] == "F401"
    assert text.startswith("# unused-import (F401)")
    assert workspace.file(source).noqa_documentation(source.text.index("XYZ")) is None


def test_lf101_stands_in_for_exactly_the_enabled_g_rules(project, ruff):
    code = 'import logging\n\nn = input()\nlogging.info(f"a {n}")\nlogging.info("a " + n)\n'
    project.write(dict.fromkeys(["a.py", "lax.py", "old/a.py"], code))
    project.write({"ruff.toml": CONFIG + 'per-file-ignores = {"lax.py" = ["G004"]}\n'})

    assert project.findings("--ruff", ruff) == [("a.py", 4, "LF101")]
    assert project.findings("--ruff", ruff, "--ignore=LF101") == [("a.py", 4, "G004")]
    assert project.findings("--ruff", ruff, "--ignore=G") == []
    assert len(project.findings("--ruff", ruff, "--select=LF101,G")) == 6


@pytest.mark.parametrize(
    ("directive", "found"),
    [("ruff: noqa", []), ("flake8: noqa: G004", []), ("ruff: noqa: E501", [("a.py", 6, "LF101")])],
)
def test_a_directive_that_silences_the_g_rule_silences_lf101(project, ruff, directive, found):
    code = f'# {directive}\nimport logging\n\nsay = logging.getLogger().info\nsay(\n    f"a {{say}}"\n)\n'
    project.write({"a.py": code})

    assert project.findings("--ruff", ruff) == found


@pytest.mark.parametrize("selection", [[], ["--select=LF101"]])
def test_our_fix_in_a_migrated_file_still_satisfies_ruff(project, ruff, selection):
    long_line = '    log.info(\n        f"{first} was copied to the cache and {second} too"\n    )\n'
    project.write({"a.py": EAGER + long_line})

    assert project.findings("--ruff", ruff, "--fix", "--unsafe-fixes", *selection) == []

    assert 'f"' not in project.read("a.py")
    assert passes_ruff(project, ruff)


def test_a_fix_that_overfills_a_string_splits_it(project, ruff):
    call = 'logging.info(\n    "these are all the rows that the cache holds, in all:",\n    len(""),\n)\n'
    project.write({"a.py": f"import logging\n\n{call}"})
    assert passes_ruff(project, ruff)

    assert project.findings("--ruff", ruff, "--fix", "--unsafe-fixes") == []

    assert passes_ruff(project, ruff)


@pytest.mark.parametrize("name", ["a.py", "old/a.py"])
def test_a_quick_fix_leaves_the_rest_of_the_file_alone(project, workspace, name):
    source = project.source(name, f"{EAGER}x = ( 1 )\n")
    [finding] = workspace.file(source).lazy_rewrites()

    fixed = source.edited(workspace.file(source).laid_out(finding.fixes[0].edits)).text

    assert fixed.endswith(")\nx = ( 1 )\n")
    assert max(map(len, fixed.splitlines())) <= 60


def test_a_fix_that_would_break_the_code_is_withheld(project):
    assert breaks_syntax(project.source("old/a.py", EAGER), [Edit(Span(0, 0), "(")])


@pytest.mark.parametrize(
    ("head", "encoding", "newline"),
    [("", "utf-8-sig", "\r\n"), ("# coding: latin-1\n", "latin-1", "\n"), ("", "utf-8", "\r")],
)
def test_fixing_keeps_bytes_mode_and_links(project, head, encoding, newline):
    def saved(message):
        return f'{head}import logging\n\f\nif "é":\n\tlogging.info("{message}", 1)'.replace("\n", newline).encode(
            encoding
        )

    project.write({"old/a.py": saved("rows:")})
    (project / "old/a.py").chmod(0o751)
    (project / "link.py").symlink_to("old/a.py")

    assert project.findings("--fix", "--unsafe-fixes", "link.py") == []

    assert (project / "old/a.py").read_bytes() == saved("rows: %s")
    assert (project / "old/a.py").stat().st_mode & 0o777 == 0o751
    assert (project / "link.py").is_symlink()
    assert [path.name for path in (project / "old").iterdir()] == ["a.py"]


def test_a_file_that_changed_meanwhile_is_not_overwritten(project):
    project.write({"a.py": "x = 1\n"})
    old = project.source("a.py")
    project.write({"a.py": "x = 2\n"})

    with pytest.raises(LintfrontError, match="changed on disk"):
        save(old, old.with_text("x = 3\n"))

    assert project.read("a.py") == "x = 2\n"
    assert list(project.root.glob(".lintfront-*")) == []


def test_a_fix_after_a_semicolon_keeps_its_spacing(project, ruff):
    code = 'import logging\ndef f(n):\n    x = 1; logging.info("a:", n)\nx = 1; logging.info("b:", x)\n'
    project.write({"a.py": code})

    project.run("check", "--ruff", ruff, "--select=LF0", "--fix", "a.py")

    assert project.read("a.py") == code.replace(':",', ': %s",')

"""What a save may fix, beyond doing no harm to other code."""

from dataclasses import replace

import pytest

from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Fix
from lintfront.fixing.guards.log_calls import left_wrong
from lintfront.text import Edit
from lintfront.workspace import File
from tests.fixing.guarded import save, selecting

SURPLUS = 'import logging\nlogging.info("rows:", 1)'
UNTIDY = "import os\nx = f''\n"


@pytest.mark.parametrize("arguments", ["--extend-fixable, F401", "--fixable, ALL", "--config, commit.toml"])
def test_a_fix_that_only_the_commit_hook_may_make(tmp_path, arguments):
    hook = f"{{id: lint, name: lint, language: system, types: [python], entry: ruff check, args: [{arguments}]}}"
    files = {
        ".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n  - {hook}\n",
        "commit.toml": 'lint.select = ["F"]\n',
        "a.py": UNTIDY,
    }
    project = selecting(tmp_path, "F", files, 'lint.unfixable = ["F401"]\n')
    assert save(project, "a.py") == ["the project allows it only in its commit hook"]
    assert project.read("a.py") == "import os\nx = ''\n"
    assert project.findings("--fix") == []


@pytest.mark.parametrize("selectors", [("F401", "LF0"), ("F4", "too-many-args", "NOSUCH1")])
def test_unfixable_rules_are_left_alone(tmp_path, selectors):
    project = selecting(tmp_path, "F", {"a.py": f"{UNTIDY}{SURPLUS}\n"})
    save(project, "a.py", unfixable=selectors)
    assert project.read("a.py") == f"import os\nx = ''\n{SURPLUS}\n"


@pytest.mark.parametrize("comment", ["noqa: PLE1205", "noqa", "ruff: ignore[PLE1205]"])
def test_a_comment_that_silences_us_outlives_ruffs_need_of_it(tmp_path, comment):
    project = selecting(tmp_path, "F RUF100", {"a.py": f"{SURPLUS}  # {comment}\nx = 1  # noqa: F401\n"})
    [reason] = save(project, "a.py")
    assert "# lintfront: ignore[LF002]" in reason
    assert project.read("a.py") == f"{SURPLUS}  # {comment}\nx = 1\n"


def test_a_call_stays_silenced_when_the_formatter_moves_its_comment(tmp_path):
    project = selecting(tmp_path, "F", {})
    workspace = project.workspace()
    source = project.source("a.py", f'{SURPLUS}; x = 1  # noqa\nlogging.info( "loud:", 1)\n')
    formatted = source.edited(workspace.file(source).format_edits())
    fixed = formatted.edited(workspace.file(formatted).fix_all()).text
    assert '"rows:", 1)  # lintfront: ignore[LF002]\n' in fixed
    assert '"loud: %s", 1)\n' in fixed


def test_a_fix_of_ours_that_leaves_the_call_wrong(tmp_path):
    project = selecting(tmp_path, "F", {"a.py": f"{SURPLUS}\n"})
    source, linter = project.source("a.py"), project.workspace().project(tmp_path).linter
    [right] = linter.own(source).findings
    overdone = Fix.of("", Applicability.SAFE, [Edit.insert(source.text.index(':"'), " %s %s")])
    wrong = replace(right, fixes=(overdone,))
    assert list(left_wrong(linter, source, [right, wrong])) == [wrong]


@pytest.mark.parametrize("action", [File.fix_all, File.organize_imports, File.format_edits, File.rewrite_all_lazy])
def test_nothing_is_changed_while_the_settings_are_broken(tmp_path, action):
    project = selecting(tmp_path, "F", {"a.py": UNTIDY, "pyproject.toml": "[tool.lintfront]\nexclud = []\n"})
    with pytest.raises(LintfrontError, match="exclud"):
        action(project.workspace().file(project.source("a.py")))


def test_organizing_imports_is_guarded_too(tmp_path):
    files = {"a.py": "from z import *\nfrom b import *\n", "b.py": "x = 1\n", "z.py": "x = 2\n"}
    project = selecting(tmp_path, "F", files)
    assert project.workspace().file(project.source("a.py")).organize_imports() == []

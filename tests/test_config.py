import json

import pytest

from lintfront.config import Settings
from lintfront.workspace.rules import select_rules
from tests.projects import Project

BUG = 'import logging\nlogging.info("rows:", 1)\n'


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ('selct = ["LF0"]', "unknown key `selct`. Did you mean `select`?"),
        ('select = "LF0"', "`select` must be a list of strings, not 'LF0'"),
        ('ignore = ["LF099"]', "`ignore` has the unknown rule `LF099`"),
        ('select = ["too-many-arg"]', "Did you mean `too-many-args`?"),
        ('pending = "some"', "`pending` must be one of off, changed, all, not 'some'"),
        ("pending = true", "`pending` must be one of"),
        ('loggers = {"app.log" = "log4j"}', "`loggers.app.log` must be one of"),
        ("loggers = []", "`loggers` must be a table"),
        ('preferred-imports = {re = "re gex"}', "'re gex', which is not a module's name"),
        ("select = [", "cannot parse"),
        ("baseline = true", "`baseline` must name a revision"),
        ('per-file-ignores = {a.py = ["LF0"]}', "A pattern with a dot needs quotes"),
        ('per-file-ignores = {"a.py" = ["F401"]}', "`per-file-ignores` has the unknown rule `F401`"),
    ],
)
@pytest.mark.parametrize(("name", "head"), [("pyproject.toml", "[tool.lintfront]\n"), ("lintfront.toml", "")])
def test_a_bad_setting_is_named_and_the_logging_rules_carry_on(tmp_path, name, head, setting, complaint):
    project = Project(tmp_path, {name: f"{head}{setting}\n", "a.py": BUG}, git=False)

    result = project.run("check", "--fix")

    assert result.exit_code == 2
    assert complaint in result.stderr
    assert name in result.stderr
    assert result.stderr.count("error:") == 1
    assert "LF002" in result.stdout
    assert project.read("a.py") == BUG


def test_our_own_file_marks_a_project_and_wins_over_pyproject(tmp_path):
    settings = {
        "api/lintfront.toml": b'\xef\xbb\xbfexclude = ["gen"]\r\n',
        "api/pyproject.toml": '[tool.lintfront]\nignore = ["LF"]',
    }
    project = Project(tmp_path, settings | dict.fromkeys(["gen/a.py", "api/gen/a.py", "api/a.py"], BUG))

    assert [path for path, _, _ in project.findings()] == ["api/a.py", "gen/a.py"]
    assert "tool.lintfront" not in project.run("check", "api/gen/a.py").stderr


def test_a_table_that_was_copied_from_pyproject_is_pointed_out(tmp_path):
    project = Project(tmp_path, {"lintfront.toml": "[tool.lintfront]\nignore = []\n", "a.py": BUG})

    assert "without a `[tool...]` table" in project.run("check").stderr


def test_a_logger_can_be_declared_to_fill_braces(tmp_path):
    code = 'from absent import log\nlog.info("{0} to {1}", 1, 2)\nlog.info("{0} to {1}", 1)\n'
    project = Project(tmp_path, {"lintfront.toml": 'loggers = { "absent.log" = "str-format" }', "a.py": code})

    assert project.findings() == [("a.py", 3, "LF001")]


@pytest.mark.parametrize(
    ("settings", "flags", "severity"),
    [
        ("", [], "hint"),
        ("", ["--extend-select=LF4"], "warning"),
        ('select = ["LF0", "missing-space"]', [], "warning"),
        ('select = ["LF0"]', [], None),
        ('ignore = ["LF4"]', [], None),
    ],
)
def test_a_garbled_message_fails_the_run_only_if_selected(tmp_path, settings, flags, severity):
    code = 'import logging\nlogging.info(\n    "we could not"\n    "connect to it"\n)\n'
    project = Project(tmp_path, {"lintfront.toml": settings, "a.py": code}, git=False)

    result = project.run("check", "--output-format=json", *flags)

    assert [each["severity"] for each in json.loads(result.stdout)] == [severity] * bool(severity)
    assert result.exit_code == (severity == "warning")


@pytest.mark.parametrize("name", ['"app.log"', "app.log"])
def test_a_dotted_name_may_go_unquoted(tmp_path, name):
    project = Project(tmp_path, {"pyproject.toml": f'[tool.lintfront.loggers]\n{name} = "loguru"\n'}, git=False)

    assert project.workspace().project(project.root).settings.loggers == {"app.log": "loguru"}


def test_ruffs_logger_objects_are_loggers(tmp_path):
    code = 'from absent import trail\ntrail.info("%s to %s", 1)\n'
    project = Project(tmp_path, {"a.py": code}, git=False)
    assert project.findings("--select=LF0") == []

    project.write({"ruff.toml": 'lint.logger-objects = ["absent.trail"]'})
    assert project.findings("--select=LF0") == [("a.py", 2, "LF001")]


@pytest.mark.parametrize(
    ("settings", "select", "ignore", "on", "off"),
    [
        (Settings(), None, (), "LF001 LF010 LF201 LF301", "LF101"),
        (Settings(select=("LF0", "eager-message")), None, (), "LF001 LF101 LF301", "LF201"),
        (Settings(select=("LF002",), ignore=("LF0",)), None, (), "LF002", "LF001"),
        (Settings(ignore=("pending-file", "LF00")), None, (), "LF010", "LF301 LF009"),
        (Settings(select=("LF002",)), None, ("LF",), "", "LF002"),
        (Settings(ignore=("LF002",)), ("LF0",), (), "LF002", "LF201"),
        (Settings(), ("ALL",), ("LF1",), "LF001 LF201", "LF101"),
        (Settings(), ("F", "LOG"), (), "", "LF001"),
    ],
)
def test_selection(settings, select, ignore, on, off):
    codes = select_rules(settings, select, ignore=ignore).codes

    assert codes >= set(on.split())
    assert not codes & set(off.split())

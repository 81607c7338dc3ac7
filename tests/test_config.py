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
    ],
)
def test_a_bad_setting_is_named_and_the_logging_rules_carry_on(tmp_path, setting, complaint):
    project = Project(tmp_path, {"pyproject.toml": f"[tool.lintfront]\n{setting}\n", "a.py": BUG}, git=False)

    result = project.run("check", "--fix")

    assert result.exit_code == 2
    assert complaint in result.stderr
    assert result.stderr.count("error:") == 1
    assert "LF002" in result.stdout
    assert project.read("a.py") == BUG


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

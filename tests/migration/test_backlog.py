"""What `status` counts is what `migrate` then does."""

import json
import re
import tomllib

import pytest

from lintfront.migration.backlog.progress import MOST_REHEARSED
from tests.projects import Project

LONG_CALL = "print(" + ", ".join(f"'ingredient {number}'" for number in range(9)) + ")\n"
LONG_TEXT = f"print('{'many words ' * 12}')\n"
LOG = "import logging\n\nlog = logging.getLogger(__name__)\n"
CATCHING = 'try:\n    int("x")\nexcept ValueError:\n    log.error("no number")\n'


def status(project, *arguments):
    return json.loads(project.run("status", "--output-format=json", *arguments).stdout)


@pytest.mark.parametrize("more_files", [0, MOST_REHEARSED], ids=["rehearsed", "estimated"])
def test_by_hand_is_what_migrate_leaves(tmp_path, more_files):
    files = {"old/a.py": f"import os\n{LONG_CALL}{LONG_TEXT}print(missing)\n", "old/b.py": "l = 1\n"}
    files |= {f"old/empty{number}.py": "" for number in range(more_files)}
    project = Project(tmp_path, {"ruff.toml": 'extend-exclude = ["old"]\nlint.select = ["E", "F"]\n', **files})
    (batch,) = status(project)["batches"]
    assert (batch["findings"], batch["fixable"]) == (5, 3)
    assert ("leaves out held fixes" in project.run("status").stdout) == bool(more_files)
    assert "2 findings left" in project.run("migrate", "old/a.py", "old/b.py").stdout


@pytest.mark.parametrize("more_files", [0, MOST_REHEARSED], ids=["rehearsed", "estimated"])
def test_by_hand_counts_held_fixes_and_logging_bugs(tmp_path, more_files):
    files = {"old/compat.py": "import json\n", "use.py": "from old.compat import json\n\njson.dumps(1)\n"}
    files |= {"old/a.py": LOG + 'log.info("rows:", 1)\n'}
    files |= {f"old/empty{number}.py": "" for number in range(more_files)}
    project = Project(tmp_path, {"ruff.toml": 'extend-exclude = ["old"]\nlint.select = ["F"]\n', **files})
    (batch,) = status(project)["batches"]
    assert batch["findings"] - batch["fixable"] == 2
    assert "2 findings left" in project.run("migrate", "old").stdout


def test_many_needless_entries_are_summed_up(tmp_path):
    project = Project(tmp_path, {"ruff.toml": 'extend-exclude = ["a", "b", "c", "d"]\n', "x.py": ""})
    assert re.findall(r"4 excludes|ruff.toml:1", project.run("status").stdout) == ["4 excludes"]
    assert len(status(project)["needless"]) == 4


def test_what_ruff_misses_on_imported_loggers_is_backlog_that_migrate_lifts(tmp_path):
    files = {
        "ruff.toml": 'lint.select = ["TRY400", "G"]\n',
        "shop/__init__.py": "",
        "shop/logs.py": LOG,
        "shop/cart.py": "from .logs import log\n\n" + CATCHING,
        "shop/stock.py": 'from shop import logs\n\nlogs.log.warn("low")\n',
        "shop/braces.py": "from loguru import logger as log\n\n" + CATCHING,
    }
    project = Project(tmp_path, files)
    rules = {rule["code"]: (rule["files"], rule["hidden_by"]) for rule in status(project, "--by=rule")["rules"]}
    assert rules == {"TRY400": (["shop/cart.py"], ["logger-objects"]), "G010": (["shop/stock.py"], ["logger-objects"])}

    result = project.run("migrate", "--rule=TRY400", "--unsafe-fixes-for=TRY400", "shop/cart.py")
    assert result.exit_code == 0, result.output
    assert tomllib.loads(project.read("ruff.toml"))["lint"]["logger-objects"] == ["shop.logs.log"]
    assert "log.exception(" in project.read("shop/cart.py")
    assert "log.warning(" in project.read("shop/stock.py")
    assert not status(project, "--by=rule")["rules"]


def test_an_ignored_rule_on_an_imported_logger_has_both_causes_and_our_fix(tmp_path):
    cart = 'from .logs import log\n\nname = "tea"\nlog.info(f"added {name}")\n'
    files = {"shop/__init__.py": "", "shop/logs.py": LOG, "shop/cart.py": cart}
    project = Project(tmp_path, {"ruff.toml": 'lint.select = ["G"]\nlint.ignore = ["G004"]\n', **files})
    (rule,) = status(project, "--by=rule")["rules"]
    assert (rule["findings"], rule["fixable"], rule["hidden_by"]) == (1, 1, ["ignore", "logger-objects"])
    assert project.run("migrate", "--rule=G004").exit_code == 0
    assert 'log.info("added %s", name)' in project.read("shop/cart.py")


def test_a_submodule_keeps_an_ignore_for_itself_alone(tmp_path):
    project = Project(tmp_path, {"ruff.toml": 'lint.select = ["F"]\nlint.ignore = ["F401"]\n', "a.py": "import os\n"})
    (project / "native").mkdir()
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},native")
    project.run("migrate", "--rule=F401")
    assert tomllib.loads(project.read("ruff.toml"))["lint"]["per-file-ignores"] == {"native/**": ["F401"]}


def test_the_same_needless_header_is_reported_in_each_file(tmp_path):
    project = Project(tmp_path, {"ruff.toml": "", **dict.fromkeys(["a.py", "b.py"], "# ruff: noqa: F401\n")})
    found = [(each["path"], each["message"]) for each in status(project)["needless"]]
    assert found == [("a.py", "This header hides no F401"), ("b.py", "This header hides no F401")]

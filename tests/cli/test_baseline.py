"""`check --baseline` as the whole gate for a change."""

import pytest

from tests.projects import Project

BUG = 'import logging\n\nlogging.info("rows:", 1)\n'
NEW_BUG = 'logging.info("cols:", 2)\n'
CONFIG = 'exclude = ["old/**"]\nlint.select = ["F"]\n'
JOB = 'def job():\n    x = 1\n    logging.info("rows:", 1)\n'


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"ruff.toml": CONFIG, "a.py": f"import os\n{BUG}", "old/b.py": f"import os\n{BUG}"})


def new(project, *flags):
    return project.findings("--baseline=main", *flags)


def test_new_findings_fail_the_run_in_pending_files_too(project):
    assert project.run("check", "--baseline=main").stdout == "All checks passed!\n"
    project.write({name: f"import re\n{project.read(name)}{NEW_BUG}" for name in ("a.py", "old/b.py")})

    assert new(project) == [
        ("a.py", 1, "F401"),
        ("a.py", 6, "LF002"),
        ("old/b.py", 1, "F401"),
        ("old/b.py", 6, "LF002"),
    ]
    result = project.run("check", "--baseline=main", "--select=F", "old")
    assert (result.exit_code, "fixable" in result.stdout) == (1, False)


def test_a_file_that_is_excluded_for_good_gets_no_ruff(project):
    project.write({"ruff.toml": CONFIG.replace("]\n", "]  # lintfront: keep\n", 1), "old/c.py": "import re\n"})

    assert new(project) == []


def test_a_blanket_noqa_hides_only_the_old_findings(project):
    project.write({"c.py": "# ruff: noqa\nimport os\n"})
    project.commit()
    project.write({"c.py": "# ruff: noqa\nimport os\nimport re\n"})

    assert new(project) == [("c.py", 3, "F401")]


def test_the_setting_and_the_way_round_it(project):
    project.write({"lintfront.toml": 'baseline = "main"\n', "a.py": project.read("a.py") + NEW_BUG})

    assert project.findings() == project.findings("a.py", "--no-ruff") == [("a.py", 5, "LF002")]
    assert len(project.findings("--no-baseline")) == 4
    assert project.run("check", "--stdin-filename=a.py", stdin=BUG).exit_code == 0


def test_fix_leaves_our_old_findings(project):
    project.write({"old/b.py": project.read("old/b.py") + NEW_BUG})

    assert new(project, "--fix", "--unsafe-fixes") == []
    assert project.read("old/b.py") == f"import os\n{BUG}" + NEW_BUG.replace("cols:", "cols: %s")


def test_what_the_other_branch_did_since_the_fork_does_not_count(project):
    project.git("branch", "feature")
    project.write({"a.py": "", "c.py": BUG})
    project.commit()
    project.git("switch", "feature")
    project.write({"d.py": "x = 1\n"})
    project.commit()
    assert new(project) == []

    project.git("merge", "--no-commit", "main")
    assert new(project) == []


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_renamed_package_keeps_its_findings(tmp_path, is_staged):
    user = 'from .logs import log\n\nlog.info("rows: %s", 1)\n'
    project = Project(
        tmp_path, {"one/__init__.py": "", "one/logs.py": "from loguru import logger as log\n", "one/a.py": user}
    )
    (project / "one").rename(project / "two")
    if is_staged:
        project.git("add", "--all")

    assert (len(project.findings()), new(project)) == (1, [])


def test_code_that_moves_to_another_file_keeps_its_findings(tmp_path):
    project = Project(tmp_path, {"a.py": f"import logging\n{JOB}", "b.py": "import logging\n"})
    project.write({"b.py": f"import logging\n{JOB}"})
    assert new(project) == [("b.py", 4, "LF002")]

    project.write({"a.py": f"{JOB}import logging\n".replace("job", "other")})
    assert ("b.py", 4, "LF002") in new(project)

    project.write({"a.py": "import logging\n"})
    assert new(project) == []


def test_a_call_that_is_extracted_to_another_file_keeps_its_finding(tmp_path):
    call = 'logging.info("the rows that were read today:", 1)'
    project = Project(tmp_path, {"a.py": f"import logging\n\nif logging:\n    {call}\n"})
    project.write({"a.py": "import b\n\nb.report()\n", "b.py": f"import logging\n\n\ndef report():\n    {call}\n"})
    assert new(project) == []

    project.write({"a.py": f"import logging\n\nif logging:\n    {call.replace(':', ': %s')}\n"})
    assert new(project) == [("b.py", 5, "LF002")]


def test_mending_one_file_does_not_excuse_another(project):
    project.write({"a.py": project.read("a.py").replace("rows:", "rows: %s"), "c.py": BUG})

    assert new(project) == [("c.py", 3, "LF002")]


@pytest.mark.parametrize(
    ("logs", "user"),
    [
        ("log = {}", "from app import log\nlog"),
        ("def make():\n    made = {}\n    return made", "from app import make\nmake()"),
        ("class Base:\n    def __init__(self):\n        self.out = {}", "from app import Base\nBase().out"),
    ],
    ids=["variable", "factory", "attribute"],
)
def test_a_change_is_blamed_for_what_it_breaks_in_other_files(tmp_path, logs, user):
    logs = f"import logging, loguru\n{logs}\n"
    files = {"app/__init__.py": "from app.logs import *\n", "user.py": f'{user}.info("rows: %s", 1)\n'}
    project = Project(tmp_path, {**files, "app/logs.py": logs.format("logging.getLogger()")})
    project.write({"app/logs.py": logs.format("loguru.logger")})

    assert new(project) == project.findings() != []


def test_files_that_a_change_cannot_reach_are_not_read(project):
    project.write({"broken.py": b"\xff"})
    project.commit()
    project.write({"a.py": project.read("a.py") + "x = 1\n"})

    assert project.run("check", "--baseline=main").output == "All checks passed!\n"

    # Any file's loggers may be of this class.
    project.write({"c.py": "import logging\n\nlogging.setLoggerClass(logging.Logger)\n"})
    result = project.run("check", "--baseline=main")
    assert (result.exit_code, "broken.py" in result.stderr) == (0, True)


def test_a_projects_first_settings_may_choose_but_not_ignore(project):
    project.write({"lintfront.toml": 'select = ["LF101"]\nexclude = ["old"]\n'})
    assert new(project) == []

    project.write({"lintfront.toml": 'ignore = ["LF002"]\n'})
    assert new(project) == [("lintfront.toml", 1, "LF305")]


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"ruff.toml": CONFIG + 'lint.ignore = ["F4"]\n'}, ("ruff.toml", 3)),
        ({"ruff.toml": CONFIG + 'lint.per-file-ignores."a.py" = ["F401"]\n'}, ("ruff.toml", 3)),
        ({"ruff.toml": CONFIG.replace('"F"', '"F8"')}, ("ruff.toml", 2)),
        ({"lintfront.toml": 'ci = ["ruff check --ignore F401", "ruff format"]\n'}, ("lintfront.toml", 1)),
        ({"a.py": f"# ruff: noqa: F401\nimport os\n{BUG}"}, ("a.py", 1)),
        ({"a.py": f"# ruff: disable[F401]\nimport os\n{BUG}"}, ("a.py", 1)),
        ({"a.py": f"# pylint: disable=all\nimport os\n{BUG}"}, ("a.py", 1)),
        ({"c.py": "x = 1\n# fmt: off\ny=1\n"}, ("c.py", 2)),
        ({"ruff.toml": CONFIG + 'builtins = ["missing"]\n', "c.py": "print(missing)\n"}, ("ruff.toml", 3)),
        ({"ruff.toml": CONFIG + 'lint.per-file-ignores."a.py" = ["PLE1205"]\n'}, ("ruff.toml", 3)),
        ({"c.py": "# ruff: noqa: F401\nimport re\n"}, ("c.py", 1)),
        ({"lintfront.toml": 'select = ["LF0"]\nignore = ["LF002"]\n'}, ("lintfront.toml", 2)),
        ({"lintfront.toml": 'per-file-ignores = { "a.py" = ["LF0"] }\n'}, ("lintfront.toml", 1)),
        ({"lintfront.toml": 'exclude = ["old"]\n'}, ("lintfront.toml", 1)),
    ],
)
def test_a_widened_ignore(project, files, place):
    project.write({"lintfront.toml": ""})
    project.commit()
    project.write(files)

    assert new(project) == project.findings("--since=main", "--select=LF305") == [(*place, "LF305")]
    assert "LF305" not in project.run("check", "--since=main").stdout


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (CONFIG, CONFIG + 'lint.ignore = ["F841"]\n'),
        (CONFIG + 'lint.ignore = ["F"]\n', CONFIG + 'lint.per-file-ignores = { "*.py" = ["F401"] }\n'),
        (CONFIG, 'lint.select = ["F"]\nlint.per-file-ignores = { "old/*" = ["F401"] }\n'),
        (CONFIG, CONFIG.replace('"F"', '"F4"')),
        (CONFIG + 'lint.per-file-ignores."a.py" = ["F401"]\n', CONFIG.replace('"F"', '"F8"')),
    ],
    ids=[
        "hides nothing",
        "narrowed",
        "just migrated",
        "dropped rules that find nothing",
        "dropped, and ignored before",
    ],
)
def test_an_ignore_that_loses_no_ground(project, before, after):
    project.write({"ruff.toml": before})
    project.commit()
    project.write({"ruff.toml": after})

    assert new(project) == []


def workflow(*commands):
    steps = "".join(f"      - run: {command}\n" for command in commands)
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  lint:\n    runs-on: ubuntu-latest\n    steps:\n{steps}"}


@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("ruff check --exit-zero .", 6),
        ("ruff check . || true", 6),
        ("ruff check --fix .", 6),
        ("ruff check --fix . && git diff --exit-code", None),
        ("pytest", 1),
        ("ruff check", None),
    ],
)
def test_a_job_that_can_no_longer_fail(project, command, row):
    project.write(workflow("ruff check ."))
    project.commit()
    project.write(workflow(command))

    assert new(project) == [(".github/workflows/ci.yml", row, "LF305")] * bool(row)


def test_a_job_that_rewrites_in_place_of_failing(project):
    project.write(workflow("ruff check .", "ruff format --check ."))
    project.commit()
    project.write(workflow("ruff check .", "ruff format .") | {"ruff.toml": f"fix = true\n{CONFIG}"})

    assert new(project) == [(".github/workflows/ci.yml", row, "LF305") for row in (6, 7)]


def test_a_range_counts_when_it_is_widened_and_not_when_code_is_added_to_it(project):
    disable, enable = "# ruff: disable[F401]\n", "# ruff: enable[F401]\n"
    project.write({"c.py": f"{disable}import os\n\n{enable}import re\n"})
    project.commit()

    project.write({"c.py": f"{disable}import os\nimport sys\n\n{enable}import re\n"})
    assert new(project, "--ignore=LF306") == []
    project.write({"c.py": f"{disable}import os\n\nimport re\n"})
    assert new(project, "--ignore=LF306") == [("c.py", 1, "LF305")]


def test_a_wider_limit_counts_and_another_style_does_not(tmp_path):
    config = 'lint.select = ["E501", "I"]\n'
    project = Project(tmp_path, {"ruff.toml": config, "a.py": "from os import path, sep\n"})
    single = "lint.isort.force-single-line = true\n"
    project.write({"ruff.toml": config + single, "a.py": "from os import path\nfrom os import sep\n"})
    assert new(project) == []

    project.write({"ruff.toml": f"line-length = 320\n{config}", "a.py": f'x = "{"word " * 40}"\n'})
    assert new(project) == [("ruff.toml", 1, "LF305")]


def test_another_style_may_come_with_new_files_but_not_with_an_ignore(tmp_path):
    config, single = 'lint.select = ["E", "I"]\n', "from os import path\nfrom os import sep\n"
    project = Project(tmp_path, {"ruff.toml": config, "a.py": "from os import path, sep\n"})
    config += "lint.isort.force-single-line = true\n"
    project.write({"ruff.toml": config, "a.py": single, "new.py": f"{single}\nprint(path, sep)\n"})
    assert new(project) == []

    project.write({"ruff.toml": config + 'lint.per-file-ignores."c.py" = ["I"]\n', "c.py": "import sys\nimport os\n"})
    assert new(project) == [("ruff.toml", 3, "LF305")]


@pytest.mark.parametrize(
    ("setting", "text", "is_looser"),
    [
        ('format.quote-style = "preserve"', "x = \"old\"\ny = 'new'\n", True),
        ('format.quote-style = "preserve"', 'x = "old"\ny = "new"\n', False),
        ('format.quote-style = "single"', "x = 'old'\ny = 'new'\n", False),
        ("line-length = 320", f'x = "old"\ny = {list(range(40))}\n', True),
    ],
)
def test_a_looser_formatter_counts_and_another_style_does_not(tmp_path, setting, text, is_looser):
    project = Project(tmp_path, {"ruff.toml": CONFIG, "a.py": 'x = "old"\n'})
    project.write({"ruff.toml": f"{CONFIG}{setting}\n", "a.py": text, "new.py": text.replace("x", "z")})

    assert new(project) == [("ruff.toml", 3, "LF305")] * is_looser


@pytest.mark.parametrize(
    ("stages", "command", "is_looser"),
    [("manual", None, True), ("pre-push", None, False), ("manual", "pre-commit run -a --hook-stage manual", False)],
)
def test_a_hook_that_only_runs_by_hand(project, stages, command, is_looser):
    hooks = "repos:\n- repo: https://github.com/astral-sh/ruff-pre-commit\n  rev: main\n  hooks:\n  - id: ruff-check\n"
    project.write({".pre-commit-config.yaml": hooks} | (workflow(command) if command else {}))
    project.commit()
    project.write({".pre-commit-config.yaml": f"{hooks}    stages: [{stages}]\n"})

    assert new(project) == [(".pre-commit-config.yaml", 5, "LF305")] * is_looser


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"lintfront.toml": 'loggers.far.out = "none"\n'}, ("lintfront.toml", 1)),
        ({"ruff.toml": "lint.logger-objects = []\n"}, ("ruff.toml", 1)),
    ],
)
def test_a_logger_that_is_no_longer_known(tmp_path, files, place):
    config = {"ruff.toml": 'lint.logger-objects = ["far.out"]\n', "lintfront.toml": ""}
    project = Project(tmp_path, config | {"a.py": 'from far import out\n\nout.info("rows:", 1)\n'})
    project.write(files)

    assert new(project) == [(*place, "LF305")]


def test_a_move_is_judged_by_the_rules_of_each_place(tmp_path):
    config = 'lint.select = ["F"]\nlint.per-file-ignores."lax/*" = ["F401"]\n'
    project = Project(tmp_path, {"ruff.toml": config, "lax/a.py": "import os\n", "b.py": "import re\n\nx = 1\n"})
    project.git("mv", "lax/a.py", "a.py")
    project.git("mv", "b.py", "lax/b.py")

    assert new(project) == [("a.py", 1, "F401"), ("ruff.toml", 2, "LF305")]


@pytest.mark.parametrize("setting", ['exclude = ["{}"]\n', 'per-file-ignores."{}/*" = ["LF0"]\n'])
def test_a_move_is_judged_by_our_settings_for_each_place(tmp_path, setting):
    project = Project(tmp_path, {"lintfront.toml": setting.format("lax"), "lax/a.py": BUG, "b.py": BUG + NEW_BUG})
    project.git("mv", "lax", "loose")
    project.write({"lintfront.toml": setting.format("loose")})
    assert new(project) == []

    project.commit()
    project.git("mv", "b.py", "loose/b.py")
    assert new(project) == [("loose/b.py", 1, "LF305")]


def test_a_renamed_folder_takes_its_config_along(tmp_path):
    files = {"ruff.toml": 'lint.select = ["E"]\n', "one/ruff.toml": 'lint.select = ["F"]\n', "one/a.py": "import os\n"}
    project = Project(tmp_path, files)
    project.git("mv", "one", "two")

    assert new(project) == []


def test_a_newer_python_loosens_nothing(tmp_path):
    project = Project(tmp_path, {"ruff.toml": f'target-version = "py39"\n{CONFIG}', "a.py": ""})
    project.write({"ruff.toml": f'target-version = "py312"\n{CONFIG}', "a.py": "type Row = int\n"})

    assert new(project) == []


def test_a_header_that_is_narrowed_may_hide_more_of_what_it_did(project):
    project.write({"c.py": "# ruff: noqa: F401, F841\nimport os\n"})
    project.commit()
    project.write({"c.py": "# ruff: noqa: F401\nimport os\nimport re\n"})

    assert new(project) == []


def test_whether_a_file_is_executable(tmp_path):
    config = 'lint.select = ["EXE"]\n'
    project = Project(tmp_path, {"ruff.toml": config, "a.py": "x = 1\n", "run.py": "#!/usr/bin/env python\n"})
    (project / "run.py").chmod(0o755)
    project.commit()
    project.write({"ruff.toml": f"line-length = 90\n{config}"})
    (project / "a.py").chmod(0o755)

    assert new(project) == [("a.py", 1, "EXE002")]


def test_the_first_import_of_a_logging_library_has_every_file_checked(project):
    project.write({"broken.py": b"\xff"})
    project.commit()
    project.write({"c.py": "import loguru\n\nloguru.logger.remove()\n"})

    assert "broken.py" in project.run("check", "--baseline=main").stderr


def test_markdown_and_pyproject(tmp_path):
    config = '[project]\nname = "shop"\nversion = "1"\n{}[tool.ruff]\nlint.select = ["RUF200"]\n'
    untidy = "```python\nx=1\n```\n"
    project = Project(tmp_path, {"pyproject.toml": config.format(""), "a.py": "", "old.md": untidy})
    project.write({"pyproject.toml": config.format('authors = "Someone"\n'), "new.md": untidy, "old.md": untidy * 2})

    assert new(project) == [("new.md", 2, "LF306"), ("pyproject.toml", 4, "RUF200")]
    assert new(project, "new.md") == [("new.md", 2, "LF306")]


def test_unformatted_files(project):
    project.write({"was.py": "x=1\n", "long.py": "x = [1111111111, 2222222222]\n"})
    project.commit()
    project.write(
        {"a.py": project.read("a.py") + "x=1\n", "was.py": "x=2\n", "old/b.py": "x=1\n", "bom.py": b"\xef\xbb\xbf"}
    )

    assert new(project) == [("a.py", 5, "LF306"), ("bom.py", 1, "LF306")]
    assert [path for path, _, _ in project.findings("--select=LF306")] == ["a.py", "bom.py", "was.py"]
    assert "LF306" not in project.run("check", "--select=LF").stdout
    project.write({"ruff.toml": f"line-length = 25\n{CONFIG}"})
    assert ("long.py", 1, "LF306") in new(project)


def test_it_does_what_since_does(project):
    project.write({"ruff.toml": CONFIG.replace('"old/**"', '"old/**", "a.py"'), "old/c.py": ""})

    assert new(project) == [("a.py", 1, "LF302"), ("old/c.py", 1, "LF303")]


@pytest.mark.parametrize("flag", ["--since", "--baseline"])
def test_without_a_merge_base_it_asks_for_more_history(project, flag):
    project.git("switch", "--orphan", "other")
    project.write({"a.py": ""})
    project.commit()

    result = project.run("check", flag, "main")

    assert (result.exit_code, result.stdout) == (2, "")
    assert "git fetch --unshallow" in result.stderr


def test_before_the_first_commit_everything_is_new(tmp_path):
    project = Project(tmp_path, {"a.py": BUG}, git=False)
    project.git("init")

    assert project.findings("--baseline=HEAD") == [("a.py", 3, "LF002")]


def test_changed_means_new_since_the_last_commit(project):
    project.write({"lintfront.toml": 'pending = "changed"\n', "old/b.py": f"import re\n{BUG}import os\n"})

    assert project.findings("old", "--select=F") == [("old/b.py", 1, "F401")]
    assert project.run("check", "old", "--select=F").exit_code == 0

import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys

import pytest

from lintfront.linting.linter import Linter
from tests.projects import Project

BUG = 'import logging\n\nlogging.info("rows:", 1)\n'
CONFIG = '[tool.ruff]\nexclude = ["old"]\nlint.select = ["F", "PLE"]\n'


@pytest.fixture
def project(tmp_path):
    return Project(
        tmp_path, {"pyproject.toml": CONFIG, "new/a.py": f"import os\n{BUG}", "old/a.py": f"import os\n{BUG}"}
    )


def test_logging_rules_run_everywhere_and_replace_ruffs_equivalent(project):
    assert project.findings() == [("new/a.py", 1, "F401"), ("new/a.py", 4, "LF002"), ("old/a.py", 4, "LF002")]


@pytest.mark.parametrize(
    ("flags", "codes"),
    [
        (["--select=LF0"], ["LF002"]),
        (["--select=F"], ["F401"]),
        (["--select", "PLE, F"], ["F401", "PLE1205"]),
        (["--select=F", "--select=too-many-args"], ["F401", "LF002"]),
        (["--ignore=F401"], ["LF002"]),
        (["--no-ruff"], ["LF002"]),
    ],
)
def test_selection(project, flags, codes):
    assert [code for _, _, code in project.findings("new", *flags)] == codes


@pytest.mark.parametrize(
    ("arguments", "exit_code"),
    [
        ([], 1),
        (["--exit-zero"], 0),
        (["--select=LF001"], 0),
        (["--select=LF999"], 2),
        (["--select=NOPE"], 2),
        (["--select=NOPE", "--exit-zero"], 2),
        (["absent.py"], 2),
        (["--stdin-filename=a.py", "new"], 2),
    ],
)
def test_exit_codes(project, arguments, exit_code):
    result = project.run("check", *arguments)

    assert result.exit_code == exit_code
    assert bool(result.stderr) == (exit_code == 2)


def test_full_underlines_the_fault_after_tabs_and_wide_characters(project):
    project.write({"b.py": 'if 1:\n\tx = "日本\x1b", nope\n'})

    assert project.run("check", "b.py", "--select=F").stdout == (
        "F821 Undefined name `nope`\n"
        " --> b.py:2:13\n"
        "  |\n"
        "1 | if 1:\n"
        '2 |     x = "日本\\x1b", nope\n'
        "  |                     ^^^^\n"
        "  |\n"
        "\n"
        "Found 1 error.\n"
    )


def test_json_has_ruffs_shape(project):
    ruffs, ours = json.loads(project.run("check", "new", "--output-format=json").stdout)

    assert (ruffs["name"], ruffs["fix"]["applicability"]) == ("unused-import", "safe")
    assert ruffs["url"].endswith("/unused-import")
    assert ruffs["fix"]["edits"] == [
        {"content": "", "location": {"row": 1, "column": 1}, "end_location": {"row": 2, "column": 1}}
    ]
    assert (ours["filename"], ours["name"]) == (str(project / "new/a.py"), "too-many-args")
    assert (ours["location"], ours["end_location"]) == ({"row": 4, "column": 23}, {"row": 4, "column": 24})


def test_github_annotations_escape_the_file_name(project):
    project.write({"a,b%.py": "import os\n"})

    assert project.run("check", "a,b%.py", "--output-format=github").stdout == (
        "::error title=lintfront (F401),file=a%2Cb%25.py,line=1,endLine=1,col=8,endColumn=10"
        "::a,b%25.py:1:8: F401 `os` imported but unused\n"
    )


def test_sarif(project):
    [run] = json.loads(project.run("check", "new", "--output-format=sarif").stdout)["runs"]

    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["F401", "LF002"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "new/a.py"},
        "region": {"startLine": 1, "startColumn": 8, "endLine": 1, "endColumn": 10},
    }


def test_statistics(project):
    lines = project.run("check", "--statistics", "--unsafe-fixes").stdout.splitlines()
    rows = json.loads(project.run("check", "--statistics", "--output-format=json").stdout)

    assert lines[:2] == ["2\tLF002\t[*] too-many-args", "1\tF401 \t[*] unused-import"]
    assert [(row["code"], row["count"]) for row in rows] == [("LF002", 2), ("F401", 1)]


def test_fix_applies_ruffs_fixes_only_in_migrated_files(project):
    result = project.run("check", "--fix", "--unsafe-fixes")

    fixed = BUG.replace("rows:", "rows: %s")
    assert (result.exit_code, result.stdout) == (0, "Found 3 errors (3 fixed, 0 remaining).\n")
    assert (project.read("new/a.py"), project.read("old/a.py")) == (fixed, f"import os\n{fixed}")


def test_unsafe_fixes_need_the_flag(project):
    project.write({"b.py": "def f():\n    x = 1\n"})

    assert project.findings("--fix", "b.py") == [("b.py", 2, "F841")]
    assert project.findings("--fix", "--unsafe-fixes", "b.py") == []


def test_the_diff_is_a_patch_and_nothing_is_written(project):
    project.write({"b.py": b"\xef\xbb\xbfimport os\r\nx = '\xc3\xa9'\x0c"})

    result = project.run("check", "--diff", "b.py")

    assert (result.exit_code, result.stderr) == (1, "Would fix 1 error.\n")
    assert "import os" in project.read("b.py")
    subprocess.run(["git", "apply", "-p0"], input=result.stdout_bytes, cwd=project.root, check=True)
    assert (project / "b.py").read_bytes() == b"\xef\xbb\xbfx = '\xc3\xa9'\x0c"


def test_stdin_takes_the_state_of_its_file_name(project):
    migrated = project.run("check", "--fix", "--stdin-filename=new/b.py", stdin="import os\nx = 1\n")
    pending = project.run("check", "--fix", "--stdin-filename=old/b.py", "-", stdin="import os\nx = 1\n")

    assert (migrated.stdout, pending.stdout) == ("x = 1\n", "import os\nx = 1\n")
    assert not (project / "new/b.py").exists()


def test_hints_in_pending_files_do_not_fail_the_run(project):
    project.write({"pyproject.toml": f'{CONFIG}[tool.lintfront]\npending = "all"\n', "old/b.py": "import os\n"})

    result = project.run("check", "old/b.py", "--fix", "--output-format=concise")

    assert (result.exit_code, project.read("old/b.py")) == (0, "import os\n")
    assert result.stdout.startswith("old/b.py:1:8: F401 (hint) ")


def test_a_bad_file_costs_only_itself(tmp_path):
    deep = "".join(f"{' ' * level}if x:\n" for level in range(600)).encode()
    files = {"a.py": BUG, "binary.py": b"\xff\xfe\x00", "deep.py": deep, "python2.py": 'print "hello"\n'}
    project = Project(tmp_path, files, git=False)

    assert project.findings("--select=LF0") == [("a.py", 3, "LF002"), ("binary.py", 1, "E902"), ("deep.py", 1, "E902")]


def test_an_odd_file_name_does_not_stop_ruff(project):
    project.write({"two\nlines.py": "import os\n", "-@x.py": "import os\n"})

    assert project.findings("--select=F")[::2] == [("-@x.py", 1, "F401"), ("two\nlines.py", 1, "F401")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(project):
    project.write({(name := os.fsdecode(b"caf\xe9.py")): "import os\n"})

    assert project.findings(name) == [(name, 1, "F401")]


def test_worker_processes_give_the_same_findings_and_fixes(project):
    project.write({f"{folder}/m{n}.py": f"import os\n{BUG}" for folder in ("new", "old") for n in range(20)})

    found = json.loads(project.spawn("check", "--output-format=json").stdout)
    assert [each["code"] for each in found] == ["F401", "LF002"] * 21 + ["LF002"] * 21

    assert project.spawn("check", "--fix", "--unsafe-fixes").stdout == "Found 63 errors (63 fixed, 0 remaining).\n"


def test_the_logging_check_loads_nothing_heavy(project):
    imports = project.spawn("check", "--select=LF0", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    loaded = set(re.findall(r"\| +(\w+)", imports))

    assert "tree_sitter" in loaded
    assert not loaded & {"libcst", "lsprotocol", "pygls", "rich", "tomlkit", "yaml"}
    assert not re.findall(r"lintfront\S*\.(?:needless|excludes|regex|toml|long_lines|rewriting)\b", imports)


def test_extend_select_adds_to_the_configured_rules(project):
    project.write({"new/a.py": f'import os\n{BUG}logging.info(f"{{logging}}")\nprint()\n'})

    found = project.findings("--extend-select=LF101,T201", "new")

    assert [code for _, _, code in found] == ["F401", "LF002", "LF101", "T201"]


def test_rules_that_need_a_revision_do_not_pass_without_one(project):
    result = project.run("check", "--select=LF302,LF303")

    assert result.exit_code == 2
    assert "--since" in result.stderr


def test_a_crash_does_not_look_like_findings(project, monkeypatch):
    monkeypatch.setattr("lintfront.cli.check_run.CheckRun.check_all", lambda *_: 1 / 0)

    result = project.run("check")

    assert result.exit_code == 2
    assert "ZeroDivisionError" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress(project):
    import pty

    screen, device = pty.openpty()
    command, environment = [sys.executable, "-m", "lintfront", "check"], os.environ | {"TERM": "xterm"}
    subprocess.run(command, cwd=project.root, env=environment, stdout=subprocess.DEVNULL, stderr=device, check=False)

    assert b"Checking" in os.read(screen, 65536)
    os.close(screen)
    os.close(device)


def test_hints_that_a_fix_uncovers_do_not_change_its_count(project):
    settings = '[tool.lintfront]\npending = "changed"\npreferred-imports = { re = "regex" }\n'
    project.write({"pyproject.toml": CONFIG + settings, "old/a.py": "import re\nimport re as other\n"})
    project.commit()

    assert project.run("check", "--diff", "old").stderr == "Would fix 2 errors.\n"


def test_add_noqa_suppresses_what_is_reported(project):
    project.write({"new/b.py": "def f(:\n"})

    assert project.run("check", "--add-noqa", "--diff").stderr == "Would suppress 3 errors.\n"
    result = project.run("check", "--add-noqa")

    silenced = BUG.replace("1)", "1)  # lintfront: ignore[LF002]")
    assert (result.exit_code, "(3 suppressed, " in result.stdout) == (1, True)
    assert project.read("new/a.py") == f"import os  # noqa: F401\n{silenced[:-1]}  # noqa: PLE1205\n"
    assert project.read("old/a.py") == f"import os\n{silenced}"
    assert {path for path, _, _ in project.findings()} == {"new/b.py"}


@pytest.mark.parametrize(
    ("ignores", "left"),
    [
        ('[tool.lintfront.per-file-ignores]\n"old/*" = ["too-many-args"]', ["new/a.py"]),
        ('[tool.lintfront.per-file-ignores]\n"!old/*" = ["LF0"]', ["old/a.py"]),
        ('[tool.ruff.lint.per-file-ignores]\n"new/*" = ["PLE1205"]', ["old/a.py"]),
        ('[tool.ruff.lint.per-file-ignores]\n"new/*" = ["ALL"]', ["new/a.py", "old/a.py"]),
    ],
)
def test_per_file_ignores(project, ignores, left):
    project.write({"pyproject.toml": f"{CONFIG}{ignores}\n"})

    assert [path for path, _, _ in project.findings("--no-ruff")] == left


@pytest.mark.parametrize("name", ["a b.py", 'a"b\tc.py'])
def test_the_diff_of_an_oddly_named_file_applies(project, name):
    project.write({name: "import os\nx = 1\n"})

    patch = project.run("check", "--diff", name).stdout_bytes
    subprocess.run(["git", "apply", "-p0"], input=patch, cwd=project.root, check=True)

    assert project.read(name) == "x = 1\n"


def test_sarif_has_no_stray_placeholder_and_describes_ruffs_rules(project):
    project.write({"b.py": 'import os\nfrom loguru import logger\n\nlogger.info("{0} to {1}", 1)\n'})

    [run] = json.loads(project.run("check", "b.py", "--output-format=sarif").stdout)["runs"]

    assert "{{1}}" in run["results"][1]["message"]["text"]
    assert all(rule["fullDescription"]["text"] and rule["help"]["text"] for rule in run["tool"]["driver"]["rules"])


def test_github_annotations_are_utf8_in_any_pipe(project):
    project.write({"é.py": BUG})

    result = project.spawn("check", "--output-format=github", env=os.environ | {"PYTHONIOENCODING": "cp1252"})

    assert "file=é.py" in result.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_behind_stdout_gets_a_message(project):
    command = f"'{sys.executable}' -m lintfront check > /dev/full"
    done = subprocess.run(command, shell=True, cwd=project.root, capture_output=True, text=True, check=False)

    assert (done.returncode, done.stderr) == (2, "error: [Errno 28] No space left on device\n")


def test_workers_that_are_not_forked_find_the_same(project, monkeypatch):
    project.write({f"old/m{number:02}.py": BUG for number in range(40)})
    monkeypatch.setattr("lintfront.cli.check_run.most_workers", lambda: 2)
    expected = project.findings()

    monkeypatch.setattr("multiprocessing.get_context", lambda _: multiprocessing.context.SpawnContext())

    assert project.findings() == expected
    assert len(expected) > 40


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the patch")
def test_a_worker_that_dies_costs_only_its_file(project, monkeypatch):
    project.write({f"old/m{number:02}.py": BUG for number in range(70)})
    check = Linter.own

    def dying(linter, source, *rest):
        if source.path.name in ("m07.py", "m50.py"):
            os.kill(os.getpid(), signal.SIGKILL)
        return check(linter, source, *rest)

    monkeypatch.setattr(Linter, "own", dying)
    monkeypatch.setattr("lintfront.cli.check_run.most_workers", lambda: 2)
    found = project.findings("--no-ruff")

    assert [path for path, _, code in found if code == "E902"] == ["old/m07.py", "old/m50.py"]
    assert len(found) == 72


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only a worker's crash is survived")
@pytest.mark.parametrize(("others", "flags"), [(1, []), (40, []), (1, ["--baseline=HEAD"])])
def test_a_file_that_crashes_the_parser_costs_not_even_its_importers(tmp_path, others, flags):
    crashing = "".join(" \\\n" * depth + "if 'x':\n" for depth in range(600)) + " \\\n" * 600 + 'log.info("x", 1)\n'
    importer = f'from bad import log\n{BUG}log.info("rows:", 1)\n'
    project = Project(tmp_path)
    project.write({"bad.py": crashing} | {f"m{number}.py": importer for number in range(others)})

    result = project.spawn("check", "--output-format=concise", *flags)

    assert (result.returncode, result.stdout.count("E902"), result.stdout.count(":4:23: LF002")) == (1, 1, others)
    assert "bad.py is not checked: it crashed the parser" in result.stdout


def test_unchecked_gives_a_logger_one_cause_and_the_line_that_resolves_it(tmp_path):
    user = 'from absent import get_logger\n\nlog = get_logger()\nlog.info("a {}", 1)\n'
    project = Project(tmp_path, {"pyproject.toml": "", "a.py": user, "b.py": user})
    line = '"absent.get_logger" = "str-format"'

    text = project.run("check", "--unchecked", "--statistics").stdout
    [cause] = json.loads(project.run("check", "--unchecked", "--output-format=json").stdout)

    assert f"add to [tool.lintfront.loggers] in pyproject.toml: {line}\n2 logging calls" in text
    assert (cause["setting"], len(cause["calls"])) == (line, 2)
    (project / "pyproject.toml").write_text(f"[tool.lintfront.loggers]\n{line}\n")
    assert project.run("check", "--unchecked").stdout.startswith("Every logging call")


def test_a_sub_project_with_its_own_settings_sees_the_packages_of_its_siblings(tmp_path):
    files = {
        "libs/common/pyproject.toml": "",
        "libs/common/src/common/__init__.py": "from loguru import logger",
        "services/api/lintfront.toml": "",
        "services/api/main.py": 'from common import logger\n\nlogger.info("a %s", 1)\n',
    }
    assert "LF006" in Project(tmp_path, files).run("check", "--no-ruff", "services/api").stdout


def test_unchecked_lists_calls_under_the_line_that_causes_it(tmp_path):
    logs = """
        import logging
        from absent import mangle


        class Odd(logging.Logger):
            def info(self, msg, *args):
                super().info(mangle(msg, args))


        log = Odd("odd")
    """
    user = 'from logs import log\n\nlog.info("a %s", 1)\nlog.info("b", 2)\n'
    project = Project(tmp_path, {"logs.py": logs, "a.py": user, "b.py": BUG})

    result = project.run("check", "--unchecked", "a.py", "b.py")
    [cause] = json.loads(project.run("check", "--unchecked", "--output-format=json", "a.py").stdout)

    assert result.exit_code == 0
    assert re.match(
        r"logs\.py:[67]:1: .*checked: .* \(2 calls\)\n.*\n    a\.py:3:1\n    a\.py:4:1\n2 logging calls", result.stdout
    )
    assert (cause["filename"], len(cause["calls"])) == (str(project / "logs.py"), 2)
    assert project.run("check", "--unchecked", "b.py").stdout.startswith("Every logging call")

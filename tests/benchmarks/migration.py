"""Migrate a package with all of ruff's rules, and compare its own test suite before and after.

    python -m tests.benchmarks.migration PACKAGE --python ENV/bin/python [-- PYTEST_ARGUMENTS]

PACKAGE is a checkout or an unpacked source distribution, and is only copied. Its tests are run, so trust it. The
Python needs pytest and what those tests need. The exit code is 1 if any test is lost, gained or ends differently.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

import click

from lintfront.config_editing import toml
from lintfront.text import Source
from tests.lsp.wire import SERVER
from tests.projects import RUFF

HELD = re.compile(r"^(?P<place>\S+:\d+:\d+): (?P<code>\w+) .*The fix was held back: (?P<reason>.*)", re.MULTILINE)
GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]


def run(command, root, *, exit_codes=(0,), env=None):
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode not in exit_codes:
        raise click.ClickException(f"{' '.join(map(str, command))} failed:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stdout


def suite(root, python, arguments):
    """How the cases of each test end. Their ids are left out, since one may hold the time or an address."""
    report = root.parent / "report.xml"
    report.unlink(missing_ok=True)
    paths = os.pathsep.join(str(root / folder) for folder in ("src", "lib", "."))
    env = os.environ | {"PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}
    options = ["-q", "-p", "no:cacheprovider", "--continue-on-collection-errors", f"--junitxml={report}"]
    run([python, "-m", "pytest", *options, *arguments], root, exit_codes=(0, 1), env=env)
    tests = defaultdict(Counter)
    for case in ElementTree.parse(report).iter("testcase"):
        end = next((each.tag for each in case if each.tag in ("error", "failure", "skipped")), "passed")
        tests[f"{case.get('classname')}::{case.get('name').partition('[')[0]}"][end] += 1
    return {test: dict(ends) for test, ends in tests.items()}


def drop_tables(config, name):
    tables = re.split(r"(?m)^(?=\[)", config.read_text(encoding="utf-8"))
    config.write_text("".join(each for each in tables if not each.startswith(f"[{name}")), encoding="utf-8")


def adopt_every_rule(root):
    """In place of any ruff config and CI that the package has."""
    shutil.rmtree(root / ".github", ignore_errors=True)
    for name in ("ruff.toml", ".ruff.toml", ".pre-commit-config.yaml"):
        (root / name).unlink(missing_ok=True)
    if (pyproject := root / "pyproject.toml").exists():
        drop_tables(pyproject, "tool.ruff")
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "As published"]):
        run([*GIT, *command], root)
    run([SERVER[0], "init", "--format"], root, exit_codes=(0, 1))
    config = root / "ruff.toml" if (root / "ruff.toml").exists() else pyproject
    key = ("lint", "select") if config.name == "ruff.toml" else ("tool", "ruff", "lint", "select")
    drop_tables(config, ".".join(key[:-1]))
    config.write_bytes(toml.with_value(Source.read(config), key, ["ALL"]).encode())


def safe_fixes(root, *options):
    """How many ruff offers, for each file and rule."""
    files = run([*GIT, "ls-files", "-z", "*.py", "*.pyi"], root).split("\0")[:-1]
    found = json.loads(run([RUFF, "check", "--no-cache", "-e", "--output-format=json", *options, *files], root))
    safe = (each for each in found if each["fix"] and each["fix"]["applicability"] == "safe")
    return Counter((os.path.relpath(each["filename"], root), each["code"]) for each in safe)


@click.command(help=__doc__)
@click.argument("package", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("pytest_arguments", nargs=-1)
@click.option("--python", default=sys.executable, help="The Python that runs the package's tests.")
@click.option("--tests/--no-tests", default=True, help="Without them, only the held fixes are counted.")
@click.option("--holds", is_flag=True, help="List each held fix, with the reason.")
@click.option("--keep", type=click.Path(exists=False, resolve_path=True, path_type=Path), help="Leave the copy here.")
def main(package, pytest_arguments, python, tests, holds, keep):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(
            shutil.copytree(
                package,
                (keep or Path(folder).resolve()) / package.name,
                symlinks=True,
                ignore=shutil.ignore_patterns(".git"),
            )
        )
        adopt_every_rule(root)
        before = suite(root, python, pytest_arguments) if tests else {}
        everywhere = safe_fixes(root, "--no-force-exclude")
        output = run([SERVER[0], "migrate", "."], root, exit_codes=(0, 1))
        left = safe_fixes(root, "--force-exclude")
        migrated = {os.path.relpath(x, root) for x in run([RUFF, "check", "--show-files"], root).splitlines()}
        offered = sum(number for (file, _), number in everywhere.items() if file in migrated)
        after = suite(root, python, pytest_arguments) if tests else {}
        if after != before:  # A test that measures time may fail by chance.
            again = suite(root, python, pytest_arguments)
            after |= {test: end for test, end in again.items() if before.get(test) == end}
    held = [each for each in HELD.finditer(output) if (each["place"].split(":")[0], each["code"]) in left]
    for each in held if holds else ():
        click.echo(f"{each['place']} {each['code']} {each['reason']}")
    changed = sorted(test for test in before.keys() | after.keys() if before.get(test) != after.get(test))
    for test in changed:
        click.echo(f"{test}: {before.get(test, 'absent')}, then {after.get(test, 'absent')}")
    ends = sum(map(Counter, before.values()), Counter())
    click.echo(f"{package.name}: {ends.total():,} tests {dict(ends)}, {len(changed):,} changed")
    click.echo(f"Safe fixes: {offered:,} offered, {left.total():,} held back ({left.total() / max(1, offered):.2%})")
    sys.exit(bool(changed))


if __name__ == "__main__":
    main()

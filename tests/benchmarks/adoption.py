"""Takes a copy of a project from its old tools to ruff alone, and judges the result.

    python -m tests.benchmarks.adoption REPOSITORY [--at COMMIT] [--run 'tox -e lint'] [--keep FOLDER]

The steps are `init`, `migrate --add-noqa .` and `migrate --finish`. What CI runs is read by Lintfront's own readers,
and ruff is really run. `--run` also runs the project's own command before and after each step, with one more step
that migrates half of the files. That runs the project's code.
"""

import argparse
import configparser
import os
import subprocess
import sys
import tempfile
import tomllib
import warnings
from pathlib import Path

import yaml

from lintfront.ci.readers.commands import FILES, UNKNOWN, Enforcement
from lintfront.migration.old_tools.inventory import all_uses, main_uses
from lintfront.migration.runners.sites import other_commands
from lintfront.workspace import Preferences, Workspace
from tests.projects import GIT_ENVIRONMENT, RUFF

MOST_REWRITTEN = 0.03
PARSERS = {
    ".py": lambda data: compile(data, "", "exec", dont_inherit=True),
    ".toml": lambda data: tomllib.loads(data.decode()),
    **dict.fromkeys((".yml", ".yaml"), lambda data: list(yaml.compose_all(data))),
    **dict.fromkeys((".ini", ".cfg"), lambda data: configparser.RawConfigParser().read_string(data.decode())),
}


def run(root, *command):
    environment = os.environ | GIT_ENVIRONMENT
    return subprocess.run(
        command, cwd=root, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )


def codebase_at(root):
    return Workspace(Preferences(), [root]).codebase(root)


def sound_files(root):
    """Those that compile or parse."""
    sound = set()
    for name in run(root, "git", "ls-files", "-z").stdout.split("\0"):
        try:
            with warnings.catch_warnings(action="ignore"):
                PARSERS[Path(name).suffix]((root / name).read_bytes())
            sound.add(name)
        except (KeyError, OSError, SyntaxError, ValueError, yaml.YAMLError, configparser.Error):
            pass
    return sound


def passes(invocation, codebase):
    """Ruff's command as CI would run it, in a way that writes nothing."""
    taken = [path for path in codebase.files if not any(each.rejects(path) for each in invocation.filters)]
    words = [word for word in invocation.words[1:] if UNKNOWN not in word]
    words = [
        each
        for word in words
        for each in (taken if word.startswith(FILES) else sorted(invocation.cwd.glob(word)) if "*" in word else [word])
    ]
    dry = ["--no-fix"] if "format" not in words else [] if "--check" in words else ["--check"]
    return run(invocation.cwd, RUFF, *words, *dry, "--no-cache").returncode == 0


def take_steps(root, own_command, files):
    """Returns what Lintfront said last."""
    half = [["migrate", "--add-noqa", *map(str, sorted(files)[: len(files) // 2])]] if own_command else []
    for step in [[], ["init"], *half, ["migrate", "--add-noqa", "."], ["migrate", "--finish"]]:
        result = run(root, sys.executable, "-m", "lintfront", *step) if step else None
        if result:
            print(f"$ lintfront {' '.join(step[:3])}  (exit {result.returncode})\n{result.stdout}")
            run(root, "git", "add", "--all")
            run(root, "git", "commit", "--quiet", "--no-verify", "--message", " ".join(step[:2]))
        if own_command:
            own = run(root, "sh", "-c", own_command)
            print(f"$ {own_command}  ", f"(RED)\n{own.stdout[-1500:]}" if own.returncode else "(green)\n")
            run(root, "git", "reset", "--quiet", "--hard")
            run(root, "git", "clean", "--quiet", "--force", "-d")
    return result.stdout


def judge(root, own_command):
    start, before = run(root, "git", "rev-parse", "HEAD").stdout.strip(), codebase_at(root)
    uses = main_uses(before)
    run_uses = [use for each in uses.values() for use in each if use.invocation]
    # A script that only tidies, and that CI doesn't run, covers nothing.
    checking = [use for use in run_uses if use.is_enforced or use.is_hook] or run_uses
    covered = {path for use in checking for path in use.checked} & {*before.files}
    lines = sum(path.read_bytes().count(b"\n") for path in before.files)
    sound, commands = sound_files(root), other_commands(before.decider)

    said = take_steps(root, own_command, covered)

    after = codebase_at(root)
    ruffs = [x for x in after.decider.invocations() if x.program == "ruff" and x.enforcement is Enforcement.ENFORCED]
    decisions, runs = after.decider.decide(covered).values(), after.decider.pipeline(after.files).runs
    changes = run(root, "git", "diff", "--numstat", start, "--", "*.py", "*.pyi", ":!noxfile.py", ":!setup.py").stdout
    rewritten = sum(int(line.split()[1]) for line in changes.splitlines()) / lines
    has_new_formatter = any(each.plan.format for each in decisions) and not any(tool.is_formatter for tool in uses)
    left = {use.tool.name for use in all_uses(after, after.decider)}
    # One that checks what ruff doesn't was not replaced.
    staying = {name for name in left if any(f"{name} stays, since {x}" in said for x in ("ruff doesn't", "it infers"))}
    return {
        f"A CI job runs ruff on the {len(covered)} files that the old tools covered": bool(ruffs and covered)
        and all(each.plan.lint or each.plan.format for each in decisions),
        "At an exact version": bool(runs) and all(each.pin and each.pin.looseness == 0 for each in runs),
        "It passes": bool(ruffs) and all(passes(each, after) for each in ruffs),
        f"No replaced tool still runs (left: {', '.join(sorted(left)) or 'none'})": left == staying
        and "may still use" not in said,
        f"It keeps its style ({rewritten:.1%} of {lines:,} lines rewritten)": rewritten <= MOST_REWRITTEN
        and not has_new_formatter,
        "Intact": {name for name in sound if (root / name).exists() or name.endswith(".py")} <= sound_files(root)
        and commands <= other_commands(after.decider),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", help="a path or a URL that git can clone")
    parser.add_argument("--at", default="HEAD", metavar="COMMIT")
    parser.add_argument("--run", metavar="COMMAND", help="the project's own lint command")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="make the copy here, with a commit for each step")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        root = (arguments.keep or Path(temporary, "project")).resolve()
        subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", arguments.repository, root], check=True)
        subprocess.run(["git", "checkout", "--quiet", "--detach", arguments.at], cwd=root, check=True)
        rows = judge(root, arguments.run)
    for row, is_met in rows.items():
        print("met   " if is_met else "MISSED", row)
    return not all(rows.values())


if __name__ == "__main__":
    sys.exit(main())

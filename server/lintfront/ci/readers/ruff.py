"""The end of every trail: a command that starts ruff."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import FILES, UNKNOWN, Command, Enforcement, Step, expression_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt, NameFilter, Run
from lintfront.ci.states import Obstacle
from lintfront.tools import globs
from lintfront.tools.ruff_arguments import Job, RuffArguments

_FLAGS = Vocabulary(
    "`ruff check --help` and `ruff format --help`, 0.17. `RuffArguments` keeps those that decide files and findings.",
    read="--diff -e --exit-zero --fix --fix-only --range=",
    harmless="--cache-dir= --check --color= --exit-non-zero-on-fix --exit-non-zero-on-format --format= -n --no-cache "
    "--no-fix --no-fix-only --no-show-fixes --no-unsafe-fixes -o= --output-file= --output-format= -q --quiet -s "
    "--show-fixes --silent --statistics --unsafe-fixes -v --verbose",
)


def steps(command: Command) -> list[Step]:
    if not command.has(".") and not (command.checkout and command.checkout.is_relative_to(command.cwd)):
        return [Doubt(command.site, "runs ruff in a folder that isn't here, so that run is assumed not to count")]
    if (parsed := RuffArguments.parse(command.arguments)) is None:
        return []
    flags = _FLAGS.split(command.arguments, anywhere=True).values.keys() - dict(parsed.options)
    cwd = _in_repository(".", command) or command.cwd
    lists = [each for each in map(expression_in, parsed.paths) if each is not None]
    spelt = (path for path in parsed.paths if not re.search(f"{UNKNOWN}|{FILES}|^@", path))
    known = [path for path in spelt if _in_repository(path, command)]
    paths = [_named_from(cwd, each, command) for path in known for each in globs.alternatives(path)]
    options = tuple(
        (name, _named_from(cwd, value, command) if value and value == parsed.config_file else value)
        for name, value in parsed.options
        if UNKNOWN not in (value or "")
    )
    arguments = replace(parsed, options=options, paths=tuple(paths or ([] if lists else ["."])))
    entry, filters = command.site.entry(arguments.command), command.filters
    if any(lists):
        filters += (NameFilter(entry, Obstacle.RUN_PATHS, cwd, f"^(?:{'|'.join(lists)})", excludes=False),)
    if len(lists) + len(known) < len(parsed.paths) or len(options) < len(parsed.options):
        command = command.doubting(f"computes some of ruff's arguments, so `{arguments.command}` is assumed")
    if "**" in "".join(paths):
        command = command.doubting("has `**`, whose reach depends on the shell, and is assumed to be that of `*`")
    if "--range" in flags:
        command = command.doubting("formats only ranges, so the files are assumed not to be formatted as a whole")
    command = _FLAGS.check(command, sorted(flags))
    only_fixes = arguments.job is Job.LINT and bool({"--fix-only", "--diff"} & flags)
    # A hook also fails by changing a file.
    never_fails = bool({"--exit-zero", "-e"} & flags) and not ("--fix" in flags and command.filters)
    is_advisory = only_fixes or never_fails or command.enforcement is not Enforcement.ENFORCED
    pin = installs.pin_in(command.requirements)
    writes = "--fix" in flags if arguments.job is Job.LINT else not {"--check", "--diff"} & flags
    mends = writes and not command.filters and not any(flag.startswith("--exit-non-zero") for flag in flags)
    run = Run(arguments, cwd, entry, pin, filters, bool(lists), is_advisory, command.skips_blank_files)
    return [replace(run, doubts=command.doubts, mends=mends)]


def _in_repository(name: str, command: Command) -> Path | None:
    """A workspace around the repository stands for it. A path such as `/app` is one of a container."""
    path = command.path(name)
    is_workspace = command.checkout and command.checkout.is_relative_to(path)
    return path if path.is_relative_to(command.top) else command.top if is_workspace else None


def _named_from(cwd: Path, name: str, command: Command) -> str:
    if cwd == command.cwd and not os.path.isabs(name):  # noqa: PTH117
        return name
    return Path(os.path.relpath(_in_repository(name, command) or command.path(name), cwd)).as_posix()

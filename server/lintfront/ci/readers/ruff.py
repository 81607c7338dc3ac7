"""The end of every trail: a command that starts ruff."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace

from lintfront.ci.readers.commands import FILES, UNKNOWN, Command, Doubt, expression_in
from lintfront.ci.runs import NameFilter, Run
from lintfront.ci.states import Obstacle
from lintfront.tools import globs
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_finder import Pin


def read_run(command: Command, pin: Pin | None) -> Iterator[Run | Doubt]:
    parsed, source = RuffArguments.parse(command.arguments), command.files.source(command.origin.path)
    if parsed is None or source is None:
        return
    lists = [each for each in map(expression_in, parsed.paths) if each is not None]
    known = [path for path in parsed.paths if not {UNKNOWN, FILES} & set(path) and _is_inside(path, command)]
    paths = [_relative(each, command) for path in known for each in globs.alternatives(path)]
    options = tuple(
        (name, _relative(value, command) if value and name == "--config" else value)
        for name, value in parsed.options
        if UNKNOWN not in (value or "")
    )
    arguments = replace(parsed, options=options, paths=tuple(paths or ([] if lists else ["."])))
    entry = Entry(source, ("run",), arguments.command, lambda: source.line_span(command.origin.line - 1))
    filters = command.filters
    if any(lists):
        filters += (NameFilter(entry, Obstacle.RUN_PATHS, command.cwd, f"^(?:{'|'.join(lists)})", excludes=False),)
    only_fixes = arguments.job is Job.LINT and not {"--fix-only", "--diff"}.isdisjoint(command.words)
    is_advisory = only_fixes or ("--exit-zero" in command.words and "--fix" not in command.words)
    yield Run(arguments, command.cwd, entry, pin, filters, bool(lists), is_advisory, command.skips_blank_files)
    if len(lists) + len(known) < len(parsed.paths) or len(options) < len(parsed.options):
        yield Doubt(command.origin, f"computes some of ruff's arguments, so `{arguments.command}` is assumed")
    if command.alternative_at:
        yield Doubt(command.alternative_at, "has a condition that can't be told, so both branches are assumed to run")


def _is_inside(path: str, command: Command) -> bool:
    """A path such as `/app` is one of a container."""
    return command.path(path).is_relative_to(command.top)


def _relative(path: str, command: Command) -> str:
    return os.path.relpath(path, command.cwd) if os.path.isabs(path) else path  # noqa: PTH117

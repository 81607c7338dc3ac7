"""Lintrunner: the linters in `.lintrunner.toml`, with the patterns that choose their files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import FILES, Command, Isolated, Step
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import NameFilter
from lintfront.ci.states import Obstacle
from lintfront.tools import globs
from lintfront.tools.documents import DataFile, read_document

_ADAPTERS = {"ruff_linter": "check", "ruff_fix_linter": "check", "ruff_format_linter": "format"}
_FLAGS = Vocabulary(
    "`lintrunner --help`, 0.13",
    read="--all-files --config= --configs= --skip= --take= --version",
    harmless="-a --apply-patches --force-color -m= --merge-base-with= --output= -r= --revision= --tee-json= -v "
    "--verbose",
)


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command, anywhere=True)
    command = _FLAGS.check(command, [word for word in options.rest if word not in ("lint", "init")])
    source = command.read_nearest(options.last("--config", "--configs") or ".lintrunner.toml")
    if not source or options.rest[:1] == ["init"] or options.has("--version"):
        return
    document = read_document(source)
    taken, skipped = (",".join(options.all(name)).split(",") for name in ("--take", "--skip"))
    # It lists all files with `git grep -l .`, which finds no blank one.
    start = replace(command.inside(source.path.parent), skips_blank_files=options.has("--all-files"))
    for linter in document.items("linter"):
        if linter.get("code") not in skipped and (linter.get("code") in taken or not options.has("--take")):
            yield Isolated(list(_linter(linter, start.at(linter.at("code")))))


def _linter(linter: DataFile, start: Command) -> Iterator[Step]:
    words = linter.strings("command")
    if not (adapter := next((word for word in words if PurePosixPath(word).stem in _ADAPTERS), None)):
        return
    yield start.aside("runs ruff through an adapter, which is assumed to pass it the files as they are")
    yield start.running("pip", "install", *linter.strings("init_command"))
    # An adapter that is a script may declare its own dependencies.
    yield from installs.declared_in(start.read(adapter) if adapter.endswith(".py") else None, start)
    configs = [word for word in words if word.startswith("--config=")]
    command = start.running("ruff", _ADAPTERS[PurePosixPath(adapter).stem], *configs, FILES)
    excluded = (_filter(each, Obstacle.RUN_EXCLUDE) for each in linter.items("exclude_patterns"))
    yield replace(command, filters=(_filter(linter.at("include_patterns"), Obstacle.RUN_FILES), *excluded))


def _filter(patterns: DataFile, obstacle: Obstacle) -> NameFilter:
    listed = "|".join(globs.expression(pattern, crosses_folders=False) for pattern in patterns.strings())
    entry, base = patterns.entry((), ", ".join(patterns.strings())), patterns.source.path.parent
    return NameFilter(entry, obstacle, base, f"^(?:{listed})$", excludes=obstacle is Obstacle.RUN_EXCLUDE)

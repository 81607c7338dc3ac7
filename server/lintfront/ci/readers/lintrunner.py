"""Lintrunner: the linters in `.lintrunner.toml`, with the patterns that choose their files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import FILES, Command, Isolated, Step
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt, Filter, NameFilter
from lintfront.ci.sites import Site
from lintfront.ci.states import Obstacle
from lintfront.tools import globs
from lintfront.tools.config_files import Key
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
    for linter in document.keys_of_items("linter"):
        code = document.get(*linter, "code")
        if code not in skipped and (code in taken or not options.has("--take")):
            yield Isolated(list(_linter(document, linter, start)))


def _linter(document: DataFile, linter: Key, start: Command) -> Iterator[Step]:
    words = [FILES if "{{PATHSFILE}}" in word else word for word in document.strings(*linter, "command")]
    adapter = next((word for word in words if PurePosixPath(word).stem in _ADAPTERS), None)
    if adapter is None:
        return
    start = start.at(Site.of_value(document, *linter, "code"))
    yield Doubt(start.origin, "runs ruff through an adapter, which is assumed to pass it the files as they are", False)
    yield start.running("pip", "install", *document.strings(*linter, "init_command"))
    # An adapter that is a script may declare its own dependencies.
    yield from installs.declared_in(start.read(adapter) if adapter.endswith(".py") else None, start)
    configs = [word for word in words if word.startswith("--config=")]
    command = start.running("ruff", _ADAPTERS[PurePosixPath(adapter).stem], *configs, FILES)
    yield replace(command, filters=tuple(_filters(document, linter)))


def _filters(document: DataFile, linter: Key) -> Iterator[Filter]:
    base = document.source.path.parent
    included = document.strings(*linter, "include_patterns")
    entry = document.entry((*linter, "include_patterns"), ", ".join(included))
    yield NameFilter(entry, Obstacle.RUN_FILES, base, _expression(included), excludes=False)
    for key in document.keys_of_items(*linter, "exclude_patterns"):
        patterns = document.strings(*key)
        yield NameFilter(
            document.entry(key, "".join(patterns)), Obstacle.RUN_EXCLUDE, base, _expression(patterns), True
        )


def _expression(patterns: list[str]) -> str:
    return "^(?:{})$".format("|".join(globs.expression(pattern, crosses_folders=False) for pattern in patterns))

"""Lefthook: the commands and jobs of the hook that a command runs, with the globs that choose their files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import reduce

from lintfront.ci.readers.commands import Command, Step
from lintfront.ci.readers.listings import selection
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.tools import globs
from lintfront.tools.documents import DataFile, read_document

_NAMES = [f"{start}lefthook.{end}" for start in ("", ".", ".config/") for end in ("yml", "yaml", "toml")]
_SELECTORS = ("--command", "--commands", "--job", "--jobs")
_FILE_LISTS = ("staged_files", "push_files", "all_files", "files")
_FLAGS = Vocabulary(
    "`lefthook run --help`, 2.2",
    read="= ".join(_SELECTORS) + "=",
    harmless="--all-files --colors= --fail-on-changes -f --force --no-auto-install --no-stage-fixed --no-tty -v "
    "--verbose",
)
_KEYS = Vocabulary(
    "the hook, the command and the job in lefthook's schema.json",
    read="commands exclude glob group jobs name root run",
    harmless="env fail_on_changes fail_text follow interactive parallel piped priority stage_fixed tags timeout",
)


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command, anywhere=True)
    start = command.inside(command.top)
    if options.rest[:1] != ["run"] or len(options.rest) < 2 or not (source := start.read(*_NAMES)):
        return
    document, wanted = read_document(source), set(",".join(options.all(*_SELECTORS)).split(",")) - {""}
    for owners in _jobs([document.at(options.rest[1])]):
        names = {name for each in owners for name in (each.key[-1], each.text("name"))}
        if owners[-1].text("run") and owners[-1].get("skip") is not True and (not wanted or wanted & names):
            yield from _commands(owners, document.table("templates"), start)


def _jobs(owners: list[DataFile]) -> Iterator[list[DataFile]]:
    """Each with the hook and the groups around it, the outermost first."""
    yield owners
    last = owners[-1]
    for inner in [*last.entries("commands").values(), *last.items("jobs"), *last.items("group", "jobs")]:
        yield from _jobs([*owners, inner])


def _commands(owners: Sequence[DataFile], templates: dict[str, object], start: Command) -> list[Command]:
    root, *patterns = ([it for each in owners for it in each.strings(name)] for name in ("root", "glob", "exclude"))
    folder, run = "".join(root[-1:]).strip("/"), owners[-1].at("run")
    # The globs are written from the top of the repository, and the files are named from the job's folder.
    wanted, unwanted = ([globs.expression(x.removeprefix(f"{folder}/")) + "$" for x in listed] for listed in patterns)
    values = templates | dict.fromkeys(_FILE_LISTS, selection(wanted, unwanted))
    script = re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), run.text())
    return commands_in(script, reduce(_KEYS.keys, owners, start).inside(folder).at(run))

"""Lefthook: the commands and jobs of the hook that a command runs, with the globs that choose their files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from lintfront.ci.readers.commands import Command, Step, files_word
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site
from lintfront.tools import globs
from lintfront.tools.config_files import Key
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
    for owners in _jobs(document, [(options.rest[1],)]):
        names = {name for key in owners for name in (key[-1], *document.strings(*key, "name"))}
        runs = isinstance(document.get(*owners[-1], "run"), str) and document.get(*owners[-1], "skip") is not True
        if runs and (not wanted or wanted & names):
            yield from _commands(document, owners, start)


def _jobs(document: DataFile, owners: list[Key]) -> Iterator[list[Key]]:
    """Each with the hook and the groups around it, the outermost first."""
    key = owners[-1]
    yield owners
    named: list[Key] = [(*key, "commands", name) for name in document.table(*key, "commands")]
    for inner in [*named, *document.keys_of_items(*key, "jobs"), *document.keys_of_items(*key, "group", "jobs")]:
        yield from _jobs(document, [*owners, inner])


def _commands(document: DataFile, owners: Sequence[Key], start: Command) -> list[Command]:
    root, wanted, unwanted = (
        [each for key in owners for each in document.strings(*key, name)] for name in ("root", "glob", "exclude")
    )
    for key in owners:
        start = _KEYS.keys(start, document, *key)
    folder = "".join(root[-1:]).strip("/")
    # The globs are written from the top of the repository, and the files are named from the job's folder.
    wanted, unwanted = ([each.removeprefix(f"{folder}/") for each in listed] for listed in (wanted, unwanted))
    files = files_word(_test("=", wanted) + _test("!", unwanted))
    values = {**document.table("templates"), **dict.fromkeys(_FILE_LISTS, files)}
    script = re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), document.get(*owners[-1], "run"))
    return commands_in(script, start.inside(folder).at(Site.of_value(document, *owners[-1], "run")))


def _test(sign: str, patterns: Sequence[str]) -> str:
    return f"(?{sign}(?:{'|'.join(map(globs.expression, patterns))})$)" if patterns else ""

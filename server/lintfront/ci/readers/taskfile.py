"""Task: the tasks of a `Taskfile.yml` that a command names, and those that they depend on or call."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Step, bounded, pasted
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.text import Source
from lintfront.tools.documents import DataFile, read_document

NAMES = [
    f"{stem}{dist}.{end}" for dist in ("", ".dist") for end in ("yml", "yaml") for stem in ("Taskfile", "taskfile")
]
_FLAGS = Vocabulary(
    "`task --help`, 3.55",
    read="-t= --taskfile= -d= --dir=",
    harmless="-c --color -C= --concurrency= -f --force -o= --output= -p --parallel -s --silent -v --verbose -x "
    "--exit-code -y --yes",
)
_KEYS = Vocabulary(
    "the task and the command in SchemaStore's taskfile.json",
    read="aliases cmd cmds deps dir env for ignore_error task vars",
    harmless="desc generates interactive internal label method prefix preconditions requires run silent sources "
    "summary",
)
_TEMPLATE = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}", re.DOTALL)
_Variables = Mapping[str, str]


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command, anywhere=True)
    start, named = command.inside(options.last("-d", "--dir")), options.last("-t", "--taskfile")
    if not (source := _read(start, start.path(named)) if named else start.read_nearest(*NAMES)):
        return
    given = dict(word.split("=", 1) for word in options.before_dashes if "=" in word)
    given |= {"CLI_ARGS": shlex.join(options.after_dashes), "ROOT_DIR": pasted(source.path.parent)}
    taskfile = _Taskfile(read_document(source), start.inside(source.path.parent), None, set())
    names = [word for word in options.before_dashes if "=" not in word] or ["default"]
    for name in map(str, taskfile.document.table("tasks")) if EVERY in names else names:
        yield from taskfile.run(name, given)


def _read(command: Command, path: Path) -> Source | None:
    return command.read(path, *(path / name for name in NAMES))


@dataclass(frozen=True)
class _Taskfile:
    document: DataFile
    start: Command
    root: _Taskfile | None
    """The outermost file that includes this one."""
    seen: set[object]

    def run(self, name: str, given: _Variables) -> Iterator[Command]:
        call = self.document.source.path, self.start.cwd, name, frozenset(given.items())
        if call in self.seen:
            return
        self.start.budget.spend(4)
        self.seen.add(call)
        tasks = self.document.entries("tasks")
        own = (task for each, task in tasks.items() if name in (each, *task.strings("aliases")))
        folder = {"TASKFILE_DIR": pasted(self.document.source.path.parent)}
        variables = {**_with_variables(self.document, {**folder, **given}), **given}
        if name.startswith(":"):
            yield from (self.root or self).run(name[1:], given)
        elif task := next(own, None):
            yield from self._task(task, variables)
        else:
            yield from self._included(name, variables)

    def _included(self, name: str, variables: _Variables) -> Iterator[Command]:
        namespace, _, inner = name.partition(":")
        for each, include in self.document.entries("includes").items():
            path = self.document.source.path.parent / _filled(include.text() or include.text("taskfile"), variables)
            is_named = include.get("flatten") or namespace in (each, *include.strings("aliases"))
            if is_named and (source := _read(self.start, path)):
                start = self.start.inside(_filled(include.text("dir"), variables))
                other = _Taskfile(read_document(source), start, self.root or self, self.seen)
                # The included file's own variables win over those of the file that includes it.
                own = {"TASKFILE_DIR", *other.document.table("vars")} - set(include.table("vars"))
                passed = {key: value for key, value in _with_variables(include, variables).items() if key not in own}
                yield from other.run(name if include.get("flatten") else inner or "default", passed)

    def _task(self, task: DataFile, outer: _Variables) -> Iterator[Command]:
        variables, environment = _with_variables(task, outer), self.document.table("env") | task.table("env")
        start = _KEYS.keys(self.start, task).tolerated(task.get("ignore_error"))
        start = start.setting({name: _filled(value, variables) for name, value in environment.items()})
        needed = task.items("deps")
        for item in needed + (task.items("cmds") + task.items("cmd") if task.table() else task.items()):
            own, loop = _KEYS.keys(start, item).tolerated(item.get("ignore_error")), item.get("for")
            for value in [""] if loop is None else loop if isinstance(loop, list) else [UNKNOWN]:
                known = {**variables, "ITEM": _filled(value, variables)} if value else variables
                if called := item.text("task") or (item in needed and item.text()):
                    every = _with_variables(item, known)
                    passed = {name: every[name] for name in item.entries("vars")}
                    yield from replace(self, start=own).run(_filled(called, known), {**outer, **passed})
                elif (line := item.at("cmd") if item.table() else item).text():
                    inside = own.inside(_filled(task.text("dir"), variables)).at(line)
                    yield from commands_in(_filled(line.data, known), inside, options="-e")


def _with_variables(table: DataFile, outer: _Variables) -> dict[str, str]:
    variables = dict(outer)
    for name, value in table.entries("vars").items():
        script = value.get("sh")
        variables[name] = f"$({_filled(script, variables)})" if script else _filled(value.data, variables)
    return variables


def _filled(text: object, variables: _Variables) -> str:
    """Only `{{.NAME}}`, with or without a default."""

    def value(found: re.Match[str]) -> str:
        plain = re.fullmatch(r'\.(\w+)(?:\s*\|\s*default\s+"([^"]*)")?', found[1])
        if not plain or (plain[1] not in variables and plain[2] is None):
            return UNKNOWN
        return variables.get(plain[1]) or plain[2] or ""

    return UNKNOWN if isinstance(text, dict | list) else bounded(_TEMPLATE.sub(value, str(text)))

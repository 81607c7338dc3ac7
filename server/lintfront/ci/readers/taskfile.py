"""Task: the tasks of a `Taskfile.yml` that a command names, and those that they depend on or call."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Step, bounded
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site
from lintfront.text import Source
from lintfront.tools.config_files import Key
from lintfront.tools.documents import DataFile, read_document

_NAMES = [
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
_MOST_NESTED = 8
_Variables = Mapping[str, str]


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command, anywhere=True)
    start, named = command.inside(options.last("-d", "--dir")), options.last("-t", "--taskfile")
    if not (source := _read(start, start.path(named)) if named else start.read_nearest(*_NAMES)):
        return
    given = dict(word.split("=", 1) for word in options.before_dashes if "=" in word)
    given |= {"CLI_ARGS": shlex.join(options.after_dashes), "ROOT_DIR": source.path.parent.as_posix()}
    taskfile = _Taskfile(read_document(source), start.inside(source.path.parent), None, set())
    names = [word for word in options.before_dashes if "=" not in word] or ["default"]
    for name in map(str, taskfile.document.table("tasks")) if EVERY in names else names:
        yield from taskfile.run(name, given, _MOST_NESTED)


def _read(command: Command, path: Path) -> Source | None:
    return command.read(path, *(path / name for name in _NAMES))


@dataclass(frozen=True)
class _Taskfile:
    document: DataFile
    start: Command
    root: _Taskfile | None
    """The outermost file that includes this one."""
    seen: set[object]

    def run(self, name: str, given: _Variables, depth: int) -> Iterator[Command]:
        call = self.document.source.path, self.start.cwd, name, frozenset(given.items())
        if not depth or call in self.seen:
            return
        self.start.budget.spend(4)
        self.seen.add(call)
        tasks = self.document.table("tasks")
        own = (each for each in tasks if name == each or name in self.document.strings("tasks", each, "aliases"))
        variables = self._with_variables((), {"TASKFILE_DIR": self.document.source.path.parent.as_posix(), **given})
        if name.startswith(":"):
            yield from (self.root or self).run(name[1:], given, depth - 1)
        elif found := next(own, None):
            yield from self._task(("tasks", found), {**variables, **given}, depth)
        else:
            yield from self._included(name, {**variables, **given}, depth)

    def _included(self, name: str, variables: _Variables, depth: int) -> Iterator[Command]:
        document, (namespace, _, inner) = self.document, name.partition(":")
        for each in document.table("includes"):
            key = ("includes", each)
            is_flat = document.get(*key, "flatten")
            written = _filled("".join(document.strings(*key) + document.strings(*key, "taskfile")), variables)
            if not is_flat and namespace not in (each, *document.strings(*key, "aliases")):
                continue
            if source := _read(self.start, document.source.path.parent / written):
                start = self.start.inside(_filled("".join(document.strings(*key, "dir")), variables))
                passed = {**self._with_variables(key, variables), "TASKFILE_DIR": source.path.parent.as_posix()}
                # The included file's own variables win over those of the file that includes it.
                for own in read_document(source).table("vars").keys() - document.table(*key, "vars").keys():
                    passed.pop(own, None)
                other = _Taskfile(read_document(source), start, self.root or self, self.seen)
                yield from other.run(name if is_flat else inner or "default", passed, depth - 1)

    def _task(self, key: Key, outer: _Variables, depth: int) -> Iterator[Command]:
        document, variables = self.document, self._with_variables(key, outer)
        environment = {**document.table("env"), **document.table(*key, "env")}
        start = self.start.inside(_filled("".join(document.strings(*key, "dir")), variables))
        start = start.setting({name: _filled(value, variables) for name, value in environment.items()})
        start = _KEYS.keys(start, document, *key).tolerated(document.get(*key, "ignore_error"))
        needed = document.keys_of_items(*key, "deps")
        lines = [(*key, "cmds"), (*key, "cmd")] if document.table(*key) else [key]
        for item in [*needed, *(item for each in lines for item in document.keys_of_items(*each))]:
            own = _KEYS.keys(start, document, *item).tolerated(document.get(*item, "ignore_error"))
            caller = replace(self, start=replace(own, cwd=self.start.cwd))
            loop = document.get(*item, "for")
            for value in [""] if loop is None else loop if isinstance(loop, list) else [UNKNOWN]:
                known = {**variables, "ITEM": _filled(value, variables)} if value else variables
                if called := document.strings(*item, "task") or (item in needed and document.strings(*item)):
                    passed = {**outer, **self._passed(item, known)}
                    yield from caller.run(_filled(called[0], known), passed, depth - 1)
                for line in (item, (*item, "cmd")) if item not in needed else ():
                    if isinstance(script := document.get(*line), str):
                        yield from commands_in(
                            _filled(script, known), own.at(Site.of_value(document, *line)), options="-e"
                        )

    def _passed(self, key: Key, variables: _Variables) -> dict[str, str]:
        every = self._with_variables(key, variables)
        return {name: every[name] for name in self.document.table(*key, "vars")}

    def _with_variables(self, key: Key, outer: _Variables) -> dict[str, str]:
        variables = dict(outer)
        for name, value in self.document.table(*key, "vars").items():
            script = self.document.get(*key, "vars", name, "sh")
            variables[name] = f"$({_filled(script, variables)})" if script else _filled(value, variables)
        return variables


def _filled(text: object, variables: _Variables) -> str:
    """Only `{{.NAME}}`, with or without a default."""

    def value(found: re.Match[str]) -> str:
        plain = re.fullmatch(r'\.(\w+)(?:\s*\|\s*default\s+"([^"]*)")?', found[1])
        if not plain or (plain[1] not in variables and plain[2] is None):
            return UNKNOWN
        return variables.get(plain[1]) or plain[2] or ""

    return UNKNOWN if isinstance(text, dict | list) else bounded(_TEMPLATE.sub(value, str(text)))

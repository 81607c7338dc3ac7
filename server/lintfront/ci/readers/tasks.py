"""The tasks that `pyproject.toml` holds for poe, PDM, Rye and taskipy, which differ only in the names of their keys."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import Command, Isolated, Options, Step
from lintfront.ci.readers.shell import commands_in
from lintfront.tools.config_files import PYPROJECT, Key
from lintfront.tools.documents import DataFile, read_document

_TABLES = {"poe": ("poe", "tasks"), "pdm": ("pdm", "scripts"), "rye": ("rye", "scripts"), "task": ("taskipy", "tasks")}
_VALUED = ("-C", "--directory", "--root", "-p", "--project", "--pyproject", "--venv")
_SEQUENCES = ("sequence", "parallel", "composite", "chain")
_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)(?::([^{}]*))?\}")


def steps(command: Command) -> Iterator[Step]:
    tool, words = command.program, command.arguments
    if tool in ("pdm", "rye") and words[:1] in (("install",), ("sync",)):
        yield from installs.locked_for(command)
        return
    options = Options.of(words[words[:1] == ("run",) and tool in ("pdm", "rye") :], _VALUED)
    start = command.inside(options.last("-C", "--directory", "--root", "-p", "--project"))
    if options.rest and (source := start.read_nearest(PYPROJECT)):
        document, key = read_document(source), ("tool", *_TABLES[tool], options.rest[0])
        if document.get(*key) is not None:
            task = _Task(document, start.inside(source.path.parent).setting({"POE_ROOT": source.path.parent}))
            yield Isolated([*installs.locked_for(start), *task.commands(key, options.rest[1:])])
        elif tool in ("pdm", "rye") and words[0] == "run":
            yield Isolated([*installs.locked_for(start), start.running(*options.rest)])
        elif tool == "rye" and words[0] in ("lint", "fmt", "format"):
            yield start.running("ruff", "check" if words[0] == "lint" else "format", *options.rest[1:])


@dataclass(frozen=True)
class _Task:
    document: DataFile
    start: Command

    def commands(self, key: Key, arguments: Sequence[str]) -> Iterator[Command]:
        document, value = self.document, self.document.get(*key)
        if isinstance(value, str):
            yield from self._line(key, arguments)
        elif isinstance(value, list):
            yield from self._each(key, arguments)
        elif isinstance(value, dict):
            start = self.start.inside("".join(document.strings(*key, "cwd") + document.strings(*key, "working_dir")))
            task = _Task(document, start.setting(self._variables(key)))
            yield from task._each((*key, "deps"), ())
            for name in value:
                if name in ("cmd", "shell"):
                    yield from task._line((*key, name), () if "args" in value else arguments)
                elif name in (*_SEQUENCES, "ref"):
                    yield from task._each((*key, name), arguments)

    def _each(self, key: Key, arguments: Sequence[str]) -> Iterator[Command]:
        """Items that name another task or are one themselves."""
        for item in self.document.keys_of_items(*key):
            words = "".join(self.document.strings(*item)).split()
            if words and words[0] in self.document.table(*key[:3]) and words[0] != key[3]:
                yield self.start.running(self.start.program, *words, *arguments)
            else:
                yield from self.commands(item, arguments)

    def _line(self, key: Key, arguments: Sequence[str]) -> Iterator[Command]:
        words = self.document.strings(*key)
        written = shlex.join(words) if isinstance(self.document.get(*key), list) else "".join(words)
        values = {**self.document.table(*key[:2], "variables"), "args": shlex.join(arguments)}
        text = _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0]) or found[2] or ""), written).strip()
        if key[-1] != "shell":
            # One command, which may be spread over lines.
            text = re.sub(r"(?m)\s#.*$|\\?\n", " ", text) + ("" if "{args" in written else f" {values['args']}")
        yield from commands_in(text, self.start.at(self.document.place(*key)))

    def _variables(self, key: Key) -> dict[str, str]:
        """The task's `env`, and the defaults of poe's named arguments."""
        strings, table = self.document.strings, self.document.table
        tables = ((*key[:2], "env"), (*key, "env"))
        variables = {name: " ".join(strings(*each, name)) for each in tables for name in table(*each)}
        by_name = [(*key, "args", name) for name in table(*key, "args")]
        for each in by_name or self.document.keys_of_items(*key, "args"):
            name = "".join(strings(*each, "name") or strings(*each)) or str(each[-1])
            variables[name] = " ".join(strings(*each, "default"))
        return variables

"""The tasks of poe, PDM, Rye, taskipy, Pipenv, pixi and mise, which differ mostly in the names of their keys."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lintfront.ci.readers import installs, taskfile
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Isolated, Step
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, Key
from lintfront.tools.documents import DataFile, read_document


@dataclass(frozen=True)
class _Runner:
    section: str
    """Its table under `tool`, in `pyproject.toml`."""
    table: str
    files: tuple[str, ...] = (PYPROJECT,)
    runs_programs: bool = True
    """It has a `run` that also starts what is not a task."""


RUNNERS = {
    "poe": _Runner("poe", "tasks", (PYPROJECT, "poe_tasks.toml", "poe_tasks.yaml"), runs_programs=False),
    "task": _Runner("taskipy", "tasks", runs_programs=False),
    "pdm": _Runner("pdm", "scripts"),
    "rye": _Runner("rye", "scripts"),
    "pipenv": _Runner("pipenv", "scripts", ("Pipfile",)),
    "pixi": _Runner("pixi", "tasks", ("pixi.toml", PYPROJECT)),
    "mise": _Runner("mise", "tasks", ("mise.toml", ".mise.toml", ".config/mise.toml", ".mise/config.toml")),
}
_FOLDER_OPTIONS = ("-C", "--directory", "--root", "-p", "--project", "--cd", "--manifest-path")
_FLAGS = Vocabulary(
    "`poe --help`, 0.49, and `pdm run --help`, 2.29; the manuals of pixi and mise",
    read="= ".join(_FOLDER_OPTIONS) + "=",
    harmless="--ansi --no-ansi --as-is --clean-env --no-progress -e= --environment= --frozen --locked -q --quiet -v "
    "--verbose --venv=",
)
_KEYS = Vocabulary(
    "`TaskOptions` in poe 0.49 and in PDM 2.29; the manuals of pixi and mise",
    read="args chain cmd composite cwd depends depends-on depends_on deps dir env ignore_fail parallel ref run "
    "sequence shell task working_dir",
    harmless="description help keep_going site_packages verbosity",
)
_SEQUENCES = ("sequence", "parallel", "composite", "chain", "ref")
_DEPENDENCIES = ("deps", "depends", "depends-on", "depends_on")
_MISE_SCRIPTS = ("mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks")
_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)(?::([^{}]*))?\}")
_TEMPLATE = re.compile(r"(?<!\$)\{\{\s*(.*?)\s*\}\}")


def steps(command: Command) -> Iterator[Step]:
    tool, runner = command.program, RUNNERS[command.program]
    options = _FLAGS.split(command.arguments)
    verb = "".join(options.rest[:1]) if runner.runs_programs else ""
    if verb in ("install", "sync"):
        yield from installs.locked_for(command)
        return
    words = [word for at, word in enumerate(command.arguments) if verb != "run" or at != command.arguments.index(verb)]
    command, options = _FLAGS.options(command, words)
    folder = command.path(options.last(*_FOLDER_OPTIONS) or ".")
    start = command.inside(folder.parent if folder.suffix == ".toml" else folder)
    name, *arguments = options.rest or [""]
    if name == EVERY:
        sources = filter(None, map(start.read, runner.files))
        tables = (each for file in sources for each in _tables(file, start, runner, set()))
        names = [each for document, table in tables for each in document.table(*table)]
        yield from (start.running(*command.words[:-1], str(each)) for each in names)
        yield from taskfile.steps(command) if tool == "task" else ()
    elif task := _find(start, name):
        # PDM and taskipy run these around a task.
        names = [f"pre_{name}", name, f"post_{name}"] if tool in ("pdm", "task") else [name]
        tasks = filter(None, (_find(start, each) for each in names))
        found = (it for each in tasks for it in each.commands(each.key, arguments if each.key == task.key else ()))
        yield Isolated([*installs.locked_for(start), *found])
    elif tool == "task":
        # Two programs have this name.
        yield from taskfile.steps(command)
    elif not name:
        return
    elif tool == "mise" and (
        script := start.read_nearest(*(f"{each}/{name.replace(':', '/')}" for each in _MISE_SCRIPTS))
    ):
        yield start.running(script.path.as_posix(), *arguments)
    elif verb == "run" or (verb in ("exec", "x") and "--" in arguments):
        words = options.rest if verb == "run" else arguments[arguments.index("--") + 1 :]
        yield Isolated([*installs.locked_for(start), start.running(*words)] if words else [])
    elif verb == "exec" and arguments:
        yield start.running("uvx", *arguments)
    elif tool == "rye" and verb in ("lint", "fmt", "format"):
        yield start.running("ruff", "check" if verb == "lint" else "format", *arguments)


def _find(command: Command, name: str) -> _Task | None:
    """In the nearest folder that has one of the runner's files."""
    command.budget.spend(20)
    runner = RUNNERS[command.program]
    folders = (command.inside(each) for each in (command.cwd, *command.cwd.parents))
    start = next((each for each in folders if each.read(*runner.files)), command)
    for source in filter(None, map(start.read, runner.files)):
        for document, table in _tables(source, start, runner, set()):
            if document.get(*table, name) is not None:
                return _Task(document, (*table, name), start.setting({"POE_ROOT": start.cwd}))
    return None


def _tables(source: Source, start: Command, runner: _Runner, seen: set[Source]) -> Iterator[tuple[DataFile, Key]]:
    """The file's own tasks, those of poe's groups and pixi's features, and those in the files that it includes."""
    seen.add(source)
    document = read_document(source)
    top: Key = ("tool", runner.section) if source.path.name == PYPROJECT or document.get("tool") else ()
    yield document, (*top, runner.table)
    for kind in ("groups", "feature"):
        yield from ((document, (*top, kind, each, runner.table)) for each in document.table(*top, kind))
    for key in document.keys_of_items(*top, "include"):
        other = start.read(source.path.parent / "".join(document.strings(*key) + document.strings(*key, "path")))
        yield from _tables(other, start, runner, seen) if other and other not in seen else ()


@dataclass(frozen=True)
class _Task:
    document: DataFile
    key: Key
    start: Command

    def commands(self, key: Key, arguments: Sequence[str]) -> Iterator[Step]:
        """Of the task, or of a part of it."""
        self.start.budget.spend()
        document, value = self.document, self.document.get(*key)
        if isinstance(value, str):
            yield from self._line(key, arguments)
        elif isinstance(value, list):
            yield from self._each(key, arguments)
        elif isinstance(value, dict):
            folder = "".join(each for name in ("cwd", "working_dir", "dir") for each in document.strings(*key, name))
            start = _KEYS.keys(self.start, document, *key).tolerated(value.get("ignore_fail") in (True, "return_zero"))
            task = replace(self, start=start.inside(self._filled(folder)).setting(self._variables(key)))
            yield from start.doubts if "ruff" in str(value) else ()
            for name in _DEPENDENCIES:
                yield from task._each((*key, name), ())
            for name in value:
                if name in ("cmd", "shell"):
                    yield from task._line((*key, name), () if "args" in value else arguments)
                elif name in (*_SEQUENCES, "run", "task"):
                    yield from task._each((*key, name), arguments)

    def _each(self, key: Key, arguments: Sequence[str]) -> Iterator[Step]:
        """Items that name another task or are one themselves."""
        for item in self.document.keys_of_items(*key):
            words = "".join(self.document.strings(*item)).split()
            if words and key[-1] != "run" and words[0] != self.key[-1] and _find(self.start, words[0]):
                verb = ["run"] * RUNNERS[self.start.program].runs_programs
                yield self.start.running(self.start.program, *verb, *words, *arguments)
            else:
                yield from self.commands(item, arguments)

    def _line(self, key: Key, arguments: Sequence[str]) -> Iterator[Step]:
        words = self.document.strings(*key)
        written = self._filled(shlex.join(words) if isinstance(self.document.get(*key), list) else "".join(words))
        values = {**self.document.table(*self.key[:-2], "variables"), "args": shlex.join(arguments)}
        text = _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0]) or found[2] or ""), written).strip()
        if key[-1] != "shell" and self.start.program != "mise":
            # One command, which may be spread over lines.
            text = re.sub(r"(?m)\s#.*$|\\?\n", " ", text)
        if key[-1] != "shell" and "{args" not in written:
            text += f" {values['args']}"
        yield from commands_in(
            text, self.start.at(Site.of_value(self.document, *key)), options="-e" * (self.start.program == "mise")
        )

    def _filled(self, text: str) -> str:
        """The `{{ templates }}` of pixi and mise."""
        known = {**self.start.variables, "config_root": self.start.cwd.as_posix()}
        return _TEMPLATE.sub(lambda found: known.get(found[1], UNKNOWN), text)

    def _variables(self, key: Key) -> dict[str, str]:
        """The task's `env`, and the defaults of its named arguments."""
        strings, table = self.document.strings, self.document.table
        tables = ((*self.key[:-2], "env"), (*key, "env"))
        variables = {name: " ".join(strings(*each, name)) for each in tables for name in table(*each)}
        by_name = [(*key, "args", name) for name in table(*key, "args")]
        for each in by_name or self.document.keys_of_items(*key, "args"):
            name = "".join(strings(*each, "name") or strings(*each, "arg") or strings(*each)) or str(each[-1])
            variables[name] = " ".join(strings(*each, "default"))
        return variables

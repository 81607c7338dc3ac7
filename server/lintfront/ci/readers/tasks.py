"""The tasks of poe, PDM, Rye, taskipy, Pipenv, pixi and mise, which differ mostly in the names of their keys."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from lintfront.ci.readers import installs, taskfile
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Isolated, Step, pasted
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.tools.config_files import PYPROJECT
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
_MISE_SCRIPTS = ("mise-tasks/", ".mise-tasks/", ".mise/tasks/", "mise/tasks/", ".config/mise/tasks/")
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
    known = _tasks(start)
    if name == EVERY:
        yield from (start.running(*command.words[:-1], each) for each in known)
        yield from taskfile.steps(command) if tool == "task" else ()
    elif name in known:
        # PDM and taskipy run these around a task.
        names = [f"pre_{name}", name, f"post_{name}"] if tool in ("pdm", "task") else [name]
        found = (known[each].commands(known[each].own, arguments * (each == name)) for each in names if each in known)
        yield Isolated([*installs.locked_for(start), *chain(*found)])
    elif tool == "task":
        # Two programs have this name.
        yield from taskfile.steps(command)
    elif tool == "mise" and (script := start.read_nearest(*(each + name.replace(":", "/") for each in _MISE_SCRIPTS))):
        yield start.running(script.path.as_posix(), *arguments)
    elif verb == "run" or (verb in ("exec", "x") and "--" in arguments):
        words = options.rest if verb == "run" else arguments[arguments.index("--") + 1 :]
        yield Isolated([*installs.locked_for(start), start.running(*words)] if words else [])
    elif verb == "exec" and arguments:
        yield start.running("uvx", *arguments)
    elif tool == "rye" and verb in ("lint", "fmt", "format"):
        yield start.running("ruff", "check" if verb == "lint" else "format", *arguments)


def _tasks(command: Command) -> dict[str, _Task]:
    """Of the nearest folder that has one of the runner's files, with poe's groups and includes and pixi's features."""
    runner, tasks = RUNNERS[command.program], dict[str, _Task]()
    folders = (command.inside(each) for each in (command.cwd, *command.cwd.parents))
    start = next((each for each in folders if each.read(*runner.files)), command)
    start = start.setting({"POE_ROOT": start.cwd})
    sources = start.read_each(*runner.files)
    for source in sources:
        command.budget.spend(20)
        top = read_document(source)
        top = top.at("tool", runner.section) if source.path.name == PYPROJECT or top.get("tool") else top
        for owner in (top, *top.entries("groups").values(), *top.entries("feature").values()):
            tasks = {name: _Task(each, owner, start) for name, each in owner.entries(runner.table).items()} | tasks
        included = (source.path.parent / (each.text() or each.text("path")) for each in top.items("include"))
        sources += [other for other in dict.fromkeys(start.read_each(*included)) if other not in sources]
    return tasks


@dataclass(frozen=True)
class _Task:
    own: DataFile
    owner: DataFile
    """The table around the tasks, with their variables."""
    start: Command

    def commands(self, part: DataFile, arguments: Sequence[str]) -> Iterator[Step]:
        """Of the task, or of a part of it."""
        self.start.budget.spend()
        if isinstance(part.data, str):
            yield from self._line(part, arguments)
        elif isinstance(part.data, list):
            yield from self._each(part, arguments)
        elif table := part.table():
            folder = self._filled(part.text("cwd") or part.text("working_dir") or part.text("dir"))
            start = _KEYS.keys(self.start, part).tolerated(part.get("ignore_fail") in (True, "return_zero"))
            task = replace(self, start=start.inside(folder).setting(self._variables(part)))
            yield from start.doubts if "ruff" in str(table) else ()
            for name in _DEPENDENCIES:
                yield from task._each(part.at(name), ())
            for name, value in part.entries().items():
                if name in ("cmd", "shell"):
                    yield from task._line(value, () if "args" in table else arguments)
                elif name in (*_SEQUENCES, "run", "task"):
                    yield from task._each(value, arguments)

    def _each(self, items: DataFile, arguments: Sequence[str]) -> Iterator[Step]:
        """Items that name another task or are one themselves."""
        for item in items.items():
            words = item.text().split()
            if words and items.key[-1] != "run" and words[0] != self.own.key[-1] and words[0] in _tasks(self.start):
                verb = ["run"] * RUNNERS[self.start.program].runs_programs
                yield self.start.running(self.start.program, *verb, *words, *arguments)
            else:
                yield from self.commands(item, arguments)

    def _line(self, line: DataFile, arguments: Sequence[str]) -> list[Command]:
        written = self._filled(shlex.join(line.strings()) if isinstance(line.data, list) else line.text())
        values = {**self.owner.table("variables"), "args": shlex.join(arguments)}
        text = _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0]) or found[2] or ""), written).strip()
        is_mise = self.start.program == "mise"
        if line.key[-1] != "shell" and not is_mise:
            # One command, which may be spread over lines.
            text = re.sub(r"(?m)\s#.*$|\\?\n", " ", text)
        if line.key[-1] != "shell" and "{args" not in written:
            text += f" {values['args']}"
        return commands_in(text, self.start.at(line), options="-e" if is_mise else "")

    def _filled(self, text: str) -> str:
        """The `{{ templates }}` of pixi and mise."""
        known = {**self.start.variables, "config_root": pasted(self.start.cwd)}
        return _TEMPLATE.sub(lambda found: known.get(found[1], UNKNOWN), text)

    def _variables(self, table: DataFile) -> dict[str, str]:
        """The task's `env`, and the defaults of its named arguments."""
        variables = {name: each.text() for name, each in (self.owner.entries("env") | table.entries("env")).items()}
        for each in table.entries("args").values() or table.items("args"):
            variables[each.text("name") or each.text("arg") or each.text() or str(each.key[-1])] = each.text("default")
        return variables

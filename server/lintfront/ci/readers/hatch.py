"""Hatch: the scripts of its environments, and what those install."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import dropwhile

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Isolated, Step, pasted, with_fields
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Options, Vocabulary
from lintfront.ci.sites import Site
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.documents import DataFile, read_document
from lintfront.tools.ruff_arguments import Job

_FLAGS = Vocabulary(
    "`hatch --help`, and that of `hatch env run` and `hatch fmt`, 1.18",
    read="-e= --env= --check -l --linter -f --formatter",
    harmless="--color --no-color --force-continue -i= --include= -q --quiet -v --verbose -x= --exclude=",
)
_KEYS = Vocabulary(
    "the options of an environment in hatch's env/plugin/interface.py, 1.18",
    read="dependencies dependency-groups detached extra-dependencies features scripts template",
    harmless="description dev-mode installer matrix path post-install-commands pre-install-commands python "
    "skip-install system-packages type env-vars",
)
_ANALYSIS = "hatch-static-analysis"


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command)
    if not options.rest or not (project := command.read_nearest(PYPROJECT)):
        return
    start, (verb, *words) = command.inside(project.path.parent), options.rest
    own = (read_document(each).at("envs") for each in start.read_each("hatch.toml"))
    environments = next((each for each in own if each.data), read_document(project).at("tool", "hatch", "envs"))
    if verb == EVERY:
        scripts = (f"{name}:{it}" for name, table in environments.entries().items() for it in table.table("scripts"))
        yield from (start.running("hatch", "run", script) for script in scripts)
    elif verb == "env" and words[:1] == ["run"]:
        start, given = _FLAGS.options(start, words[1:])
        for name in given.all("-e", "--env") or ["default"]:
            yield _Environment(environments, name).run(start, given.rest)
    # Words such as `+py=3.12` pick from the matrix.
    elif verb == "run" and (words := list(dropwhile(lambda word: word[:1] in "+-", words))):
        name, _, script = words[0].rpartition(":")
        name = name or options.last("-e", "--env") or command.variables.get("HATCH_ENV", "default")
        yield _Environment(environments, name).run(start, [script, *words[1:]])
    elif verb == "fmt":
        yield from _fmt(_Environment(environments, _ANALYSIS), *_FLAGS.options(start, words, anywhere=True))


def _fmt(environment: _Environment, start: Command, options: Options) -> Iterator[Step]:
    skipped = "format" if options.has("-l", "--linter") else "lint" if options.has("-f", "--formatter") else None
    doubted = start.doubting("runs `hatch fmt`, whose own rules and ruff are assumed to be the project's")
    for job in (each for each in Job if each != skipped):
        script = f"{job}-{'check' if options.has('--check') else 'fix'}"
        if environment.find("scripts", script).data:
            yield environment.run(start, [script, *options.rest])
        else:
            yield environment.run(doubted, ["ruff", job.subcommand, *options.rest])


@dataclass(frozen=True)
class _Environment:
    environments: DataFile
    name: str

    def find(self, *setting: str) -> DataFile:
        """In the environment, or else in its template, and so on."""
        own = self.environments.at(self.name)
        template = own.text("template") or "default"
        inherits = template != self.name and not self.name.startswith("hatch-") and not own.get("detached")
        if inherits and own.get(*setting) is None:
            return _Environment(self.environments, template).find(*setting)
        return own.at(*setting)

    def run(self, start: Command, words: Sequence[str]) -> Isolated:
        installed = installs.listed(self.find("dependencies")) + installs.listed(self.find("extra-dependencies"))
        if self.find("features").data or self.find("dependency-groups").data:
            installed += installs.declared_for(start)
        start = _KEYS.keys(start, self.environments.at(self.name))
        return Isolated([*installed, *self._commands(start.running(*words), ())] if words else [])

    def _commands(self, command: Command, calling: Sequence[str]) -> Iterator[Command]:
        """Its words start with a script, or else with a program."""
        name = command.words[0]
        if name in calling or not (lines := self.find("scripts", name).items()):
            yield command
            return
        for line in lines:
            text = with_fields(line.text().lstrip("- "), command, command.arguments, partial(_field, command))
            text += f" {shlex.join(command.arguments)}" if len(lines) == 1 and "{args" not in line.text() else ""
            start = command.at(Site.of_value(line).after("- ")).tolerated(line.text().startswith("-"))
            yield from (each for inner in commands_in(text, start) for each in self._commands(inner, [*calling, name]))


def _field(command: Command, name: str) -> str:
    return {"root": pasted(command.cwd), "verbosity": ""}.get(name.partition(":")[0], UNKNOWN)

"""Hatch: the scripts of its environments, and what those install."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Isolated, Options, Step, bounded
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site
from lintfront.tools.config_files import PYPROJECT, Key
from lintfront.tools.documents import DataFile, read_document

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
_FIELD = re.compile(r"(?<!\$)\{(\w+)(?::([^{}]*))?\}")


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command)
    if not options.rest or not (project := command.read_nearest(PYPROJECT)):
        return
    start = command.inside(project.path.parent)
    own = start.read("hatch.toml")
    if own and read_document(own).get("envs"):
        config = _Environments(read_document(own), ("envs",), start)
    else:
        config = _Environments(read_document(project), ("tool", "hatch", "envs"), start)
    verb, *words = options.rest
    # Words such as `+py=3.12` pick from the matrix.
    words = [word for at, word in enumerate(words) if at or word[:1] not in "+-" or verb != "run"]
    if verb == EVERY:
        for name in config.document.table(*config.key):
            scripts = config.document.table(*config.key, name, "scripts")
            yield from (start.running("hatch", "run", f"{name}:{script}") for script in scripts)
    elif verb == "env" and words[:1] == ["run"] and (given := _FLAGS.split(words[1:])).rest:
        config = replace(config, start=_FLAGS.options(start, words[1:])[0])
        for name in given.all("-e", "--env") or ["default"]:
            yield Isolated([*config.installs(name), *config.commands(name, given.rest, ())])
    elif verb == "run" and words:
        name, _, script = words[0].rpartition(":")
        name = name or options.last("-e", "--env") or command.variables.get("HATCH_ENV", "default")
        yield Isolated([*config.installs(name), *config.commands(name, [script, *words[1:]], ())])
    elif verb == "fmt":
        start, given = _FLAGS.options(start, words, anywhere=True)
        yield from _fmt(replace(config, start=start), given)


def _fmt(config: _Environments, options: Options) -> Iterator[Step]:
    skipped = "format" if options.has("-l", "--linter") else "lint" if options.has("-f", "--formatter") else None
    for job, subcommand in (("lint", "check"), ("format", "format")):
        script = f"{job}-{'check' if options.has('--check') else 'fix'}"
        if job == skipped:
            continue
        words = [script] if config.find(_ANALYSIS, "scripts", script) else ["ruff", subcommand]
        text = "runs `hatch fmt`, whose own rules and ruff are assumed to be the project's"
        own = replace(config, start=config.start.doubting(text)) if words[0] == "ruff" else config
        yield Isolated([*config.installs(_ANALYSIS), *own.commands(_ANALYSIS, [*words, *options.rest], ())])


@dataclass(frozen=True)
class _Environments:
    document: DataFile
    key: Key
    start: Command

    def find(self, name: str, *setting: str) -> Key | None:
        """In the environment, or in its template."""
        template = "".join(self.document.strings(*self.key, name, "template")) or "default"
        is_detached = name.startswith("hatch-") or self.document.get(*self.key, name, "detached")
        keys = ((*self.key, each, *setting) for each in ([name] if is_detached else [name, template]))
        return next((key for key in keys if self.document.get(*key) is not None), None)

    def installs(self, name: str) -> Iterator[Step]:
        for key in filter(None, (self.find(name, "dependencies"), self.find(name, "extra-dependencies"))):
            yield from installs.listed(self.document, key)
        if self.find(name, "features") or self.find(name, "dependency-groups"):
            yield from installs.declared_for(self.start)

    def commands(self, name: str, words: Sequence[str], calling: Sequence[str]) -> Iterator[Command]:
        """The words start with a script, or else with a program."""
        key = None if words[0] in calling else self.find(name, "scripts", words[0])
        if key is None:
            yield self.start.running(*words)
            return
        lines = self.document.keys_of_items(*key)
        for line in lines:
            written = "".join(self.document.strings(*line))
            start = _KEYS.keys(self.start, self.document, *self.key, name).tolerated(written.startswith("-"))
            text = self._filled(written.lstrip("- "), words[1:])
            text += f" {shlex.join(words[1:])}" if len(lines) == 1 and "{args" not in written else ""
            for command in commands_in(text, start.at(Site.of_value(self.document, *line).after("- "))):
                yield from _Environments(self.document, self.key, command).commands(
                    name, command.words, [*calling, words[0]]
                )

    def _filled(self, text: str, arguments: Sequence[str]) -> str:
        def value(found: re.Match[str]) -> str:
            if found[1] == "env":
                variable, _, default = (found[2] or "").partition(":")
                return self.start.variables.get(variable, default)
            known = {
                "args": shlex.join(arguments) or found[2] or "",
                "root": self.start.cwd.as_posix(),
                "verbosity": "",
            }
            return known.get(found[1], UNKNOWN)

        # Twice, for a field in another's default.
        return bounded(_FIELD.sub(value, _FIELD.sub(value, text)))

"""Follows CI's jobs, through every program that has a reader, to the runs of ruff at their ends."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from lintfront.ci.precommit import HOOK_CONFIGS, InvalidHooks
from lintfront.ci.readers import (
    github,
    gitlab,
    hatch,
    hooks,
    installs,
    just,
    launchers,
    lefthook,
    lintrunner,
    make,
    python_tasks,
    ruff,
    tasks,
    tox,
)
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Budget, Command, Isolated, Requirement, Step
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.runs import Doubt, Run
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import PYPROJECT
from lintfront.tools.documents import DataFile, read_document

_READERS: dict[str, Callable[[Command], Iterable[Step]]] = {
    "make": make.steps,
    "just": just.steps,
    "tox": tox.steps,
    "nox": python_tasks.nox,
    **dict.fromkeys(("invoke", "inv"), python_tasks.invoke),
    "hatch": hatch.steps,
    "lintrunner": lintrunner.steps,
    "lefthook": lefthook.steps,
    "uv": launchers.uv,
    "uvx": launchers.uvx,
    "pipx": launchers.pipx,
    "poetry": launchers.poetry,
    "python": launchers.python,
    **dict.fromkeys(("sh", "bash", "zsh", "dash"), launchers.shell),
    **dict.fromkeys(tasks.RUNNERS, tasks.steps),
    **dict.fromkeys(("env", "sudo", "exec", "command", "time", "timeout", "nice", "xvfb-run"), launchers.wrapper),
    "pip": installs.steps,
}
_HOOK_RUNNERS = ("pre-commit", "prek")
_KNOWN = {*_READERS, *_HOOK_RUNNERS, "ruff"}
_MOST_NESTED = 16
_ONLY_READING = ("cat", "diff", "echo", "grep", "ls")
_REWRITERS = ("cp", "ln", "mv", "patch", "rm", "sed", "tee")
_SCRIPT_KEYS = ("install", "script", "run", "command", "commands", "bash")
_JobReader = Callable[[Source, Command], Iterator[list[Step]]]


@dataclass
class Trail:
    """What one job leads to."""

    subprojects: Sequence[Path]
    """The folders to try where the job's own choice of folder can't be read."""
    budget: Budget
    runs: list[Run] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    depends_on_subprojects: bool = False
    _altered: tuple[Doubt, ...] = ()
    """A command that has changed the checkout."""

    def follow(self, steps: Iterable[Step], installed: list[Requirement], outer: Sequence[Requirement] = ()) -> None:
        """What the steps install goes to the front of `installed`. `outer` is in the environments around that one."""
        for step in steps:
            if isinstance(step, Doubt):
                self.doubts.append(step)
            elif isinstance(step, Run):
                self.runs.append(step)
            elif isinstance(step, Requirement):
                installed.insert(0, step)
            elif isinstance(step, Isolated):
                self.follow(step.steps, [], installs.inside(installed, outer))
            elif not any((step.words, step.cwd) == (each.words, each.cwd) for each in step.callers):
                command = replace(step, budget=self.budget, requirements=installs.inside(installed, outer))
                for each in self._in_subprojects(command) if command.computes_its_folder else [command]:
                    self._command(each, installed, outer)

    def _command(self, command: Command, installed: list[Requirement], outer: Sequence[Requirement]) -> None:
        if len(command.callers) > _MOST_NESTED:
            raise LintfrontError("it leads to too many commands")
        if command.callers:
            self.budget.spend(4)
        itself = () if EVERY in command.words else (command,)
        self.commands += itself
        try:
            self.follow(self._steps(replace(command, callers=command.callers + itself)), installed, outer)
        except InvalidHooks:
            raise
        except (LintfrontError, RecursionError, ValueError) as error:
            if command.callers and self.budget.left < 0:
                raise
            text = f"runs `{command.program}`, which is assumed not to run ruff, since it can't be read ({error})"
            self.doubts.append(Doubt(command.site, text))

    def _steps(self, command: Command) -> Iterable[Step]:
        program = command.program
        if command.is_opaque:
            return ()
        if program not in _KNOWN and _alters_checkout(command):
            self._altered = (Doubt(command.site, "changes the checkout, which is assumed not to matter"),)
        if program == "ruff":
            return ruff.steps(replace(command, doubts=command.doubts + self._altered))
        if program in _HOOK_RUNNERS:
            self.depends_on_subprojects |= program == "prek"
            return hooks.steps(command, self.subprojects)
        return _READERS[program](command) if program in _READERS else launchers.other(command, _KNOWN)

    def _in_subprojects(self, command: Command) -> Iterable[Command]:
        """In those that fit what is known of the folder, from the innermost, until the command leads to ruff."""
        self.depends_on_subprojects = True
        pattern = globs.escape(str(command.cwd)).replace("[*]", "*").replace(UNKNOWN, "*")
        before, marks = len(self.runs), (PYPROJECT, *(HOOK_CONFIGS if command.program in _HOOK_RUNNERS else ()))
        if UNKNOWN in str(command.cwd):
            command = command.doubting("computes its folder, so it is assumed to run in every subproject")
        for folder in self.subprojects:
            fits = fnmatchcase(str(folder), pattern) or folder / UNKNOWN == command.cwd
            if fits and len(self.runs) == before and command.inside(folder).read(*marks):
                yield command.inside(folder)


def _alters_checkout(command: Command) -> bool:
    """Does it write one of ruff's configs, or take Python files away?"""
    if command.program in _ONLY_READING or (command.program == "sed" and " -i" not in " ".join(command.words)):
        return False
    if command.words[:2] in (("git", "rm"), ("git", "mv")):
        command = command.running(*command.arguments)
    written = command.arguments[-1:] if command.program in ("cp", "ln") else command.arguments
    gone = [each for each in written if command.program in ("mv", "rm") and command.has(each)]
    takes_python = any(each.endswith(".py") or command.files.children(command.path(each), "*.py") for each in gone)
    # Too many programs are given `pyproject.toml` to read.
    configs = ("ruff.toml", PYPROJECT, ".ignore", ".gitignore") if command.program in _REWRITERS else ("ruff.toml",)
    return takes_python or any(each.endswith(configs) for each in written)


def service_configs(start: Command) -> Iterator[tuple[Source, _JobReader]]:
    for pattern, reader in _SERVICES.items():
        yield from ((source, reader) for source in map(start.try_read, start.matching(pattern)) if source)


def service_jobs(start: Command, is_wanted: Callable[[Path], bool] = lambda _: True) -> Iterator[list[Step]]:
    for source, reader in (each for each in service_configs(start) if is_wanted(each[0].path)):
        try:
            yield from list(reader(source, replace(start, site=Site.of_file(source), budget=start.budget.share())))
        except (LintfrontError, RecursionError, ValueError) as error:
            yield [Doubt(Site.of_file(source), f"can't be read, so it is assumed not to run ruff ({error})")]


def _every_script(source: Source, start: Command) -> Iterator[list[Step]]:
    """The other services' configs differ in their conditions and variables, but not in how they hold commands."""
    start = start.doubting("is read without its conditions, so each script is assumed to run")
    # A long pipeline repeats a few scripts, which would use up what one job may start.
    distinct: dict[str, DataFile] = {}
    for script in _scripts(read_document(source), ""):
        distinct.setdefault(script.data, script)
    yield [each for text, script in distinct.items() for each in commands_in(text, start.at(script), options="-e")]


def _scripts(value: DataFile, name: str) -> Iterator[DataFile]:
    if isinstance(value.data, str) and name in _SCRIPT_KEYS:
        yield value
    for item in value.items() if isinstance(value.data, list) else ():
        yield from _scripts(item, name)
    for key, inner in value.entries().items():
        yield from _scripts(inner, key)


def _unread(source: Source, start: Command) -> Iterator[list[Step]]:
    if "ruff" in source.text:
        yield [Doubt(start.site, "names ruff but can't be read, so it is assumed not to run it")]


_SERVICES: dict[str, _JobReader] = {
    ".github/workflows/*.y*ml": github.jobs,
    ".forgejo/workflows/*.y*ml": github.jobs,
    ".gitea/workflows/*.y*ml": github.jobs,
    ".gitlab-ci.yml": gitlab.jobs,
    ".circleci/config.yml": _every_script,
    ".buildkite/pipeline.yml": _every_script,
    ".travis.yml": _every_script,
    ".woodpecker.yml": _every_script,
    ".woodpecker/*.y*ml": _every_script,
    ".drone.yml": _every_script,
    "azure-pipelines.yml": _every_script,
    "bitbucket-pipelines.yml": _every_script,
    ".zuul.yaml": _unread,
    "Jenkinsfile": _unread,
}

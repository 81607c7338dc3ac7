"""Follows a job's commands, through every program that has a reader, to the runs of ruff at their ends."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from lintfront.ci.invocations import Invocation, Requirement
from lintfront.ci.precommit import HOOK_CONFIGS, InvalidHooks
from lintfront.ci.readers import (
    hatch,
    hooks,
    installs,
    just,
    launchers,
    lefthook,
    lintrunner,
    make,
    python_tasks,
    tasks,
    tox,
)
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Doubt, Isolated, Step
from lintfront.ci.readers.ruff import read_run
from lintfront.ci.runs import Run
from lintfront.errors import LintfrontError
from lintfront.tools import globs
from lintfront.tools.config_files import PYPROJECT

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
    "pip": installs.steps,
}
_HOOK_RUNNERS = ("pre-commit", "prek")
_KNOWN = {*_READERS, *_HOOK_RUNNERS, "ruff"}
_MOST_NESTED = 16
_MOST_COMMANDS = 5_000


@dataclass
class Trail:
    """What one job leads to."""

    subprojects: Sequence[Path]
    """The folders to try where the job's own choice of folder can't be read."""
    runs: list[Run] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    invocations: list[Invocation] = field(default_factory=list)
    depends_on_subprojects: bool = False
    _commands_left: int = _MOST_COMMANDS
    _installed: list[tuple[Requirement, ...]] = field(default_factory=lambda: [()])
    """What each open environment has, the innermost last. In each, the latest comes first."""

    def follow(self, steps: Iterable[Step], callers: tuple[Invocation, ...] = ()) -> None:
        for step in steps:
            if isinstance(step, Doubt):
                self.doubts.append(step)
            elif isinstance(step, Requirement):
                self._installed[-1] = (step, *self._installed[-1])
            elif isinstance(step, Isolated):
                self._installed.append(())
                try:
                    self.follow(step.steps, callers)
                finally:
                    self._installed.pop()
            elif not any((step.words, step.cwd) == (each.words, each.cwd) for each in callers):
                self._command(step, callers)

    def _command(self, command: Command, callers: tuple[Invocation, ...]) -> None:
        if {UNKNOWN, "*"} & set(str(command.cwd)[len(str(command.top)) :]):
            self._in_subprojects(command, callers)
            return
        self._commands_left -= 1
        if callers and (self._commands_left < 0 or len(callers) > _MOST_NESTED):
            raise LintfrontError("it leads to too many commands")
        invocation = self._record(command, callers)
        try:
            self.follow(self._steps(command), callers if EVERY in command.words else (*callers, invocation))
        except InvalidHooks:
            raise
        except (LintfrontError, RecursionError) as error:
            if callers and self._commands_left < 0:
                raise
            text = f"runs `{command.program}`, which is assumed not to run ruff, since it can't be read ({error})"
            self.doubts.append(Doubt(command.origin, text))

    def _record(self, command: Command, callers: tuple[Invocation, ...]) -> Invocation:
        invocation = Invocation(
            program=command.program,
            words=command.words,
            cwd=command.cwd,
            site=command.origin,
            enforcement=command.enforcement,
            filters=command.filters,
            inputs=command.inputs,
            callers=callers,
            requirements=sum(reversed(self._installed), ()),
        )
        self.invocations.append(invocation)
        return invocation

    def _steps(self, command: Command) -> Iterable[Step]:
        program = command.program
        if command.is_opaque:
            return ()
        if program == "ruff":
            return self._ruff(command)
        if program in _HOOK_RUNNERS:
            self.depends_on_subprojects |= program == "prek"
            return hooks.steps(command, self.subprojects)
        return _READERS[program](command) if program in _READERS else launchers.other(command, _KNOWN)

    def _ruff(self, command: Command) -> Iterable[Doubt]:
        command.files.source(command.cwd)  # So that its coming or going is noticed.
        if not os.path.isdir(command.cwd):  # noqa: PTH112 (`Path.is_dir` raises for a long name)
            yield Doubt(command.origin, "runs ruff in a folder that isn't here, so that run is assumed not to count")
            return
        for found in read_run(command, next(filter(None, map(installs.pin_in, reversed(self._installed))), None)):
            if isinstance(found, Doubt):
                yield found
            else:
                self.runs.append(found)

    def _in_subprojects(self, command: Command, callers: tuple[Invocation, ...]) -> None:
        """The innermost that fits what is known of the folder, and where the command leads to ruff."""
        self.depends_on_subprojects = True
        pattern = globs.escape(str(command.cwd)).replace("[*]", "*").replace(UNKNOWN, "*")
        fitting = (
            each for each in self.subprojects if fnmatchcase(str(each), pattern) or each / UNKNOWN == command.cwd
        )
        before, marks = len(self.runs), (PYPROJECT, *(HOOK_CONFIGS if command.program in _HOOK_RUNNERS else ()))
        for folder in fitting:
            if len(self.runs) == before and command.inside(folder).read(*marks):
                self._command(replace(command, cwd=folder), callers)
        if len(self.runs) > before and UNKNOWN in str(command.cwd):
            text = "computes its folder, so it is assumed to run in every subproject"
            self.doubts.append(Doubt(command.origin, text))

"""Follows a job's commands, through every program that has a reader, to the runs of ruff at their ends."""

from __future__ import annotations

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
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Budget, Command, Isolated, Step
from lintfront.ci.readers.ruff import read_run
from lintfront.ci.runs import Doubt, Run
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
_REWRITERS = ("cp", "ln", "mv", "patch", "rm", "sed", "tee")


@dataclass
class Trail:
    """What one job leads to."""

    subprojects: Sequence[Path]
    """The folders to try where the job's own choice of folder can't be read."""
    budget: Budget
    runs: list[Run] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    invocations: list[Invocation] = field(default_factory=list)
    depends_on_subprojects: bool = False
    _altered: tuple[Doubt, ...] = ()
    """A command that has changed the checkout."""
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
                self._command(step if callers else replace(step, budget=self.budget), callers)

    def _command(self, command: Command, callers: tuple[Invocation, ...]) -> None:
        if command.computes_its_folder:
            self._in_subprojects(command, callers)
            return
        invocation = self._record(command, callers)
        if len(callers) > _MOST_NESTED:
            raise LintfrontError("it leads to too many commands")
        if callers:
            self.budget.spend(4)
        try:
            self.follow(self._steps(command), callers if EVERY in command.words else (*callers, invocation))
        except InvalidHooks:
            raise
        except (LintfrontError, RecursionError) as error:
            if callers and self.budget.left < 0:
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
        if program in _REWRITERS and _alters_checkout(command):
            self._altered = (Doubt(command.origin, "changes the checkout, which is assumed not to matter"),)
        if program == "ruff":
            return self._ruff(command)
        if program in _HOOK_RUNNERS:
            self.depends_on_subprojects |= program == "prek"
            return hooks.steps(command, self.subprojects)
        return _READERS[program](command) if program in _READERS else launchers.other(command, _KNOWN)

    def _ruff(self, command: Command) -> Iterable[Doubt]:
        if not command.has(".") and not (command.checkout and command.checkout.is_relative_to(command.cwd)):
            yield Doubt(command.origin, "runs ruff in a folder that isn't here, so that run is assumed not to count")
            return
        pin = next(filter(None, map(installs.pin_in, reversed(self._installed))), None)
        if run := read_run(replace(command, doubts=command.doubts + self._altered), pin):
            self.runs.append(run)

    def _in_subprojects(self, command: Command, callers: tuple[Invocation, ...]) -> None:
        """The innermost that fits what is known of the folder, and where the command leads to ruff."""
        self.depends_on_subprojects = True
        pattern = globs.escape(str(command.cwd)).replace("[*]", "*").replace(UNKNOWN, "*")
        fitting = (
            each for each in self.subprojects if fnmatchcase(str(each), pattern) or each / UNKNOWN == command.cwd
        )
        before, marks = len(self.runs), (PYPROJECT, *(HOOK_CONFIGS if command.program in _HOOK_RUNNERS else ()))
        if UNKNOWN in str(command.cwd):
            command = command.doubting("computes its folder, so it is assumed to run in every subproject")
        for folder in fitting:
            if len(self.runs) == before and command.inside(folder).read(*marks):
                self._command(replace(command, cwd=folder), callers)


def _alters_checkout(command: Command) -> bool:
    """Does it write one of ruff's configs, or take Python files away?"""
    names = [word for word in command.arguments if not word.startswith("-")]
    if command.program == "sed" and not any(word.startswith(("-i", "--in")) for word in command.arguments):
        return False
    written = names[-1:] if command.program in ("cp", "ln") else names
    gone = [each for each in written if command.program in ("mv", "rm") and command.has(each)]
    takes_python = any(each.endswith(".py") or command.files.children(command.path(each), "*.py") for each in gone)
    return takes_python or any(each.endswith(("ruff.toml", PYPROJECT)) for each in written)

"""Which runs count for a folder: the `ci` setting, or else CI's, or else the hooks, or else plain ruff."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.ci.readers import hooks, installs, just, make, taskfile, tasks
from lintfront.ci.readers.commands import EVERY, UNKNOWN, Budget, Command, Enforcement, Step
from lintfront.ci.readers.following import Trail, service_configs, service_jobs
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.runs import Assumption, Doubt, NameFilter, Pipeline, Run
from lintfront.ci.sites import Site
from lintfront.config import settings_error
from lintfront.errors import LintfrontError
from lintfront.grouping import grouped
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, ConfigFiles, look_up
from lintfront.tools.documents import read_document
from lintfront.tools.git import Repository
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_finder import Pin

_CURE = "To settle it, list CI's commands in Lintfront's `ci` setting, as in ci = [\"ruff check src\"]."
_SUBPROJECT_MARKS = (PYPROJECT, "setup.cfg", *HOOK_CONFIGS)
_MOST_SUBPROJECTS_TRIED = 20
_TASK_FILES = {
    "make": make.NAMES,
    "just": just.NAMES,
    "tox -e": ("tox.ini", "tox.toml", "setup.cfg", PYPROJECT),
    "hatch": (PYPROJECT, "hatch.toml"),
    **{name + " run" * runner.runs_programs: runner.files for name, runner in tasks.RUNNERS.items()},
    "task": (PYPROJECT, *taskfile.NAMES),
    "nox -s": ("noxfile.py",),
    "invoke": ("tasks.py",),
}
_TASK_COMMANDS = grouped((name, command) for command, names in _TASK_FILES.items() for name in names)
"""The commands that take the name of a task in each file."""

Subprojects = tuple[Path, ...]
"""The folders around a file that have a project or hooks of their own, from the innermost to the repository's top."""


class Pipelines:
    def __init__(self, root: Path, repository: Repository | None, files: ConfigFiles, opened: Collection[Path]) -> None:
        self._root, self._repository, self._files, self._opened = root, repository, files, opened
        top = repository.root if repository else root
        self._start = Command(files, top, top, Site.of_file(Source(top, "")), variables={"CI": "true"})
        self._subprojects: dict[Path, Subprojects] = {top: (top,)}
        self._found: dict[Subprojects, Pipeline] = {}

    def at(self, folder: Path) -> Pipeline:
        around = self.subprojects(folder)
        if around not in self._found:
            self._found[around] = self._stated(around) or self._detected(around)
        return self._found[around]

    def without_ruff(self) -> Pipeline:
        """For files that nothing configures or runs ruff for. A pin hints that something does after all."""
        pin = installs.declared_around(self._start.inside(self._root))
        text = "pins ruff, but no config or run of it is found for these files, so CI is assumed not to run it"
        return self._pipeline((), [], [Doubt(pin.origin, text, is_risky=False)] if pin else [])

    def invocations(self, paths: Sequence[Path], naming: Sequence[str] = ("",)) -> list[Command]:
        """Those that CI reaches, and then the others in the workflows, tasks and scripts that have one of the words."""
        marked = (path.parent for path in paths if path.name in _SUBPROJECT_MARKS)
        arounds = dict.fromkeys(map(self.subprojects, [self._root, *marked]))
        trails = [trail for around in arounds for trail in self._trails(around)]
        budget = Budget(4 * Budget.left)
        trails += [_followed(steps, (self._start.top,), budget) for steps in self._unreached(paths, naming)]
        distinct: dict[object, Command] = {}
        for each in sorted((each for trail in trails for each in trail.commands), key=lambda it: -it.enforcement):
            distinct.setdefault((each.site, each.words, each.cwd), each)
        return list(distinct.values())

    def _unreached(self, paths: Sequence[Path], naming: Sequence[str]) -> Iterator[list[Step]]:
        def is_wanted(path: Path) -> bool:
            return any(not word or self._files.mentions(path, word) for word in naming)

        start = replace(self._start, enforcement=Enforcement.NOT_RUN, budget=Budget())
        yield from service_jobs(start, is_wanted)
        for folder in dict.fromkeys([start.top, *(path.parent for path in paths if path.name in HOOK_CONFIGS)]):
            yield hooks.every_hook(start, [folder])
        for path in paths:
            if path.name in _TASK_COMMANDS and is_wanted(path):
                yield [start.inside(path.parent).running(*each.split(), EVERY) for each in _TASK_COMMANDS[path.name]]
            in_scripts = not path.suffix and path.parent.name in ("scripts", "bin", "tools", "ci")
            if (path.suffix == ".sh" or in_scripts) and is_wanted(path):
                yield [start.running(path.as_posix(), UNKNOWN)]

    def subprojects(self, folder: Path) -> Subprojects:
        if folder not in self._subprojects:
            outer = self.subprojects(folder.parent if folder.is_relative_to(self._start.top) else self._start.top)
            marks = (self._files.source(folder / name) for name in _SUBPROJECT_MARKS)
            is_one = folder in (self._root, *self._opened) or any(marks)
            self._subprojects[folder] = (folder, *outer) if is_one else outer
        return self._subprojects[folder]

    def _stated(self, around: Subprojects) -> Pipeline | None:
        table = self._files.own_settings(self._root)
        if not table or not isinstance(look_up(table.values, ("ci",)), list):
            return None
        trails = []
        for item in read_document(table.source).items(*table.key, "ci"):
            start = replace(self._start.inside(self._root).at(item), budget=Budget())
            trails.append(trail := _followed(commands_in(str(item.data), start, options="-eo pipefail"), around))
            if not trail.runs and not trail.depends_on_subprojects:
                problem = f"`ci` has {item.data!r}, in which no run of ruff can be found."
                raise settings_error(table.source.path, problem)
            # The setting replaces CI's commands, but seldom says which ruff they use.
            with suppress(LintfrontError):
                detected = () if all(run.pin for run in trail.runs) else self._detected(around).runs
                pins = {run.cwd: run.pin for run in reversed(detected) if run.origin}
                trail.runs = [replace(run, pin=run.pin or pins.get(run.cwd)) for run in trail.runs]
        return self._pipeline(self._settled(trails, around), trails)

    def _detected(self, around: Subprojects) -> Pipeline:
        trails = self._trails(around)
        hooked = _followed(hooks.every_hook(self._start, around), around)
        if runs := self._settled(trails, around):
            idle = [run.origin for run in hooked.runs if run.origin and run.job not in {each.job for each in runs}]
            text = "is a hook that CI isn't seen to run, so it is assumed not to count"
            doubts = [Doubt(each.place, text, is_risky=False) for each in idle]
            return self._pipeline(tuple(map(_doubted_if_advisory, runs)), trails, doubts)
        if not hooked.runs and self._runs_of_a_subproject:
            return self._runs_of_a_subproject
        if hooked.runs:
            runs, assumed = self._settled([hooked], around), "it is assumed to run the hooks"
            is_risky = any(each.is_risky for trail in trails for each in trail.doubts)
        else:
            runs, assumed = self._plain_runs(around), "`ruff check .` and `ruff format .` are assumed"
            is_risky = any(service_configs(self._start))
        text = f"CI isn't seen to run ruff, so {assumed}"
        said = (Assumption(f"{text}. {_CURE}", is_risky), *self._pipeline(runs, [*trails, hooked]).assumptions)
        doubt = Doubt(self._start.site, text, is_risky)
        return Pipeline(tuple(run.doubting(doubt) for run in runs), said)

    def _trails(self, around: Subprojects) -> list[Trail]:
        budget = Budget()
        return [_followed(steps, around, budget) if it.depends_on_subprojects else it for steps, it in self._jobs]

    @cached_property
    def _runs_of_a_subproject(self) -> Pipeline | None:
        """Where CI picks among subprojects, a file outside them all is off, and is previewed with their ruff."""
        names = self._names(self._start.top) if any(trail.depends_on_subprojects for _, trail in self._jobs) else None
        for name in sorted(each for each in names or () if each.endswith(f"/{PYPROJECT}"))[:_MOST_SUBPROJECTS_TRIED]:
            around = self.subprojects((self._start.top / name).parent)
            if runs := self._settled(trails := self._trails(around), around):
                return self._pipeline(runs, trails)
        return None

    def _names(self, folder: Path) -> list[str] | None:
        with suppress(LintfrontError):
            return self._repository.files(folder) if self._repository else None
        return None

    def _plain_runs(self, around: Subprojects) -> tuple[Run, ...]:
        """At the root, unless the user has opened only a subproject: that is checked as ruff would from there."""
        opened = next((each for each in reversed(around) if each in self._opened), self._root)
        cwd = opened if opened.is_relative_to(self._root) and self._files.configures(opened, "ruff") else self._root
        pin = installs.declared_around(self._start.inside(around[0]))
        return tuple(Run(RuffArguments(job, paths=(".",)), cwd, None, pin) for job in Job)

    @cached_property
    def _jobs(self) -> list[tuple[list[Step], Trail]]:
        """Each with where it leads from the top of the repository."""
        budget, jobs = Budget(), [list(hooks.hosted(self._start)), *service_jobs(self._start)]
        return [(steps, _followed(steps, [self._start.top], budget)) for steps in jobs]

    def _settled(self, trails: Iterable[Trail], around: Subprojects) -> tuple[Run, ...]:
        """Each with its pin, and without those that repeat another, never start or decide nothing."""
        distinct: dict[Run, Run] = {}
        runs = (run for trail in trails for run in trail.runs if self._ever_starts(run))
        for run in sorted(runs, key=lambda run: not run.is_certain):
            pin = run.pin or self._declared_pin(run.cwd, around)
            same = replace(run, origin=None, pin=pin and replace(pin, origin=self._start.site))
            distinct.setdefault(same, replace(run, pin=pin))
        decided = {run.job for run in distinct if not run.is_advisory}
        return tuple(run for run in distinct.values() if not run.is_advisory or run.job not in decided)

    def _declared_pin(self, folder: Path, around: Subprojects) -> Pin | None:
        revs = (hooks.rev_of(hook) for config in hooks.configs_in(self._start, around) for hook in config.hooks())
        return installs.declared_around(self._start.inside(folder)) or installs.pin_in(next(filter(None, revs), []))

    def _ever_starts(self, run: Run) -> bool:
        """A hook that is given no files still starts only if its `files` match one."""
        needed = [each for each in run.filters if isinstance(each, NameFilter) and not each.excludes]
        if run.names_files or not needed or (names := self._names(needed[0].base)) is None:
            return True
        return any(not any(each.rejects(self._start.top / name) for each in run.filters) for name in names)

    def _pipeline(self, runs: tuple[Run, ...], trails: Sequence[Trail], more: Iterable[Doubt] = ()) -> Pipeline:
        every = chain(*(trail.doubts for trail in trails), more, *(run.doubts for run in runs))
        texts = {f"{doubt.origin.describe(self._root)} {doubt.text}. {_CURE}": doubt.is_risky for doubt in every}
        return Pipeline(runs, tuple(Assumption(*each) for each in texts.items()))


def _doubted_if_advisory(run: Run) -> Run:
    text = "runs ruff without failing on its findings, and is assumed to count since no other run does its job"
    return run.doubting(Doubt(run.origin.place, text)) if run.is_advisory and run.origin else run


def _followed(steps: Iterable[Step], subprojects: Sequence[Path], budget: Budget | None = None) -> Trail:
    trail = Trail(subprojects, (budget or Budget()).share())
    trail.follow(steps, [])
    return trail

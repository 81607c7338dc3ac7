"""The one decision of whether CI runs ruff on a path, for lint and for format."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lintfront.ci.blockers import blanket_ignores, file_noqa, is_blank, run_blockers, unexplained
from lintfront.ci.plan import EAGER_RUFF_CODES, RuffPlan
from lintfront.ci.probing import PROBE, SENTINEL, Prober
from lintfront.ci.runs import Pipeline, Run
from lintfront.ci.states import Blocker, Decision, Obstacle
from lintfront.grouping import grouped
from lintfront.index.once import Once
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import PYPROJECT, ConfigFiles, Entry, look_up
from lintfront.tools.git import Repository
from lintfront.tools.mirror import Mirror, mirror
from lintfront.tools.ruff import RuffCommand
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_config import RuffConfig, RuffConfigs, is_prefix
from lintfront.tools.ruff_finder import RuffFinder

if TYPE_CHECKING:
    from lintfront.ci.pipelines import Pipelines
    from lintfront.ci.readers.commands import Command

_IGNORE_FILES = (".gitignore", ".ignore")

_Touches = dict[Run, set[str]]
"""The runs that touch a file, each with the codes that it reported on the file's probe file."""


class Decider:
    """Decides under one version of the configs. It knows nothing of ignored files: don't ask about those."""

    def __init__(
        self,
        root: Path,
        repository: Repository | None,
        files: ConfigFiles,
        finder: RuffFinder,
        opened: Collection[Path],
    ) -> None:
        """`opened` are the folders that the user works in."""
        self.root, self.files, self.top = root, files, repository.root if repository else root
        self.configs = RuffConfigs(files, repository.root if repository else None)
        self._repository, self._finder, self._opened = repository, finder, opened
        self._decided: Once[Path, Decision] = Once()
        self._commands: dict[tuple[Run, Path], RuffCommand] = {}
        self._invocations: dict[tuple[str, ...], list[Command]] = {}

    def under(self, files: ConfigFiles) -> Decider:
        """The same project with other configs: those of a revision, or the planned ones."""
        return Decider(self.root, self._repository, files, self._finder, self._opened)

    def decide(self, paths: Iterable[Path]) -> dict[Path, Decision]:
        """The paths need not exist. Ask about many at once: it costs one start of ruff for each of CI's runs."""

        def decided(undecided: list[Path]) -> dict[Path, Decision]:
            touches = self._probe([path for path in undecided if self._is_adopted(path)])
            return {path: self._decision(path, touches[path]) for path in undecided}

        return {path: self._given_its_text(each, path) for path, each in self._decided.get_many(paths, decided).items()}

    def decide_one(self, path: Path) -> Decision:
        return self.decide([path])[path]

    def linted(self, paths: Iterable[Path]) -> list[Path]:
        return [path for path, decision in self.decide(paths).items() if decision.plan.lint]

    def partial(self, path: Path) -> tuple[Blocker, ...]:
        """The entries of ruff's config that keep some runs of a job off a file that other runs of it take."""
        decision = self.decide_one(path)
        done = decision.plan.lint + decision.plan.format
        others = (run for run in self._runs(path) if not decision.blockers_of(run.job))
        found = (run_blockers(run, self.configs, path) for run in others if self.command(run, path) not in done)
        ruffs_own = (Obstacle.RUFF_EXCLUDE, Obstacle.RUFF_INCLUDE)
        kept = (group for group in found if all(each.obstacle in ruffs_own for each in group))
        return tuple(dict.fromkeys(blocker for group in kept for blocker in group))

    def as_migrated(self, path: Path, *, ask_eager_codes: bool = True) -> RuffPlan:
        """What ruff would do to the file if nothing held it back. Its eager codes cost a run of ruff."""
        plan = self.decide_one(path).plan
        plan = replace(plan, format=plan.format or (self.main_command(Job.FORMAT, path),))
        if plan.lint:
            return plan
        command, config = self.main_command(Job.LINT, path), self.lint_config(path)
        # `--no-force-exclude` gets past the excludes, but per-file ignores have to be overridden.
        if config and any(blanket_ignores(config, Job.LINT, path)):
            others = (each for each in config.per_file_ignores if each not in config.blanket_ignores)
            kept = [code for each in others if each.matches(path) for code in each.codes]
            command = command.adding("--config", f'lint.per-file-ignores = {{"*" = {json.dumps(kept)}}}')
        codes = {finding.code for finding in command.check(Source(path, PROBE))} if ask_eager_codes else set()
        return replace(plan, lint=(command,), eager_codes=frozenset(codes.intersection(EAGER_RUFF_CODES)))

    def once_lifted(self, path: Path, *, ask_eager_codes: bool = True) -> RuffPlan:
        """The same, without the jobs that CI still wouldn't do once the backlog is gone."""
        decision = self.decide_one(path)
        wanted = (job for job in Job if decision.is_backlog(job) or not decision.blockers_of(job))
        jobs = [job for job in wanted if decision.is_possible(job)]
        return self.as_migrated(path, ask_eager_codes=ask_eager_codes).only(jobs) if jobs else RuffPlan()

    def lint_config(self, path: Path) -> RuffConfig | None:
        """The one by which CI lints the file, or would."""
        command = self.main_command(Job.LINT, path)
        return self.configs.used_by(command.arguments, command.cwd, path)

    def by_lint_config(self, paths: Iterable[Path]) -> dict[RuffConfig, list[Path]]:
        return grouped((config, path) for path in paths if (config := self.lint_config(path)))

    def main_command(self, job: Job, path: Path) -> RuffCommand:
        """How CI would most likely do this job on the file."""
        plain = RuffArguments(job)
        nearest = [*self._runs(path), *self._pipelines.at(path.parent).runs, Run(plain, self.root, None)][0]
        return self.command(self._main_run(job, path) or replace(nearest, arguments=plain), path)

    def command(self, run: Run, path: Path) -> RuffCommand:
        """With the ruff that we run on the file in place of CI's."""
        if (command := self._commands.get((run, path.parent))) is None:
            config = self._config(run, path)
            pins = [pin for pin in (config and config.required_version, run.pin) if pin and pin.specifier]
            folder = path.parent if pins or not run.origin else run.cwd
            ruff = self._finder.find(pins, self._pipelines.subprojects(folder))
            arguments = self.configs.confined(run.arguments, run.cwd, path)
            command = self._commands[run, path.parent] = RuffCommand(ruff, arguments, run.cwd)
        return command

    def pipeline(self, paths: Iterable[Path]) -> Pipeline:
        """The runs in whose part of the repository these files are, and what had to be assumed."""
        samples = {path.parent: path for path in paths}.values()
        if not (one_per_folder := [path for path in samples if self._is_adopted(path)]):
            return self._pipelines.without_ruff()
        runs = (run for path in one_per_folder for run in self._runs(path))
        assumptions = (each for path in one_per_folder for each in self._pipelines.at(path.parent).assumptions)
        return Pipeline(tuple(dict.fromkeys(runs)), tuple(dict.fromkeys(assumptions)))

    def invocations(self, naming: tuple[str, ...] = ("",)) -> list[Command]:
        """Every command, hook and action that CI runs, and those in the other files that have one of the words."""
        if naming not in self._invocations:
            names = self._repository.files(self.root) if self._repository else ()
            paths = sorted(self.top / name for name in names) or self.files.children(self.root)
            self._invocations[naming] = self._pipelines.invocations(paths, naming)
        return self._invocations[naming]

    def configs_affecting(self, paths: Sequence[Path]) -> Iterator[Source]:
        parents = {path.parent for path in paths}
        folders = {each for parent in parents for each in (parent, *parent.parents) if each.is_relative_to(self.top)}
        runs = self.pipeline(paths).runs
        named = (self.configs.named_by(run.arguments, run.cwd) for run in runs)
        for config in filter(None, dict.fromkeys([*map(self.configs.nearest, folders), *named])):
            yield from config.chain
        if any(run.arguments.paths for run in runs):
            yield from filter(None, (self.files.source(folder / name) for folder in folders for name in _IGNORE_FILES))

    @contextmanager
    def mirror(self, paths: Sequence[Path], layout: Collection[Path] = ()) -> Iterator[Mirror]:
        """With the configs that this decider has for the paths, and the folders and modules of `layout`."""
        configs = list(dict.fromkeys(self.configs_affecting(paths)))
        # Ruff takes the Python version from the one beside its config.
        pyprojects = filter(None, (self.files.source(each.path.with_name(PYPROJECT)) for each in configs if layout))
        with mirror(self.top, [*configs, *pyprojects]) as copy:
            copy.lay_out(layout)
            if self._repository:
                # Ruff reads `.gitignore` only in a repository. This rule ranks below those, and above the user's own.
                copy.write_bytes(self._repository.root / ".git/info/exclude", b"!*\n")
            yield copy

    @cached_property
    def _pipelines(self) -> Pipelines:
        from lintfront.ci.pipelines import Pipelines  # Start-up time counts, and `--no-ruff` needs no reader.

        return Pipelines(self.root, self._repository, self.files, self._opened)

    def _runs(self, path: Path) -> list[Run]:
        return [run for run in self._pipelines.at(path.parent).runs if run.surrounds(path)]

    def _is_adopted(self, path: Path) -> bool:
        """Does anything in the project say that ruff runs there?"""
        return all(run.origin for run in self._pipelines.at(path.parent).runs) or bool(
            self.configs.nearest(path.parent)
        )

    def _probe(self, paths: Sequence[Path]) -> dict[Path, _Touches]:
        # Runs that differ only in where they are written share one start of ruff.
        batches: dict[tuple[RuffCommand, bool], list[tuple[Path, Run]]] = defaultdict(list)
        for path in paths:
            for run in self._runs(path):
                if (is_given := run.is_given(path)) or run.walks_to(path):
                    batches[self.command(run, path), is_given].append((path, run))
        touches: dict[Path, _Touches] = defaultdict(dict)
        if not batches:
            return touches
        with self.mirror(paths) as copy:
            prober = Prober(copy, {path for path in paths if path.suffix == ".toml" and copy.place(path).exists()})
            for (command, are_named), batch in batches.items():
                silenced = [path for path, run in batch if self._ignores_sentinel(run, path)]
                codes = prober.touched_by(command, [path for path, _ in batch], silenced, are_named=are_named)
                for path, run in batch:
                    if path in codes:
                        touches[path][run] = codes[path]
        return touches

    def _ignores_sentinel(self, run: Run, path: Path) -> bool:
        """Does a per-file ignore turn it off, other than one for all rules?"""
        config = self._config(run, path)
        ignores = config.per_file_ignores if config and run.job is Job.LINT else ()
        return any(is_prefix(code, SENTINEL) and x.matches(path) for x in ignores for code in x.codes if code != "ALL")

    def _decision(self, path: Path, touches: _Touches) -> Decision:
        if not self._is_adopted(path):
            return Decision(RuffPlan(), (Blocker(Obstacle.NOT_ADOPTED),), (Blocker(Obstacle.NOT_ADOPTED),))
        unlisted = self._unlisted(path)
        commands: dict[Job, tuple[RuffCommand, ...]] = {}
        blockers: dict[Job, tuple[Blocker, ...]] = {}
        for job in Job:
            runs = [run for run, codes in touches.items() if run.job is job and not self._is_mute(run, path, codes)]
            blockers[job] = (unlisted or ()) + (() if runs else self._blockers(job, path))
            commands[job] = () if blockers[job] else tuple(dict.fromkeys(self.command(run, path) for run in runs))
        reported = set().union(*touches.values()) if commands[Job.LINT] else set()
        risks = tuple(each.text for each in self._pipelines.at(path.parent).assumptions if each.is_risky)
        # Whoever lists a file in `migrated` has settled what the readers had to assume.
        certain = {self.command(run, path) for run in touches if run.is_certain or unlisted == ()}
        doubtful = frozenset(commands[Job.LINT] + commands[Job.FORMAT]) - certain
        eager_codes = frozenset(reported).intersection(EAGER_RUFF_CODES)
        plan = RuffPlan(commands[Job.LINT], commands[Job.FORMAT], eager_codes, risks, doubtful)
        return Decision(plan, blockers[Job.LINT], blockers[Job.FORMAT])

    def _given_its_text(self, decision: Decision, path: Path) -> Decision:
        """Not kept, since the text changes with every save."""
        runs = self._pipelines.at(path.parent).runs
        if runs and all(run.skips_blank_files for run in runs) and is_blank(self.files, path):
            return Decision(RuffPlan(), (Blocker(Obstacle.BLANK),), (Blocker(Obstacle.BLANK),))
        # The plan stays, since ruff still reads such a file for syntax errors.
        blocker = file_noqa(self.files, path) if decision.is_possible(Job.LINT) and decision.adopted else None
        return replace(decision, lint_blockers=(*decision.lint_blockers, blocker)) if blocker else decision

    def _is_mute(self, run: Run, path: Path, codes: set[str]) -> bool:
        """Ruff reads the file, but a per-file ignore lists every rule that the project selects."""
        config = self._config(run, path)
        if codes - {SENTINEL} or config is None or run.arguments.has("--select"):
            return False
        return any(blanket_ignores(config, run.job, path))

    def _unlisted(self, path: Path) -> tuple[Blocker, ...] | None:
        """None without a `migrated` setting."""
        table = self.files.own_settings(self.root)
        if not table or not isinstance(patterns := look_up(table.values, ("migrated",)), list):
            return None
        if any(globs.covers(str(each), self.root, path) for each in patterns):
            return ()
        return (Blocker(Obstacle.NOT_LISTED, Entry.in_toml(table.source, (*table.key, "migrated"), "")),)

    def _blockers(self, job: Job, path: Path) -> tuple[Blocker, ...]:
        if run := self._main_run(job, path):
            return run_blockers(run, self.configs, path) or (unexplained(run, path),)
        if origin := next((each.origin for each in self._runs(path)), None):
            return (Blocker(Obstacle.NO_RUN, replace(origin, pattern=job.subcommand)),)
        return (Blocker(Obstacle.NO_RUNS),)

    def _main_run(self, job: Job, path: Path) -> Run | None:
        """Of several, one that uses the config's rules, and the nearest to taking the file."""
        runs = [run for run in self._runs(path) if run.job is job]
        if len(runs) > 1:
            runs.sort(key=lambda run: (run.arguments.has("--select"), len(run_blockers(run, self.configs, path))))
        return runs[0] if runs else None

    def _config(self, run: Run, path: Path) -> RuffConfig | None:
        return self.configs.used_by(run.arguments, run.cwd, path)

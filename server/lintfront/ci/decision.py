"""The one decision of whether CI runs ruff on a path, for lint and for format."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lintfront.ci.blockers import blanket_ignores, hook_blockers, named_file_blockers, walked_file_blockers
from lintfront.ci.plan import EAGER_RUFF_CODES, RuffPlan
from lintfront.ci.precommit import PRE_COMMIT_CONFIG, Hook, ruff_hooks
from lintfront.ci.probe_tree import PROBE, SENTINEL, probe_tree
from lintfront.ci.runs import Pipeline, Run
from lintfront.ci.states import Blocker, Cause, Decision
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import ConfigFiles, Entry, look_up
from lintfront.tools.ruff import Ruff, RuffCommand
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_config import RuffConfig, RuffConfigs
from lintfront.tools.ruff_finder import RuffFinder

_IGNORE_FILES = (".gitignore", ".ignore")


@dataclass(frozen=True, eq=False)
class _Step:
    """A run of ruff in CI: a hook, or plain `ruff check .` and `ruff format .` in a project that has none."""

    arguments: RuffArguments
    cwd: Path
    hook: Hook | None = None

    @property
    def names_files(self) -> bool:
        return self.hook is not None and self.hook.passes_filenames

    def is_given(self, path: Path) -> bool:
        return self.hook is not None and self.names_files and not self.hook.rejections(path)


_Touches = dict[_Step, set[str]]
"""The steps that touch a file, each with the codes that it reported on the file's probe file."""


class Decider:
    """Decides under one version of the configs. It knows nothing of ignored files: don't ask about those."""

    def __init__(self, root: Path, repository_root: Path | None, files: ConfigFiles, finder: RuffFinder) -> None:
        self.root, self.files = root, files
        self.configs = RuffConfigs(files)
        self._repository_root, self._finder = repository_root, finder
        self._decided: dict[Path, Decision] = {}

    def under(self, files: ConfigFiles) -> Decider:
        """The same project with other configs: those of a revision, or the planned ones."""
        return Decider(self.root, self._repository_root, files, self._finder)

    def decide(self, paths: Iterable[Path]) -> dict[Path, Decision]:
        """The paths need not exist. Ask about many at once: it costs one run of ruff for each hook."""
        paths = list(paths)
        if undecided := [path for path in paths if path not in self._decided]:
            touches = self._probe([path for path in undecided if self._is_adopted(path)])
            self._decided.update({path: self._decision(path, touches[path]) for path in undecided})
        return {path: self._decided[path] for path in paths}

    def decide_one(self, path: Path) -> Decision:
        return self.decide([path])[path]

    def as_migrated(self, path: Path, *, ask_eager_codes: bool = True) -> RuffPlan:
        """What ruff would do to the file if nothing held it back. Its eager codes cost a run of ruff."""
        decision = self.decide_one(path)
        plan = replace(decision.plan, format=decision.plan.format or (self.main_command(Job.FORMAT, path),))
        if plan.lint:
            return plan
        command = self._without_blanket_ignores(self.main_command(Job.LINT, path), path)
        codes = {finding.code for finding in command.check(Source(path, PROBE))} if ask_eager_codes else set()
        return replace(plan, lint=(command,), eager_codes=frozenset(codes.intersection(EAGER_RUFF_CODES)))

    def main_command(self, job: Job, path: Path) -> RuffCommand:
        """How CI would most likely do this job on the file."""
        step = self._main_step(job, path)
        return self._command(step or replace(self._steps[0], arguments=RuffArguments(job)), path)

    def pipeline(self, paths: Iterable[Path]) -> Pipeline:
        """The runs that bear on these files, and what had to be assumed."""
        steps = self._steps if any(map(self._is_adopted, paths)) else []
        return Pipeline(
            tuple(
                Run(step.arguments, step.cwd, step.hook.entry.place, step.hook.pin)
                if step.hook
                else Run(step.arguments, step.cwd, None)
                for step in steps
            )
        )

    def ruff_of(self, run: Run) -> Ruff:
        """The ruff that stands in for the run's."""
        return self._finder.find([run.pin] if run.pin else [])

    def configs_affecting(self, paths: Sequence[Path]) -> Iterator[Source]:
        top = self._repository_root or self.root
        parents = {path.parent for path in paths}
        folders = {folder for parent in parents for folder in (parent, *parent.parents) if folder.is_relative_to(top)}
        configs = [*map(self.configs.nearest, folders), *map(self._named_config, self._steps)]
        for config in filter(None, dict.fromkeys(configs)):
            yield from config.chain
        if any(step.arguments.paths for step in self._steps):
            yield from filter(None, (self.files.source(folder / name) for folder in folders for name in _IGNORE_FILES))

    @cached_property
    def hooks(self) -> list[Hook]:
        """Pre-commit reads its config at the top of the repository."""
        folders = filter(None, (self._repository_root, self.root))
        source = next(filter(None, (self.files.source(folder / PRE_COMMIT_CONFIG) for folder in folders)), None)
        return ruff_hooks(source) if source else []

    @cached_property
    def _steps(self) -> list[_Step]:
        steps = []
        for hook in self.hooks:
            paths = hook.arguments.paths or (() if hook.passes_filenames else (".",))
            steps.append(_Step(replace(hook.arguments, paths=paths), hook.entry.source.path.parent, hook))
        return steps or [_Step(RuffArguments(job, paths=(".",)), self.root) for job in Job]

    def _is_adopted(self, path: Path) -> bool:
        return bool(self.hooks or self.configs.nearest(path.parent))

    def _probe(self, paths: Sequence[Path]) -> dict[Path, _Touches]:
        batches: dict[tuple[_Step, RuffCommand], list[Path]] = defaultdict(list)
        for step in self._steps if paths else ():
            for path in paths:
                if step.arguments.paths or step.is_given(path):
                    batches[step, self._command(step, path)].append(path)
        touches: dict[Path, _Touches] = defaultdict(dict)
        if not batches:
            return touches
        with probe_tree() as tree:
            tree.add_configs(dict.fromkeys(self.configs_affecting(paths)))
            if self._repository_root:
                tree.add_repository(self._repository_root)
            for (step, command), batch in batches.items():
                named = [path for path in batch if step.is_given(path)]
                for path, codes in tree.touched_by(command, batch, named=named).items():
                    touches[path][step] = codes
        return touches

    def _decision(self, path: Path, touches: _Touches) -> Decision:
        if not self._is_adopted(path):
            return Decision(RuffPlan(), (Blocker(Cause.NOT_ADOPTED),), (Blocker(Cause.NOT_ADOPTED),))
        unlisted = tuple(self._unlisted(path))
        commands: dict[Job, tuple[RuffCommand, ...]] = {}
        blockers: dict[Job, tuple[Blocker, ...]] = {}
        for job in Job:
            steps = [step for step in touches if step.arguments.job is job and not self._is_mute(step, path, touches)]
            blockers[job] = unlisted + (() if steps else self._blockers(job, path))
            commands[job] = () if blockers[job] else tuple(dict.fromkeys(self._command(step, path) for step in steps))
        reported = set().union(*touches.values()) if commands[Job.LINT] else set()
        plan = RuffPlan(commands[Job.LINT], commands[Job.FORMAT], frozenset(reported.intersection(EAGER_RUFF_CODES)))
        return Decision(plan, blockers[Job.LINT], blockers[Job.FORMAT])

    def _is_mute(self, step: _Step, path: Path, touches: _Touches) -> bool:
        """Ruff reads the file, but a per-file ignore lists every rule that the project selects."""
        config = self._config(step, path)
        if touches[step] != {SENTINEL} or config is None or step.arguments.has("--select"):
            return False
        return any(blanket_ignores(config, step.arguments.job, path))

    def _unlisted(self, path: Path) -> Iterator[Blocker]:
        table = self.files.own_settings(self.root)
        patterns = table and look_up(table.values, ("migrated",))
        if (
            table
            and isinstance(patterns, list)
            and not any(globs.covers(str(each), self.root, path) for each in patterns)
        ):
            yield Blocker(Cause.NOT_LISTED, Entry.in_toml(table.source, (*table.key, "migrated"), ""))

    def _blockers(self, job: Job, path: Path) -> tuple[Blocker, ...]:
        step = self._main_step(job, path)
        if step is None:
            return (Blocker(Cause.NO_HOOK, replace(self.hooks[0].entry, pattern=job.subcommand)),)
        unexplained = Blocker(Cause.HOOK_ARGUMENTS, step.hook.entry) if step.hook else Blocker(Cause.NOT_WALKED)
        return self._named_blockers(step, path) or (unexplained,)

    def _named_blockers(self, step: _Step, path: Path) -> tuple[Blocker, ...]:
        found = list(hook_blockers(step.hook, path)) if step.hook else []
        if config := self._config(step, path):
            if step.names_files:
                found += named_file_blockers(config, step.arguments, path)
            else:
                found += walked_file_blockers(
                    self.configs, self._named_config(step), step.arguments.job, step.cwd, path
                )
        return tuple(dict.fromkeys(found))

    def _main_step(self, job: Job, path: Path) -> _Step | None:
        """Of several, one that uses the config's rules, and the nearest to taking the file."""
        steps = [step for step in self._steps if step.arguments.job is job]
        if len(steps) > 1:
            steps.sort(key=lambda step: (step.arguments.has("--select"), len(self._named_blockers(step, path))))
        return steps[0] if steps else None

    def _named_config(self, step: _Step) -> RuffConfig | None:
        name = step.arguments.config_file
        return self.configs.named(Path(name), step.cwd) if name else None

    def _config(self, step: _Step, path: Path) -> RuffConfig | None:
        if step.arguments.has("--isolated"):
            return None
        return self._named_config(step) or self.configs.nearest(path.parent)

    def _command(self, step: _Step, path: Path) -> RuffCommand:
        config = self._config(step, path)
        pins = [step.hook.pin] if step.hook and step.hook.pin else []
        if config and config.required_version:
            pins.insert(0, config.required_version)
        return RuffCommand(self._finder.find(pins), step.arguments, step.cwd)

    def _without_blanket_ignores(self, command: RuffCommand, path: Path) -> RuffCommand:
        """`--no-force-exclude` gets past the excludes, but per-file ignores have to be overridden."""
        config = self._config(_Step(command.arguments, command.cwd), path)
        if config is None or not any(blanket_ignores(config, Job.LINT, path)):
            return command
        kept = [each for each in config.per_file_ignores if each not in config.blanket_ignores and each.matches(path)]
        codes = [code for each in kept for code in each.codes]
        return command.adding("--config", f'lint.per-file-ignores = {{"*" = {json.dumps(codes)}}}')

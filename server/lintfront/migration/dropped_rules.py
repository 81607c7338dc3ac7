"""The rules that a change turns off without an ignore: by a narrower `select`, a nested config or CI's arguments."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.plan import RuffPlan
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.migration.codebase import Codebase
from lintfront.migration.history import Evolution, History
from lintfront.migration.ignores.declared import config_ignores_of, config_of, lint_keys
from lintfront.migration.ruff_settings import enabled_rules
from lintfront.text import Source
from lintfront.tools.config_files import Entry, look_up
from lintfront.tools.ruff import to_finding
from lintfront.tools.ruff_arguments import Job

_Setup = tuple[tuple[tuple[str, ...], ...], tuple[Source, ...]]
"""The arguments of each command, and the chain of configs."""


def dropped_rules(
    codebase: Codebase, history: History, files: Sequence[Evolution]
) -> dict[Entry, list[tuple[Source, Finding]]]:
    """What they would find, by the line that is to blame."""
    groups: dict[tuple[_Setup, _Setup], list[Evolution]] = defaultdict(list)
    for file in files:
        if file.origin and file.then and file.then.plan.lint and file.now.plan.lint:
            then, now = _setup(history.earlier, file.origin), _setup(history.today, file.path)
            if then != now:
                groups[then, now].append(file)
    hidden: dict[Entry, list[tuple[Source, Finding]]] = {}
    for (then, now), group in groups.items():
        with suppress(LintfrontError):  # A config that ruff refused then checked nothing.
            if found := list(_hidden(codebase, history, group)):
                hidden.setdefault(_blamed(history.today, group[0].path, then, now), []).extend(found)
    return hidden


def _setup(decider: Decider, path: Path) -> _Setup:
    config, commands = config_of(decider, path), decider.decide_one(path).plan.lint
    return tuple(tuple(command.arguments.words) for command in commands), config.chain if config else ()


def _hidden(codebase: Codebase, history: History, group: Sequence[Evolution]) -> Iterator[tuple[Source, Finding]]:
    sample, commands = group[0], group[0].now.plan.lint
    assert sample.origin and sample.then
    # Today's ruff reads both, so that a new version's defaults aren't held against the change.
    old = RuffPlan(tuple(replace(command, ruff=commands[0].ruff) for command in sample.then.plan.lint))
    with history.earlier.mirror([sample.origin], codebase.all_files) as copy:
        copy.write([Source(sample.origin, "")])
        before = {code for command in old.run_in(copy).lint for code in enabled_rules(command, sample.origin)}
    dropped = before.difference(*(enabled_rules(command, sample.path) for command in commands))
    outputs = commands[0].selecting(sorted(before)).check_files([file.path for file in group]) if dropped else {}
    for file in group:
        output = outputs.get(file.path)
        if isinstance(output, list) and (output := [each for each in output if each["code"] in dropped]):
            assert file.origin
            source = Source.read(file.path)
            # A new ignore is reported in its own place.
            ignores = config_ignores_of(history.earlier, file.origin) + config_ignores_of(history.today, file.path)
            findings = (to_finding(source, each) for each in output)
            yield from ((source, each) for each in findings if not any(ignore.hides(each) for ignore in ignores))


def _blamed(decider: Decider, path: Path, then: _Setup, now: _Setup) -> Entry:
    runs = [run for run in decider.pipeline([path]).runs if run.job is Job.LINT]
    runs.sort(key=lambda run: tuple(run.arguments.words) in then[0])
    if then[0] != now[0] and runs and runs[0].origin:
        return runs[0].origin
    config = next((source for source in now[1] if source not in then[1]), None) or Source.read(path)
    for key in (key for name in ("select", "extend-select") for key in lint_keys(config, name) if config in now[1]):
        if look_up(decider.files.toml(config), key) is not None:
            return Entry.in_toml(config, key, "")
    return Entry(config, (), "", partial(config.line_span, 0))

"""Names the config entries behind ruff's answer. Ruff says that it skips a file, but never why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from lintfront.ci.lists.patterns import Patterns, Uncertain
from lintfront.ci.precommit import Hook
from lintfront.ci.states import Blocker, Cause
from lintfront.tools import globs
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job, RuffArguments
from lintfront.tools.ruff_config import RuffConfig, RuffConfigs

_FILTER_CAUSES = {"exclude": Cause.HOOK_EXCLUDE, "files": Cause.HOOK_FILES, "id": Cause.HOOK_ARGUMENTS}


def hook_blockers(hook: Hook, path: Path) -> Iterator[Blocker]:
    for entry in hook.rejections(path) if hook.passes_filenames else ():
        cause = _FILTER_CAUSES[str(entry.key[-1])]
        for part in _matching_alternatives(entry, path) if cause is Cause.HOOK_EXCLUDE else [entry]:
            yield Blocker(cause, part)


def named_file_blockers(config: RuffConfig, arguments: RuffArguments, path: Path) -> Iterator[Blocker]:
    """For a file that is named on ruff's command line."""
    forced = arguments.has("--force-exclude") or (config.forces_exclude and not arguments.has("--no-force-exclude"))
    if forced:
        for step in globs.steps(config.base or config.path.parent, path):
            yield from _excludes(config, step)
        yield from _job_excludes(config, arguments.job, path)
    yield from blanket_ignores(config, arguments.job, path)


def walked_file_blockers(
    configs: RuffConfigs, named: RuffConfig | None, job: Job, cwd: Path, path: Path
) -> Iterator[Blocker]:
    """For a file that ruff would find by walking down from `cwd`, asking each folder's config about its children."""
    for step in globs.steps(cwd, path):
        if outer := named or configs.nearest(step.parent):
            yield from _excludes(outer, step)
    if config := named or configs.nearest(path.parent):
        if config.includes and not any(glob.matches(path) for glob in config.includes):
            yield Blocker(Cause.RUFF_INCLUDE, config.includes[0].entry)
        yield from _job_excludes(config, job, path)
        yield from blanket_ignores(config, job, path)


def blanket_ignores(config: RuffConfig, job: Job, path: Path) -> Iterator[Blocker]:
    for ignore in config.blanket_ignores if job is Job.LINT else ():
        if ignore.matches(path):
            yield Blocker(Cause.PER_FILE_IGNORES, ignore.entry)


def _matching_alternatives(entry: Entry, path: Path) -> list[Entry]:
    """Teams write such an expression as a list, so each alternative is an entry and a batch of its own."""
    listed = _alternatives(entry)
    with suppress(Uncertain, re.error):
        matching = [pattern for pattern in listed.patterns if listed.matches(pattern, path)]
        if matching and len(listed.patterns) > 1:
            return [replace(entry, pattern=pattern, locate=partial(listed.span_of, pattern)) for pattern in matching]
    return [entry]


@lru_cache(maxsize=32)
def _alternatives(entry: Entry) -> Patterns:
    from lintfront.ci.lists.regex import Alternatives  # Start-up time counts.

    return Alternatives(entry.source, entry.key, files=())


def _excludes(config: RuffConfig, step: Path) -> Iterator[Blocker]:
    return (Blocker(Cause.RUFF_EXCLUDE, glob.entry) for glob in config.excluding(step))


def _job_excludes(config: RuffConfig, job: Job, path: Path) -> Iterator[Blocker]:
    return (Blocker(Cause.RUFF_EXCLUDE, glob.entry) for glob in config.job_excludes[job] if glob.matches(path))

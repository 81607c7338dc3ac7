"""Names the config entries behind ruff's answer. Ruff says that it skips a file, but never why."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from lintfront.ci.precommit import ruff_filters
from lintfront.ci.runs import Run
from lintfront.ci.states import Blocker, Obstacle
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import Patterns
from lintfront.errors import LintfrontError
from lintfront.semantics.source.directives import file_directives
from lintfront.text import Source, Span
from lintfront.tools import globs
from lintfront.tools.config_files import ConfigFiles, Entry
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import RuffConfig, RuffConfigs

_PLAIN_SUFFIXES = (".py", ".pyi")


def run_blockers(run: Run, configs: RuffConfigs, path: Path) -> tuple[Blocker, ...]:
    is_walked = run.walks_to(path) and not run.is_given(path)
    found = [] if is_walked else list(_choice_blockers(run, path))
    if config := configs.used_by(run.arguments, run.cwd, path):
        found += _config_blockers(run, configs, config, path, is_named=run.names_files and not is_walked)
        found += blanket_ignores(config, run.job, path)
    if any(_is_about_its_kind(blocker, config, path) for blocker in found):
        return (Blocker(Obstacle.OTHER_KIND),)
    return tuple(dict.fromkeys(found))


def unexplained(run: Run, path: Path) -> Blocker:
    """For a file that ruff passed over, though no entry of a config matches it."""
    if path.suffix not in _PLAIN_SUFFIXES:
        return Blocker(Obstacle.OTHER_KIND)
    has_own_excludes = run.names_files or run.arguments.has("--exclude") or run.arguments.has("--extend-exclude")
    return Blocker(Obstacle.RUN_PATHS, run.origin) if has_own_excludes else Blocker(Obstacle.NOT_WALKED)


def is_blank(files: ConfigFiles, path: Path) -> bool:
    with suppress(LintfrontError):
        return (source := files.read_uncached(path)) is not None and not source.text.strip("\n")
    return False


def file_noqa(files: ConfigFiles, path: Path) -> Blocker | None:
    """A `# ruff: noqa` or `# flake8: noqa` without codes, on a line of its own."""
    with suppress(LintfrontError):
        source = files.read_uncached(path) if files.mentions(path, "ruff") or files.mentions(path, "flake8") else None
        if source and (span := _blanket_noqa(source)):
            return Blocker(Obstacle.FILE_NOQA, Entry(source, ("noqa",), source[span], lambda: span))
    return None


@lru_cache(maxsize=8)  # Each keystroke asks about the saved text several times.
def _blanket_noqa(source: Source) -> Span | None:
    return next((each.span for each in file_directives(source) if each.silences_file), None)


def _choice_blockers(run: Run, path: Path) -> Iterator[Blocker]:
    """What keeps the file off ruff's command line."""
    if not run.names_files:
        yield Blocker(Obstacle.RUN_PATHS, run.origin)
        return
    for rejecting in (each for each in run.filters if each.rejects(path)):
        is_list = rejecting.obstacle is Obstacle.HOOK_EXCLUDE and rejecting.base == rejecting.entry.source.path.parent
        for part in _matching_alternatives(rejecting.entry, path) if is_list else [rejecting.entry]:
            yield Blocker(rejecting.obstacle, part)


def _is_about_its_kind(blocker: Blocker, config: RuffConfig | None, path: Path) -> bool:
    """A notebook that a hook's types leave out, say, is no work that waits."""
    if path.suffix in _PLAIN_SUFFIXES:
        return False
    if blocker.obstacle is Obstacle.RUFF_INCLUDE and config:
        return not any(glob.entry.pattern.endswith((path.suffix or "*", "*")) for glob in config.includes or ())
    return blocker.obstacle is Obstacle.HOOK_ARGUMENTS


def _config_blockers(
    run: Run, configs: RuffConfigs, config: RuffConfig, path: Path, *, is_named: bool
) -> Iterator[Blocker]:
    """Ruff walks down to a file, asking each folder's config about its children, unless the file is named."""
    arguments = run.arguments
    starts = (Path(os.path.normpath(run.cwd / name)) for name in arguments.paths)
    start = next((each for each in starts if path.is_relative_to(each)), run.cwd)
    is_named = is_named or start == path
    is_forced = arguments.has("--force-exclude") or (config.forces_exclude and not arguments.has("--no-force-exclude"))
    if is_named and not is_forced:
        return
    for step in globs.steps((config.base or config.path.parent) if is_named else start, path):
        if outer := config if is_named or arguments.config_file else configs.nearest(step.parent):
            yield from (Blocker(Obstacle.RUFF_EXCLUDE, glob.entry) for glob in outer.excluding(step))
    if not is_named and config.includes and not any(glob.matches(path) for glob in config.includes):
        yield Blocker(Obstacle.RUFF_INCLUDE, config.includes[0].entry)
    yield from (
        Blocker(Obstacle.RUFF_EXCLUDE, each.entry) for each in config.job_excludes[run.job] if each.matches(path)
    )


def blanket_ignores(config: RuffConfig, job: Job, path: Path) -> Iterator[Blocker]:
    for ignore in config.blanket_ignores if job is Job.LINT else ():
        if ignore.matches(path):
            yield Blocker(Obstacle.PER_FILE_IGNORES, ignore.entry)


def _matching_alternatives(entry: Entry, path: Path) -> list[Entry]:
    """Teams write such an expression as a list, so each alternative is an entry and a batch of its own."""
    listed = _alternatives(entry)
    with suppress(Uncertain):
        matching = listed.patterns_matching(path)
        if matching and len(listed.patterns) > 1:
            return [replace(entry, pattern=pattern, locate=partial(listed.span_of, pattern)) for pattern in matching]
    return [entry]


@lru_cache(maxsize=32)
def _alternatives(entry: Entry) -> Patterns:
    from lintfront.config_editing.regex import Alternatives  # Start-up time counts.

    return Alternatives(entry.source, entry.key, entry.source.path.parent, (), ruff_filters)

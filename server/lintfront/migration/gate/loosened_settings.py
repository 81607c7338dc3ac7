"""LF305 for settings. Today's code is checked by the earlier settings too, and the two results are compared.

So no list of settings is needed: whichever one hides a finding, the finding shows under the earlier ones.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.precommit import HOOK_CONFIGS, HookConfig
from lintfront.ci.readers.commands import Enforcement
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Severity
from lintfront.linting.linter import Linter
from lintfront.linting.ruff_results import RuffResults
from lintfront.migration.gate import formatting
from lintfront.migration.gate.history import FileHistory, History, lint_commands, ruff_tables
from lintfront.migration.gate.rules import IGNORED_AGAIN, Located
from lintfront.migration.ignores.declared import config_ignores_of
from lintfront.text import Source, Span
from lintfront.tools.config_files import Entry, Key, look_up
from lintfront.tools.ruff import SYNTAX_ERROR, RuffCommand
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import table_key

OwnRules = Callable[[Path], Linter | None]
"""Checks any text as one version of the settings has a file at this path checked. None if they exclude it."""
Hidden = tuple[Entry, Located]
"""A finding, with the setting that hides it."""
_Commands = tuple[RuffCommand, ...]


def unenforced_jobs(history: History, paths: Sequence[Path]) -> Iterator[Located]:
    """The files of a job that can no longer fail CI still count as migrated, so LF302 doesn't report them."""
    then = history.earlier.pipeline(paths).runs if paths else ()
    for job, origin in {run.job: run.origin for run in reversed(then) if run.origin}.items():
        now = [run for run in history.today.pipeline(paths).runs if run.job is job]
        if now and _strictness(history.today, paths, job) < _strictness(history.earlier, paths, job):
            source = history.today.files.source(origin.source.path) or origin.source.with_text("")
            span = next((run.origin.locate() for run in now if run.origin and run.origin.source == source), Span(0, 0))
            message = f"`ruff {job.subcommand}` was enforced at {history.revision.name}, but isn't seen to be now"
            yield source, IGNORED_AGAIN.finding(message, span)


def hidden_from_ruff(history: History, files: Sequence[FileHistory]) -> Iterator[Hidden]:
    """By its configs or by CI's command line. A file that trades its exclusion for an ignore has gained ground."""
    groups: dict[tuple[_Commands, _Commands], list[FileHistory]] = defaultdict(list)
    earlier = history.earlier.decide(file.old_path for file in files)
    for file in files:
        then = earlier[file.old_path]
        # In a file that stays pending, only a new finding could have failed the gate.
        is_gated = file.origin and file.now.lint_blockers and file.is_changed
        if then.adopted and (is_gated or not then.lint_blockers):
            new = lint_commands(history.today, file.path)
            # Today's ruff reads both, so that a new version's defaults aren't held against the change.
            old = tuple(replace(each, ruff=new[0].ruff) for each in lint_commands(history.earlier, file.old_path))
            is_reconfigured = ruff_tables(history.earlier, file.old_path) != ruff_tables(history.today, file.path)
            if old != new or is_reconfigured or file.old_path != file.path:
                groups[old, new].append(file)
    for (old, new), group in groups.items():
        with suppress(LintfrontError):  # A config that ruff refused then checked nothing.
            yield from _lost(history, history.readable(group), old, new)


def hidden_from_formatter(history: History, files: Sequence[FileHistory]) -> list[Hidden]:
    """Changed code that only the earlier formatter rejects. None, if today's rejects some of the old code in turn."""
    changed = [file for file in files if file.is_changed and file.now.plan.format]
    earlier, hidden = history.earlier.decide(file.old_path for file in changed), []
    check = partial(formatting.check, root=history.today.root)
    if changed := [file for file in changed if formatting.has_new_formatter(history, file)]:
        with suppress(LintfrontError), history.earlier.mirror([file.old_path for file in changed]) as mirror:
            for source, file in history.readable(changed).items():
                new, text = file.now.plan.format, history.source(file)
                old = [mirror.running(replace(each, ruff=new[0].ruff)) for each in earlier[file.old_path].plan.format]
                if check(text, new) and not check(replace(text, path=file.old_path), old):
                    return []
                if (finding := check(replace(source, path=file.old_path), old)) and not check(source, new):
                    hidden.append((_blamed(history, file, source, Job.FORMAT), (source, finding)))
    return hidden


def hidden_from_us(history: History, then: OwnRules, now: OwnRules, paths: Sequence[Path]) -> Iterator[Hidden]:
    """By our own settings, or by ruff's per-file ignores of the equivalent rules."""
    for path in paths:
        old, new = then(history.changes.origin(path) or path), now(path)
        if old is None or (new and not _may_find_more(old, new, path)):
            continue
        with suppress(LintfrontError):  # A file that can't be checked has no findings to hide.
            source = Source.read(path)
            if found := failing(old.own(source).findings):
                shown = failing(new.own(source).findings) if new else {}
                lost = (each for key, each in found.items() if key not in shown)
                yield from ((_our_changed_setting(history, source), (source, each)) for each in lost)


def failing(findings: Iterable[Finding]) -> dict[object, Finding]:
    """By what two checks of one text can share. Hints fail nothing, so none of them can be hidden."""
    return {(each.code, each.span): each for each in findings if each.severity is not Severity.HINT}


def _strictness(decider: Decider, paths: Sequence[Path], job: Job) -> tuple[bool, ...]:
    """Whether it can fail, whether anything names it, whether CI is seen to run it, and whether it fails on all."""
    pipeline, folders = decider.pipeline(paths), {path.parent: path for path in paths if job is Job.LINT}
    config = [table for path in folders.values() for table in ruff_tables(decider, path).values()]
    fixes, only_fixes = (any(look_up(table, (key,)) for table in config) for key in ("fix", "fix-only"))
    is_seen = not any(each.text.startswith("CI isn't seen") for each in pipeline.assumptions)
    runs = [run for run in pipeline.runs if run.job is job and not run.is_advisory and not only_fixes]
    runs = [run for run in runs if is_seen or not (run.origin and _is_manual_hook(run.origin))]
    is_strict = any(not (run.mends or (fixes and not run.filters)) for run in runs) or _fails_on_changes(decider)
    return bool(runs), any(run.origin for run in runs), bool(runs) and is_seen, is_strict


def _is_manual_hook(origin: Entry) -> bool:
    """Where no CI is seen, every hook is assumed to run, also one that no commit or push starts."""
    hooks = HookConfig(origin.source).hooks() if origin.source.path.name in HOOK_CONFIGS else ()
    return any(each.entry.line == origin.line and not any(map(each.runs_at, ("commit", "push"))) for each in hooks)


def _fails_on_changes(decider: Decider) -> bool:
    enforced = (each.words for each in decider.invocations() if each.enforcement is Enforcement.ENFORCED)
    return any(words[:2] in (("git", "diff"), ("git", "diff-index"), ("git", "status")) for words in enforced)


def _may_find_more(old: Linter, new: Linter, path: Path) -> bool:
    before, after = (each.selection.codes - each.selection.hints for each in (old, new))
    is_ignored = not set(new.ignored_by_ruff(path)) <= set(old.ignored_by_ruff(path))
    return bool(before - after) or is_ignored or old.analysis is not new.analysis


def _lost(history: History, files: Mapping[Source, FileHistory], old: _Commands, new: _Commands) -> Iterator[Hidden]:
    moved, lost, swapped = [replace(source, path=file.old_path) for source, file in files.items()], {}, set()
    with history.earlier.mirror([source.path for source in moved], history.codebase.all_files) as mirror:
        mirror.write(moved)
        old = tuple(map(mirror.running, old))
        before, after = _report(old, moved), _report(new, files)
        for source, file in files.items():
            gone = (each for key, each in before[file.old_path].items() if key not in after[file.path])
            # Syntax that a newer Python allows is no finding.
            lost[source] = [each for each in gone if each.code != SYNTAX_ERROR]
            if lost[source] and file.origin and file.is_changed:
                # A setting that rejects the old code as well has swapped one style for another, as for imports.
                text = history.source(file)
                accepted = {each.code for command in old for each in command.check(replace(text, path=file.origin))}
                rejected = {each.code for command in new for each in command.check(text)} - accepted
                swapped |= rejected & {each.code for each in lost[source]}
    for source, file in files.items():
        for finding in lost[source]:
            ignore = next((each for each in config_ignores_of(history.today, file.path) if each.hides(finding)), None)
            if ignore or finding.code not in swapped:
                yield ignore.entry if ignore else _blamed(history, file, source, Job.LINT), (source, finding)


def _report(commands: _Commands, sources: Iterable[Source]) -> dict[Path, dict[object, Finding]]:
    """Each finding by its rule and its line. Its column and its message may depend on a limit."""
    results = RuffResults().check_saved(dict.fromkeys(sources, commands)).items()
    return {text.path: {(x.code, text.row(x.span.start)): x for x in checked.findings} for text, checked in results}


def _blamed(history: History, file: FileHistory, source: Source, job: Job) -> Entry:
    old = {run.arguments for run in history.earlier.pipeline([file.old_path]).runs}
    runs = (run for run in history.today.pipeline([file.path]).runs if run.job is job)
    origin = next((run.origin for run in runs if run.arguments not in old), None)
    return origin or _ruffs_changed_setting(history, file.old_path, source)


def _ruffs_changed_setting(history: History, old_path: Path, source: Source) -> Entry:
    """The file itself is to blame if it has moved under another config, or its own has gone."""
    then = ruff_tables(history.earlier, old_path)
    for path, table in ruff_tables(history.today, source.path).items():
        if table != then.get(path) and path in history.changes.origins:
            return _changed_key(history.today.files.source(path) or source, table_key(path), then.get(path), table)
    return Entry(source, (), "", partial(Span, 0, 0))


def _our_changed_setting(history: History, source: Source) -> Entry:
    then, now = (each.files.own_settings(each.root) for each in (history.earlier, history.today))
    if now and now.values != (then and then.values):
        return _changed_key(now.source, now.key, then and then.values, now.values)
    return _ruffs_changed_setting(history, source.path, source)


def _changed_key(config: Source, key: Key, old: object, new: object) -> Entry:
    """The last that differs, or else the table that has lost one."""
    while isinstance(new, Mapping):
        before = old if isinstance(old, Mapping) else {}
        if (name := next((each for each in reversed([*new]) if new[each] != before.get(each)), None)) is None:
            break
        key, old, new = (*key, name), before.get(name), new[name]
    return Entry.in_toml(config, key[:-1], str(key[-1])) if key else Entry(config, (), "", partial(Span, 0, 0))

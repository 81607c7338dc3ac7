"""Migrating rule by rule: lifting the ignores of some rules, and fixing what they hid."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import EAGER_RUFF_CODES
from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.toml import with_value
from lintfront.errors import LintfrontError
from lintfront.grouping import grouped
from lintfront.migration.batch.plan import Plan, under_edited_configs
from lintfront.migration.batch.rewriting import Options, rewrite_files, unreadable
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.ignores.declared import (
    IGNORE_TABLES,
    Ignore,
    config_ignores_of,
    configs_without_ignores,
    header_ignores,
    lint_keys,
    selects,
    without_ignores,
)
from lintfront.migration.ignores.hidden_findings import findings_in, hidden_findings, naming_loggers, unseen_loggers
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import Key
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import RuffConfig

_LOGGING_RULES = ("G", "LOG", "PLE12", "TRY4", "BLE", "RUF065")
"""The rules that report more, or less, once ruff knows a logger. Looking for loggers is slow, so only these ask."""


def plan_rules(codebase: Codebase, selectors: Sequence[str], paths: Sequence[Path], options: Options) -> Plan:
    """The config's ignores are lifted for a pending file too, but the file itself stays as it is."""
    rules, edits = _Rules(codebase, selectors, paths), ConfigEdits(codebase.decider)
    lifted, linted = _lift_from_configs(codebase, edits, rules, set(paths)), codebase.decider.linted(paths)
    sources = list(codebase.readable(linted))
    for source in sources:
        if asked := [each for each in header_ignores(source) if rules.asks_for(each.selector)]:
            edits.headers[source.path] = without_ignores(asked, source)
    newly_seen = _name_loggers(codebase, edits, rules, linted)
    with edits.decider.mirror(linted, codebase.all_files) as copy:
        copy.write(sources)
        found = {source.path: own for source, own in findings_in(copy, edits.decider, sources).items()}
    # Also where an earlier run has lifted the rules and left findings, with the advice to add `--add-noqa`.
    reporting = {path for path, own in found.items() if any(rules.asks_for(each.code) for each in own)}
    touched = sorted(reporting.union(edits.headers, newly_seen, lifted.intersection(linted).difference(found)))
    if not (lifted or touched or edits.manual):
        edits.notes.append(f"No ignore or header hides {', '.join(selectors)} there.")
    if pending := sorted(lifted.difference(linted)):
        edits.notes.append(f"Nothing was fixed in files that are pending: {codebase.names(pending)}.")

    # Our own rules have no part in this, unless one stands in for a rule that is lifted.
    eager = {code for code in EAGER_RUFF_CODES if newly_seen or rules.asks_for(code)}
    linter = replace(codebase.linter, selection=replace(codebase.linter.selection, codes=frozenset()))
    decisions = edits.decider.decide(touched)
    plans = {path: replace(each.plan, eager_codes=each.plan.eager_codes & eager) for path, each in decisions.items()}
    with under_edited_configs(codebase, edits, plans) as redirected:
        faults = unreadable(codebase, redirected)
        edits.notes += [f"{fault}. Nothing was fixed in it." for fault in faults.values()]
        sound = {edits.headers.get(x) or codebase.read(x): plan for x, plan in redirected.items() if x not in faults}
        files = rewrite_files(replace(codebase, linter=linter), sound, options)
    return Plan(codebase, edits, sorted(lifted.intersection(linted).union(touched)), files.values())


def _name_loggers(codebase: Codebase, edits: ConfigEdits, rules: _Rules, paths: Sequence[Path]) -> set[Path]:
    """If the rules miss calls on imported loggers there. Returns all the files in which ruff then sees more."""
    if not any(selects(one, each) or selects(each, one) for each in rules.asked for one in _LOGGING_RULES):
        return set()
    names = set().union(*unseen_loggers(codebase, paths).values())
    # The setting can't be narrowed to a path or a rule.
    everywhere = unseen_loggers(codebase, codebase.decider.linted(codebase.files) if names else ())
    loggers = {path: own & names for path, own in everywhere.items() if own & names}
    hidden = hidden_findings(codebase, loggers, loggers).items()
    gained = grouped((source.path, each.finding.code) for source, own in hidden for each in own if each.is_unseen)
    if not any(rules.asks_for(code) for path in paths for code in gained.get(path, ())):
        return set()
    for config in naming_loggers(codebase, loggers, edits.configs).values():
        edits.record(config)
    edits.changes_rules = True
    edits.notes.append(f"`logger-objects` now names {', '.join(sorted(names))}, for every logging rule and file.")
    return set(gained)


class _Rules:
    """Which rules the configs of some files select, and which of those are asked for."""

    def __init__(self, codebase: Codebase, selectors: Sequence[str], paths: Sequence[Path]) -> None:
        decider = codebase.decider
        samples = [files[-1] for files in decider.by_lint_config(paths).values()]
        if not samples:
            raise LintfrontError("the project has no ruff config. `lintfront init` writes one.")
        self._enabled: set[str] = set()
        self._selected: dict[str, str] = {}
        """Each code and name, with the ignores left aside."""
        with decider.mirror(samples, codebase.all_files) as copy:
            copy.write_configs(configs_without_ignores(decider, samples, project_wide=True).values())
            for path in samples:
                command = decider.main_command(Job.LINT, path)
                copy.write([codebase.read(path)])
                self._enabled.update(command.enabled_rules(path))
                self._selected |= copy.running(command).enabled_rules(path)
        self.asked = {each for selector in selectors for each in self._known_as(selector)}

    def asks_for(self, code: str) -> bool:
        return any(selects(selector, code) for selector in self.asked)

    def divide(self, ignore: Ignore) -> tuple[list[str], list[str]]:
        """Its selector, into those that are lifted and those that stay."""
        if self.asks_for(ignore.selector):
            return [ignore.selector], []
        hidden = self._selected.keys() if ignore.files else self._selected.keys() - self._enabled
        codes = {code for code in hidden if selects(ignore.selector, code)}
        lifted = set(filter(self.asks_for, codes))
        return _prefixes(lifted, self._selected), _prefixes(codes - lifted, self._selected)

    def _known_as(self, selector: str) -> list[str]:
        """A rule that is asked for by its name or its code is then known by both."""
        found = {code: name for code, name in self._selected.items() if selector == name or selects(selector, code)}
        if not found:
            raise LintfrontError(f"ruff's config selects no rule {selector}, so there is nothing to lift")
        return [selector, *found.values(), *(code for code, name in found.items() if name == selector)]


def _lift_from_configs(codebase: Codebase, edits: ConfigEdits, rules: _Rules, paths: set[Path]) -> set[Path]:
    """Returns the paths for which an ignore was lifted."""
    reach = grouped((x, path) for path in codebase.python_sources for x in config_ignores_of(codebase.decider, path))
    lifted: set[Path] = set()
    for ignore in sorted(reach, key=lambda each: str(each.entry)):
        files, (codes, staying) = paths.intersection(reach[ignore]), rules.divide(ignore)
        if not files or not codes:
            continue
        try:
            config = _narrowed(codebase, edits.current(ignore.source), ignore, codes, reach[ignore], files)
            edits.record(ignore.replaced_in(config, staying))
            edits.changes_rules = True
            lifted |= files
        except Uncertain:
            place, names = ignore.entry.place.describe(codebase.root), codebase.names(sorted(files))
            edits.manual.append(f"In {place}, stop ignoring {', '.join(codes)} for {names}.")
    return lifted


def _narrowed(
    codebase: Codebase, config: Source, ignore: Ignore, codes: Sequence[str], reach: Iterable[Path], lifted: set[Path]
) -> Source:
    """With per-file ignores of the codes for the ignore's `reach`, less the `lifted` files. They follow the ignore."""
    if not config.path.is_relative_to(codebase.decider.top):
        raise Uncertain  # Other projects may share it.
    if not (rest := _ever_linted(codebase, set(reach) - lifted)):
        return config
    by_config = codebase.decider.by_lint_config(codebase.python_sources)
    users = {each: files for each, files in by_config.items() if ignore.source in each.chain}
    files, key = _ever_linted(codebase, set().union(*users.values())) | lifted, _table_for(ignore, users)
    base = ignore.files.base if ignore.files else next(iter(users)).base or config.path.parent
    table = GlobList(config, key, base)
    for patterns in _spellings(table, ignore.files.entry.pattern if ignore.files else "*", rest, lifted, files):
        # If only submodules and the like are left, the rule is on for tomorrow's folders too.
        is_allowed = not (patterns[0].startswith("!") and rest.isdisjoint(codebase.files))
        if is_allowed and set().union(*(table.matching(pattern, files) for pattern in patterns)) == rest:
            break
    else:
        raise Uncertain
    for pattern in reversed(patterns):
        if pattern in table.patterns:
            listed = GlobList(config, (*key, pattern), base)
            config = listed.adding([code for code in codes if code not in listed.patterns]).source
        else:
            config = with_value(config, (*key, pattern), list(codes), after=ignore.entry.key)
    return config


def _ever_linted(codebase: Codebase, paths: set[Path]) -> set[Path]:
    """A file that both we and ruff leave out needs no key."""
    return paths.intersection(codebase.files).union(codebase.decider.linted(paths.difference(codebase.files)))


def _table_for(ignore: Ignore, configs: Collection[RuffConfig]) -> Key:
    """The table, in the ignore's own file, that reaches all the files of these configs."""
    if ignore.files:
        return ignore.files.entry.key
    source = ignore.source
    in_force = [{(each.entry.source.path, each.entry.key) for each in config.per_file_ignores} for config in configs]
    keys = [key for name in IGNORE_TABLES for key in lint_keys(source, name)]
    existing = (key for key in keys if all((source.path, key) in tables for tables in in_force))
    # A config that extends another replaces its `per-file-ignores`.
    is_alone = all(len(config.chain) == 1 for config in configs) and not any(in_force)
    return next(existing, next(lint_keys(source, IGNORE_TABLES[0 if is_alone else 1])))


def _spellings(
    table: GlobList, pattern: str, rest: Set[Path], lifted: Set[Path], files: Set[Path]
) -> Iterator[list[str]]:
    if pattern == "*" or pattern.startswith("!"):
        # One key for "everywhere but here", which also holds for tomorrow's folders.
        listed = pattern[2:-1].split(",") if pattern.startswith("!{") else [pattern[1:]] if pattern != "*" else []
        for_tomorrow = [each for each in listed if not table.matching(each, files)]
        done = [*for_tomorrow, *table.spelt(files - rest, rest)]
        yield ["!" + done[0] if len(done) == 1 else f"!{{{','.join(each.removeprefix('./') for each in done)}}}"]
    name = pattern.rpartition("/")[2]
    if name.strip("*") and not pattern.startswith("!"):
        # As `pkg/**/__init__.py`, from `__init__.py`.
        alike = {path for path in files - rest if globs.matches(name, table.base, path)}
        yield [f"{each}/{name}" if each.endswith("/**") else each for each in table.spelt(rest, alike | lifted)]
    yield table.spelt(rest, files - rest)


def _prefixes(codes: Set[str], known: Collection[str]) -> list[str]:
    """The fewest selectors for these codes that select no other."""
    others = set(known) - codes

    def shortest(code: str) -> str:
        starts = (code[:end] for end in range(len(code.rstrip("0123456789")) + 1, len(code)))
        fitting = (each for each in starts if not any(selects(each, other) for other in others))
        return next((each for each in fitting if sum(selects(each, other) for other in codes) > 1), code)

    return sorted({*map(shortest, codes)})

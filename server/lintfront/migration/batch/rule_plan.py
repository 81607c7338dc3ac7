"""Migrating rule by rule: lifting the ignores of some rules, and fixing what they hid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lintfront.ci.plan import EAGER_RUFF_CODES
from lintfront.config_editing.layout import Uncertain
from lintfront.errors import LintfrontError
from lintfront.grouping import grouped
from lintfront.migration.batch.plan import Plan, plan_of, under_edited_configs
from lintfront.migration.batch.rewriting import Options, rewrite_files, unreadable
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.ignores import lifting
from lintfront.migration.ignores.declared import Ignore, config_ignores_of, files_by_config, header_ignores, selects
from lintfront.migration.ignores.hidden_findings import (
    configs_without_ignores,
    findings_in,
    hidden_findings,
    naming_loggers,
    readable,
    unseen_loggers,
)
from lintfront.tools.ruff_arguments import Job

_LOGGING_RULES = ("G", "LOG", "PLE12", "TRY4", "BLE", "RUF065")
"""The rules that report more, or less, once ruff knows a logger. Looking for loggers is slow, so only these ask."""


def plan_rules(codebase: Codebase, selectors: Sequence[str], paths: Sequence[Path], options: Options) -> Plan:
    """The config's ignores are lifted for a pending file too, but the file itself stays as it is."""
    rules, edits = _Rules(codebase, selectors, paths), ConfigEdits(codebase.decider)
    lifted, linted = _lift_from_configs(codebase, edits, rules, set(paths)), codebase.decider.linted(paths)
    sources = list(readable(codebase, linted))
    for source in sources:
        if spans := {x.span for x in header_ignores(source) if rules.asks_for(x.selector)}:
            edits.headers[source.path] = lifting.without_codes(source, spans)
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
    return plan_of(codebase, edits, files, sorted(lifted.intersection(linted).union(touched)))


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
        samples = [files[-1] for files in files_by_config(decider, paths).values()]
        if not samples:
            raise LintfrontError("the project has no ruff config. `lintfront init` writes one.")
        self._enabled: set[str] = set()
        self._selected: dict[str, str] = {}
        """Each code and name, with the ignores left aside."""
        with decider.mirror(samples, codebase.all_files) as copy:
            copy.write_configs(configs_without_ignores(codebase, samples, project_wide=True).values())
            for path in samples:
                command = decider.main_command(Job.LINT, path)
                copy.write([codebase.read(path)])
                self._enabled.update(command.enabled_rules(path))
                self._selected |= copy.running(command).enabled_rules(path)
        self.asked = {each for selector in selectors for each in self._spellings(selector)}

    def asks_for(self, code: str) -> bool:
        return any(selects(selector, code) for selector in self.asked)

    def divide(self, ignore: Ignore) -> tuple[list[str], list[str]]:
        """Its selector, into those that are lifted and those that stay."""
        if self.asks_for(ignore.selector):
            return [ignore.selector], []
        hidden = self._selected.keys() if ignore.files else self._selected.keys() - self._enabled
        codes = {code for code in hidden if selects(ignore.selector, code)}
        lifted = set(filter(self.asks_for, codes))
        return lifting.prefixes(lifted, self._selected), lifting.prefixes(codes - lifted, self._selected)

    def _spellings(self, selector: str) -> list[str]:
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
            config = lifting.narrowed(codebase, edits.current(ignore.source), ignore, codes, reach[ignore], files)
            edits.record(lifting.replacing_selector(config, ignore, staying))
            edits.changes_rules = True
            lifted |= files
        except Uncertain:
            place, names = ignore.entry.place.describe(codebase.root), codebase.names(sorted(files))
            edits.manual.append(f"In {place}, stop ignoring {', '.join(codes)} for {names}.")
    return lifted

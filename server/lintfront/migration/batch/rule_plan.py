"""Migrating rule by rule: lifting the ignores of some rules, and fixing what they hid."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lintfront.ci.plan import EAGER_RUFF_CODES
from lintfront.config_editing.layout import Uncertain
from lintfront.errors import LintfrontError
from lintfront.grouping import grouped
from lintfront.migration.batch.plan import Plan, plan_of, under_edited_configs
from lintfront.migration.batch.rewriting import Options, rewrite_files, unreadable
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.ignores import lifting
from lintfront.migration.ignores.declared import (
    Ignore,
    config_ignores_of,
    files_by_config,
    header_ignores,
    is_among,
    selects,
)
from lintfront.migration.ignores.hidden_findings import configs_without_ignores, hidden_findings
from lintfront.migration.ignores.logger_objects import LOGGING_RULES, UnseenLoggers, naming_loggers, unseen_loggers
from lintfront.tools.ruff import SYNTAX_ERROR
from lintfront.tools.ruff_arguments import Job


def plan_rules(codebase: Codebase, selectors: Sequence[str], paths: Sequence[Path], options: Options) -> Plan:
    """The config's ignores are lifted for a pending file too, but the file itself stays as it is."""
    rules = _Rules(codebase, paths)
    asked = rules.resolve(selectors)
    edits = ConfigEdits(codebase.decider)
    lifted = _lift_from_configs(codebase, edits, rules, asked, paths)
    linted = [path for path, decision in codebase.decider.decide(paths).items() if decision.plan.lint]
    _lift_from_headers(codebase, edits, asked, linted)
    concerned = [path for path in linted if path in lifted or path in edits.headers]
    hidden = hidden_findings(codebase, concerned).items()
    clean = {source.path for source, own in hidden if not any(is_among(x.finding.code, asked) for x in own)}
    newly_seen = _name_loggers(codebase, edits, asked, linted)
    touched = sorted(newly_seen.union(path for path in concerned if path not in clean or path in edits.headers))
    # An earlier run may have lifted the rules and left these, with the advice to add `--add-noqa`.
    unfinished = sorted(_reporting(codebase, asked, set(linted).difference(touched)))
    if not (lifted or newly_seen or edits.headers or edits.manual or unfinished):
        edits.notes.append(f"No ignore or header hides {', '.join(selectors)} there.")
    if pending := sorted(lifted.difference(linted)):
        edits.notes.append(f"Nothing was fixed in files that are pending: {codebase.names(pending)}.")

    # Our own rules have no part in this, unless one stands in for a rule that is lifted.
    eager = {code for code in EAGER_RUFF_CODES if newly_seen or is_among(code, asked)}
    linter = replace(codebase.linter, selection=replace(codebase.linter.selection, codes=frozenset()))
    plans = {
        path: replace(decision.plan, eager_codes=decision.plan.eager_codes & eager)
        for path, decision in edits.decider.decide([*touched, *unfinished]).items()
    }
    with under_edited_configs(codebase, edits, plans) as redirected:
        faults = unreadable(codebase, redirected)
        edits.notes += [f"{fault}. Nothing was fixed in it." for fault in faults.values()]
        sources = {edits.headers.get(x) or codebase.read(x): plan for x, plan in redirected.items() if x not in faults}
        files = rewrite_files(replace(codebase, linter=linter), sources, options)
    return plan_of(codebase, edits, files, sorted({*concerned, *newly_seen, *unfinished}))


def _name_loggers(codebase: Codebase, edits: ConfigEdits, asked: Collection[str], paths: Sequence[Path]) -> set[Path]:
    """If the rules miss calls on imported loggers there. Returns all the files in which ruff then sees more."""
    if not any(selects(one, each) or selects(each, one) for each in asked for one in LOGGING_RULES):
        return set()
    loggers = unseen_loggers(codebase, paths)
    if not any(is_among(code, asked) for codes in _gained(codebase, loggers).values() for code in codes):
        return set()
    # The setting can't be narrowed to a path or a rule.
    names = set().union(*loggers.values())
    linted = [path for path, decision in codebase.decider.decide(codebase.files).items() if decision.plan.lint]
    loggers = {path: own & names for path, own in unseen_loggers(codebase, linted).items() if own & names}
    for config in naming_loggers(codebase, loggers, edits.configs).values():
        edits.record(config)
    edits.changes_rules = True
    edits.notes.append(f"`logger-objects` now names {', '.join(sorted(names))}, for every logging rule and file.")
    return set(_gained(codebase, loggers))


def _gained(codebase: Codebase, loggers: UnseenLoggers) -> dict[Path, Counter[str]]:
    """The codes that ruff would report in addition, if it knew the loggers."""
    unaware, aware = (
        {source.path: Counter(x.finding.code for x in hidden) for source, hidden in found.items()}
        for found in (hidden_findings(codebase, loggers), hidden_findings(codebase, loggers, loggers))
    )
    return {path: more for path in aware if (more := aware[path] - unaware.get(path, Counter()))}


def _reporting(codebase: Codebase, asked: Collection[str], paths: Collection[Path]) -> set[Path]:
    """Those in which CI's ruff reports one of the rules already."""
    decisions = codebase.decider.decide(paths)
    batches = grouped((command, path) for path, decision in decisions.items() for command in decision.plan.lint)
    return {
        path
        for command, batch in batches.items()
        for path, output in command.check_files(batch).items()
        if isinstance(output, list)
        for code in {str(found["code"]) for found in output}.difference(["None", SYNTAX_ERROR])
        if is_among(code, asked)
    }


class _Division(NamedTuple):
    """What becomes of the selector of an ignore."""

    lifted: list[str]
    staying: list[str]


class _Rules:
    """Which rules the configs of some files select."""

    def __init__(self, codebase: Codebase, paths: Sequence[Path]) -> None:
        decider = codebase.decider
        samples = [files[-1] for files in files_by_config(decider, paths).values()]
        if not samples:
            raise LintfrontError("the project has no ruff config. `lintfront init` writes one.")
        self.enabled: set[str] = set()
        self.selected: dict[str, str] = {}
        """Each code and name, with the ignores left aside."""
        with decider.mirror(samples, codebase.all_files) as copy:
            copy.write_configs(configs_without_ignores(codebase, samples, project_wide=True).values())
            for path in samples:
                command = decider.main_command(Job.LINT, path)
                copy.write([codebase.read(path)])
                self.enabled.update(command.enabled_rules(path))
                self.selected |= copy.running(command).enabled_rules(path)

    def resolve(self, selectors: Sequence[str]) -> list[str]:
        """A rule that is asked for by its name or its code is then known by both."""
        asked = []
        for selector in selectors:
            found = {code: name for code, name in self.selected.items() if selector == name or selects(selector, code)}
            if not found:
                raise LintfrontError(f"ruff's config selects no rule {selector}, so there is nothing to lift")
            asked += [selector, *found.values(), *(code for code, name in found.items() if name == selector)]
        return asked

    def divide(self, ignore: Ignore, asked: Collection[str]) -> _Division:
        if is_among(ignore.selector, asked):
            return _Division([ignore.selector], [])
        hidden = self.selected.keys() if ignore.files else self.selected.keys() - self.enabled
        codes = {code for code in hidden if selects(ignore.selector, code)}
        lifted = {code for code in codes if is_among(code, asked)}
        return _Division(lifting.prefixes(lifted, self.selected), lifting.prefixes(codes - lifted, self.selected))


def _lift_from_headers(codebase: Codebase, edits: ConfigEdits, asked: Collection[str], paths: Sequence[Path]) -> None:
    for path in paths:
        with suppress(LintfrontError):  # Ruff can't read the file either, and `check` says so.
            source = codebase.read(path)
            if spans := {x.span for x in header_ignores(source) if is_among(x.selector, asked)}:
                edits.headers[path] = lifting.without_codes(source, spans)


def _lift_from_configs(
    codebase: Codebase, edits: ConfigEdits, rules: _Rules, asked: Collection[str], paths: Sequence[Path]
) -> set[Path]:
    """Returns the paths for which an ignore was lifted."""
    decider, chosen = codebase.decider, set(paths)
    reach = grouped((ignore, path) for path in codebase.python_sources for ignore in config_ignores_of(decider, path))
    lifted: set[Path] = set()
    for ignore in sorted(reach, key=lambda each: str(each.entry)):
        if (files := set(reach[ignore])) & chosen and (division := rules.divide(ignore, asked)).lifted:
            try:
                _lift_ignore(codebase, edits, ignore, division, files & chosen, files - chosen)
                lifted |= files & chosen
            except Uncertain:
                place, names = ignore.entry.place.describe(codebase.root), codebase.names(sorted(files & chosen))
                edits.manual.append(f"In {place}, stop ignoring {', '.join(division.lifted)} for {names}.")
    return lifted


def _lift_ignore(
    codebase: Codebase, edits: ConfigEdits, ignore: Ignore, division: _Division, lifted: set[Path], rest: set[Path]
) -> None:
    config = edits.configs.get(ignore.source.path, ignore.source)
    if not config.path.is_relative_to(codebase.repository.root if codebase.repository else codebase.root):
        raise Uncertain  # Other projects may share it.
    # What ruff never lints needs no key.
    rest = _in_reach(codebase, rest)
    if rest:
        by_config = files_by_config(codebase.decider, codebase.python_sources)
        users = {config: files for config, files in by_config.items() if ignore.source in config.chain}
        files = _in_reach(codebase, set().union(*users.values()))
        base = ignore.files.base if ignore.files else next(iter(users)).base or config.path.parent
        # If only submodules and the like are left, the rule is on for tomorrow's folders too.
        is_finished = rest.isdisjoint(codebase.files)
        patterns = lifting.patterns_for(ignore, base, rest, lifted, files | lifted, by_exception=not is_finished)
        config = lifting.ignoring_in(
            config, lifting.table_for(ignore, users), patterns, division.lifted, near=ignore.entry.key
        )
    edits.record(lifting.replacing_selector(config, ignore, division.staying))
    edits.changes_rules = True


def _in_reach(codebase: Codebase, paths: set[Path]) -> set[Path]:
    ignored = paths.difference(codebase.files)
    return paths - {path for path, decision in codebase.decider.decide(ignored).items() if not decision.plan.lint}

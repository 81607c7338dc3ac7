"""The findings that ignores hide. Ruff checks the files as they are, and again without any ignore."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.config_editing.toml import with_items
from lintfront.findings import Finding
from lintfront.linting.ruff_results import RuffResults
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import Ignore, configs_without_ignores, ignores_of, lint_keys
from lintfront.semantics.source.directives import blanked
from lintfront.text import Source
from lintfront.tools.config_files import look_up, parse_toml
from lintfront.tools.mirror import Mirror
from lintfront.tools.ruff import SYNTAX_ERROR
from lintfront.tools.ruff_arguments import Job

UnseenLoggers = Mapping[Path, set[str]]
"""For each file that has any, the loggers that ruff doesn't know there."""


@dataclass(frozen=True)
class Hidden:
    finding: Finding
    ignores: tuple[Ignore, ...]
    """Each would hide it alone. Empty for an unseen logger, and for a rule's former code, which only ruff knows."""
    is_unseen: bool = False
    """It is on a logger that ruff doesn't know."""


def hidden_findings(
    codebase: Codebase, paths: Iterable[Path], loggers: UnseenLoggers, *, project_wide: bool = True
) -> dict[Source, list[Hidden]]:
    """For pending files too, as if they were migrated. A file that can't be read or parsed is left out.

    Those on the calls of the `loggers` are among them.
    Without `project_wide`, what `ignore` hides stays hidden. That can be most of the work.
    """
    ignores = {source: ignores_of(codebase.decider, source) for source in codebase.readable(paths)}
    sources = [source for source in ignores if ignores[source] or source.path in loggers]
    found: dict[Source, list[Hidden]] = {source: [] for source in ignores.keys() - sources}
    if not (paths := [source.path for source in sources]):
        return found
    with codebase.decider.mirror(paths, codebase.all_files) as copy:
        copy.write(sources)
        shown = findings_in(copy, codebase.decider, sources)
        configs = configs_without_ignores(codebase.decider, paths, project_wide=project_wide)
        copy.write_configs(configs.values())
        copy.write(blanked(source, [x.header for x in ignores[source] if x.header]) for source in sources)
        lifted = findings_in(copy, codebase.decider, list(shown))
        copy.write_configs(naming_loggers(codebase, loggers, configs).values())
        aware = findings_in(copy, codebase.decider, [source for source in lifted if source.path in loggers])
    for source, findings in (lifted | aware).items():
        seen = {(each.code, each.span) for each in lifted[source]}
        hidden = revealed(shown[source], findings, ignores[source])
        found[source] = [replace(x, is_unseen=(x.finding.code, x.finding.span) not in seen) for x in hidden]
    return found


def revealed(before: Sequence[Finding], after: Sequence[Finding], ignores: Sequence[Ignore]) -> list[Hidden]:
    shown = {(finding.code, finding.span) for finding in before}
    new = {(each.code, each.span, each.message): each for each in after if (each.code, each.span) not in shown}
    one_per_code = {finding.code: finding for finding in new.values()}
    causes = {code: tuple(each for each in ignores if each.hides(one)) for code, one in one_per_code.items()}
    return [Hidden(finding, causes[finding.code]) for finding in new.values()]


def unseen_loggers(codebase: Codebase, paths: Iterable[Path]) -> UnseenLoggers:
    """Until `lint.logger-objects` names an imported logger, ruff's logging rules are off for its calls."""
    found = {
        path: codebase.linter.analysis.imported_loggers(path).difference(config.logger_objects)
        for path in paths
        if (config := codebase.decider.lint_config(path))
    }
    return {path: names for path, names in found.items() if names}


def naming_loggers(codebase: Codebase, loggers: UnseenLoggers, edited: Mapping[Path, Source]) -> dict[Path, Source]:
    """The `edited` configs, and those of the loggers' files with the setting."""
    configs = dict(edited)
    for config, paths in codebase.decider.by_lint_config(loggers).items():
        names = {name for path in paths for name in loggers[path]}
        source = configs.get(config.path, config.chain[0])
        key = next(lint_keys(source, "logger-objects"))
        # The setting replaces the one of a config that this one extends.
        inherited = [] if look_up(parse_toml(source), key) else config.logger_objects
        configs[config.path] = with_items(source, key, [*inherited, *sorted(names)])
    return configs


def findings_in(copy: Mirror, decider: Decider, sources: Sequence[Source]) -> dict[Source, list[Finding]]:
    """Of the files in the mirror, in every way that CI lints each, or would. One that doesn't parse is left out."""
    decisions = decider.decide(source.path for source in sources)
    commands = {x: decisions[x.path].plan.lint or [decider.main_command(Job.LINT, x.path)] for x in sources}
    results = RuffResults().check_saved({source: [*map(copy.running, own)] for source, own in commands.items()})
    found = {source: checked.findings for source, checked in results.items() if not checked.problems}
    return {source: own for source, own in found.items() if not any(x.code in (SYNTAX_ERROR, "E902") for x in own)}

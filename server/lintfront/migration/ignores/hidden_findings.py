"""The findings that ignores hide. Ruff checks the files as they are, and again without any ignore."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import tomli

from lintfront.ci.plan import RuffPlan
from lintfront.config_editing.toml import assignments
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.grouping import grouped
from lintfront.linting.results import unchecked
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import (
    IGNORE_LISTS,
    IGNORE_TABLES,
    Ignore,
    files_by_config,
    ignores_of,
    lint_keys,
)
from lintfront.migration.ignores.logger_objects import UnseenLoggers, naming_loggers
from lintfront.semantics.source.directives import blanked
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, look_up
from lintfront.tools.mirror import Mirror
from lintfront.tools.ruff import SYNTAX_ERROR, to_finding
from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True)
class Hidden:
    finding: Finding
    ignores: tuple[Ignore, ...]
    """Each would hide it alone. Empty for an unseen logger, and for a rule's former code, which only ruff knows."""


def hidden_findings(
    codebase: Codebase, paths: Iterable[Path], loggers: UnseenLoggers | None = None, *, project_wide: bool = True
) -> dict[Source, list[Hidden]]:
    """For pending files too, as if they were migrated. A file that can't be read or parsed is left out.

    With `loggers`, also those on their calls.
    Without `project_wide`, what `ignore` hides stays hidden. That can be most of the work.
    """
    ignores = {source: ignores_of(codebase.decider, source) for source in readable(codebase, paths)}
    sources = [source for source in ignores if ignores[source] or source.path in (loggers or ())]
    plans = lint_plans(codebase, [source.path for source in sources])
    found: dict[Source, list[Hidden]] = {source: [] for source in ignores.keys() - sources}
    if not sources:
        return found
    with codebase.decider.mirror(list(plans), codebase.all_files) as copy:
        copy.write(sources)
        shown = _findings(copy, sources, plans)
        configs = configs_without_ignores(codebase, plans, project_wide=project_wide)
        copy.write_configs(naming_loggers(codebase, loggers or {}, configs).values())
        copy.write(blanked(source, [x.header for x in ignores[source] if x.header]) for source in sources)
        for source, findings in _findings(copy, sources, plans).items():
            if source in shown:
                found[source] = revealed(shown[source], findings, ignores[source])
    return found


def revealed(before: Sequence[Finding], after: Sequence[Finding], ignores: Sequence[Ignore]) -> list[Hidden]:
    shown = {(finding.code, finding.span) for finding in before}
    new = {(each.code, each.span, each.message): each for each in after if (each.code, each.span) not in shown}
    one_per_code = {finding.code: finding for finding in new.values()}
    causes = {code: tuple(each for each in ignores if each.hides(one)) for code, one in one_per_code.items()}
    return [Hidden(finding, causes[finding.code]) for finding in new.values()]


def lint_plans(codebase: Codebase, paths: Sequence[Path]) -> dict[Path, RuffPlan]:
    """Every way in which CI lints each file. For a pending file, the way in which it would."""
    decider = codebase.decider
    return {
        path: RuffPlan(decision.plan.lint or (decider.main_command(Job.LINT, path),))
        for path, decision in decider.decide(paths).items()
    }


def configs_without_ignores(codebase: Codebase, paths: Iterable[Path], *, project_wide: bool) -> dict[Path, Source]:
    configs, names = files_by_config(codebase.decider, paths), IGNORE_TABLES + IGNORE_LISTS * project_wide
    return {source.path: _without_settings(source, names) for config in configs for source in config.chain}


def readable(codebase: Codebase, paths: Iterable[Path]) -> Iterator[Source]:
    for path in paths:
        with suppress(LintfrontError):
            yield codebase.read(path)


def _findings(copy: Mirror, sources: Sequence[Source], plans: Mapping[Path, RuffPlan]) -> dict[Source, list[Finding]]:
    by_path = {source.path: source for source in sources}
    findings: dict[Source, list[Finding]] = {source: [] for source in sources}
    for command, paths in grouped((command, path) for path in by_path for command in plans[path].lint).items():
        for path, output in copy.running(command).check_files(paths).items():
            if isinstance(output, LintfrontError):
                findings[by_path[path]].append(unchecked(str(output)))
            else:
                findings[by_path[path]] += [to_finding(by_path[path], each) for each in output]
    return {source: own for source, own in findings.items() if not any(x.code in (SYNTAX_ERROR, "E902") for x in own)}


def _without_settings(config: Source, names: Sequence[str]) -> Source:
    try:
        document = tomli.loads(config.text)
    except tomli.TOMLDecodeError:
        return config  # Ruff reports it.
    for key in (key for name in names for key in lint_keys(config, name)):
        if isinstance(table := look_up(document, key[:-1]), dict):
            table.pop(key[-1], None)
    if config.path.name == PYPROJECT:
        document["tool"] = {"ruff": look_up(document, ("tool", "ruff")) or {}}
    return replace(config, text="\n".join(assignments(document)))

"""LF304 for ignores: per-file ignores and headers that hide nothing any more."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.config_editing.layout import Uncertain
from lintfront.findings import Applicability, Finding, Fix
from lintfront.grouping import grouped
from lintfront.linting.catalog import RULES
from lintfront.migration.backlog.unused_excludes import RULE, is_precaution
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import Ignore, files_by_config, header_ignores, ignores_in, selects
from lintfront.migration.ignores.hidden_findings import Hidden, hidden_findings, readable, revealed
from lintfront.migration.ignores.lifting import replacing_selector, without_codes
from lintfront.semantics.source.directives import blanked
from lintfront.text import Edit, Source, minimal_edits
from lintfront.tools.ruff import SYNTAX_ERROR
from lintfront.tools.ruff_config import PerFileIgnore

_UNUSED_NOQA = "RUF100"
_ABOUT_COMMENTS = (_UNUSED_NOQA, "RUF101", "RUF102")


def needless_ignores(codebase: Codebase, *, with_headers: bool = False) -> list[Ignore]:
    reach = _per_file_ignores(codebase)
    sources = readable(codebase, codebase.files if with_headers else ())
    in_headers = {source.path: own for source in sources if (own := _header_ignores(source))}
    found = hidden_findings(codebase, sorted(set(in_headers).union(*reach.values())), project_wide=False)
    hidden = {source.path: findings for source, findings in found.items()}
    at_work = {path: _at_work(findings) for path, findings in hidden.items()}

    def is_idle_in(path: Path, ignore: Ignore) -> bool:
        return (used := at_work.get(path)) is not None and ignore not in used

    return [
        *(ignore for ignore, paths in reach.items() if all(is_idle_in(path, ignore) for path in paths)),
        *(ignore for path in in_headers if path in hidden for ignore in _idle(in_headers[path], hidden[path])),
    ]


def needless_in_header(source: Source, plan: RuffPlan) -> list[Ignore]:
    """The same for one file, from its text. Ruff may be reporting the header itself."""
    ignores = _header_ignores(source)
    if not ignores or not plan.lint:
        return []
    before, after = (
        [finding for command in plan.lint for finding in command.check(each)]
        for each in (source, blanked(source, [each.header for each in ignores if each.header]))
    )
    if any(finding.code == SYNTAX_ERROR for finding in before):
        return []
    reported = [finding.span for finding in before if finding.code == _UNUSED_NOQA]
    return [x for x in _idle(ignores, revealed(before, after, ignores)) if not any(map(x.span.touches, reported))]


def as_findings(ignores: Iterable[Ignore]) -> Iterator[tuple[Source, Finding]]:
    """One for each key or header."""
    for (_, owner), group in grouped(((x.source.path, x.files or x.header), x) for x in ignores).items():
        assert owner
        if isinstance(owner, PerFileIgnore):
            name, span, total = f'The per-file ignore "{owner.entry.pattern}"', owner.entry.locate(), len(owner.codes)
        else:
            name, span, total = "This header", owner.span, len(owner.name_spans)
        first, codes, is_whole = group[0], ", ".join(ignore.selector for ignore in group), len(group) == total
        title = f"Remove {codes}" if not is_whole else "Remove the entry" if first.files else "Remove the header"
        fix = Fix(title, Applicability.SAFE, partial(_removal, first.source, group))
        yield first.source, RULE.finding(f"{name} hides no {codes}", span if is_whole else first.span, fixes=[fix])


def without_ignores(source: Source, ignores: Sequence[Ignore]) -> Source:
    """Those of a config one after another, since neighbours share a separator or a comment."""
    if source.path.suffix != ".toml":
        return without_codes(source, {ignore.span for ignore in ignores})
    for ignore in ignores:
        with suppress(Uncertain):
            source = replacing_selector(source, ignore, [])
    return source


def _removal(source: Source, ignores: Sequence[Ignore]) -> list[Edit]:
    return minimal_edits(source.text, without_ignores(source, ignores).text)


def _per_file_ignores(codebase: Codebase) -> dict[Ignore, set[Path]]:
    """Each with the files that it reaches. One that reaches a file which can't be judged is taken to be needed."""
    reach: dict[Ignore, set[Path]] = defaultdict(set)
    for config, paths in files_by_config(codebase.decider, codebase.python_sources).items():
        own = [x for x in ignores_in(config) if x.source.path.is_relative_to(codebase.root)]
        keys = {x.files for x in own if x.files}
        matched = {key: set(filter(key.matches, paths)) for key in keys if _is_about_code(codebase, key)}
        # A key for a rule that is off everywhere is needed again once that is lifted.
        off = [x.selector for x in own if not x.files]
        for ignore in (x for x in own if not any(selects(each, x.selector) for each in off)):
            if ignore.files and ignore.files in matched and _can_be_judged(ignore):
                reach[ignore] |= matched[ignore.files]
    judged = set(codebase.files)
    return {ignore: paths for ignore, paths in reach.items() if paths <= judged}


def _header_ignores(source: Source) -> list[Ignore]:
    """A header that names flake8 may be there for flake8."""
    ours = (each for each in header_ignores(source) if each.header and "flake8" not in source[each.header.span])
    return list(filter(_can_be_judged, ours))


def _can_be_judged(ignore: Ignore) -> bool:
    """Ruff's code for one of our defects silences our rule too, and lifting ignores changes what `noqa` rules find."""
    codes = (*_ABOUT_COMMENTS, *(code for rule in RULES for code in rule.ruff_codes))
    return not any(selects(ignore.selector, code) for code in codes)


def _is_about_code(codebase: Codebase, key: PerFileIgnore) -> bool:
    """Rather than about files that aren't Python, or that a clean checkout doesn't have."""
    pattern, others = key.entry.pattern, codebase.ruff_files - codebase.python_sources
    is_for_others = any(path.suffix == Path(pattern).suffix and key.matches(path) for path in others)
    return not is_for_others and not is_precaution(codebase, key.base, pattern)


def _at_work(hidden: Sequence[Hidden]) -> set[Ignore] | None:
    """None if any ignore may be."""
    causes = {each.finding.code: each.ignores for each in hidden}.values()
    return {ignore for ignores in causes for ignore in ignores} if all(causes) else None


def _idle(ignores: Sequence[Ignore], hidden: Sequence[Hidden]) -> list[Ignore]:
    """Where the config hides a finding as well, the header isn't needed for it."""
    at_work = _at_work([each for each in hidden if all(ignore.header for ignore in each.ignores)])
    return [] if at_work is None else [ignore for ignore in ignores if ignore not in at_work]

"""LF304: the exclude entries, per-file ignores and headers that hide nothing any more."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import cast

from lintfront.ci.plan import RuffPlan
from lintfront.ci.states import Obstacle, is_kept
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import Patterns
from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix
from lintfront.grouping import grouped
from lintfront.linting.catalog import RULES
from lintfront.migration.backlog.rules import NEEDLESS_EXCLUDE
from lintfront.migration.batch.excludes import list_at, passes
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import Ignore, header_ignores, ignores_in, selects, without_ignores
from lintfront.migration.ignores.hidden_findings import Hidden, hidden_findings, revealed
from lintfront.semantics.source.directives import blanked
from lintfront.text import Edit, Source, Span, minimal_edits
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff import SYNTAX_ERROR
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES, PerFileIgnore

# Ruff's defaults over the years, which a project's own `exclude` has to repeat.
_CUSTOMARY = DEFAULT_EXCLUDES | {"build", "__pycache__", "env", ".env", "*.egg-info", "*.egg"}

_UNUSED_NOQA = "RUF100"
_ABOUT_COMMENTS = (_UNUSED_NOQA, "RUF101", "RUF102")


@dataclass(frozen=True)
class _Removal(Fix):
    apply: Callable[[Source], Source] = field(compare=False)
    """To its file, from which later entries may have gone already."""


def needless_in(codebase: Codebase, *, with_headers: bool) -> dict[Source, list[Finding]]:
    """In the configs of the project, and if asked for, in the headers of its Python files."""
    if NEEDLESS_EXCLUDE.code not in codebase.linter.selection.codes:
        return {}
    found = [(each.listed.source, each.finding(codebase)) for each in _needless_excludes(codebase)]
    # Where ruff can't check the files, an ignore is taken to be needed.
    with suppress(LintfrontError):
        found += _as_findings(_needless_ignores(codebase, with_headers))
    return {source: sorted(findings, key=lambda each: each.span) for source, findings in grouped(found).items()}


def needless_in_header(source: Source, plan: RuffPlan) -> list[Finding]:
    """In one Python file, as it is being edited. Ruff may be reporting the header itself."""
    ignores = _header_ignores(source)
    if not ignores or not plan.lint:
        return []
    before, after = plan.check(source), plan.check(blanked(source, [each.header for each in ignores if each.header]))
    if any(finding.code == SYNTAX_ERROR for finding in before):
        return []
    reported = [finding.span for finding in before if finding.code == _UNUSED_NOQA]
    idle = (x for x in _idle(ignores, revealed(before, after, ignores)) if not any(map(x.span.touches, reported)))
    return [finding for _, finding in _as_findings(idle)]


def without_needless(source: Source, findings: Iterable[Finding]) -> Source:
    """One after another, since neighbours share a separator or a comment."""
    for finding in sorted(findings, key=lambda each: each.span, reverse=True):
        removal = cast(_Removal, finding.fixes[0])
        with suppress(Uncertain):
            source = removal.apply(source)
    return source


def _finding(source: Source, message: str, span: Span, title: str, apply: Callable[[Source], Source]) -> Finding:
    def edits() -> list[Edit]:
        return minimal_edits(source.text, without_needless(source, [finding]).text)

    finding = NEEDLESS_EXCLUDE.finding(message, span, [_Removal(title, Applicability.SAFE, edits, apply)])
    return finding


@dataclass(frozen=True)
class _Exclude:
    listed: Patterns
    pattern: str
    jobs: tuple[Job, ...]
    """Those that it keeps ruff from."""
    matched: frozenset[Path]
    """Files of every kind."""

    def finding(self, codebase: Codebase) -> Finding:
        count = len(self.matched & codebase.python_sources)
        reasons = ["no Python file" if self.matched else "no file", "only a file that already passes"]
        reason = reasons[count] if count < len(reasons) else "only files that already pass"
        message, span = f'The exclude entry "{self.pattern}" matches {reason}', self.listed.span_of(self.pattern)
        return _finding(self.listed.source, message, span, "Remove the entry", self._removed)

    def _removed(self, config: Source) -> Source:
        return self.listed.reread(config).replacing(self.pattern, []).source


def _needless_excludes(codebase: Codebase) -> list[_Exclude]:
    candidates = list(_candidates(codebase))
    codebase.decider.decide(codebase.files if candidates else ())  # In one go, rather than entry by entry.
    judged = frozenset(codebase.files)
    found = []
    for each in candidates:
        # An entry whose files ruff cannot even check, for a broken config among them, is needed.
        with suppress(Uncertain, LintfrontError):
            if _hides_nothing(codebase, each, judged) and not _is_precaution(codebase, each.listed.base, each.pattern):
                found.append(each)
    return _passing_every_run(codebase, found)


def _candidates(codebase: Codebase) -> Iterator[_Exclude]:
    entries = _entries(codebase)
    for (source, key), group in grouped(((entry.source, entry.key), entry) for entry in entries).items():
        with suppress(Uncertain):
            listed = list_at(codebase, codebase.decider, group[0])
            _ = listed.span  # Raises unless it can be edited.
            matched = listed.files_by_pattern(codebase.all_files)
            # A hook's entry is its whole expression.
            for pattern in [each.pattern for each in group] if source.path.suffix == ".toml" else listed.patterns:
                if pattern[:1] != "!" and not is_kept(Entry(source, key, pattern, partial(listed.span_of, pattern))):
                    yield _Exclude(listed, pattern, entries[group[0]], frozenset(matched[pattern]))


def _entries(codebase: Codebase) -> dict[Entry, tuple[Job, ...]]:
    """With the jobs that each keeps ruff from. A config outside the project may have entries for other projects."""
    decider = codebase.decider
    entries: dict[Entry, tuple[Job, ...]] = {}
    folders = {codebase.root, *(path.parent for path in codebase.files)}
    for config in filter(None, dict.fromkeys(map(decider.configs.nearest, sorted(folders)))):
        entries |= {glob.entry: tuple(Job) for glob in config.excludes}
        entries |= {glob.entry: (job,) for job in Job for glob in config.job_excludes[job]}
        entries |= {glob.entry: (Job.LINT,) for glob in config.blanket_ignores}
    entries = {entry: jobs for entry, jobs in entries.items() if entry.source.path.is_relative_to(codebase.root)}
    by_place: dict[object, Entry] = {}
    for run in decider.pipeline(codebase.files).runs:
        for entry in (each.entry for each in run.filters if each.obstacle is Obstacle.HOOK_EXCLUDE):
            if len(entry.key) > 1 and entry.pattern != "^$":
                first = by_place.setdefault((entry.source.path, entry.locate()), entry)
                entries[first] = (*entries.get(first, ()), run.job)
    return entries


def _hides_nothing(codebase: Codebase, exclude: _Exclude, judged: Collection[Path]) -> bool:
    reached = exclude.matched & codebase.ruff_files
    python = reached & codebase.python_sources
    if not python:
        return not reached
    if not all(path in judged for path in python):
        return False
    decisions = codebase.decider.decide(python)
    # The longest is the likeliest to fail, which ends the search.
    for path in sorted(reached, key=lambda path: -path.stat().st_size if path.exists() else 0):
        decision = decisions.get(path)
        jobs = [job for job in exclude.jobs if not decision or decision.is_possible(job)]
        plan = codebase.decider.as_migrated(path, ask_eager_codes=False).only(jobs)
        if (plan.lint and decision and not decision.can_be_previewed) or not passes(path, plan):
            return False
    return True


def _passing_every_run(codebase: Codebase, excludes: Sequence[_Exclude]) -> list[_Exclude]:
    """Those whose files also pass the runs that only reach them once the entries are gone."""
    decider, paths = codebase.decider, {path for each in excludes for path in each.matched & codebase.python_sources}
    if len(decider.pipeline(paths).runs) <= len(Job):
        return list(excludes)
    found = grouped((each.listed.source, each.finding(codebase)) for each in excludes)
    configs = {source.path: without_needless(source, findings) for source, findings in found.items()}
    lifted = decider.under(decider.files.replacing(configs)).decide(paths)
    return [x for x in excludes if all(passes(path, lifted[path].plan.only(x.jobs)) for path in x.matched & paths)]


def _is_precaution(codebase: Codebase, base: Path, pattern: str) -> bool:
    """For build output and the like, which a clean checkout doesn't have."""
    literal = re.sub(r"^\^|^\./|^\*\*?/|\$$|/(?:\.?\*+)?$|\\(?=\W)", "", pattern.removesuffix("/*.py"))
    if literal in _CUSTOMARY:
        return True
    path = base / re.sub(r"\*+", "any", literal)
    if codebase.repository is None or ".." in path.parts or not path.is_relative_to(codebase.repository.root):
        return ".." in path.parts
    try:
        return bool(codebase.repository.ignored([path, path / "any.py"]))
    except LintfrontError:  # It leads into a submodule.
        return True


def _needless_ignores(codebase: Codebase, with_headers: bool) -> list[Ignore]:
    """Those that are idle in every file that they reach."""
    reach = _per_file_ignores(codebase)
    for source in codebase.readable(codebase.files if with_headers else ()):
        reach |= {ignore: {source.path} for ignore in _header_ignores(source)}
    by_file = grouped((path, ignore) for ignore, paths in reach.items() for path in paths)
    found = hidden_findings(codebase, sorted(by_file), {}, project_wide=False)
    idle = Counter(ignore for source, hidden in found.items() for ignore in _idle(by_file[source.path], hidden))
    return [ignore for ignore, paths in reach.items() if idle[ignore] == len(paths)]


def _as_findings(ignores: Iterable[Ignore]) -> Iterator[tuple[Source, Finding]]:
    """One for each key or header."""
    for (_, owner), group in grouped(((x.source.path, x.files or x.header), x) for x in ignores).items():
        assert owner
        if isinstance(owner, PerFileIgnore):
            name, span, total = f'The per-file ignore "{owner.entry.pattern}"', owner.entry.locate(), len(owner.codes)
        else:
            name, span, total = "This header", owner.span, len(owner.name_spans)
        first, codes, is_whole = group[0], ", ".join(ignore.selector for ignore in group), len(group) == total
        title = f"Remove {codes}" if not is_whole else "Remove the entry" if first.files else "Remove the header"
        span, removal = span if is_whole else first.span, partial(without_ignores, group)
        yield first.source, _finding(first.source, f"{name} hides no {codes}", span, title, removal)


def _per_file_ignores(codebase: Codebase) -> dict[Ignore, set[Path]]:
    """Each with the files that it reaches. One that reaches a file which can't be judged is taken to be needed."""
    reach: dict[Ignore, set[Path]] = defaultdict(set)
    for config, paths in codebase.decider.by_lint_config(codebase.python_sources).items():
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
    return not is_for_others and not _is_precaution(codebase, key.base, pattern)


def _idle(ignores: Iterable[Ignore], hidden: Sequence[Hidden]) -> list[Ignore]:
    """A finding without a known cause may be hidden by any. One that the config hides as well needs no header."""
    causes = {each.finding.code: each.ignores for each in hidden}.values()
    at_work = {each for own in causes for each in own if not each.header or all(other.header for other in own)}
    return [ignore for ignore in ignores if ignore not in at_work] if all(causes) else []

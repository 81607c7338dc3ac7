"""LF304: exclude entries that no longer do anything."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lintfront.ci.plan import RuffPlan
from lintfront.ci.states import Obstacle
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.patterns import Patterns
from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.migration.codebase import Codebase
from lintfront.migration.excludes.already_clean import main_plan, passes
from lintfront.migration.excludes.permanent import is_kept
from lintfront.text import Edit, Source, minimal_edits
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES

RULE = Rule(
    "LF304",
    "needless-exclude",
    """\
An exclude entry, a per-file ignore or a `# ruff: noqa: CODES` header hides nothing any more.

It lets the next file or edit there go unchecked. It is reported where it is written: in the editor, by
`lintfront status`, and by `lintfront check` if you select it or name the config file. The fix removes it, with a
comment that only headed it.

```toml
[tool.ruff]
extend-exclude = [
    "shop/old_checkout.py",  # deleted long ago
]
```

An entry of ruff's `exclude` settings, or of the `exclude` of a ruff hook, is needless if it matches no file, or if
every run of ruff would pass without it. An entry for something that git or Lintfront's own `exclude` ignores is there
on purpose, and so is one marked `# lintfront: keep`. Those are not reported.
""",
)

# Ruff's defaults over the years, which a project's own `exclude` has to repeat.
_CUSTOMARY = DEFAULT_EXCLUDES | {"build", "__pycache__", "env", ".env", "*.egg-info", "*.egg"}


@dataclass(frozen=True)
class Exclude:
    listed: Patterns
    pattern: str
    jobs: tuple[Job, ...]
    """Those that it keeps ruff from."""
    matched: frozenset[Path]
    """Files of every kind."""


def needless_excludes(codebase: Codebase) -> list[Exclude]:
    candidates = list(_candidates(codebase))
    codebase.decider.decide(codebase.files if candidates else ())  # In one go, rather than entry by entry.
    judged = frozenset(codebase.files)
    found = []
    for each in candidates:
        # An entry whose files ruff cannot even check, for a broken config among them, is needed.
        with suppress(Uncertain, LintfrontError):
            if _hides_nothing(codebase, each, judged) and not is_precaution(codebase, each.listed.base, each.pattern):
                found.append(each)
    return _passing_every_run(codebase, found)


def as_finding(codebase: Codebase, exclude: Exclude) -> Finding:
    count = len(exclude.matched & codebase.python_sources)
    reasons = ["no Python file" if exclude.matched else "no file", "only a file that already passes"]
    reason = reasons[count] if count < len(reasons) else "only files that already pass"
    fix = Fix("Remove the entry", Applicability.SAFE, partial(_removal, exclude))
    span = exclude.listed.span_of(exclude.pattern)
    return RULE.finding(f'The exclude entry "{exclude.pattern}" matches {reason}', span, fixes=[fix])


def without_excludes(config: Source, excludes: Iterable[Exclude]) -> Source:
    """One entry after another, since neighbours share a separator or a comment."""
    for exclude in excludes:
        if exclude.listed.source.path == config.path:
            with suppress(Uncertain):
                config = exclude.listed.reread(config).replacing(exclude.pattern, []).source
    return config


def _removal(exclude: Exclude) -> list[Edit]:
    config = exclude.listed.source
    return minimal_edits(config.text, without_excludes(config, [exclude]).text)


def _candidates(codebase: Codebase) -> Iterator[Exclude]:
    from lintfront.migration.excludes.lifting import list_at  # Every start-up loads this module, for its rule.

    lists: dict[object, tuple[Patterns, dict[str, set[Path]]]] = {}
    for entry, jobs in _entries(codebase).items():
        with suppress(Uncertain):
            if (entry.source.path, entry.key) not in lists:
                listed = list_at(codebase, codebase.decider, entry)
                _ = listed.span  # Raises unless it can be edited.
                lists[entry.source.path, entry.key] = listed, listed.files_by_pattern(codebase.all_files)
            listed, matched = lists[entry.source.path, entry.key]
            for pattern in [entry.pattern] if entry.source.path.suffix == ".toml" else listed.patterns:
                written = Entry(entry.source, entry.key, pattern, partial(listed.span_of, pattern))
                if pattern[:1] != "!" and not is_kept(written):
                    yield Exclude(listed, pattern, jobs, frozenset(matched[pattern]))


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


def _hides_nothing(codebase: Codebase, exclude: Exclude, judged: Collection[Path]) -> bool:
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
        plan = main_plan(codebase, path, [job for job in exclude.jobs if not decision or decision.is_possible(job)])
        if plan.lint and decision and decision.lint_blockers:
            if not decision.can_be_previewed:
                return False
            plan = replace(plan, lint=codebase.decider.as_migrated(path, ask_eager_codes=False).lint)
        if not passes(path, plan):
            return False
    return True


def _passing_every_run(codebase: Codebase, excludes: Sequence[Exclude]) -> list[Exclude]:
    """Those whose files also pass the runs that only reach them once the entries are gone."""
    paths = {path for each in excludes for path in each.matched & codebase.python_sources}
    if len(codebase.decider.pipeline(paths).runs) <= len(Job):
        return list(excludes)
    configs = {source.path: without_excludes(source, excludes) for source in {each.listed.source for each in excludes}}
    lifted = codebase.decider.under(codebase.decider.files.replacing(configs))
    plans = {path: decision.plan for path, decision in lifted.decide(paths).items()}

    def plan_for(path: Path, jobs: Collection[Job]) -> RuffPlan:
        return RuffPlan(plans[path].lint * (Job.LINT in jobs), plans[path].format * (Job.FORMAT in jobs))

    return [each for each in excludes if all(passes(path, plan_for(path, each.jobs)) for path in each.matched & paths)]


def is_precaution(codebase: Codebase, base: Path, pattern: str) -> bool:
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

"""LF304: exclude entries that no longer do anything."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lintfront.ci.lists.patterns import Patterns, Uncertain
from lintfront.errors import LintfrontError
from lintfront.findings import Applicability, Finding, Fix, Rule
from lintfront.migration.codebase import NOTEBOOK, Codebase
from lintfront.text import Source, minimal_edits
from lintfront.tools.config_files import Entry
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES

RULE = Rule(
    "LF304",
    "needless-exclude",
    """\
An exclude entry matches no file, or only files that already pass.

Such an entry hides nothing today, and lets the next file or edit there go unchecked. It is reported on the entry
itself: in the editor, by `lintfront status`, and by `lintfront check` if you select it or name the config file. The fix
removes the entry, with a comment that only headed it.

```toml
[tool.ruff]
extend-exclude = [
    "shop/old_checkout.py",  # deleted long ago
]
```

Ruff's `exclude` settings, per-file ignores that leave no rule on, and the `exclude` of a ruff hook are looked at.
An entry for something that git or `exclude` in `[tool.lintfront]` ignores is there on purpose, and is not reported.
""",
)

# Ruff's defaults over the years, which a project's own `exclude` has to repeat.
_CUSTOMARY = DEFAULT_EXCLUDES | {"build", "__pycache__", "env", ".env", "*.egg-info", "*.egg"}
# Ruff can take these too, but we don't judge them.
_OTHER_SOURCES = (NOTEBOOK, ".md", ".toml")


@dataclass(frozen=True)
class _Candidate:
    listed: Patterns
    pattern: str
    jobs: tuple[Job, ...]


def needless_excludes(codebase: Codebase) -> dict[Source, list[Finding]]:
    found = defaultdict(list)
    for candidate, reason in _needless(codebase):
        found[candidate.listed.source].append(_finding(candidate, reason))
    return {source: sorted(findings, key=lambda finding: finding.span) for source, findings in found.items()}


def without_needless_excludes(codebase: Codebase, config: Source) -> Source:
    """One entry after another, since neighbours share a separator or a comment."""
    edited = config
    for candidate, _ in _needless(codebase):
        if candidate.listed.source == config:
            edited = candidate.listed.reread(edited).replacing(candidate.pattern, []).source
    return edited


def _needless(codebase: Codebase) -> list[tuple[_Candidate, str]]:
    found = []
    candidates = list(_candidates(codebase)) if RULE.code in codebase.linter.selection.codes else []
    codebase.decider.decide(codebase.files if candidates else ())  # In one go, rather than entry by entry.
    for candidate in candidates:
        # An entry whose files ruff cannot even check, for a broken config among them, is needed.
        with suppress(Uncertain, LintfrontError):
            if (reason := _why_needless(codebase, candidate)) and not _is_precaution(codebase, candidate):
                found.append((candidate, reason))
    return found


def _candidates(codebase: Codebase) -> Iterator[_Candidate]:
    from lintfront.migration.lifting import list_at  # Every start-up loads this module, for its rule.

    lists: dict[object, Patterns] = {}
    for entry, jobs in _entries(codebase).items():
        listed = lists.setdefault((entry.source.path, entry.key), list_at(codebase, codebase.decider, entry))
        with suppress(Uncertain):
            patterns = [entry.pattern] if entry.source.path.suffix == ".toml" else listed.patterns
            yield from (_Candidate(listed, pattern, jobs) for pattern in patterns if pattern[:1] != "!")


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
    for hook in decider.hooks:
        for entry in (each.entry for each in hook.filters):
            if entry.setting == "exclude" and len(entry.key) > 1 and entry.pattern != "^$":
                first = by_place.setdefault(entry.locate(), entry)
                entries[first] = (*entries.get(first, ()), hook.arguments.job)
    return entries


def _why_needless(codebase: Codebase, candidate: _Candidate) -> str | None:
    listed, pattern = candidate.listed, candidate.pattern
    matched = listed.matching(pattern, codebase.all_files)
    python = sorted(codebase.ruff_files.intersection(matched))
    if not python:
        if any(path.suffix in _OTHER_SOURCES for path in matched):
            return None
        return "matches no Python file" if matched else "matches no file"
    if set(codebase.files).issuperset(python) and _all_pass(codebase, python, candidate.jobs):
        return f"matches only {'a file that already passes' if len(python) == 1 else 'files that already pass'}"
    return None


def _is_precaution(codebase: Codebase, candidate: _Candidate) -> bool:
    """For build output and the like, which a clean checkout doesn't have."""
    base, pattern = candidate.listed.base, candidate.pattern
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


def _all_pass(codebase: Codebase, paths: Iterable[Path], jobs: tuple[Job, ...]) -> bool:
    # The longest is the likeliest to fail, which ends the search.
    for path, decision in codebase.decider.decide(sorted(paths, key=lambda path: -path.stat().st_size)).items():
        try:
            source = Source.read(path)
        except LintfrontError:
            return False
        plan = codebase.decider.as_migrated(path, ask_eager_codes=False)
        done = [*filter(decision.is_possible, jobs)]
        if Job.LINT in done and any(command.check(source) for command in plan.lint):
            return False
        if Job.FORMAT in done and (
            source.encoding != "utf-8" or any(each.format(source) != source for each in plan.format)
        ):
            return False
    return True


def _finding(candidate: _Candidate, reason: str) -> Finding:
    listed, pattern = candidate.listed, candidate.pattern
    edits = minimal_edits(listed.source.text, listed.replacing(pattern, []).source.text)
    fix = Fix.of("Remove the entry", Applicability.SAFE, edits)
    return RULE.finding(f'The exclude entry "{pattern}" {reason}', listed.span_of(pattern), fixes=[fix])

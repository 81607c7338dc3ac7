"""Taking a batch of files through ruff's fixes and formatter, and finding out what is left for a person."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from lintfront.ci.plan import EAGER_MESSAGE, RuffPlan
from lintfront.config_editing.toml import inline
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.choosing import Policy, converge, parses
from lintfront.fixing.fixer import Fixer
from lintfront.fixing.formatting import added_suppressions
from lintfront.fixing.long_lines import split_long_lines
from lintfront.fixing.silencing import with_comments
from lintfront.grouping import grouped
from lintfront.linting.results import is_ours, merge
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.flake8 import silenced_in_strings
from lintfront.migration.old_tools.inventory import sought_comments
from lintfront.migration.old_tools.style import line_limits
from lintfront.semantics.source.limits import PastLimitError
from lintfront.text import Source
from lintfront.tools.process import kill_children, raise_if_cancelled
from lintfront.tools.ruff import SYNTAX_ERROR
from lintfront.tools.ruff_arguments import Job

ReportProgress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""
_T = TypeVar("_T")
SAFE_ONLY = Policy()


@dataclass(frozen=True)
class Rewritten:
    old: Source
    new: Source
    jobs: RuffPlan
    left: list[Finding]
    suppressed: int


@dataclass(frozen=True)
class Options:
    """What the user chose for one migration."""

    policy: Policy = SAFE_ONLY
    add_noqa: bool = False
    progress: ReportProgress | None = None


class Rewriter:
    """The edits that need no person. `migrate` makes them; `audit` and `resolve` replay them."""

    def __init__(self, codebase: Codebase, policy: Policy = SAFE_ONLY, *, keeps_directives: bool = True) -> None:
        """Without `keeps_directives`, it formats as plain ruff does."""
        self._linter = codebase.linter
        fixer = Fixer.of(codebase.linter, codebase.decider.files, policy, line_limits(codebase))
        self.fixer = replace(fixer, sought_comments=sought_comments(codebase) if keeps_directives else None)
        self.assume(codebase.not_checked_out())

    def assume(self, sources: Iterable[Source]) -> None:
        """From now on, judge fixes as if the files had these texts."""
        self.fixer = self.fixer.having(sources)

    def rewrite_all(self, plans: Mapping[Source, RuffPlan], progress: ReportProgress | None) -> dict[Path, Source]:
        """Rewrite a batch, so that it does no harm as a whole. Afterwards `left` judges by the new texts."""
        olds = {source.path: source for source in plans}
        self.assume(plans)

        def rewrite(path: Path, texts: Mapping[Path, Source] = olds) -> Source:
            return self.rewrite(texts[path], plans[olds[path]])

        news = for_each(olds, rewrite, progress)
        # Each was judged beside the others' old texts, but two new orders of imports can add up to a broken cycle.
        for path in sorted(olds):
            if any(self.fixer.harms_to_imports(olds[path], news[path])):
                news[path] = rewrite(path)
            self.assume([news[path]])
        # What only another file's unused import took is free to go now.
        previous = None
        while news != previous:
            previous = dict(news)
            for path in sorted(self.fixer.names_held_in & olds.keys()):
                self.fixer.names_held_in.remove(path)
                news[path] = rewrite(path, news)
                self.assume([news[path]])
        return news

    def rewrite(self, source: Source, plan: RuffPlan, *, keeping: Collection[str] = ()) -> Source:
        """Fix, format and break long lines, until nothing changes. The file goes on binding the names in `keeping`."""
        fixer = replace(self.fixer, guard=replace(self.fixer.guard, keeping=keeping))
        if rules := [rule for rule in fixer.policy.unsafe_rules if not rule.startswith("LF")]:
            setting = f"lint.extend-safe-fixes = {inline(rules)}"
            plan = replace(plan, lint=tuple(command.adding("--config", setting) for command in plan.lint))
        codes = self._linter.selection.codes & {EAGER_MESSAGE}

        def one_round(source: Source) -> Source:
            fixed = fixer.fix(source, plan, codes=codes, reformat=True)
            with suppress(PastLimitError):
                if (split := split_long_lines(fixed, self._linter.ruff(fixed, plan))) != fixed:
                    # The formatter may undo a split, and CI gives it the last word.
                    return fixer.fix(split, plan, codes=codes, reformat=True)
            return fixed

        # The formatter removes a BOM, and CI fails a file that it would change.
        if plan.format and source.encoding == "utf-8-sig":
            source = replace(source, encoding="utf-8")
        return converge(source, one_round)

    def left(self, source: Source, plan: RuffPlan) -> list[Finding]:
        """What a person has to look at: ruff's findings, and ours."""
        return merge(self.ours(source), self.fixer.explained(source, self._linter.ruff(source, plan), plan))

    def silence(self, source: Source, plan: RuffPlan) -> Source:
        """Suppress what is left. The comments can make the formatter move code, and other findings appear."""

        def one_round(source: Source) -> Source:
            # Ruff's first, since a `noqa` for the equivalent rule silences ours too.
            silenced = with_comments(source, plan.check(source))
            if silenced.text == source.text:
                ours = merge(self.ours(source), filter(is_ours, self._linter.ruff(source, plan)))
                silenced = with_comments(source, ours)
            for command in plan.format:
                silenced = self.fixer.format(silenced, command, plan)
            return silenced

        return converge(source, one_round)

    def ours(self, source: Source) -> list[Finding]:
        """Our own findings. A hint fails no run, so it is nothing to settle."""
        try:
            checked = self._linter.own(source)
        except PastLimitError:
            return []
        if checked.problems:
            raise LintfrontError(checked.problems[0])
        return checked.failing


def rewrite_files(codebase: Codebase, plans: Mapping[Source, RuffPlan], options: Options) -> dict[Path, Rewritten]:
    rewriter = Rewriter(codebase, options.policy)
    given = {source.path: (source, plan) for source, plan in plans.items()}
    rewritten = rewriter.rewrite_all(plans, options.progress)

    def finish(path: Path) -> Rewritten:
        (old, jobs), new = given[path], rewritten[path]
        left = found = rewriter.left(new, jobs)
        if silenced := list(silenced_in_strings(new, left)):
            new = with_comments(new, silenced)
            left = found = rewriter.left(new, jobs)
        if found and options.add_noqa:
            new = rewriter.silence(new, jobs)
            left = rewriter.left(new, jobs)
        if error := _syntax_error(new, [*found, *left]):
            raise LintfrontError(f"nothing was migrated: after its fixes, {old.path}{error}")
        return Rewritten(codebase.read(path), new, jobs, left, len(found) - len(left))

    return for_each(given, finish)


def rewriting_notes(codebase: Codebase, files: Collection[Rewritten]) -> Iterator[str]:
    added = ((file.new, each.span) for file in files for each in added_suppressions(file.old, file.new))
    places = grouped((new[span], f"{codebase.name(new.path)}:{new.row(span.start) + 1}") for new, span in added)
    for comment, found in sorted(places.items()):
        why = ", so that a comment that a tool reads stays as it is" * comment.startswith("# fmt")
        yield f"Added `{comment}`{why}: {', '.join(found)}."


def unreadable(codebase: Codebase, plans: Mapping[Path, RuffPlan]) -> dict[Path, str]:
    """The files that ruff can't read as the declared Python, each with why. CI would fail on them."""

    def fault(path: Path) -> str | None:
        try:
            source, plan = codebase.read(path), plans[path]
        except LintfrontError as error:
            return f": {error}"
        if not source.encoding.startswith("utf-8") and not source.text.isascii():
            return f" is {source.encoding}, and ruff reads only UTF-8"
        # With no lint job, the formatter is the judge, and it stops only at what no Python parses.
        if not plan.lint and not parses(source):
            plan = RuffPlan((codebase.decider.main_command(Job.LINT, path),))
        return _syntax_error(source, codebase.linter.ruff(source, plan))

    return {path: codebase.name(path) + found for path, found in for_each(plans, fault).items() if found}


def _syntax_error(source: Source, findings: Sequence[Finding]) -> str | None:
    errors = (finding for finding in findings if finding.code == SYNTAX_ERROR)
    return next((f":{source.row(x.span.start) + 1} does not parse: {x.message}" for x in errors), None)


def for_each(
    paths: Collection[Path], work: Callable[[Path], _T], progress: ReportProgress | None = None
) -> dict[Path, _T]:
    """In threads, which are enough since most of the time is spent in ruff. The first failure ends it."""
    from concurrent.futures import ThreadPoolExecutor  # Slow to import, and `check` has no use for it.

    pool, results = ThreadPoolExecutor(os.cpu_count()), []
    try:
        # The context carries the caller's cancellation.
        futures = [pool.submit(copy_context().run, work, path) for path in paths]
        for done, future in enumerate(futures):
            if progress:
                progress(done, len(paths))
            raise_if_cancelled()
            results.append(future.result())
    except KeyboardInterrupt:
        pool.shutdown(wait=False, cancel_futures=True)
        kill_children()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
    return dict(zip(paths, results, strict=True))

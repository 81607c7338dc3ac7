"""Judging a change as a whole against an earlier revision: which files it concerns, and what ground it loses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.migration.codebase import Codebase
from lintfront.migration.gate import formatting, rules
from lintfront.migration.gate.baseline import Baseline
from lintfront.migration.gate.history import FileHistory, History
from lintfront.migration.gate.loosened_comments import hidden_by_comments
from lintfront.migration.gate.loosened_settings import OwnRules, hidden_from_ruff, hidden_from_us, unenforced_jobs
from lintfront.migration.gate.reach import reached
from lintfront.migration.gate.rules import Located

_OTHER_KINDS = (".md", ".toml")
"""Ruff formats the code in Markdown, and lints `pyproject.toml`."""


class Gate:
    def __init__(
        self,
        codebase: Codebase,
        since: str | None,
        paths: Sequence[Path],
        places: Sequence[Path],
        *,
        own_rules: Callable[[Decider], tuple[OwnRules, OwnRules]],
        runs_ruff: bool,
        judges_states: bool,
    ) -> None:
        """Against `since`, or else the linter's baseline. `paths` are the Python files in the named `places`.

        `own_rules` gives ours as an earlier revision had them and as they are.
        """
        self._codebase, self._paths, self._places, self._own_rules = codebase, paths, places, own_rules
        self._runs_ruff, self._judges_states = runs_ruff, judges_states
        baseline = codebase.linter.baseline
        self._past = baseline.past() if isinstance(baseline, Baseline) else None
        if self._past and not since:
            self._history = History(codebase, self._past.revision, self._past.changes)
        else:
            self._history = History(codebase, since or "HEAD")

    def files_to_check(self) -> list[Path]:
        """With a baseline, only those that can have a new finding."""
        concerned = reached(self._past, self._codebase.files) if self._past and self._paths else set(self._paths)
        return [path for path in self._paths if path in concerned]

    def is_changed(self, path: Path) -> bool:
        return path in self._history.changes.origins

    def lost_ground(self) -> list[Located]:
        """LF302, LF303, LF305 and LF306, and ruff's new findings in files that aren't Python."""
        selection, history, found = self._codebase.linter.selection, self._history, list[Located]()
        if self._judges_states and any(rule.code in selection.codes for rule in rules.PENDING_AGAIN):
            found += rules.pending_again(self._codebase, self._files, history.revision.name)
        if rules.IGNORED_AGAIN.code in (selection.codes if self._past else selection.asked_for):
            found += self._loosened()
        if self._runs_ruff and self._past and formatting.RULE.code in selection.codes:
            found += formatting.newly_unformatted(history, [*self._files, *self._other_files])
        found = [(source, finding) for source, finding in found if finding.code in selection.codes_for(source.path)]
        return [*found, *(self._new_in_other_files() if self._runs_ruff and self._past else ())]

    def _loosened(self) -> Iterator[Located]:
        codebase, history = self._codebase, self._history
        then, now = self._own_rules(history.earlier if self._has_new_setup else history.today)
        if self._has_new_setup:
            yield from hidden_from_us(history, then, now, self._named(codebase.python_files))
        if self._runs_ruff:
            yield from hidden_by_comments(now, history, self._files)
            moved = [file for file in self._files if self._has_new_setup or file.old_path != file.path]
            yield from hidden_from_ruff(codebase, history, moved) if moved else ()
            yield from unenforced_jobs(history, self._paths) if history.may_have_new_ci else ()

    def _new_in_other_files(self) -> Iterator[Located]:
        for source, file in self._history.readable(self._other_files).items():
            for command in self._codebase.linter.selection.narrow(file.now.plan).lint:
                if self.is_changed(file.path) and (findings := command.check(source)):
                    old = command.check(self._history.source(file))
                    known = {(each.code, each.message) for each in old}
                    yield from ((source, each) for each in findings if (each.code, each.message) not in known)

    @cached_property
    def _has_new_setup(self) -> bool:
        return self._history.has_new_setup(self._named(self._codebase.python_files))

    @cached_property
    def _files(self) -> list[FileHistory]:
        """Those for which CI may do something else than it did."""
        return self._history.of([path for path in self._paths if self._has_new_setup or self.is_changed(path)])

    @cached_property
    def _other_files(self) -> list[FileHistory]:
        paths = self._codebase.all_files if self._has_new_setup else self._history.changes.origins
        others = self._named([path for path in paths if path.suffix in _OTHER_KINDS and not path.is_symlink()])
        return self._history.of([path for path in others if path.is_relative_to(self._codebase.root)])

    def _named(self, paths: Sequence[Path]) -> list[Path]:
        return sorted(path for path in paths if any(map(path.is_relative_to, self._places)))

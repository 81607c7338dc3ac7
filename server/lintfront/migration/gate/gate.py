"""Judging a change as a whole against an earlier revision: which files it concerns, and what ground it loses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.grouping import grouped
from lintfront.migration.gate import formatting, rules
from lintfront.migration.gate import loosened_settings as settings
from lintfront.migration.gate.history import FileHistory, History
from lintfront.migration.gate.loosened_comments import hidden_by_comments
from lintfront.migration.gate.loosened_settings import OwnRules
from lintfront.migration.gate.past import Past
from lintfront.migration.gate.reach import reached
from lintfront.migration.gate.rules import Located

_OTHER_KINDS = (".md", ".toml")
"""Ruff formats the code in Markdown, and lints `pyproject.toml`."""


@dataclass
class Gate:
    history: History
    past: Past | None
    """None for `--since` alone, which compares no findings."""
    paths: Sequence[Path]
    """The Python files in the named `places`."""
    places: Sequence[Path]
    own_rules: Callable[[Decider], tuple[OwnRules, OwnRules]]
    """Gives ours as an earlier revision had them and as they are."""
    runs_ruff: bool
    judges_states: bool

    def files_to_check(self) -> list[Path]:
        """With a baseline, only those that can have a new finding."""
        concerned = reached(self.past, self.history.codebase.files) if self.past and self.paths else set(self.paths)
        return [path for path in self.paths if path in concerned]

    def is_changed(self, path: Path) -> bool:
        return path in self.history.changes.origins

    def lost_ground(self) -> list[Located]:
        """LF302, LF303, LF305 and LF306, and ruff's new findings in files that aren't Python."""
        history, selection, found = self.history, self.history.codebase.linter.selection, list[Located]()
        if self.judges_states and any(rule.code in selection.codes for rule in rules.PENDING_AGAIN):
            found += rules.pending_again(history.codebase, self._files, history.revision.name)
        if rules.IGNORED_AGAIN.code in (selection.codes if self.past else selection.asked_for):
            found += self._loosened()
        if self.runs_ruff and self.past and formatting.RULE.code in selection.codes:
            found += formatting.newly_unformatted(history, [*self._files, *self._other_files])
        found = [(source, finding) for source, finding in found if finding.code in selection.codes_for(source.path)]
        return [*found, *(self._new_in_other_files() if self.runs_ruff and self.past else ())]

    def _loosened(self) -> Iterator[Located]:
        history, origin = self.history, self.history.changes.origin
        then, now = self.own_rules(history.earlier if self._has_new_setup else history.today)
        paths = [x for x in history.codebase.python_files if self._has_new_setup or origin(x) not in (x, None)]
        hidden = [*settings.hidden_from_us(history, then, now, self._named(paths))]
        if self.runs_ruff:
            yield from hidden_by_comments(now, history, self._files)
            yield from settings.unenforced_jobs(history, self.paths) if history.may_have_new_ci else ()
            moved = [file for file in self._files if self._has_new_setup or file.old_path != file.path]
            hidden += [*settings.hidden_from_ruff(history, moved), *settings.hidden_from_formatter(history, moved)]
        for entry, found in grouped(hidden).items():
            yield rules.hiding(entry.source, entry.locate(), found, history.revision.name)

    def _new_in_other_files(self) -> Iterator[Located]:
        for source, file in self.history.readable(each for each in self._other_files if each.is_changed).items():
            for command in self.history.codebase.linter.selection.narrow(file.now.plan).lint:
                if findings := command.check(source):
                    known = {(each.code, each.message) for each in command.check(self.history.source(file))}
                    yield from ((source, each) for each in findings if (each.code, each.message) not in known)

    @cached_property
    def _has_new_setup(self) -> bool:
        return self.history.has_new_setup(self._named(self.history.codebase.python_files))

    @cached_property
    def _files(self) -> list[FileHistory]:
        """Those for which CI may do something else than it did."""
        return self.history.of([path for path in self.paths if self._has_new_setup or self.is_changed(path)])

    @cached_property
    def _other_files(self) -> list[FileHistory]:
        codebase = self.history.codebase
        paths = codebase.all_files if self._has_new_setup else self.history.changes.origins
        others = self._named([path for path in paths if path.suffix in _OTHER_KINDS and not path.is_symlink()])
        return self.history.of([path for path in others if path.is_relative_to(codebase.root)])

    def _named(self, paths: Sequence[Path]) -> list[Path]:
        return sorted(path for path in paths if any(map(path.is_relative_to, self.places)))

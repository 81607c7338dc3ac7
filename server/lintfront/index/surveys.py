"""The answer to a question about the whole project: a summary of each file that has something to say."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from lintfront.index.files import Files
from lintfront.semantics.project.program import Picker


class Survey:
    """Work is done only in `settle`, which may be interrupted at any file and goes on from there next time."""

    def __init__(self, question: Picker, files: Files, summarize: Callable[[Path], object]) -> None:
        self._question, self._files, self._summarize = question, files, summarize
        self._patterns = question.patterns()
        self._to_search = set(files.members())
        self._picked: set[Path] = set()
        self._summaries: dict[Path, object] = {}
        """Those that are up to date, the empty ones too."""
        self.is_settled = False
        self.answer: Mapping[Path, Any] = {}

    def is_affected_by(self, statements: Iterable[str]) -> bool:
        """Whether they can have changed which files are picked. Searching all the file would slow each keystroke."""
        return any(map(self._matches, statements))

    def outdate(self, path: Path) -> None:
        self._to_search.add(path)
        self._summaries.pop(path, None)
        self.is_settled = False

    def settle(self, before_search: Callable[[Path], None]) -> bool:
        """Bring the answer up to date, and say whether that changed it."""
        members = self._files.members()
        for path in list(self._to_search):
            source = None
            if path in members and self._question.concerns(path):
                before_search(path)
                source = self._files.read(path)
            (self._picked.add if source and self._matches(source.text) else self._picked.discard)(path)
            self._to_search.remove(path)
        chosen = sorted(self._picked, key=str)[: self._question.most_files()]
        for path in chosen:
            if path not in self._summaries:
                self._summaries[path] = self._summarize(path)
        before, self.answer = self.answer, {path: summary for path in chosen if (summary := self._summaries[path])}
        self.is_settled = True
        return self.answer != before

    def _matches(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._patterns)

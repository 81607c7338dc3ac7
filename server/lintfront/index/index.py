"""One project's index: it gives out modules and summaries, and says who must read them again after a change."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from lintfront.index.dependencies import Dependencies
from lintfront.index.files import Files
from lintfront.index.modules import ParsedModules
from lintfront.semantics.inferring.questions import Mentions, Question
from lintfront.semantics.source.changes import Change
from lintfront.semantics.source.limits import PastLimitError
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.tracking import Fact, Memo
from lintfront.text import Source

T = TypeVar("T")

# Characters of text that stay parsed. A server runs all day, so it trades some parsing for memory.
_KEPT_IN_EDITOR = 1_000_000
_KEPT_IN_ONE_RUN = 3_000_000
_UNREAD_SURVEYS = 20

_INSTALLED_ROOTS = Fact("the folders of installed packages")
_PACKAGES = Fact("the project's packages")
_PACKAGE_MARKER = "__init__.py"


class Listener(Protocol):
    """Keeps results that were worked out from the index."""

    def file_changed(self, path: Path, change: Change | None) -> None:
        """`change` is None unless the statements of both versions were compared."""

    def facts_changed(self, readers: set[Hashable], facts: set[Fact]) -> None: ...

    def before_work(self, path: Path) -> None:
        """Called before a file is parsed or searched. It may raise, to put that off."""


class _Summary(NamedTuple):
    question: Question[object]
    path: Path


class Survey:
    """The answer to a question about the whole project: a summary of each file that has something to say.

    Work is done only in `settle`, which may be interrupted at any file and goes on from there next time.
    """

    def __init__(self, question: Question[object], files: Files, summarize: Callable[[Path], object]) -> None:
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


class Index:
    """For one thread at a time."""

    def __init__(self, files: Files, listener: Listener, *, is_live: bool, lender: Index | None = None) -> None:
        """Unless it `is_live`, few changes are expected, so a reader just depends on all of each file that it used.

        The `lender` has another version of the project, whose trees spare parsing. Those of a live one record into it.
        """
        self.files, self.root = files, files.layout.root
        self.memo = Memo()
        self.modules = ParsedModules(self.memo, _KEPT_IN_EDITOR if is_live else _KEPT_IN_ONE_RUN)
        self.dependencies = Dependencies()
        self._listener, self._is_live, self._lender = listener, is_live, lender
        self._surveys: dict[Question[object], Survey] = {}
        self._unsaved: set[Path] = set()
        self._installed_roots: tuple[Path, ...] | None = None
        self._imported: set[Path] = set()

    def load(self, path: Path) -> Module | None:
        """None for a file that can't be read, or is past the limits."""
        self._imported.add(path)
        with suppress(PastLimitError):
            return self.parse(path)
        return None

    def parse(self, path: Path) -> Module | None:
        """Raises for a file that is past the limits."""
        self.memo.facts.add(Fact(str(path)))
        if (module := self.modules.get(path)) is None and (source := self.files.read(path)):
            self._listener.before_work(path)
            lent = self._lender.modules.get(path) if self._lender and not self._lender._is_live else None
            self.modules.add(module := lent if lent and lent.source == source else self._parsed(source, lent))
        return module

    def release(self, path: Path) -> None:
        """Drop a file's tree at once, unless others have needed it."""
        if path not in self._imported:
            self.modules.drop([path])

    def has_entry(self, folder: Path, name: str) -> bool:
        self.memo.facts.add(Fact(str(folder), word=name))
        return name in self.files.entries(folder)

    def is_populated(self, folder: Path) -> bool:
        self.memo.facts.add(Fact(str(folder)))
        return bool(self.files.entries(folder))

    def read_text(self, path: Path) -> str:
        self.memo.facts.add(Fact(str(path)))
        source = self.files.read(path)
        return source.text if source else ""

    def package_folders(self) -> Sequence[Path]:
        self.memo.facts.add(_PACKAGES)
        return sorted(path.parent for path in self.files.members(_PACKAGE_MARKER) if path.name == _PACKAGE_MARKER)

    def installed_roots(self) -> Sequence[Path]:
        self.memo.facts.add(_INSTALLED_ROOTS)
        if self._installed_roots is None:
            self._installed_roots = self.files.installed_roots()
        return self._installed_roots

    def summaries(self, question: Question[object], summarize: Callable[[Module], T]) -> Mapping[Path, T]:
        self.memo.facts.add(Fact(question))
        if question not in self._surveys:
            self._listener.before_work(self.root)
            self._surveys[question] = Survey(question, self.files, partial(self._summary, question, summarize))
        self._settle(question)
        return self._surveys[question].answer

    def settle(self) -> None:
        """Summarise the changed files again. Until then, the readers of a summary don't know that it has changed."""
        for question in list(self._surveys):
            if self.dependencies.facts_about(question):
                self._settle(question)

    def trim(self, in_use: Collection[Fact]) -> None:
        """Bound what is kept. Typing a name asks a question about each of its beginnings."""
        self.modules.trim(in_use)
        unread = [each for each in self._surveys if not self.dependencies.facts_about(each)] if self._is_live else []
        if len(unread) > 2 * _UNREAD_SURVEYS:
            dropped = set(unread[:-_UNREAD_SURVEYS])
            self._surveys = {question: each for question, each in self._surveys.items() if question not in dropped}
            self.memo.forget(set(map(Fact, dropped)))
            for reader in self.dependencies.readers():
                if isinstance(reader, _Summary) and reader.question in dropped:
                    self.dependencies.remove(reader)

    @contextmanager
    def seeing(self, source: Source) -> Iterator[bool]:
        """Have this text at its path, be it only a trial of a fix. Gives whether it is the file's real text."""
        path = source.path
        if not self._holds(source):
            self.changed(path)
        if self._holds(source):
            yield True
            return
        self.files.trials[path] = source
        try:
            self.changed(path)
            yield False
        finally:
            del self.files.trials[path]
            self.changed(path)

    def changed(self, path: Path) -> None:
        """Take note that a buffer or its file may have changed."""
        was_unsaved, is_unsaved = path in self._unsaved, self.files.is_unsaved(path)
        (self._unsaved.add if is_unsaved else self._unsaved.discard)(path)
        self._reread(path)
        # A keystroke can't change which files exist.
        if not (was_unsaved and is_unsaved):
            self._relist([path, *path.parents])
        if was_unsaved != is_unsaved:
            self._recount()

    def changed_on_disk(self, path: Path) -> None:
        """A file or a folder. Those around it are told of by themselves, if their names have changed."""
        self._reread(path)
        self._relist([path])

    def refresh(self) -> None:
        """Take note of changes to the project's list of files, and to its environment."""
        self._recount()
        if self._installed_roots is not None and (roots := self.files.installed_roots()) != self._installed_roots:
            self._installed_roots = roots
            self._outdate({_INSTALLED_ROOTS})

    def _summary(self, question: Question[object], summarize: Callable[[Module], T], path: Path) -> object:
        if isinstance(question, Mentions):
            return True
        summary = None
        with self.memo.afresh() as facts, suppress(PastLimitError):
            if module := self.parse(path):
                summary = summarize(module)
        self.dependencies.record(_Summary(question, path), facts)
        return summary

    def _holds(self, source: Source) -> bool:
        known = self.files.read(source.path)
        return known is not None and known.text == source.text

    def _parsed(self, source: Source, previous: Module | None = None) -> Module:
        return Module(source, previous, self.memo if self._is_live else None)

    def _reread(self, path: Path) -> None:
        old, new = self.files.reread(path)
        if (old and old.text) == (new and new.text):
            return
        facts, change = self.dependencies.facts_about(str(path)), None
        before, after = self.modules.get(path), None
        if old and new and (before or (facts and self._is_live)):
            with suppress(PastLimitError), self.memo.afresh():
                before = before or self._parsed(old)
                after = self._parsed(new, before)
                change = Change(before, after) if self._is_live else None
        with self.memo.afresh():
            outdated = change.among(facts) if change else set(facts)
        for question, survey in self._surveys.items():
            if change is None or survey.is_affected_by(change.texts):
                self._unsettle(question, path)
        self._listener.file_changed(path, change)
        self.modules.drop([path])
        if after:
            self.modules.add(after)
        self._outdate(outdated if before and after else {*outdated, Fact(str(path))})

    def _relist(self, folders: Iterable[Path]) -> None:
        for folder in folders:
            old, new = self.files.relist(folder)
            names = [*(old ^ new), *([""] if bool(old) != bool(new) else [])]
            self._outdate({Fact(str(folder), word=name) for name in names})

    def _recount(self) -> None:
        for path in self.files.recount():
            for question in self._surveys:
                self._unsettle(question, path)
            if path.name == _PACKAGE_MARKER:
                self._outdate({_PACKAGES})

    def _settle(self, question: Question[object]) -> None:
        survey = self._surveys[question]
        if not survey.is_settled and survey.settle(self._listener.before_work):
            self._outdate({Fact(question)})

    def _unsettle(self, question: Question[object], path: Path) -> None:
        if self._surveys[question].is_settled:
            self.memo.forget({Fact(question)})
        self._surveys[question].outdate(path)

    def _outdate(self, facts: set[Fact]) -> None:
        # A remembered answer about a file's statements has already gone with that file's tree.
        if others := {fact for fact in facts if fact.search is None}:
            self.memo.forget(others)
        readers = self.dependencies.readers_of(facts)
        summaries = [reader for reader in readers if isinstance(reader, _Summary)]
        for summary in summaries:
            self._unsettle(*summary)
        if readers := readers.difference(summaries):
            self._listener.facts_changed(readers, facts)

"""Checking a file against the rest of its project, and knowing when it must be checked again."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from lintfront.ci.decision import Decider
from lintfront.config import Settings
from lintfront.errors import LintfrontError
from lintfront.index.files import Files, Layout
from lintfront.index.index import Index
from lintfront.linting import preferred_import, turns
from lintfront.linting.results import Checked
from lintfront.linting.sound_calls import SoundCalls
from lintfront.linting.suppression import is_suppressed
from lintfront.logcalls.candidates import possible_log_calls
from lintfront.logcalls.checker import CallChecker
from lintfront.logcalls.explain import ExplainedCall, explain
from lintfront.logcalls.imported_loggers import imported_loggers
from lintfront.logcalls.loggers.causes import Cause
from lintfront.logcalls.loggers.libraries import AUTOMATIC, KnownLibraries
from lintfront.logcalls.loggers.patches import Patches
from lintfront.semantics.inferring.evaluator import Evaluator
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.project.import_graph import ImportGraph
from lintfront.semantics.project.program import Program
from lintfront.semantics.source import limits, parsing, recovery, search
from lintfront.semantics.source.changes import Change
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Call
from lintfront.semantics.tracking import Fact
from lintfront.text import Source, Span
from lintfront.tools.process import Cancelled

T = TypeVar("T")
P = ParamSpec("P")
logger = logging.getLogger(__name__)


class _Result(NamedTuple):
    """Names what was worked out about a file: its findings for these rules, or with none, its explained calls."""

    path: Path
    codes: frozenset[str] = frozenset()
    only: tuple[Span, ...] = ()


def stated_loggers(settings: Settings, decider: Decider) -> dict[str, str]:
    """Each name with its dialect: those of our `loggers`, and of ruff's `logger-objects`."""
    config = None
    with suppress(LintfrontError):  # A broken ruff config is reported where ruff is needed.
        config = decider.configs.nearest(decider.root)
    return {**dict.fromkeys(config.logger_objects if config else (), AUTOMATIC), **settings.loggers}


def _in_turn(method: Callable[Concatenate[Analysis, P], T]) -> Callable[Concatenate[Analysis, P], T]:
    """The method has the index to itself, and no other work depends on what it reads."""

    @wraps(method)
    def take_turn(self: Analysis, /, *args: P.args, **kwargs: P.kwargs) -> T:
        def work() -> T:
            with self._index.memo.recording(is_part=False):
                return method(self, *args, **kwargs)

        return self._turns.take(work)

    return take_turn


@dataclass(eq=False)
class Analysis:
    """One project under one set of settings. Any thread may call it."""

    layout: Layout
    repository_now: Callable[[], Layout] | None = None
    buffers: Mapping[Path, Source] = field(default_factory=dict)
    hidden: frozenset[Path] = frozenset()
    loggers: Mapping[str, str] = field(default_factory=dict)
    preferred_imports: Mapping[str, str] = field(default_factory=dict)
    oldest_python: tuple[int, int] | None = None
    is_live: bool = False
    """As in a server. Then it keeps track of what each result rests on."""
    lender: Index | None = None

    def __post_init__(self) -> None:
        self._is_listed = False
        files = Files(replace(self.layout, project_files=self._listed), self.buffers, self.hidden)
        self._index = Index(files, self, is_live=self.is_live, lender=self.lender)
        libraries = KnownLibraries(self.loggers)
        self._inference = Evaluator(Program(self._index), libraries)
        self._checker = CallChecker(self._inference, libraries, self.oldest_python)
        self._turns = turns.Turns()
        self._results: dict[Path, set[_Result]] = {}
        self._sound_calls: dict[_Result, SoundCalls] = {}
        self._clean: set[_Result] = set()
        """Closed files that are known to have no findings."""
        self._outdated: set[Path] = set()
        self._typed_in: set[Fact] = set()
        """What the last keystroke needed, which the next is likely to need too."""

    def as_of(self, texts: Mapping[Path, Source | None]) -> Analysis:
        """The same project with these texts in place of the saved files, and without buffers. None is for no file."""
        buffers = {path: source for path, source in texts.items() if source}
        hidden = frozenset(texts.keys() - buffers)
        return replace(self, buffers=buffers, hidden=hidden, is_live=False, lender=self._index)

    def check(self, source: Source, codes: Collection[str], only: tuple[Span, ...] = ()) -> Checked:
        """The unsuppressed findings of these rules, everywhere or `only` at some spans. Raises past the limits."""
        try:
            return self._check(source, _Result(source.path, frozenset(codes), only))
        except (LintfrontError, Cancelled):
            raise
        except Exception as error:
            raise LintfrontError(f"checking {source.path} failed, which is a bug in Lintfront: {error!r}") from error

    @_in_turn
    def _check(self, source: Source, result: _Result) -> Checked:
        with self._index.seeing(source) as is_real, self._index.memo.recording(is_part=False) as facts:
            with self._unless_hurried():
                self._index.settle()
            if result in self._clean:
                return Checked()
            calls, checked = self._check_text(source, result)
            if self.is_live:
                facts |= calls.facts()
                self._keep(result, calls, facts, is_real=is_real, is_clean=not (checked.findings or checked.problems))
        if turns.current_keystroke() or (source.path in self.buffers and not self._typed_in):
            self._typed_in = facts
        # The gate goes on to check the earlier version of a file with findings, and borrows its tree.
        if source.path not in self.buffers and (self.is_live or not checked.findings):
            self._index.release(source.path)
        self._index.trim(facts | self._typed_in)
        return checked

    @_in_turn
    def explain(self, source: Source, within: Span) -> list[ExplainedCall]:
        """The logging calls that touch the span."""
        with self._reading_for(source) as module:
            around = search.widened(module, Span(max(within.start - 1, 0), min(within.end, len(module.text))))
            calls = sorted(possible_log_calls(module, around), key=lambda call: call.span)
            explained = [explain(call, self._checker) for call in calls if call.span.touches(within)]
        return [call for call in explained if call]

    @_in_turn
    def calls_around(self, source: Source, span: Span) -> list[Span]:
        """The calls there that look like logging. It resolves no name, so a keystroke can afford it."""
        with self._index.seeing(source):
            module = self._module(source)
            calls = possible_log_calls(module, search.widened(module, span), aliases=frozenset())
            return [call.span for call in calls]

    @_in_turn
    def unchecked(self, source: Source, *, only_unresolved: bool = False) -> list[tuple[Span, Cause]]:
        """The logging calls that can't be checked in full, each with why."""
        found = []
        with self._reading_for(source) as module:
            for call in possible_log_calls(module, search.whole(module)):
                self.before_work(module.path)
                if cause := self._checker.cause(call, only_unresolved=only_unresolved):
                    found.append((call.span, cause))
        return found

    def imported_loggers(self, path: Path) -> set[str]:
        return self.read(path, lambda module, inference: imported_loggers(module, inference, self._checker)) or set()

    @_in_turn
    def read(self, path: Path, reader: Callable[[Module, Inference], T]) -> T | None:
        """What the reader makes of a file. None if it is missing, or past the limits."""
        module = self._index.load(path)
        return reader(module, self._inference) if module else None

    @_in_turn
    def texts(self, paths: Sequence[Path]) -> dict[Path, str]:
        """Empty for a file that can't be read."""
        return {path: self._index.read_text(path) for path in paths}

    def import_graph(self, texts: Mapping[Path, str]) -> ImportGraph:
        """It has an index of its own, so that it needs no turn."""
        return ImportGraph(Program(Index(Files(self.layout, {}), self.as_of({}), is_live=False)), texts)

    def prepare(self) -> None:
        """Survey the project's patches, which every finding depends on, before a keystroke needs them."""
        recovery.logical_line_pattern()
        self._survey_patches()

    def snapshot(self) -> Files:
        """Every Python file of the repository as it is now, excluded ones too. An edit can't go by the last look."""
        return Files(self.repository_now() if self.repository_now else self.layout, dict(self.buffers))

    def changed(self, path: Path) -> None:
        """Take note that a buffer was opened, edited or closed."""
        if self._is_listed and path in self.buffers:
            self.layout.takes_buffer(path)  # If git has to be asked, then outside the lock.
        self._take_note(self._index.changed, path)

    def refresh(self, changed: Iterable[Path]) -> None:
        """Take note of files and folders that changed on disk. A keystroke can get in between any two."""
        for path in changed:
            self._take_note(self._index.changed_on_disk, path)
        self._turns.take(self._index.refresh)

    @_in_turn
    def take_outdated(self) -> set[Path]:
        """The files whose results may have changed with other files since the last call."""
        self._index.settle()
        outdated, self._outdated = self._outdated, set()
        return outdated

    def file_changed(self, path: Path, change: Change | None) -> None:
        for result in self._results.get(path, ()):
            self._clean.discard(result)
            if change and result in self._sound_calls:
                self._sound_calls[result].follow(change)
            else:
                self._sound_calls.pop(result, None)

    def facts_changed(self, readers: set[Hashable], facts: set[Fact]) -> None:
        for result in readers:
            assert isinstance(result, _Result)
            self._clean.discard(result)
            if result in self._sound_calls:
                self._sound_calls[result].doubt(facts)
            # Whoever changes a file's own text knows that it is to be checked again.
            if any(fact.subject != str(result.path) for fact in facts):
                self._outdated.add(result.path)

    def before_work(self, path: Path) -> None:
        if self.is_live:
            turns.before_work(path)

    def _listed(self, ending: str) -> Sequence[Path]:
        def list_files() -> None:
            self.layout.project_files(ending)
            for path in list(self.buffers):
                self.layout.takes_buffer(path)
            self._is_listed = True

        if not self._is_listed:
            raise turns.Detour(list_files)
        return self.layout.project_files(ending)

    @_in_turn
    def _survey_patches(self) -> None:
        Patches(self._inference, self._index.root)
        self._index.trim(self._typed_in)

    @_in_turn
    def _take_note(self, tell_index: Callable[[Path], None], path: Path) -> None:
        tell_index(path)
        if path not in self.buffers:
            self._index.dependencies.remove(_Result(path))
            for result in self._results.get(path, ()):
                self._sound_calls.pop(result, None)
            self._index.trim(self._typed_in)

    def _check_text(self, source: Source, result: _Result) -> tuple[SoundCalls, Checked]:
        checks_imports = preferred_import.RULE.code in result.codes and bool(self.preferred_imports)
        code = None
        if (calls := self._sound_calls.get(result)) is None:
            calls = SoundCalls(code := parsing.code_within_limits(source))
            # Parsing takes most of the time, and many files have no call that could log.
            if not (calls.picked or checks_imports or source.path in self.buffers or limits.may_be_too_deep(code)):
                return calls, Checked()
        module = self._module(source)
        if code is not None and module.half_typed:
            calls = SoundCalls(module.code)
        checked = self._check_calls(module, calls, result)
        if checks_imports:
            checked.findings.extend(preferred_import.check(module, self.preferred_imports))
        findings = (finding for finding in checked.findings if not is_suppressed(module, finding))
        return calls, replace(checked, findings=sorted(findings, key=lambda finding: finding.span))

    def _check_calls(self, module: Module, calls: SoundCalls, result: _Result) -> Checked:
        checked, sound, keystroke = Checked(), [], turns.current_keystroke()
        to_check = calls.to_check(module, with_doubted=keystroke is None)
        if keystroke and calls.doubted:
            keystroke.is_unfinished = True
        for call in (each for each in to_check if not result.only or any(map(each.span.touches, result.only))):
            self.before_work(module.path)
            with self._unless_hurried(), self._surviving(call, checked), self._index.memo.recording() as facts:
                findings = self._checker.check(call, result.codes)
                checked.findings += findings
                sound += [] if findings else [(call, facts)]
        # Only now, since the index doesn't hear of the reads of a check that gives way.
        for call, facts in sound:
            calls.add(call, facts)
        return checked

    def _keep(self, result: _Result, calls: SoundCalls, facts: set[Fact], *, is_real: bool, is_clean: bool) -> None:
        self._results.setdefault(result.path, set()).add(result)
        if result.path in self.buffers:
            self._sound_calls[result] = calls
        else:
            facts = {fact for fact in facts if fact.subject != str(result.path)}
            self._clean.update([result] if is_clean else [])
        (self._index.dependencies.record if is_real else self._index.dependencies.extend)(result, facts)

    @contextmanager
    def _reading_for(self, source: Source) -> Iterator[Module]:
        """The file is outdated when what the block reads of other files changes."""
        with self._index.seeing(source), self._index.memo.recording() as facts:
            yield (module := self._module(source))
            if self.is_live:
                others = {fact for fact in facts if fact.subject != module.fact.subject}
                self._index.dependencies.extend(_Result(source.path), others)

    def _module(self, source: Source) -> Module:
        module = self._index.parse(source.path)
        assert module
        return module

    @contextmanager
    def _unless_hurried(self) -> Iterator[None]:
        """On a keystroke, leave out what needs other files to be read."""
        try:
            yield
        except turns.PutOff:
            if (keystroke := turns.current_keystroke()) is None:
                raise
            keystroke.is_unfinished = True

    @contextmanager
    def _surviving(self, call: Call, checked: Checked) -> Iterator[None]:
        """A check that fails costs only its own call."""
        try:
            yield
        except Exception as error:
            path, row = call.module.path, call.module.source.row(call.span.start) + 1
            logger.debug("A check failed at %s:%d", path, row, exc_info=True)
            checked.problems.append(f"{path}:{row}: a check failed on this call: {error!r}")

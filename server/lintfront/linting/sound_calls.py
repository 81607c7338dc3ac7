"""The calls of a file that are known to be sound, so that after an edit only the others are checked."""

from __future__ import annotations

from collections.abc import Iterable, Set

from lintfront.logcalls.candidates import logger_aliases, picks
from lintfront.semantics.source import search
from lintfront.semantics.source.changes import Change
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Call
from lintfront.semantics.tracking import Fact
from lintfront.text import Span


class SoundCalls:
    """A call with a finding is always checked again, since its fixes hold nodes of the text that they were made for."""

    def __init__(self, code: str) -> None:
        self._reads: dict[Span, Set[Fact] | None] = {}
        """For each call, what its soundness rests on; None if it has to be checked."""
        self.doubted: set[Span] = set()
        """Of the calls to be checked, those that were sound and have not been edited themselves."""
        self._aliases = logger_aliases(code)
        self._may_have_other_aliases = False
        self._unsearched: Span | None = None
        self.picked = picks(code, Span(0, len(code)), self._aliases)
        """The opening brackets of calls that have yet to be looked up in the tree."""

    def to_check(self, module: Module, *, with_doubted: bool) -> list[Call]:
        if self._may_have_other_aliases and (aliases := logger_aliases(module.code)) != self._aliases:
            self._aliases, self._reads, self.doubted, self._unsearched = aliases, {}, set(), search.whole(module)
        if self._unsearched:
            self.picked = picks(module.code, self._unsearched, self._aliases)
        found = {call.span: call for offset in self.picked if (call := search.call_opened_at(module, offset))}
        self._reads.update(dict.fromkeys(found))
        self.picked, self._unsearched, self._may_have_other_aliases = [], None, False
        if with_doubted:
            self.doubted = set()
        spans = sorted(span for span, facts in self._reads.items() if facts is None and span not in self.doubted)
        return [call for span in spans if (call := found.get(span) or search.call_at(module, span))]

    def add(self, call: Call, facts: Set[Fact]) -> None:
        self._reads[call.span] = facts

    def facts(self) -> set[Fact]:
        return set().union(*filter(None, self._reads.values()))

    def follow(self, change: Change) -> None:
        self._may_have_other_aliases |= any(map(logger_aliases, change.texts))
        # A rule may walk the function around its call, which no search records.
        self._doubt(span for span in self._reads if span.touches(change.functions))
        start, end = change.statements
        if self._unsearched:
            start, end = min(start, self._unsearched.start), max(end, self._unsearched.end)
        moved = {
            span: span if span.end <= start else span.shifted(change.growth)
            for span in self._reads
            if span.end <= start or span.start >= end
        }
        self._reads = {new: self._reads[old] for old, new in moved.items()}
        self.doubted = {moved[span] for span in self.doubted if span in moved}
        self._unsearched = Span(start, end + change.growth)

    def doubt(self, changed: Set[Fact]) -> None:
        self._doubt(span for span, facts in self._reads.items() if facts and not facts.isdisjoint(changed))

    def _doubt(self, spans: Iterable[Span]) -> None:
        sound = [span for span in spans if self._reads[span] is not None]
        self.doubted.update(sound)
        self._reads.update(dict.fromkeys(sound))

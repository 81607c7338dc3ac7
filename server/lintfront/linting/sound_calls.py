"""The calls of a file that are known to be sound, so that after an edit only the others are checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set

from lintfront.semantics import search
from lintfront.semantics.changes import Change
from lintfront.semantics.parsing import Module
from lintfront.semantics.reads import Fact
from lintfront.semantics.syntax import Call
from lintfront.text import Span


class SoundCalls:
    """A call with a finding is always checked again, since its fixes hold nodes of the text that they were made for."""

    def __init__(self, module: Module) -> None:
        self._reads: dict[Span, Set[Fact] | None] = {}
        """For each call, what its soundness rests on; None if it has to be checked."""
        self._unsearched: Span | None = search.whole(module)

    def to_check(self, module: Module, find_calls: Callable[[Module, Span], Iterable[Call]]) -> list[Call]:
        found = {call.span: call for call in find_calls(module, self._unsearched)} if self._unsearched else {}
        self._reads.update(dict.fromkeys(found))
        self._unsearched = None
        spans = sorted(span for span, facts in self._reads.items() if facts is None)
        return [call for span in spans if (call := found.get(span) or search.call_at(module, span))]

    def add(self, call: Call, facts: Set[Fact]) -> None:
        self._reads[call.span] = facts

    def facts(self) -> set[Fact]:
        return set().union(*filter(None, self._reads.values()))

    def follow(self, change: Change) -> None:
        start, end = change.region
        if self._unsearched:
            start, end = min(start, self._unsearched.start), max(end, self._unsearched.end)
        self._reads = {
            span if span.end <= start else span.shifted(change.growth): facts
            for span, facts in self._reads.items()
            if span.end <= start or span.start >= end
        }
        self._unsearched = Span(start, end + change.growth)

    def doubt(self, changed: Set[Fact]) -> None:
        for span, facts in self._reads.items():
            if facts and not facts.isdisjoint(changed):
                self._reads[span] = None

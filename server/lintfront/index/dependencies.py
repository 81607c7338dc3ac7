"""Who has read which fact."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Set

from lintfront.semantics.tracking import Fact


class Dependencies:
    """A reader is anything that keeps a result: a file's findings, or its summary for one question."""

    def __init__(self) -> None:
        self._facts_of: dict[Hashable, tuple[Fact, ...]] = {}
        self._readers: dict[Hashable, dict[Fact, set[Hashable]]] = {}
        """By the fact's subject."""

    def readers(self) -> list[Hashable]:
        return list(self._facts_of)

    def record(self, reader: Hashable, facts: Set[Fact]) -> None:
        """In place of what it read before."""
        before = set(self._facts_of.get(reader, ()))
        self._unlink(reader, before - facts)
        for fact in facts - before:
            self._readers.setdefault(fact.subject, {}).setdefault(fact, set()).add(reader)
        self._facts_of[reader] = tuple(facts)

    def extend(self, reader: Hashable, facts: Set[Fact]) -> None:
        self.record(reader, {*self._facts_of.get(reader, ()), *facts})

    def remove(self, reader: Hashable) -> None:
        self._unlink(reader, self._facts_of.pop(reader, ()))

    def facts_about(self, subject: Hashable) -> Collection[Fact]:
        return self._readers.get(subject, {}).keys()

    def readers_of(self, facts: Iterable[Fact]) -> set[Hashable]:
        return {reader for fact in facts for reader in self._readers.get(fact.subject, {}).get(fact, ())}

    def _unlink(self, reader: Hashable, facts: Iterable[Fact]) -> None:
        for fact in facts:
            by_fact = self._readers[fact.subject]
            by_fact[fact].remove(reader)
            if not by_fact[fact]:
                del by_fact[fact]
            if not by_fact:
                del self._readers[fact.subject]

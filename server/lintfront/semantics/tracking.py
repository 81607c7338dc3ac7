"""Remembered answers, each with what it was worked out from, so that a change drops only the answers it affects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Search = Callable[..., Iterable[object]]
"""Takes a module, a word and a span, and gives what it finds there."""

# Real chains of imports, factories and attributes are a few dozen steps; this keeps clear of Python's own limit.
_MAX_DEPTH = 80
# A dense cycle can't be remembered halfway, and would take exponential time.
_MAX_STEPS = 5_000


class Fact(NamedTuple):
    """Something that may change, recorded by the code that reads it. A subject alone is that a file can be parsed."""

    subject: Hashable
    """The name of a file or a folder, or a question about the whole project."""
    search: Search | None = None
    """For a file: the search that was run on it. The fact changes with any statement in which that finds something."""
    word: str = ""
    """What was searched for, or the name that was looked up in the folder."""
    scope: str = ""
    """The name of the function or class that the search kept to."""


class Recording:
    """Not a generator, which would take three times as long on the hottest path of a check."""

    def __init__(self, memo: Memo, is_part: bool) -> None:
        self._memo, self._is_part, self._outer = memo, is_part, memo.facts

    def __enter__(self) -> set[Fact]:
        self._memo.facts = set()
        return self._memo.facts

    def __exit__(self, *_: Any) -> None:
        if self._is_part:
            self._outer |= self._memo.facts
        self._memo.facts = self._outer


class Memo:
    """An answer may hold nodes, so it lasts only as long as the syntax trees that it came from."""

    def __init__(self) -> None:
        self.facts: set[Fact] = set()
        """What the work in hand has read so far."""
        self._answers: dict[Hashable, tuple[Any, set[Fact], int]] = {}
        self.clock = 0
        """Counts the answers that were remembered."""
        self._in_progress: dict[Hashable, int] = {}
        self._cut_at = _MAX_DEPTH
        self._steps = 0

    def recording(self, *, is_part: bool = True) -> Recording:
        """Collect what a `with` block reads. Unless it `is_part` of the work around it, that doesn't depend on it."""
        return Recording(self, is_part)

    def get(self, key: Hashable, compute: Callable[[], T], *, otherwise: T, in_cycle: T | None = None) -> T:
        """`otherwise` answers a question that is too deep to follow, and `in_cycle` one that leads back to itself."""
        answer: T
        if known := self._answers.get(key):
            answer, facts, _ = known
            self.facts |= facts
            return answer
        depth = len(self._in_progress)
        self._steps = self._steps + 1 if depth else 0
        if key in self._in_progress:
            self._cut_at = min(self._cut_at, self._in_progress[key])
            return otherwise if in_cycle is None else in_cycle
        if depth >= _MAX_DEPTH or self._steps > _MAX_STEPS:
            self._cut_at = 0
            return otherwise
        outer_cut, self._cut_at = self._cut_at, _MAX_DEPTH
        self._in_progress[key] = depth
        try:
            with self.recording() as facts:
                answer = compute()
            # An answer that was cut short by an outer question would depend on the order of the questions.
            if self._cut_at >= depth:
                self.clock += 1
                self._answers[key] = answer, facts, self.clock
            return answer
        finally:
            del self._in_progress[key]
            self._cut_at = min(outer_cut, self._cut_at if self._cut_at < depth else _MAX_DEPTH)

    @contextmanager
    def afresh(self) -> Iterator[set[Fact]]:
        """For work that is kept by itself, and so must not depend on the question that led to it. Gives its reads."""
        outer = self._in_progress, self._cut_at, self._steps
        self._in_progress, self._cut_at = {}, _MAX_DEPTH
        try:
            with self.recording(is_part=False) as facts:
                yield facts
        finally:
            self._in_progress, self._cut_at, self._steps = outer

    def forget(self, changed: Set[Fact], *, since: int = 0) -> None:
        """`since` spares looking at the answers from before that `clock`, if none of them can have read these facts."""
        newer = takewhile(lambda item: item[1][2] >= since, reversed(self._answers.items()))
        # Deleting in place spares hashing every key that stays.
        for key in [key for key, (_, facts, _) in newer if not facts.isdisjoint(changed)]:
            del self._answers[key]

"""Remembered answers, each with what it was worked out from, so that a change drops only the answers it affects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

# Real chains of imports, factories and attributes are a few dozen steps; this keeps clear of Python's own limit.
_MAX_DEPTH = 80
# A dense cycle can't be remembered halfway, and would take exponential time.
_MAX_STEPS = 5_000


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[Any, set[Hashable]]] = {}
        self._inputs: set[Hashable] = set()
        self._in_progress: dict[Hashable, int] = {}
        self._cut_at = _MAX_DEPTH
        self._steps = 0

    def depend_on(self, input_: Hashable) -> None:
        self._inputs.add(input_)

    @contextmanager
    def recording(self) -> Iterator[set[Hashable]]:
        """Collect the inputs of all that is asked inside the block."""
        outer, self._inputs = self._inputs, set()
        try:
            yield self._inputs
        finally:
            outer |= self._inputs
            self._inputs = outer

    def get(self, key: Hashable, compute: Callable[[], T], *, otherwise: T, in_cycle: T | None = None) -> T:
        """`otherwise` answers a question that is too deep to follow, and `in_cycle` one that leads back to itself."""
        answer: T
        if known := self._answers.get(key):
            answer, inputs = known
            self._inputs |= inputs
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
            with self.recording() as inputs:
                answer = compute()
            # An answer that was cut short by an outer question would depend on the order of the questions.
            if self._cut_at >= depth:
                self._answers[key] = answer, inputs
            return answer
        finally:
            del self._in_progress[key]
            self._cut_at = min(outer_cut, self._cut_at if self._cut_at < depth else _MAX_DEPTH)

    def forget(self, *inputs: Hashable) -> None:
        changed = set(inputs)
        # Deleting in place spares hashing every key that stays, and this runs after each file.
        for key in [key for key, (_, used) in self._answers.items() if not changed.isdisjoint(used)]:
            del self._answers[key]

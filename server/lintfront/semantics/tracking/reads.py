"""What an answer was worked out from. The code that reads a fact records it, so no caller has to."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

Search = Callable[..., Iterable[object]]
"""Takes a module, a word and a span, and gives what it finds there."""


class Fact(NamedTuple):
    """Something that was read and may change. With a subject alone, it is that a file can be parsed."""

    subject: Hashable
    """The name of a file or a folder, or a question about the whole project."""
    search: Search | None = None
    """For a file: the search that was run on it. The fact changes with any statement in which that finds something."""
    word: str = ""
    """What was searched for, or the name that was looked up in the folder."""
    scope: str = ""
    """The name of the function or class that the search kept to."""


class Recorder:
    def __init__(self) -> None:
        self.facts: set[Fact] = set()

    def recording(self, *, is_part: bool = True) -> Recording:
        """Collect what a `with` block reads. Unless it `is_part` of the work around it, that doesn't depend on it."""
        return Recording(self, is_part)


class Recording:
    """Not a generator, which would take three times as long on the hottest path of a check."""

    def __init__(self, recorder: Recorder, is_part: bool) -> None:
        self._recorder, self._is_part, self._outer = recorder, is_part, recorder.facts

    def __enter__(self) -> set[Fact]:
        self._recorder.facts = set()
        return self._recorder.facts

    def __exit__(self, *_: Any) -> None:
        if self._is_part:
            self._outer |= self._recorder.facts
        self._recorder.facts = self._outer

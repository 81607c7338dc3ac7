"""A cache whose entries are each filled by one thread, with no lock held meanwhile."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from threading import Event
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Once(Generic[K, V]):
    """Others that need the entry wait for it. If filling fails or is cancelled, the next of them tries."""

    def __init__(self) -> None:
        self.filled: dict[K, V] = {}
        self._filling: dict[K, Event] = {}

    def asked_for(self) -> list[K]:
        return [*self._filling.copy() | self.filled.copy()]

    def get(self, key: K, fill: Callable[[], V]) -> V:
        return self.filled[key] if key in self.filled else self.get_many([key], lambda _: {key: fill()})[key]

    def get_many(self, keys: Iterable[K], fill: Callable[[list[K]], Mapping[K, V]]) -> dict[K, V]:
        """`fill` is given the missing keys together."""
        keys = list(dict.fromkeys(keys))
        while missing := [key for key in keys if key not in self.filled]:
            done = Event()
            claims = {key: self._filling.setdefault(key, done) for key in missing}
            mine = [key for key, claim in claims.items() if claim is done]
            try:
                if unfilled := [key for key in mine if key not in self.filled]:
                    self.filled.update(fill(unfilled))
            finally:
                for key in mine:
                    del self._filling[key]
                done.set()
            for claim in set(claims.values()):
                claim.wait()
        return {key: self.filled[key] for key in keys}

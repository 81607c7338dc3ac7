"""The syntax trees that are kept. A tree takes dozens of times the memory of its text, so few are."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from lintfront.semantics.source.parsing import Module
from lintfront.semantics.tracking import Fact, Memo


class ParsedModules:
    def __init__(self, memo: Memo, most_characters: int) -> None:
        self._memo, self._most_characters = memo, most_characters
        self._modules: dict[Path, Module] = {}
        """The longest unused first."""
        self._added_at: dict[Path, int] = {}
        self._characters = 0

    def get(self, path: Path) -> Module | None:
        return self._modules.get(path)

    def add(self, module: Module) -> None:
        self._modules[module.path] = module
        self._added_at[module.path] = self._memo.clock
        self._characters += len(module.text)

    def drop(self, paths: Collection[Path]) -> None:
        if dropped := [self._modules.pop(path) for path in paths if path in self._modules]:
            since = min(self._added_at.pop(module.path) for module in dropped)
            self._memo.forget({module.fact for module in dropped}, since=since)
            for module in dropped:
                self._characters -= len(module.text)
                module.release()

    def trim(self, in_use: Collection[Fact]) -> None:
        """Past the limit, drop the longest unused of those not in use: a good many, since each drop takes a search."""
        for module in [module for module in self._modules.values() if module.fact in in_use]:
            self._modules[module.path] = self._modules.pop(module.path)
        if self._characters > self._most_characters:
            excess, dropped = self._characters - self._most_characters * 0.8, []
            for path, module in self._modules.items():
                if excess > 0 and module.fact not in in_use:
                    excess -= len(module.text)
                    dropped.append(path)
            self.drop(dropped)

"""The syntax trees that are kept. A tree takes dozens of times the memory of its text, so few are."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from lintfront.semantics.memo import Memo
from lintfront.semantics.parsing import Module
from lintfront.semantics.reads import Fact


class ParsedModules:
    def __init__(self, memo: Memo, most_characters: int) -> None:
        self._memo, self._most_characters = memo, most_characters
        self._modules: dict[Path, Module] = {}
        """The longest unused first."""

    def get(self, path: Path) -> Module | None:
        return self._modules.get(path)

    def add(self, module: Module) -> None:
        self._modules[module.path] = module

    def drop(self, paths: Collection[Path]) -> None:
        if dropped := [self._modules.pop(path) for path in paths if path in self._modules]:
            self._memo.forget({module.fact for module in dropped})
            for module in dropped:
                module.release()

    def trim(self, in_use: Collection[Fact]) -> None:
        """Drop the longest unused until the rest are within the limit, or in use."""
        for path in [path for path, module in self._modules.items() if module.fact in in_use]:
            self._modules[path] = self._modules.pop(path)
        excess = sum(len(module.text) for module in self._modules.values()) - self._most_characters
        dropped = []
        for path, module in self._modules.items():
            if excess > 0 and module.fact not in in_use:
                excess -= len(module.text)
                dropped.append(path)
        self.drop(dropped)

"""One text of one file, as the guards see it."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TypeVar

from lintfront.fixing.structure.newer_syntax import tree_of
from lintfront.fixing.structure.nodes import defers_annotations
from lintfront.fixing.structure.outline import Outline
from lintfront.fixing.structure.protection import Protection
from lintfront.fixing.structure.usage import Usage
from lintfront.text import Source

_T = TypeVar("_T")

# A tree takes dozens of times the memory of its text, so only what is drawn from it is kept for long.
recent_tree = lru_cache(maxsize=2)(tree_of)


class Structure:
    """Of code that can't be parsed, the outline and the usage are empty."""

    def __init__(self, source: Source, *, has_lazy_annotations: bool = False) -> None:
        """From Python 3.14, annotations are lazy without being asked."""
        self.source, self.path = source, source.path
        self._is_lazy = has_lazy_annotations or source.path.suffix == ".pyi"

    @property
    def is_readable(self) -> bool:
        return self._usage is not None

    @cached_property
    def outline(self) -> Outline:
        """Without the inside of its functions, which few files are asked for."""
        return self._draw(Outline.of) or Outline()

    @cached_property
    def full_outline(self) -> Outline:
        return self._draw(partial(Outline.of, with_functions=True)) or Outline()

    @property
    def usage(self) -> Usage:
        return self._usage or Usage()

    @cached_property
    def protection(self) -> Protection:
        return Protection(self.source)

    @cached_property
    def _usage(self) -> Usage | None:
        return self._draw(Usage.of)

    def _draw(self, reader: Callable[[ast.Module, bool], _T]) -> _T | None:
        if tree := recent_tree(self.source):
            with suppress(RecursionError):
                return reader(tree, self._is_lazy or defers_annotations(tree))
        return None

"""Repeating a round of edits until it changes nothing."""

from __future__ import annotations

from collections.abc import Callable

from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.process import raise_if_cancelled
from lintfront.tools.python_parser import syntax_tree

_MAX_ROUNDS = 50


def converge(source: Source, one_round: Callable[[Source], Source]) -> Source:
    for _ in range(_MAX_ROUNDS):
        raise_if_cancelled()
        fixed = one_round(source)
        if fixed.text == source.text:
            return source
        source = fixed
    raise LintfrontError(f"{source.path} was left as it is: its fixes still changed it after {_MAX_ROUNDS} rounds")


def parses(source: Source) -> bool:
    return syntax_tree(source.code) is not None

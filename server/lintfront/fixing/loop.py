"""Repeating a round of edits until it changes nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.choosing import Choice, automatic_fix
from lintfront.text import Edit, Source
from lintfront.tools.process import raise_if_cancelled
from lintfront.tools.python_parser import syntax_tree

__all__ = ["automatic_edits", "automatic_fix", "converge", "parses"]

_MAX_ROUNDS = 50


def converge(source: Source, one_round: Callable[[Source], Source]) -> Source:
    for _ in range(_MAX_ROUNDS):
        raise_if_cancelled()
        fixed = one_round(source)
        if fixed.text == source.text:
            return source
        source = fixed
    raise LintfrontError(f"{source.path} was left as it is: its fixes still changed it after {_MAX_ROUNDS} rounds")


def automatic_edits(source: Source, findings: Iterable[Finding], *, unsafe: bool) -> list[Edit]:
    fixable = [each for each in findings if (fix := automatic_fix(each, unsafe=unsafe)) and fix.edits]
    return Choice(source, lambda _: ()).among(fixable).edits


def parses(source: Source) -> bool:
    return syntax_tree(source.code) is not None

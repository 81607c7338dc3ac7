"""The names that a fix may write: variables in scope, corrected spellings and new keywords."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import count
from keyword import iskeyword

from lintfront.logcalls.call import LogCall
from lintfront.logcalls.formats import Placeholder
from lintfront.semantics.source import scopes
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.syntax import Definition, Name, Node, last_name


def is_variable(name: str, place: Node) -> bool:
    """Whether the name holds data here, rather than a module, a function, a class or nothing."""
    variable = scopes.lookup(name, place) if name.isidentifier() and not iskeyword(name) else None
    return variable is not None and any(not isinstance(b.origin, Import | Definition) for b in variable.bindings)


def is_usable(name: str, place: Node) -> bool:
    """Whether a fix may pass it: reading an unbound variable would raise where the call didn't before."""
    variable = scopes.lookup(name, place)
    return variable is not None and variable.is_always_bound and is_variable(name, place)


def is_out_of_order(placeholders: Sequence[Placeholder], call: LogCall) -> bool:
    """Whether the names show that the values come in another order than their placeholders."""
    passed = [last_name(given.value) for given in call.values]
    return any(p.key in passed and p.key not in passed[index : index + 1] for index, p in enumerate(placeholders))


def nearest(name: str, candidates: Sequence[str], cutoff: float = 0.75) -> str | None:
    by_spelling = {_spelling(candidate): candidate for candidate in reversed(candidates)}
    return next((by_spelling[match] for match in get_close_matches(_spelling(name), by_spelling, 1, cutoff)), None)


def is_respelling(name: str, other: str) -> bool:
    return _spelling(name) == _spelling(other)


def longer_names(call: LogCall, name: str) -> list[str]:
    """The variables in scope that have the name as a part of theirs, and that the call doesn't show yet."""
    shown = {part.text for part in call.node.walk() if isinstance(part, Name)}
    longer = (other for other in scopes.words_before(call.node) if f"_{name}_" in f"_{other}_" and other not in shown)
    local = (other for other in longer if (variable := scopes.lookup(other, call.node)) and variable.is_local)
    return [other for other in local if is_usable(other, call.node)]


def _spelling(name: str) -> str:
    return name.replace("_", "").lower()


def field_names(values: Sequence[Node], taken: Iterable[str]) -> list[str]:
    """A distinct keyword for each value, after the last name in its expression."""
    names: list[str] = []
    reserved = {*taken, "format", "level", "failure", "self"}
    for value in values:
        words = [word.strip("_") for word in re.findall(r"[^\W\d]\w*", value.text)]
        stem = next((w for w in reversed(words) if w.isidentifier() and not iskeyword(w)), "value")
        stem = "value" if stem.startswith("log_") else stem
        options = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        names.append(next(name for name in options if name not in reserved and name not in names))
    return names

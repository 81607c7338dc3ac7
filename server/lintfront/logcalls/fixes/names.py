"""Finding the variable in scope that a placeholder was meant for, going by the words around the placeholder."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import count
from keyword import iskeyword

from lintfront.findings import Fix
from lintfront.logcalls import value_types
from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import by_position, repair
from lintfront.logcalls.fixes.new_argument import NewArgument
from lintfront.logcalls.formats import Placeholder
from lintfront.semantics.source import scopes, surroundings
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.syntax import Argument, Call, Definition, Name, Node, last_name

_WORD = re.compile(r"[^\W\d_]+")
FILLER_WORDS = frozenset("a an and are as at by for from got has in into is of on or than the to was were with".split())
_SECRET = re.compile(r"(?i)passw|secret|token|credential|api_?key|private_?key")
_ERROR_WORDS = re.compile(r"(?i)error|exception|fail|reason|cannot|could ?n.?t|unable")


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
    passed = [last_name(given.node) for given in call.values]
    return any(p.key in passed and p.key not in passed[index : index + 1] for index, p in enumerate(placeholders))


def nearest(name: str, candidates: Sequence[str], cutoff: float = 0.75) -> str | None:
    by_spelling = {_spelling(candidate): candidate for candidate in reversed(candidates)}
    return next((by_spelling[match] for match in get_close_matches(_spelling(name), by_spelling, 1, cutoff)), None)


def is_respelling(name: str, other: str) -> bool:
    return _spelling(name) == _spelling(other)


def longer_names(call: LogCall, name: str) -> list[str]:
    """The variables in scope that have the name as a part of theirs, and that the call doesn't show yet."""
    shown = {part.text for part in call.node.walk() if isinstance(part, Name)}
    longer = (other for other in scopes.words_before(call.node) if f"_{name}_" in f"_{other}_")
    return [other for other in longer if other not in shown and _is_at_hand(other, call.node)]


def pass_fitting_names(call: LogCall, placeholders: Sequence[Placeholder]) -> list[Fix]:
    """A fix that supplies each missing value from a variable, if there is a fitting one for each."""
    message, values = call.arguments.message, call.values
    assert call.template
    missing = len(placeholders) - len(values)
    if (
        message is None
        or not call.can_change_arguments
        or any(given.argument.stars for given in values)
        or missing <= 0
    ):
        return []
    shown = [*(given.node for given in values), *(hole.value for hole in call.template.holes if hole.value)]
    passed = {part.text for node in (*shown, call.node.callee) for part in node.walk() if isinstance(part, Name)}
    nearby = [name for name in scopes.words_before(call.node) if name not in passed]
    chosen: dict[int, str] = {}
    for index, placeholder in reversed(list(enumerate(placeholders))):
        unused = [name for name in nearby if name not in chosen.values()]
        if len(chosen) < missing and (name := _fitting_name(call, placeholder, unused, passed)):
            chosen[index] = name
    if not chosen and len(placeholders) == 1 and (tested := _tested_name(call, placeholders[0], nearby)):
        chosen[0] = tested
    if len(chosen) < missing:
        return []
    added: dict[Argument, list[NewArgument]] = {}
    names = ", ".join(f"`{name}`" for _, name in sorted(chosen.items()))
    anchors = [message, *(given.argument for given in values)]
    for earlier, (index, name) in enumerate(sorted(chosen.items())):
        added.setdefault(anchors[index - earlier], []).append(NewArgument(name))
    return repair(call.node, f"Pass {names}", by_position(call, message), add_after=added)


def _fitting_name(call: LogCall, placeholder: Placeholder, nearby: list[str], passed: set[str]) -> str | None:
    cues = _cues(call.text, placeholder)
    if any(cue in _parts(word) for cue in cues[:1] for word in passed):
        return None
    exact = [name for cue in cues for name in nearby if _spelling(name) == cue and _is_at_hand(name, call.node)]
    outer = [cue for cue in cues if cue not in passed and is_usable(cue, call.node)]
    partial = [name for cue in cues for name in nearby if _stem(cue) in map(_stem, _parts(name))]
    partial = [name for name in partial if _is_at_hand(name, call.node)]
    is_last = placeholder.span.end >= len(call.text.rstrip(".'\") \n"))
    caught = [
        name for name in nearby if is_last and _ERROR_WORDS.search(call.text) and scopes.is_caught(name, call.node)
    ]
    options = [*exact, *outer, *(partial if len(set(partial)) == 1 else ()), *caught]
    return next((name for name in options if _may_fill(call, placeholder, name)), None)


def _is_at_hand(name: str, place: Node) -> bool:
    return scopes.is_bound_before(name, place) and is_usable(name, place)


def _may_fill(call: LogCall, placeholder: Placeholder, name: str) -> bool:
    # `password for %s` names the secret, and doesn't ask for it.
    if _SECRET.search(name) or not is_usable(name, call.node):
        return False
    return not value_types.objection(call.style, placeholder, call.inference.variable(name, call.node))


def _tested_name(call: LogCall, placeholder: Placeholder, nearby: list[str]) -> str | None:
    """The one variable that the `if` around the call asks about, which is then what the line is about."""
    condition = surroundings.condition(call.node)
    parts = [part for part in condition.walk() if isinstance(part, Name)] if condition else []
    # `exists(path)` and `key in table` ask about the value itself. `len(rows)` and `kind == "a"` don't.
    calls = (part for part in parts if isinstance(part.parent, Call) and part.parent.callee.text != "len")
    asked = {part.text for part in (*calls, *filter(surroundings.is_looked_up, parts))}
    match [name for name in asked if name in nearby and _is_at_hand(name, call.node)]:
        case [name] if _may_fill(call, placeholder, name):
            return name
    return None


def _cues(text: str, placeholder: Placeholder) -> list[str]:
    """The likeliest first: `queue size %d` gives `queuesize`, `size`, `queue`; `%d rows` gives `rows`."""
    before = _WORD.findall(re.split(r"%\S*|\{[^}]*\}|[,;]", text[: placeholder.span.start])[-1].lower())
    after = _WORD.match(text[placeholder.span.end :].lstrip().lower())
    near = [word for word in before[-2:] if word not in FILLER_WORDS]
    following = [after[0]] if after and after[0] not in FILLER_WORDS else []
    return list(dict.fromkeys(filter(None, ["".join(near), *reversed(near), *following])))


def _spelling(name: str) -> str:
    return name.replace("_", "").lower()


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|s)$", "", word)


def _parts(name: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower().split("_")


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

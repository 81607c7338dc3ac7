"""From what inference says a callee is, to the logging methods that it amounts to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lintfront.logcalls.dialects import LEVEL_NAMES
from lintfront.logcalls.loggers import wrappers
from lintfront.logcalls.loggers.names import mentions_logging
from lintfront.logcalls.loggers.origins import is_unresolved
from lintfront.logcalls.loggers.values import NOT_LOGGING, Logger, MissingMethod
from lintfront.semantics.inferring.inference import UNKNOWN, Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Class, Function, Instance, ModuleValue, Partial
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, ClassDef, Node, Subscript

_ENOUGH_LEVELS = 3


class Members:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference

    def of_call(self, call: Call) -> Readings:
        callee, inference = call.callee, self._inference
        if not isinstance(callee, Attribute):
            return merge(self.as_method(value) for value in inference.evaluate(callee) if inference.is_something(value))
        return self.of(
            inference.evaluate(callee.owner), callee.member.text, is_own=callee.owner.text in ("self", "cls")
        )

    def of(self, owners: Readings, name: str, *, is_own: bool = False) -> Readings:
        """The methods of `self` aren't held to a logger class's signatures: a subclass may have others."""
        inference, found = self._inference, []
        for owner in filter(inference.is_something, owners):
            values = owner.attribute(name, inference)
            if all(map(is_unresolved, values)):
                values = _made_methods(owner, name, inference) or values
            for value in filter(inference.is_something, values):
                readings = self.as_method(value)
                is_unread = not is_own and readings in (UNKNOWN, (NOT_LOGGING,))
                found.append((is_unread and self._homemade(owner, name, value)) or readings)
        return merge(found)

    def as_method(self, value: Value, patched_into: Logger | None = None) -> Readings:
        match value:
            case Function():
                return self._inference.remember(
                    (wrappers.Wrapper, value, patched_into),
                    lambda: wrappers.Wrapper(value, self.of_call, self._inference, patched_into).readings(),
                    value.definition.module,
                ) or (NOT_LOGGING,)
            case Partial():
                targets = self.as_method(value.target, patched_into)
                return tuple(wrappers.partially_applied(replace(value, target=target)) for target in targets)
            case Logger() if type(value) is Logger:
                return (value.missing(""),)
        return (value,)

    def _homemade(self, owner: Value, name: str, value: Value) -> Readings:
        """What an attribute is that wraps no logger. Empty unless its owner is a logger."""
        inference, classes = self._inference, self._inference.classes
        if not _is_logger(owner, inference):
            return ()
        if isinstance(value, Function):
            return wrappers.Wrapper(value, self.of_call, inference).as_level_method() if name in LEVEL_NAMES else ()
        if not isinstance(owner, Instance) or classes.instance_attribute(owner.definition, name):
            return ()
        missing = MissingMethod(name, owner.definition.name, tuple(_levels(owner, inference)), is_exact=False)
        return (missing,) if classes.is_closed(owner.definition) else ()


def _is_logger(owner: Value, inference: Inference) -> bool:
    """It has level methods, and either a logger's name or so many of them that it can be nothing else."""
    if not isinstance(owner, Instance | Class | ModuleValue):
        return False
    name = owner.location.name.rpartition(".")[2] if isinstance(owner, ModuleValue) else owner.definition.name
    levels = _levels(owner, inference)
    return bool(levels) if mentions_logging(name) else "debug" in levels and len(levels) >= _ENOUGH_LEVELS


def _levels(owner: Value, inference: Inference) -> list[str]:
    return [
        name for name in sorted(LEVEL_NAMES) if any(isinstance(v, Function) for v in owner.attribute(name, inference))
    ]


def _made_methods(owner: Value, name: str, inference: Inference) -> Readings:
    """Level methods that no `def` names: they are made in a loop over the levels, or by `__getattr__`.

    That is, what is stored on the owner under a computed name, which may be this one. Empty if nothing is.
    """
    if name not in LEVEL_NAMES:
        return ()
    match owner:
        case Instance(definition) | Class(definition):
            stored = merge(_stored_on(base, name, inference) for base in inference.classes.readable(definition))
            getters = inference.classes.own_attribute(definition, "__getattr__")
            return stored or merge(inference.result_of(g.definition) for g in getters if isinstance(g, Function))
        case ModuleValue(location) if location.file and (module := inference.program.load(location.file)):
            at_top = (s for s in _item_stores(module, "globals", "locals") if not search.enclosing_class(s[0]))
            return merge(inference.evaluate(value) for _, key, value in at_top if _may_be(key, value, name))
    return ()


def _stored_on(base: ClassDef, name: str, inference: Inference) -> Iterator[Value]:
    stores: list[Sequence[Node]] = [*search.setattr_calls(base.module)]
    for holder, key, value in _item_stores(base.module, "__dict__", "vars", "locals"):
        if isinstance(holder, Attribute):
            stores.append((holder.owner, key, value))
        elif isinstance(holder, Call) and (holder.arguments or search.enclosing_class(holder) == base):
            stores.append((holder.arguments[0].value if holder.arguments else base, key, value))
    for owner, key, value in stores:
        owners = (Class(base),) if owner == base else inference.evaluate(owner)
        own = [each for each in owners if isinstance(each, Class | Instance) and each.definition == base]
        for method in inference.evaluate(value) if own and _may_be(key, value, name) else ():
            yield from method.bound(inference) if isinstance(own[0], Class) else (method,)


def _item_stores(module: Module, *words: str) -> Iterator[tuple[Node, Node, Node]]:
    """The holder, the key and the value of each `word[key] = value` and `word(...)[key] = value`."""
    for mention in (mention for word in words for mention in search.mentions(module, word)):
        holder = mention.parent if isinstance(mention.parent, Call) else mention
        if isinstance(item := holder.parent, Subscript) and (value := search.assigned_to(item)):
            yield holder, item.indices[0], value


def _may_be(key: Node, value: Node, name: str) -> bool:
    """Not if the key is another text, or the store is in a branch for another level."""
    guards = surroundings.compared_texts(value)
    return constant_text(key) in (None, name) and all(
        (text.lower() == name) == holds for text, holds in guards if text.lower() in LEVEL_NAMES
    )

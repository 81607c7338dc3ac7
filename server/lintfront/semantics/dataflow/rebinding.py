"""Whether code elsewhere in the project gives a global or a class attribute another value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lintfront.semantics.inferring.inference import ANYTHING, Inference, Value
from lintfront.semantics.inferring.questions import Question
from lintfront.semantics.inferring.values import Builtin, Class, Instance, ModuleValue
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, ClassDef, Node, Subscript, last_name

_ANY_MODULE, _ANY_INSTANCE = "a module that is looked up by name", "an object of an unknown class"


class _Holder(NamedTuple):
    """A module, or a class in it."""

    path: Path | None
    class_name: str = ""


def is_rebound(variable: Node, inference: Inference) -> bool:
    """`variable` is a use of a global, or of an attribute of a module, a class or an instance."""
    name = last_name(variable)
    owners = inference.evaluate(variable.owner) if isinstance(variable, Attribute) else ()
    holders: set[_Holder | str] = {holder for owner in owners for holder in _holders(owner, inference)}
    classes = [owner.definition for owner in owners if isinstance(owner, Class | Instance)]
    if classes:
        holders.add(_ANY_INSTANCE)
    else:
        literals = [value.literal for value in inference.evaluate(variable) if isinstance(value, Builtin)]
        holders |= {_ANY_MODULE, *(_Holder(node.module.path) for node in (variable, *literals) if node)}
    if any(not holders.isdisjoint(stored) for stored in Stores(name).survey(inference).values()):
        return True
    return any(_Overrides(_holder(definition), name).survey(inference) for definition in classes)


@dataclass(frozen=True)
class Stores(Question[frozenset[_Holder | str]]):
    """What the attribute is assigned on, from outside."""

    name: str

    def patterns(self) -> list[re.Pattern[str]]:
        name = re.escape(self.name)
        return [
            re.compile(rf"\.{name}(?<!self\.{name}) *(?:\+|:[^=\n]+)?=(?!=)"),
            re.compile(rf"setattr\([^\n]*\W{name}\W"),
        ]

    def summarize(self, module: Module, inference: Inference) -> frozenset[_Holder | str]:
        owners = [target.owner for target, _ in scopes.attribute_assignments(module, self.name)]
        owners += (owner for owner, name, _ in search.setattr_calls(module) if constant_text(name) == self.name)
        return frozenset(stored for owner in owners if owner.text != "self" for stored in _stored_on(owner, inference))


@dataclass(frozen=True)
class _Overrides(Question[bool]):
    """Whether a subclass has another value for the attribute, of its own or from a mixin."""

    base: _Holder
    name: str

    def patterns(self) -> list[re.Pattern[str]]:
        name, base = re.escape(self.name), re.escape(self.base.class_name)
        return [re.compile(rf"{name} *(?:\+|:[^=\n]+)?=(?!=)|def {name}\("), re.compile(rf"class \w+\([^)]*\b{base}\b")]

    def summarize(self, module: Module, inference: Inference) -> bool:
        own = inference.classes.own_attribute
        mentions = (mention for word in (self.name, self.base.class_name) for mention in search.mentions(module, word))
        for heir in dict.fromkeys(filter(None, map(search.enclosing_class, mentions))):
            bases = [base for base in inference.classes.readable(heir)[1:] if _holder(base) == self.base]
            if any(own(base, self.name) != own(heir, self.name) for base in bases):
                return True
        return False


def _stored_on(owner: Node, inference: Inference) -> Iterator[_Holder | str]:
    origins = [owner, *(binding.drawn_from for binding in scopes.bindings_of(owner))]
    if any(map(_looks_up_module, origins)):
        yield _ANY_MODULE
    for value in inference.evaluate(owner):
        yield from [_ANY_INSTANCE] if value is ANYTHING else _holders(value, inference)


def _looks_up_module(node: Node | None) -> bool:
    if isinstance(node, Subscript):
        return last_name(node.owner) == "modules"
    return isinstance(node, Call) and last_name(node.callee) in ("import_module", "__import__")


def _holders(value: Value, inference: Inference) -> list[_Holder]:
    if isinstance(value, Class | Instance):
        return [*map(_holder, inference.classes.readable(value.definition))]
    return [_Holder(value.location.file)] if isinstance(value, ModuleValue) else []


def _holder(definition: ClassDef) -> _Holder:
    return _Holder(definition.module.path, definition.name)

"""Level methods that no `def` names: they are made in a loop over the levels, or by `__getattr__`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from lintfront.logcalls.dialects import LEVEL_NAMES
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Class, Function, Instance, ModuleValue
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Call, ClassDef, Node, Subscript


def made_methods(owner: Value, name: str, inference: Inference) -> Readings:
    """What is stored on the owner under a computed name, which may be this one. Empty if nothing is."""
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

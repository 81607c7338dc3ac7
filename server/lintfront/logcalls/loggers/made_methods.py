"""Level methods that no `def` names: they are made in a loop over the levels, or by `__getattr__`."""

from __future__ import annotations

from collections.abc import Iterator

from lintfront.logcalls.dialects import LEVEL_NAMES
from lintfront.semantics.inferring.inference import Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Class, Function, Instance, ModuleValue
from lintfront.semantics.source import search, surroundings
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Assignment, Attribute, Call, Node, Subscript
from lintfront.text import Span


def made_methods(owner: Value, name: str, inference: Inference) -> Readings:
    """What is stored on the owner under a computed name, which may be this one. Empty if nothing is."""
    if name not in LEVEL_NAMES:
        return ()
    match owner:
        case Instance(definition) | Class(definition):
            bases = (base.definition for base in inference.classes.lineage(definition) if isinstance(base, Class))
            stored = merge(_stored_on(Class(base), base.module, name, inference) for base in bases)
            getters = inference.classes.own_attribute(definition, "__getattr__")
            return stored or merge(inference.result_of(g.definition) for g in getters if isinstance(g, Function))
        case ModuleValue(location) if location.file and (module := inference.program.load(location.file)):
            at_top = (each for each in _item_stores(module, "locals") if not search.enclosing_class(each[0]))
            items = (item for _, item in (*_item_stores(module, "globals"), *at_top))
            return merge(inference.evaluate(value) for key, value in items if _may_be(key, value, name))
    return ()


def _stored_on(base: Class, module: Module, name: str, inference: Inference) -> Iterator[Value]:
    for owner, key, value in _stores(module, base.definition.span):
        owners = inference.evaluate(owner) if owner else (base,)
        own = [each for each in owners if isinstance(each, Class | Instance) and each.definition == base.definition]
        for method in inference.evaluate(value) if own and _may_be(key, value, name) else ():
            yield from method.bound(inference) if isinstance(own[0], Class) else (method,)


def _stores(module: Module, class_span: Span) -> Iterator[tuple[Node | None, Node, Node]]:
    """The owner, the name and the value of each. There is no owner for one in the class's own body."""
    for call in search.calls_to(module, "setattr"):
        if len(call.arguments) == 3:
            yield call.arguments[0].value, call.arguments[1].value, call.arguments[2].value
    for word in ("__dict__", "vars", "locals"):
        for holder, item in _item_stores(module, word):
            if isinstance(holder, Attribute):
                yield holder.owner, *item
            elif isinstance(holder, Call) and (holder.arguments or class_span.contains(holder.span)):
                yield next((argument.value for argument in holder.arguments), None), *item


def _item_stores(module: Module, word: str) -> Iterator[tuple[Node, tuple[Node, Node]]]:
    """Each `word[key] = value` and `word(...)[key] = value`."""
    for mention in search.mentions(module, word):
        holder = mention.parent if isinstance(mention.parent, Call) else mention
        item = holder.parent
        store = item.parent if isinstance(item, Subscript) else None
        if isinstance(item, Subscript) and isinstance(store, Assignment) and store.target == item and store.value:
            yield holder, (item.indices[0], store.value)


def _may_be(key: Node, value: Node, name: str) -> bool:
    """Not if the key is another text, or the store is in a branch for another level."""
    guards = surroundings.compared_texts(value)
    return constant_text(key) in (None, name) and all(
        (text.lower() == name) == holds for text, holds in guards if text.lower() in LEVEL_NAMES
    )

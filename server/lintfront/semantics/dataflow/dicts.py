"""Which keys a dict has at the place where it is used."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import or_

from lintfront.semantics.dataflow.rebinding import is_rebound
from lintfront.semantics.inferring.inference import UNKNOWN, Inference
from lintfront.semantics.inferring.values import Builtin, Function, Instance
from lintfront.semantics.source import scopes, search, syntax
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, BinaryOperation, Call, DictDisplay, Name, Node, Subscript

# Past this, a variable is taken to be anything, which keeps a long function from costing the square of its length.
_MAX_MENTIONS = 40
_MAX_DEPTH = 3


@dataclass(frozen=True)
class Contents:
    items: dict[str, Node]
    """The keys that the code puts in it, each with its value."""
    is_complete: bool
    """Whether it can have no other key."""

    def __or__(self, later: Contents) -> Contents:
        return Contents(self.items | later.items, self.is_complete and later.is_complete)


_UNKNOWN = Contents({}, is_complete=False)


def contents(node: Node, inference: Inference, readers: Container[str], depth: int = 0) -> Contents:
    """`readers` names the functions that leave their arguments unchanged."""
    if isinstance(node, BinaryOperation) and node.operator == "|" and depth < _MAX_DEPTH:
        return reduce(or_, (contents(term, inference, readers, depth + 1) for term in node.terms()))
    match inference.evaluate(node) if depth < _MAX_DEPTH else ():
        case [Builtin(literal=Call() | DictDisplay() as written) as value] if value.type is dict:
            found = _written(written, lambda inner: contents(inner, inference, readers, depth + 1))
        case _:
            return _UNKNOWN
    variable = scopes.lookup(node.text, node) if isinstance(node, Name) else None
    source = _only_value(variable) if variable else node
    if variable:
        found = _after_changes(found, node, variable, readers)
    is_fresh = source is not None and (source == written or _is_returned_by(source, written, inference))
    return found if is_fresh else found | _UNKNOWN


def may_set(module: Module, name: str) -> bool:
    """Whether the module spells the name as a key, as a keyword of `dict`, or as an attribute of another object."""
    for offset in module.word_offsets(name):
        word = module.root.descendant_for_byte_range(offset, offset + len(name))
        raw = (word and word.parent) or module.root
        node = syntax.view(raw, module)
        if raw.type == "keyword_argument":
            is_set = isinstance(node.parent, Call) and syntax.last_name(node.parent.callee) in ("dict", "update")
        else:
            is_set = constant_text(node) == name or (
                isinstance(node, Attribute) and node.owner.text != "self" and bool(search.assigned_to(node))
            )
        if is_set:
            return True
    return False


def _written(written: Call | DictDisplay, unpack: Callable[[Node], Contents]) -> Contents:
    found = Contents({}, is_complete=True)
    if isinstance(written, Call):
        for argument in written.arguments:
            found |= Contents({argument.keyword: argument.value}, True) if argument.keyword else unpack(argument.value)
        return found
    for entry in syntax.code_children(written.raw):
        match [syntax.view(part, written.module) for part in syntax.code_children(entry)]:
            case [key, value] if (name := constant_text(key)) is not None:
                found |= Contents({name: value}, is_complete=True)
            case [mapping]:
                found |= unpack(mapping)
            case _:
                found |= _UNKNOWN
    return found


def _only_value(variable: scopes.Variable) -> Node | None:
    """What is assigned to it and to no other, if code outside its own scope can't have changed that."""
    match variable.bindings:
        case [scopes.Binding(origin=scopes.Assigned(value=Node() as value))] if variable.is_local:
            assignment = value.parent
            return None if assignment is None or isinstance(assignment.parent, syntax.Assignment) else value
    return None


def _is_returned_by(source: Node, written: Node, inference: Inference) -> bool:
    """Whether it is a call or a property that makes a new dict from this display, and that no subclass replaces."""
    function = search.enclosing_function(written)
    is_result = function and written in function.results
    if not (function and is_result) or function.decorator_names - {"property", "staticmethod", "classmethod"}:
        return False
    if isinstance(source, Call):
        named = source.callee
        is_direct = all(isinstance(v, Function) and v.definition == function for v in inference.evaluate(named))
    else:
        named = source
        owners = inference.evaluate(source.owner) if isinstance(source, Attribute) else UNKNOWN
        is_direct = all(isinstance(v, Instance) and v.definition == function.owner for v in owners)
    is_direct &= syntax.last_name(named) == function.name
    return is_direct and not (function.owner and is_rebound(named, inference))


def _after_changes(found: Contents, use: Node, variable: scopes.Variable, readers: Container[str]) -> Contents:
    mentions = list(islice(search.mentions(use.module, use.text, variable.scope), _MAX_MENTIONS))
    if len(mentions) == _MAX_MENTIONS:
        return _UNKNOWN
    assigned_at = max(binding.end for binding in variable.bindings)
    for mention in (mention for mention in mentions if isinstance(mention, Name) and mention != use):
        parent = mention.parent
        if _removes(parent):
            return _UNKNOWN
        if isinstance(parent, Subscript) and search.assigned_to(parent):
            key = constant_text(parent.indices[0]) if assigned_at <= parent.span.start < use.span.start else None
            found |= _UNKNOWN if key is None else Contents({key: parent}, is_complete=True)
        elif (update := _update(parent)) and assigned_at <= update.span.start < use.span.start:
            found |= _written(update, _displayed)
        elif not (search.assigned_to(mention) or _reads(parent, readers)):
            found |= _UNKNOWN
    return found


def _update(user: Node | None) -> Call | None:
    call = user.parent if isinstance(user, Attribute) and user.member.text == "update" else None
    return call if isinstance(call, Call) and call.callee == user else None


def _displayed(given: Node) -> Contents:
    return _written(given, _displayed) if isinstance(given, DictDisplay) else _UNKNOWN


def _removes(user: Node | None) -> bool:
    if isinstance(user, Attribute):
        return user.member.text in ("pop", "popitem", "clear")
    return isinstance(user, Subscript) and user.parent is not None and user.parent.raw.type == "delete_statement"


def _reads(user: Node | None, readers: Container[str]) -> bool:
    match user:
        case Call():
            return syntax.last_name(user.callee) in readers
        case Attribute():
            return user.member.text in ("get", "items", "keys", "values", "copy")
        case Subscript():
            return user.parent is not None and user.parent.raw.type not in ("pattern_list", "tuple_pattern")
    return isinstance(user, BinaryOperation) or (user is not None and user.raw.type == "interpolation")

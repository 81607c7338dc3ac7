"""Values that the code shows an expression may have, beyond those that inference can be sure of.

Inference asks what a value must be, so it gives up at a parameter or a subscript. A rewrite has to ask what the value
may be, and a caller in the same file that passes a `Decimal` is reason enough for care.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from lintfront.semantics.inferring.annotations import declared_by
from lintfront.semantics.inferring.inference import Inference, Readings, merge
from lintfront.semantics.inferring.values import Builtin, Class, Function, Instance, argument_for
from lintfront.semantics.source import scopes, search, syntax
from lintfront.semantics.source.syntax import Node

_KEEPS_TYPE = frozenset({"abs", "max", "min", "next", "round", "sum"})
_READS_ITEM = frozenset({"get", "items", "pop", "values"})
_MAX_RELATED = 100


def possible_values(node: Node, inference: Inference, depth: int = 0) -> Readings:
    """At a depth of 1, those of a container's items."""
    return merge(_values(*related, inference) for related in _related(node, inference, depth))


def _values(node: Node, depth: int, inference: Inference) -> Readings:
    if depth:
        classes = [v.definition for v in inference.evaluate(node) if isinstance(v, Class) and depth == 1]
        return tuple(Instance(definition) for definition in classes if inference.classes.is_enum(definition))
    if isinstance(node, _Annotation):
        return declared_by(node.annotation, inference)
    return (Builtin(bool, is_exact=False),) if isinstance(node, syntax.Comparison) else inference.evaluate(node)


class _Annotation(Node):
    def __init__(self, annotation: Node) -> None:
        super().__init__(annotation.raw, annotation.module)
        self.annotation = annotation


def _related(start: Node, inference: Inference, depth: int) -> Iterator[tuple[Node, int]]:
    """Breadth first, the expressions whose value may flow here. `depth` counts the containers to look inside."""
    pending, seen = [(start, depth)], {(start, depth)}
    for related in islice(pending, _MAX_RELATED):
        yield related
        for step in _steps(*related, inference):
            if step not in seen:
                seen.add(step)
                pending.append(step)


def _steps(node: Node, depth: int, inference: Inference) -> list[tuple[Node, int]]:
    match node:
        case _Annotation(annotation=syntax.Subscript() as generic) if depth:
            return [(_Annotation(index), depth - 1) for index in generic.indices]
        case syntax.Name() if variable := scopes.lookup(node.text, node):
            return [step for binding in variable.bindings for step in _origin_steps(binding, depth)]
        case syntax.Attribute():
            assignments = scopes.attribute_assignments(node.module, node.member.text, search.whole(node.module))
            return [(o.value, depth) for _, o in assignments if isinstance(o, scopes.Assigned) and o.value]
        case syntax.Subscript():
            return [(node.owner, depth + 1)]
        case syntax.Display() if depth:
            return [(item, depth - 1) for item in node.items]
        case syntax.DictDisplay() if depth:
            return [(value, depth - 1) for _, value in node.pairs or ()]
        case syntax.BinaryOperation() if not isinstance(node.left, syntax.String):
            return [(term, depth) for term in node.terms()]
        case syntax.UnaryOperation():
            return [(node.operand, depth)]
        case syntax.Conditional() | syntax.ShortCircuit():
            return [(branch, depth) for branch in node.branches]
        case syntax.Call() if node.callee.text in _KEEPS_TYPE:
            return [(argument.value, depth + inside) for argument in node.arguments for inside in (0, 1)]
        case syntax.Call(callee=syntax.Attribute() as callee) if callee.member.text in _READS_ITEM:
            return [(callee.owner, depth + 1), (callee.owner, depth)][: 1 + bool(depth)]
        case syntax.Call():
            functions = (value.definition for value in inference.evaluate(node.callee) if isinstance(value, Function))
            return [(result, depth) for function in functions for result in function.results]
    return []


def _origin_steps(binding: scopes.Binding, depth: int) -> list[tuple[Node, int]]:
    match binding.origin:
        case scopes.Assigned(value, annotation):
            return [(node, depth) for node in (value, annotation and _Annotation(annotation)) if node]
        case scopes.Iterated(iterable):
            return [(iterable, depth + 1)]
        case scopes.Passed(function, parameter):
            name = function.owner.name if function.owner and function.name == "__init__" else function.name
            callee = Function(function, bool(function.owner) and "staticmethod" not in function.decorator_names)
            passed = (argument_for(parameter, callee, call) for call in search.calls_to(function.module, name))
            declared = parameter.annotation and _Annotation(parameter.annotation)
            return [(node, depth) for node in (parameter.default, declared, *passed) if node]
    if binding.drawn_from:
        # `total += price`, or a target among several: any part of the right side may be what it gets.
        return [(binding.drawn_from, depth + inside) for inside in (0, 1, 2)]
    return []

"""The values that an annotation allows."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from types import NoneType

from lintfront.semantics.inferring.inference import UNKNOWN, Inference, Readings, merge
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import syntax
from lintfront.semantics.source.strings import constant_text

_NONE: Readings = (Builtin(NoneType),)


def declared_by(annotation: syntax.Node, inference: Inference) -> Readings:
    match annotation:
        case syntax.Constant() if annotation.type is NoneType:
            return _NONE
        case syntax.String():
            return _quoted(constant_text(annotation) or "", annotation, inference)
        case syntax.BinaryOperation() if annotation.operator == "|":
            return merge(declared_by(term, inference) for term in annotation.terms())
        case syntax.Subscript() if annotation.indices:
            match syntax.last_name(annotation.owner):
                case "Optional":
                    return merge([declared_by(annotation.indices[0], inference), _NONE])
                case "Union":
                    return merge(declared_by(member, inference) for member in annotation.indices)
                case "Annotated" | "ClassVar" | "Final":
                    return declared_by(annotation.indices[0], inference)
            return declared_by(annotation.owner, inference)
    return _instances(inference.evaluate(annotation), inference)


def _quoted(text: str, place: syntax.Node, inference: Inference) -> Readings:
    try:
        names = list(_union_members(ast.parse(text.strip(), mode="eval").body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return UNKNOWN
    return merge(_named(name, place, inference) for name in names)


def _union_members(annotation: ast.expr) -> Iterator[str]:
    match annotation:
        case ast.BinOp(left, ast.BitOr(), right):
            yield from (*_union_members(left), *_union_members(right))
        case ast.Subscript(ast.Name("Optional") | ast.Attribute(attr="Optional"), inner):
            yield from (*_union_members(inner), "None")
        case ast.Subscript(generic):
            yield ast.unparse(generic)
        case _:
            yield ast.unparse(annotation)


def _named(dotted: str, place: syntax.Node, inference: Inference) -> Readings:
    first, *rest = dotted.split(".")
    if not all(name.isidentifier() for name in (first, *rest)):
        return UNKNOWN
    if first == "None":
        return _NONE
    # Quotes are for names that are bound later, so look from the end of the module.
    readings = inference.modules.global_variable(place.module, first) or inference.variable(first, place)
    for name in rest:
        readings = inference.attribute(readings, name)
    return _instances(readings, inference)


def _instances(types: Readings, inference: Inference) -> Readings:
    return merge(value.declared(inference) for value in types) or UNKNOWN

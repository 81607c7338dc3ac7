"""The values that an annotation allows."""

from __future__ import annotations

from functools import partial
from types import NoneType

from lintfront.semantics.inferring.inference import UNKNOWN, Inference, Readings, merge
from lintfront.semantics.inferring.values import Builtin
from lintfront.semantics.source import syntax
from lintfront.semantics.source.strings import constant_text

_NONE: Readings = (Builtin(NoneType),)
_LONGEST_QUOTED = 500


def declared_by(annotation: syntax.Node, inference: Inference, quoted_at: syntax.Node | None = None) -> Readings:
    """An annotation in quotes is parsed by itself, and its names are looked up from where it is `quoted_at`."""
    declared = partial(declared_by, inference=inference, quoted_at=quoted_at)
    match annotation:
        case syntax.Constant() if annotation.type is NoneType:
            return _NONE
        case syntax.String():
            text = constant_text(annotation) or ""
            inner = annotation.module.cached(syntax.parse_expression, text) if len(text) < _LONGEST_QUOTED else None
            return declared_by(inner, inference, quoted_at or annotation) if inner else UNKNOWN
        case syntax.BinaryOperation() if annotation.operator == "|":
            return merge(map(declared, annotation.terms()))
        case syntax.Subscript() if annotation.indices:
            match syntax.last_name(annotation.owner):
                case "Optional":
                    return merge([declared(annotation.indices[0]), _NONE])
                case "Union":
                    return merge(map(declared, annotation.indices))
                case "Annotated" | "ClassVar" | "Final":
                    return declared(annotation.indices[0])
            return declared(annotation.owner)
    types = _named(annotation, quoted_at, inference) if quoted_at else inference.evaluate(annotation)
    return merge(value.declared(inference) for value in types) or UNKNOWN


def _named(node: syntax.Node, place: syntax.Node, inference: Inference) -> Readings:
    if isinstance(node, syntax.Attribute):
        return inference.attribute(_named(node.owner, place, inference), node.member.text)
    if not isinstance(node, syntax.Name):
        return UNKNOWN
    # Quotes are for names that are bound later, so look from the end of the module.
    return inference.modules.global_variable(place.module, node.text) or inference.variable(node.text, place)

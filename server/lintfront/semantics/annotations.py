"""The values that an annotation allows."""

from __future__ import annotations

import re
from types import NoneType
from typing import TYPE_CHECKING

from lintfront.semantics import syntax
from lintfront.semantics.strings import constant_text
from lintfront.semantics.values import UNKNOWN, Builtin, Readings, merge

if TYPE_CHECKING:
    from lintfront.semantics.inference import Inference

_NONE: Readings = (Builtin(NoneType),)
_QUOTED_OPTIONAL = re.compile(r"(?:\w+\.)?Optional\[(.*)\]")
_DOTTED_NAME = re.compile(r"\s*([^\W\d][\w.]*)(?:\[[^|]*\])?\s*")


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
    if optional := _QUOTED_OPTIONAL.fullmatch(text):
        text = f"{optional[1]} | None"
    return merge(_named(member, place, inference) for member in text.split("|"))


def _named(text: str, place: syntax.Node, inference: Inference) -> Readings:
    if not (dotted := _DOTTED_NAME.fullmatch(text)):
        return UNKNOWN
    first, *rest = dotted[1].split(".")
    if first == "None":
        return _NONE
    # Quotes are for names that are bound later, so look from the end of the module.
    readings = inference.modules.global_variable(place.module, first) or inference.variable(first, place)
    for name in rest:
        readings = inference.attribute(readings, name)
    return _instances(readings, inference)


def _instances(types: Readings, inference: Inference) -> Readings:
    return merge(value.declared(inference) for value in types) or UNKNOWN

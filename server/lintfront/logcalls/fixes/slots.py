"""The values in an eager message, in one form whether an f-string, `.format`, `%` or `+` puts them there."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from keyword import iskeyword

from lintfront.logcalls.fixes.change import as_argument
from lintfront.logcalls.fixes.conversions import brace_for, brace_options
from lintfront.logcalls.formats import Placeholder, Style
from lintfront.logcalls.template import Piece
from lintfront.logcalls.value_types import is_certainly_not
from lintfront.semantics.inferring.inference import Inference
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Instance
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import Field
from lintfront.semantics.source.syntax import Attribute, Call, Name, Node, Subscript

_CONVERTERS = {"str": "s", "repr": "r", "ascii": "a"}


@dataclass(frozen=True)
class Slot:
    """A hole in an eager message, whichever way it was written."""

    value: Node
    source: str
    """The value as an argument, with any lookup that its field makes."""
    conversion: str = ""
    spec: str = ""
    echo: str = ""
    """The text that `{value=}` puts before it."""
    formatted: str | None = None
    """An expression for the finished text."""
    is_exact: bool = True
    """False if conversion and spec only approximate how it was formatted."""
    is_joined: bool = False
    """Whether `+` took its characters, with no formatting at all."""


def slot_for(piece: Piece, inference: Inference) -> Slot | None:
    hole = piece.hole
    if hole is None or hole.value is None:
        return None
    value, field = hole.value, hole.field
    source = as_argument(value)
    if isinstance(field, Field) and piece.literal:
        if not set(field.echo).isdisjoint("'\"\\\r\n"):
            return None
        quote = piece.literal.quote
        alone = f"{piece.literal.prefix}{quote}{_without_echo(field)}{quote}"
        slot = Slot(value, source, field.conversion, field.spec, field.echo, alone)
    elif isinstance(field, Placeholder) and hole.style is Style.PERCENT:
        slot = _from_percent(value, source, field)
    elif isinstance(field, Placeholder):
        if "{" in field.spec or (looked_up := _looked_up(value, source, field.lookup)) is None:
            return None
        slot = Slot(value, looked_up, field.conversion, field.spec, formatted=_formatted(looked_up, field))
    elif _has_own_text(value, inference):
        return None
    else:
        slot = Slot(value, source, "s", formatted=source, is_joined=True)
    return _without_converter(slot)


def _has_own_text(operand: Node, inference: Inference) -> bool:
    """`+` uses the characters of a `str` subclass or enum, and `%s` would use its `__str__`."""
    is_no_text = is_certainly_not(inference.evaluate(operand), str)
    return is_no_text or any(isinstance(value, Instance) for value in possible_values(operand, inference))


def _without_echo(field: Field) -> str:
    if not field.echo:
        return field.value.module.source[field.span]
    return f"{{{field.echo.rstrip().removesuffix('=')}{brace_options(field.conversion, field.spec)}}}"


def _from_percent(value: Node, source: str, placeholder: Placeholder) -> Slot:
    written = f"%{placeholder.spec}{placeholder.conversion}"
    formatted = f'"{written}" % ({source},)'
    if placeholder.conversion in "sra" and not placeholder.spec:
        return Slot(value, source, placeholder.conversion, formatted=formatted)
    field = brace_for(placeholder) if placeholder.conversion not in "diu" or placeholder.spec else "{}"
    spec = field[1:-1].partition(":")[2] if field else "?"
    return Slot(value, source, spec=spec, formatted=formatted, is_exact=False)


def _looked_up(value: Node, source: str, lookup: str) -> str | None:
    """`{0.name[key]}` as an expression."""
    if not lookup:
        return source
    expression = source if isinstance(value, Name | Attribute | Subscript | Call) else f"({source})"
    for attribute, index in re.findall(r"\.([^.\[]+)|\[([^\]]+)\]", lookup):
        if attribute and (not attribute.isidentifier() or iskeyword(attribute) or attribute.startswith("__")):
            return None
        expression += f".{attribute}" if attribute else f"[{int(index) if index.isdecimal() else json.dumps(index)}]"
    return expression


def _formatted(source: str, field: Placeholder) -> str | None:
    options = brace_options(field.conversion, field.spec)
    if re.search(r"""["\\\r\n]""", field.spec):
        return None
    # Before Python 3.12 an f-string's expression can't hold its own quote, a backslash, a comment or a line break.
    if not re.search(r"""["\\#\r\n{}:!]""", source):
        return f'f"{{{source}{options}}}"'
    return f'"{{{options}}}".format({source})'


def _without_converter(slot: Slot) -> Slot:
    """`str(x)` in a message is `%s` with `x`."""
    value = slot.value
    if not isinstance(value, Call) or slot.spec or slot.conversion not in ("", "s") or slot.source != value.text:
        return slot
    letter = _CONVERTERS.get(value.callee.text)
    if letter is None or scopes.lookup(value.callee.text, value) or len(value.arguments) != 1 or "#" in value.text:
        return slot
    inner = value.arguments[0]
    if inner.stars or inner.keyword or inner.span == value.brackets:
        return slot
    return Slot(inner.value, as_argument(inner.value), letter, echo=slot.echo, formatted=value.text)

"""The placeholder and the argument that log a value exactly as an eager message did."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from keyword import iskeyword

from lintfront.logcalls.call import LogCall
from lintfront.logcalls.formats import Placeholder, Style, brace_for, brace_options, percent_for
from lintfront.logcalls.template import Piece
from lintfront.logcalls.value_types import is_certainly_not
from lintfront.semantics.dataflow import effects
from lintfront.semantics.inferring.inference import Inference, Readings, Value
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin, Class, External, Instance
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import Field
from lintfront.semantics.source.syntax import Attribute, Call, Name, Node, Subscript

_CONVERTERS = {"str": "s", "repr": "r", "ascii": "a"}
# Types that read a spec in their own way, where `%f` would turn them into a float first.
_OWN_SPECS = re.compile(r"(?:datetime|decimal|fractions|mpmath|sympy)\.")
# Types whose `format` isn't their `str`.
_FORMATS_ITSELF = re.compile(r"torch\.[Tt]ensor\(\)|enum\.(?:Int|Str|Repr)\w+$|numpy\.float32\(\)")


@dataclass(frozen=True)
class Lazy:
    placeholder: str
    argument: str
    is_certain: bool


@dataclass(frozen=True)
class _Slot:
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


def lazy_form(piece: Piece, call: LogCall, later: Sequence[Node]) -> Lazy | None:
    """None if no form is known to give the same text. `later` is what the call evaluates after it."""
    if (slot := _slot_for(piece, call.inference)) is None:
        return None
    must_format_now = effects.may_be_changed_by(slot.value, later, call.inference)
    inference, echo = call.inference, call.style.escape(slot.echo)
    is_whole = slot.source == slot.value.as_argument
    is_immutable = is_whole and effects.is_immutable(slot.value, inference)
    # Hashing it could raise, and an object that hashes by identity would be logged only once however it changes.
    must_format_now |= call.signature.is_cached and not is_immutable
    placeholder = None
    if not must_format_now and "{" not in slot.spec:
        possible = inference.evaluate(slot.value) if is_immutable else possible_values(slot.value, inference)
        choose = _brace_field if call.style is Style.BRACE else _percent_placeholder
        placeholder = choose(slot, possible if is_whole else (), inference)
    if placeholder is None:
        return Lazy(echo + call.style.value, slot.formatted, is_certain=True) if slot.formatted else None
    # loguru formats at once and with `format`, as the eager message did.
    is_same_formatting = call.dialect.formats_at_once and not slot.conversion and effects.is_pure(slot.value)
    is_certain = is_immutable or is_same_formatting or (is_whole and _keeps_its_text(slot, call))
    return Lazy(echo + placeholder, slot.source, is_certain=slot.is_exact and is_certain)


def _keeps_its_text(slot: _Slot, call: LogCall) -> bool:
    if slot.spec or slot.is_joined or not effects.has_lasting_text(slot.value, call.inference):
        return False
    # Before Python 3.11, `format` and `str` differ for an enum that is also a string or a number.
    is_recent = call.oldest_python is not None and call.oldest_python >= (3, 11)
    return bool(slot.conversion) or is_recent or not effects.may_be_mixed_enum(slot.value, call.inference)


def _brace_field(slot: _Slot, possible: Readings, inference: Inference) -> str | None:
    if not slot.is_exact and (slot.spec or _builtin_types(possible) - {int}):
        return None
    is_str_implied = not slot.spec and not any(_formats_itself(value, inference) for value in possible)
    return f"{{{brace_options('' if slot.conversion == 's' and is_str_implied else slot.conversion, slot.spec)}}}"


def _percent_placeholder(slot: _Slot, possible: Readings, inference: Inference) -> str | None:
    if not slot.conversion and any(_formats_itself(value, inference) for value in possible):
        return None
    if not slot.spec or slot.conversion:
        return percent_for(slot.conversion, slot.spec)
    if any(map(_reads_spec_itself, possible)):
        return None
    types = _builtin_types(possible)
    is_one_type = len(types) == 1 and all(isinstance(value, Builtin) for value in possible)
    placeholder = percent_for("", slot.spec, next(iter(types)) if is_one_type else None)
    # `{:>8}` shows True as 1, where `%8s` shows its name.
    return None if placeholder and placeholder.endswith("s") and bool in types else placeholder


def _builtin_types(readings: Readings) -> set[type]:
    return {value.type for value in readings if isinstance(value, Builtin)}


def _formats_itself(value: Value, inference: Inference) -> bool:
    if isinstance(value, External):
        return bool(_FORMATS_ITSELF.match(value.path))
    if not isinstance(value, Instance):
        return False
    bases = [base for base in inference.classes.lineage(value.definition) if not isinstance(base, Class)]
    is_mixed_enum = inference.classes.is_enum(value.definition) and len(bases) > 1
    has_format = bool(inference.classes.own_attribute(value.definition, "__format__"))
    return has_format or is_mixed_enum or any(_formats_itself(base, inference) for base in bases)


def _reads_spec_itself(value: Value) -> bool:
    is_external = isinstance(value, External) and bool(_OWN_SPECS.match(value.path))
    return is_external or isinstance(value, Instance) or (isinstance(value, Builtin) and value.type is complex)


def _slot_for(piece: Piece, inference: Inference) -> _Slot | None:
    hole = piece.hole
    if hole is None or hole.value is None:
        return None
    value, field = hole.value, hole.field
    source = value.as_argument
    if isinstance(field, Field) and piece.literal:
        if not set(field.echo).isdisjoint("'\"\\\r\n"):
            return None
        quote = piece.literal.quote
        alone = f"{piece.literal.prefix}{quote}{_without_echo(field)}{quote}"
        slot = _Slot(value, source, field.conversion, field.spec, field.echo, alone)
    elif isinstance(field, Placeholder) and hole.style is Style.PERCENT:
        slot = _from_percent(value, source, field)
    elif isinstance(field, Placeholder):
        if "{" in field.spec or (looked_up := _looked_up(value, source, field.lookup)) is None:
            return None
        slot = _Slot(value, looked_up, field.conversion, field.spec, formatted=_formatted(looked_up, field))
    elif _has_own_text(value, inference):
        return None
    else:
        slot = _Slot(value, source, "s", formatted=source, is_joined=True)
    return _without_converter(slot)


def _has_own_text(operand: Node, inference: Inference) -> bool:
    """`+` uses the characters of a `str` subclass or enum, and `%s` would use its `__str__`."""
    is_no_text = is_certainly_not(inference.evaluate(operand), str)
    return is_no_text or any(isinstance(value, Instance) for value in possible_values(operand, inference))


def _without_echo(field: Field) -> str:
    if not field.echo:
        return field.value.module.source[field.span]
    return f"{{{field.echo.rstrip().removesuffix('=')}{brace_options(field.conversion, field.spec)}}}"


def _from_percent(value: Node, source: str, placeholder: Placeholder) -> _Slot:
    written = f"%{placeholder.spec}{placeholder.conversion}"
    formatted = f'"{written}" % ({source},)'
    if placeholder.conversion in "sra" and not placeholder.spec:
        return _Slot(value, source, placeholder.conversion, formatted=formatted)
    field = brace_for(placeholder) if placeholder.conversion not in "diu" or placeholder.spec else "{}"
    spec = field[1:-1].partition(":")[2] if field else "?"
    return _Slot(value, source, spec=spec, formatted=formatted, is_exact=False)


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


def _without_converter(slot: _Slot) -> _Slot:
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
    return _Slot(inner.value, inner.value.as_argument, letter, echo=slot.echo, formatted=value.text)

"""The placeholder and the argument that log a value exactly as an eager message did."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from keyword import iskeyword
from types import NoneType

from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import as_argument
from lintfront.logcalls.fixes.conversions import brace_for, percent_for
from lintfront.logcalls.formats import Placeholder, Style
from lintfront.logcalls.template import Piece
from lintfront.logcalls.value_types import is_certainly_not
from lintfront.semantics import scopes
from lintfront.semantics.hints import possible_values
from lintfront.semantics.inference import Inference
from lintfront.semantics.strings import Field
from lintfront.semantics.syntax import Attribute, Call, Constant, Effect, Name, Node, String, Subscript
from lintfront.semantics.values import Builtin, Class, External, Instance, Value

_IMMUTABLE = (str, int, float, bool, NoneType, bytes)
_MUTABLE = (list, dict, set, bytearray)
_CONVERTERS = {"str": "s", "repr": "r", "ascii": "a"}
# Types that read a spec in their own way, where `%f` would turn them into a float first.
_OWN_SPECS = re.compile(r"(?:datetime|decimal|fractions|mpmath|sympy)\.")
# Types whose `format` isn't their `str`.
_FORMATS_ITSELF = re.compile(r"torch\.[Tt]ensor\(\)|enum\.(?!Enum$|Flag$)|numpy\.float32\(\)")


@dataclass(frozen=True)
class Slot:
    """A hole in an eager message, whichever way it was written."""

    value: Node
    source: str
    conversion: str = ""
    spec: str = ""
    echo: str = ""
    formatted: str | None = None
    """An expression for the finished text."""
    is_exact: bool = True
    """False if conversion and spec only approximate how it was formatted."""


@dataclass(frozen=True)
class Lazy:
    placeholder: str
    argument: str
    is_certain: bool


def slot_for(piece: Piece, call: LogCall) -> Slot | None:
    hole = piece.hole
    if hole is None or hole.value is None:
        return None
    value, field = hole.value, hole.field
    source = as_argument(value)
    if isinstance(field, Field) and piece.literal:
        quote = piece.literal.quote
        alone = f"{piece.literal.prefix}{quote}{_without_echo(field)}{quote}"
        slot = Slot(value, source, field.conversion, field.spec, field.echo, alone)
    elif isinstance(field, Placeholder) and hole.style is Style.PERCENT:
        slot = _from_percent(value, source, field)
    elif isinstance(field, Placeholder):
        if "{" in field.spec or (looked_up := _looked_up(value, source, field.lookup)) is None:
            return None
        slot = Slot(value, looked_up, field.conversion, field.spec, formatted=_formatted(looked_up, field, value))
    elif _has_own_text(value, call.inference):
        return None
    else:
        slot = Slot(value, source, "s", formatted=source)
    return _without_converter(slot)


def lazy_form(slot: Slot, call: LogCall, *, must_format_now: bool) -> Lazy | None:
    """None if no form is known to give the same text."""
    inference = call.inference
    is_whole = slot.source == as_argument(slot.value)
    readings = inference.evaluate(slot.value) if is_whole else ()
    types = {value.type if isinstance(value, Builtin) and value.is_exact else None for value in readings}
    is_immutable = bool(types) and all(type_ in _IMMUTABLE for type_ in types) and not _is_shared(slot.value)
    possible = possible_values(slot.value, inference) if is_whole and not is_immutable else readings
    if call.method.signature.is_cached and not is_immutable:
        # Hashing it could raise, and an object that hashes by identity would be logged only once however it changes.
        must_format_now = True
    placeholder = None if must_format_now or "{" in slot.spec else _placeholder(slot, call, possible)
    if placeholder is None:
        return Lazy(call.style.value, slot.formatted, is_certain=True) if slot.formatted else None
    # loguru formats at once and with `format`, as the eager message did.
    is_same_formatting = call.dialect.formats_at_once and not slot.conversion and is_pure(slot.value)
    return Lazy(placeholder, slot.source, is_certain=slot.is_exact and (is_immutable or is_same_formatting))


def may_change(slot: Slot, later: list[Node], inference: Inference) -> bool:
    """Whether evaluating the later values may change this one, as in `f"{queue} {queue.pop()}"`."""
    if not any(
        isinstance(value, Builtin) and value.type in _MUTABLE for value in possible_values(slot.value, inference)
    ):
        return any(
            isinstance(n, Call) and n.callee.text.startswith(f"{slot.source}.") and _is_mutator(n)
            for v in later
            for n in v.walk()
        )
    return any(
        not is_pure(value) and re.search(rf"(?<![\w.]){re.escape(slot.source)}(?!\w)", _without_len(value))
        for value in later
    )


def is_pure(value: Node) -> bool:
    """Whether it can be evaluated twice, or out of turn, to the same effect."""
    return all(not isinstance(node, Call | Effect) or _is_len(node) for node in value.walk())


def _is_len(node: Node) -> bool:
    return isinstance(node, Call) and node.callee.text == "len"


def _without_len(value: Node) -> str:
    return re.sub(r"\blen\([\w.]+\)", "", value.text)


def _is_mutator(call: Call) -> bool:
    return bool(
        re.search(
            r"\.(?:pop\w*|append\w*|add|clear|extend|insert|remove|update|sort|discard|get_nowait)$", call.callee.text
        )
    )


def _is_shared(value: Node) -> bool:
    """Other code may have put anything into an attribute or an outer variable."""
    names = (node for node in value.walk() if isinstance(node, Name | Attribute))
    if isinstance(value, Call | String | Constant):
        return False
    return any(
        isinstance(node, Attribute) or not ((v := scopes.lookup(node.text, node)) and v.is_local) for node in names
    )


def _placeholder(slot: Slot, call: LogCall, possible: tuple[Value, ...]) -> str | None:
    builtin = {value.type for value in possible if isinstance(value, Builtin)}
    if call.style is Style.BRACE:
        if not slot.is_exact and (slot.spec or not (slot.conversion or builtin <= {int})):
            return None
        is_text = (
            slot.conversion == "s" and not slot.spec and not any(_formats_itself(v, call.inference) for v in possible)
        )
        conversion = f"!{slot.conversion}" if slot.conversion and not is_text else ""
        return f"{{{conversion}{f':{slot.spec}' if slot.spec else ''}}}"
    if not slot.conversion and any(_formats_itself(value, call.inference) for value in possible):
        return None
    if not slot.spec or slot.conversion:
        return percent_for(slot.conversion, slot.spec)
    if any(_reads_spec_itself(value) for value in possible):
        return None
    is_one_type = all(isinstance(value, Builtin) for value in possible) and len(builtin) == 1
    placeholder = percent_for("", slot.spec, next(iter(builtin)) if is_one_type else None)
    # `{:>8}` shows True as 1, where `%8s` shows its name.
    return None if placeholder and placeholder.endswith("s") and bool in builtin else placeholder


def _formats_itself(value: Value, inference: Inference) -> bool:
    if isinstance(value, External):
        return bool(_FORMATS_ITSELF.match(value.path))
    if not isinstance(value, Instance):
        return False
    bases = [base for base in inference.classes.lineage(value.definition) if not isinstance(base, Class)]
    is_mixed_enum = inference.classes.is_enum(value.definition) and len(bases) > 1
    has_format = bool(inference.classes.own_attribute(value.definition, "__format__"))
    return has_format or is_mixed_enum or any(_formats_itself(base, inference) for base in bases)


def _has_own_text(operand: Node, inference: Inference) -> bool:
    """`+` uses the characters of a `str` subclass or enum, and `%s` would use its `__str__`."""
    is_no_text = is_certainly_not(inference.evaluate(operand), str)
    return is_no_text or any(isinstance(value, Instance) for value in possible_values(operand, inference))


def _reads_spec_itself(value: Value) -> bool:
    is_external = isinstance(value, External) and bool(_OWN_SPECS.match(value.path))
    return is_external or isinstance(value, Instance) or (isinstance(value, Builtin) and value.type is complex)


def _without_echo(field: Field) -> str:
    if not field.echo:
        return field.value.module.source[field.span]
    conversion, spec = field.conversion and f"!{field.conversion}", field.spec and f":{field.spec}"
    return f"{{{field.echo.rstrip().removesuffix('=')}{conversion}{spec}}}"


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


def _formatted(source: str, field: Placeholder, place: Node) -> str | None:
    options = (field.conversion and f"!{field.conversion}") + (field.spec and f":{field.spec}")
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

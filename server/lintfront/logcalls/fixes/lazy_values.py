"""The placeholder and the argument that log a value exactly as an eager message did."""

from __future__ import annotations

import re
from dataclasses import dataclass

from lintfront.logcalls.call import LogCall
from lintfront.logcalls.fixes.change import as_argument
from lintfront.logcalls.fixes.conversions import brace_options, percent_for
from lintfront.logcalls.fixes.slots import Slot
from lintfront.logcalls.formats import Style
from lintfront.semantics.dataflow import effects
from lintfront.semantics.inferring.inference import Inference, Readings, Value
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.values import Builtin, Class, External, Instance

# Types that read a spec in their own way, where `%f` would turn them into a float first.
_OWN_SPECS = re.compile(r"(?:datetime|decimal|fractions|mpmath|sympy)\.")
# Types whose `format` isn't their `str`.
_FORMATS_ITSELF = re.compile(r"torch\.[Tt]ensor\(\)|enum\.(?:Int|Str|Repr)\w+$|numpy\.float32\(\)")


@dataclass(frozen=True)
class Lazy:
    placeholder: str
    argument: str
    is_certain: bool


def lazy_form(slot: Slot, call: LogCall, *, must_format_now: bool) -> Lazy | None:
    """None if no form is known to give the same text."""
    inference, echo = call.inference, call.style.escape(slot.echo)
    is_whole = slot.source == as_argument(slot.value)
    is_immutable = is_whole and effects.is_immutable(slot.value, inference)
    # Hashing it could raise, and an object that hashes by identity would be logged only once however it changes.
    must_format_now |= call.method.signature.is_cached and not is_immutable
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


def _keeps_its_text(slot: Slot, call: LogCall) -> bool:
    if slot.spec or slot.is_joined or not effects.has_lasting_text(slot.value, call.inference):
        return False
    # Before Python 3.11, `format` and `str` differ for an enum that is also a string or a number.
    is_recent = call.oldest_python is not None and call.oldest_python >= (3, 11)
    return bool(slot.conversion) or is_recent or not effects.may_be_mixed_enum(slot.value, call.inference)


def _brace_field(slot: Slot, possible: Readings, inference: Inference) -> str | None:
    if not slot.is_exact and (slot.spec or _builtin_types(possible) - {int}):
        return None
    is_str_implied = not slot.spec and not any(_formats_itself(value, inference) for value in possible)
    return f"{{{brace_options('' if slot.conversion == 's' and is_str_implied else slot.conversion, slot.spec)}}}"


def _percent_placeholder(slot: Slot, possible: Readings, inference: Inference) -> str | None:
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

"""The same placeholder in the other style."""

from __future__ import annotations

import re

from lintfront.logcalls.formats import Placeholder

_BRACE_SPEC = re.compile(
    r"(?P<align>[<>]?)(?P<sign>[-+ ]?)(?P<alternate>#?)(?P<zero>0?)(?P<width>[1-9][0-9]*)?"
    r"(?P<precision>\.[0-9]+)?(?P<type>[sdxXoeEfFgG]?)"
)
_PERCENT_SPEC = re.compile(r"(?P<flags>[-+ #0]*)(?P<width>[0-9]*)(?P<precision>\.[0-9]+)?")


def brace_options(conversion: str, spec: str) -> str:
    """`!r:>8`, as it follows the name in a field."""
    return (conversion and f"!{conversion}") + (spec and f":{spec}")


def percent_for(conversion: str, spec: str, type_: type | None = None) -> str | None:
    """The `%` placeholder that formats as `{!conversion:spec}` does; `type_` is the value's, where it is known."""
    if not spec:
        return f"%{conversion or 's'}"
    if not (parts := _BRACE_SPEC.fullmatch(spec)):
        return None
    align, sign, alternate, zero, width, precision, letter = parts.groups("")
    if align and zero:
        return None
    if conversion or letter == "s" or (not letter and type_ is str):
        if sign or alternate or zero or letter not in ("", "s"):
            return None
        return f"%{'-' if width and align != '>' else ''}{width}{precision}{conversion or 's'}"
    flags = f"{'-' if align == '<' else ''}{sign.strip('-')}{alternate}{zero}"
    if letter and (letter in "eEfFgG" or not precision):
        return f"%{flags}{width}{precision}{letter}"
    if letter or precision:
        return None
    if type_ in (int, bool):
        return f"%{flags}{width}d"
    # Without an alignment, text goes to the left and numbers to the right.
    return f"%{flags}{width}s" if align and not (sign or alternate) else None


def brace_for(placeholder: Placeholder, key: str = "") -> str | None:
    """The `{}` field that formats as a `%` placeholder does, for the types that it is usually given."""
    letter = placeholder.conversion
    if not (parts := _PERCENT_SPEC.fullmatch(placeholder.spec)) or letter in "*c":
        return None
    flags, width, precision = parts.groups("")
    if letter in "sra":
        spec = f"{('<' if '-' in flags else '>') if width else ''}{width}{precision}"
        return f"{{{key}{brace_options(letter if spec or letter != 's' else '', spec)}}}"
    if letter in "diuoxX" and precision:
        return None
    sign = "+" if "+" in flags else " " if " " in flags else ""
    zero = "0" if "0" in flags and "-" not in flags else ""
    # `%d` takes a float and `{:d}` doesn't, so the letter is left out.
    spec = f"{'<' * ('-' in flags)}{sign}{'#' * ('#' in flags)}{zero}{width}{precision}{letter.strip('diu')}"
    return f"{{{key}{brace_options('', spec)}}}"

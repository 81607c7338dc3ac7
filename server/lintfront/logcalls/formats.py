"""The `%` and `{}` grammars, as CPython reads them, and the same placeholder in the other style."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from string import Formatter

from lintfront.text import Span


class Style(Enum):
    PERCENT = "%s"
    BRACE = "{}"
    PLAIN = ""
    """The message is logged as it is."""

    @property
    def special_characters(self) -> str:
        """Those that are doubled to stand for themselves."""
        return {Style.PERCENT: "%", Style.BRACE: "{}", Style.PLAIN: ""}[self]

    def escape(self, text: str) -> str:
        return "".join(character * 2 if character in self.special_characters else character for character in text)


@dataclass(frozen=True)
class Placeholder:
    span: Span
    """Offsets into the message's value, not into its source."""
    key: int | str
    """The position or the name of the value that fills it."""
    conversion: str = ""
    """The letter that ends `%5.2f`, or the one after `!`. `*` for a starred width or precision."""
    spec: str = ""
    """`5.2` in `%5.2f`; the text after `:` in braces."""
    lookup: str = ""
    """`.name[0]` in `{user.name[0]}`."""
    is_nested: bool = False
    """Part of another placeholder's spec."""

    def moved(self, distance: int) -> Placeholder:
        return replace(self, span=self.span.shifted(distance))


class FormatError(Exception):
    def __init__(self, start: int, end: int, reason: str) -> None:
        self.span, self.reason = Span(start, end), reason


@dataclass(frozen=True)
class Format:
    placeholders: tuple[Placeholder, ...] = ()
    """Those before the error, if there is one."""
    escapes: tuple[Span, ...] = ()
    error: FormatError | None = None

    @property
    def positional(self) -> list[Placeholder]:
        return [placeholder for placeholder in self.placeholders if isinstance(placeholder.key, int)]

    @property
    def named(self) -> list[Placeholder]:
        return [placeholder for placeholder in self.placeholders if isinstance(placeholder.key, str)]

    @property
    def value_count(self) -> int:
        """How many positional values it needs."""
        return max((p.key + 1 for p in self.placeholders if isinstance(p.key, int)), default=0)


def spec_span(field: Span, spec: str) -> Span:
    """Where a field in braces has its spec, with the colon."""
    return Span(field.end - len(spec) - 2, field.end - 1)


@lru_cache(maxsize=1024)
def parse(text: str, style: Style) -> Format:
    items: list[Placeholder | Span] = []
    scan, error = {Style.PERCENT: _scan_percent, Style.BRACE: _scan_braces}.get(style), None
    try:
        items.extend(scan(text) if scan else ())
    except FormatError as invalid:
        error = invalid.with_traceback(None)
    escapes = tuple(item for item in items if isinstance(item, Span))
    return Format(tuple(item for item in items if isinstance(item, Placeholder)), escapes, error)


_PERCENT_TAIL = re.compile(r"([-+ #0]*(?:\*|[0-9]*)(?:\.(?:\*|[0-9]*))?)[hlL]?(.?)", re.DOTALL)
_KEY_WORD = re.compile(r"\w+")
_PERCENT_CONVERSIONS = frozenset("sradiuoxXeEfFgGc")


def _scan_percent(text: str) -> Iterator[Placeholder | Span]:
    position, end = 0, 0
    while (start := text.find("%", end)) >= 0:
        if text.startswith("%%", start):
            end = start + 2
            yield Span(start, end)
            continue
        key_end = _after_key(text, start + 1)
        tail = _PERCENT_TAIL.match(text, key_end)
        assert tail
        end, (spec, conversion) = tail.end(), tail.groups()
        if conversion not in _PERCENT_CONVERSIONS:
            reason = f"unsupported format character {conversion!r}" if conversion else "incomplete format"
            raise FormatError(start, end, reason)
        span = Span(start, end)
        if key_end > start + 1:
            if "*" in spec:
                raise FormatError(start, end, "`*` can't be used with a key")
            yield Placeholder(span, text[start + 2 : key_end - 1], conversion, spec)
            continue
        for _ in range(spec.count("*")):
            yield Placeholder(span, position, "*", is_nested=True)
            position += 1
        yield Placeholder(span, position, conversion, spec)
        position += 1


def _after_key(text: str, start: int) -> int:
    if not text.startswith("(", start):
        return start
    depth = 0
    for offset in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[offset], 0)
        if depth == 0:
            return offset + 1
    word = _KEY_WORD.match(text, start + 1)
    raise FormatError(start - 1, word.end() if word else start + 1, "incomplete format key")


_LOOKUP = re.compile(r"(?:\.[^.\[]+|\[[^\]]+\])*")
# Python refuses a position that overflows a C integer.
_MAX_POSITION_DIGITS = 18


def _scan_braces(text: str) -> Iterator[Placeholder | Span]:
    automatic, is_numbered = 0, False
    for item in _brace_items(text, Span(0, len(text)), depth=0):
        if isinstance(item, Placeholder) and isinstance(key := item.key, str):
            if key == "":
                item, automatic = replace(item, key=automatic), automatic + 1
            elif key.isdecimal():
                if len(key) > _MAX_POSITION_DIGITS:
                    raise FormatError(*item.span, "too many decimal digits in format string")
                item, is_numbered = replace(item, key=int(key)), True
            if automatic and is_numbered:
                raise FormatError(*item.span, "cannot mix numbered and unnumbered fields")
        yield item


def _brace_items(text: str, within: Span, depth: int) -> Iterator[Placeholder | Span]:
    end = within.start
    try:
        for literal, name, spec, conversion in Formatter().parse(text[within.start : within.end]):
            start = end + len(literal)
            if name is None or spec is None:
                # The parser stops at each doubled brace, and gives one of the two.
                end = start + 1
                yield from (Span(start - 1, end),) if literal.endswith(("{", "}")) and not depth else ()
                continue
            head, key = start + 1 + len(name) + 2 * bool(conversion), re.split(r"[.\[]", name)[0]
            inner = Span(0, len(spec)).shifted(head + (text[head] == ":"))
            end, lookup = inner.end + 1, name.removeprefix(key)
            if conversion not in (None, "r", "s", "a"):
                raise FormatError(start, end, f"unknown conversion {conversion!r}")
            if not _LOOKUP.fullmatch(lookup) or depth > 1:
                raise FormatError(start, end, "malformed field")
            yield Placeholder(Span(start, end), key, conversion or "", spec, lookup, is_nested=depth > 0)
            yield from _brace_items(text, inner, depth + 1)
    except ValueError:
        start = next(offset for offset in range(end, within.end) if text[offset] in "{}")
        raise FormatError(start, start + 1, f"unmatched {text[start]!r}") from None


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

"""Telling placeholders that were meant from text that only looks like one: `100% done`, `%Y-%m-%d`, `/items/{id}`."""

from __future__ import annotations

import re
from dataclasses import replace

from lintfront.logcalls.formats import Placeholder, Style, parse
from lintfront.text import Span

_USUAL_PERCENT = re.compile(r"%(?:\(\w+\))?(?:-?[0-9]{0,3}[sr]|0?[0-9]{0,2}[dix]|[0-9]{0,2}\.[0-9]{1,2}[fgs]|f)")
UNIT = re.compile(r"(?:[mnu]?s|[KMGT]i?B|[Bhmx]|S)(?![A-Za-z])")
"""One that stands right after its number, as `ms` does."""
_USUAL_SPEC = re.compile(r"(?:.?[<>^])?[-+ ]?#?[0-9]*[,_]?(?:\.[0-9]+)?[a-zA-Z%]?|%[-%\w:/ .]+")
_ABOUT_SYNTAX = re.compile(
    r"(?i)placeholder|specifier|format string|wildcard|strftime|(?:must|should) (?:contain|include) ['\"`]?[%{]"
    r"|[}s]['\"`]? in (?:the|your) (?:template|pattern)|(?:e\.g\.|such as),? \S*[%{]"
    r"|(?:^|[,.;:] |please )use ['\"`]?[%{]|[}s]['\"`]?[ -](?:style )?formatting"
    r"|\b(?:an?|one|two|no|any) (?:literal )?['\"`](?:%[sdr]|\{\})['\"`] in\b"
)
# The shape of a statement, not a word of it: `DELETE failed for %s` is no SQL.
_SQL = re.compile(
    r"\b(?:SELECT\s.{1,300}\sFROM|INSERT\s+INTO|UPDATE\s+\S+\s+SET|DELETE\s+FROM)\s"
    r"|\bWHERE\s+\S+\s*(?:[=<>]|IN\b)|\bLIKE\s+['\"%]|\bVALUES\s*\(",
    re.DOTALL,
)
_BEFORE_A_VALUE = re.compile(
    r"(?i)(?:\b(?:empty(?: \w+)?|return(?:s|ed|ing)?|assuming|instead of|or|as)"
    r"|\b(?:default(?:s|ing)?|back) to|[=!]=)\W{1,3}$"
)
_WORD_BEFORE = re.compile(r"\S*$")


def percent_placeholders(text: str) -> list[Placeholder]:
    """The `%` placeholders that are written as people write them on purpose."""
    found: list[Placeholder] = []
    for candidate in re.finditer(r"%%|" + _USUAL_PERCENT.pattern, text):
        before, after = text[: candidate.start()][-1:], text[candidate.end() :]
        is_in_word = after[:1].isalpha() and not (candidate[0][-1] in "dif" and UNIT.match(after))
        is_encoded = candidate[0][1].isdigit() and before.isalnum()
        if candidate[0] != "%%" and not (is_in_word or is_encoded or before.isdigit()):
            placeholder = parse(candidate[0], Style.PERCENT).placeholders[0].moved(candidate.start())
            found.append(placeholder if isinstance(placeholder.key, str) else replace(placeholder, key=len(found)))
    return found


def is_about_syntax(text: str, *, or_query: bool = False) -> bool:
    """Whether the message tells its reader how to write a template, or shows a query with its parameters."""
    return bool(_ABOUT_SYNTAX.search(text) or (or_query and _SQL.search(text)))


def names_a_value(text: str, braces: Span, style: Style) -> bool:
    """Whether the words right beside `{}` make it the empty dict, as in `returning {}` and `[] and {}`."""
    before, after = text[: braces.start][-40:], text[braces.end :]
    # `options={}` is how Python writes it. On a logger that fills braces, the next words have to show that.
    is_keyword = re.search(r"\w=\Z", before) and (style is not Style.BRACE or re.match(r"\)|`| \w+ \w", after))
    return bool(is_keyword or _BEFORE_A_VALUE.search(before)) or "[]" in text


def is_accidental(text: str, placeholder: Placeholder) -> bool:
    """`% d` in `100% done`, and `%o` in `5%off`."""
    start, end = placeholder.span
    before, after = text[:start][-1:], text[end : end + 1]
    spans_words = " " in placeholder.spec and (after.isalpha() or bool(before.strip()))
    return isinstance(placeholder.key, int) and (spans_words or before.isdigit())


def brace_placeholders(text: str) -> list[Placeholder]:
    """The `{}` fields of a message whose every brace belongs to one, outside paths and shell variables."""
    parsed = parse(text, Style.BRACE)
    fields = [field for field in parsed.placeholders if not field.is_nested]
    has_usual_keys = all(isinstance(field.key, int) or field.key.isidentifier() for field in fields)
    if parsed.error or not (has_usual_keys and all("{" in f.spec or _USUAL_SPEC.fullmatch(f.spec) for f in fields)):
        return []
    return [field for field in fields if not is_template_syntax(text, field.span.start)]


def is_template_syntax(text: str, brace: int) -> bool:
    """Whether the brace is part of a route, a shell variable, a regular expression or TeX."""
    word = _WORD_BEFORE.search(text, max(brace - 200, 0), brace)
    before = word[0].lstrip("'\"`(<") if word else ""
    is_route = before.startswith("/") or "://" in before
    return (is_route and text[brace + 1 : brace + 2] != "}") or before.endswith(("$", "]", "%", "#")) or "\\" in before

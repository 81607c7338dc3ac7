"""Writing TOML, and setting or removing its keys.

TOML libraries rewrite the comments around a removed item, or the file's line ends. So these edit the text.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from lintfront.config_editing.layout import ListLayout, Uncertain, text_before, with_lines, without_lines
from lintfront.errors import LintfrontError
from lintfront.text import Edit, Source, Span
from lintfront.tools.config_files import Key, look_up, parse_toml
from lintfront.tools.toml_spans import toml_spans

LONGEST_LINE = 100
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_UNDECODED = re.compile("[\ud800-\udfff]")


class Verbatim(str):
    """A value that is TOML already."""


def with_value(source: Source, key: Key, value: object, *, after: Key = ()) -> Source:
    """With the key set. A new one follows its sibling `after`, or else comes last in its table, which may be new."""
    spans, newline = toml_spans(source), source.newline
    if key in spans:
        return source.edited([Edit(spans[key].value, written(value, newline))])
    table = next(key[:depth] for depth in reversed(range(len(key))) if key[:depth] in spans)
    pair, inside = f"{dotted(key[len(table) :])} = ", spans[table].value
    if table and source[inside].startswith("{"):
        items = layout_of(source, table)
        if not items.items:
            return source.edited([Edit(inside, f"{{ {pair}{inline(value)} }}")])
        return source.edited(items.replace(len(items.items) - 1, [source[items.items[-1]], pair + inline(value)]))
    last = spans[after].value if after in spans and after[:-1] == key[:-1] else inside
    pair += written(value, "\n")
    attempts = [with_lines(source, last.end, [pair]) if last.end else source.with_text(pair + newline + source.text)]
    if table != key[:-1]:
        end = max(each.value.end for name, each in spans.items() if name[: len(table)] == table)
        section = ["", f"[{dotted(key[:-1])}]", f"{dotted(key[-1:])} = " + written(value, "\n")]
        attempts.insert(0, with_lines(source, end, section if source.text else section[1:]))
    for edited in attempts:
        # A table that dotted keys have begun can't have a header.
        with suppress(LintfrontError):
            if look_up(parse_toml(edited), key) is not None:
                return edited
    raise Uncertain


def with_items(source: Source, key: Key, values: Sequence[str]) -> Source:
    """With more strings at the end of an array, which may be new."""
    if key not in toml_spans(source):
        return with_value(source, key, list(values))
    items = layout_of(source, key)
    if not items.items:
        lines = array([*map(quoted, values)], source.newline).removesuffix("]")
        return source.edited([Edit(Span(items.inside.start - 1, items.inside.start), lines)])
    last = source[items.items[-1]]
    return source.edited(items.replace(len(items.items) - 1, [last, *(quoted(each, like=last) for each in values)]))


def without(source: Source, key: Key) -> Source:
    """Without a key or a table, and all that is below it."""
    while found := next((each for name, each in toml_spans(source).items() if name[: len(key)] == key), None):
        if text_before(source, found.name.start).strip():
            raise Uncertain  # It is part of an inline table.
        source = without_lines(source, found.whole)
    return source


def layout_of(source: Source, key: Key) -> ListLayout:
    """Of the items of an array, or the pairs of a table."""
    spans = toml_spans(source)
    if key not in spans:
        raise Uncertain
    items = tuple(each.whole for name, each in spans.items() if name and name[:-1] == key)
    inside = spans[key].value
    if not key or source[spans[key].name].startswith("["):
        return ListLayout(source, inside, items, (), "")
    return ListLayout.in_brackets(source, inside, items)


def written(value: object, newline: str) -> str:
    """A long array gets a line for each item, or for several if they are as short as the codes of rules."""
    if not isinstance(value, list) or len(inline(value)) <= LONGEST_LINE - 20:
        return inline(value)
    items, step = [*map(inline, value)], 8 if all(re.fullmatch(r"[A-Z]+\d*", str(each)) for each in value) else 1
    return array([", ".join(items[at : at + step]) for at in range(0, len(items), step)], newline)


def array(items: Sequence[str], newline: str) -> str:
    return "".join(["[", *(f"{newline}    {item}," for item in items), newline, "]"])


def quoted(text: str, like: str = "") -> str:
    if _UNDECODED.search(text):
        raise LintfrontError(f"no config can name {text}, which is not UTF-8. Rename it.")
    is_literal = (like.startswith("'") or "\\" in text) and "'" not in text and text.isprintable()
    return f"'{text}'" if is_literal else json.dumps(text, ensure_ascii=False)


def dotted(key: Key) -> str:
    return ".".join(name if _BARE_KEY.fullmatch(name) else quoted(name) for name in map(str, key))


def assignments(table: Mapping[str, object]) -> list[str]:
    """A line of TOML for each key."""
    return [f"{dotted((key,))} = {inline(value)}" for key, value in table.items()]


def inline(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(assignments(value))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, Verbatim):
        return value
    return json.dumps(value) if isinstance(value, int | float) else quoted(str(value))

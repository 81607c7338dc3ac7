"""Adding keys and items to a YAML file, in its own style."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from lintfront.config_editing.layout import ListLayout, Uncertain, text_before, with_lines, without_lines
from lintfront.text import Edit, Source, Span
from lintfront.tools.config_files import Key
from lintfront.tools.documents import DataFile


def with_key(mapping: DataFile, after: str, name: str, value: str, as_block: Sequence[str] = ()) -> Source:
    """Next to the key `after`. The block, if there is one, is the same value on several lines."""
    source, span = mapping.source, extent(mapping, (*mapping.key, after))
    if source.text.startswith("{", mapping.span(mapping.key).start):
        return source.edited([Edit.insert(span.end, f", {name}: {quoted(value)}")])
    lines = [f"{name}: |", *(f"  {line}" for line in as_block)] if as_block else [f"{name}: {quoted(value)}"]
    indent = " " * len(_opening(mapping, (*mapping.key, after)).partition(f"{after}:")[0])
    return with_lines(source, span.end, [indent + line for line in lines])


def with_item(document: DataFile, key: Key, item: Mapping[str, object], after: int = -1) -> Source:
    """With one more mapping in a list. Its values are plain words, such mappings or lists of them."""
    source, items = document.source, document.keys_of_items(*key)
    if source.path.suffix == ".toml" or not isinstance(document.get(*key), list):
        raise Uncertain
    if listed := brackets(document, key):
        end = listed.items[after].end if items else listed.inside.end
        return source.edited([Edit.insert(end, ", " * bool(items) + json.dumps(item))])
    dash = _opening(document, items[after])
    dash = dash if dash.strip() == "-" else _opening(document, key) + "- "
    inner = " " * len(dash)
    nested = (_opening(document, (*items[after], name, 0)) for name in item if document.get(*items[after], name, 0))
    inner_dash = next((each for each in nested if each.strip() == "-"), inner + dash.lstrip())
    return with_lines(source, extent(document, items[after]).end, _block(item, dash, inner_dash))


def without_item(document: DataFile, key: Key) -> Source:
    source, span = document.source, extent(document, key)
    if listed := brackets(document, key[:-1]):
        return source.edited(listed.remove(int(key[-1])))
    dash = source.text.rindex("-", 0, span.start)
    if source.path.suffix == ".toml" or source.text[dash + 1 : span.start].strip():
        raise Uncertain
    if len(document.get(*key[:-1])) > 1:
        return without_lines(source, Span(dash, span.end))
    return source.edited([Edit(Span(source.text.rindex(":", 0, dash) + 1, span.end), " []")])


def brackets(document: DataFile, key: Key) -> ListLayout | None:
    """The list at the key, if it is written in brackets. That may also be in TOML."""
    whole, items = document.span(key), [*map(document.span, document.keys_of_items(*key))]
    is_one = isinstance(document.get(*key), list) and document.source[whole].startswith("[")
    return ListLayout.in_brackets(document.source, whole, items) if is_one else None


def extent(document: DataFile, key: Key) -> Span:
    """Of a value, without the comments after it, which the parser counts in."""
    source, (start, end) = document.source, document.span(key)
    row = source.position(len(source.text[:end].rstrip())).row
    while row > source.row(start) and source.line(row).lstrip()[:1] in ("", "#"):
        row -= 1
    return Span(start, min(end, source.line_span(row).end))


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _block(item: Mapping[str, object], dash: str, inner_dash: str) -> list[str]:
    lines: list[str] = []
    for name, value in item.items():
        lead = f"{' ' * len(dash) if lines else dash}{name}:"
        if isinstance(value, list):
            lines += [lead, *(line for each in value for line in _block(each, inner_dash, ""))]
        elif isinstance(value, dict):
            lines += [lead, *_block(value, " " * (len(dash) + 2), "")]
        else:
            lines.append(f"{lead} {value}")
    return lines


def _opening(document: DataFile, key: Key) -> str:
    """What stands before a value on its line."""
    return text_before(document.source, document.span(key).start)

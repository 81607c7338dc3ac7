"""A Jupyter notebook's JSON. Its Python cells are read as one text, and written back leaving every other byte."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

NOTEBOOK = ".ipynb"
BETWEEN_CELLS = "\n#\x1e\n"
"""To Python a comment, and one that nobody types. So the cells stay apart through any edit of the text."""

_PUNCTUATION = re.compile(r"[\s,:]*")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_decode = json.JSONDecoder().raw_decode


@dataclass(frozen=True)
class Notebook:
    json: str

    @classmethod
    def of(cls, cells: Iterable[str]) -> Notebook:
        """One that has nothing but these code cells."""
        rest: dict[str, object] = {"execution_count": None, "metadata": {}, "outputs": []}
        listed = [{"cell_type": "code", "source": cell, **rest} for cell in cells]
        return cls(json.dumps({"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))

    @cached_property
    def cells(self) -> dict[int, str]:
        """The Python cells, by their number among all cells, from 1. Raises ValueError for a broken notebook."""
        document = json.loads(self.json)
        if not isinstance(cells := _member(document, "cells"), list):
            raise ValueError("it has no list of `cells`, as notebooks have since format 4")
        language = _member(document, "metadata", "language_info", "name")
        language = language or _member(document, "metadata", "kernelspec", "language")
        return {
            number: _text(cell, number)
            for number, cell in enumerate(cells, 1)
            if _member(cell, "cell_type") == "code"
            and {str(language), str(_member(cell, "metadata", "vscode", "languageId"))} <= {"python", "None"}
        }

    @property
    def text(self) -> str:
        return BETWEEN_CELLS.join(self.cells.values())

    def json_with(self, text: str) -> str:
        """The JSON with the cells of this text."""
        texts = text.split(BETWEEN_CELLS) if text or self.cells else []
        if len(texts) != len(self.cells):
            raise ValueError("an edit would join or split its cells")
        changed = {number: new for (number, old), new in zip(self.cells.items(), texts, strict=True) if new != old}
        if not changed:
            return self.json
        pieces, done = [], 0
        cells = _places(self.json, _places(self.json, self.json.index("{"))["cells"].start)
        for number, new in changed.items():
            place = _places(self.json, cells[number - 1].start)["source"]
            pieces += [self.json[done : place.start], self._written_like(self.json[place], new)]
            done = place.stop
        return "".join([*pieces, self.json[done:]])

    def _written_like(self, old: str, text: str) -> str:
        """A cell's `source` is one string or a list of lines. Lines that it had keep their spelling."""
        escapes = self.json.isascii()
        if not old.startswith("["):
            return json.dumps(text, ensure_ascii=escapes)
        places = list(_places(old, 0).values())
        spellings = {json.loads(old[place]): old[place] for place in places}
        lines = [spellings.get(line) or json.dumps(line, ensure_ascii=escapes) for line in _LINE.findall(text)]
        if not (places and lines):
            return f"[{', '.join(lines)}]"
        opening, closing = old[: places[0].start], old[places[-1].stop :]
        between = old[places[0].stop : places[1].start] if len(places) > 1 else f",{opening[1:]}"
        return opening + between.join(lines) + closing


def _member(value: object, *names: str) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _text(cell: object, number: int) -> str:
    lines: Sequence[object] = _member(cell, "source")
    if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
        raise ValueError(f"the `source` of cell {number} is not text")
    return "".join(map(str, lines))


def _places(text: str, start: int) -> dict[str | int, slice]:
    """Where each value is, in the valid JSON object or array that starts here. No JSON library keeps positions."""

    def values() -> Iterator[tuple[Any, slice]]:
        end = start + 1
        while (gap := _PUNCTUATION.match(text, end)) and text[gap.end()] not in "]}":
            value, end = _decode(text, gap.end())
            yield value, slice(gap.end(), end)

    found = values()
    keys = (key for key, _ in found) if text[start] == "{" else count()
    return {key: place for key, (_, place) in zip(keys, found, strict=False)}

"""Globs in a TOML file: the strings of an array, or the keys of a table such as `per-file-ignores`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from lintfront.config_editing import toml
from lintfront.config_editing.layout import ListLayout, Uncertain
from lintfront.config_editing.patterns import Patterns
from lintfront.errors import LintfrontError
from lintfront.text import LINE_END, Edit, Source, Span
from lintfront.tools import globs
from lintfront.tools.config_files import look_up, parse_toml
from lintfront.tools.toml_spans import Written, toml_spans


class GlobList(Patterns):
    @cached_property
    def patterns(self) -> list[str]:
        return [pattern for pattern in self._value or () if isinstance(pattern, str)]

    @cached_property
    def span(self) -> Span:
        start, end = self._layout.inside
        return Span(start - 1, end + 1) if self._layout.joint else Span(start, end)

    @property
    def table(self) -> dict[str, object]:
        """Empty for an array."""
        return self._value if isinstance(self._value, dict) else {}

    def span_of(self, pattern: str) -> Span:
        return self._item(pattern).name

    def matches(self, pattern: str, path: Path) -> bool:
        if self._is_table:
            return globs.matches_key(pattern, self.base, path)
        return (globs.covers if self._reaches_into_folders else globs.matches)(pattern, self.base, path)

    def literal_in(self, pattern: str) -> str:
        return "" if pattern.startswith("!") else globs.literal_in(pattern)

    def spell(self, path: Path, *, is_folder: bool, like: str) -> str:
        name = globs.escape(Path(os.path.relpath(path, self.base)).as_posix())
        # A pattern without a slash would match that name in every folder.
        if not is_folder:
            return name if "/" in name else f"./{name}"
        if self.key[-1] == "include":
            return f"{name}/**/*.py"
        if self._reaches_into_folders and "/" in name and like and "*" not in like:
            return f"{name}/" if like.endswith("/") else name
        return f"{name}/**"

    def replacing(self, pattern: str, others: Sequence[str]) -> Self:
        if self._is_table and pattern.startswith("!") and others:
            raise Uncertain
        index = self.patterns.index(pattern)
        if others:
            like = self._item(pattern)
            name, value = self.source[like.name], self.source[Span(like.name.end, like.value.end)]
            texts = [toml.quoted(each, name) + value for each in others]
            return self._wrapped(self.source.edited(self._layout.replace(index, texts)))
        edited = self.reread(self.source.edited(self._layout.remove(index)))
        if not self._is_table and not edited.source[edited.span].strip("[] \t\r\n"):
            return self.reread(edited.source.edited([Edit(edited.span, "[]")]))
        return edited

    def adding(self, patterns: Sequence[str]) -> Self:
        return self._wrapped(toml.with_items(self.source, self.key, patterns)) if patterns else self

    def _wrapped(self, source: Source) -> Self:
        """An array that has outgrown its line gets a line for each item."""
        edited = self.reread(source)
        written = source[edited.span]
        if self._is_table or LINE_END.search(written) or len(written) <= toml.LONGEST_LINE:
            return edited
        lines = toml.array([source[item] for item in edited._layout.items], source.newline)
        return self.reread(source.edited([Edit(edited.span, lines)]))

    @cached_property
    def _value(self) -> Any:
        try:
            return look_up(parse_toml(self.source), self.key)
        except LintfrontError as error:
            raise Uncertain from error

    @property
    def _is_table(self) -> bool:
        return str(self.key[-1]).endswith("per-file-ignores")

    @property
    def _reaches_into_folders(self) -> bool:
        """`lint.exclude` and the like are matched against the file alone."""
        return self.key[-1] in ("exclude", "extend-exclude", "migrated") and not {"lint", "format"} & {*self.key}

    def _item(self, pattern: str) -> Written:
        return toml_spans(self.source)[*self.key, pattern if self._is_table else self.patterns.index(pattern)]

    @cached_property
    def _layout(self) -> ListLayout:
        if self._value is None or len(self._value) != len(self.patterns):
            raise Uncertain
        return toml.layout_of(self.source, self.key)

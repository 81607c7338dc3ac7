"""A `files` or `exclude` expression of pre-commit, read as a list of alternatives."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

from lintfront.config_editing import yaml
from lintfront.config_editing.layout import ListLayout, Uncertain, text_before, without_lines
from lintfront.config_editing.patterns import Patterns, outline
from lintfront.errors import LintfrontError
from lintfront.text import Edit, Source, Span
from lintfront.tools import timed_regex
from lintfront.tools.config_files import Entry

_ATOM = r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?(?:[aiLmsux]+\)|.)|"
_TOKEN = re.compile(_ATOM + r".", re.DOTALL)
_VERBOSE_TOKEN = re.compile(_ATOM + r"(?P<gap>\s+|#[^\r\n]*)|.", re.DOTALL)
_FLAGS = re.compile(r"\(\?[aiLmsux]+\)|")
_BEYOND_ALTERNATIVES = re.compile(r"\(\?[^:aiLmsux]|\(\?[a-zL]+[:-]|\\[1-9]")
_SCALAR = re.compile(r"(?P<anchor>&\S+\s+)?(?P<block>[|>][^\r\n]*\s+)?(?P<body>.*?)\s*", re.DOTALL)
_LITERAL_START = re.compile(r"\^?((?:(?:[\w/-]|\\\W)(?!\s*[?*{#]))*)")


@dataclass(frozen=True)
class Alternatives(Patterns):
    files: Collection[Path] = field(repr=False)
    """All of the repository's. A new alternative is tried against them."""
    filters_in: Callable[[Source], Iterable[Entry]] = field(repr=False)
    """Those of the hooks that are meant. An expression that any other hook shares is not edited."""
    in_group: bool = True
    """Read `^src/(a|b)/` as two alternatives, rather than as one."""

    @cached_property
    def patterns(self) -> list[str]:
        return [self._expression[item] for item in self._layout.items] if self._entries else []

    @cached_property
    def span(self) -> Span:
        return Span(*self._scalar.span("body"))

    @property
    def frame(self) -> str:
        return "".join("".join(self._around).split())

    def span_of(self, pattern: str) -> Span:
        if self.source[self.span] != self._expression.text:
            return self.span
        return self._layout.items[self.patterns.index(pattern)].shifted(self.span.start)

    def matches(self, pattern: str, path: Path) -> bool:
        return path.is_relative_to(self.base) and self._finds(pattern, self._name(path))

    def literal_in(self, pattern: str) -> str:
        start = None if "i" in self._flags else _LITERAL_START.match(pattern)
        return start[1].replace("\\", "") if start else ""

    def spell(self, path: Path, *, is_folder: bool, like: str) -> str:
        name = self._name(path)
        inside = f"{name}/" if is_folder else None
        # The made-up names stand for tomorrow's files.
        names = {*self._names, f"any/{name}", f"any/{name}/any.py", f"{name}x", f"{name}x/any.py"}
        names.add(f"{inside}any.py" if inside else name)
        python = [each for each in names if each.endswith(".py")]
        opening = re.sub(r"[\s^]|\(\?:|\(|\\(?=\W)", "", self._around[0].removeprefix(self._flags))
        stem = escape(name.removeprefix(opening))
        bare = self.literal_in(stem)
        wanted = {each for each in names if (each.startswith(inside) if inside else each == name)}
        for start in ("", "^"):
            for end in ("", "/", "/.*") if is_folder else ("", "$"):
                found = {each for each in names if bare in each and self._finds(start + stem + end, each)}
                if wanted.intersection(python) <= found <= wanted and found:
                    return start + stem + end
        raise Uncertain

    def replacing(self, pattern: str, others: Sequence[str]) -> Self:
        index = self.patterns.index(pattern)
        if not others and len(self.patterns) == 1:
            return self._emptied()
        return self._edited(self._layout.replace(index, others) if others else self._layout.remove(index))

    def adding(self, patterns: Sequence[str]) -> Self:
        if not self.patterns:
            raise Uncertain
        return self.replacing(self.patterns[-1], [self.patterns[-1], *patterns])

    def readings(self) -> Iterator[Self]:
        yield self
        ending = self._around[1][1:].strip()
        if ending not in ("", "$") and "#" not in ending:
            moved = [Edit.insert(item.end, ending) for item in self._layout.items]
            yield self._edited([*moved, Edit(Span(self._layout.inside.end + 1, len(self._expression.text)), "")])
        yield replace(self, in_group=False)

    def _edited(self, edits: Sequence[Edit]) -> Self:
        body, old = self._expression.edited(edits).text, self.source[self.span]
        if self._scalar["block"]:
            spellings = [body]
        else:
            single = yaml.quoted(body)
            spellings = {"'": [single], '"': [json.dumps(body, ensure_ascii=False)]}.get(old[0], [body, single])
        for spelling in spellings:
            edited = self.reread(self.source.edited([Edit(self.span, spelling)]))
            if edited._entries and edited._expression.text == body:
                return edited
        raise Uncertain

    def _emptied(self) -> Self:
        """Without its key, where that has its lines to itself."""
        source, scalar = self.source, self._scalar
        before = text_before(source, scalar.start())
        if self.key[-1] == "exclude" and before.strip() == "exclude:" and not scalar["anchor"]:
            return self.reread(without_lines(source, Span(scalar.start(), self.span.end)))
        nothing = "(?x)^$" if scalar["block"] else "^$"
        return self._edited([Edit(Span(0, len(self._expression.text)), nothing)])

    @cached_property
    def _entries(self) -> list[Entry]:
        """This filter, then the others that are aliases of it."""
        try:
            entries = {entry.key: entry for entry in self.filters_in(self.source)}
        except LintfrontError:
            return []
        own = entries.pop(self.key, None)
        return [own, *(other for other in entries.values() if other.locate() == own.locate())] if own else []

    @cached_property
    def _scalar(self) -> re.Match[str]:
        scalar = _SCALAR.fullmatch(self.source.text, *self._entries[0].locate()) if self._entries else None
        # Prek's strings, in TOML, are spelt differently.
        if scalar is None or not scalar["body"] or self.source.path.suffix == ".toml":
            raise Uncertain
        if anchor := scalar["anchor"]:
            aliases = re.findall(rf"\*{re.escape(anchor[1:].strip())}(?![\w-])", self.source.text)
            if len(aliases) >= len(self._entries):
                raise Uncertain  # Another tool's hook shares it.
        return scalar

    @cached_property
    def _expression(self) -> Source:
        """A block is edited as it is written, with its indentation, which a verbose expression ignores."""
        value, body = self._entries[0].pattern, self._scalar["body"]
        is_block = bool(self._scalar["block"])
        # A value that isn't written where it was found came in with `<<`.
        if _BEYOND_ALTERNATIVES.search(value) or (is_block and body.split() != value.split()):
            raise Uncertain
        if is_block and value != body and not re.match(r"\(\?\w*x", value):
            raise Uncertain
        return self.source.with_text(body if is_block else value)

    @cached_property
    def _flags(self) -> str:
        flags = _FLAGS.match(self._expression.text)
        return flags[0] if flags else ""

    @cached_property
    def _layout(self) -> ListLayout:
        text = self._expression.text
        lexer = _VERBOSE_TOKEN if "x" in self._flags else _TOKEN
        tokens = [token for token in lexer.finditer(text, len(self._flags)) if not token.lastgroup]
        inside = Span(len(self._flags), len(text))
        bars, groups = _structure(tokens)
        lists = [group for group in groups if len(groups) == 1 or _structure(_within(tokens, group))[0]]
        is_repeated = bool(lists) and text[lists[0].end + 1 :].lstrip()[:1] in tuple("?*+{")
        if self.in_group and not bars and len(lists) == 1 and not is_repeated:
            inside = lists[0]
            bars, _ = _structure(_within(tokens, inside))
        edges = pairwise([inside.start - 1, *bars, inside.end])
        parts = [_within(tokens, Span(start + 1, end)) for start, end in edges]
        if not all(parts):
            raise Uncertain
        items = tuple(Span(part[0].start(), part[-1].end()) for part in parts)
        return ListLayout(self._expression, inside, items, tuple(bars), "|")

    @cached_property
    def _around(self) -> tuple[str, str]:
        """What stands before the alternatives, and after them."""
        text, (start, end) = self._expression.text, self._layout.inside
        return text[:start], text[end:]

    @cached_property
    def _names(self) -> list[str]:
        return [self._name(path) for path in self.files if path.is_relative_to(self.base)]

    def _finds(self, pattern: str, name: str) -> bool:
        """As the only alternative."""
        return timed_regex.search(pattern.join(self._around), name)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.base).as_posix()


def alternatives(paths: Collection[Path], others: Collection[Path], folder: Path) -> list[str]:
    """Expressions that match the paths, and none of the others, from their start."""
    places = outline(paths, others, folder)
    return [escape(place.relative_to(folder).as_posix()) + ("$" if place in paths else "/") for place in places]


def escape(name: str) -> str:
    return re.escape(name).replace(r"\-", "-")


def _within(tokens: Sequence[re.Match[str]], span: Span) -> list[re.Match[str]]:
    first, last = (bisect_left(tokens, offset, key=re.Match.start) for offset in span)
    return list(tokens[first:last])


def _structure(tokens: Sequence[re.Match[str]]) -> tuple[list[int], list[Span]]:
    """The outermost bars, and the insides of the outermost groups."""
    bars, groups, opened = [], [], []
    for token in tokens:
        if token[0][0] == "(":
            opened.append(token.end())
        elif token[0] == ")":
            start = opened.pop()
            groups += [] if opened else [Span(start, token.start())]
        elif token[0] == "|" and not opened:
            bars.append(token.start())
    return bars, groups

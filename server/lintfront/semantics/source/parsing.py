"""Parsing one version of a file with tree-sitter."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar, TypeVarTuple

import tree_sitter_python
from tree_sitter import Language, Node, Parser, Tree

from lintfront.semantics.source import limits, recovery
from lintfront.semantics.tracking import Fact, Memo, Search
from lintfront.text import Source, Span, apply_edits, single_edit

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_PYTHON = Language(tree_sitter_python.language())
_DEFINITIONS = ("function_definition", "class_definition")
_LONE_CR = re.compile(r"\r(?!\n)")


class Module:
    """A parsed source. Its nodes' byte offsets are offsets into `source.text`."""

    def __init__(self, source: Source, previous: Module | None = None, memo: Memo | None = None) -> None:
        self.source = source
        self.text = source.text
        self.path = source.path
        self._cache: dict[Hashable, Any] = {}
        self.fact = Fact(str(source.path))
        self._memo = memo

        code = code_within_limits(source, previous)
        self._unblanked: str = code
        with limits.parsing(source):
            tree = _parse_again(code, previous._tree, previous.code) if previous else _parse(code)
            limits.refuse_deep_syntax(source, tree.root_node)
            if blankings := recovery.blankings(code, tree.root_node, _parse):
                known = (previous._tree, previous.code) if previous else (tree, code)
                code = apply_edits(code, blankings)
                tree = _parse_again(code, *known)
            if (previous or blankings) and tree.root_node.has_error:
                # Only recovery from scratch gives the same tree whatever edits led here.
                tree = _parse(code)
        self.code: str = code
        """What tree-sitter read: ASCII, with the same offsets as the text."""
        self._tree: Tree = tree
        self.root = tree.root_node
        self.half_typed = [edit.span for edit in blankings]

    def _translated(self, code: str) -> str:
        """The next version's code for tree-sitter. Only the edited lines are gone through again."""
        edited = single_edit(self.source.code, code).span
        start = code.rfind("\n", 0, edited.start) + 1
        end = self.source.code.find("\n", edited.end) + 1 or len(self.source.code)
        lines = code[start : end + len(code) - len(self.source.code)]
        return "".join([self._unblanked[:start], _for_tree_sitter(lines), self._unblanked[end:]])

    def release(self) -> None:
        """The cached nodes refer back to the module, and the cycle collector doesn't know how large a tree is."""
        self._cache.clear()

    def cached(self, work: Callable[[Module, *Ts], T], *arguments: *Ts) -> T:
        """The result of work that goes by this text alone. It is done once."""
        key = (work, arguments)
        found: T | None = self._cache.get(key)
        if found is None:
            found = self._cache[key] = work(self, *arguments)
        return found

    def search(
        self, search: Callable[[Module, str, Span], Iterable[T]], word: str, within: Span | None = None
    ) -> list[T]:
        """What a search finds in the span, which it must go by alone. It is run once, and recorded every time."""
        self.record(search, word, within)
        return self.cached(_run, search, word, within)

    def record(self, search: Search, word: str, within: Span | None = None) -> None:
        """Take note that an answer rests on what this search finds."""
        if self._memo:
            scopes = self.cached(Module.definitions_around, within) if within else ()
            self._memo.facts.add(Fact(self.fact.subject, search, word, scopes[-1] if scopes else ""))

    def record_all_of(self, span: Span) -> None:
        """Take note that an answer may rest on anything in the function or class that holds this span."""
        self.record(_anything, "", span)

    def definitions_around(self, span: Span) -> tuple[str, ...]:
        """The names of the functions and classes that hold the span, the outermost first."""
        names = (raw.child_by_field_name("name") for raw in self.nodes_around(*span) if raw.type in _DEFINITIONS)
        return tuple(self.text[name.start_byte : name.end_byte] for name in names if name)

    def word_offsets(self, word: str, within: Span | None = None) -> Iterator[int]:
        """Where the whole word stands. Searching the text is far quicker than walking the tree."""
        self.record(Module.find_word, word, within)
        return self.find_word(word, within)

    def find_word(self, word: str, within: Span | None = None) -> Iterator[int]:
        """The same, for use inside a narrower `search`."""
        text, (offset, end) = self.text, within or (0, len(self.text))
        while word and (offset := text.find(word, offset, end)) >= 0:
            after = offset + len(word)
            following, preceding = text[after : after + 1], text[offset - 1 : offset]
            if not (following.isalnum() or preceding.isalnum() or following == "_" or preceding == "_"):
                yield offset
            offset = after

    def identifier_at(self, offset: int, length: int) -> Node | None:
        node = self.root.descendant_for_byte_range(offset, offset + length)
        return node if node is not None and node.type == "identifier" else None

    def nodes_around(self, start: int, end: int) -> list[Node]:
        """From the root down to the smallest node that holds this range."""
        inner = self.root.descendant_for_byte_range(start, end) or self.root
        return [*self.ancestors(inner), inner]

    def ancestors(self, node: Node) -> list[Node]:
        """From the root down to the node's parent. Following `parent` would start from the root at every step."""
        chain = []
        current: Node | None = self.root
        while current is not None and current != node:
            chain.append(current)
            current = current.child_with_descendant(node)
        return chain


def code_within_limits(source: Source, previous: Module | None = None) -> str:
    """The code that tree-sitter would read. Raises if the text alone shows that it is past the limits."""
    limits.refuse_oversized(source)
    code = previous._translated(source.code) if previous else _for_tree_sitter(source.code)
    limits.refuse_deep_indentation(source, code)
    return code


def _run(module: Module, search: Callable[[Module, str, Span], Iterable[T]], word: str, within: Span | None) -> list[T]:
    return list(search(module, word, within or Span(0, len(module.text))))


def _anything(module: Module, word: str, within: Span) -> list[Span]:
    return [within]


def _for_tree_sitter(text: str) -> str:
    """A text of the same length and structure, with one byte for each character. Values are read from the original."""
    # Outside strings and comments only names hold other than ASCII, so a letter can stand in.
    if not text.isascii() or "\0" in text:
        text = text.replace("\ufeff", "\f").replace("\0", "?").encode("ascii", "replace").decode()
    # tree-sitter reads `type(x).y = z` as a type alias.
    text = text.replace("type(", "Type(").replace("?", "Z")
    # It doesn't count a lone CR as a line break.
    return _LONE_CR.sub("\n", text) if "\r" in text else text


def _parse(code: str) -> Tree:
    return Parser(_PYTHON).parse(code.encode("ascii"))


def _parse_again(code: str, old_tree: Tree, old_code: str) -> Tree:
    """Parse only what differs."""
    (start, old_end), inserted = single_edit(old_code, code)
    new_end = start + len(inserted)
    tree = old_tree.copy()
    row = code.count("\n", 0, start)
    points = (_point(text, end, start, row) for text, end in ((code, start), (old_code, old_end), (code, new_end)))
    tree.edit(start, old_end, new_end, *points)
    return Parser(_PYTHON).parse(code.encode("ascii"), tree)


def _point(code: str, offset: int, earlier: int, earlier_row: int) -> tuple[int, int]:
    return earlier_row + code.count("\n", earlier, offset), offset - code.rfind("\n", 0, offset) - 1

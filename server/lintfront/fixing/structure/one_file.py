"""One text of one file, as the guards see it. Code that is newer than our Python is respelled to be parsed."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TypeVar

from lintfront.fixing.structure.nodes import defers_annotations, has_import
from lintfront.fixing.structure.outline import Outline
from lintfront.fixing.structure.protection import Protection
from lintfront.fixing.structure.usage import Usage
from lintfront.semantics.source.lexing import STRING
from lintfront.semantics.source.limits import PastLimitError
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.python_parser import syntax_tree
from lintfront.semantics.source.syntax import Raw, code_children, span_of
from lintfront.text import Edit, Source, Span, apply_edits

_T = TypeVar("_T")

# What the grammar of tree-sitter lacks as well. Strings and comments are matched only to be passed over.
_NEWEST = re.compile(
    rf"{STRING}|#[^\r\n]*|(?P<lazy>\blazy[ \t]+(?=import\b|from\b))|(?P<generic>\b(?:def|class|type)[ \t]+\w+[ \t]*)\["
    r"|(?P<open>[(\[{])(?P<stars>\s*\*\*?)?|(?P<close>[)\]}])|(?P<loop>\bfor\b)",
    re.DOTALL,
)
_TYPE = "type('', (), {{'': lambda: ({})}})"
_UNREAD = Usage()


class Structure:
    """Of code that can't be parsed, the outline and the usage are empty."""

    def __init__(self, source: Source, *, has_lazy_annotations: bool = False) -> None:
        """From Python 3.14, annotations are lazy without being asked."""
        self.source, self.path = source, source.path
        self._is_lazy = has_lazy_annotations or source.path.suffix == ".pyi"

    @property
    def is_readable(self) -> bool:
        return self.usage is not _UNREAD

    @cached_property
    def outline(self) -> Outline:
        """Without the inside of its functions, which few files are asked for."""
        return self._draw(Outline.of) or Outline()

    @cached_property
    def full_outline(self) -> Outline:
        return self._draw(partial(Outline.of, functions=lambda _: True)) or Outline()

    @cached_property
    def import_outline(self) -> Outline:
        """With the inside of the functions that import something, which takes a fraction of the time."""
        return self._draw(partial(Outline.of, functions=has_import)) or Outline()

    @cached_property
    def usage(self) -> Usage:
        return self._draw(Usage.of) or _UNREAD

    @cached_property
    def protection(self) -> Protection:
        return Protection(self.source)

    def _draw(self, reader: Callable[[ast.Module, bool], _T]) -> _T | None:
        if tree := recent_tree(self.source):
            with suppress(RecursionError):
                return reader(tree, self._is_lazy or defers_annotations(tree))
        return None


# A tree takes dozens of times the memory of its text, so only what is drawn from it is kept for long.
@lru_cache(maxsize=2)
def recent_tree(source: Source) -> ast.Module | None:
    """A tree that binds and reads the same names as the code. None if the code is broken."""
    if tree := syntax_tree(source.code):
        return tree
    code, parameters = _without_newest(source.code)
    try:
        module = Module(Source(source.path.with_suffix(".py"), code))
        if module.half_typed or module.root.has_error:
            return None
        return syntax_tree(parameters + _respelled(module, module.root))
    except (PastLimitError, RecursionError):
        return None


def _without_newest(code: str) -> tuple[str, str]:
    """Without lazy imports, type parameters and unpacking comprehensions. Also gives code that binds the parameters."""
    cuts, brackets, parameters = [], [], []
    for found in _NEWEST.finditer(code):
        if found["generic"] or found["open"]:
            brackets.append(found)
        elif found["lazy"]:
            cuts.append(Span(*found.span()))
        elif found["loop"] and brackets and brackets[-1]["stars"]:
            cuts.append(Span(*brackets[-1].span("stars")))
        elif found["close"] and brackets and (opening := brackets.pop())["generic"]:
            cuts.append(Span(opening.end() - 1, found.end()))
            parameters += re.findall(
                r"(?:^|,)[\s*]*(\w+)", re.sub(r"[(\[].*?[)\]]", "", code[opening.end() : found.start()])
            )
    binding = "".join(f"{name} = {_TYPE.format('')}; " for name in parameters if name.isidentifier())
    return apply_edits(code, (Edit(span, "") for span in set(cuts))), binding and f"{binding}\n"


def _respelled(module: Module, raw: Raw) -> str:
    match raw.type:
        case "type_alias_statement":
            name, value = code_children(raw)
            return f"{module.source[span_of(name)]} = {_TYPE.format(_respelled(module, value))}"
        case "string" | "concatenated_string" if fields := list(_fields(raw)):
            return "({},)".format(", ".join(f"({_respelled(module, field)})" for field in fields))
    edits = [Edit(span_of(child), _respelled(module, child)) for child in raw.named_children]
    if raw.type == "except_clause" and len(caught := raw.children_by_field_name("value")) > 1:
        edits += [Edit.insert(caught[0].start_byte, "("), Edit.insert(caught[-1].end_byte, ")")]
    return apply_edits(
        module.source.code[raw.start_byte : raw.end_byte], (edit.shifted(-raw.start_byte) for edit in edits)
    )


def _fields(raw: Raw) -> Iterator[Raw]:
    for child in raw.named_children:
        if raw.type in ("interpolation", "format_expression") and child == raw.child_by_field_name("expression"):
            yield child
        else:
            yield from _fields(child)

"""Parsing code that is newer than the Python that runs us, by first respelling what that would refuse."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from lintfront.semantics.source.lexing import STRING
from lintfront.semantics.source.limits import PastLimitError
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Raw, code_children, span_of
from lintfront.text import Edit, Source, Span, apply_edits
from lintfront.tools.python_parser import syntax_tree

# What the grammar of tree-sitter lacks as well. Strings and comments are matched only to be passed over.
_NEWEST = re.compile(
    rf"{STRING}|#[^\r\n]*|(?P<lazy>\blazy[ \t]+(?=import\b|from\b))|(?P<generic>\b(?:def|class|type)[ \t]+\w+[ \t]*)\["
    r"|(?P<open>[(\[{])(?P<stars>\s*\*\*?)?|(?P<close>[)\]}])|(?P<loop>\bfor\b)",
    re.DOTALL,
)
_TYPE = "type('', (), {{'': lambda: ({})}})"


def tree_of(source: Source) -> ast.Module | None:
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

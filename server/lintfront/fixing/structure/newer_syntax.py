"""Parsing code that is newer than the Python that runs us, by first respelling what that would refuse."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from lintfront.semantics.source.limits import PastLimitError
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Raw, code_children, span_of
from lintfront.text import Edit, Source, apply_edits
from lintfront.tools.python_parser import syntax_tree


def tree_of(source: Source) -> ast.Module | None:
    """A tree that binds and reads the same names as the code. None if the code is broken."""
    if tree := syntax_tree(source.code):
        return tree
    try:
        module = Module(source)
        if module.half_typed or module.root.has_error:
            return None
        parameters = "".join(f"{name} = object()\n" for name in _type_parameters(module, module.root))
        return syntax_tree(parameters + _respelled(module, module.root))
    except (PastLimitError, RecursionError):
        return None


def _respelled(module: Module, raw: Raw) -> str:
    match raw.type:
        case "type_parameter" if _declares_parameters(raw):
            return ""
        case "type_alias_statement":
            name, value = code_children(raw)
            return f"{_first_name(module, name)} = lambda: ({_respelled(module, value)})"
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


def _declares_parameters(brackets: Raw) -> bool:
    """As opposed to the brackets of `list[int]`, which the grammar calls by the same name."""
    return brackets.parent is not None and brackets.parent.type.endswith("_definition")


def _type_parameters(module: Module, raw: Raw) -> Iterator[str]:
    for child in raw.named_children:
        if child.type == "type_parameter" and _declares_parameters(child):
            yield from (_first_name(module, parameter) for parameter in code_children(child))
        else:
            yield from _type_parameters(module, child)


def _first_name(module: Module, raw: Raw) -> str:
    while raw.named_children:
        raw = raw.named_children[0]
    return module.source[span_of(raw)]

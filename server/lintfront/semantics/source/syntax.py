"""Typed views of tree-sitter's nodes, so that other modules match on classes rather than on node-type strings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from types import NoneType

import tree_sitter

from lintfront.semantics.source.parsing import Module
from lintfront.text import Span

Raw = tree_sitter.Node


class Node:
    """Any expression or definition. Parentheses around an expression are not part of it."""

    def __init__(self, raw: Raw, module: Module) -> None:
        self.raw = raw
        self.module = module
        self.span = Span(raw.start_byte, raw.end_byte)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.module is other.module and self.raw == other.raw

    def __hash__(self) -> int:
        return hash(self.span)

    @property
    def text(self) -> str:
        return self.module.text[self.span.start : self.span.end]

    @property
    def parent(self) -> Node | None:
        """The enclosing expression or statement; for an argument, its call."""
        for raw in reversed(self.module.ancestors(self.raw)):
            if raw.type not in ("parenthesized_expression", "argument_list", "keyword_argument"):
                return view(raw, self.module)
        return None

    @property
    def as_argument(self) -> str:
        # A line break is fine between a call's brackets, and a generator's own brackets are part of it.
        needs_brackets = self.raw.type in ("expression_list", "pattern_list", "yield", "named_expression")
        return f"({self.text})" if needs_brackets else self.text

    def nesting(self) -> Iterator[tuple[Raw, Raw]]:
        """Each of its ancestors, from the root down, with the child that leads here."""
        return pairwise([*self.module.ancestors(self.raw), self.raw])

    def contains(self, other: Node) -> bool:
        return self.module is other.module and self.span.contains(other.span)

    def walk(self, *, into_scopes: bool = True) -> Iterator[Node]:
        """This node and all below it, in source order."""
        pending = [self.raw]
        while pending:
            raw = pending.pop()
            if raw.type not in _TRANSPARENT:
                yield view(raw, self.module)
            if into_scopes or raw == self.raw or raw.type not in ("function_definition", "class_definition", "lambda"):
                pending += reversed(raw.named_children)

    def _children(self) -> list[Node]:
        return [view(child, self.module) for child in code_children(self.raw)]


def _field(name: str) -> cached_property[Node]:
    """A part of a node, by the grammar's name. Only broken code lacks it, and of a plain node nothing is known."""
    return cached_property(lambda node: _part(node, name) or Node(node.raw, node.module))


def _optional_field(name: str) -> cached_property[Node | None]:
    return cached_property(lambda node: _part(node, name))


def _child(index: int) -> cached_property[Node]:
    """For parts that the grammar doesn't name alike in expressions and in annotations."""
    return cached_property(lambda node: node._children()[index])


def _part(node: Node, name: str) -> Node | None:
    raw = node.raw.child_by_field_name(name)
    return view(raw, node.module) if raw else None


class Name(Node):
    pass


class Comment(Node):
    pass


class Attribute(Node):
    owner = _field("object")
    member = _field("attribute")


@dataclass(frozen=True)
class Argument:
    value: Node
    span: Span
    """With the keyword or the stars, and any parentheses."""
    value_span: Span
    """With any parentheses."""
    keyword: str | None = None
    stars: int = 0

    @property
    def is_positional(self) -> bool:
        return self.keyword is None and self.stars < 2


class Call(Node):
    callee = _field("function")

    @cached_property
    def arguments(self) -> tuple[Argument, ...]:
        brackets = self.raw.children[-1]
        listed = code_children(brackets) if brackets.type == "argument_list" else [brackets]
        return tuple(_argument(raw, self.module) for raw in listed)

    @property
    def brackets(self) -> Span:
        return span_of(self.raw.children[-1])

    @property
    def positional(self) -> list[Argument]:
        return [argument for argument in self.arguments if argument.is_positional]

    def keyword(self, name: str) -> Argument | None:
        return next((argument for argument in self.arguments if argument.keyword == name), None)


class String(Node):
    """One string literal, or several that are implicitly concatenated."""


class Constant(Node):
    """A number, `True`, `False` or `None`."""

    @property
    def type(self) -> type:
        return complex if self.text[-1] in "jJ" else _CONSTANTS[self.raw.type]


class Display(Node):
    """A tuple, list or set, written out."""

    @property
    def type(self) -> type:
        return _DISPLAYS[self.raw.type]

    @property
    def items(self) -> list[Node]:
        return self._children()

    @property
    def fixed_items(self) -> list[Node] | None:
        items = self.items
        return None if any(item.text.startswith("*") for item in items) else items


class DictDisplay(Node):
    @property
    def pairs(self) -> list[tuple[Node, Node]] | None:
        """None if it unpacks another mapping."""
        entries = self._children()
        if any(entry.raw.type != "pair" for entry in entries):
            return None
        return [(_part(entry, "key") or entry, _part(entry, "value") or entry) for entry in entries]


class Comprehension(Node):
    @property
    def type(self) -> type:
        return _COMPREHENSIONS[self.raw.type]


class BinaryOperation(Node):
    left = _child(0)
    right = _child(-1)

    @property
    def operator(self) -> str:
        operator = self.raw.child_by_field_name("operator")
        return operator.type if operator else "|"

    def terms(self) -> list[Node]:
        """The operands of a chain of this operator, such as `a + b + c`."""
        terms: list[Node] = []
        node: Node = self
        while isinstance(node, BinaryOperation) and node.operator == self.operator:
            terms.append(node.right)
            node = node.left
        return [node, *reversed(terms)]


class UnaryOperation(Node):
    operand = _field("argument")


class Comparison(Node):
    """Also `not x`."""


class Conditional(Node):
    @property
    def branches(self) -> list[Node]:
        return self._children()[::2]


class ShortCircuit(Node):
    """`a or b`, or `a and b`."""

    @property
    def branches(self) -> list[Node]:
        return self._children()


class Subscript(Node):
    """Also `Optional[X]` in an annotation."""

    owner = _child(0)

    @property
    def indices(self) -> list[Node]:
        indices = self._children()[1:]
        return indices[0]._children() if self.raw.type == "generic_type" else indices


class Effect(Node):
    """`await`, `yield` or `:=`: evaluating it does more than give a value."""

    assigned = _optional_field("value")


class Assignment(Node):
    target = _field("left")
    annotation = _optional_field("type")

    @property
    def value(self) -> Node | None:
        value = _part(self, "right")
        while isinstance(value, Assignment):
            value = _part(value, "right")
        return value


class ParameterKind(Enum):
    POSITIONAL_ONLY = auto()
    EITHER = auto()
    VARIADIC = auto()
    KEYWORD_ONLY = auto()
    KEYWORDS = auto()


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: ParameterKind
    annotation: Node | None
    default: Node | None


class Compound(Node):
    """Code that holds statements. A search finds it by its header, so to read the rest is a read of its own."""

    @property
    def text(self) -> str:
        self.module.record_all_of(self.span)
        return super().text

    def walk(self, *, into_scopes: bool = True) -> Iterator[Node]:
        self.module.record_all_of(self.span)
        return super().walk(into_scopes=into_scopes)


class Definition(Compound):
    _name = _field("name")
    body = _field("body")

    @property
    def name(self) -> str:
        return self._name.text if self.raw.type != "lambda" else "lambda"

    @property
    def decorators(self) -> list[Node]:
        parent = self.raw.parent
        if parent is None or parent.type != "decorated_definition":
            return []
        return [view(code_children(raw)[0], self.module) for raw in parent.children if raw.type == "decorator"]

    @cached_property
    def decorator_names(self) -> frozenset[str]:
        return frozenset(last_name(node.callee if isinstance(node, Call) else node) for node in self.decorators)


class FunctionDef(Definition):
    """A `def` or a `lambda`."""

    return_annotation = _optional_field("return_type")

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        listing = self.raw.child_by_field_name("parameters")
        written = code_children(listing) if listing else []
        has_slash = any(raw.type == "positional_separator" for raw in written)
        kind = ParameterKind.POSITIONAL_ONLY if has_slash else ParameterKind.EITHER
        parameters = []
        for raw in written:
            node = Node(raw, self.module)
            name = node.text if raw.type == "identifier" else next(iter(node._children()), node).text.lstrip("* ")
            starred = ParameterKind.KEYWORDS if node.text.startswith("**") else ParameterKind.VARIADIC
            if raw.type not in ("positional_separator", "keyword_separator"):
                own_kind = starred if node.text.startswith("*") else kind
                parameters.append(Parameter(name, own_kind, _part(node, "type"), _part(node, "value")))
            if node.text[:1] in ("/", "*"):
                kind = ParameterKind.EITHER if node.text == "/" else ParameterKind.KEYWORD_ONLY
        return tuple(parameters)

    @property
    def is_async(self) -> bool:
        return self.raw.children[0].type == "async"

    @property
    def results(self) -> list[Node]:
        """The expressions that it returns."""
        if self.raw.type == "lambda":
            return [self.body]
        returned = []
        for offset in self.module.word_offsets("return", self.span):
            keyword = self.module.root.descendant_for_byte_range(offset, offset + len("return"))
            if keyword is not None and keyword.type == "return":
                *outer, statement = self.module.ancestors(keyword)
                if next(raw for raw in reversed(outer) if raw.type == "function_definition") == self.raw:
                    returned += [view(raw, self.module) for raw in code_children(statement)]
        return returned

    @cached_property
    def owner(self) -> ClassDef | None:
        """The class that this is a method of."""
        for raw in reversed(self.module.ancestors(self.raw)):
            if raw.type in ("class_definition", "function_definition"):
                return ClassDef(raw, self.module) if raw.type == "class_definition" else None
        return None


class ClassDef(Definition):
    @property
    def bases(self) -> list[Node]:
        listing = self.raw.child_by_field_name("superclasses")
        arguments = [_argument(raw, self.module) for raw in code_children(listing)] if listing else []
        return [argument.value for argument in arguments if argument.keyword is None]


_CONSTANTS: dict[str, type] = {"integer": int, "float": float, "true": bool, "false": bool, "none": NoneType}
_DISPLAYS: dict[str, type] = {"tuple": tuple, "expression_list": tuple, "list": list, "set": set}
_COMPREHENSIONS: dict[str, type] = {
    "list_comprehension": list,
    "set_comprehension": set,
    "dictionary_comprehension": dict,
}
_TRANSPARENT = ("parenthesized_expression", "type")
COMPOUND_STATEMENTS = frozenset(
    {f"{keyword}_statement" for keyword in ("if", "for", "while", "try", "with", "match")}
    | {f"{keyword}_clause" for keyword in ("elif", "else", "except", "finally", "case")}
    | {f"{kind}_definition" for kind in ("function", "class", "decorated")}
)
_VIEWS: dict[str, type[Node]] = {
    **dict.fromkeys((*COMPOUND_STATEMENTS, "block", "module"), Compound),
    "identifier": Name,
    "comment": Comment,
    "attribute": Attribute,
    "call": Call,
    "dictionary": DictDisplay,
    "unary_operator": UnaryOperation,
    "conditional_expression": Conditional,
    "boolean_operator": ShortCircuit,
    "assignment": Assignment,
    "class_definition": ClassDef,
    **dict.fromkeys(("string", "concatenated_string"), String),
    **dict.fromkeys(("binary_operator", "union_type"), BinaryOperation),
    **dict.fromkeys(("comparison_operator", "not_operator"), Comparison),
    **dict.fromkeys(("subscript", "generic_type"), Subscript),
    **dict.fromkeys(("await", "yield", "named_expression"), Effect),
    **dict.fromkeys(("function_definition", "lambda"), FunctionDef),
    **dict.fromkeys(_CONSTANTS, Constant),
    **dict.fromkeys(_DISPLAYS, Display),
    **dict.fromkeys(_COMPREHENSIONS, Comprehension),
}


def view(raw: Raw, module: Module) -> Node:
    while raw.type in _TRANSPARENT and len(inner := code_children(raw)) == 1:
        raw = inner[0]
    return _VIEWS.get(raw.type, Node)(raw, module)


def parse_expression(module: Module, text: str) -> Node | None:
    """Text from the module, parsed by itself between brackets."""
    parsed = Module(module.source.with_text(f"({text})"))
    return None if parsed.root.has_error or parsed.half_typed else view(parsed.root.children[0].children[0], parsed)


def code_children(raw: Raw) -> list[Raw]:
    return [child for child in raw.named_children if not child.is_extra]


def span_of(raw: Raw) -> Span:
    return Span(raw.start_byte, raw.end_byte)


def last_name(node: Node) -> str:
    """`c` for `c` and for `a.b.c`; empty for anything else."""
    return node.member.text if isinstance(node, Attribute) else node.text if isinstance(node, Name) else ""


def _argument(raw: Raw, module: Module) -> Argument:
    children = code_children(raw) if raw.type in ("keyword_argument", "list_splat", "dictionary_splat") else []
    if not children:
        return Argument(view(raw, module), span_of(raw), span_of(raw))
    keyword = module.source[span_of(children[0])] if raw.type == "keyword_argument" else None
    stars = {"list_splat": 1, "dictionary_splat": 2}.get(raw.type, 0)
    return Argument(view(children[-1], module), span_of(raw), span_of(children[-1]), keyword, stars)

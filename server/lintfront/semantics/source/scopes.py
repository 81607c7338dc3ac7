"""Where a variable is bound, and which of its bindings can reach a use."""

from __future__ import annotations

import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from operator import attrgetter

from lintfront.grouping import grouped
from lintfront.semantics.source import syntax
from lintfront.semantics.source.imports import Import, import_binding
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Attribute, Definition, FunctionDef, Node, Raw, span_of, view
from lintfront.text import Span

_DEFINITIONS = ("function_definition", "lambda", "class_definition")
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
_LOOPS = ("for_statement", "while_statement")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern")
_GROUPS = (*_PATTERNS, "tuple", "list", "expression_list", "parenthesized_expression")
_PARAMETER_LISTS = ("parameters", "lambda_parameters")
_NAMED_PARAMETERS = ("default_parameter", "typed_parameter", "typed_default_parameter")
_END = attrgetter("end")
_NEAR = 3_000
"""Characters. Reading all of a long function for each of its findings would take quadratic time."""
_BEFORE_DEFINED_NAME = re.compile(r"(?:def|class)\s+$")


@dataclass(frozen=True)
class Assigned:
    value: Node | None
    annotation: Node | None = None


@dataclass(frozen=True)
class Passed:
    function: FunctionDef
    parameter: syntax.Parameter


@dataclass(frozen=True)
class Iterated:
    iterable: Node


class Opaque(Enum):
    """A way to bind a name that has no expression for the value."""

    CAUGHT = "except Error as name"
    DECLARED = "global name, or nonlocal name"
    DELETED = "del name"
    UNTRACKED = "any other, such as += or with"


Origin = Assigned | Passed | Iterated | Opaque | Import | Definition


@dataclass(frozen=True)
class Binding:
    origin: Origin
    end: int
    """The offset from which the variable has this value."""
    certain_in: Span | None
    """The block in which later code has certainly run this binding."""
    drawn_from: Node | None = None
    """The right side of the assignment or loop that makes it."""
    is_remote: bool = False
    """Made by another function, through `global` or `nonlocal`: it may have run at any time."""


@dataclass(frozen=True)
class Variable:
    bindings: tuple[Binding, ...]
    """Those that can reach the use."""
    scope: Span
    is_global: bool
    is_local: bool
    """Whether the use is in the variable's own scope."""
    is_always_bound: bool


def lookup(name: str, use: Node) -> Variable | None:
    """The variable that `name` means at this place; None for a builtin, a star import or an undefined name."""
    module = use.module
    ancestors = module.ancestors(use.raw)
    scopes = _scopes(ancestors, use.span.start)
    for depth, scope in enumerate(scopes):
        if depth and scope.type == "class_definition":
            continue
        every = _bindings(module, scope, name)
        if not every.all or (every.is_declared and scope != module.root):
            continue
        bindings: Sequence[Binding] = every.all
        if depth == 0:
            loops = [raw for raw in ancestors[ancestors.index(scope) :] if raw.type in _LOOPS]
            bindings = every.reaching(use.span.start, loops)
            if not bindings and scope.type == "class_definition":
                continue
        # On a loop's first round, a binding further down hasn't run yet.
        earlier = (found for found in bindings if depth or found.end <= use.span.start)
        is_bound = any(found.certain_in and found.certain_in.contains(use.span) for found in earlier)
        is_bound = is_bound and not any(found.origin is Opaque.DELETED for found in bindings)
        return Variable(_without_declarations(bindings), span_of(scope), scope == module.root, depth == 0, is_bound)
    return None


def exported(module: Module, name: str) -> tuple[Binding, ...]:
    """The bindings of a global that an importer can see."""
    return _without_declarations(_bindings(module, module.root, name).reaching(len(module.text)))


def members(definition: syntax.ClassDef, name: str) -> tuple[Binding, ...]:
    """The bindings of the name in the class's body."""
    bindings = [
        binding
        for binding in _bindings(definition.module, definition.raw, name).all
        # A property's setter binds the name again, but it is the getter that gives the value.
        if not (isinstance(binding.origin, Definition) and binding.origin.decorator_names & {"setter", "deleter"})
    ]
    return _without_declarations(_Bindings(bindings).reaching(definition.span.end)) if bindings else ()


def attribute_assignments(module: Module, name: str, within: Span | None = None) -> list[tuple[Attribute, Origin]]:
    """Each `something.name = ...`, and any other way to bind that attribute."""
    return module.search(_attribute_assignments, name, within)


def _attribute_assignments(module: Module, name: str, within: Span | None) -> Iterator[tuple[Attribute, Origin]]:
    for offset in module.find_word(name, within):
        if module.text[offset - 1] != "." or module.text[offset + len(name) : offset + len(name) + 1] in (".", "("):
            continue
        if (raw := module.identifier_at(offset, len(name))) is not None:
            *ancestors, target = module.ancestors(raw)
            if target.type == "attribute" and (binding := _target_binding(module, ancestors, target)):
                yield Attribute(target, module), binding.origin


def words_before(use: Node) -> list[str]:
    """The words of the use's own scope that may name its variables: those at the top of that scope, or near the use."""
    scope = _scopes(use.module.ancestors(use.raw), use.span.start)[0]
    use.module.record_all_of(span_of(scope))
    before = use.module.text[scope.start_byte : use.span.start]
    return list(dict.fromkeys(re.findall(r"[^\W\d]\w*", f"{before[: _NEAR // 4]} {before[-_NEAR:]}")))


def bindings_of(use: Node) -> tuple[Binding, ...]:
    """Those that can reach it. Empty unless it is a variable that the module binds."""
    variable = lookup(use.text, use) if isinstance(use, syntax.Name) else None
    return variable.bindings if variable else ()


def is_caught(use: Node) -> bool:
    """Whether it is a variable that can only hold what an `except` caught."""
    bindings = bindings_of(use)
    return bool(bindings) and all(binding.origin is Opaque.CAUGHT for binding in bindings)


def _without_declarations(bindings: Sequence[Binding]) -> tuple[Binding, ...]:
    return tuple(binding for binding in bindings if binding.origin is not Opaque.DECLARED)


class _Bindings:
    """All those of one variable."""

    def __init__(self, bindings: list[Binding]) -> None:
        self.all = bindings
        self.is_declared = any(binding.origin is Opaque.DECLARED for binding in bindings)
        self._remote = [binding for binding in bindings if binding.is_remote]
        self._in_order = sorted((binding for binding in bindings if not binding.is_remote), key=_END)

    def reaching(self, offset: int, loops: Sequence[Raw] = ()) -> list[Binding]:
        here, in_order = Span(offset, offset), self._in_order
        earlier = (in_order[index] for index in reversed(range(bisect_right(in_order, offset, key=_END))))
        latest = next((each.end for each in earlier if each.certain_in and each.certain_in.contains(here)), -1)
        # A later binding comes round again in any loop that starts after the latest certain one.
        horizon = max([offset, *(loop.end_byte for loop in loops if loop.start_byte >= latest)])
        first, last = bisect_left(in_order, latest, key=_END), bisect_right(in_order, horizon, key=_END)
        return [*in_order[first:last], *self._remote]


_NO_BINDINGS = _Bindings([])


def _scopes(ancestors: Sequence[Raw], offset: int) -> list[Raw]:
    """Innermost first. Defaults, decorators and base classes belong to the scope around their definition."""
    return [
        raw
        for raw in reversed(ancestors)
        if raw == ancestors[0] or raw.type in _COMPREHENSIONS or (raw.type in _DEFINITIONS and _in_body(raw, offset))
    ]


def _in_body(definition: Raw, offset: int) -> bool:
    body = definition.child_by_field_name("body")
    return body is not None and body.start_byte <= offset


def _bindings(module: Module, scope: Raw, name: str) -> _Bindings:
    module.record(_all_bindings, name, None if scope.type == "module" else span_of(scope))
    return module.cached(_find_bindings, scope, name)


def _all_bindings(module: Module, name: str, within: Span) -> Iterator[tuple[Raw, Binding]]:
    """Each with the scope that it is made in."""
    for offset in module.find_word(name, within):
        if _may_bind(module.text, offset, offset + len(name)) and (raw := module.identifier_at(offset, len(name))):
            ancestors = module.ancestors(raw)
            if binding := _name_binding(module, ancestors, raw):
                yield _owner(ancestors, raw, binding), binding


def _find_bindings(module: Module, scope: Raw, name: str) -> _Bindings:
    by_scope = grouped(_all_bindings(module, name, span_of(scope)))
    own = by_scope.pop(scope, [])
    if not own and scope != module.root:
        return _NO_BINDINGS
    for bindings in by_scope.values():
        if any(binding.origin is Opaque.DECLARED for binding in bindings):
            own += [Binding(binding.origin, binding.end, None, is_remote=True) for binding in bindings]
    return _Bindings(own) if own else _NO_BINDINGS


def _may_bind(text: str, start: int, end: int) -> bool:
    """A quick look at the neighbouring characters, which rules out most mentions without touching the tree."""
    following = text[end : end + 1]
    if text[start - 1 : start] == "." or text.startswith((" + ", " - ", " * ", " / ", " == "), end):
        return False
    if following in ("(", "["):
        return bool(_BEFORE_DEFINED_NAME.search(text, max(start - 16, 0), start))
    return following != "." or "import " in text[text.rfind("\n", 0, start) + 1 : start]


def _owner(ancestors: list[Raw], name: Raw, binding: Binding) -> Raw:
    if isinstance(binding.origin, Passed):
        return binding.origin.function.raw
    scopes = _scopes(ancestors, name.start_byte)
    if ancestors[-1].type == "named_expression":
        return next(scope for scope in scopes if scope.type not in _COMPREHENSIONS)
    return scopes[0]


def _name_binding(module: Module, ancestors: list[Raw], name: Raw) -> Binding | None:
    parent = ancestors[-1]
    if parent.type in ("function_definition", "class_definition"):
        definition = view(parent, module)
        assert isinstance(definition, Definition)
        return _in_block(definition, ancestors, parent.end_byte)
    if parent.type in ("global_statement", "nonlocal_statement"):
        return Binding(Opaque.DECLARED, name.end_byte, None)
    if parent.type == "named_expression" and parent.children[0] == name:
        return Binding(Assigned(view(parent.children[-1], module)), parent.end_byte, None)
    if any(raw.type == "case_pattern" for raw in ancestors):
        return Binding(Opaque.UNTRACKED, name.end_byte, None) if _is_capture(ancestors, name) else None
    if parent.type in ("dotted_name", "aliased_import"):
        imported = import_binding(module, ancestors, name)
        return _in_block(imported, ancestors, name.end_byte) if imported else None
    return _parameter_binding(module, ancestors, name) or _target_binding(module, ancestors, name)


def _is_capture(ancestors: list[Raw], name: Raw) -> bool:
    parent = ancestors[-1]
    if parent.type == "dotted_name":
        return parent.child_count == 1 and ancestors[-2].type != "class_pattern"
    return parent.type in ("splat_pattern", "as_pattern")


def _parameter_binding(module: Module, ancestors: list[Raw], name: Raw) -> Binding | None:
    depth, node = len(ancestors) - 1, name
    while (
        ancestors[depth].type in (*_NAMED_PARAMETERS, *_PATTERNS) and syntax.code_children(ancestors[depth])[0] == node
    ):
        depth, node = depth - 1, ancestors[depth]
    if ancestors[depth].type not in _PARAMETER_LISTS:
        return None
    function = FunctionDef(ancestors[depth - 1], module)
    written = module.source[span_of(name)]
    parameter = next((parameter for parameter in function.parameters if parameter.name == written), None)
    return Binding(Passed(function, parameter), function.span.start, function.span) if parameter else None


def _target_binding(module: Module, ancestors: list[Raw], target: Raw) -> Binding | None:
    depth, group = len(ancestors) - 1, target
    while ancestors[depth].type in _GROUPS:
        depth, group = depth - 1, ancestors[depth]
    holder = ancestors[depth]
    if holder.type == "as_pattern_target":
        clause = ancestors[depth - 2]
        if clause.type == "except_clause":
            return Binding(Opaque.CAUGHT, holder.end_byte, span_of(clause))
        return _in_block(Opaque.UNTRACKED, ancestors, holder.end_byte)
    if holder.type == "delete_statement":
        return Binding(Opaque.DELETED, holder.end_byte, None)
    if holder.child_by_field_name("left") != group:
        return None
    right = view(raw, module) if (raw := holder.child_by_field_name("right")) else None
    if holder.type == "augmented_assignment":
        return _in_block(Opaque.UNTRACKED, ancestors, holder.end_byte, right)
    if holder.type == "assignment":
        assignment = syntax.Assignment(holder, module)
        if right is None:
            return Binding(Assigned(None, assignment.annotation), holder.end_byte, None)
        whole = Assigned(assignment.value, assignment.annotation)
        origin = whole if group == target else _unpacked(group, target, assignment.value)
        return _in_block(origin, ancestors, holder.end_byte, right)
    if holder.type in ("for_statement", "for_in_clause") and right:
        body = holder.child_by_field_name("body") or ancestors[depth - 1]
        return Binding(Iterated(right) if group == target else Opaque.UNTRACKED, body.start_byte, span_of(body), right)
    return None


def _unpacked(group: Raw, target: Raw, value: Node | None) -> Origin:
    targets = syntax.code_children(group)
    items = value.fixed_items if isinstance(value, syntax.Display) else None
    if items and target in targets and len(items) == len(targets):
        return Assigned(items[targets.index(target)])
    return Opaque.UNTRACKED


def _in_block(origin: Origin, ancestors: list[Raw], end: int, drawn_from: Node | None = None) -> Binding:
    block = next((raw for raw in reversed(ancestors) if raw.type == "block"), None)
    return Binding(origin, end, span_of(block) if block else Span(0, sys.maxsize), drawn_from)

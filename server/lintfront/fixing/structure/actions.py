"""What each body of code in a file does when it runs: what it imports, calls and changes.

A value is named by the way to it from the file's top level. A local variable stands for whatever was assigned to it.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from lintfront.fixing.structure import nodes
from lintfront.fixing.structure.nodes import (
    ARGUMENT,
    BASE,
    DECORATED,
    IMPORTED,
    ITEM,
    METACLASS,
    NEW,
    RESULT,
    SELF,
    UNKNOWN,
    Dotted,
    Function,
    ImportStep,
)

MAIN = ("<main>",)
_MOST_VALUES = 16


class Verb(Enum):
    CALL = auto()
    RUN = auto()
    """A call whose result is thrown away."""
    CHANGE = auto()
    SUBCLASS = auto()
    RAISE = auto()


class Action(NamedTuple):
    verb: Verb
    line: int
    target: Dotted = ()
    receiver: Dotted = ()
    arguments: frozenset[Dotted] = frozenset()


class Import(NamedTuple):
    step: ImportStep
    is_tried: bool
    """Inside `try` or `with`, which may be waiting for it to fail."""


@dataclass
class Actions:
    bodies: dict[Dotted, list[Action | Import]] = field(default_factory=lambda: {(): []})
    """Of each function by its name, of the top level under `()`, and of a script's own part under `MAIN`."""
    values: dict[Dotted, set[Dotted]] = field(default_factory=dict)
    """What each variable, attribute and function result may be, and each class's bases."""

    @classmethod
    def of(cls, tree: ast.Module, *, with_functions: bool) -> Actions:
        actions = cls()
        _Reader(actions, (), with_functions).visit(tree)
        return actions


class _Reader(ast.NodeVisitor):
    """Of one body. A class's statements belong to the body around it."""

    def __init__(self, actions: Actions, name: Dotted, with_functions: bool) -> None:
        self._actions, self._name, self._with_functions = actions, name, with_functions
        self._body = actions.bodies.setdefault(name, [])
        self._locals: dict[str, set[Dotted]] = {}
        self._owner: Dotted = ()
        """The class that is being defined, or that has this method."""
        self._is_function = self._is_in_class = self._is_tried = False
        self._globals: set[str] = set()

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for step in nodes.import_steps(node):
            self._body.append(Import(step, self._is_tried))
            if self._is_function or self._is_in_class:
                self._locals[step.name] = {(IMPORTED, *step.target)}

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self.visit_Import(node)

    def visit_If(self, node: ast.If) -> None:
        if nodes.is_script_part(node):
            _Reader(self._actions, MAIN, self._with_functions)._visit_all(node.body)
        self._visit_all(node.orelse if nodes.is_script_part(node) else [node.test, *nodes.branches(node)[0]])

    def visit_FunctionDef(self, node: Function) -> None:
        name = self._define(node)
        self._visit_all(nodes.defaults(node))
        reader = _Reader(self._actions, name, self._with_functions)
        if self._with_functions:
            # What a closure shares with its maker can't be followed, but for other functions.
            shared = self._locals.items() if self._is_function else ()
            reader._locals = {each: was if was <= self._actions.bodies.keys() else {(UNKNOWN,)} for each, was in shared}
            given = {(ARGUMENT,), *self._values_of(nodes.defaults(node))} - {(NEW,)}
            reader._locals |= {each.arg: set(given) for each in nodes.parameters(node)}
            if self._is_in_class and ("staticmethod",) not in map(nodes.dotted_name, node.decorator_list):
                reader._locals |= {each.arg: {(SELF,)} for each in nodes.parameters(node)[:1]}
            reader._is_function, reader._owner = True, self._owner
            is_cached = any("cache" in "".join(nodes.leading_name(each)) for each in node.decorator_list)
            self._actions.values[*name, RESULT] = {(UNKNOWN,) if is_cached else (NEW,)}
            reader._visit_all(node.body)
        self._decorate(node, name)

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> None:
        self.visit_FunctionDef(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        name = self._define(node)
        self._visit_all([*node.bases, *node.keywords])
        bases = (base.value if isinstance(base, ast.Subscript) else base for base in node.bases)
        self._actions.values[*name, BASE] = self._values_of(bases) or {("object",)}
        if metaclasses := self._values_of(each.value for each in node.keywords if each.arg == "metaclass"):
            self._actions.values[*name, METACLASS] = metaclasses
        outer = self._owner, self._is_in_class, self._locals
        self._owner, self._is_in_class, self._locals = name, True, dict(self._locals)
        self._visit_all(node.body)
        self._owner, self._is_in_class, self._locals = outer
        if node.bases or metaclasses:
            self._body.append(Action(Verb.SUBCLASS, node.lineno, (*name, BASE)))
            for hook in ((BASE, "__init_subclass__"), (METACLASS, "__new__"), (METACLASS, "__init__")):
                self._body.append(Action(Verb.CALL, node.lineno, name + hook, name, frozenset({(NEW,)})))
        self._decorate(node, name)

    def visit_TypeAlias(self, node: ast.AST) -> None:
        self._actions.values[nodes.dotted_name(next(ast.iter_child_nodes(node)))] = {("type", RESULT)}

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_all(nodes.defaults(node))

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self.visit_Call(node.value, Verb.RUN)
        else:
            self.visit(node.value)

    def visit_Call(self, node: ast.Call, verb: Verb = Verb.CALL) -> None:
        self._visit_all(ast.iter_child_nodes(node))
        arguments = frozenset(self._values_of([*node.args, *(each.value for each in node.keywords)]) or {(NEW,)})
        targets, is_on_self = self._values(node.func), False
        match node:
            case ast.Call(ast.Name("setattr" | "delattr"), [owner, *_]):
                verb, targets = Verb.CHANGE, self._values(owner)
            case ast.Call(ast.Name("map" | "filter"), [function, *_]) if not isinstance(function, ast.Constant):
                targets = self._values(function)
            case ast.Call(ast.Name("open"), [_] | [_, ast.Constant("r" | "rb" | "rt"), *_], keywords) if "mode" not in (
                each.arg for each in keywords
            ):
                return
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")))):
                is_on_self = True
            case ast.Call(ast.Attribute(_, name), [ast.Name("self"), *_]):
                is_on_self = self._name[-1:] == (name,)
        for target in sorted(targets):
            self._body.append(Action(verb, node.lineno, target, (SELF,) if is_on_self else target[:-1], arguments))

    def generic_visit(self, node: ast.AST) -> None:
        match node:
            case ast.Constant() | ast.Name():
                pass
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.AnnAssign(target, _, value) | ast.NamedExpr(target, value) | ast.withitem(value, target):
                self._assign([target] if target and value else [], value or ast.Constant(None))
            case ast.AugAssign(target, _, value):
                self._change(target)
                self._assign([] if isinstance(target, ast.Name) else [target], value)
            case ast.Delete(targets):
                self._assign([each for each in targets if not isinstance(each, ast.Name)], ast.Constant(None))
            case ast.For(target, items, body, otherwise):
                self._assign([ast.List([target])], items)
                self._visit_all([*body, *otherwise])
            case (
                ast.ListComp(_, loops) | ast.SetComp(_, loops) | ast.GeneratorExp(_, loops) | ast.DictComp(_, _, loops)
            ):
                outer, self._locals = self._locals, dict(self._locals)
                for loop in loops:
                    self._locals |= {
                        each.id: self._items(loop.iter) for each in ast.walk(loop.target) if isinstance(each, ast.Name)
                    }
                self._visit_all(ast.iter_child_nodes(node))
                self._locals = outer
            case ast.Try(body) | ast.TryStar(body) | ast.With(_, body) | ast.AsyncWith(_, body):
                was_tried = self._is_tried
                for child in ast.iter_child_nodes(node):
                    self._is_tried = was_tried or child in body
                    self.visit(child)
                self._is_tried = was_tried
            case _:
                self._visit_all(ast.iter_child_nodes(node))
        match node:
            case ast.Global(names):
                self._globals.update(names)
            case ast.Nonlocal():
                self._body.append(Action(Verb.CHANGE, node.lineno, (UNKNOWN,)))
            case ast.Return(ast.expr() as value):
                self._actions.values.setdefault((*self._name, RESULT), set()).update(self._values(value))
            case ast.Raise() | ast.Assert() if not self._is_function:
                self._body.append(Action(Verb.RAISE, node.lineno))

    def _define(self, node: Function | ast.ClassDef) -> Dotted:
        name = (*(self._owner if self._is_in_class else self._name), node.name)
        if len(name) > 1:
            self._locals[node.name] = {name}
        return name

    def _decorate(self, node: Function | ast.ClassDef, name: Dotted) -> None:
        for decorator in node.decorator_list:
            self.visit(decorator)
            if nodes.dotted_name(decorator)[1:] not in (("setter",), ("getter",), ("deleter",)):
                for target in sorted(self._values(decorator)):
                    self._body.append(Action(Verb.CALL, decorator.lineno, target, target[:-1], frozenset({name})))
                    self._actions.values.setdefault((*name, DECORATED), set()).add((*target, RESULT))

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr) -> None:
        self.visit(value)
        for target in targets:
            self._store(target, self._values(value), value)

    def _store(self, target: ast.expr, values: set[Dotted], written: ast.expr) -> None:
        match target:
            case ast.Name(name) if self._is_in_class:
                self._locals[name] = {(*self._owner, name)}
                self._actions.values.setdefault((*self._owner, name), set()).update(values)
            case ast.Name(name) if self._is_function and name not in self._globals:
                either = self._locals.get(name, set()) | values
                self._locals[name] = either if len(either) < _MOST_VALUES else {(UNKNOWN,)}
            case ast.Name(name):
                self._actions.values.setdefault((name,), set()).update(values)
                if self._is_function:
                    self._body.append(Action(Verb.CHANGE, target.lineno, (name,)))
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._store(part, self._items(written), written)
            case ast.Attribute(owner) | ast.Subscript(owner):
                self._visit_all(ast.iter_child_nodes(target))
                self._change(owner, *([target.attr] if isinstance(target, ast.Attribute) else []))
                if isinstance(target, ast.Attribute) and self._values(owner) == {(SELF,)}:
                    kept = {(UNKNOWN,) if each[0] == ARGUMENT else each for each in values}
                    self._actions.values.setdefault((*self._owner, RESULT, target.attr), set()).update(kept)

    def _change(self, value: ast.expr, *attribute: str) -> None:
        self._body += (Action(Verb.CHANGE, value.lineno, each, attribute) for each in sorted(self._values(value)))

    def _values(self, node: ast.expr) -> set[Dotted]:
        match node:
            case ast.Name(name):
                return self._locals.get(name, {(name,)})
            case ast.Call(ast.Name("globals" | "locals")) | ast.Subscript(_, ast.Name("__name__"), ast.Load()):
                return {(NEW,)}
            case ast.Call(ast.Name("super")):
                return {(*self._owner, BASE)}
            case ast.Call(ast.Name("type"), [_]) | ast.Attribute(_, "__class__") if self._owner:
                return {self._owner}
            case ast.Call(ast.Name("getattr" | "vars" | "next"), [owner, *_]) | ast.Subscript(owner) | ast.BinOp(owner):
                return self._items(owner)
            case ast.Call(ast.Name("open")):
                return {(NEW,)}
            case ast.Call(function):
                return {(*each, RESULT) for each in self._values(function)}
            case ast.Attribute(owner, name):
                return {(*each, name) for each in self._values(owner)}
            case ast.IfExp(_, one, other):
                return self._values_of([one, other])
            case ast.BoolOp(_, operands):
                return self._values_of(operands)
            case ast.Starred(value) | ast.NamedExpr(_, value):
                return self._values(value)
        return {(UNKNOWN,) if isinstance(node, ast.Lambda | ast.Await) else (NEW,)}

    def _items(self, node: ast.expr) -> set[Dotted]:
        if isinstance(node, ast.Tuple | ast.List | ast.Set):
            return self._values_of(node.elts)
        return {(*each, ITEM) for each in self._values(node)}

    def _values_of(self, expressions: Iterable[ast.expr]) -> set[Dotted]:
        return {value for node in expressions for value in self._values(node)}

    def _visit_all(self, body: Iterable[ast.AST]) -> None:
        for node in body:
            self.visit(node)

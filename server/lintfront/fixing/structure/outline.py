"""What each body of code in a file does when it runs: what it imports, binds, reads, calls and changes.

A value is named by the way to it from the file's top level. A local variable stands for whatever was assigned to it.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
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
from lintfront.grouping import grouped

MAIN = ("<main>",)
_MOST_VALUES = 16

FunctionFilter = Callable[[Function], bool]


class Verb(Enum):
    BIND = auto()
    """It gives the module a name."""
    READ = auto()
    """Noted only in what runs while the module is imported."""
    CALL = auto()
    RUN = auto()
    """A call whose result is thrown away."""
    CHANGE = auto()
    SUBCLASS = auto()
    RAISE = auto()


class Action(NamedTuple):
    verb: Verb
    target: Dotted = ()
    line: int = 0
    receiver: Dotted = ()
    arguments: frozenset[Dotted] = frozenset()


@dataclass
class Outline:
    bodies: dict[Dotted, list[Action | ImportStep]] = field(default_factory=lambda: {(): []})
    """Of each function by its name, of the top level under `()`, and of a script's own part under `MAIN`."""
    values: dict[Dotted, set[Dotted]] = field(default_factory=dict)
    """What each variable, attribute and function result may be, and each class's bases."""
    typing_names: set[str] = field(default_factory=set)
    """Imported under `if TYPE_CHECKING`."""
    required: frozenset[str] = frozenset()
    """The packages that it imports under no condition."""

    @classmethod
    def of(cls, tree: ast.Module, defers_annotations: bool, *, functions: FunctionFilter | None = None) -> Outline:
        """With the inside of the `functions` that pass, or else of those that the top level calls by name."""
        outline = cls(required=frozenset(step.module[0] for step in nodes.imports_among(tree.body)))
        _Reader(outline, (), functions, defers_annotations).visit(tree)
        return outline

    @cached_property
    def steps(self) -> list[ImportStep | Action]:
        """What importing the module imports, binds and reads, in order."""
        return [each for each in self.bodies[()] if isinstance(each, ImportStep) or each.verb in (Verb.BIND, Verb.READ)]

    @cached_property
    def imports(self) -> list[ImportStep]:
        return [step for step in self.steps if isinstance(step, ImportStep)]

    @cached_property
    def bindings(self) -> dict[str, list[ImportStep | Action]]:
        """The star imports are under `*`."""
        return grouped((name, step) for step in dict.fromkeys(self.steps) if (name := bound_by(step)))

    @cached_property
    def stars(self) -> list[Dotted]:
        return [step.module for step in self.imports if step.is_star]


def bound_by(step: ImportStep | Action) -> str | None:
    """The name that it gives the module."""
    if isinstance(step, ImportStep):
        return None if step.is_local else step.name
    return step.target[0] if step.verb is Verb.BIND else None


class _Reader(ast.NodeVisitor):
    """Of one body. A class's statements belong to the body around it."""

    def __init__(
        self, outline: Outline, name: Dotted, functions: FunctionFilter | None, defers_annotations: bool
    ) -> None:
        self._outline, self._name, self._body = outline, name, outline.bodies.setdefault(name, [])
        self._functions, self._defers_annotations = functions, defers_annotations
        self._uncalled: dict[str, Function] = {}
        self._locals: dict[str, set[Dotted]] = {}
        self._owner: Dotted = ()
        """The class that is being defined, or that has this method."""
        self._is_function = self._is_in_class = self._is_tried = False
        self._globals: set[str] = set()

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for step in nodes.import_steps(node):
            is_local = self._is_function or self._is_in_class
            self._body.append(replace(step, is_local=is_local, is_tried=self._is_tried))
            if is_local:
                self._locals[step.name] = {(IMPORTED, *step.target)}

    visit_ImportFrom = visit_Import

    def visit_If(self, node: ast.If) -> None:
        running, typing = nodes.branches(node)
        self._outline.typing_names.update(step.name for step in nodes.imports_among(typing) if not self._name)
        match node.test:
            case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]) if not self._name:
                _Reader(self._outline, MAIN, self._functions, self._defers_annotations)._visit_all(node.body)
                self._visit_all(node.orelse)
            case _:
                self._visit_all([node.test, *running])

    def visit_FunctionDef(self, node: Function) -> None:
        self._visit_all([*node.decorator_list, *nodes.defaults(node)])
        self._visit_all(() if self._defers_annotations else nodes.annotations_of(node))
        name = (*(self._owner if self._is_in_class else self._name), node.name)
        self._outline.bodies.setdefault(name, [])
        if self._functions and self._functions(node):
            self._read_function(node, name)
        elif not self._functions and len(name) == 1:
            self._uncalled[node.name] = node
        self._define(node, name)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        name = (*(self._owner if self._is_in_class else self._name), node.name)
        self._visit_all([*node.decorator_list, *node.bases, *node.keywords])
        bases = (base.value if isinstance(base, ast.Subscript) else base for base in node.bases)
        self._outline.values[*name, BASE] = self._values_of(bases) or {("object",)}
        if metaclasses := self._values_of(each.value for each in node.keywords if each.arg == "metaclass"):
            self._outline.values[*name, METACLASS] = metaclasses
        outer = self._owner, self._is_in_class, self._locals
        self._owner, self._is_in_class, self._locals = name, True, dict(self._locals)
        self._visit_all(node.body)
        self._owner, self._is_in_class, self._locals = outer
        if node.bases or metaclasses:
            self._derive([(*name, BASE)], node.lineno, name)
        self._define(node, name)

    def _derive(self, bases: Iterable[Dotted], line: int, name: Dotted = ()) -> None:
        """A class is made. One that a call makes has no name, and is taken for its base."""
        for base in sorted(bases):
            self._body.append(Action(Verb.SUBCLASS, base, line))
            made = name or base
            for hook in ((*base, "__init_subclass__"), (*made, METACLASS, "__new__"), (*made, METACLASS, "__init__")):
                self._body.append(Action(Verb.CALL, hook, line, made, frozenset({(NEW,)})))

    def visit_TypeAlias(self, node: ast.AST) -> None:
        target = next(ast.iter_child_nodes(node))  # The value is evaluated only when it is asked for.
        self._store(target, {("type", RESULT)})

    def visit_Name(self, node: ast.Name | ast.Attribute) -> None:
        if not (dotted := nodes.dotted_name(node)):
            self.generic_visit(node)
        elif not self._functions and isinstance(node.ctx, ast.Load) and dotted[0] not in self._locals:
            self._body.append(Action(Verb.READ, dotted))

    visit_Attribute = visit_Name

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_all(nodes.defaults(node))

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self.visit_Call(node.value, Verb.RUN)
            return
        self.visit(node.value)
        # As `first >> second`, which can only be there for what its operands do.
        if isinstance(node.value, ast.BinOp | ast.Subscript | ast.Attribute):
            self._change(node.value)

    def visit_Call(self, node: ast.Call, verb: Verb = Verb.CALL) -> None:
        self._visit_all(ast.iter_child_nodes(node))
        arguments = frozenset(self._values_of([*node.args, *(each.value for each in node.keywords)]) or {(NEW,)})
        targets, is_on_self = self._values(node.func), False
        match node:
            case ast.Call(ast.Name("setattr" | "delattr"), [owner, named, *_]):
                self._change(owner, str(named.value) if isinstance(named, ast.Constant) else UNKNOWN)
                return
            case ast.Call(ast.Name("next"), [iterator, *_]):
                self._change(iterator)
            case ast.Call(ast.Name("type"), [_, bases, _]):
                self._derive(self._items(bases), node.lineno)
            case ast.Call(ast.Name("map" | "filter"), [function, *_]) if not isinstance(function, ast.Constant):
                targets = self._values(function)
            case ast.Call(ast.Name("open"), [_] | [_, ast.Constant("r" | "rb" | "rt"), *_]):
                targets = targets if any(each.arg == "mode" for each in node.keywords) else set()
            case ast.Call(ast.Name(name)) if name in self._uncalled:
                body = self._read_function(self._uncalled.pop(name), (name,))
                self._body += (each for each in body if isinstance(each, ImportStep) or each.verb is Verb.READ)
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")))):
                is_on_self = True
            case ast.Call(ast.Attribute(_, name), [ast.Name("self"), *_]):
                is_on_self = self._name[-1:] == (name,)
        for target in sorted(targets):
            self._body.append(Action(verb, target, node.lineno, (SELF,) if is_on_self else target[:-1], arguments))

    def generic_visit(self, node: ast.AST) -> None:
        match node:
            case ast.Assign(targets, value):
                self._assign(targets, value)
            case ast.NamedExpr(target, value):
                self._assign([target], value)
            case ast.AnnAssign(target, annotation, assigned):
                self._assign([target], assigned) if assigned else None
                self._visit_all(() if self._defers_annotations or self._is_function else [annotation])
            case ast.withitem(manager, bound):
                self._assign([bound] if bound else [], manager)
                for hook in ("__enter__", "__exit__"):
                    self.visit_Call(ast.copy_location(ast.Call(ast.Attribute(manager, hook), [], []), manager))
            case ast.AugAssign(ast.Name() as target, _, value):
                self._change(target)
                self._assign([target], value)
            case ast.AugAssign(target, _, value):
                self._assign([target], value)
            case ast.Delete(targets):
                self._assign([each for each in targets if not isinstance(each, ast.Name)], ast.Constant(None))
            case ast.For(target, items, body, otherwise):
                self._assign([ast.List([target])], items)
                self._visit_all([*body, *otherwise])
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                outer, self._locals = self._locals, dict(self._locals)
                for loop in node.generators:
                    names = (each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name))
                    self._locals |= dict.fromkeys(names, self._items(loop.iter))
                self._visit_all(ast.iter_child_nodes(node))
                self._locals = outer
            case ast.Try(body) | ast.TryStar(body) | ast.With(_, body) | ast.AsyncWith(_, body):
                was_tried = self._is_tried
                for child in ast.iter_child_nodes(node):
                    self._is_tried = was_tried or child in body
                    self.visit(child)
                self._is_tried = was_tried
            case ast.Global(names):
                self._globals.update(names)
            case ast.Nonlocal():
                self._body.append(Action(Verb.CHANGE, (UNKNOWN,), node.lineno))
            case ast.Return(ast.expr() as value):
                self.visit(value)
                self._outline.values.setdefault((*self._name, RESULT), set()).update(self._values(value))
            case _:
                self._visit_all(ast.iter_child_nodes(node))
                if isinstance(node, ast.Raise | ast.Assert) and not self._is_function:
                    self._body.append(Action(Verb.RAISE, (), node.lineno))

    def _read_function(self, node: Function, name: Dotted) -> list[Action | ImportStep]:
        reader = _Reader(self._outline, name, self._functions, self._defers_annotations)
        reader._is_function, reader._owner, reader._uncalled = True, self._owner, self._uncalled
        # What a closure shares with its maker can't be followed, but for other functions.
        shared = self._locals.items() if self._is_function and len(name) > 1 else ()
        reader._locals = {each: was if was <= self._outline.bodies.keys() else {(UNKNOWN,)} for each, was in shared}
        given = {(ARGUMENT,), *self._values_of(nodes.defaults(node))} - {(NEW,)}
        reader._locals |= {each.arg: given for each in nodes.parameters(node)}
        decorators = [word for each in node.decorator_list for word in nodes.leading_name(each)]
        if self._is_in_class and len(name) > 1 and "staticmethod" not in decorators:
            reader._locals |= {each.arg: {(SELF,)} for each in nodes.parameters(node)[:1]}
        # A cached result is shared among the callers.
        self._outline.values[*name, RESULT] = {(UNKNOWN,) if "cache" in "".join(decorators) else (NEW,)}
        reader._visit_all(node.body)
        return reader._body

    def _define(self, node: Function | ast.ClassDef, name: Dotted) -> None:
        for decorator in node.decorator_list:
            if nodes.dotted_name(decorator)[1:] not in (("setter",), ("getter",), ("deleter",)):
                for target in sorted(self._values(decorator)):
                    self._body.append(Action(Verb.CALL, target, decorator.lineno, target[:-1], frozenset({name})))
                    self._outline.values.setdefault((*name, DECORATED), set()).add((*target, RESULT))
        if len(name) > 1:
            self._locals[node.name] = {name}
        else:
            self._body.append(Action(Verb.BIND, name))

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr) -> None:
        self.visit(value)
        for target in targets:
            self._store(target, self._values(value), value)

    def _store(self, target: ast.AST, values: set[Dotted], written: ast.expr | None = None) -> None:
        match target:
            case ast.Name(name) if self._is_in_class:
                self._locals[name] = {(*self._owner, name)}
                self._outline.values.setdefault((*self._owner, name), set()).update(values)
            case ast.Name(name) if self._is_function and name not in self._globals:
                either = self._locals.get(name, set()) | values
                self._locals[name] = either if len(either) < _MOST_VALUES else {(UNKNOWN,)}
            case ast.Name(name):
                self._outline.values.setdefault((name,), set()).update(values)
                self._body.append(Action(Verb.CHANGE if self._is_function else Verb.BIND, (name,)))
            case ast.Tuple() | ast.List() | ast.Starred():
                for part in ast.iter_child_nodes(target):
                    self._store(part, self._items(written) if written else {(*each, ITEM) for each in values})
            case ast.Attribute(owner) | ast.Subscript(owner):
                self._visit_all(ast.iter_child_nodes(target))
                self._change(owner, *([target.attr] if isinstance(target, ast.Attribute) else []))
                if isinstance(target, ast.Attribute) and self._values(owner) == {(SELF,)}:
                    kept = {(UNKNOWN,) if each[0] == ARGUMENT else each for each in values}
                    self._outline.values.setdefault((*self._owner, RESULT, target.attr), set()).update(kept)

    def _change(self, value: ast.expr, *attribute: str) -> None:
        self._body += (Action(Verb.CHANGE, each, value.lineno, attribute) for each in sorted(self._values(value)))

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
            case ast.Call(ast.Name("cast") | ast.Attribute(ast.Name("typing" | "t"), "cast"), [_, value]):
                return self._values(value)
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

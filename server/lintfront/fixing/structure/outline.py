"""What a module does when it is imported, in order: what it imports, binds and reads."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeGuard

from lintfront.fixing.structure import nodes
from lintfront.fixing.structure.nodes import Dotted, Function, ImportStep, dotted_name, leading_name


@dataclass(frozen=True)
class DefineStep:
    name: str
    is_class: bool
    decorators: tuple[Dotted, ...]
    bases: tuple[Dotted, ...] = ()
    members: frozenset[str] = frozenset()


@dataclass(frozen=True)
class AssignStep:
    name: str
    alias_of: Dotted = ()
    made_by: Dotted = ()
    """What was called to get the value."""


@dataclass(frozen=True)
class ReadStep:
    dotted: Dotted


BindStep = ImportStep | DefineStep | AssignStep
Step = BindStep | ReadStep


def binds(step: Step) -> TypeGuard[BindStep]:
    """Does it give the module a name?"""
    return not isinstance(step, ReadStep) and not (isinstance(step, ImportStep) and step.is_local)


@dataclass(frozen=True)
class Outline:
    steps: tuple[Step, ...] = ()
    typing_names: frozenset[str] = frozenset()
    """Imported under `if TYPE_CHECKING`."""
    required: frozenset[str] = frozenset()
    """The packages that it imports under no condition."""

    @classmethod
    def of(cls, tree: ast.Module, *, defers_annotations: bool) -> Outline:
        reader = _ImportTime(defers_annotations)
        reader.visit(tree)
        required = (step.module[0] for step in nodes.imports_among(tree.body))
        return cls(tuple(reader.steps), frozenset(reader.typing_names), frozenset(required))

    @cached_property
    def imports(self) -> list[ImportStep]:
        return [step for step in self.steps if isinstance(step, ImportStep)]

    @cached_property
    def bindings(self) -> dict[str, list[BindStep]]:
        """The star imports are under `*`."""
        bindings: dict[str, list[BindStep]] = {}
        for step in dict.fromkeys(self.steps):
            if binds(step):
                bindings.setdefault(step.name, []).append(step)
        return bindings

    @cached_property
    def stars(self) -> list[Dotted]:
        return [step.module for step in self.imports if step.is_star]


class _ImportTime(ast.NodeVisitor):
    def __init__(self, defers_annotations: bool) -> None:
        self.steps: list[Step] = []
        self.typing_names: set[str] = set()
        self._defers_annotations = defers_annotations
        self._locals: set[str] | None = None
        """None at the top level."""
        self._uncalled: dict[str, Function] = {}

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for step in nodes.import_steps(node):
            self.steps.append(replace(step, is_local=self._locals is not None))
            if self._locals is not None:
                self._locals.add(step.name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self.visit_Import(node)

    def visit_If(self, node: ast.If) -> None:
        running, typing = nodes.branches(node)
        self._visit_all(node.orelse if nodes.is_script_part(node) else [node.test, *running])
        self.typing_names.update(step.name for step in nodes.imports_among(typing))

    def visit_FunctionDef(self, node: Function) -> None:
        annotations = () if self._defers_annotations else nodes.annotations_of(node)
        self._visit_all([*node.decorator_list, *nodes.defaults(node)])
        self._in_scope(nodes.type_parameters(node), annotations)
        self._bind(DefineStep(node.name, False, tuple(map(leading_name, node.decorator_list))))
        if self._locals is None:
            self._uncalled[node.name] = node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> None:
        self.visit_FunctionDef(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._visit_all(node.decorator_list)
        members = self._in_scope(nodes.type_parameters(node), [*node.bases, *node.keywords, *node.body])
        decorators, bases = (tuple(map(leading_name, each)) for each in (node.decorator_list, node.bases))
        self._bind(DefineStep(node.name, True, decorators, bases, frozenset(members)))

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_all(nodes.defaults(node))

    def visit_TypeAlias(self, node: ast.AST) -> None:
        self.visit(next(ast.iter_child_nodes(node)))  # The value is evaluated only when it is asked for.

    def visit_Assign(self, node: ast.Assign) -> None:
        self._assign(node.targets, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._assign([node.target], node.value)
        if not self._defers_annotations:
            self.visit(node.annotation)

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and (function := self._uncalled.pop(node.func.id, None)):
            self._in_scope([each.arg for each in nodes.parameters(function)], function.body)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self._bind(AssignStep(node.id))
        else:
            self._read((node.id,))

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if not (dotted := dotted_name(node)):
            self.visit(node.value)
        else:
            self._read(dotted if isinstance(node.ctx, ast.Load) else dotted[:-1])

    def generic_visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            self._in_scope([], [*node.generators, *results])
        else:
            super().generic_visit(node)

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr) -> None:
        self.visit(value)
        made_by = leading_name(value) if isinstance(value, ast.Call) else ()
        for target in targets:
            if isinstance(target, ast.Name):
                self._bind(AssignStep(target.id, dotted_name(value), made_by))
            else:
                self.visit(target)

    def _bind(self, step: DefineStep | AssignStep) -> None:
        if self._locals is None:
            self.steps.append(step)
        else:
            self._locals.add(step.name)

    def _read(self, dotted: Dotted) -> None:
        if dotted and dotted[0] not in (self._locals or ()):
            self.steps.append(ReadStep(dotted))

    def _in_scope(self, names: Iterable[str], body: Iterable[ast.AST]) -> set[str]:
        """Gives the names that are local there."""
        outer, inner = self._locals, {*(self._locals or ()), *names}
        self._locals = inner
        self._visit_all(body)
        self._locals = outer
        return inner

    def _visit_all(self, body: Iterable[ast.AST]) -> None:
        for node in body:
            self.visit(node)

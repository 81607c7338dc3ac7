"""Everything that a file refers to, at any time and from any scope."""

from __future__ import annotations

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from lintfront.fixing.structure import nodes
from lintfront.fixing.structure.nodes import Dotted, Function, ImportStep, dotted_name
from lintfront.tools.python_parser import syntax_tree

# As `mock.patch`, `import_module` and entry points take them. Beyond a dot at either end, the rest is computed.
_NAME_IN_STRING = re.compile(r"(?:[\w-]+\s*=\s*)?(\.*\w+(?:[.:]\w+)*)[.:]?")

OWN_MODULE = ("__name__",)


@dataclass
class Usage:
    imports: list[ImportStep] = field(default_factory=list)
    chains: set[Dotted] = field(default_factory=set)
    """Each name that is read, with the attributes that follow it."""
    strings: set[Dotted] = field(default_factory=set)
    """Those that could name something."""
    words: set[str] = field(default_factory=set)
    """Attributes, keywords and the ends of strings: what could be taken from an object that can't be followed."""
    own_members: set[Dotted] = field(default_factory=set)
    """What follows `__name__` in a string that is built from it."""
    searched: set[Dotted] = field(default_factory=set)
    """The objects whose members are listed, or looked up by a computed name. `OWN_MODULE` is the file's own."""
    parameters: set[str] = field(default_factory=set)
    globals_read: set[str] = field(default_factory=set)
    """By code that can run, doctests included."""
    globals_bound: set[str] = field(default_factory=set)
    docstrings: set[int] = field(default_factory=set)
    """A hash of the words of each."""
    unions: set[tuple[Dotted, Dotted]] = field(default_factory=set)
    """The neighbouring operands of each `|` that is evaluated. One that is not a name or `None` is empty."""
    member_operands: set[str] = field(default_factory=set)
    """Those of them that stand for a method or a field's default, since the class's own names come first."""
    bare_supers: Counter[Dotted] = field(default_factory=Counter)
    """How many `super()` calls without arguments are under each class decorator."""
    type_arguments: set[Dotted] = field(default_factory=set)
    """The names in annotations and in square brackets."""

    @classmethod
    def of(cls, tree: ast.Module, *, defers_annotations: bool) -> Usage:
        reader = _References(defers_annotations)
        usage = reader.read(tree)
        if defers_annotations and any(chain[-1] == "get_type_hints" for chain in usage.chains):
            return cls.of(tree, defers_annotations=False)
        return usage


@dataclass
class _Scope:
    is_class: bool = False
    is_handed_over: bool = False
    """A class whose annotations a library may evaluate."""
    decorators: tuple[Dotted, ...] = ()
    members: set[str] = field(default_factory=set)
    """The functions, and the annotated names that have a value, so far."""
    bound: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    read_below: set[str] = field(default_factory=set)
    """By the scopes inside, which can't see a class's names."""


class _References(ast.NodeVisitor):
    def __init__(self, defers_annotations: bool) -> None:
        self._usage = Usage()
        self._scopes = [_Scope()]
        self._defers_annotations = defers_annotations
        self._runs = True
        self._is_in_type = False

    def read(self, tree: ast.Module) -> Usage:
        self.visit(tree)
        top = self._scopes[0]
        self._usage.globals_read = top.read | top.read_below
        self._usage.globals_bound = top.bound
        return self._usage

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for step in nodes.import_steps(node):
            self._usage.imports.append(step)
            self._bind(step.name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self.visit_Import(node)

    def visit_If(self, node: ast.If) -> None:
        running, typing = nodes.branches(node)
        self._visit_all([node.test, *running])
        self._visit_all(typing, runs=False)

    def visit_FunctionDef(self, node: Function) -> None:
        self._bind(node.name)
        self._visit_all([*node.decorator_list, *nodes.defaults(node)])
        self._scopes[0].bound.update(nodes.type_parameters(node))
        self._visit_annotations(nodes.annotations_of(node), self._hands_over(node.decorator_list))
        self._scopes[-1].members.add(node.name)
        names = {each.arg for each in nodes.parameters(node)}
        self._usage.parameters |= names
        self._in_scope(_Scope(bound=names), node.body)

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> None:
        self.visit_FunctionDef(node)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_all(nodes.defaults(node))
        self._in_scope(_Scope(bound={each.arg for each in nodes.parameters(node)}), [node.body])

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._bind(node.name)
        self._scopes[0].bound.update(nodes.type_parameters(node))
        self._visit_all([*node.decorator_list, *node.bases, *node.keywords])
        decorators = tuple(filter(None, map(nodes.leading_name, node.decorator_list)))
        self._in_scope(_Scope(True, self._hands_over([*node.decorator_list, *node.bases]), decorators), node.body)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self._visit_all(filter(None, (node.target, node.value)))
        scope = self._scopes[-1]
        if node.value and isinstance(node.target, ast.Name):
            scope.members.add(node.target.id)  # It is assigned before the annotation is evaluated.
        if scope.is_class or scope is self._scopes[0]:
            self._visit_annotations([node.annotation], scope.is_handed_over)
        else:
            self._visit_all([node.annotation], runs=False)

    def visit_Global(self, node: ast.Global) -> None:
        self._scopes[0].bound.update(node.names)

    def visit_Name(self, node: ast.Name | ast.Attribute) -> None:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            self._bind(node.id)
            return
        dotted = dotted_name(node)
        self._usage.chains.add(dotted)
        if self._runs:
            self._scopes[-1].read.add(dotted[0])
        if self._is_in_type:
            self._usage.type_arguments.add(dotted)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if dotted_name(node):
            self.visit_Name(node)
        else:
            self._usage.words.add(node.attr)
            self.visit(node.value)

    def visit_Call(self, node: ast.Call) -> None:
        match node:
            case ast.Call(ast.Name("super"), []):
                self._usage.bare_supers.update(each for scope in self._scopes for each in scope.decorators)
            case ast.Call(ast.Name("getattr"), [_, ast.Constant(), *_]) | ast.Call(ast.Name("eval"), [ast.Constant()]):
                pass
            case ast.Call(ast.Name("getattr" | "getmembers" | "vars") | ast.Attribute(_, "getmembers"), [owner, *_]):
                self._search(owner)
            case ast.Call(ast.Attribute(ast.Call(ast.Name("globals")), "get" | "items" | "values")):
                self._usage.searched.add(OWN_MODULE)
            case ast.Call(ast.Name("eval"), [_]):
                self._usage.searched.add(OWN_MODULE)
            case ast.Call(ast.Name("dir" | "locals" | "vars"), []) if len(self._scopes) == 1:
                self._usage.searched.add(OWN_MODULE)
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        match node:
            case ast.Subscript(_, ast.Constant()):
                pass
            case ast.Subscript(ast.Call(ast.Name("globals")), _, ast.Load()):
                self._usage.searched.add(OWN_MODULE)
            case ast.Subscript(ast.Attribute(owner, "__dict__"), _, ast.Load()):
                self._search(owner)
        self.visit(node.value)
        with self._in_type():
            self.visit(node.slice)

    def visit_BinOp(self, node: ast.BinOp) -> None:
        if isinstance(node.op, ast.BitOr) and self._runs:
            pair, scope = (_operand(node.left), _operand(node.right)), self._scopes[-1]
            self._usage.unions.add(pair)
            if scope.is_class and self._is_in_type:
                self._usage.member_operands.update(name for name in scope.members if (name,) in pair)
        self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        if not isinstance(node.value, str):
            return
        if ">>>" in node.value:
            self._in_scope(_Scope(), _doctest_statements(node.value))
        elif named := _NAME_IN_STRING.fullmatch(node.value):
            parts = tuple(re.findall(r"^\.+|\w+", named[1]))
            self._usage.strings.add(parts)
            self._usage.words.add(parts[-1])

    def generic_visit(self, node: ast.AST) -> None:
        match node:
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                # Its first iterable and any `:=` belong to the scope around it.
                self._visit_all([node.generators[0].iter, *_walrus_targets(node)])
                self._in_scope(_Scope(), ast.iter_child_nodes(node))
                return
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self._bind(name)
            case ast.Expr(ast.Constant(str(text))):
                self._usage.docstrings.add(hash(tuple(text.split())))
            case ast.keyword(str(name)):
                self._usage.words.add(name)
            case ast.JoinedStr([ast.FormattedValue(ast.Name("__name__")), ast.Constant(str(rest))]) | ast.BinOp(
                ast.Name("__name__"), ast.Add(), ast.Constant(str(rest))
            ):
                self._usage.own_members.add(tuple(filter(None, rest.split("."))))
        super().generic_visit(node)

    def _search(self, owner: ast.expr) -> None:
        # As in `sys.modules[__name__]`.
        is_own = isinstance(owner, ast.Subscript) and dotted_name(owner.slice) == OWN_MODULE
        self._usage.searched.update(filter(None, [OWN_MODULE if is_own else dotted_name(owner)]))

    def _hands_over(self, receivers: Iterable[ast.expr]) -> bool:
        """Is a decorator or a base from outside the standard library? Many such read annotations, as pydantic does."""
        standard = {step.name for step in self._usage.imports if step.module[0] in sys.stdlib_module_names}
        roots = {dotted[0] for dotted in map(nodes.leading_name, receivers) if dotted}
        return bool((roots - standard) & self._scopes[0].bound)

    def _visit_annotations(self, annotations: Iterable[ast.expr], is_handed_over: bool) -> None:
        with self._in_type():
            self._visit_all(annotations, runs=not self._defers_annotations or is_handed_over)

    def _bind(self, name: str) -> None:
        if self._runs:
            self._scopes[-1].bound.add(name)

    def _in_scope(self, scope: _Scope, body: Iterable[ast.AST]) -> None:
        self._scopes.append(scope)
        self._visit_all(body)
        self._scopes.pop()
        below = scope.read_below if scope.is_class else scope.read_below - scope.bound
        self._scopes[-1].read_below |= (scope.read - scope.bound) | below

    @contextmanager
    def _in_type(self) -> Iterator[None]:
        outer, self._is_in_type = self._is_in_type, True
        yield
        self._is_in_type = outer

    def _visit_all(self, body: Iterable[ast.AST], *, runs: bool = True) -> None:
        outer, self._runs = self._runs, self._runs and runs
        for node in body:
            self.visit(node)
        self._runs = outer


def _operand(node: ast.expr) -> Dotted:
    return ("None",) if isinstance(node, ast.Constant) and node.value is None else dotted_name(node)


def _walrus_targets(comprehension: ast.expr) -> Iterator[ast.expr]:
    return (node.target for node in ast.walk(comprehension) if isinstance(node, ast.NamedExpr))


def _doctest_statements(text: str) -> Iterator[ast.stmt]:
    import doctest  # Slow to import.

    with suppress(ValueError):
        for example in doctest.DocTestParser().get_examples(text):
            if tree := syntax_tree(example.source):
                yield from tree.body

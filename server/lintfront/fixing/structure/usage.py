"""Everything that a file refers to, at any time and from any scope."""

from __future__ import annotations

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lintfront.fixing.structure import nodes
from lintfront.fixing.structure.nodes import IMPORTED, RESULT, UNKNOWN, Dotted, Function, ImportStep, dotted_name
from lintfront.fixing.structure.words import mentions
from lintfront.semantics.source.python_parser import syntax_tree

# As `mock.patch`, `import_module` and entry points take them. Beyond a dot at either end, the rest is computed.
_NAME_IN_STRING = re.compile(r"(?:[\w-]+\s*=\s*)?(\.*\w+(?:[.:]\w+)*)[.:]?")

_READS_SCOPE = ("locals", "vars", "dir", "eval", "exec", "currentframe", "_getframe", "interact", "embed")

OWN_MODULE = ("__name__",)


class Union(NamedTuple):
    """Two neighbouring operands of `|`."""

    written: tuple[Dotted, ...]
    """The name that each starts with."""
    operands: tuple[Dotted, ...]
    """As the top level would name each. Empty for what is sure to do, such as `None` or a local class."""
    is_evaluated: bool


@dataclass
class Usage:
    imports: list[ImportStep] = field(default_factory=list)
    chains: set[Dotted] = field(default_factory=set)
    """Each name that is read, with the attributes that follow it."""
    strings: set[Dotted] = field(default_factory=set)
    """Those that could name something. One that is built from `__name__` starts with `OWN_MODULE`."""
    mentions: set[Dotted] = field(default_factory=set)
    """The references inside longer strings, such as command lines."""
    words: set[str] = field(default_factory=set)
    """Attributes, parameters, keywords and the ends of strings: what may name a thing that can't be followed."""
    searched: set[Dotted] = field(default_factory=set)
    """The objects whose members are listed, or looked up by a computed name. `OWN_MODULE` is the file's own."""
    globals_read: set[str] = field(default_factory=set)
    """By code that can run, doctests included."""
    globals_bound: set[str] = field(default_factory=set)
    docstrings: set[int] = field(default_factory=set)
    """A hash of the words of each."""
    unions: set[Union] = field(default_factory=set)
    exposed: dict[str, set[str]] = field(default_factory=dict)
    """The names in each function or class that reads its own scope, as through `locals()`."""
    bare_supers: Counter[Dotted] = field(default_factory=Counter)
    """How many `super()` calls without arguments are under each class decorator."""
    type_arguments: set[Dotted] = field(default_factory=set)
    """The names in annotations and in square brackets."""

    @classmethod
    def of(cls, tree: ast.Module, defers_annotations: bool) -> Usage:
        usage, top = cls(), _Scope()
        _References(usage, top, defers_annotations).visit(tree)
        return replace(usage, globals_read=top.read | top.read_below, globals_bound=top.bound)


@dataclass
class _Scope:
    name: str = ""
    is_class: bool = False
    is_handed_over: bool = False
    """A class whose annotations a library may evaluate."""
    decorators: tuple[Dotted, ...] = ()
    values: dict[str, Dotted] = field(default_factory=dict)
    """What each name that has a value so far stands for, as an operand of `|`."""
    is_exposed: bool = False
    bound: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    read_below: set[str] = field(default_factory=set)
    """By the scopes inside, which can't see a class's names."""


class _References(ast.NodeVisitor):
    def __init__(self, usage: Usage, top: _Scope, defers_annotations: bool) -> None:
        self._usage = usage
        self._scopes = [top]
        self._defers_annotations = defers_annotations
        self._runs = True
        self._is_in_type = False
        self._type_parameters: set[str] = set()

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for step in nodes.import_steps(node):
            self._usage.imports.append(step)
            self._bind(step.name, (IMPORTED, *step.target))

    visit_ImportFrom = visit_Import

    def visit_If(self, node: ast.If) -> None:
        running, typing = nodes.branches(node)
        self._visit_all([node.test, *running])
        self._visit_all(typing, runs=False)

    def visit_FunctionDef(self, node: Function) -> None:
        self._visit_all([*node.decorator_list, *nodes.defaults(node)])
        self._declare_types(node)
        self._visit_annotations(nodes.annotations_of(node), self._hands_over(node.decorator_list))
        self._bind(node.name)
        names = {each.arg for each in nodes.parameters(node)}
        self._usage.words |= names
        self._in_scope(_Scope(node.name, bound=names, values=dict.fromkeys(names, (UNKNOWN,))), node.body)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._visit_all(nodes.defaults(node))
        self._in_scope(_Scope(bound={each.arg for each in nodes.parameters(node)}), [node.body])

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._bind(node.name, ())
        self._declare_types(node)
        self._visit_all([*node.decorator_list, *node.bases, *node.keywords])
        decorators = tuple(filter(None, map(nodes.leading_name, node.decorator_list)))
        is_handed_over = self._hands_over([*node.decorator_list, *node.bases])
        self._in_scope(_Scope(node.name, True, is_handed_over, decorators), node.body)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        scope = self._scopes[-1]
        if isinstance(node.target, ast.Name) and not node.value:
            scope.bound.update([node.target.id] if self._runs and not scope.is_class else [])
        else:
            self._visit_all(filter(None, (node.target, node.value)))  # Before the annotation is evaluated.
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
        if "__dict__" in dotted[1:]:
            self._usage.searched.add(dotted[: dotted.index("__dict__", 1)])
        if self._is_in_type:
            self._usage.type_arguments.add(dotted)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if node.attr == "__doc__" and isinstance(node.ctx, ast.Store):
            self.visit(node.value)
        elif dotted_name(node):
            self.visit_Name(node)
        else:
            self._usage.words.add(node.attr)
            if node.attr == "__dict__":
                self._search(node.value)
            self.visit(node.value)

    def visit_Call(self, node: ast.Call) -> None:
        match node:
            case ast.Call(ast.Name("super"), []):
                self._usage.bare_supers.update(each for scope in self._scopes for each in scope.decorators)
            case ast.Call(ast.Name("getattr"), [_, ast.Constant(), *_]):
                pass
            case ast.Call(
                ast.Name("getattr" | "getmembers" | "vars" | "dir") | ast.Attribute(_, "getmembers"), [owner, *_]
            ):
                self._search(owner)
            case ast.Call(ast.Attribute(ast.Call(ast.Name("globals")), "update" | "setdefault")):
                self._visit_all([*node.args, *node.keywords])
                return
            case ast.Call(ast.Name("__import__" | "LazyLoader"), given):
                # These are given a scope only to learn or bind a module's name.
                read = (each for each in given if nodes.leading_name(each) not in (("globals",), ("locals",)))
                self._visit_all([node.func, *read, *node.keywords])
                return
            case ast.Call(ast.Name("globals")):
                self._search(None)
            case ast.Call(ast.Name(name) | ast.Attribute(_, "currentframe" | "_getframe" | "embed" as name), given):
                # Given a namespace, `eval` reads that. Given a depth, `_getframe` is about the caller.
                if name in _READS_SCOPE and len(given) <= (name in ("eval", "exec")):
                    self._scopes[-1].is_exposed = True
                    self._search(None) if given or len(self._scopes) == 1 else None
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        match node:
            case ast.Subscript(ast.Call(ast.Name("globals")), key, ast.Store()):
                self.visit(key)
                return
            case ast.Subscript(ast.Attribute(owner, "__dict__"), ast.Constant(str(name))):
                self.visit(ast.Attribute(owner, name, node.ctx))
                return
            case ast.Subscript(ast.Call(ast.Name("globals")), ast.Constant(str(name))):
                self._scopes[0].read.add(name)
                return
        self.visit(node.value)
        self._visit_all([node.slice], is_type=True)

    def visit_BinOp(self, node: ast.BinOp) -> None:
        if isinstance(node.op, ast.BitOr):
            pair = (node.left.right if isinstance(node.left, ast.BinOp) else node.left, node.right)
            written, operands = tuple(map(nodes.leading_name, pair)), tuple(map(self._operand, pair))
            self._usage.unions.add(Union(written, operands, self._runs))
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
        else:
            self._usage.mentions.update(mentions(node.value))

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
                self._usage.strings.add((*OWN_MODULE, *filter(None, rest.split("."))))
        super().generic_visit(node)

    def _search(self, owner: ast.expr | None) -> None:
        """None is the file's own module, and so is `sys.modules[__name__]`."""
        is_own = owner is None or (isinstance(owner, ast.Subscript) and dotted_name(owner.slice) == OWN_MODULE)
        self._usage.searched.update(filter(None, [OWN_MODULE if is_own else dotted_name(owner)]))

    def _declare_types(self, node: Function | ast.ClassDef) -> None:
        names = {each.name for each in getattr(node, "type_params", ())}
        self._scopes[0].bound |= names
        self._type_parameters |= names

    def _operand(self, node: ast.expr) -> Dotted:
        name = nodes.leading_name(node)
        if (isinstance(node, ast.Constant) and node.value is None) or not self._type_parameters.isdisjoint(name[:1]):
            return ()
        visible = (scope for scope in self._scopes[:0:-1] if scope is self._scopes[-1] or not scope.is_class)
        start = next((scope.values[name[0]] for scope in visible if name and name[0] in scope.values), name[:1])
        rest = (*name[1:], *[RESULT] * isinstance(node, ast.Call))
        return (*(start or (UNKNOWN,)), *rest) if rest or not name else start

    def _hands_over(self, receivers: Iterable[ast.expr]) -> bool:
        """Is a decorator or a base from outside the standard library? Many such read annotations, as pydantic does."""
        standard = {step.name for step in self._usage.imports if step.module[0] in sys.stdlib_module_names}
        roots = {dotted[0] for dotted in map(nodes.leading_name, receivers) if dotted}
        return bool((roots - standard) & self._scopes[0].bound)

    def _visit_annotations(self, annotations: Iterable[ast.expr], is_handed_over: bool) -> None:
        self._visit_all(annotations, runs=not self._defers_annotations or is_handed_over, is_type=True)

    def _bind(self, name: str, value: Dotted = (UNKNOWN,)) -> None:
        if self._runs:
            self._scopes[-1].values[name] = value
            self._scopes[-1].bound.add(name)

    def _in_scope(self, scope: _Scope, body: Iterable[ast.AST]) -> None:
        self._scopes.append(scope)
        self._visit_all(body)
        self._scopes.pop()
        if scope.is_exposed:
            self._usage.exposed.setdefault(scope.name, set()).update(scope.bound)
            self._scopes[-1].is_exposed |= not scope.name
        below = scope.read_below if scope.is_class else scope.read_below - scope.bound
        self._scopes[-1].read_below |= (scope.read - scope.bound) | below

    def _visit_all(self, body: Iterable[ast.AST], *, runs: bool = True, is_type: bool = False) -> None:
        outer = self._runs, self._is_in_type
        self._runs &= runs
        self._is_in_type |= is_type
        for node in body:
            self.visit(node)
        self._runs, self._is_in_type = outer


def _walrus_targets(comprehension: ast.expr) -> Iterator[ast.expr]:
    return (node.target for node in ast.walk(comprehension) if isinstance(node, ast.NamedExpr))


def _doctest_statements(text: str) -> Iterator[ast.stmt]:
    import doctest  # Slow to import.

    with suppress(ValueError):
        for example in doctest.DocTestParser().get_examples(text):
            if tree := syntax_tree(example.source):
                yield from tree.body

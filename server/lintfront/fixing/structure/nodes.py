"""Small questions about nodes of Python's own syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Dotted = tuple[str, ...]
"""`a.b.c`, in parts. Where it starts from a relative module, the first part is the dots."""

# Where a value is more than a name with attributes, these may be the first part. `NEW` is written out or computed.
ARGUMENT, SELF, IMPORTED, NEW, UNKNOWN = "<argument>", "<self>", "<imported>", "<new>", "<unknown>"
# And these may follow. `("tables", "()", "[]", "add")` stands for `tables()[key].add`.
RESULT, ITEM, BASE, METACLASS, DECORATED = "()", "[]", "<base>", "<metaclass>", "<decorated>"

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class ImportStep:
    """One name of an import statement."""

    module: Dotted
    member: str | None
    """What a `from` import takes, which may be `*`."""
    alias: str | None
    is_local: bool = False
    """In a class or a function, where it runs the module but binds nothing that others see."""
    is_tried: bool = False
    """Inside `try` or `with`, which may be waiting for it to fail."""

    @property
    def name(self) -> str:
        return self.alias or self.member or self.module[0]

    @property
    def dotted(self) -> Dotted:
        """All that it names."""
        return (*self.module, self.member) if self.member else self.module

    @property
    def target(self) -> Dotted:
        """What the name is bound to."""
        return self.dotted if self.member or self.alias else self.module[:1]

    @property
    def is_star(self) -> bool:
        return self.member == "*"


def import_steps(statement: ast.Import | ast.ImportFrom) -> list[ImportStep]:
    if isinstance(statement, ast.Import):
        return [ImportStep(tuple(each.name.split(".")), None, each.asname) for each in statement.names]
    module = tuple(filter(None, ("." * statement.level, *(statement.module or "").split("."))))
    return [ImportStep(module, each.name, each.asname) for each in statement.names]


def imports_among(statements: Iterable[ast.stmt]) -> Iterator[ImportStep]:
    for statement in statements:
        yield from import_steps(statement) if isinstance(statement, ast.Import | ast.ImportFrom) else ()


def has_import(node: ast.AST) -> bool:
    inner = (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr))
    return isinstance(node, ast.Import | ast.ImportFrom) or any(map(has_import, inner))


def spelled(dotted: Dotted) -> str:
    return dotted[0] + ".".join(dotted[1:]) if dotted[0].startswith(".") else ".".join(dotted)


def dotted_name(node: ast.AST | None) -> Dotted:
    """Empty unless the node is a name, or attributes of one."""
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    return (node.id, *reversed(attributes)) if isinstance(node, ast.Name) else ()


def leading_name(node: ast.AST) -> Dotted:
    """`a.b` for `a.b(...)[...]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return dotted_name(node)


def parameters(function: Function | ast.Lambda) -> list[ast.arg]:
    listed = function.args
    return [*listed.posonlyargs, *listed.args, *listed.kwonlyargs, *filter(None, (listed.vararg, listed.kwarg))]


def defaults(function: Function | ast.Lambda) -> list[ast.expr]:
    return [*function.args.defaults, *filter(None, function.args.kw_defaults)]


def annotations_of(function: Function) -> Iterator[ast.expr]:
    return filter(None, (*(each.annotation for each in parameters(function)), function.returns))


def branches(statement: ast.If) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """The statements that can run, and those that only a type checker reads."""
    match statement.test:
        case ast.UnaryOp(ast.Not(), test) if dotted_name(test)[-1:] == ("TYPE_CHECKING",):
            return statement.body, statement.orelse
        case test if dotted_name(test)[-1:] == ("TYPE_CHECKING",):
            return statement.orelse, statement.body
    return statement.body + statement.orelse, []


def defers_annotations(tree: ast.Module) -> bool:
    return any(step.target == ("__future__", "annotations") for step in imports_among(tree.body))

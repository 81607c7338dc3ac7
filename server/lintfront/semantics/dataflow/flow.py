"""Whether an exception may be in flight where code runs."""

from __future__ import annotations

import builtins
import re
from dataclasses import dataclass

from lintfront.semantics.inferring.annotations import declared_by
from lintfront.semantics.inferring.inference import Inference, Value
from lintfront.semantics.inferring.questions import Mentions
from lintfront.semantics.inferring.values import Builtin, Class, External, Function, Instance
from lintfront.semantics.source import scopes, search, syntax
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.surroundings import is_called
from lintfront.semantics.source.syntax import Attribute, Call, Definition, FunctionDef, Name, Node, ParameterKind
from lintfront.text import Span

_CALLER_DEPTH = 3
_MAX_CALLERS = 10
_MAX_CHAIN = 30
_MAX_FILES = 30
_BUILTIN_EXCEPTIONS = frozenset(
    f"builtins.{name}" for name, it in vars(builtins).items() if type(it) is type and BaseException in it.__mro__
)
_READS_THE_EXCEPTION = ("exc_info", "format_exc", "print_exc", "save_and_reraise_exception")
_ABOUT_FAILURE = re.compile(r"(?i)err|exc|fail|traceback|crash")
_EXCEPTION_PARAMETER = re.compile(r"(?:\w+_)?(?:e|ex|exc|err|error|exception|failure|tb|traceback)|exc_\w+")


@dataclass(frozen=True)
class Handler:
    """`except caught as name`."""

    caught: Node | None
    name: str | None
    is_unused: bool
    """Whether its body never mentions that name."""


def handler_around(node: Node) -> Handler | None:
    if not (clause := next(iter(search.around(node, "except_clause")), None)):
        return None
    caught = clause.child_by_field_name("value")
    parts = syntax.code_children(caught) if caught and caught.type == "as_pattern" else [caught] if caught else []
    nodes = [syntax.view(part, node.module) for part in parts]
    name = nodes[1].text if len(nodes) > 1 else None
    uses = search.mentions(node.module, name, Span(nodes[1].span.end, clause.end_byte)) if name else ()
    return Handler(nodes[0] if nodes else None, name, is_unused=not any(isinstance(use, Name) for use in uses))


def is_exception(value: Value, inference: Inference) -> bool:
    """Whether the value is an instance of an exception class."""
    if isinstance(value, Instance):
        bases = inference.classes.lineage(value.definition)
        return any(isinstance(base, External) and base.path in _BUILTIN_EXCEPTIONS for base in bases)
    if isinstance(value, External):
        return value.path.endswith("()") and value.path.removesuffix("()") in _BUILTIN_EXCEPTIONS
    return isinstance(value, Builtin) and value.type is BaseException


def is_outside_handlers(node: Node, inference: Inference) -> bool:
    """Whether the code shows that no exception is being handled here: by its own function, or by any that calls it."""
    if _is_in_handler(node):
        return False
    function = search.enclosing_function(node)
    if function is None:
        return True
    if _expects_exception(function, inference) or (uses := _uses(function, inference)) is None:
        return False
    # The `else` of a `try` runs because nothing was raised, so one caller that handles something else is no excuse.
    if _is_in_else_of_try(node, function):
        return not _is_only_for_handlers(uses, {function}, inference)
    is_only_called = all(map(is_called, uses))
    has_known_callers = is_only_called and bool(uses) and not _is_hook(function, inference)
    # Others may be called by a framework's handler, unless they show that they aren't written for that: by catching
    # their own exceptions, or by logging what a test of their own has found.
    is_own_failure = is_only_called and _is_conditional(node, function) and not _is_about_failure(function)
    if not (has_known_callers or is_own_failure or _has_own_handler(node, function)):
        return False
    checks = (_is_reached_from_handler, _is_only_for_handlers)
    return not any(check(uses, {function}, inference) for check in checks)


def _is_only_for_handlers(uses: list[Node], seen: set[FunctionDef], inference: Inference) -> bool:
    """Whether every chain of calls, however long, may start in a handler."""
    for use in (use for use in uses if not _is_in_handler(use)):
        caller = search.enclosing_function(use)
        if caller is None or len(seen) > _MAX_CHAIN:
            return False
        if caller in seen or _expects_exception(caller, inference):
            continue
        seen.add(caller)
        above = _uses(caller, inference) or []
        calls = list(filter(is_called, above))
        is_callback = len(calls) < len(above) or not calls or _is_hook(caller, inference)
        if not ((is_callback and _is_about_failure(caller)) or _is_only_for_handlers(above, seen, inference)):
            return False
    return bool(uses)


def _is_about_failure(function: FunctionDef) -> bool:
    """By its name, or by what it is registered for, as in `@task_failure.connect`."""
    decorators = (node.callee if isinstance(node, Call) else node for node in function.decorators)
    return any(map(_ABOUT_FAILURE.search, (function.name, *(node.text for node in decorators))))


def _is_reached_from_handler(uses: list[Node], seen: set[FunctionDef], inference: Inference) -> bool:
    """Whether any short chain does. Further up, nearly every function has some caller that handles something."""
    for depth in range(_CALLER_DEPTH):
        if any(map(_is_in_handler, uses)):
            return True
        callers = [caller for caller in dict.fromkeys(map(search.enclosing_function, uses)) if caller]
        callers = [caller for caller in callers if caller not in seen]
        if depth == 0 and any(_expects_exception(caller, inference) for caller in callers):
            return True
        seen.update(callers)
        if depth + 1 == _CALLER_DEPTH or len(seen) > _MAX_CALLERS:
            break
        uses = [use for caller in callers for use in _uses(caller, inference) or ()]
    return False


def _is_in_handler(node: Node) -> bool:
    """A `finally` runs for an exception too."""
    return bool(search.around(node, "except_clause", "finally_clause"))


def _is_in_else_of_try(node: Node, function: FunctionDef) -> bool:
    steps = ((outer.type, inner.type) for outer, inner in node.nesting() if outer.start_byte > function.span.start)
    return ("try_statement", "else_clause") in steps


def _is_conditional(node: Node, function: FunctionDef) -> bool:
    return any(raw.start_byte > function.span.start for raw in search.around(node, "if_statement"))


def _has_own_handler(node: Node, function: FunctionDef) -> bool:
    """Whether the node is after a `try` of its own function, or inside one that does more than guard the logging."""
    is_conditional = _is_conditional(node, function)
    for outer, inner in node.nesting():
        if outer.start_byte > function.span.start and outer.type == "block":
            earlier = (raw for raw in outer.children if raw.start_byte <= inner.start_byte)
            if any(raw.type == "try_statement" and (is_conditional or raw != inner) for raw in earlier):
                return True
    return False


def _expects_exception(function: FunctionDef, inference: Inference) -> bool:
    """Whether it is given an exception, or looks at the current one."""
    for parameter in function.parameters:
        declared = declared_by(parameter.annotation, inference) if parameter.annotation else ()
        if _EXCEPTION_PARAMETER.fullmatch(parameter.name) or any(is_exception(v, inference) for v in declared):
            return True
    module, span = function.module, function.span
    readers = [call for word in _READS_THE_EXCEPTION for call in search.calls_to(module, word, span)]
    readers += (call for call in search.calls_to(module, "exception", span) if call.callee.text == "sys.exception")
    return function.name in ("__exit__", "__aexit__") or not all(map(_is_in_handler, readers))


def _is_hook(function: FunctionDef, inference: Inference) -> bool:
    """Whether code outside the project may call it: through a decorator, or through a base class."""
    if function.decorator_names - {"staticmethod", "classmethod"}:
        return True
    bases = inference.classes.lineage(function.owner) if function.owner else ()
    return not function.name.startswith("_") and not all(isinstance(base, Class) for base in bases)


def _uses(function: FunctionDef, inference: Inference) -> list[Node] | None:
    """The mentions that may mean this function. None if they can't be followed."""
    name = function.owner.name if function.owner and function.name == "__init__" else function.name
    if name == "lambda":
        return [function]
    if name == "__call__" or (modules := Mentions(name).modules(inference, most=_MAX_FILES)) is None:
        return None
    mentions = (mention for module in modules for mention in search.mentions(module, name))
    return [each for each in mentions if not _is_declaration(each) and _may_mean(each, function, inference)]


def _is_declaration(mention: Node) -> bool:
    """The name in a `def`, a parameter list or an import. An import that renames it hides the real uses."""
    *_, outer, parent = [mention.module.root, *mention.module.ancestors(mention.raw)]
    if parent.type == "dotted_name":
        return outer.type != "aliased_import"
    return parent.type in ("function_definition", "class_definition", "parameters")


def _may_mean(mention: Node, function: FunctionDef, inference: Inference) -> bool:
    """A method may be reached through any object, a plain function only through its module."""
    if function.owner and function.name != "__init__":
        if not isinstance(mention, Attribute):
            return search.enclosing_class(mention) == function.owner
        return not _is_other_method(mention, function, inference)
    variable = scopes.lookup(mention.text, mention) if isinstance(mention, Name) else None
    if variable and not any(isinstance(b.origin, Import | Definition) for b in variable.bindings):
        return False
    readings = inference.evaluate(mention)
    return not all(isinstance(value, Function) and value.definition != function for value in readings)


def _is_other_method(mention: Attribute, method: FunctionDef, inference: Inference) -> bool:
    """Whether its owner is made by an unrelated class, or the call leaves out an argument that this method needs."""
    owners = inference.evaluate(mention.owner)
    made = [each.definition for each in owners if isinstance(each, Instance) and each.is_exact]
    if made and len(made) == len(owners) and method.owner:
        return not any(Class(method.owner) in inference.classes.lineage(each) for each in made)
    call = mention.parent
    if not (isinstance(call, Call) and is_called(mention)) or method.decorators or any(a.stars for a in call.arguments):
        return False
    starred = (ParameterKind.VARIADIC, ParameterKind.KEYWORDS)
    return len(call.arguments) < sum(
        each.default is None and each.kind not in starred for each in method.parameters[1:]
    )

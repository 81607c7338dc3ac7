"""What a call of a function returns, going by the arguments that it passes."""

from __future__ import annotations

from lintfront.semantics.inferring.values import Function, argument_for
from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Call, Name, Node, Raw, code_children, span_of, view


def reachable_results(function: Function, call: Call) -> list[Node]:
    """In `if name: return named(name)`, followed by `return root`, a call that gives a name gets only the first."""
    results = function.definition.results
    for statement in code_children(function.definition.body.raw) if len(results) > 1 else ():
        condition, block = (statement.child_by_field_name(field) for field in ("condition", "consequence"))
        holds = _holds(condition, function, call) if condition and block else None
        if block and holds is False:
            results = [result for result in results if not span_of(block).contains(result.span)]
        elif block and holds and code_children(block)[-1].type == "return_statement":
            return [result for result in results if result.span.end <= block.end_byte]
    return results


def returned_argument(function: Function, call: Call) -> Node | None:
    """The argument that the function hands back, as `def configure(logger): ...; return logger` does."""
    results = function.definition.results
    return _argument_in(results[0], function, call) if len(results) == 1 else None


def _argument_in(use: Node, function: Function, call: Call) -> Node | None:
    """What the call passes, if this is a parameter that can hold nothing else."""
    match scopes.bindings_of(use):
        case [scopes.Binding(origin=scopes.Passed(owner, parameter))] if owner == function.definition:
            return argument_for(parameter, function, call)
    return None


def _holds(condition: Raw, function: Function, call: Call) -> bool | None:
    """Whether it is true, if it asks only whether a parameter has a value, and the call passes some text."""
    words = [child.type for child in condition.children] or [condition.type]
    outcome = _TESTS.get(tuple(words))
    name = next((raw for raw in (condition, *condition.children) if raw.type == "identifier"), None)
    if name is None or outcome is None:
        return None
    given = _argument_in(view(name, function.definition.module), function, call)
    is_text = constant_text(given) or (isinstance(given, Name) and given.text == "__name__")
    return outcome if is_text else None


_TESTS = {
    ("identifier",): True,
    ("not", "identifier"): False,
    ("identifier", "is", "none"): False,
    ("identifier", "is not", "none"): True,
}

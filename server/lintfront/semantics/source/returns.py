"""Which of a function's `return` statements a call can reach, going by the arguments that it passes."""

from __future__ import annotations

from collections.abc import Callable

from lintfront.semantics.source import scopes
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import FunctionDef, Name, Node, Parameter, Raw, code_children, span_of, view

ArgumentFor = Callable[[Parameter], Node | None]


def reachable_results(function: FunctionDef, argument_for: ArgumentFor) -> list[Node]:
    """In `if name: return named(name)`, followed by `return root`, a call that gives a name gets only the first."""
    results = function.results
    for statement in code_children(function.body.raw) if len(results) > 1 else ():
        condition, block = (statement.child_by_field_name(field) for field in ("condition", "consequence"))
        holds = _holds(condition, function, argument_for) if condition and block else None
        if block and holds is False:
            results = [result for result in results if not span_of(block).contains(result.span)]
        elif block and holds and code_children(block)[-1].type == "return_statement":
            return [result for result in results if result.span.end <= block.end_byte]
    return results


def _holds(condition: Raw, function: FunctionDef, argument_for: ArgumentFor) -> bool | None:
    """Whether it is true, if it asks only whether a parameter has a value, and the call passes some text."""
    words = [child.type for child in condition.children] or [condition.type]
    outcome = _TESTS.get(tuple(words))
    name = next((raw for raw in (condition, *condition.children) if raw.type == "identifier"), None)
    match scopes.bindings_in(function, view(name, function.module).text) if name and outcome is not None else ():
        case [scopes.Binding(origin=scopes.Passed(parameter=parameter))]:
            given = argument_for(parameter)
            is_text = constant_text(given) or (isinstance(given, Name) and given.text == "__name__")
            return outcome if is_text else None
    return None


_TESTS = {
    ("identifier",): True,
    ("not", "identifier"): False,
    ("identifier", "is", "none"): False,
    ("identifier", "is not", "none"): True,
}

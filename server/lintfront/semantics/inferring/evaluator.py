"""Works out what an expression can be, on demand, by reading the source."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from types import NoneType

from lintfront.semantics.inferring.annotations import declared_by
from lintfront.semantics.inferring.classes import Classes
from lintfront.semantics.inferring.inference import (
    ANYTHING,
    COMPUTED_NAME,
    UNKNOWN,
    Inference,
    Libraries,
    Readings,
    Value,
    merge,
)
from lintfront.semantics.inferring.modules import Modules
from lintfront.semantics.inferring.returns import reachable_results, returned_argument
from lintfront.semantics.inferring.values import STANDARD, Builtin, Class, External, Function, Instance, Partial, Super
from lintfront.semantics.project.program import Program
from lintfront.semantics.source import scopes, syntax
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.search import enclosing_class
from lintfront.semantics.source.strings import constant_text, literals
from lintfront.semantics.source.syntax import Call, Node, ParameterKind

# Longer ways into an unread package lead to nothing that is known, and a loop could make them endless.
_MAX_EXTERNAL_STEPS = 8
_MAX_TERMS = 50


class Evaluator(Inference):
    modules: Modules

    def __init__(self, program: Program, libraries: Libraries) -> None:
        self.program, self.libraries = program, libraries
        self.modules = Modules(self)
        self.classes = Classes(self)

    def evaluate(self, node: Node) -> Readings:
        match node:
            case syntax.String():
                first = literals(node)[0]
                return UNKNOWN if first.has_prefix("t") else (Builtin(bytes if first.has_prefix("b") else str, node),)
            case syntax.Constant() | syntax.Display():
                return (Builtin(node.type, node),)
            case syntax.DictDisplay():
                return (Builtin(dict, node),)
            case syntax.Comprehension():
                return (Builtin(node.type),)
            case syntax.FunctionDef():
                return (Function(node),)
        return self.remember(node, lambda: self._evaluate(node), node.module)

    def external(self, path: str) -> Readings:
        known = STANDARD.get(path) or self.libraries.value_of(path)
        return (known or (External(path) if path.count(".") + path.count("(") < _MAX_EXTERNAL_STEPS else ANYTHING),)

    def is_something(self, value: Value) -> bool:
        return not (isinstance(value, Builtin) and value.type is NoneType)

    def of_origin(self, origin: scopes.Origin, module: Module) -> Readings:
        match origin:
            case scopes.Assigned(value, annotation):
                return self._best(self.evaluate(value) if value else UNKNOWN, annotation)
            case scopes.Passed(function, parameter):
                return self._parameter(function, parameter)
            case scopes.Iterated(syntax.Display() as display) if display.fixed_items:
                return merge(map(self.evaluate, display.fixed_items))
            case scopes.Opaque.CAUGHT:
                return (Builtin(BaseException, is_exact=False),)
            case Import():
                return self.modules.imported(origin, module)
            case syntax.ClassDef():
                return (Class(origin),)
            case syntax.FunctionDef():
                return (Function(origin),)
        return UNKNOWN

    def result_of(
        self, definition: syntax.FunctionDef, call: Call | None = None, *, is_bound: bool = False
    ) -> Readings:
        function = Function(definition, is_bound)
        if definition.is_async:
            return UNKNOWN

        def returned() -> Readings:
            return self._best(merge(map(self.evaluate, definition.results)), definition.return_annotation)

        results = self.remember((Evaluator.result_of, definition), returned, definition.module)
        if call and len(results) > 1:
            reachable = reachable_results(function, call)
            if 0 < len(reachable) < len(definition.results):
                results = self._best(merge(map(self.evaluate, reachable)), definition.return_annotation)
        if call and ANYTHING in results and (given := returned_argument(function, call)):
            return self.evaluate(given)
        return results if definition.results else results or UNKNOWN

    def _evaluate(self, node: Node) -> Readings:
        match node:
            case syntax.Name():
                return self.variable(node.text, node)
            case syntax.Attribute():
                return self.attribute(self.evaluate(node.owner), node.member.text)
            case Call():
                return merge(self._call(callee, node) for callee in self.evaluate(node.callee))
            case syntax.Conditional() | syntax.ShortCircuit():
                return merge(map(self.evaluate, node.branches))
            case syntax.Effect() if node.assigned:
                return self.evaluate(node.assigned)
            case syntax.BinaryOperation():
                return self._operation(node)
            case syntax.UnaryOperation() if (type_ := _one_type(self.evaluate(node.operand))) in (int, float):
                return (Builtin(type_, is_exact=_all_exact(self.evaluate(node.operand))),)
        return UNKNOWN

    def variable(self, name: str, use: Node) -> Readings:
        variable = scopes.lookup(name, use)
        if variable is None:
            if imported := self.modules.star_imported(name, use.module):
                return imported
            return self.external(f"builtins.{name}") if hasattr(builtins, name) else UNKNOWN
        may_be_stated = variable.is_global and name in self.libraries.overridden_names
        if may_be_stated and (stated := self.libraries.override(self.program.module_name(use.module.path), name)):
            return (stated,)
        return self.of_bindings(variable.bindings, use.module) if variable.bindings else UNKNOWN

    def _call(self, callee: Value, call: Call) -> Readings:
        given = [argument.value for argument in call.positional if not argument.stars]
        if not isinstance(callee, External) or len(given) < len(call.positional):
            return callee.called(call, self)
        match callee.path.replace("typing_extensions.", "typing."), given:
            case "builtins.super", _ if owner := enclosing_class(call):
                return (Super(owner),)
            case "builtins.type", [instance]:
                return self.attribute(self.evaluate(instance), "__class__")
            case "builtins.getattr", [owner, name]:
                return self.attribute(self.evaluate(owner), constant_text(name) or COMPUTED_NAME)
            case "typing.cast", [annotation, value]:
                declared = declared_by(annotation, self)
                return self.evaluate(value) if all(map(_says_little, declared)) else declared
            case "builtins.staticmethod" | "copy.copy" | "copy.deepcopy", [value]:
                return tuple(ANYTHING if isinstance(v, Function) else v for v in self.evaluate(value))
            case "types.MethodType", [function, _]:
                return merge(value.bound(self) for value in self.evaluate(function))
            case "functools.partial" | "functools.partialmethod", [target, *arguments]:
                keywords = frozenset(
                    argument.keyword or "**" for argument in call.arguments if not argument.is_positional
                )
                count = len(arguments) + callee.path.endswith("method")
                return tuple(Partial(value, count, keywords) for value in self.evaluate(target))
        return callee.called(call, self)

    def _operation(self, node: syntax.BinaryOperation) -> Readings:
        if len(terms := node.terms()) > _MAX_TERMS:
            return UNKNOWN
        operands = []
        for term in terms:
            operands.append(self.evaluate(term))
            # Only text that is written out makes up for an unknown operand, so the rest need not be followed.
            if _one_type(operands[-1]) is None and not any(isinstance(each, syntax.String) for each in terms):
                return UNKNOWN
        types = {_one_type(readings) for readings in operands}
        is_exact = all(map(_all_exact, operands))
        first = _one_type(operands[0])
        if first is str and node.operator in ("%", "+", "*") and (node.operator == "%" or None not in types):
            return (Builtin(str, node, is_exact=_all_exact(operands[0])),)
        if str in types and node.operator == "+":
            return (Builtin(str, node, is_exact=False),)
        if types <= {int, float} and node.operator in ("+", "-", "*", "/", "//", "%"):
            return (Builtin(float if float in types or node.operator == "/" else int, is_exact=is_exact),)
        return UNKNOWN

    def _parameter(self, function: syntax.FunctionDef, parameter: syntax.Parameter) -> Readings:
        if parameter.kind in (ParameterKind.VARIADIC, ParameterKind.KEYWORDS):
            return (Builtin(tuple if parameter.kind is ParameterKind.VARIADIC else dict),)
        decorators = function.decorator_names if parameter == function.parameters[0] and function.owner else None
        if function.owner and decorators is not None and "staticmethod" not in decorators:
            is_class = "classmethod" in decorators or parameter.name == "cls"
            return (Class(function.owner) if is_class else Instance(function.owner, is_exact=False),)
        declared = declared_by(parameter.annotation, self) if parameter.annotation else UNKNOWN
        default = self.evaluate(parameter.default) if parameter.default else ()
        kept = (value for value in default if not isinstance(value, Builtin) or value.type is NoneType)
        return merge([declared, kept])

    def _best(self, values: Readings, annotation: Node | None) -> Readings:
        """What is seen to be assigned or returned; where that says little, the annotation."""
        if annotation is None or (any(map(self.is_something, values)) and not any(map(_says_little, values))):
            return values
        declared = declared_by(annotation, self)
        if all(map(_says_little, declared)) and values != UNKNOWN:
            return merge([values, UNKNOWN])
        return merge([(value for value in values if not _says_little(value)), declared])


def _says_little(value: Value) -> bool:
    return value is ANYTHING or isinstance(value, External)


def _one_type(readings: Sequence[Value]) -> type | None:
    types = {value.type if isinstance(value, Builtin) else None for value in readings}
    return types.pop() if len(types) == 1 else None


def _all_exact(readings: Sequence[Value]) -> bool:
    return all(isinstance(value, Builtin) and value.is_exact for value in readings)

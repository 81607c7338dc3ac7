"""The kinds of value that Python itself has, and what using each gives."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePosixPath

from lintfront.semantics.inferring.inference import UNKNOWN, Inference, Readings, Value, merge
from lintfront.semantics.project.program import Location
from lintfront.semantics.source.syntax import Call, ClassDef, FunctionDef, Node, Parameter, ParameterKind


@dataclass(frozen=True)
class External(Value):
    """Something from a package that can't be read, named by the way to it: `flask.Flask().logger`."""

    path: str

    def attribute(self, name: str, inference: Inference) -> Readings:
        return inference.external(f"{self.path}.{name}")

    def called(self, call: Call, inference: Inference) -> Readings:
        return inference.external(f"{self.path}()")

    def declared(self, inference: Inference) -> Readings:
        return inference.external(f"{self.path}()")

    def inherited(self, name: str, heir: ClassDef, inference: Inference) -> Readings:
        return inference.external(f"{self.path}().{name}")


@dataclass(frozen=True)
class Builtin(Value):
    """An instance of a builtin type."""

    type: type
    literal: Node | None = None
    """Where it is written out."""
    is_exact: bool = True
    """False if only an annotation says so, and a subclass would do."""

    def attribute(self, name: str, inference: Inference) -> Readings:
        if self.type is str and name in _TEXT_METHODS:
            return (Factory(Builtin(str)),)
        return (Factory(Builtin(str)),) if self.type is bytes and name in ("decode", "hex") else UNKNOWN


_TEXT_METHODS = frozenset(
    "capitalize format join lower lstrip removeprefix removesuffix replace rstrip strip title upper".split()
)


@dataclass(frozen=True)
class Factory(Value):
    """A function that always gives one kind of value."""

    result: Value

    def called(self, call: Call, inference: Inference) -> Readings:
        return (self.result,)


@dataclass(frozen=True)
class BuiltinType(Value):
    type: type

    def called(self, call: Call, inference: Inference) -> Readings:
        return (Builtin(self.type, call if self.type is dict else None),)

    def declared(self, inference: Inference) -> Readings:
        return (Builtin(self.type, is_exact=False),)

    def inherited(self, name: str, heir: ClassDef, inference: Inference) -> Readings:
        return UNKNOWN if hasattr(self.type, name) else ()


@dataclass(frozen=True)
class ModuleValue(Value):
    location: Location

    def attribute(self, name: str, inference: Inference) -> Readings:
        return inference.modules.member(self.location, name)


@dataclass(frozen=True)
class Function(Value):
    definition: FunctionDef
    is_bound: bool = False

    def called(self, call: Call, inference: Inference) -> Readings:
        return inference.result_of(self.definition, call, is_bound=self.is_bound)

    def bound(self, inference: Inference) -> Readings:
        decorators = self.definition.decorator_names
        if any(name.lower().endswith("property") or name in ("reify", "lazy_attribute") for name in decorators):
            return inference.result_of(self.definition)
        return (self if "staticmethod" in decorators else Function(self.definition, is_bound=True),)


@dataclass(frozen=True)
class Partial(Value):
    """`functools.partial` or `partialmethod`, with its first arguments given."""

    target: Value
    given: int
    keywords: frozenset[str]


@dataclass(frozen=True)
class Class(Value):
    definition: ClassDef

    def attribute(self, name: str, inference: Inference) -> Readings:
        return _unless_unset(inference.classes.class_attribute(self.definition, name), inference)

    def called(self, call: Call, inference: Inference) -> Readings:
        return (Instance(self.definition),)

    def declared(self, inference: Inference) -> Readings:
        return (Instance(self.definition, is_exact=False),)


@dataclass(frozen=True)
class Instance(Value):
    definition: ClassDef
    is_exact: bool = True
    """False if it may be of a subclass, as `self` may."""

    def attribute(self, name: str, inference: Inference) -> Readings:
        if name == "__class__":
            return (Class(self.definition),)
        return _unless_unset(inference.classes.instance_attribute(self.definition, name), inference)

    def bound(self, inference: Inference) -> Readings:
        getters = inference.classes.own_attribute(self.definition, "__get__")
        return merge(inference.result_of(g.definition) for g in getters if isinstance(g, Function)) or (self,)


@dataclass(frozen=True)
class Super(Value):
    """`super()` in a method of this class."""

    definition: ClassDef

    def attribute(self, name: str, inference: Inference) -> Readings:
        return inference.classes.super_attribute(self.definition, name) or UNKNOWN


_BUILTIN_TYPES = (str, bytes, bytearray, int, float, complex, bool, list, tuple, dict, set, frozenset)
STANDARD: dict[str, Value] = {
    **{f"builtins.{type_.__name__}": BuiltinType(type_) for type_ in _BUILTIN_TYPES},
    **{f"typing.{type_.__name__.title()}": BuiltinType(type_) for type_ in (list, tuple, dict, set)},
    **{f"builtins.{name}": Factory(Builtin(str)) for name in ("repr", "ascii", "format", "hex", "oct", "bin", "chr")},
    **{f"builtins.{name}": Factory(Builtin(int)) for name in ("len", "id", "ord", "hash")},
    **{f"time.{name}": Factory(Builtin(float)) for name in ("time", "monotonic", "perf_counter")},
    "builtins.sorted": Factory(Builtin(list)),
    "builtins.locals": Factory(Builtin(dict)),
    "builtins.vars": Factory(Builtin(dict)),
    **{f"os.path.{name}": Factory(Builtin(str)) for name in ("abspath", "basename", "dirname", "join")},
    "pathlib.Path": BuiltinType(PurePosixPath),
    "json.dumps": Factory(Builtin(str)),
    "traceback.format_exc": Factory(Builtin(str)),
}


def _unless_unset(attribute: Readings, inference: Inference) -> Readings:
    """An attribute that is only seen to be None is set by code that isn't seen: a subclass, or the object's user."""
    return attribute if any(map(inference.is_something, attribute)) else (*attribute, *UNKNOWN)


def argument_for(parameter: Parameter, function: Function, call: Call) -> Node | None:
    if named := call.keyword(parameter.name):
        return named.value
    index = function.definition.parameters.index(parameter) - function.is_bound
    leading = call.positional[: index + 1]
    fits = parameter.kind in (ParameterKind.POSITIONAL_ONLY, ParameterKind.EITHER) and 0 <= index < len(leading)
    return leading[index].value if fits and not any(argument.stars for argument in leading) else None

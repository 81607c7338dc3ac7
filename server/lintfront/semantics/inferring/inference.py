"""What can be asked about an expression. The answer is a tuple of readings: one for each value that can reach it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Protocol, TypeVar

from lintfront.semantics.project.program import Location, Program
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.scopes import Binding, Origin
from lintfront.semantics.source.syntax import Call, ClassDef, FunctionDef, Node

T = TypeVar("T")


class Value:
    """A value that nothing is known about. Subclasses say what using theirs gives."""

    def attribute(self, name: str, inference: Inference) -> Readings:
        return UNKNOWN

    def called(self, call: Call, inference: Inference) -> Readings:
        return UNKNOWN

    def declared(self, inference: Inference) -> Readings:
        """The values that have this one as their annotation."""
        return UNKNOWN

    def inherited(self, name: str, heir: ClassDef, inference: Inference) -> Readings:
        """An attribute that instances of `heir` get from this base class. Empty if it certainly has none."""
        return UNKNOWN

    def bound(self, inference: Inference) -> Readings:
        """This class attribute, when it is read through an instance."""
        return (self,)


COMPUTED_NAME = "<computed>"
"""The attribute that `getattr(owner, name)` asks for."""

Readings = tuple[Value, ...]
ANYTHING = Value()
UNKNOWN: Readings = (ANYTHING,)


def merge(alternatives: Iterable[Iterable[Value]]) -> Readings:
    return tuple(dict.fromkeys(value for readings in alternatives for value in readings))


class Libraries(Protocol):
    """Knowledge of names whose source is not read."""

    overridden_names: Collection[str]
    """The last parts of the names that `override` knows."""

    def value_of(self, dotted: str) -> Value | None: ...

    def is_exported(self, module: str, name: str) -> bool:
        """Whether a star import of the module binds the name."""

    def is_modelled(self, package: str) -> bool:
        """Whether what is known of the package counts over its source, even in its own repository."""

    def override(self, module: str, name: str) -> Value | None:
        """What the project's settings say that a module's variable is."""


class ClassLookup(Protocol):
    """Each lookup gives no readings if the attribute is nowhere to be seen."""

    def lineage(self, definition: ClassDef) -> Readings:
        """The class and its bases, in the order in which Python searches them."""

    def readable(self, definition: ClassDef) -> list[ClassDef]:
        """Those of the lineage whose source can be read."""

    def instance_attribute(self, definition: ClassDef, name: str) -> Readings: ...

    def own_attribute(self, definition: ClassDef, name: str) -> Readings:
        """An instance's attribute, from the classes whose source can be read."""

    def super_attribute(self, definition: ClassDef, name: str) -> Readings: ...

    def class_attribute(self, definition: ClassDef, name: str) -> Readings: ...

    def is_enum(self, definition: ClassDef) -> bool: ...

    def is_closed(self, definition: ClassDef) -> bool:
        """Whether the source shows every attribute that an instance has."""


class ModuleLookup(Protocol):
    def member(self, location: Location, name: str) -> Readings:
        """A variable of the module, or else its submodule."""

    def global_variable(self, module: Module, name: str) -> Readings:
        """Empty if neither the module nor one of its star imports binds the name."""


class Inference(ABC):
    """What values and rules ask. `Evaluator` answers, and needs every kind of value to do so."""

    program: Program
    libraries: Libraries
    classes: ClassLookup
    modules: ModuleLookup

    def remember(self, key: Hashable, compute: Callable[[], Readings], module: Module | None = None) -> Readings:
        """`module` is the one whose nodes the key or the answer may hold."""
        return self.remember_any(key, compute, module, otherwise=UNKNOWN, in_cycle=())

    def remember_any(
        self, key: Hashable, compute: Callable[[], T], module: Module | None, *, otherwise: T, in_cycle: T | None = None
    ) -> T:
        def run() -> T:
            if module:
                self.program.memo.facts.add(module.fact)
            return compute()

        return self.program.memo.get(key, run, otherwise=otherwise, in_cycle=in_cycle)

    def attribute(self, owners: Readings, name: str) -> Readings:
        # An owner that is still None has no attributes to use: that code doesn't run until it is set.
        present = [owner for owner in owners if self.is_something(owner)] or owners
        return merge(owner.attribute(name, self) for owner in present)

    @abstractmethod
    def evaluate(self, node: Node) -> Readings:
        """No readings at all means that the expression only ever refers to itself."""

    @abstractmethod
    def variable(self, name: str, use: Node) -> Readings: ...

    @abstractmethod
    def of_origin(self, origin: Origin, module: Module) -> Readings: ...

    def of_bindings(self, bindings: Iterable[Binding], module: Module) -> Readings:
        return merge(self.of_origin(binding.origin, module) for binding in bindings)

    @abstractmethod
    def result_of(self, definition: FunctionDef, call: Call | None = None, *, is_bound: bool = False) -> Readings:
        """What the function returns. The arguments of a `call` may rule out some of it."""

    @abstractmethod
    def external(self, path: str) -> Readings:
        """The value at a dotted path into a package whose source is not read."""

    @abstractmethod
    def is_something(self, value: Value) -> bool:
        """Whether it is other than None."""

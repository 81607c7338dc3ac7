"""The attributes of classes and their instances, through inheritance."""

from __future__ import annotations

from collections.abc import Sequence

from lintfront.semantics.inferring.inference import ANYTHING, UNKNOWN, ClassLookup, Inference, Readings, Value, merge
from lintfront.semantics.inferring.values import Class, External, Function, Instance
from lintfront.semantics.source import scopes, search
from lintfront.semantics.source.search import enclosing_class
from lintfront.semantics.source.syntax import Call, ClassDef, Name, Subscript

_EMPTY_BASES = {"builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol", "typing_extensions.Protocol"}
_DYNAMIC_ACCESS = ("__getattr__", "__getattribute__", "__setattr__", "setattr", "__dict__", "vars", "locals", "__new__")


class Classes(ClassLookup):
    def __init__(self, inference: Inference) -> None:
        self._inference = inference

    def lineage(self, definition: ClassDef) -> Readings:
        return self._inference.remember(
            (Classes.lineage, definition), lambda: self._lineage(definition), definition.module
        )

    def readable(self, definition: ClassDef) -> list[ClassDef]:
        return [base.definition for base in self.lineage(definition) if isinstance(base, Class)]

    def instance_attribute(self, definition: ClassDef, name: str) -> Readings:
        def find() -> Readings:
            own = self.own_attribute(definition, name)
            foreign = self._foreign_bases(definition)
            return own or self._from_foreign_bases(foreign, name, definition) or self._delegated(definition, name)

        return self._inference.remember((Instance(definition), name), find, definition.module)

    def super_attribute(self, definition: ClassDef, name: str) -> Readings:
        bases = self.lineage(definition)[1:]
        return self._assigned_or_defined(bases, name) or self._from_foreign_bases(bases, name, definition)

    def own_attribute(self, definition: ClassDef, name: str) -> Readings:
        def find() -> Readings:
            if (parent := self._only_parent(definition)) is None:
                return self._assigned_or_defined(self.lineage(definition), name)
            # Building on the parent's answer keeps a long chain of classes from taking quadratic time.
            own = self._assigned_or_defined([Class(definition)], name)
            return (
                own if any(map(self._inference.is_something, own)) else merge([own, self.own_attribute(parent, name)])
            )

        return self._inference.remember((Classes.own_attribute, definition, name), find, definition.module)

    def is_enum(self, definition: ClassDef) -> bool:
        return any(
            isinstance(base, External) and base.path.startswith("enum.") for base in self._foreign_bases(definition)
        )

    def class_attribute(self, definition: ClassDef, name: str) -> Readings:
        members = scopes.members(definition, name)
        if any(isinstance(member.origin, scopes.Assigned) for member in members) and self.is_enum(definition):
            return (Instance(definition),)
        for base in self.readable(definition):
            if found := merge([self._defined(base, name), self._assigned(base, name)]):
                return merge(self._through_class(value) for value in found)
        return ()

    def is_closed(self, definition: ClassDef) -> bool:
        for base in self.lineage(definition):
            if not isinstance(base, Class):
                return False
            module, span = base.definition.module, base.definition.span
            is_dynamic = any(any(search.mentions(module, name, span)) for name in _DYNAMIC_ACCESS)
            if is_dynamic or base.definition.decorator_names - {"dataclass"}:
                return False
        return True

    def _only_parent(self, definition: ClassDef) -> ClassDef | None:
        match self.lineage(definition):
            case [_, Class(parent), *_] as lineage if len(self.lineage(parent)) == len(lineage) - 1:
                return parent
        return None

    def _foreign_bases(self, definition: ClassDef) -> Readings:
        """Those whose source can't be read."""

        def find() -> Readings:
            parent = self._only_parent(definition)
            lineage = self._foreign_bases(parent) if parent else self.lineage(definition)
            return tuple(base for base in lineage if not isinstance(base, Class))

        return self._inference.remember((Classes._foreign_bases, definition), find, definition.module)

    def _lineage(self, definition: ClassDef) -> Readings:
        chains: list[Value] = []
        for base in definition.bases:
            for value in self._inference.evaluate(base.owner if isinstance(base, Subscript) else base):
                if isinstance(value, Class):
                    chains += self.lineage(value.definition)
                elif not (isinstance(value, External) and value.path in _EMPTY_BASES):
                    chains.append(value)
        if len(definition.bases) == 1 and len(self._inference.evaluate(definition.bases[0])) == 1:
            return (Class(definition), *chains)
        # A base that several classes share comes after all of them.
        return (Class(definition), *reversed(dict.fromkeys(reversed(chains))))

    def _assigned_or_defined(self, lineage: Sequence[Value], name: str) -> Readings:
        found: list[Readings] = []
        for definition in (base.definition for base in lineage if isinstance(base, Class)):
            defined = merge(value.bound(self._inference) for value in self._defined(definition, name))
            found += [self._assigned(definition, name), defined]
            # `self.log = self.log.bind(...)` gives no readings of its own, so the search goes on to the bases.
            if any(map(self._inference.is_something, merge(found))):
                break
        return merge(found)

    def _defined(self, definition: ClassDef, name: str) -> Readings:
        return self._inference.of_bindings(scopes.members(definition, name), definition.module)

    def _assigned(self, definition: ClassDef, name: str) -> Readings:
        """What the class's methods assign to `self.name` or `cls.name`."""
        return merge(
            self._inference.of_origin(origin, definition.module)
            for target, origin in scopes.attribute_assignments(definition.module, name, definition.span)
            if isinstance(target.owner, Name)
            and target.owner.text in ("self", "cls", definition.name)
            and enclosing_class(target) == definition
        )

    def _from_foreign_bases(self, lineage: Sequence[Value], name: str, heir: ClassDef) -> Readings:
        answers = [base.inherited(name, heir, self._inference) for base in lineage if not isinstance(base, Class)]
        known = (answer for answer in answers if any(v is not ANYTHING and not isinstance(v, External) for v in answer))
        return next(known, None) or next(filter(None, answers), ())

    def _delegated(self, definition: ClassDef, name: str) -> Readings:
        """Follow `def __getattr__(self, name): return getattr(self.inner, name)`."""
        match self.own_attribute(definition, "__getattr__"):
            case []:
                return ()
            case [Function(definition=method)] if len(method.results) == 1:
                result = method.results[0]
                if isinstance(result, Call) and result.callee.text == "getattr" and len(result.arguments) == 2:
                    inner, asked = result.arguments
                    if asked.value.text == method.parameters[-1].name:
                        return self._inference.attribute(self._inference.evaluate(inner.value), name)
        return UNKNOWN

    def _through_class(self, value: Value) -> Readings:
        if isinstance(value, Function) and not any("class" in name for name in value.definition.decorator_names):
            return (value,)
        return value.bound(self._inference)

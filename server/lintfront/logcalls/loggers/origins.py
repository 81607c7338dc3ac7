"""Following a receiver that inference gives up on: to what the project's callers pass, or to where its trail ends."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from types import NoneType

from lintfront.logcalls.loggers.names import is_among_tests
from lintfront.logcalls.loggers.subclasses import LoggerClass
from lintfront.logcalls.loggers.values import Evidence, Logger, Opaque
from lintfront.semantics.inferring.inference import ANYTHING, UNKNOWN, Inference, Readings, Value, merge
from lintfront.semantics.inferring.questions import Mentions
from lintfront.semantics.inferring.values import Builtin, Class, External, Function, Instance, ModuleValue, argument_for
from lintfront.semantics.project.program import Location
from lintfront.semantics.source import scopes, search, syntax
from lintfront.semantics.source.imports import Import
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.syntax import Attribute, Call, ClassDef, Conditional, FunctionDef, Name, Node, Subscript

# Each function's callers take a search of the whole project, and each file that it picks is parsed.
_MAX_SEARCHES = 6
_MAX_FILES = 40
_MAX_DEPTH = 20


class Untraced(Opaque):
    """Where the trail of a value ends."""


def is_unresolved(value: Value) -> bool:
    return value is ANYTHING or isinstance(value, External | Untraced)


def origins(receiver: Node, inference: Inference) -> Readings:
    """What the receiver can be, with an `Untraced` for each way to it that can't be followed."""
    return inference.remember((origins, receiver), lambda: _Trail(inference).start(receiver), receiver.module)


def passed_for(use: Node, inference: Inference) -> Readings:
    """What callers pass, if it is a parameter, whatever its annotation says."""
    return merge(_Trail(inference).behind(each.origin, use.module) for each in scopes.bindings_of(use))


class _Trail:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._found: dict[Hashable, Readings] = {}
        self._depth = self._searches = 0

    def start(self, receiver: Node) -> Readings:
        found = list(self.of(receiver))
        for value in found:
            # What is declared as one of the project's logger classes may be of any of its subclasses.
            declared = value.definition if isinstance(value, Instance) and not value.is_exact else None
            if declared and any(isinstance(base, LoggerClass) for base in self._inference.classes.lineage(declared)):
                heirs = (Instance(heir, is_exact=False) for heir in self._heirs(declared))
                found += [heir for heir in heirs if heir not in found]
        return tuple(found)

    def of(self, node: Node) -> Readings:
        values = self._inference.evaluate(node)
        if isinstance(node, syntax.Constant):
            return values
        return self._follow(node, values, lambda: self._sources(node), f"nothing shows what `{_short(node)}` is", node)

    def _follow(
        self, key: Hashable, known: Readings, trace: Callable[[], Readings], reason: str, place: Node
    ) -> Readings:
        """What is known, and what tracing adds to it. Where that leads nowhere, the trail ends at this place."""
        if not _may_be_more(known):
            return known
        if key not in self._found and self._depth < _MAX_DEPTH:
            # A cycle adds nothing.
            self._found[key] = ()
            self._depth += 1
            found = merge([(value for value in known if not is_unresolved(value)), trace()]) or UNKNOWN
            self._depth -= 1
            end = Untraced(Evidence(reason, place))
            self._found[key] = merge([(end if v is ANYTHING or isinstance(v, External) else v for v in found)])
        return self._found.get(key, ())

    def _sources(self, node: Node) -> Readings:
        match node:
            case Name() if variable := scopes.lookup(node.text, node):
                return self._of_bindings(variable.bindings, node.text, node.module)
            case Attribute():
                owners = filter(self._inference.is_something, self.of(node.owner))
                return merge(self._attribute(owner, node.member.text) for owner in owners)
            case Subscript():
                return merge(map(self.of, _items(node.owner)))
            case Call(callee=Attribute(member=Name(text="get")) as getter) if items := list(_items(getter.owner)):
                return merge(map(self.of, items))
            case Call():
                return merge(self._result(callee, node) for callee in self.of(node.callee))
            case Conditional() | syntax.ShortCircuit():
                return merge(map(self.of, node.branches))
        return ()

    def _of_bindings(self, bindings: Iterable[scopes.Binding], name: str, module: Module) -> Readings:
        return merge(self._of_origin(binding.origin, _place(binding, name, module)) for binding in bindings)

    def _of_origin(self, origin: scopes.Origin, place: Node) -> Readings:
        values, reason = self._inference.of_origin(origin, place.module), f"nothing shows what `{_short(place)}` is"
        if isinstance(origin, scopes.Passed):
            reason = f"no caller shows what the parameter `{origin.parameter.name}` is"
        elif isinstance(origin, Import):
            reason = f"`{origin.member or origin.module}` comes from `{origin.module}`, whose source doesn't show it"
            if self._inference.program.locate(origin.module, place.module.path) is None:
                reason = f"`{origin.module}` isn't installed"
        return self._follow((origin, place), values, lambda: self.behind(origin, place.module), reason, place)

    def behind(self, origin: scopes.Origin, module: Module) -> Readings:
        match origin:
            case scopes.Assigned(Node() as value):
                return self.of(value)
            case scopes.Passed(function, parameter):
                called = Function(function, bool(function.owner) and "staticmethod" not in function.decorator_names)
                arguments = (argument_for(parameter, called, call) for call in self._calls_of(function))
                passed = merge(self.of(argument) for argument in arguments if argument)
                return passed if any(map(self._inference.is_something, passed)) else UNKNOWN
            case Import(dotted, str(member)) if location := self._inference.program.locate(dotted, module.path):
                return self._global(location, member)
        return UNKNOWN

    def _global(self, location: Location, name: str) -> Readings:
        module = self._inference.program.load(location.file) if location.file else None
        return self._of_bindings(scopes.exported(module, name), name, module) if module else ()

    def _attribute(self, owner: Value, name: str) -> Readings:
        values = owner.attribute(name, self._inference)
        if isinstance(owner, ModuleValue) and _may_be_more(values):
            return self._global(owner.location, name)
        if not isinstance(owner, Class | Instance):
            return values
        holder = owner.definition
        reason = f"neither {holder.name} nor a base that can be read sets `{name}`"
        if unread := next((value.path for value in values if isinstance(value, External)), None):
            reason = f"{holder.name} may inherit `{name}` from `{unread.partition('.')[0]}`, which isn't installed"
        return self._follow((owner, name), values, lambda: self._stored(owner, name), reason, holder)

    def _stored(self, owner: Class | Instance, name: str) -> Readings:
        for base in self._inference.classes.readable(owner.definition):
            stores = scopes.attribute_assignments(base.module, name, base.span)
            assigned = (self._of_origin(origin, to) for to, origin in stores if to.owner.text in ("self", "cls"))
            found = merge([*assigned, self._of_bindings(scopes.members(base, name), name, base.module)])
            # A function here is a property, or inference would have had an answer.
            found = merge(self._result(each, None) if isinstance(each, Function) else (each,) for each in found)
            if any(map(self._inference.is_something, found)):
                return found
        # A mixin or an abstract class counts on its subclasses to bring the attribute.
        return merge(self._attribute(Instance(heir), name) for heir in self._heirs(owner.definition)) or UNKNOWN

    def _heirs(self, base: ClassDef) -> list[ClassDef]:
        named = (
            heir for module in self._modules_naming(base.name, base.module) for heir in derived_in(module, base.name)
        )
        return [heir for heir in named if Class(base) in self._inference.classes.lineage(heir)]

    def _result(self, callee: Value, call: Call | None) -> Readings:
        values = callee.called(call, self._inference) if call else UNKNOWN
        if isinstance(callee, Function) and any(map(is_unresolved, values)):
            return merge(map(self.of, callee.definition.results))
        return values

    def _calls_of(self, function: FunctionDef) -> Iterator[Call]:
        """Those that certainly call it."""
        constructed = function.owner if function.name == "__init__" else None
        names = [constructed.name if constructed else function.name]
        for name in names:
            for module in self._modules_naming(name, function.module):
                calls = list(search.calls_to(module, name))
                for heir in derived_in(module, name) if constructed else ():
                    calls += (
                        c for c in search.calls_to(module, "__init__", heir.span) if c.callee.text.startswith("super(")
                    )
                    if heir.name not in names and not scopes.members(heir, "__init__"):
                        names.append(heir.name)
                yield from (call for call in calls if self._calls(call, function))

    def _modules_naming(self, name: str, home: Module) -> list[Module]:
        """Without the tests, whose doubles say little about the code that they test."""
        root = self._inference.program.sources.root
        if is_among_tests(home.path, root) or self._searches == _MAX_SEARCHES:
            return [home]
        self._searches += 1
        found = Mentions(name).modules(self._inference, most=_MAX_FILES) or ()
        return [home, *(module for module in found if module is not home and not is_among_tests(module.path, root))]

    def _calls(self, call: Call, function: FunctionDef) -> bool:
        inference = self._inference
        callees = merge(
            inference.classes.own_attribute(value.definition, "__init__") if isinstance(value, Class) else (value,)
            for value in inference.evaluate(call.callee)
        )
        return any(isinstance(callee, Function) and callee.definition == function for callee in callees)


def _may_be_more(values: Readings) -> bool:
    """An annotation may be untrue: loguru's logger is often passed for a `logging.Logger`."""
    is_unset = all(isinstance(value, Builtin) and value.type is NoneType for value in values)
    return is_unset or any(is_unresolved(value) or (type(value) is Logger and not value.is_exact) for value in values)


def _items(container: Node) -> Iterator[Node]:
    """What the same file stores in a dict, as a cache of loggers does."""
    for mention in search.mentions(container.module, syntax.last_name(container)):
        is_item = isinstance(mention.parent, Subscript)
        value = search.assigned_to(mention.parent if is_item else mention) if mention.text == container.text else None
        if value and is_item:
            yield value
        elif isinstance(value, syntax.DictDisplay):
            yield from (item for _, item in value.pairs or ())


def derived_in(module: Module, name: str) -> list[ClassDef]:
    users = (mention.parent for mention in search.mentions(module, name))
    return [user for user in users if isinstance(user, ClassDef) and user.name != name]


def _place(binding: scopes.Binding, name: str, module: Module) -> Node:
    """The mention of the name that makes the binding."""
    mentions = list(search.mentions(module, name))
    if isinstance(binding.origin, scopes.Passed):
        return next((each for each in mentions if each.span.start >= binding.end), binding.origin.function)
    start = binding.drawn_from.span.start if binding.drawn_from else binding.end
    return next((each for each in reversed(mentions) if each.span.end <= start), mentions[0])


def _short(node: Node) -> str:
    if isinstance(node, Attribute):
        return f"{_short(node.owner)}.{node.member.text}"
    if isinstance(node, Call | Subscript):
        return f"{_short(node.callee)}()" if isinstance(node, Call) else f"{_short(node.owner)}[…]"
    return node.text if isinstance(node, Name) else "…"

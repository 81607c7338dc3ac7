"""What a function does with the message and the values that it is given, on their way to a logger."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from lintfront.logcalls.formats import Style
from lintfront.logcalls.template import written_template
from lintfront.semantics.inferring.inference import Inference, Value, merge
from lintfront.semantics.inferring.values import Builtin, Class, Function, argument_for
from lintfront.semantics.source import scopes, search, syntax
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Assignment, Attribute, BinaryOperation, Call, Display, Name, Node

_MAX_DEPTH = 3
_TEXT_TYPES = ("str", "unicode", "text_type")
# Given no `%` or brace themselves, these leave a text's placeholders as they are.
_TIDIERS = frozenset({"strip", "lstrip", "rstrip", "replace", "expandtabs", "encode", "decode"})


class Part(Enum):
    """A part of a logging call, still as the logger would take it."""

    MESSAGE = auto()
    """Perhaps with text around it that holds no placeholders."""
    VALUES = auto()
    KEYWORDS = auto()
    FIRST_VALUE = auto()
    """Which a logger may take for a mapping."""
    SHOWN = auto()
    """One of the values, or all of them as one text."""
    NONE = auto()


@dataclass(frozen=True)
class Filled:
    """The message with the values in it, or an object that fills them in when it is shown."""

    style: Style
    """Plain if they are put after it, as `print` does."""
    place: Node = field(compare=False)
    takes_keywords: bool = False
    takes_mapping: bool = False
    is_lazy: bool = False


@dataclass(frozen=True)
class Altered:
    """Something made from the message or the values, in a way that isn't followed."""

    place: Node
    changes_placeholders: bool = False
    """Whether it is seen to add some, or to fill some in."""


Carried = tuple[Part | Filled | Altered, ...]
"""What an expression may hold of the logging call: one item for each way in which the code can reach it."""
_NOTHING: Carried = (Part.NONE,)


class Trace:
    def __init__(
        self, function: syntax.FunctionDef, given: Mapping[str, Carried], inference: Inference, depth: int = 0
    ) -> None:
        """`given` is what the parameters hold, and attributes such as `self.args`."""
        self.function, self.inference = function, inference
        self._given, self._depth = given, depth
        self._found: dict[Node, Carried] = {}

    def of(self, node: Node) -> Carried:
        if node not in self._found:
            # A loop may lead back here.
            self._found[node] = ()
            self._found[node] = tuple(dict.fromkeys(self._of(node)))
        return self._found[node]

    def holders(self, part: Part) -> list[str]:
        """The parameters that are given this part."""
        return [name for name, carried in self._given.items() if part in carried]

    def into(self, function: Function, call: Call) -> Trace | None:
        """The same parts inside a function that this one calls. None if that is too far, or they can't be placed."""
        definition = function.definition
        if self._depth >= _MAX_DEPTH or definition.decorator_names - {"staticmethod", "classmethod"}:
            return None
        given = {
            parameter.name: self.of(argument)
            for parameter in definition.parameters[function.is_bound :]
            if (argument := argument_for(parameter, function, call) or _unpacked_into(parameter, function, call))
        }
        passed = {each for argument in call.arguments for each in self.of(argument.value)} - {Part.NONE}
        is_placed = passed <= {each for carried in given.values() for each in carried}
        return Trace(definition, given, self.inference, self._depth + 1) if is_placed else None

    def shown_by(self, definition: syntax.ClassDef, method: str, attributes: Mapping[str, Carried]) -> Carried:
        """What a method of an object with these attributes returns. Empty unless it is the message, filled in."""
        match self.inference.classes.own_attribute(definition, method):
            case [Function(definition=shows)] if shows.parameters:
                own = {f"{shows.parameters[0].name}.{name}": carried for name, carried in attributes.items()}
                trace = Trace(shows, own, self.inference, self._depth + 1)
                # What it returns when filling has failed says nothing about the style.
                results = [r for r in shows.results if not search.around(r, "except_clause") or filled(trace.of(r))]
                shown = tuple(dict.fromkeys(each for result in results for each in trace.of(result)))
                if filled(shown) and not altered(shown):
                    return tuple(replace(each, is_lazy=True) if isinstance(each, Filled) else each for each in shown)
        return ()

    def _of(self, node: Node) -> Iterable[Part | Filled | Altered]:
        match node:
            case Name():
                variable = scopes.lookup(node.text, node)
                is_own = variable and not variable.is_global and self.function.span.contains(variable.scope)
                bindings = variable.bindings if variable and is_own else ()
                return [each for binding in bindings for each in self._bound(node, binding)] or _NOTHING
            case Attribute():
                return self._given.get(node.text) or self._made_from(node, [node.owner])
            case syntax.Conditional() | syntax.ShortCircuit():
                return [each for branch in node.branches for each in self.of(branch)]
            case Display():
                return self._made_from(node, node.items)
            case Call(callee=Attribute(member=Name(text="join")) as join, arguments=[items]):
                listed = items.value.fixed_items if isinstance(items.value, syntax.Display) else None
                return self._joined(node, [join.owner, *listed], "") if listed else self._all_shown(node, items.value)
            case syntax.Subscript(indices=[index]) if index.text == "0" and Part.VALUES in self.of(node.owner):
                return (Part.MESSAGE if Part.MESSAGE in self.of(node.owner) else Part.FIRST_VALUE,)
            case BinaryOperation(operator="%") if Part.MESSAGE in self.of(node.left):
                return self._filled(node, node.left, Style.PERCENT, self.of(node.right), ())
            case _ if isinstance(node, syntax.Comprehension) or node.raw.type == "generator_expression":
                return self._each_converted(node)
        if (template := written_template(node)) and len(template.values) == len(template.holes):
            return self._joined(node, template.values, template.text)
        if isinstance(node, BinaryOperation) and node.operator == "+":
            return self._joined(node, node.terms(), "")
        return self._result(node) if isinstance(node, Call) else self._made_from(node, _variables(node))

    def _bound(self, name: Name, binding: scopes.Binding) -> Carried:
        source = binding.drawn_from
        match binding.origin:
            case scopes.Passed(function) if function == self.function:
                return self._given.get(name.text, _NOTHING)
            case scopes.Assigned(Node() as value):
                return self.of(value)
            case scopes.Iterated(values) if Part.VALUES in self.of(values):
                return (Part.SHOWN,)
        if source is None or (statement := source.parent) is None:
            return _NOTHING
        if statement.raw.type == "augmented_assignment":
            before = next(part for part in statement.walk() if isinstance(part, Name))
            is_appended = statement.raw.children[1].type == "+="
            return self._joined(statement, [before, source], "") if is_appended else (Altered(statement),)
        # An adapter's `process` gives back the message and the keywords. Its own code is followed by itself.
        if isinstance(statement, Assignment) and isinstance(source, Call):
            targets = [target.text for target in _variables(statement.target)]
            if syntax.last_name(source.callee) == "process" and len(targets) == 2 <= len(source.positional):
                return self.of(source.positional[targets.index(name.text) - 2].value)
        return self._made_from(statement, [source])

    def _result(self, call: Call) -> Carried:
        callee, arguments = call.callee, [argument.value for argument in call.arguments]
        if isinstance(callee, Attribute) and is_message(self.of(callee.owner)):
            starred = [[each for a in call.arguments if a.stars == n for each in self.of(a.value)] for n in (1, 2)]
            if callee.member.text == "format" and all(argument.stars for argument in call.arguments):
                return self._filled(call, callee.owner, Style.BRACE, *starred)
            texts = [constant_text(argument) for argument in arguments]
            if callee.member.text in _TIDIERS and not any(text is None or _has_specials(text) for text in texts):
                return self.of(callee.owner)
        if arguments and self._is_copy(call, self.of(arguments[-1])):
            return self.of(arguments[-1])
        unfollowed = self._made_from(call, [callee, *arguments])
        if unfollowed == _NOTHING or not (callees := self.inference.evaluate(callee)):
            return unfollowed
        return tuple(each for value in callees for each in self._returned_by(value, call) or unfollowed)

    def _is_copy(self, call: Call, carried: Carried) -> bool:
        """Whether it only gives its last argument another type, as `str(message)` and `map(repr, values)` do."""
        name, count = syntax.last_name(call.callee), len(call.arguments)
        if Part.VALUES in carried:
            return (name, count) in (("tuple", 1), ("list", 1), ("map", 2))
        return count == 1 and name in (("dict",) if Part.KEYWORDS in carried else _TEXT_TYPES)

    def _all_shown(self, join: Node, items: Node) -> Carried:
        """`" ".join(map(str, values))`, perhaps with the message among them."""
        parts = {each for name in _variables(items) if isinstance(name, Name) for each in self.of(name)}
        is_formatted = any(filled(self.of(part)) for part in items.walk() if isinstance(part, Call | BinaryOperation))
        if Part.VALUES not in parts or is_formatted or not all(isinstance(each, Part) for each in parts):
            return self._made_from(join, [items])
        return (Filled(Style.PLAIN, join) if Part.MESSAGE in parts else Part.SHOWN,)

    def _returned_by(self, callee: Value, call: Call) -> Carried | None:
        if isinstance(callee, Function):
            inner = self.into(callee, call)
            return tuple(each for result in callee.definition.results for each in inner.of(result)) if inner else None
        if not isinstance(callee, Class):
            return None
        match self.inference.classes.own_attribute(callee.definition, "__init__"):
            case [Function() as constructor] if inner := self.into(constructor, call):
                attributes = inner._stored()
            case [] if not any(argument.stars for argument in call.arguments):
                # The fields of a dataclass or a named tuple.
                stores = (n for n in callee.definition.body.walk(into_scopes=False) if isinstance(n, Assignment))
                fields = [store.target.text for store in stores if store.annotation]
                attributes = {
                    a.keyword or name: self.of(a.value) for name, a in zip(fields, call.arguments, strict=False)
                }
            case _:
                return None
        return self.shown_by(callee.definition, "__str__", attributes)

    def _stored(self) -> dict[str, Carried]:
        """What a constructor puts in its object's attributes."""
        module, body = self.function.module, self.function.body
        names = dict.fromkeys(node.member.text for node in body.walk() if isinstance(node, Attribute))
        stores = (store for name in names for store in scopes.attribute_assignments(module, name, body.span))
        return {to.member.text: self.of(o.value) for to, o in stores if isinstance(o, scopes.Assigned) and o.value}

    def _filled(
        self, place: Node, text: Node, style: Style, values: Iterable[object], fields: Iterable[object]
    ) -> Carried:
        given, named = set(values), set(fields)
        by_keyword = not given and named == {Part.KEYWORDS} and not self.holders(Part.VALUES)
        is_followed = by_keyword or given - {Part.NONE} == {Part.VALUES}
        # Other values that fill fields leave no way to tell which fields the message may have.
        has_other_fields = named == {Part.NONE} or not named <= {Part.KEYWORDS, Part.FIRST_VALUE, Part.NONE}
        if not is_followed or has_other_fields or self.of(text) != (Part.MESSAGE,):
            return (Altered(place, changes_placeholders=style is Style.PERCENT or bool(given)),)
        return (Filled(style, place, Part.KEYWORDS in named, Part.FIRST_VALUE in named),)

    def _each_converted(self, comprehension: Node) -> Carried:
        """`[safe(value) for value in values]` still has one item for each."""
        clauses = [child for child in comprehension.raw.named_children if child.type.endswith("_clause")]
        sources = {self.of(name) for name in _variables(comprehension)} - {_NOTHING, (Part.SHOWN,)}
        match list(sources):
            case [source] if source == (Part.KEYWORDS,) or (Part.VALUES in source and len(clauses) == 1):
                return source
        return self._made_from(comprehension, _variables(comprehension))

    def _joined(self, place: Node, values: list[Node], text: str) -> Carried:
        """Text with these values in it."""
        held = [carried for carried in map(self.of, values) if set(carried) - {Part.NONE, Part.KEYWORDS}]
        if not held:
            return _NOTHING
        parts = {each for carried in held for each in carried} - {Part.NONE}
        if Part.SHOWN in parts and parts <= {Part.SHOWN, Part.MESSAGE, Filled(Style.PLAIN, place)}:
            has_message = parts != {Part.SHOWN} or self.holders(Part.MESSAGE) == self.holders(Part.VALUES)
            return (Filled(Style.PLAIN, place) if has_message else Part.SHOWN,)
        if len(held) > 1 or Part.VALUES in held[0]:
            return (Altered(place, changes_placeholders=_has_specials(text)),)
        others = merge(self.inference.evaluate(value) for value in values if self.of(value) is not held[0])
        written = (written_template(other.literal) for other in others if isinstance(other, Builtin) and other.literal)
        adds_placeholders = _has_specials(text) or any(other and _has_specials(other.text) for other in written)
        return tuple(Altered(place, True) if each is Part.MESSAGE and adds_placeholders else each for each in held[0])

    def _made_from(self, place: Node, parts: Iterable[Node]) -> Carried:
        carried = [each for part in parts for each in self.of(part) if each not in (Part.NONE, Part.KEYWORDS)]
        if carried and all(isinstance(each, Filled) for each in carried):
            # Whatever is done to the finished text, it was filled in first.
            return tuple(carried)
        return (altered(carried) or Altered(place),) if carried else _NOTHING


def altered(carried: Iterable[object]) -> Altered | None:
    return next((each for each in carried if isinstance(each, Altered)), None)


def filled(carried: Iterable[object]) -> list[Filled]:
    return [each for each in carried if isinstance(each, Filled)]


def is_message(carried: Carried) -> bool:
    return any(each is Part.MESSAGE or isinstance(each, Filled) for each in carried)


def _has_specials(text: str) -> bool:
    return any(character in text for style in Style for character in style.special_characters)


def _variables(node: Node) -> list[Node]:
    """The names and the attributes that it reads."""
    parts = [part for part in node.walk() if part != node or isinstance(part, Name)]
    members = {part.member for part in parts if isinstance(part, Attribute)}
    return [part for part in parts if isinstance(part, Name | Attribute) and part not in members]


def _unpacked_into(parameter: syntax.Parameter, function: Function, call: Call) -> Node | None:
    """What `*values` or `**keywords` hands to a starred parameter, if it is all that the parameter gets."""
    match parameter.kind:
        case syntax.ParameterKind.VARIADIC:
            unpacked = call.positional[function.definition.parameters.index(parameter) - function.is_bound :]
            return unpacked[0].value if len(unpacked) == 1 and unpacked[0].stars else None
        case syntax.ParameterKind.KEYWORDS:
            return next((argument.value for argument in call.arguments if argument.stars == 2), None)
    return None

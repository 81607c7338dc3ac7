"""What a piece of code shows to the checks of other code, as plain data that two versions can be compared by."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import fields, is_dataclass
from itertools import accumulate
from operator import attrgetter
from pathlib import Path

from lintfront.logcalls.candidates import possible_log_calls
from lintfront.logcalls.loggers.names import is_among_tests, is_test, mentions_logging, names_a_logger
from lintfront.logcalls.loggers.patches import may_patch
from lintfront.logcalls.loggers.subclasses import LoggerClass
from lintfront.logcalls.loggers.values import Logger, Method, MissingMethod
from lintfront.semantics.inferring.inference import Inference, Readings, Value
from lintfront.semantics.inferring.values import Class, External, ModuleValue
from lintfront.semantics.source import scopes, search, syntax
from lintfront.semantics.source.imports import Import, star_imports
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Assignment, Attribute, Call, ClassDef, FunctionDef, Name, Node
from lintfront.text import Span

_WORD = re.compile(r"\w+")
_END = attrgetter("end")
_GLOBAL = re.compile(r"(?m)^[ \t]*global (.*)")
_LOGGING = Logger | LoggerClass | Method | MissingMethod


class Interface:
    """Of the functions and other statements at the spans. The `altered` names have changed their meaning."""

    def __init__(self, spans: Sequence[Span], altered: Set[str]) -> None:
        self._spans, self._altered = sorted(spans, key=_END), altered
        self._earliest = [*accumulate((span.start for span in reversed(self._spans)), min)][::-1]
        self.names: dict[str, list[object]] = defaultdict(list)
        """What is known of each function, class, variable and attribute that the code defines."""
        self.overrides: set[str] = set()
        """The attributes that it assigns on objects other than `self`."""
        self.counted: set[str] = set()
        """How it spells its calls of an unknown logger or method, which are judged by their like in other files."""
        self.bases: set[Path] = set()
        """The files of its classes' bases, which may count on what a subclass defines."""
        self.size = 0
        """Of the code that was read."""
        self.affects_loggers = False
        """It patches a logger or hands one on. Any file may be affected."""

    def read(self, module: Module, inference: Inference) -> None:
        self._module, self._inference = module, inference
        self._read_body(syntax.view(module.root, module), None)

    def _read_body(self, body: Node, owner: ClassDef | None) -> None:
        for raw in syntax.code_children(body.raw):
            if not self._is_touched(whole := syntax.view(raw, self._module)):
                continue
            node = syntax.view(raw.child_by_field_name("definition") or raw, self._module)
            if isinstance(node, ClassDef):
                self._read_class(node, Span(whole.span.start, node.body.span.start))
                continue
            for name, description in self._definitions(node, whole, owner):
                # Python calls a special method by itself, so its users name only the class.
                self.names[owner.name if owner and name.startswith("__") else name].append(description)
            self.affects_loggers |= not is_test(self._module.path) and may_patch(whole.text)
            self.size += len(whole.text)
            for part in whole.walk():
                self._read_part(part)

    def _read_class(self, definition: ClassDef, header: Span) -> None:
        lineage = self._inference.classes.lineage(definition)
        self.names[definition.name].append(self._text(self._module.source[header]))
        self.bases.update(base.definition.module.path for base in lineage if isinstance(base, Class))
        # The library calls a logger's methods, a filter's and a formatter's, so nothing need mention them.
        if any(isinstance(base, _LOGGING) for base in lineage) or mentions_logging(definition.name):
            self.names[definition.name].append(definition.text)
            self.affects_loggers |= not is_test(self._module.path)
        self._read_body(definition.body, definition)

    def _definitions(self, node: Node, whole: Node, owner: ClassDef | None) -> Iterator[tuple[str, object]]:
        text = whole.text
        if isinstance(node, FunctionDef):
            results = self._inference.result_of(node)
            is_read_in_full = _may_wrap(node) or any(isinstance(value, _LOGGING) for value in results)
            shown = text if is_read_in_full else text[: node.body.span.start - whole.span.start]
            yield node.name, (self._text(shown), self._describe(results, node))
            yield from ((word, self._text(text)) for names in _GLOBAL.findall(text) for word in _WORD.findall(names))
            return
        if "*" in text and star_imports(self._module) and "import" in text:
            self.affects_loggers = True  # It may bind any name.
        for word in dict.fromkeys(_WORD.findall(text)):
            bindings = [*scopes.exported(self._module, word), *(scopes.members(owner, word) if owner else ())]
            here = [binding for binding in bindings if whole.span.start <= binding.end <= whole.span.end]
            # `__all__` decides what a star import binds.
            if here or "__all__" in text:
                yield word, self._imported_modules(here) or self._text(text)

    def _imported_modules(self, bindings: Sequence[scopes.Binding]) -> Readings:
        """If it imports nothing else. Then it doesn't matter which words it uses: many a module is called `utils`."""
        is_import = all(isinstance(binding.origin, Import) for binding in bindings)
        values = self._inference.of_bindings(bindings, self._module) if is_import else ()
        return values if all(isinstance(value, ModuleValue) for value in values) else ()

    def _read_part(self, node: Node) -> None:
        if isinstance(node, Assignment) and isinstance(target := node.target, Attribute):
            values = self._inference.evaluate(node.value) if node.value else ()
            name = target.member.text
            self.names[name].append(self._text(node.text) if mentions_logging(node.text) else None)
            self.names[name].append(self._describe(values, node))
            if target.owner.text != "self":
                self._note_store(target.owner, name)
                self.affects_loggers |= self._is_touched(node) and self._hands_on([target.owner, node.value])
        elif isinstance(node, Call) and self._is_touched(node):
            if syntax.last_name(node.callee) == "setattr" and len(given := node.arguments) == 3:
                self._note_store(given[0].value, constant_text(given[1].value))
            self.affects_loggers |= self._hands_on([each.value for each in node.arguments])
            if node in possible_log_calls(self._module, node.span, frozenset()):
                self._count(node.callee)

    def _note_store(self, owner: Node, name: str | None) -> None:
        """A method that is set on a logger is there in every file, unless a test sets it."""
        owners = () if is_test(self._module.path) else self._inference.evaluate(owner)
        if name and any(isinstance(value, _LOGGING) for value in owners):
            self.counted.add(f".{name}(")
        elif name:
            self.overrides.add(name)

    def _count(self, callee: Node) -> None:
        for value in self._inference.evaluate(callee):
            if isinstance(value, MissingMethod):
                self.counted.add(f".{value.name}(")
            elif type(value) in (Value, External):
                is_named = isinstance(callee, Attribute) and names_a_logger(syntax.last_name(callee.owner))
                self.counted.add(f"{callee.text.rpartition('.')[0]}." if is_named else f"{callee.text}(")

    def _hands_on(self, values: Sequence[Node | None]) -> bool:
        """What a test does to a logger has no bearing on other files."""
        return not is_among_tests(self._module.path, self._inference.program.sources.root) and any(
            names_a_logger(syntax.last_name(node))
            or any(isinstance(value, _LOGGING) for value in self._inference.evaluate(node))
            for node in values
            if isinstance(node, Name | Attribute | Call)
        )

    def _describe(self, value: object, place: Node) -> object:
        """Without nodes, which belong to one version."""
        match value:
            case tuple():
                return [self._describe(each, place) for each in value]
            case Value() if is_dataclass(value):
                parts = (getattr(value, each.name) for each in fields(value) if each.compare)
                return type(value), self._describe(tuple(parts), place)
            case syntax.Definition() if value.name != "lambda" and not search.enclosing_function(value):
                return value.module.path, self._text(value.name)
            case syntax.Constant():
                return value.text
            case Node():
                # A joined string, and a dict that is returned, are read along with the code around them.
                is_built = isinstance(value, syntax.DictDisplay) and isinstance(place, FunctionDef)
                is_built |= isinstance(value, syntax.BinaryOperation)
                around = search.enclosing_function(value) if is_built else None
                return self._text((around or value).text)
        return value

    def _text(self, text: str) -> object:
        return text, set(_WORD.findall(text)) & self._altered

    def _is_touched(self, node: Node) -> bool:
        after = bisect_left(self._spans, node.span.start, key=_END)
        return after < len(self._spans) and self._earliest[after] <= node.span.end


def _may_wrap(function: FunctionDef) -> bool:
    """Whether it may pass a message and its values on, or fill one in."""
    if any(parameter.kind is syntax.ParameterKind.VARIADIC for parameter in function.parameters):
        return True
    names = {parameter.name for parameter in function.parameters}
    for node in function.body.walk() if len(names) > 1 else ():
        passed = [each for each in node.arguments if each.value.text in names] if isinstance(node, Call) else []
        if len(passed) > 1 and any(each.stars for each in passed):
            return True
        if isinstance(node, syntax.BinaryOperation) and node.operator == "%" and node.left.text in names:
            return True
    return mentions_logging(function.name) or any(mentions_logging(each.text) for each in function.results)

"""What importing a module does that other code could depend on. What can't be shown to be harmless is an effect.

These statements are harmless, and no others:

- An import, `def`, `class`, `del`, `pass`, a docstring, and an assignment to a name of the module.
- Reading a name, an attribute or an item, and operators, where the result is used.
- `if`, `for`, `while`, `try`, `with` and `match`, where all that is in them is harmless.
- A change to a value that the module itself has made.
- A call, decorator, base class or metaclass that is the project's, if all that it runs is harmless, or that is one of
  the standard library's that only compute, as `standard.py` lists them, where the result is used.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lintfront.fixing.structure import standard
from lintfront.fixing.structure.meanings import Defined, Foreign, Kind, Meanings, Name
from lintfront.fixing.structure.nodes import (
    ARGUMENT,
    BASE,
    DECORATED,
    ITEM,
    METACLASS,
    NEW,
    RESULT,
    SELF,
    UNKNOWN,
    Dotted,
    ImportStep,
    spelled,
)
from lintfront.fixing.structure.outline import Action, Verb
from lintfront.fixing.structure.surroundings import Surroundings

_MOST_CALLS = 300
_CONSTRUCTORS = (("__new__",), (RESULT, "__init__"), (RESULT, "__post_init__"), (RESULT, "__set_name__"))
_CONTAINER_METHODS = {*dir(list), *dir(set), *dir(dict)}
_HOOKS = ("__new__", "__init__", "__post_init__", "__set_name__", "__init_subclass__", "__enter__", "__exit__")


class Effect(NamedTuple):
    path: Path
    line: int
    """Of the module's own statement, even if a function that it calls has the effect."""
    subject: Name | Foreign
    """The project's value that changes, or what is called or changed outside the project."""
    prepares: bool = False
    """Any later import may go differently, as when `sys.path` grows or a library is patched."""


class Load(NamedTuple):
    path: Path
    step: ImportStep


class _Frame(NamedTuple):
    receiver: frozenset[Name] = frozenset()
    arguments: frozenset[Name] = frozenset()

    def names(self, path: Path, values: Iterable[Dotted]) -> frozenset[Name]:
        """With what the caller passed in place of a function's parameters."""
        passed, names = {SELF: self.receiver, ARGUMENT: self.arguments}, set[Name]()
        for value in filter(None, values):
            given = [Name(each.path, each.dotted + value[1:]) for each in passed.get(value[0], ())]
            names.update(given or [Name(path, value)])
        return frozenset(names)


def is_for_its_effect(surroundings: Surroundings, path: Path, step: ImportStep) -> bool:
    """An import from outside the project: one that is known to act, or one that has a comment and is never used."""
    text, top = surroundings.structure(path).source.text, step.module[0]
    if standard.is_standard(step.module) or step.member:
        is_meant = top in standard.ACTING_ON_IMPORT
    else:
        is_unused = text.count(f"{step.name}.") <= len(step.module[1:2])
        is_meant = is_unused and bool(re.search(rf"import {spelled(step.module)} *#(?! *type:)", text))
    return is_meant and not surroundings.modules.find(top, path)


class ImportRun:
    """The imports and effects of one module, in order."""

    def __init__(self, surroundings: Surroundings, path: Path) -> None:
        self._surroundings, self._meanings, self._path = surroundings, Meanings(surroundings), path
        self._followed: set[tuple[Name, _Frame]] = set()
        self.entered: set[Path] = set()
        """The files whose functions it calls."""
        self.events: list[Load | Effect] = []
        for action in surroundings.structure(path).outline.bodies[()]:
            self._followed.clear()
            self._line = action.line if isinstance(action, Action) else 0
            self.events += dict.fromkeys(self._perform(path, action, _Frame()))

    def _perform(self, path: Path, action: Action | ImportStep, frame: _Frame) -> Iterator[Load | Effect]:
        if isinstance(action, ImportStep):
            yield Load(path, action)
            if is_for_its_effect(self._surroundings, path, action):
                yield Effect(self._path, 0, Foreign(action.module), prepares=not standard.is_standard(action.module))
            return
        if action.verb in (Verb.BIND, Verb.READ):
            return
        if action.verb is Verb.RAISE:
            yield Effect(self._path, self._line, Foreign(("raise",)))
        for target in sorted(frame.names(path, [action.target])):
            if action.verb is Verb.CHANGE:
                yield from self._change(target, action.receiver)
            elif action.verb is Verb.SUBCLASS:
                yield from self._subclass(target)
            else:
                inner = _Frame(frame.names(path, [action.receiver]), frame.names(path, action.arguments))
                yield from self._call(target, inner, action.verb)

    def _call(self, target: Name, frame: _Frame, verb: Verb) -> Iterator[Load | Effect]:
        if (target, frame) in self._followed:
            return
        self._followed.add((target, frame))
        for called in self._meanings.of(target) if len(self._followed) < _MOST_CALLS else [Foreign((UNKNOWN,))]:
            match called:
                case Foreign():
                    yield from self._call_outside(called, frame, verb)
                case Defined(Kind.FUNCTION, path, name):
                    self.entered.add(path)
                    outline = self._surroundings.structure(path).full_outline
                    for action in outline.bodies[name]:
                        yield from self._perform(path, action, frame)
                    if (*name, DECORATED) in outline.values:  # What a decorator has put in its place runs too.
                        for wrapper in self._meanings.of(Name(path, (*name, DECORATED))):
                            if isinstance(wrapper, Defined):
                                yield from self._call(Name(wrapper.path, wrapper.dotted), frame, verb)
                case Defined(Kind.INSTANCE, path, name):
                    inner = _Frame(frozenset({target}), frame.arguments)
                    yield from self._call(Name(path, (*name, "__call__")), inner, verb)
                case Defined(Kind.CLASS, path, name):
                    for method in _CONSTRUCTORS:
                        inner = _Frame(frozenset({Name(path, name + method[:-1])}), frame.arguments)
                        yield from self._call(Name(path, name + method), inner, Verb.CALL)

    def _call_outside(self, function: Foreign, frame: _Frame, verb: Verb) -> Iterator[Effect]:
        dotted = function.dotted
        is_hook, is_followed = dotted[-1] in _HOOKS or METACLASS in dotted, dotted[0].isidentifier()
        is_method = len(dotted) > 2 or not is_followed
        if (is_hook and standard.is_standard(dotted)) or (
            is_method and verb is Verb.CALL and standard.only_reads(dotted[-1])
        ):
            return
        changes = (effect for receiver in sorted(frame.receiver) if not is_hook for effect in self._change(receiver))
        is_builtin = dotted[0] == NEW and (ITEM not in dotted or dotted[-1] in _CONTAINER_METHODS)
        if is_builtin or standard.only_computes(dotted, is_statement=verb is Verb.RUN):
            yield from changes if standard.may_change_its_object(dotted) else ()
            return
        yield from (effect for effect in changes if isinstance(effect.subject, Name))
        # A library's decorator, base class or result may register something there, but sets up no process.
        is_set_up = (verb is Verb.RUN and not is_hook) or standard.is_standard(dotted) or not is_followed
        yield Effect(self._path, self._line, function, is_set_up and standard.concerns_imports(dotted))

    def _change(self, target: Name, attribute: Dotted = ()) -> Iterator[Effect]:
        for changed in list(self._meanings.along(target)) or [Foreign((UNKNOWN,))]:
            if isinstance(changed, Foreign):
                # The module may have made a list, but not what is in it.
                is_made = changed.dotted[0] == NEW and not (attribute and ITEM in changed.dotted)
                if not is_made and not standard.is_unshared(changed.dotted):
                    yield Effect(self._path, self._line, changed, standard.concerns_imports(changed.dotted))
            elif changed.kind is not Kind.INSTANCE and changed.path != self._path:
                name = changed.dotted[:1] or tuple(filter(str.isidentifier, attribute))
                yield Effect(self._path, self._line, Name(changed.path, name))

    def _subclass(self, bases: Name) -> Iterator[Effect]:
        """A class lists its subclasses, which matters where the project asks for that list."""
        listers = self._surroundings.definitions_using("__subclasses__").values()
        if listers and (bases, _Frame()) not in self._followed:
            self._followed.add((bases, _Frame()))
            for base in self._meanings.of(bases):
                if isinstance(base, Defined) and base.kind is Kind.CLASS:
                    if base.path != self._path and any(base.dotted[-1] in words for words in listers):
                        yield Effect(self._path, self._line, Name(base.path, base.dotted))
                    yield from self._subclass(Name(base.path, (*base.dotted, BASE)))

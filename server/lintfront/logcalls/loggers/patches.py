"""What a project does to its logging library as a whole: `setLoggerClass`, patched-in methods, its own records."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from lintfront.grouping import grouped
from lintfront.logcalls.dialects import LOGURU, METHOD_NAMES, STDLIB, STRUCTLOG, varied
from lintfront.logcalls.loggers import records
from lintfront.logcalls.loggers.members import Members
from lintfront.logcalls.loggers.names import is_test
from lintfront.logcalls.loggers.subclasses import LoggerClass, installed_classes, loggers_made_by
from lintfront.logcalls.loggers.values import NOT_LOGGING, Logger, LoggerType, Method, MissingMethod, may_log, unchecked
from lintfront.semantics.inferring.inference import ANYTHING, Inference, Readings, Value, merge
from lintfront.semantics.inferring.possible_values import possible_values
from lintfront.semantics.inferring.questions import Mentions, Question
from lintfront.semantics.inferring.values import Builtin, Class, External, Instance
from lintfront.semantics.source import search
from lintfront.semantics.source.parsing import Module
from lintfront.semantics.source.strings import constant_text
from lintfront.semantics.source.syntax import Attribute, Node, last_name

_SETS_ATTRIBUTE = r"\w*(?:\.__class__|\([^()\n]*\)|\))?\.(?!propagate|level|disabled|handlers)\w+ *=(?!=)"
_ASSIGNMENT = re.compile(rf"(?:og|OG){_SETS_ATTRIBUTE}")
_PICKS = (
    re.compile(rf"og(?:gerClass\b|RecordFactory\(|{_SETS_ATTRIBUTE})"),
    re.compile(rf"LOG{_SETS_ATTRIBUTE}"),
    re.compile(r"setattr\(\s*[\w.(]*(?:og|OG)"),
    re.compile(r"evel(?:(?<=addLevel)Name|(?<=\.level))\("),
    re.compile("wrapper_class"),
    re.compile("render_to_log_"),
    re.compile("PositionalArgumentsFormatter"),
    re.compile(r"\.msg\)?\.format\(\*"),
)


def may_patch(code: str) -> bool:
    return any(pattern.search(code) for pattern in _PICKS)


def library_logger(reading: Value) -> Logger | None:
    """The logger whose method it is, or would be, if that is of a library which can be patched."""
    if isinstance(reading, Method):
        return Logger(reading.dialect, reading.evidence) if reading.dialect.family else None
    return reading.logger if isinstance(reading, MissingMethod) else None


class _Kind(Enum):
    METHOD = auto()
    ADDS = auto()
    """The method is there, or any may be. This is all that is known where its code can't be followed."""
    LEVEL = auto()
    """One of this name is registered, or one of any name may be."""
    LOGGER_CLASS = auto()
    """Given to any manager: a copy of the standard one shares its loggers with it. Or `getLogger` is replaced."""
    REFORMATS = auto()
    """Messages get their arguments in some other way, or not at all."""
    LEAVES_ARGUMENTS = auto()
    """Unlike its default logger, structlog's generic ones leave positional arguments to a processor."""
    PROCESSES_ARGUMENTS = auto()
    KEYWORDS_AS_EXTRA = auto()


_STRUCTLOG_PROCESSORS = {
    "PositionalArgumentsFormatter": _Kind.PROCESSES_ARGUMENTS,
    "render_to_log_kwargs": _Kind.KEYWORDS_AS_EXTRA,
    "render_to_log_args_and_kwargs": _Kind.KEYWORDS_AS_EXTRA,
}


class _Patch(NamedTuple):
    kind: _Kind
    family: str = STDLIB.family
    method: str = ""


class Patches:
    """Those that hold in one file. A test's patches are taken to end with it, so they count only in its own file."""

    def __init__(self, inference: Inference, seen_from: Path, method: str = "") -> None:
        """The search goes by the logger's name, or else by that of a `method`, which a logger of any name may get."""
        self._inference, self._members = inference, Members(inference)
        self._seen_from, self._method = seen_from, method
        self._by_file = dict(_PatchesOutsideTests(method).survey(inference))
        if is_test(seen_from) and (own := inference.program.load(seen_from)):
            self._by_file[seen_from] = frozenset(_patches_in(own, method, inference))

    def applied(self, reading: Value) -> Readings:
        """A patch may not have run yet, so the method as the library has it stays one of the readings."""
        if not (isinstance(reading, Method | MissingMethod) and (logger := library_logger(reading))):
            return (reading,)
        family = logger.dialect.family
        is_processed = self._has(_Kind.PROCESSES_ARGUMENTS, family)
        kinds = [_Kind.REFORMATS] if is_processed else [_Kind.REFORMATS, _Kind.LEAVES_ARGUMENTS]
        if obstacles := merge(self._values(_Patch(kind, family)) for kind in kinds):
            return obstacles
        custom = [self._replaced(logger, reading.name)]
        if family == STDLIB.family and not logger.dialect.is_adapter:
            custom += [self._from_stand_in(reading, stand_in) for stand_in in self._values(_Patch(_Kind.LOGGER_CLASS))]
        if isinstance(reading, Method):
            return merge([[self._as_set_up(reading)], *custom])
        present = tuple(value for value in merge(custom) if not isinstance(value, MissingMethod))
        return present or self._additions(family, reading.name) or (reading,)

    def may_add_level(self, family: str, name: str) -> bool:
        return self._has(_Kind.LEVEL, family, name) or self._has(_Kind.LEVEL, family)

    def _as_set_up(self, method: Method) -> Method:
        dialect = method.dialect
        if dialect.family == STRUCTLOG.family and not self._has(_Kind.KEYWORDS_AS_EXTRA, dialect.family):
            dialect = varied(dialect, keywords_are_extra=False, reserved_extras=frozenset())
        if dialect.drops_extra and self._may_merge_extra(method):
            dialect = varied(dialect, drops_extra=False)
        return replace(method, dialect=dialect)

    def _may_merge_extra(self, method: Method) -> bool:
        """Whether an adapter that is seen to drop `extra` may keep it after all. Unless its method is exact, the call
        that made it wasn't seen."""
        is_patched = any(self._has(_Kind.METHOD, STDLIB.family, name) for name in ("process", "merge_extra"))
        return is_patched or (not method.is_exact and bool(Mentions("merge_extra").survey(self._inference)))

    def _replaced(self, logger: Logger, name: str) -> Readings:
        family = logger.dialect.family
        methods = merge(self._members.as_method(v, logger) for v in self._values(_Patch(_Kind.METHOD, family, name)))
        return merge((each,) if may_log(each) else self._values(_Patch(_Kind.ADDS, family, name)) for each in methods)

    def _from_stand_in(self, reading: Method | MissingMethod, stand_in: Value) -> Readings:
        """What a class given to `setLoggerClass`, or the logger of a replaced `getLogger`, makes of the method."""
        is_wrapper = isinstance(reading, Method) and not reading.has_library_signature
        name = "info" if is_wrapper else reading.name
        found = merge(map(self._members.as_method, stand_in.attribute(name, self._inference)))
        if is_wrapper:
            # It has a signature of its own, so the class matters only if it takes messages in another way.
            found = tuple(v for v in found if not (isinstance(v, Method) and v.dialect.family == STDLIB.family))
        if not isinstance(stand_in, Instance):
            return found
        unknown = unchecked(f"{stand_in.definition.name} has its own `{name}`", stand_in.definition)
        return tuple(unknown if value == NOT_LOGGING and name in METHOD_NAMES else value for value in found)

    def _additions(self, family: str, method: str) -> Readings:
        """What may give the loggers this method, without showing what it does."""
        added = merge(self._values(_Patch(_Kind.ADDS, family, name)) for name in (method, ""))
        if added or not method:
            return added
        return Patches(self._inference, self._seen_from, method)._values(_Patch(_Kind.ADDS, family, method))

    def _has(self, kind: _Kind, family: str, method: str = "") -> bool:
        return any(_Patch(kind, family, method) in patches for patches in self._by_file.values())

    def _values(self, patch: _Patch) -> Readings:
        """A summary holds no values, so the few files that have the patch are read again."""
        modules = (self._inference.program.load(path) for path, patches in self._by_file.items() if patch in patches)
        return merge(_patches_in(module, self._method, self._inference).get(patch, ()) for module in modules if module)


@dataclass(frozen=True)
class _PatchesOutsideTests(Question[frozenset[_Patch]]):
    method: str

    def patterns(self) -> tuple[re.Pattern[str], ...]:
        return (re.compile(rf"""{re.escape(self.method)}(?: *=(?!=)|["'],)"""),) if self.method else _PICKS

    def concerns(self, path: Path) -> bool:
        return not is_test(path)

    def summarize(self, module: Module, inference: Inference) -> frozenset[_Patch]:
        return frozenset(_patches_in(module, self.method, inference))


def _patches_in(module: Module, method: str, inference: Inference) -> dict[_Patch, Readings]:
    """Each with what is patched in."""

    def collect() -> dict[_Patch, Readings]:
        found = grouped([*_assignments(module, method, inference), *_settings(module, inference)])
        return {patch: merge(values) for patch, values in found.items()}

    return inference.remember_any((_patches_in, module, method), collect, module, otherwise={})


def _assignments(module: Module, method: str, inference: Inference) -> Iterator[tuple[_Patch, Readings]]:
    pattern = re.compile(rf"\.{re.escape(method)} *=(?!=)") if method else _ASSIGNMENT
    for assignment in search.assignments_matching(module, pattern):
        if isinstance(target := assignment.target, Attribute) and assignment.value:
            yield from _assignment(target.owner, target.member.text, assignment.value, inference)
    for owner, name, value in search.setattr_calls(module):
        for text in (constant_text(v.literal) if isinstance(v, Builtin) else None for v in inference.evaluate(name)):
            yield from _assignment(owner, text, value, inference)


def _assignment(owner: Node, name: str | None, value: Node, inference: Inference) -> Iterator[tuple[_Patch, Readings]]:
    owners = inference.evaluate(owner)
    # A function may be given the logger whose methods it wraps.
    for patched in possible_values(owner, inference) if ANYTHING in owners and name in STDLIB.methods else owners:
        match patched:
            case External("logging.LogRecord") if name in ("getMessage", None):
                yield _Patch(_Kind.REFORMATS), (unchecked("`LogRecord.getMessage` is replaced", owner),)
            case External("logging") if name == "getLogger":
                if made := loggers_made_by(value, inference):
                    yield _Patch(_Kind.LOGGER_CLASS), made
            case External("logging"):
                yield _addition(STDLIB.family, name, owner)
            case LoggerType(dialect) | Logger(dialect) if name == "_log":
                yield _Patch(_Kind.REFORMATS, dialect.family), (unchecked("`_log` is replaced", owner),)
            case LoggerType(dialect) | Logger(dialect):
                values = inference.evaluate(value) if name else ()
                methods = values if isinstance(patched, Logger) else merge(each.bound(inference) for each in values)
                yield _Patch(_Kind.METHOD, dialect.family, name or ""), methods
                yield _addition(dialect.family, name, owner)


def _addition(family: str, name: str | None, place: Node) -> tuple[_Patch, Readings]:
    reason = f"`{name}` is added or replaced on the loggers" if name else "any method may be added to the loggers"
    return _Patch(_Kind.ADDS, family, name or ""), (unchecked(reason, place),)


def _settings(module: Module, inference: Inference) -> Iterator[tuple[_Patch, Readings]]:
    """What is set up through the libraries' own functions."""
    for given in installed_classes(module):
        for value in inference.evaluate(given):
            if isinstance(value, Class):
                yield _Patch(_Kind.LOGGER_CLASS), (Instance(value.definition),)
            elif not isinstance(value, LoggerClass):
                yield _addition(STDLIB.family, None, given)
    for family, function, position in ((STDLIB.family, "addLevelName", 1), (LOGURU.family, "level", 0)):
        # With only a name, the call looks a level up.
        for call in (call for call in search.calls_to(module, function) if len(call.arguments) > 1):
            level = constant_text(given := call.arguments[position].value) or ""
            yield _Patch(_Kind.LEVEL, family, level), ()
            if level and family == STDLIB.family and level.lower() not in STDLIB.methods:
                yield _addition(family, level.lower(), given)
    for factory in (each.value for call in search.calls_to(module, "setLogRecordFactory") for each in call.arguments):
        if place := records.reformatting(factory, inference):
            yield _Patch(_Kind.REFORMATS), (unchecked("the record factory changes how messages are filled", place),)
    if filling := records.brace_filling(module, inference):
        yield _Patch(_Kind.REFORMATS), (unchecked("records are filled with `str.format`", filling),)
    for wrapper in search.values_named(module, "wrapper_class"):
        if last_name(wrapper) == "BoundLogger":
            reason = "no `PositionalArgumentsFormatter` fills in the values for this `wrapper_class`"
            yield _Patch(_Kind.LEAVES_ARGUMENTS, STRUCTLOG.family), (unchecked(reason, wrapper),)
    # A dict config names its processors in strings.
    for processor, kind in _STRUCTLOG_PROCESSORS.items():
        if any(module.nodes_around(at, at + 1)[-1].type != "comment" for at in module.word_offsets(processor)):
            yield _Patch(kind, STRUCTLOG.family), ()

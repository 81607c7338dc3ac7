"""What a project does to its logging library as a whole: `setLoggerClass`, patched-in methods, its own records."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from lintfront.logcalls.dialects import STDLIB, STRUCTLOG
from lintfront.logcalls.loggers import records
from lintfront.logcalls.loggers.subclasses import LoggerClass
from lintfront.logcalls.loggers.values import Logger, LoggerType
from lintfront.semantics import search
from lintfront.semantics.inference import Inference
from lintfront.semantics.parsing import Module
from lintfront.semantics.questions import Mentions, Question
from lintfront.semantics.strings import constant_text
from lintfront.semantics.syntax import Attribute, ClassDef, Node, last_name
from lintfront.semantics.values import UNKNOWN, Class, External, Readings, merge

_SETS_ATTRIBUTE = r"\w*(?:\.__class__|\([^()\n]*\)|\))?\.(?!propagate|level|disabled|handlers)\w+ *=(?!=)"
_ASSIGNMENT = re.compile(rf"(?:og|OG){_SETS_ATTRIBUTE}")
_PICKS = (
    re.compile(rf"og(?:gerClass\(|RecordFactory\(|ging\.addLevelName\(|{_SETS_ATTRIBUTE})"),
    re.compile(rf"LOG{_SETS_ATTRIBUTE}"),
    re.compile(r"setattr\(\s*[\w.(]*(?:og|OG)"),
    re.compile("wrapper_class"),
    re.compile("render_to_log_"),
    re.compile("PositionalArgumentsFormatter"),
    re.compile(r"\.msg\)?\.format\(\*"),
)
_TEST_FILE = re.compile(r"test_.*|.*_tests?\.py|tests?\.py")


class _Kind(Enum):
    METHOD = auto()
    UNNAMED_METHODS = auto()
    LOGGER_CLASS = auto()
    REFORMATS = auto()
    """Messages get their arguments in some other way, or not at all."""
    FILLS_BRACES = auto()
    """A filter or a formatter applies `str.format` to records."""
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

    def __init__(self, inference: Inference, seen_from: Path) -> None:
        self._inference = inference
        self._by_file = dict(inference.survey(_PatchesOutsideTests()))
        if _TEST_FILE.fullmatch(seen_from.name) and (own := inference.program.load(seen_from)):
            self._by_file[seen_from] = frozenset(_patches_in(own, inference))

    def reformats(self, family: str) -> bool:
        is_unfilled = self._has(_Kind.LEAVES_ARGUMENTS, family) and not self._has(_Kind.PROCESSES_ARGUMENTS, family)
        return is_unfilled or self._has(_Kind.REFORMATS, family)

    def also_fills_braces(self) -> bool:
        return self._has(_Kind.FILLS_BRACES, STDLIB.family)

    def passes_keywords_as_extra(self) -> bool:
        return self._has(_Kind.KEYWORDS_AS_EXTRA, STRUCTLOG.family)

    def may_merge_extra(self, *, is_exact: bool) -> bool:
        """Whether an adapter that is seen to drop `extra` may keep it after all. Unless it `is_exact`, the call that
        made it wasn't seen."""
        is_patched = any(self._has(_Kind.METHOD, STDLIB.family, name) for name in ("process", "merge_extra"))
        return is_patched or (not is_exact and bool(self._inference.survey(Mentions("merge_extra"))))

    def may_add(self, family: str, method: str) -> bool:
        return self._has(_Kind.UNNAMED_METHODS, family) or self._has(_Kind.METHOD, family, method)

    def method(self, family: str, name: str) -> Readings:
        return self._values(_Patch(_Kind.METHOD, family, name))

    def logger_classes(self) -> list[ClassDef]:
        return [value.definition for value in self._values(_Patch(_Kind.LOGGER_CLASS)) if isinstance(value, Class)]

    def _has(self, kind: _Kind, family: str, method: str = "") -> bool:
        return any(_Patch(kind, family, method) in patches for patches in self._by_file.values())

    def _values(self, patch: _Patch) -> Readings:
        """A summary holds no values, so the few files that have the patch are read again."""
        modules = (self._inference.program.load(path) for path, patches in self._by_file.items() if patch in patches)
        return merge(_patches_in(module, self._inference).get(patch, ()) for module in modules if module)


@dataclass(frozen=True)
class _PatchesOutsideTests(Question[frozenset[_Patch]]):
    def patterns(self) -> tuple[re.Pattern[str], ...]:
        return _PICKS

    def concerns(self, path: Path) -> bool:
        return not _TEST_FILE.fullmatch(path.name)

    def summarize(self, module: Module, inference: Inference) -> frozenset[_Patch]:
        return frozenset(_patches_in(module, inference))


def _patches_in(module: Module, inference: Inference) -> dict[_Patch, Readings]:
    """Each with what is patched in."""

    def collect() -> dict[_Patch, Readings]:
        patches: dict[_Patch, Readings] = {}
        for patch, values in (*_assignments(module, inference), *_settings(module, inference)):
            patches[patch] = merge([patches.get(patch, ()), values])
        return patches

    return inference.remember_any((_patches_in, module), collect, module, otherwise={})


def _assignments(module: Module, inference: Inference) -> Iterator[tuple[_Patch, Readings]]:
    for assignment in search.assignments_matching(module, _ASSIGNMENT):
        if isinstance(target := assignment.target, Attribute) and assignment.value:
            yield from _assignment(target.owner, target.member.text, assignment.value, inference)
    for call in search.calls_to(module, "setattr"):
        if len(call.arguments) == 3:
            owner, name, value = (argument.value for argument in call.arguments)
            yield from _assignment(owner, constant_text(name), value, inference)


def _assignment(owner: Node, name: str | None, value: Node, inference: Inference) -> Iterator[tuple[_Patch, Readings]]:
    for patched in inference.evaluate(owner):
        match patched:
            case External("logging.LogRecord") if name in ("getMessage", None):
                yield _Patch(_Kind.REFORMATS), ()
            case External("logging"):
                yield _method_patch(STDLIB.family, name), UNKNOWN
            case LoggerClass(dialect) | LoggerType(Logger(dialect)):
                yield _method_patch(dialect.family, name), merge(v.bound(inference) for v in inference.evaluate(value))
            case Logger(dialect):
                yield _method_patch(dialect.family, name), inference.evaluate(value)


def _method_patch(family: str, name: str | None) -> _Patch:
    if name is None:
        return _Patch(_Kind.UNNAMED_METHODS, family)
    return _Patch(_Kind.REFORMATS, family) if name == "_log" else _Patch(_Kind.METHOD, family, name)


def _settings(module: Module, inference: Inference) -> Iterator[tuple[_Patch, Readings]]:
    """What is set up through the libraries' own functions."""
    for value in merge(map(inference.evaluate, _arguments_of(module, "setLoggerClass"))):
        if not isinstance(value, LoggerClass):
            yield _Patch(_Kind.LOGGER_CLASS if isinstance(value, Class) else _Kind.UNNAMED_METHODS), (value,)
    for level in filter(None, map(constant_text, _arguments_of(module, "addLevelName"))):
        if level.lower() not in STDLIB.methods:
            yield _Patch(_Kind.METHOD, method=level.lower()), ()
    if any(records.may_reformat(factory, inference) for factory in _arguments_of(module, "setLogRecordFactory")):
        yield _Patch(_Kind.REFORMATS), ()
    if records.fills_braces(module, inference):
        yield _Patch(_Kind.FILLS_BRACES), ()
    if any(last_name(value) == "BoundLogger" for value in search.values_named(module, "wrapper_class")):
        yield _Patch(_Kind.LEAVES_ARGUMENTS, STRUCTLOG.family), ()
    # A dict config names its processors in strings.
    for processor, kind in _STRUCTLOG_PROCESSORS.items():
        if any(search.is_code(module, offset) for offset in module.word_offsets(processor)):
            yield _Patch(kind, STRUCTLOG.family), ()


def _arguments_of(module: Module, function: str) -> list[Node]:
    return [argument.value for call in search.calls_to(module, function) for argument in call.arguments]

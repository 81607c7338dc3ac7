"""What a project does to its logging library as a whole: `setLoggerClass`, patched-in methods, its own records."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from lintfront.logcalls.dialects import STDLIB, STRUCTLOG
from lintfront.logcalls.loggers.subclasses import LoggerClass
from lintfront.logcalls.loggers.values import Logger, LoggerType
from lintfront.semantics import search
from lintfront.semantics.inference import Inference
from lintfront.semantics.parsing import Module
from lintfront.semantics.strings import constant_text
from lintfront.semantics.syntax import Attribute, Call, ClassDef, Node
from lintfront.semantics.values import UNKNOWN, Class, External, Readings, merge

_SETS_ATTRIBUTE = r"\w*(?:\.__class__|\([^()\n]*\)|\))?\.(?!propagate|level|disabled|handlers)\w+ *=(?!=)"
_ASSIGNMENT = re.compile(rf"(?:og|OG){_SETS_ATTRIBUTE}")
_FORMATS_RECORD = re.compile(r"\.msg\)?\.format\(\*")
# Separate patterns that each start with plain letters search a whole project many times faster than one alternation.
_PATCHING = (
    re.compile(rf"og(?:gerClass\(|RecordFactory\(|ging\.addLevelName\(|{_SETS_ATTRIBUTE})"),
    re.compile(rf"LOG{_SETS_ATTRIBUTE}"),
    re.compile(r"setattr\(\s*[\w.(]*(?:og|OG)"),
    re.compile("wrapper_class"),
    _FORMATS_RECORD,
)
_TEST_FILE = re.compile(r"test_.*|.*_tests?\.py|tests?\.py")


@dataclass
class Patches:
    logger_classes: list[ClassDef] = field(default_factory=list)
    methods: dict[tuple[str, str], Readings] = field(default_factory=dict)
    """By family of dialects and name."""
    open_families: set[str] = field(default_factory=set)
    """Those that get methods whose names can't be read."""
    reformatted_families: set[str] = field(default_factory=set)
    """Those whose messages get their arguments in some other way, or not at all."""
    also_fills_braces: bool = False
    """Whether a filter or a formatter applies `str.format` to stdlib records."""


def project_patches(inference: Inference, seen_from: Module) -> Patches:
    """A test's patches are taken to end with it, so they count only in its own file."""
    own = seen_from.path if _TEST_FILE.fullmatch(seen_from.path.name) else None

    def collect() -> Patches:
        patches = Patches()
        for module in inference.program.modules_matching(*_PATCHING):
            if module.path == own or not _TEST_FILE.fullmatch(module.path.name):
                _Collector(inference, patches).read(module)
        return patches

    return inference.program.memo.get((project_patches, own), collect, otherwise=Patches())


class _Collector:
    def __init__(self, inference: Inference, patches: Patches) -> None:
        self._evaluate = inference.evaluate
        self._inference = inference
        self._patches = patches

    def read(self, module: Module) -> None:
        for assignment in search.assignments_matching(module, _ASSIGNMENT):
            if isinstance(target := assignment.target, Attribute) and assignment.value:
                self._patch(target.owner, target.member.text, assignment.value)
        for call in search.calls_to(module, "setattr"):
            if len(call.arguments) == 3:
                owner, name, value = (argument.value for argument in call.arguments)
                self._patch(owner, constant_text(name), value)
        for call in search.calls_to(module, "setLoggerClass"):
            self._set_logger_class(call)
        for call in search.calls_to(module, "addLevelName"):
            for level in filter(None, (constant_text(argument.value) for argument in call.arguments)):
                if level.lower() not in STDLIB.methods:
                    self._patches.methods.setdefault((STDLIB.family, level.lower()), ())
        if any(search.calls_to(module, "setLogRecordFactory")):
            self._reformat(STDLIB.family, re.search(r"getMessage\b(?!\(\))|\.args *=[^=]", module.text))
        # Unlike the default logger, structlog's generic ones leave positional arguments to a processor.
        if re.search(r"wrapper_class *= *[\w.]*\bBoundLogger\b", module.text):
            formatters = self._inference.program.files_matching(re.compile("PositionalArgumentsFormatter"))
            self._reformat(STRUCTLOG.family, not formatters)
        self._patches.also_fills_braces |= bool(_FORMATS_RECORD.search(module.text))

    def _reformat(self, family: str, condition: object) -> None:
        if condition:
            self._patches.reformatted_families.add(family)

    def _patch(self, owner: Node, name: str | None, value: Node) -> None:
        for patched in self._evaluate(owner):
            match patched:
                case External("logging.LogRecord"):
                    self._reformat(STDLIB.family, name in ("getMessage", None))
                case External("logging"):
                    self._add(STDLIB.family, name, UNKNOWN)
                case LoggerClass(dialect) | LoggerType(Logger(dialect)):
                    self._add(dialect.family, name, merge(v.bound(self._inference) for v in self._evaluate(value)))
                case Logger(dialect):
                    self._add(dialect.family, name, self._evaluate(value))

    def _add(self, family: str, name: str | None, readings: Readings) -> None:
        if name is None:
            self._patches.open_families.add(family)
        elif name == "_log":
            self._patches.reformatted_families.add(family)
        else:
            self._patches.methods[family, name] = merge([self._patches.methods.get((family, name), ()), readings])

    def _set_logger_class(self, call: Call) -> None:
        for value in merge(self._evaluate(argument.value) for argument in call.arguments):
            if isinstance(value, Class):
                self._patches.logger_classes.append(value.definition)
            elif not isinstance(value, LoggerClass):
                self._patches.open_families.add(STDLIB.family)

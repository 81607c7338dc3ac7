"""The loggers of well-known packages, for when a package is modelled or isn't installed."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping

from lintfront.logcalls.dialects import DIALECTS, STDLIB
from lintfront.logcalls.loggers.packages import CLASSES, FACTORIES, FUNCTIONS, LOGGERS, VLLM
from lintfront.logcalls.loggers.subclasses import GetLogger, LoggerClass
from lintfront.logcalls.loggers.values import NOT_LOGGING, Evidence, Logger, LoggerFactory, MissingMethod
from lintfront.semantics.inferring.inference import Inference, Readings, Value
from lintfront.semantics.source.syntax import Call

_MODELLED_PACKAGES = frozenset({"loguru", "structlog", "twisted.logger", "twisted.python.log", "txaio"})

_KNOWN: dict[str, Value] = {
    **{name: Logger(d, Evidence(f"{name} is well known")) for d, names in LOGGERS.items() for name in names.split()},
    **{name: LoggerFactory(d, name) for d, names in FACTORIES.items() for name in names.split()},
    **{name: LoggerClass(d, name) for d, names in CLASSES.items() for name in names.split()},
    **{
        f"{module}.{name}": Logger(dialect, Evidence(f"a function of the {module} module")).method(name)
        for dialect, module in FUNCTIONS.items()
        for name in dialect.methods
    },
    **{name: GetLogger(STDLIB, name) for name in ("logging.getLogger", "logging.Manager().getLogger")},
}
_ROOT = Logger(STDLIB, Evidence("a function of the logging module"))
_LOGGING_NAMES = frozenset({*dir(logging), "config", "handlers", "getHandlerByName", "getHandlerNames"})

AUTOMATIC = "auto"
"""In place of a dialect: it is a logger, of whatever kind the code shows."""


class KnownLibraries:
    def __init__(self, stated: Mapping[str, str]) -> None:
        self.automatic = {name for name, dialect in stated.items() if dialect == AUTOMATIC}
        self.dialects = {name: dialect for name, dialect in stated.items() if dialect != AUTOMATIC}
        self._stated = {name: _stated(name, dialect) for name, dialect in self.dialects.items()}
        self.overridden_names: Collection[str] = {name.rpartition(".")[2] for name in self._stated}

    def value_of(self, dotted: str) -> Value | None:
        if known := self._stated.get(dotted) or _KNOWN.get(dotted):
            return known
        module, _, name = dotted.rpartition(".")
        is_missing = name not in _LOGGING_NAMES or name.lower() in STDLIB.methods
        if module == "logging" and name.isidentifier() and is_missing:
            return MissingMethod(name, "the logging module", (*STDLIB.methods, *sorted(_LOGGING_NAMES)), True, _ROOT)
        # Plugins import `logger` from all over vLLM, and each module makes it with `init_logger`.
        is_vllm = name == "logger" and module.startswith("vllm.") and "(" not in module
        return Logger(VLLM, Evidence(f"{dotted} is well known")) if is_vllm else None

    def is_exported(self, module: str, name: str) -> bool:
        return module != "logging" or name in logging.__all__

    def is_modelled(self, package: str) -> bool:
        return package in _MODELLED_PACKAGES

    def override(self, module: str, name: str) -> Value | None:
        return self._stated.get(f"{module}.{name}")


class _StatedLogger(Logger):
    """A name in the settings may be a logger, or the function or class that makes one."""

    def called(self, call: Call, inference: Inference) -> Readings:
        return self.declared(inference)

    def declared(self, inference: Inference) -> Readings:
        return (Logger(self.dialect, self.evidence, is_exact=False),)


def _stated(name: str, dialect: str) -> Value:
    evidence = Evidence(f"the `loggers` setting names {name}")
    return _StatedLogger(DIALECTS[dialect], evidence, is_exact=False) if dialect in DIALECTS else NOT_LOGGING

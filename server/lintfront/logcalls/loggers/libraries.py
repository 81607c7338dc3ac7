"""The loggers of well-known packages, for when a package is modelled or isn't installed."""

from __future__ import annotations

import logging
import re
from collections.abc import Collection, Mapping

from lintfront.logcalls import dialects
from lintfront.logcalls.dialects import ADAPTER, DIALECTS, LOGURU, STDLIB, STDLIB_LIKE, STRUCTLOG, TWISTED, Dialect
from lintfront.logcalls.loggers.subclasses import LoggerClass
from lintfront.logcalls.loggers.values import OPAQUE, Evidence, Logger, LoggerFactory, MissingMethod
from lintfront.semantics.inference import Inference
from lintfront.semantics.syntax import Call
from lintfront.semantics.values import Readings, Value

_MODELLED_PACKAGES = frozenset({"loguru", "structlog", "twisted.logger", "txaio"})

_LOGGERS: dict[Dialect, str] = {
    STDLIB: """
        logging.root asyncio.log.logger concurrent.futures._base.LOGGER
        flask.current_app.logger flask.Flask().logger quart.current_app.logger quart.Quart().logger
        sanic.log.logger sanic.log.error_logger sanic.log.access_logger fastapi.logger.logger
        tornado.log.app_log tornado.log.gen_log tornado.log.access_log
        airflow.utils.log.logging_mixin.LoggingMixin().log
        traitlets.config.LoggingConfigurable().log traitlets.config.configurable.LoggingConfigurable().log
        traitlets.config.Application().log traitlets.config.application.Application().log
    """,
    STDLIB_LIKE: "absl.logging scrapy.Spider().logger scrapy.spiders.Spider().logger deepspeed.utils.logger",
    LOGURU: "loguru.logger",
}
_FACTORIES: dict[Dialect, str] = {
    STDLIB: """
        logging.getLogger multiprocessing.get_logger multiprocessing.log_to_stderr colorlog.getLogger
        celery.utils.log.get_logger celery.utils.log.get_task_logger kombu.log.get_logger traitlets.log.get_logger
        diffusers.utils.logging.get_logger datasets.utils.logging.get_logger datasets.logging.get_logger
        huggingface_hub.utils.logging.get_logger
    """,
    STDLIB_LIKE: """
        oslo_log.log.getLogger sphinx.util.logging.getLogger accelerate.logging.get_logger
        prefect.get_run_logger prefect.logging.get_run_logger dagster.get_dagster_logger
    """,
    dialects.VLLM: "vllm.logger.init_logger",
    dialects.TRANSFORMERS: "transformers.utils.logging.get_logger transformers.logging.get_logger",
    STRUCTLOG: "structlog.get_logger structlog.getLogger structlog.wrap_logger structlog.stdlib.get_logger",
    dialects.TXAIO: "txaio.make_logger",
}
_CLASSES: dict[Dialect, str] = {
    STDLIB: "logging.Logger logging.RootLogger logging.getLoggerClass()",
    ADAPTER: "logging.LoggerAdapter",
    LOGURU: "loguru.Logger loguru._logger.Logger",
    STRUCTLOG: """
        structlog.BoundLogger structlog.stdlib.BoundLogger structlog.stdlib.AsyncBoundLogger
        structlog.typing.FilteringBoundLogger structlog.types.FilteringBoundLogger
    """,
    TWISTED: "twisted.logger.Logger",
}
_KNOWN: dict[str, Value] = {
    **{name: Logger(d, Evidence(f"{name} is well known")) for d, names in _LOGGERS.items() for name in names.split()},
    **{name: LoggerFactory(d, name) for d, names in _FACTORIES.items() for name in names.split()},
    **{name: LoggerClass(d, name) for d, names in _CLASSES.items() for name in names.split()},
}
# Plugins import `logger` from all over vLLM, and each module makes it with `init_logger`.
_VLLM_LOGGER = re.compile(r"vllm\.(?:\w+\.)+logger")
_ROOT = Logger(STDLIB, Evidence("a function of the logging module"))
_LOGGING_NAMES = frozenset({*dir(logging), "config", "handlers", "getHandlerByName", "getHandlerNames"})

AUTOMATIC = "auto"
"""In place of a dialect: it is a logger, of whatever kind the code shows."""


class KnownLibraries:
    def __init__(self, stated: Mapping[str, str]) -> None:
        self._automatic = {name for name, dialect in stated.items() if dialect == AUTOMATIC}
        self._stated = {name: _stated(name, dialect) for name, dialect in stated.items() if dialect != AUTOMATIC}
        self.overridden_names: Collection[str] = {name.rpartition(".")[2] for name in self._stated}

    def value_of(self, dotted: str) -> Value | None:
        if known := self._stated.get(dotted) or _KNOWN.get(dotted):
            return known
        module, _, name = dotted.rpartition(".")
        if module == "logging" and name.isidentifier():
            if name in STDLIB.methods:
                return _ROOT.method(name)
            if name not in _LOGGING_NAMES or name.lower() in STDLIB.methods:
                return MissingMethod(
                    name, "the logging module", (*STDLIB.methods, *sorted(_LOGGING_NAMES)), True, _ROOT
                )
        return Logger(dialects.VLLM, Evidence(f"{dotted} is well known")) if _VLLM_LOGGER.fullmatch(dotted) else None

    def is_exported(self, module: str, name: str) -> bool:
        return module != "logging" or name in logging.__all__

    def is_modelled(self, package: str) -> bool:
        return package in _MODELLED_PACKAGES

    def override(self, module: str, name: str) -> Value | None:
        return self._stated.get(f"{module}.{name}")

    def is_stated_logger(self, dotted: str) -> bool:
        return dotted in self._automatic


class _StatedLogger(Logger):
    """A name in the settings may be a logger, or the function or class that makes one."""

    def called(self, call: Call, inference: Inference) -> Readings:
        return (Logger(self.dialect, self.evidence, is_exact=False),)

    def declared(self, inference: Inference) -> Readings:
        return (Logger(self.dialect, self.evidence, is_exact=False),)


def _stated(name: str, dialect: str) -> Value:
    evidence = Evidence(f"the `loggers` setting names {name}")
    return _StatedLogger(DIALECTS[dialect], evidence, is_exact=False) if dialect in DIALECTS else OPAQUE

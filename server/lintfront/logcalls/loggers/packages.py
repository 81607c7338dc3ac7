"""The loggers that well-known packages make, as their source defines them."""

from __future__ import annotations

from dataclasses import replace

from lintfront.logcalls import dialects
from lintfront.logcalls.dialects import ADAPTER, ANY_ADAPTER, MERGING_ADAPTER, STDLIB, STDLIB_LIKE, Dialect, Signature

_CALL = STDLIB.methods["info"]
_CACHED_CALL = replace(_CALL, is_cached=True)


def _extended(dialect: Dialect, *keywords: str, **methods: Signature) -> Dialect:
    """With these methods too, and these keywords in all of them."""
    return replace(
        dialect, methods={name: call.accepting(*keywords) for name, call in {**dialect.methods, **methods}.items()}
    )


def _open(dialect: Dialect) -> Dialect:
    """For a class that differs between the package's versions."""
    return replace(dialect, attributes=None)


_VLLM_ONCE = Signature(message="msg", keywords=frozenset({"scope"}), is_cached=True)
VLLM = _extended(STDLIB, **{f"{level}_once": _VLLM_ONCE for level in ("debug", "info", "warning", "error")})
_TRANSFORMERS = _extended(STDLIB, info_once=_CACHED_CALL, warning_once=_CACHED_CALL, warning_advice=_CALL)
_DIFFUSERS = _extended(STDLIB, warning_advice=_CALL)
_DEEPSPEED = _open(_extended(STDLIB, warning_once=_CACHED_CALL))
_ACCELERATE = _extended(ADAPTER, "main_process_only", "in_order", warning_once=_CACHED_CALL)
_PREFECT = replace(_open(MERGING_ADAPTER), derivers=STDLIB.derivers)
_SPHINX = _extended(
    MERGING_ADAPTER,
    *("type", "subtype", "location", "nonl", "color", "once"),
    verbose=_CALL,
    log=replace(STDLIB.methods["log"], has_integer_level=False),
)
_OSLO = replace(
    _open(MERGING_ADAPTER),
    methods={**ANY_ADAPTER.methods, "trace": ANY_ADAPTER.methods["info"]},
    keywords_are_extra=True,
    reserved_extras=STDLIB.reserved_extras - {"exc_info"},
)
# The standard library's logger in Airflow 2, and structlog's in Airflow 3.
_AIRFLOW = replace(
    STDLIB_LIKE,
    name="stdlib or structlog",
    on_failure="formatting fails",
    is_configurable=True,
    derivers=STDLIB.derivers | dialects.STRUCTLOG.derivers,
)
_ABSL = _open(
    _extended(
        STDLIB,
        vlog=STDLIB.methods["log"],
        log_if=replace(STDLIB.methods["log"], trailing=("condition",)),
        **{
            name: replace(STDLIB.methods["log"], trailing=(count,)).accepting("use_call_stack")
            for name, count in {"log_every_n": "n", "log_first_n": "n", "log_every_n_seconds": "n_seconds"}.items()
        },
    )
)
_LOGBOOK = replace(
    dialects.STR_FORMAT,
    name="Logbook",
    methods={
        **dict.fromkeys("trace debug info notice warn warning error critical".split(), Signature()),
        "exception": Signature(needs_message=False),
        "log": Signature(leading=("level",)),
    },
    derivers=frozenset(),
)

LOGGERS: dict[Dialect, str] = {
    STDLIB: """
        logging.root asyncio.log.logger concurrent.futures._base.LOGGER
        flask.current_app.logger flask.Flask().logger quart.current_app.logger quart.Quart().logger
        sanic.log.logger sanic.log.error_logger sanic.log.access_logger sanic.log.server_logger
        sanic.log.websockets_logger fastapi.logger.logger
        tornado.log.app_log tornado.log.gen_log tornado.log.access_log
        traitlets.config.LoggingConfigurable().log traitlets.config.configurable.LoggingConfigurable().log
        traitlets.config.Application().log traitlets.config.application.Application().log
    """,
    ADAPTER: "scrapy.Spider().logger scrapy.spiders.Spider().logger",
    _ABSL: "absl.logging",
    _AIRFLOW: "airflow.utils.log.logging_mixin.LoggingMixin().log",
    _DEEPSPEED: "deepspeed.utils.logger deepspeed.utils.logging.logger",
    dialects.LOGURU: "loguru.logger",
}
FACTORIES: dict[Dialect, str] = {
    STDLIB: """
        multiprocessing.get_logger multiprocessing.log_to_stderr colorlog.getLogger dagster.get_dagster_logger
        celery.utils.log.get_logger celery.utils.log.get_task_logger kombu.log.get_logger traitlets.log.get_logger
        datasets.utils.logging.get_logger datasets.logging.get_logger
        huggingface_hub.utils.logging.get_logger huggingface_hub.logging.get_logger
    """,
    _ACCELERATE: "accelerate.logging.get_logger",
    _DIFFUSERS: "diffusers.utils.logging.get_logger diffusers.logging.get_logger",
    _OSLO: "oslo_log.log.getLogger",
    _PREFECT: "prefect.get_run_logger prefect.logging.get_run_logger",
    _SPHINX: "sphinx.util.logging.getLogger",
    _TRANSFORMERS: "transformers.utils.logging.get_logger transformers.logging.get_logger",
    VLLM: "vllm.logger.init_logger",
    dialects.STRUCTLOG: "structlog.get_logger structlog.getLogger structlog.wrap_logger structlog.stdlib.get_logger",
    dialects.TXAIO: "txaio.make_logger",
}
CLASSES: dict[Dialect, str] = {
    STDLIB: "logging.Logger logging.RootLogger logging.getLoggerClass()",
    ADAPTER: "logging.LoggerAdapter",
    _LOGBOOK: "logbook.Logger",
    dialects.LOGURU: "loguru.Logger loguru._logger.Logger",
    dialects.STRUCTLOG: """
        structlog.BoundLogger structlog.stdlib.BoundLogger structlog.stdlib.AsyncBoundLogger
        structlog.typing.FilteringBoundLogger structlog.types.FilteringBoundLogger
    """,
    dialects.TWISTED: "twisted.logger.Logger",
}
FUNCTIONS: dict[Dialect, str] = {STDLIB: "logging", dialects.TWISTED_LEGACY: "twisted.python.log"}
"""Modules whose functions are the methods of a logger."""
PATCHED_IN = frozenset({*VLLM.methods, *_TRANSFORMERS.methods, *_DIFFUSERS.methods} - STDLIB.methods.keys())
"""Methods that a package sets on the standard library's loggers, where any other code finds them too."""

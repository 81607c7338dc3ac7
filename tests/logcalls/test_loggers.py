"""What counts as a logger. Most calls here pass one argument too many, which shows whether they are recognised."""

import pytest

from tests.marked import assert_as_marked, program

PROGRAMS = {
    "aliases": """
        import logging as lg
        from logging import error, getLogger as make
        out = make()
        debug = out.debug
        debug("a", 1)  # LF002
        error("a", 1)  # LF002
        lg.root.info("a", 1)  # LF002
        out.getChild("x").info("a", 1)  # LF002
        lg.LoggerAdapter(out, {}).info("a", 1)  # LF002
        getattr(out, "info")("a", 1)  # LF002
        (walrus := make()).info("a", 1)  # LF002
    """,
    "shadowing": """
        import logging
        logger = logging.getLogger()
        def parameter(logger):
            logger.info("a", 1)
        def local():
            logging = object()
            logging.info("a", 1)
        def outer():
            logger.info("a", 1)  # LF002
            [logger.info("a", 1) for logger in ()]
            with open("f") as logging:
                logging.info("a", 1)
        class Scope:
            logger = None
            def method(self):
                logger.info("a", 1)  # LF002
    """,
    "set later": """
        import logging
        out = None
        def setup():
            global out
            out = logging.getLogger()
        def work():
            out.info("a", 1)  # LF002
    """,
    "attributes, properties and inheritance": """
        import functools, logging
        class Base:
            shared = logging.getLogger()
            def __init__(self):
                self.own = logging.getLogger()
            @property
            def lazy(self):
                return logging.getLogger()
            @lazy.setter
            def lazy(self, value): ...
            @functools.cached_property
            def cached(self):
                return self.own.getChild("x")
            def make(self):
                return self.own
        class Child(Base):
            def run(self):
                self.shared.info("a", 1)  # LF002
                self.own.info("a", 1)  # LF002
                self.lazy.info("a", 1)  # LF002
                self.cached.info("a", 1)  # LF002
                self.make().info("a", 1)  # LF002
                type(self).shared.info("a", 1)  # LF002
        Child().own.info("a", 1)  # LF002
    """,
    "annotations": """
        import logging, typing
        def plain(out: logging.Logger, maybe: typing.Optional[logging.Logger], quoted: "logging.Logger | None"):
            out.info("a", 1)  # LF002
            maybe.info("a", 1)  # LF002
            quoted.info("a", 1)  # LF002
            out.audit("a subclass may have this")
            out.Info("a")  # LF009
        def quotes(either: "typing.Union[logging.Logger, None]", final: "Final['logging.Logger']", prose: "a log"):
            either.info("a", 1)  # LF002
            final.info("a", 1)  # LF002
            prose.info("a", 1)
        def fallback(out=None):
            out = out or logging.getLogger()
            out.info("a", 1)  # LF002
    """,
    "passed in": """
        import logging
        class Worker:
            def __init__(self, sink):
                self.sink = sink
            def run(self):
                self.sink.info("a", 1)  # LF002
        class Tally:
            def info(self, *parts): ...
        def report(logger):
            logger.info("%s and %s", 1)
        Worker(logging.getLogger())
        report(Tally())
        BY_AREA = {"a": logging.getLogger()}
        BY_AREA["a"].info("a", 1)  # LF002
    """,
    "replaced in a subclass": """
        import logging, loguru
        class Base:
            out = logging.getLogger()
            def run(self):
                self.out.info("a {}", 1)
                self.out.info("a", 1)  # LF002
        class Child(Base):
            out = loguru.logger
    """,
    "either of two dialects": """
        import logging
        try:
            from loguru import logger
        except ImportError:
            logger = logging.getLogger()
        logger.info("a {}", 1)
        logger.info("a %s", 1)
        logger.info("a", 1)  # LF002
    """,
    "wrappers": """
        import functools, logging
        out = logging.getLogger()
        def note(text, *values, **options):
            out.info(text, *values, **options)
        def at(level, text, *values):
            getattr(out, level)(text, *values)
        def twice(text, *values):
            note(text, *values)
        def prefixed(text, *values):
            out.info("%s: " + text, "unit", *values)
        def rebound(text, *values):
            text += " %s"
            out.info(text, *values)
        def extended(text, *values):
            longer = list(values)
            longer.append(1)
            out.info(text, *longer)
        def braces(text, *values):
            out.info(text.format(*values))
        def tagged(text, *values):
            out.info(f"[{unit}] {text}", *values)
        def helper(level, text, values):
            out.log(level, text, *values)
        def through_helper(text, *values):
            helper(10, text, values)
        def at_once(text, *values):
            out.info(text % values if values else text)
        def with_hint(text, hint=None, *values):
            out.info(text, *values)
        class Job:
            def say(self, text, *values):
                out.log(10, text, *values)
        note("a", 1)  # LF002
        note("a", colour=1)  # LF010
        at("info", "%s %s", 1)  # LF001
        twice("a", 1)  # LF002
        Job().say("a", 1)  # LF002
        functools.partial(out.log, 10)("a", 1)  # LF002
        prefixed("a", 1)
        rebound("a", 1)
        extended("%s and %s", 1)
        braces("{}", 1)
        braces("%s", 1)  # LF006
        tagged("a", 1)  # LF002
        through_helper("a", 1)  # LF002
        at_once("%s and %s", 1)  # LF001
        with_hint("a %s", "hint", 1)
        with_hint("a %s", "hint", 1, 2)  # LF002
    """,
    "subclasses": """
        import logging
        class Plain(logging.Logger):
            def trace(self, text, *values, **options):
                self._log(5, text, values, **options)
        class Fields(logging.Logger):
            def _log(self, level, msg, args, exc_info=None, extra=None, **fields):
                super()._log(level, msg, args, exc_info, fields)
        class Braces(logging.Logger):
            def _log(self, level, msg, args, **options):
                super()._log(level, msg.format(*args), (), **options)
        class Tagged(logging.LoggerAdapter):
            def process(self, msg, kwargs):
                return "[%s] %s" % (self.extra, msg), kwargs
        class Consuming(logging.LoggerAdapter):
            def process(self, msg, kwargs):
                return f"{kwargs.pop('tenant')} {msg}", kwargs
        class Wrapping(logging.LoggerAdapter):
            def process(self, msg, kwargs):
                return Message(msg), {}
        Plain("x").trace("a", 1)  # LF002
        Fields("x").info("a", user=1)
        Fields("x").info("a", 1)  # LF002
        Braces("x").info("a {}", 1)
        Tagged(None).info("a", 1)  # LF002
        Tagged(None).info("a", tenant=1)  # LF010
        Consuming(None).info("a", tenant=1)
        Consuming(None).info("a", tenant=1, user=2)  # LF010
        Wrapping(None).info("a {}", 1)
    """,
    "overrides that keep the style": """
        import logging
        class ByName(logging.Logger):
            def makeRecord(self, name, level, fn, lno, msg, args, *more):
                if isinstance(msg, str):
                    msg = msg.replace("\\n", " ")
                return logging.Logger.makeRecord(self, name, level, fn, lno, msg, args, *more)
        class Starred(logging.Logger):
            def makeRecord(self, *args, **kwargs):
                record = super().makeRecord(*args, **kwargs)
                record.task = "a"
                return record
        class Prefixed(logging.LoggerAdapter):
            def log(self, level, msg, *args, **kwargs):
                msg, kwargs = self.process(msg, kwargs)
                msg += " (done)"
                self.logger.log(level, msg, *args, **kwargs)
        class Padded(logging.Logger):
            def _log(self, level, msg, args, **kwargs):
                super()._log(level, "%s: " + msg, ("unit", *args), **kwargs)
        class Delegating(logging.LoggerAdapter):
            def __getattr__(self, name):
                return getattr(self.logger, name)
        ByName("x").info("a", 1)  # LF002
        Starred("x").info("a", 1)  # LF002
        Prefixed(None).info("a", 1)  # LF002
        Prefixed(None).info("a", user=1)  # LF010
        Padded("x").info("a", 1)
        Delegating(None).fatal("a")
        logging.LoggerAdapter(None).fatal("a")  # LF009
    """,
    "declared as a base class": """
        import logging
        class Base(logging.LoggerAdapter): ...
        class Fields(Base):
            def process(self, msg, kwargs):
                return msg, {"extra": kwargs}
        def work(base: Base, adapter: logging.LoggerAdapter):
            base.info("a", user=1)
            base.info("a", 1)  # LF002
            adapter.info("a", user=1)
    """,
    "str.format": """
        import dataclasses, logging
        class Lazy:
            def __init__(self, text, values, fields):
                self.text, self.values, self.fields = text, values, fields
            def __str__(self):
                values = [str(value) for value in self.values]
                return self.text.format(*values, **self.fields)
        @dataclasses.dataclass
        class Message:
            text: str
            values: tuple
            def __str__(self):
                return self.text.format(*self.values)
        class Lazily(logging.Logger):
            def _log(self, level, msg, args, exc_info=None, **fields):
                if isinstance(msg, str):
                    msg = Lazy(msg, args, fields)
                super()._log(level, msg, (), exc_info)
        class IfAny(logging.Logger):
            def _log(self, level, msg, args, **options):
                if len(args) > 0:
                    msg, args = msg.format(*args), ()
                super()._log(level, msg, args, **options)
        class Styled(logging.LoggerAdapter):
            def log(self, level, msg, /, *args, **kwargs):
                msg, kwargs = self.process(msg, kwargs)
                self.logger.log(level, Message(msg, args), **kwargs)
        class Errors(logging.Logger):
            def error(self, msg, *args, **options):
                super().error(msg.format(*args), **options)
        class Console:
            def debug(self, text, *values): self._show(text, *values)
            def info(self, text, *values): self._show(text, *values)
            def error(self, text, *values): self._show(text, *values)
            def _show(self, text, *values): print(text.format(*values))
        Lazily("x").info("{} at {pier}", 1, pier=2, exc_info=True)
        Lazily("x").info("{} at {pier}", 1)  # LF005
        Lazily("x").info("%s", 1)  # LF006
        IfAny("x").info("{'a': 1}")
        IfAny("x").info("%s", 1)  # LF006
        Styled(None).info("{}", 1)
        Styled(None).info("{} {}", 1)  # LF001
        Styled(None).log(10, "%s", 1)  # LF006
        Styled(None).info("{}", 1, user=2)  # LF010
        Errors("x").exception("{}", 1)
        Errors("x").info("{}", 1)  # LF006
        Console().info("{}", 1)
        Console().info("%s", 1)  # LF006
        logging.LoggerAdapter(Lazily("x")).info("{}", 1)
        logging.LoggerAdapter(Lazily("x")).info("%s", 1)  # LF006
    """,
    "str.format in a logger's own records": """
        import logging
        class Record(logging.LogRecord):
            def getMessage(self):
                return str(self.msg).format(*self.args)
        class Recording(logging.Logger):
            def makeRecord(self, name, level, fn, lno, msg, args, *more):
                return Record(name, level, fn, lno, msg, args, None)
        Recording("x").info("{}", 1)
        Recording("x").info("%s", 1)  # LF006
    """,
    "a manager of str.format loggers": {
        "app/logs.py": """
            import copy, logging
            class Braces(logging.Logger):
                def _log(self, level, msg, args, **fields):
                    super()._log(level, msg.format(*args, **fields), ())
            manager = copy.copy(logging.Logger.manager)
            manager.loggerClass = Braces
            def named(name=None):
                if name:
                    return manager.getLogger(name)
                return logging.Logger.root
        """,
        "main.py": """
            import logging
            from app.logs import named
            named("a").getChild("b").info("{}", 1)
            named(__name__).getChild("b").info("%s", 1)  # LF006
            named().info("%s", 1)
            logging.getLogger("a").info("{}", 1)
            def annotated(out: logging.Logger):
                out.info("{}", 1)
                out.info("a", 1)  # LF002
        """,
    },
    "a str.format class that is installed first": """
        import logging
        class Braces(logging.Logger):
            def _log(self, level, msg, args, **options):
                super()._log(level, msg.format(*args), (), **options)
        early = logging.getLogger("early")
        logging.setLoggerClass(Braces)
        late = logging.getLogger("late")
        early.info("%s", 1)
        late.info("{}", 1)
        late.getChild("x").info("%s", 1)  # LF006
    """,
    "passed in by other files": {
        "work.py": """
            import logging
            class Base:
                def __init__(self, sink):
                    self.sink = sink
            class Worker(Base):
                def run(self):
                    self.sink.info("a {}", 1)  # LF006
                    self.sink.getChild("x").info("a", 1)  # LF002
            class Mixin:
                trail = None
                def run(self):
                    self.trail.info("a", 1)  # LF002
            def relay(out):
                report(out)
            def report(log):
                log.info("a %s", 1)  # LF006
                log.warn("a")  # LF009
            def annotated(out: logging.Logger):
                out.info("a {}", 1)
        """,
        "main.py": """
            import logging, loguru, work
            work.Worker(logging.getLogger())
            work.relay(out=loguru.logger)
            work.annotated(loguru.logger)
            class Mixed(work.Mixin):
                trail = loguru.logger
        """,
        "test_work.py": "import work\nclass Fake:\n    def info(self, *parts): ...\nwork.Worker(Fake())",
    },
    "kept in a cache, or passed as a method": """
        import logging
        made = {}
        def cached(name):
            if name not in made:
                made[name] = logging.getLogger(name)
            return made[name]
        def work(log):
            log("a", 1)  # LF002
        logger = cached("a")
        logger.info("a {}", 1)  # LF006
        logger("a")  # LF009
        work(logger.info)
    """,
    "under a name that says nothing": {
        "logs.py": "from loguru import logger as trail\ntrail.isEnabledFor(10)  # LF009",
        "main.py": """
            import logging
            from logs import trail
            audit = logging.getLogger()
            trail.setLevel(10)  # LF009
            audit.eror("a")  # LF009
            audit("a")  # LF009
            audit.announce = print
            audit.announce("a")
        """,
    },
    "loguru's options": """
        from loguru import logger
        logger.opt(record=True).info("{record[line]} {b}")  # LF005
        logger.opt(record=True).bind(a=1).info("{b}")  # LF005
        logger.opt(record=True).opt(depth=1).info("{b}")
        logger.opt(colors=is_terminal).info("<loaf>")
        logger.opt(exception=error, raw=True, capture=False).info("a", 1)  # LF002
        logger.opt(lazy=True).info("{} {}", lambda: 1, 2)  # LF004
        logger.opt(exc_info=True).info("a")  # LF010
    """,
    "Twisted's older functions": """
        from twisted.python import log
        log.msg("a", 1, "b", system="x")
        log.msg("a %s", 1)  # LF006
        log.msg("cannot open %s")  # LF007
        log.msg(format="%(a)s in %(system)s", a=1)
        log.msg(format="%(a)s", b=1)  # LF005
        log.err()
        log.err(failure, "a")
        log.err(failure, "cannot open %s")  # LF007
        log.err(failure, "a", 1)  # LF002
        log.err("a %s", 1)  # LF006
    """,
    "what each package's source says": """
        import accelerate.logging, logbook, scrapy
        from absl import logging as absl
        from airflow.utils.log.logging_mixin import LoggingMixin
        from oslo_log import log as oslo
        from sphinx.util import logging as sphinx
        LoggingMixin().log.bind(a=1).info("a %s", 1, b=2)
        LoggingMixin().log.info("a", 1)  # LF002
        sphinx.getLogger("x").log("WARNING", "a %s", 1, location="b")
        sphinx.getLogger("x").verbose("a", colour="red")  # LF010
        accelerate.logging.get_logger("x").info("a", main_process_only=False)
        scrapy.Spider().logger.info("a", item=1)  # LF010
        absl.log_every_n(absl.INFO, "a %s", 10, 1)
        absl.vlog(1, "a", 1)  # LF002
        logbook.Logger("x").notice("%s", 1)  # LF006
        LOG = oslo.getLogger("x")
        LOG.info("a %s", 1, instance=2, exc_info=error)
        LOG.info("a", name=1)  # LF010
        LOG.info("a", extra={"name": 1})  # LF010
        LOG.info("port {port}", port=1, instance=2)  # LF006
        LOG.info("port %(port)s", port=1)  # LF007
    """,
    "a record class that leaves the filling alone": """
        import logging
        class Record(logging.LogRecord):
            def getMessage(self):
                return self.__dict__.get("text") or super().getMessage()
        logging.setLogRecordFactory(Record)
        logging.info("a", 1)  # LF002
    """,
    "a class of the project's own": """
        class Logger:
            def info(self, title, detail=""): ...
            def warn(self, title, *, colour=None): ...
        class Toast:
            def info(self, title): ...
        out = Logger()
        out.info("a", 1)
        out.info("a", 1, 2)  # LF002
        out.info()  # LF001
        out.warn("a", color=1)  # LF010
        out.warning("a")  # LF009
        out.info("cannot open %s")  # LF007
        Toast().info("a", 1)
    """,
    "never loggers": """
        import argparse, math, warnings
        from auth import login
        argparse.ArgumentParser().error("%(prog)s needs %s")
        warnings.warn("old", DeprecationWarning)
        math.log(8, 2)
        login.error("%s and %s", 1)
        log = "some output"
        log.split("a", 1)
    """,
    "unresolved, with other calls to go by": """
        from somewhere import logger
        logger.info("a %s", 1)
        logger.info("b %s", 1)
        logger.info("c %s", 1)
        logger.info("a", 1)  # LF002
        logger.info("a {}", 1)  # LF006
        logger.info("a", anything=1)
        logger.anything("a", 1)
    """,
    "unresolved, with nothing to go by": """
        def work(log):
            log.info("a", 1)
            log.info("%s and %s", 1)  # LF001
            log.info("cannot open %s")  # LF007
        def mixed(log):
            log.info("a %s", 1)
            log.info("a {}", 1)
        def unnamed(out):
            out.info("a %s", 1)
            out.info("b %s", 1)
            out.info("a", 1)  # LF002
    """,
    "well known, and not installed": """
        import flask, txaio
        from celery.utils.log import get_task_logger
        from oslo_log import log as oslo
        from transformers.utils import logging
        from vllm.logger import logger
        logger.info("blocks:", 1)  # LF002
        logger.info_once("a %s", 1, scope="local")
        flask.Flask("x").logger.info("a", 1)  # LF002
        get_task_logger("x").info("a", 1)  # LF002
        oslo.getLogger("x").info("a", 1, resource=2)  # LF002
        logging.get_logger("x").warning_once("a", 1)  # LF002
        txaio.make_logger().info("{a}", b=1)  # LF005
        txaio.make_logger().info("{a}", log_category="X")
    """,
    "imports": {
        "src/app/__init__.py": "from .logs import *",
        "src/app/logs.py": "import logging, app.cycle\ndef make(): return logging.getLogger()\nout = make()",
        "src/app/cycle.py": "from app.logs import out\nfrom app.cycle import loop\nloop.info('a', 1)",
        "src/app/deep/use.py": """
            from .. import out, cycle
            from ..logs import make
            out.info("a", 1)  # LF002
            cycle.out.info("a", 1)  # LF002
            make().info("a", 1)  # LF002
        """,
        "libs/other/pyproject.toml": "",
        "libs/other/other/__init__.py": "from loguru import logger as out",
        "site-packages/installed/__init__.py": "from ._logs import out",
        "site-packages/installed/_logs.py": "import structlog\nout = structlog.get_logger()",
        "tests/use.py": """
            import app.logs, installed
            from other import out
            app.logs.out.info("a", 1)  # LF002
            out.info("a %s", 1)  # LF006
            installed.out.bind(a=1).info("a", 1)  # LF002
        """,
    },
    "roots that nothing declares": {
        "parts/commons/commons/__init__.py": "from loguru import logger as out",
        "parts/one/twice/__init__.py": "from loguru import logger as out",
        "parts/two/twice/__init__.py": "from loguru import logger as out",
        "tests/doubles/faked/__init__.py": "from loguru import logger as out",
        "parts/a/src/acme/a/__init__.py": "",
        "parts/b/src/acme/b/__init__.py": "from loguru import logger as out",
        "parts/b/src/single.py": "from loguru import logger as out",
        "main.py": """
            import acme.b, commons, faked, single, twice
            commons.out.info("a %s", 1)  # LF006
            acme.b.out.info("a %s", 1)  # LF006
            single.out.info("a %s", 1)  # LF006
            twice.out.info("a %s", 1)
            faked.out.info("a %s", 1)
        """,
    },
    "package_dir": {
        "pyproject.toml": "[tool.setuptools.package-dir]\nfirst = 'core'",
        "setup.cfg": "package_dir is broken",
        "core/__init__.py": "from loguru import logger as out",
        "a/setup.cfg": "[options]\npackage_dir =\n    second = src",
        "a/src/__init__.py": "from loguru import logger as out",
        "b/setup.py": "setup(package_dir={'third': 'code', other: 'x'})",
        "b/code/__init__.py": "from loguru import logger as out",
        "main.py": """
            import first, second, third
            first.out.info("a %s", 1)  # LF006
            second.out.info("a %s", 1)  # LF006
            third.out.info("a %s", 1)  # LF006
        """,
    },
    "an attribute that starts out as None": """
        import logging
        class Meter:
            def __init__(self):
                self.size = None
            def report(self):
                size = self.size
                logging.info("%d", size)
        class Scale(Meter):
            def weigh(self):
                self.size = 3
    """,
    "a module called logging": {
        "logging.py": "def info(*parts): print(*parts)",
        "main.py": "import logging\nlogging.info('a', 1)",
    },
    "a package's own logging module": {
        "app/logging.py": "import logging\nout = logging.getLogger()",
        "app/main.py": "import logging\nlogging.info('a', 1)  # LF002",
    },
    "patched in": {
        "levels.py": """
            import functools, logging
            from loguru import logger
            def trace(self, text, *values):
                self.log(5, text, *values)
            logging.Logger.trace = trace
            def notice(self, text, *values):
                self.opt(depth=1).log("NOTICE", text, *values)
            logger.__class__.notice = notice
            type(logger).verbose = functools.partialmethod(type(logger).log, "VERBOSE")
        """,
        "main.py": """
            import logging, loguru
            logging.getLogger().trace("a %s", 1)
            logging.getLogger().trace("a", 1)  # LF002
            logging.getLogger().verbose("a")  # LF009
            loguru.logger.verbose("a %s", 1)  # LF006
            loguru.logger.notice("a", 1)  # LF002
        """,
    },
    "setLoggerClass": {
        "setup.py": """
            import logging
            class Custom(logging.Logger):
                def step(self, title): ...
                def info(self, msg, *args, colour=None, **options):
                    super().info(msg, *args, **options)
            logging.setLoggerClass(Custom)
        """,
        "main.py": """
            import logging
            out = logging.getLogger("x")
            out.step("a")
            out.info("a", colour=1)
            out.error("a", colour=1)  # LF010
            out.info("a", 1)  # LF002
        """,
    },
    "records that format themselves": {
        "setup.py": "import logging\nlogging.LogRecord.getMessage = lambda self: self.msg.format(*self.args)",
        "main.py": "import logging\nlogging.info('a {}', 1)",
    },
    "Twisted's own repository": {
        "twisted/__init__.py": "",
        "twisted/logger/__init__.py": "class Logger:\n    def info(self, format=None, **kwargs): ...",
        "twisted/session.py": "from twisted.logger import Logger\nLogger().info('signal: {}', name=1)  # LF001",
    },
    "structlog without interpolation": """
        import structlog
        structlog.configure(wrapper_class=structlog.stdlib.BoundLogger)
        structlog.get_logger().info("a", 1)
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_recognises(tmp_path, name):
    assert_as_marked(tmp_path, PROGRAMS[name])


def test_follows_an_editable_install(tmp_path):
    files = {
        "site-packages/__editable___flat_1_finder.py": f"MAPPING: dict = {{'flat': {str(tmp_path / 'tests/flat')!r}}}",
        "site-packages/linked.pth": "../tests/src",
        "tests/flat/__init__.py": "from loguru import logger as out",
        "tests/src/linked.py": "from loguru import logger as out",
        "main.py": "import flat, linked\nflat.out.info('%s', 1)  # LF006\nlinked.out.info('%s', 1)  # LF006",
    }
    assert_as_marked(tmp_path, files)


def test_the_loggers_setting_overrules_inference(tmp_path):
    files = {
        "app.py": "import logging\nodd = logging.getLogger()\nodd.info('a', 1)",
        "main.py": """
            from app import odd
            from hidden import braces, events, make, sink
            odd.info("a", 1)
            events.info("a %s", 1)  # LF006
            make().info("a", 1)  # LF002
            braces.getChild("x").info("a %s", 1)  # LF006
            sink.info("a", 1)  # LF002
        """,
    }
    loggers = {"app.odd": "none", "hidden.events": "loguru", "hidden.make": "stdlib", "hidden.sink": "auto"}
    assert_as_marked(tmp_path, files, loggers={**loggers, "hidden.braces": "str-format"})


@pytest.mark.parametrize(
    ("stand_in", "mark"),
    [("lambda name: Braces(real(name))", ""), ("lambda name: loguru.logger", ""), ("mock.Mock()", "  # LF006")],
)
def test_a_replaced_get_logger_counts_everywhere(tmp_path, stand_in, mark):
    patch = f"""
        import logging, loguru
        from unittest import mock
        class Braces(logging.LoggerAdapter):
            def process(self, msg, kwargs):
                return msg.format(**kwargs), {{}}
        real = logging.getLogger
        logging.getLogger = {stand_in}
    """
    main = program("stdlib", f'log.info("at {{pier}}", pier=1){mark}')
    assert_as_marked(tmp_path, {"start.py": patch, "main.py": main})

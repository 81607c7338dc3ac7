"""Loggers that a project writes itself, and loggers that can't be resolved."""

import pytest

from tests.marked import assert_as_marked

DERIVED = {
    "its own signatures": """
        import logging
        hook = None
        def set_hook(function):
            global hook
            hook = function
        class BotLogger:
            def __init__(self):
                self.inner = logging.getLogger()
            def info(self, message, *args, **kwargs):
                message = hook(message) if hook else message
                self.inner.info(message, *args, **kwargs)
            def exception(self, error, publish=True, summary=None):
                self.inner.exception(error)
        out = BotLogger()
        out.info("a %s", 1)
        out.info("a {}", 1)
        out.info("a %q", 1)
        out.info("a", 1)  # LF002
        out.info("%s and %s", 1)  # LF001
        out.info("at {out}")  # LF008
        out.exception(error, True, "a")
        out.exception(error, True, "a", 1)  # LF002
    """,
    "a helper called _log": """
        import logging
        class Console:
            def __init__(self, inner=None):
                self.inner = inner or logging.getLogger()
            def log(self, level, text, *values):
                self._log(level, text, values)
            def info(self, text, *values):
                self._log(20, text, values)
            def _log(self, level, text, values):
                self.inner.log(level, text, *values)
        Console().info("a", 1)  # LF002
    """,
    "a level as an argument, and either style": """
        class Journal:
            @classmethod
            def log(cls, kind, message, *values, **fields):
                if values or fields:
                    filled = message.format(*values, **fields)
                    message = message % values if filled == message else filled
                for sink in cls.sinks:
                    sink.write(kind, message)
            @classmethod
            def warning(cls, message, *values):
                cls.log("w", message, *values)
        Journal.log("w", "a %s", 1)
        Journal.log("w", "5% of {'a': 1}")
        Journal.log("w", "a {} {b}", 1, b=2)
        Journal.log("w", "%s and %s", 1)  # LF001
        Journal.log("w", "{} and {}", 1)  # LF001
        Journal.log("w", "a", 1)  # LF002
        Journal.log("w", "at {Journal.sinks}")  # LF008
        Journal.warning("%s and %s", 1)  # LF001
    """,
    "methods made in a loop": {
        "levels.py": """
            import logging
            def make(level):
                def emit(text, *values):
                    logging.log(level, text, *values)
                return emit
            for name, level in LEVELS:
                globals()[name] = make(level)
        """,
        "copies.py": "import logging\nfor name in NAMES:\n    locals()[name] = getattr(logging.getLogger(), name)",
        "main.py": """
            import copies, functools, levels, logging
            copies.info("a", 1)  # LF002
            class Voice:
                def __init__(self):
                    self.inner = logging.getLogger()
                    for name, level in LEVELS:
                        if name == "EXCEPTION":
                            self.__dict__[name.lower()] = self.inner.exception
                        else:
                            self.__dict__[name.lower()] = functools.partial(self.say, level)
                def say(self, level, text):
                    self.inner.log(level, text)
            class Copied:
                def __init__(self):
                    for name in NAMES:
                        setattr(self, name, getattr(logging.getLogger(), name))
            class Equipped:
                pass
            for name in NAMES:
                setattr(Equipped, name, lambda self, text, *values: logging.info(text, *values))
            class InItsBody:
                for name in NAMES:
                    locals()[name] = lambda self, text, *values: logging.info(text, *values)
            class OnDemand:
                def __getattr__(self, name):
                    return levels.make(name)
            Voice().info("a %s", 1)  # LF002
            Voice().info("at {name}")  # LF008
            try:
                pass
            except OSError:
                Voice().exception("a %s", 1)
            Copied().info("a", 1)  # LF002
            Equipped().info("a %s", 1)
            Equipped().info("a", 1)  # LF002
            InItsBody().info("a", 1)  # LF002
            OnDemand().info("a", 1)  # LF002
            levels.info("a", 1)  # LF002
        """,
    },
    "an adapter that fills braces, from a dict too": """
        import functools, logging
        class Lazy:
            def __init__(self, text, *values, **fields):
                self.text, self.values, self.fields = text, values, fields
            def __str__(self):
                values, fields = self.values, self.fields
                if values and isinstance(values[0], dict):
                    values = []
                    fields = self.values[0]
                try:
                    return self.text.format(*values, **fields)
                except KeyError:
                    return repr(self.values)
        class Braces(logging.LoggerAdapter):
            def __init__(self, logger):
                self.info = functools.partial(self.log, 20)
            def log(self, level, msg, *args, **kwargs):
                self.logger.log(level, Lazy(msg, *args, **kwargs), **kwargs)
            def error(self, msg, *args, **kwargs):
                kwargs["exc_info"] = True
                self.log(40, msg, *args, **kwargs)
        out = Braces(None)
        out.info("{0} {1}", 1, 2)
        out.info("{a}", {"a": 1})
        out.info("{a}", fields)
        out.info("{a}", a=1)
        out.info("{a} {b}", {"a": 1})  # LF005
        out.info("{} {}", 1)  # LF001
        out.error("%s", 1)  # LF006
    """,
    "arguments that are joined": """
        import logging
        class Console:
            def debug(self, *parts):
                logging.debug(" ".join(map(str, parts)))
            def info(self, text, *more):
                logging.info(text + " " + " ".join(str(each) for each in more))
            def warning(self, text, *more):
                print("warning:", text, *more)
            def error(self, text, *more):
                for each in more:
                    text += f" {each}"
                logging.error(text)
            def critical(self, *parts):
                words = [str(part) for part in parts]
                self.write(" ".join(words))
        def traced(*arguments):
            logging.debug(" ".join(arguments))
        out = Console()
        out.debug("a", 1)
        out.debug("a %s", 1)  # LF006
        out.debug("%s and %s", 1)  # LF006
        out.info("a", 1)
        out.info("a %s", 1)  # LF006
        out.warning("a", 1)
        out.warning("a {}", 1)  # LF006
        out.error("a", 1)
        out.error("a %s", 1)  # LF006
        out.critical("a %s", 1)  # LF006
        traced("a", 1)
    """,
    "a wrapper that takes only a message": """
        import logging
        def log_step(level, text):
            if level:
                logging.log(level, text)
            else:
                logging.debug(text)
        def log_and_fill(text):
            logging.debug(text)
            return text.format(level=1)
        def log_value(value):
            logging.debug("got %s", value)
        level = 1
        log_step(10, "at {level}")  # LF008
        log_step(10, "at %s", level)  # LF002
        log_and_fill("at {level}")
        log_value("at {level}")
    """,
    "a message with a prefix": """
        import logging
        def log_step(text):
            logging.info(f"[step] {text}")
        log_step("at {log_step.count}")  # LF008
    """,
    "fields from keywords alone": """
        class Log:
            def info(self, text, **fields):
                print(text.format(**fields))
        Log().info("{a}", a=1)
        Log().info("{a} and {b}", a=1)  # LF005
    """,
    "values in one parameter": """
        class Log:
            def info(self, text, values=None):
                print(text % values if values else text)
        Log().info("a %s", 1)
        Log().info("%s and %s", (1, 2))
        Log().info("%s and %s", 1)  # LF001
        Log().info("a", 1, 2)  # LF002
    """,
    "methods that the factory wraps": {
        "logs.py": """
            import logging
            def equip(logger):
                for level in ["info", "warning"]:
                    setattr(logger, level, renaming(getattr(logger, level)))
                return logger
            log = equip(logging.getLogger())
        """,
        "main.py": """
            from logs import log
            log.info("a %s", 1, extra={"name": 1})
            log.info("%s and %s", 1)  # LF001
            log.error("a", extra={"name": 1})  # LF010
        """,
    },
}

UNRESOLVED = {
    "one method says nothing about another": """
        from somewhere import logger
        logger.info("a %s", 1)
        logger.info("b %s", 1)
        logger.info("c", 1)  # LF002
        logger.error("c", 1)
        logger.exception(error, True, "a")
        logger.exception("a %s", 1)
    """,
    "one call proves nothing against another": """
        from somewhere import logger
        logger.info("a %s", 1)
        logger.info("b", 1)
    """,
    "both styles are in use": """
        from somewhere import logger
        logger.info("a %s", 1)
        logger.info("b %s", 1)
        logger.info("c %s", 1)
        logger.info("d {}", 1)
        logger.info("e {}", 1)
        logger.info("{} and {}", 1)  # LF001
    """,
    "letters of its own": """
        from somewhere import logger
        logger.info("a %s", 1)
        logger.info("b %s", 1)
        logger.info("c %q", 1)
        logger.info("%s is 5%! done", 1)  # LF003
    """,
    "values in one tuple": """
        from somewhere import logger, spread
        logger.info("a %s", 1)
        logger.info("%s and %s", (1, 2))
        logger.info("%s and %s", pair)
        logger.info("%s, %s and %s", (1, 2))  # LF001
        spread.info("%s and %s", 1, 2)
        spread.info("%s and %s", (1, 2))  # LF001
    """,
    "a level first": """
        from somewhere import Logger
        Logger.log("w", "a %s", 1)
        Logger.log("w", "%s and %s", 1)  # LF001
    """,
    "witnesses in other files": {
        "logs.py": "import somewhere\ndef make():\n    return somewhere.get_logger()",
        "a.py": "import logs\nlog = logs.make()\nlog.info('a %s', 1)\nlog.info('b %s', 1)",
        "b.py": "from logs import make\nlog = make()\nlog.info('a', 1)  # LF002",
    },
    "through a wrapper": """
        from somewhere import logger
        def note(text, *values):
            logger.info(text, *values)
        note("a", 1)
        note("%s and %s", 1)  # LF001
    """,
    "a message that is changed on one branch": """
        import logging
        def log_step(text, *values):
            if is_public:
                logging.info(text, *values)
            else:
                logging.info(reworded(text), *values)
        log_step("a {}", 1)
        log_step("%s and %s", 1)  # LF001
    """,
    "code that may add values": """
        import logging, typing
        def log_with_unit(text, *values):
            logging.info(text, *values, "today")
        class Sink(typing.Protocol):
            def info(self, text, *values): ...
        log_with_unit("%s on %s", 1)
        log_with_unit("on %s")
        log_with_unit("in {typing.Any}")  # LF008
        def work(sink: Sink):
            sink.info("a %s", 1)
            sink.info("%s and %s", 1)  # LF001
    """,
    "from the standard library, or left to a subclass": """
        import multiprocessing
        logger = multiprocessing.get_context().get_logger()
        logger.debug("%s and %s", 1)  # LF001
        class Mixin:
            def run(self):
                self.info("a %s", 1)
                self.info("%s and %s", 1)  # LF001
    """,
    "a name that says nothing": """
        def work(out, other):
            out.error("a %s", 1)
            out.info("%s and %s", 1)  # LF001
            other.error("%s and %s", 1)
    """,
}


@pytest.mark.parametrize("name", DERIVED)
def test_derives_the_dialect_from_the_code(tmp_path, name):
    assert_as_marked(tmp_path, DERIVED[name])


@pytest.mark.parametrize("name", UNRESOLVED)
def test_claims_only_what_the_calls_prove(tmp_path, name):
    assert_as_marked(tmp_path, UNRESOLVED[name])

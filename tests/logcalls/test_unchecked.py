"""Why a call can't be checked. The call ends in `# unchecked`, and the line that causes that in `# cause`."""

import pytest

from lintfront.text import Source
from tests.marked import analysis_of
from tests.projects import Project

PROGRAMS = {
    "_log() changes the message": """
        import logging
        class Redacting(logging.Logger):
            def _log(self, level, msg, args, **options):
                msg = redact(msg)  # cause
                super()._log(level, msg, args, **options)
        Redacting("x").info("a %s", 1)  # unchecked
        Redacting("x").setLevel(10)
    """,
    "changes the message": """
        import logging
        class Wrapping(logging.LoggerAdapter):
            def process(self, msg, kwargs):
                return Message(msg), kwargs  # cause
        Wrapping(None).info("a %s", 1)  # unchecked
    """,
    "`LogRecord.getMessage` is replaced": {
        "setup.py": "import logging\nlogging.LogRecord.getMessage = render  # cause",
        "main.py": "import logging\nlogging.info('a %s', 1)  # unchecked",
    },
    "`trace` is added": """
        import logging
        logging.addLevelName(5, "TRACE")  # cause
        logging.getLogger().trace("a %s", 1)  # unchecked
        logging.getLogger().info("a %s", 1)
    """,
    "`PositionalArgumentsFormatter`": """
        import structlog
        structlog.configure(wrapper_class=structlog.stdlib.BoundLogger)  # cause
        structlog.get_logger().info("a %s", 1)  # unchecked
    """,
    "`vendor.logs` isn't installed": {
        "logs.py": "from vendor.logs import make  # cause\nlogger = make()",
        "main.py": "from logs import logger\nlogger.info('a %s', 1)  # unchecked",
    },
    "the parameter `log`": """
        class Job:
            def __init__(self, log):  # cause
                self.log = log
            def run(self, parser, tracker):
                self.log.info("a %s", 1)  # unchecked
                parser.error("a")
                tracker.log({"a": 1})
    """,
    "`out.info` is replaced": """
        import logging
        out = logging.getLogger()
        out.info = print  # cause
        out.info("a", 1)  # unchecked
    """,
    "may be of two kinds": """
        import logging, loguru
        out = loguru.logger
        if plain:
            out = logging.getLogger()  # cause
        out.info("a %s", 1)  # unchecked
    """,
}


@pytest.mark.parametrize("reason", PROGRAMS)
def test_names_the_cause_and_its_line(tmp_path, reason):
    files = PROGRAMS[reason]
    root = Project(tmp_path, files if isinstance(files, dict) else {"main.py": files}, git=False).root
    sources = {path: Source.read(path) for path in root.glob("*.py")}
    analysis = analysis_of(root)

    ((source, span, cause),) = [(source, *each) for source in sources.values() for each in analysis.unchecked(source)]

    assert source.line(source.position(span.start).row).rstrip().endswith("# unchecked")
    assert sources[cause.path].line(cause.line - 1).rstrip().endswith("# cause")
    assert reason in cause.reason

"""Why a call can't be checked. The call ends in `# unchecked`, and the line that causes that in `# cause`."""

from textwrap import indent

import pytest

from lintfront.text import Source
from tests.marked import MISMATCHES, analysis_of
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


USES = "log.info('a %s', 1)\nlog.error('b', 1)\n"
UNRESOLVED = {
    "vendor.get_logger": {"main.py": "import vendor\nlog = vendor.get_logger(__name__)\n" + USES},
    "vendor.Base.log": {
        "main.py": "import vendor\nclass Job(vendor.Base): ...\nlog = Job().log\n" + USES,
    },
    "main.work.log": {"main.py": "def work(log):\n" + indent(USES, "    ")},
    "main.Base.sink": {
        "main.py": "class Base:\n    def __init__(self, sink):\n        self.sink = sink\n"
        "class Job(Base):\n    def run(self):\n        log = self.sink\n" + indent(USES, "        "),
    },
    "logs.trail": {"logs.py": "trail, other = lookup()", "main.py": "import logs\nlog = logs.trail\n" + USES},
    "logs.make()": {
        "logs.py": "def make(): return REGISTRY.current",
        "shared.py": "from logs import make\nlog = make()",
        "main.py": "from shared import log\n" + USES,
    },
    "main.Logger()": {
        "main.py": "class Logger:\n    def info(self, text, *values): send(text, values)\n"
        "    def error(self, text, *values): send(text, values)\nlog = Logger()\n" + USES,
    },
}


@pytest.mark.parametrize("name", UNRESOLVED)
def test_one_line_of_settings_resolves_the_logger(tmp_path, name):
    root = Project(tmp_path, UNRESOLVED[name], git=False).root
    source = Source.read(root / "main.py")
    settings = [str(cause.setting) for _, cause in analysis_of(root).unchecked(source)]
    assert settings == [f'"{name}" = "stdlib"'] * 2
    assert analysis_of(root).check(source, MISMATCHES).findings == []

    for dialect, codes in {"stdlib": ["LF002"], "print": ["LF006"], "none": []}.items():
        resolved = analysis_of(root, loggers={name: dialect})
        assert resolved.unchecked(source) == []
        assert [finding.code for finding in resolved.check(source, MISMATCHES).findings] == codes

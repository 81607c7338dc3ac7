"""Small programs whose lines say what is expected of them: a line that ends in `# LF002` has that finding."""

import contextlib
import io
import logging
import re
from textwrap import dedent

import loguru
import structlog
import twisted.logger

from lintfront.fixing.choosing import Choice, Policy
from lintfront.index.disk import Disk
from lintfront.index.files import Layout
from lintfront.linting.analysis import Analysis
from lintfront.linting.catalog import RULES
from lintfront.text import Source
from tests.projects import Project

MISMATCHES = frozenset(rule.code for rule in RULES if rule.code.startswith("LF0"))
WITH_HINTS = MISMATCHES | {rule.code for rule in RULES if rule.code.startswith("LF4")}
LAZY = frozenset({"LF101"})

HEADERS = {
    "stdlib": "import logging; log = logging.getLogger('sample')\n",
    "loguru": "from loguru import logger as log\n",
    "structlog": "import structlog; log = structlog.get_logger()\n",
    "twisted": "import twisted.logger; log = twisted.logger.Logger()\n",
}


def analysis_of(root, **options):
    def files(ending):
        return [path for path in sorted(root.rglob(f"*{ending or '.py'}")) if "site-packages" not in path.parts]

    return Analysis(Layout(root, Disk(), files, lambda _: True, lambda: [root / "site-packages"]), **options)


def assert_as_marked(root, files, codes=WITH_HINTS, **options):
    """`files` is one module's text, or several by path."""
    project = Project(root, files if isinstance(files, dict) else {"main.py": files}, git=False)
    analysis, found, marked = analysis_of(project.root, **options), [], []
    for path in sorted(project.root.rglob("*.py")):
        source = Source.read(path)
        report = analysis.check(source, codes)
        assert report.problems == []
        rows = [(source.position(finding.extent.start).row, finding.code) for finding in report.findings]
        found += [(path.name, source.line(row).strip(), code) for row, code in rows]
        lines = [(line, re.search(r"# (LF\d+)$", line)) for line in source.text.splitlines()]
        marked += [(path.name, line.strip(), mark[1]) for line, mark in lines if mark]
    assert found == marked


def findings(root, text, codes=MISMATCHES, **options):
    report = analysis_of(root, **options).check(Source(root / "main.py", text), codes)
    assert report.problems == []
    return report.findings


def fixed(root, text, codes=MISMATCHES, *, unsafe=True, **options):
    source = Source(root / "main.py", text)
    for _ in range(5):
        allowed = list(filter(Policy(unsafe=unsafe).allows, findings(root, source.text, codes, **options)))
        source = source.edited(Choice(source, lambda _: ()).among(allowed).edits)
    return source.text


def program(dialect, body):
    return HEADERS[dialect] + dedent(body).lstrip("\n")


def logged(text):
    """Run the code with the real libraries, and return the lines that it logs. Any logging error is raised."""
    lines = []

    class Collector(logging.Handler):
        def emit(self, record):
            lines.append(record.getMessage())

    def from_structlog(_logger, _method, event):
        lines.append(event["event"])
        raise structlog.DropEvent

    def from_twisted(event):
        lines.append(twisted.logger.formatEvent(event))

    sample = logging.getLogger("sample")
    sample.handlers, sample.propagate = [Collector()], False
    sample.setLevel(1)
    loguru.logger.configure(handlers=[{"sink": lambda line: lines.append(line.record["message"]), "level": 0}])
    structlog.configure(processors=[from_structlog])
    twisted.logger.globalLogPublisher.addObserver(from_twisted)
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(text, "main.py", "exec"), {"__name__": "main"})
    finally:
        twisted.logger.globalLogPublisher.removeObserver(from_twisted)
    return lines

"""A finding is an error exactly when the real library fails on the call."""

import json

import pytest

from tests.marked import WITH_HINTS, findings, logged, program
from tests.projects import Project

VARIABLES = "crate, dock, extra, error = 'c1', 4, {'k': 1}, OSError('x')\n"
WRAPPER = "def say(text, *values, **options):\n    log.info(text, *values, stacklevel=2, **options)\n"
CALLS = {
    "stdlib": [
        'log.info("rows:", dock)',
        'log.info("rows:", extra)',
        'def show(rows): log.info("rows:", rows)\nshow(extra)',
        'log.info("rows:", {})',
        'log.info("at {}", dock)',
        'log.info("at {k}", extra)',
        'log.info("at {k}", k=dock)',
        'log.info("at %s")',
        'log.info("at {dock}")',
        'log.info("dock % is shut", dock)',
        'log.info("dock % is shut", crate)',
        'log.info("%s(pier)s", {"pier": 1})',
        'log.info("%s" if dock else "%s %s", dock)',
        'log.info("a" if dock else "b", dock)',
        'log.info("%s %s" % (dock,))',
        'log.info("a" if dock else "%s %s" % (dock,))',
        'log.info("at " + dock)',
        'log.info(f"{crate:d}")',
        'def show(count: str): log.info("%d", count)\nglobals()["show"](1)',
        'log.Info("a")',
        'log.info("a", seat=1)',
        'log.info("a", extra={"name": 1})',
        'logging.LoggerAdapter(log, {}).info("a", extra={"k": 1})',
        'log.log("INFO", "a")',
        'log.setLevel("debug")',
        'log.exception("a")',
        'log.info("could not"\n"moor")',
        'logging.Formatter(format="%(message)s")',
        'logging.Formatter("%(name)s {message}")',
        'logging.Formatter("%(levelname) for %(message)s").format(logging.makeLogRecord({"levelname": "A"}))',
        'logging.Formatter("%(lineno) for %(message)s").format(logging.makeLogRecord({}))',
        WRAPPER + 'say("a", stacklevel=3)',
    ],
    "loguru": [
        'log.info("rows:", dock)',
        'log.info("at %s", dock)',
        'log.info("{pier} at %s", dock)',
        'log.info("{} {}", dock)',
        'log.info(f"got {extra}", k=1)',
        'log.info(f"got {error}", k=1)',
        'log.info("a", exc_info=True)',
        'log.opt(lazy=True).info("{}", dock)',
        'log.opt(colors=True).info("<red>a")',
        'log.log("info", "a")',
    ],
    "structlog": ['log.info("rows:", dock)', 'log.info("a", event=1)', 'log.info("a", method_name=1)'],
    "twisted": [
        'log.info("{n}")',
        'log.info("%s", dock)',
        'log.info("{level}", level=1)',
        'log.failure("a", error, log_failure=1)',
    ],
}


def fails(text):
    try:
        return any(line.startswith("Unable to format event") for line in logged(text))
    except (TypeError, ValueError, LookupError, AttributeError):
        return True


@pytest.mark.parametrize(("dialect", "call"), [(dialect, call) for dialect, calls in CALLS.items() for call in calls])
def test_an_error_is_a_call_that_fails(tmp_path, dialect, call):
    text = program(dialect, VARIABLES + call)
    [finding] = findings(tmp_path, text, WITH_HINTS)
    assert finding.is_error == fails(text)


def test_a_wrapper_may_take_out_the_keyword_that_it_passes(tmp_path):
    wrapper = WRAPPER.replace("stacklevel=2", "stacklevel=options.pop('stacklevel', 2)")
    assert findings(tmp_path, program("stdlib", wrapper + 'say("a", stacklevel=3)')) == []


def test_every_report_has_the_severity(tmp_path):
    repo = Project(tmp_path, {"a.py": program("stdlib", 'log.info("a", 1)\nlog.info("a %s")\n')})

    def report(output_format):
        return repo.run("check", "--no-ruff", "--output-format", output_format).stdout

    expected = ["error", "warning"]
    assert [item["severity"] for item in json.loads(report("json"))] == expected
    assert [result["level"] for result in json.loads(report("sarif"))["runs"][0]["results"]] == expected
    assert [line.split()[0].strip(":") for line in report("github").splitlines()] == expected

"""The calls that set logging up."""

import logging

import pytest

from tests.marked import assert_as_marked, findings, fixed, program

FORMATS = """
    import logging.config, loguru
    LAYOUT = "%(message)s %(lineno)"
    logging.Formatter("%(Levelname)s %(message)s")  # LF012
    logging.Formatter("%(level)s %(message)s")  # LF012
    logging.Formatter("%(levelname)d")  # LF012
    logging.Formatter("%(asctime)s %s")  # LF012
    logging.Formatter("{message}")  # LF012
    logging.Formatter("%(message)s", None, "{")  # LF012
    logging.Formatter("{mesage}", style="{")  # LF012
    logging.Formatter(fmt=LAYOUT)  # LF012
    logging.basicConfig(format="%(levelname) %(message)s")  # LF012
    logging.config.dictConfig({"formatters": {"plain": {"format": "%(name) said %(message)s"}}})  # LF012
    logging.config.dictConfig({"formatters": {"own": {"()": "app.Json", "format": "name message"}}})
    logging.Formatter("%(levelname) -8s %(lineno)04d %(msecs)03d %(task_name)s %(levelname_colour)s 100%%")
    logging.Formatter("{levelname:<8} {message}", style="{")
    logging.Formatter("$message", style="$")
    logging.Formatter("$levelname ${mesage}", style="$")  # LF012
    logging.Formatter("%(message)s", style="$")  # LF012
    logging.Formatter("%(asctime)s {message}")  # LF012
    logging.Formatter("{asctime} %(message)s", style="{")  # LF012
    logging.Formatter("%(asctime)s (message)s")  # LF012
    logging.Formatter('{"name": "%(name)s"} {%(message)s} (name) {colour}')
    loguru.logger.add(print, format="{time} {mesage}")  # LF012
    loguru.logger.add(print, format="%(message)s")  # LF012
    loguru.logger.add(print, format="<red>{time:HH:mm} {level.name:<8}</> {extra[id]} {line:d} {process.id} {message}")
    loguru.logger.add(print, format="no field")
    loguru.logger.add(print, format="{tenant} {message}")  # LF012
    logging.basicConfig(fmt="%(message)s")  # LF010
    logging.Formatter(format="%(message)s")  # LF010
    logging.basicConfig(filename=None, handlers=[], force=True)
    logging.Formatter("no field", validate=False)
    logging.Formatter("%(thread_name)s %(file_name)s %(process_name)s", defaults={"process_name": "-"})
    def add_names(record):
        record.thread_name = "a"
        log.info("a", extra={"file_name": "b"})
"""
LEVELS = """
    import logging.config, loguru
    QUIET = "error"
    log.setLevel("debug")  # LF014
    log.setLevel(QUIET)  # LF014
    log.setLevel("WARNINGS")  # LF014
    log.setLevel(logging.debug)  # LF014
    log.setLevel("logging.DEBUG")  # LF014
    log.setLevel("10")  # LF014
    loguru.logger.add(print, level="WARN")  # LF014
    loguru.logger.level("FATAL", no=60); loguru.logger.log("FATAL", "a"); loguru.logger.level(QUIET)
    log.isEnabledFor("DEBUG")  # LF014
    logging.StreamHandler().setLevel("info")  # LF014
    logging.basicConfig(level=logging.error)  # LF014
    logging.config.dictConfig({"root": {"level": "info"}})  # LF014
    loguru.logger.add(print, level="info")  # LF014
    log.setLevel("DEBUG"); log.setLevel("TRACE"); log.setLevel(logging.DEBUG); log.setLevel(QUIET.upper())
    def tune(widget, level="debug"):
        widget.setLevel("debug")
        widget.setLevel(logging.debug)  # LF014
        log.setLevel(level)
"""
ADAPTERS = """
    tagged = logging.LoggerAdapter(log, {"pier": 2})
    logging.LoggerAdapter(log, {"name": 2})  # LF010
    tagged.info("docked", extra={"boat": 1})  # LF010
    merging = logging.LoggerAdapter(log, {}, merge_extra=True)
    merging.info("docked", extra={"boat": 1})
    merging.info("docked", extra={"name": 1})  # LF010
"""


@pytest.mark.parametrize("body", [FORMATS, LEVELS, ADAPTERS], ids=["formats", "levels", "adapters"])
def test_settings(tmp_path, body):
    assert_as_marked(tmp_path, program("stdlib", body))


def test_a_level_that_the_project_names_is_known(tmp_path):
    files = {
        "names.py": 'import logging\nlogging.addLevelName(10, "debug")',
        "main.py": program("stdlib", 'log.setLevel("debug")\nlog.setLevel("info")  # LF014'),
    }
    assert_as_marked(tmp_path, files)


@pytest.mark.parametrize(
    "layout",
    [
        "%(Levelname)s: %(message)s",
        "%(levelname): %(message)",
        "%(levelname)s: %(messages",
        "%(levelname)-2: %(message)s",
        "%(levelname)s: {message}",
        "{levelname}: {message}",
        "%(levelname)s: (message)s",
    ],
)
def test_the_fixed_format_lays_a_record_out(tmp_path, layout):
    names = {}
    exec(fixed(tmp_path, program("stdlib", f"formatter = logging.Formatter({layout!r})")), names)
    assert names["formatter"].format(logging.makeLogRecord({"levelname": "INFO", "msg": "a"})) == "INFO: a"


@pytest.mark.parametrize(("oldest_python", "count"), [(None, 0), ((3, 11), 0), ((3, 12), 1)])
def test_task_name_is_reserved_from_python_3_12(tmp_path, oldest_python, count):
    text = program("stdlib", 'log.info("a", extra={"taskName": 1})')
    assert len(findings(tmp_path, text, oldest_python=oldest_python)) == count

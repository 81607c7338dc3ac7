"""The logging calls that can't be checked in full, and the setting that resolves their logger."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from lintfront.config import OWN_CONFIG
from lintfront.errors import LintfrontError
from lintfront.findings import Finding, Related, Severity
from lintfront.grouping import grouped
from lintfront.linting.results import Checked
from lintfront.logcalls.loggers.causes import RULE, Cause, LoggerSetting
from lintfront.text import Position, Source, Span
from lintfront.tools.config_files import PYPROJECT
from lintfront.workspace.file import File


def of_file(file: File) -> list[Finding]:
    """A hint for each call. Its related places are the cause, and the settings with the line to add as the message."""
    hints = []
    for span, cause in [] if file.is_ignored else file.project.linter.analysis.unchecked(file.source):
        reason = f"{'only partly checked' if cause.is_partly_checked else 'not checked'}: {cause.reason}"
        related = [_at(cause.path, cause.line - 1, reason)]
        related += [_at(settings_path(file), 0, str(cause.setting))] if cause.setting else []
        hints.append(
            Finding("unchecked", "unchecked-call", f"This call is {reason}", span, Severity.HINT, related=(*related,))
        )
    return hints


def unresolved_loggers(file: File) -> Checked:
    """A hint on the first call of each. One that the file calls just once, as many a parameter is, isn't worth one."""
    hints = []
    is_wanted = RULE.code in file.project.linter.selection.codes_for(file.source.path)
    for setting, ((span, cause), *others) in calls_by_setting(file).items() if is_wanted else ():
        message = f"This logger is only partly checked: {cause.reason}. To resolve it, set `loggers.{setting}`"
        hints += [RULE.finding(message, span, related=[_at(cause.path, cause.line - 1, cause.reason)])] * bool(others)
    return Checked(hints)


def calls_by_setting(file: File) -> dict[LoggerSetting, list[tuple[Span, Cause]]]:
    """The calls of each unresolved logger, under the setting that would resolve it."""
    with suppress(LintfrontError):  # A file past our limits is reported with the findings.
        calls = () if file.is_ignored else file.project.linter.analysis.unchecked(file.source, only_unresolved=True)
        return grouped((cause.setting, (span, cause)) for span, cause in calls if cause.setting)
    return {}


def settings_path(file: File) -> Path:
    """The file that has the project's settings, or is to get them."""
    files, root = file.project.decider.files, file.project.root
    return root / (PYPROJECT if files.source(root / PYPROJECT) and not files.source(root / OWN_CONFIG) else OWN_CONFIG)


def with_setting(settings: Source, setting: LoggerSetting) -> Source:
    from lintfront.config_editing import toml  # Start-up time counts.

    table = ("tool", "lintfront") if settings.path.name == PYPROJECT else ()
    return toml.with_value(settings, (*table, "loggers", setting.name), setting.dialect)


def _at(path: Path, row: int, message: str) -> Related:
    return Related(path, Position(row, 0), Position(row, 0), message)

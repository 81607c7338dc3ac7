"""`check --unchecked`: the logging calls that can't be checked, by cause."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from click import style

from lintfront.cli.check_run import CheckRun
from lintfront.cli.machine_output import FORMATS, json_place
from lintfront.cli.reports import Note, Outcome, Report
from lintfront.cli.terminal import count, printable, relative
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.workspace import unchecked_calls


class UncheckedRun(CheckRun):
    """Its reports are the calls, each with its cause as the first note, and any setting that cures it as the second."""

    def check_paths(self, paths: Sequence[Path], places: Sequence[Path], since: str | None) -> Outcome:
        for project in self.workspace.by_project(paths):
            project.require_settings()
        return self.check_all(paths)

    def check_each(self, paths: Sequence[Path]) -> Iterator[Outcome]:
        for project, files in self.workspace.by_project(paths).items():
            project.ask_git_about(files)
        for path in paths:
            try:
                yield self.check_text(Source.read(path))
            except LintfrontError as error:
                yield Outcome(warnings=[str(error)])

    def check_text(self, source: Source) -> Outcome:
        calls = unchecked_calls.of_file(file := self.workspace.file(source))
        return Outcome([Report.of(source, call) for call in calls], warnings=file.project.git_warnings())


def render_unchecked(outcome: Outcome, output_format: str, *, statistics: bool) -> Iterator[str]:
    # A file that crashed its worker has no calls to show.
    outcome.warnings += [report.message for report in outcome.reports if not report.notes]
    calls = [report for report in outcome.reports if report.notes]
    if output_format == "json":
        yield _as_json(calls)
    elif output_format not in FORMATS:
        yield from _as_text(calls, lists_calls=not statistics)
    elif text := FORMATS[output_format](calls):
        yield text


def _as_text(calls: Sequence[Report], *, lists_calls: bool) -> Iterator[str]:
    causes = _by_cause(calls)
    for cause, group in causes:
        place = style(printable(f"{relative(cause.path)}:{cause.place}"), bold=True)
        yield f"{place}: {printable(cause.message)} ({count(len(group), 'call')})"
        for setting in group[0].notes[1:]:
            table = "tool.lintfront.loggers" if setting.path.name == "pyproject.toml" else "loggers"
            yield printable(f"    To resolve it, add to [{table}] in {relative(setting.path)}: {setting.message}")
        for call in group if lists_calls else ():
            yield printable(f"    {relative(call.path)}:{call.place}")
    if calls:
        yield f"{count(len(calls), 'logging call')} can't be checked in full, for {count(len(causes), 'cause')}."
    else:
        yield "Every logging call that was found can be checked."


def _as_json(calls: Sequence[Report]) -> str:
    causes = [
        {
            "reason": cause.message,
            "filename": str(cause.path),
            "cell": cause.cell,
            "row": cause.start.row + 1,
            "setting": next((note.message for note in group[0].notes[1:]), None),
            "calls": [*map(json_place, group)],
        }
        for cause, group in _by_cause(calls)
    ]
    return json.dumps(causes, indent=2)


def _by_cause(calls: Sequence[Report]) -> list[tuple[Note, list[Report]]]:
    """The cause that costs the most calls comes first. A logger has one, however many files import it."""
    groups: dict[object, list[Report]] = defaultdict(list)
    for call in calls:
        cause, *settings = call.notes
        groups[next(((each.path, each.message.rpartition(" = ")[0]) for each in settings), cause)].append(call)
    return sorted(((group[0].notes[0], group) for group in groups.values()), key=lambda item: -len(item[1]))

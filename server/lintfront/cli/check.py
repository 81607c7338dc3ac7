"""`lintfront check`: what the editor shows, for a terminal or CI."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from lintfront.cli import crashes, machine_output, terminal, text_output
from lintfront.cli.check_run import CheckRun, Request
from lintfront.cli.reports import Outcome
from lintfront.cli.targets import find_targets, folders_of, install_ruff_option, is_config, ruff_option
from lintfront.cli.unchecked import UncheckedRun, render_unchecked
from lintfront.errors import LintfrontError
from lintfront.findings import Severity
from lintfront.text import Source
from lintfront.workspace import Preferences
from lintfront.workspace.paths import real_path
from lintfront.workspace.rules import NEED_A_REVISION, find_rule, is_our_selector, require_known

_TEXT_FORMATS = {"full": text_output.full, "concise": text_output.concise}
_STDIN = Path("-")


def _selectors(_context: click.Context, option: click.Parameter, lists: Sequence[str]) -> tuple[str, ...] | None:
    selectors = tuple(word.strip() for each in lists for word in each.split(",") if word.strip())
    try:
        require_known(filter(is_our_selector, selectors))
    except LintfrontError as error:
        raise click.BadParameter(str(error)) from error
    return None if option.name == "select" and not lists else selectors


_codes_option = partial(click.option, multiple=True, metavar="CODES", callback=_selectors)


@click.command(short_help="Show, or fix, the findings that the editor shows.")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False, allow_dash=True, path_type=Path))
@_codes_option("--select", help="Rules to run in place of the configured ones: ours or ruff's, separated by commas.")
@_codes_option("--extend-select", help="Rules to run as well.")
@_codes_option("--ignore", help="Rules to leave out.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, and show what is left.")
@click.option("--unsafe-fixes", "unsafe", is_flag=True, help="Include the fixes that may change behaviour.")
@click.option("--add-noqa", is_flag=True, help="Suppress each finding with a comment on its line.")
@click.option("--diff", is_flag=True, help="Print the fixes as a diff and write nothing. Exits 1 if there are any.")
@click.option(
    "--unchecked", is_flag=True, help="List the logging calls that can't be checked, by cause, and no findings."
)
@click.option("--exit-zero", is_flag=True, help="Exit 0 even if there are findings.")
@click.option("--statistics", is_flag=True, help="Count the findings of each rule.")
@click.option(
    "--stdin-filename", type=click.Path(path_type=Path), help="Read the source from stdin, as if it were this file."
)
@click.option(
    "--since", metavar="REV", help="Also report files that left ruff's reach, or began outside it, since REV."
)
@click.option(
    "--baseline", metavar="REV", help="As --since, but report only the findings that are new, in pending files too."
)
@click.option("--no-baseline", is_flag=True, help="Report old findings too, despite the `baseline` setting.")
@click.option(
    "--output-format", type=click.Choice([*_TEXT_FORMATS, *machine_output.FORMATS]), default="full", show_default=True
)
@ruff_option
@install_ruff_option
@click.option("--no-ruff", "ruff_enabled", is_flag=True, flag_value=False, default=True, help="Run only our own rules.")
def check(
    paths: tuple[Path, ...],
    fix: bool,
    unsafe: bool,
    add_noqa: bool,
    diff: bool,
    unchecked: bool,
    exit_zero: bool,
    statistics: bool,
    stdin_filename: Path | None,
    since: str | None,
    baseline: str | None,
    no_baseline: bool,
    output_format: str,
    **preferences: Any,
) -> None:
    """Check the logging calls in PATHS (by default, this folder), and run ruff on the migrated files among them."""
    from_stdin = stdin_filename is not None or _STDIN in paths
    if from_stdin and set(paths) - {_STDIN}:
        raise click.UsageError("Give either paths or stdin, not both.")
    if from_stdin and since is not None:
        raise click.UsageError("--since compares files, so it can't be used with stdin.")
    if "" in (since, baseline):
        raise click.UsageError("The revision to compare with is empty. Is it a variable that isn't set?")
    if baseline and (no_baseline or since not in (None, baseline)):
        raise click.UsageError("--baseline can't be used with --no-baseline, or with another revision for --since.")
    if unchecked and (fix or add_noqa or diff or since or baseline):
        raise click.UsageError("--unchecked only lists calls, so it can't fix, suppress or compare.")
    if statistics and output_format in ("github", "gitlab", "sarif"):
        raise click.UsageError(f"--statistics has no {output_format} format.")
    stdin_path, select = stdin_filename or Path("stdin.py"), preferences["select"]
    request = Request(
        Preferences(**preferences, baseline="" if no_baseline else baseline),
        folders_of(paths),
        fix=fix or (diff and not add_noqa),
        unsafe=unsafe,
        add_noqa=add_noqa,
        write=not (diff or from_stdin),
        with_edits=output_format in ("json", "sarif") and not (statistics or diff),
        named=frozenset(path.resolve() for path in (*paths, stdin_path)),
    )
    run, rewrites_stdin = (UncheckedRun if unchecked else CheckRun)(request), from_stdin and (fix or add_noqa)
    needs_revision = select and all(find_rule(each) in NEED_A_REVISION for each in select)
    if needs_revision and not (since or run.workspace.project(paths[0] if paths else Path.cwd()).linter.baseline):
        raise click.UsageError(
            "The selected rules compare with an earlier revision. Name it with --since or --baseline."
        )
    stdin = Source.decode(real_path(stdin_path), sys.stdin.buffer.read()) if from_stdin else None
    crashes.continue_in_a_child()
    outcome = run.check_text(stdin) if stdin else _check_paths(run, paths or [Path.cwd()], since)
    if stdin and rewrites_stdin and not diff:
        click.echo((outcome.changes[0][1] if outcome.changes else stdin).encode(), nl=False)

    outcome.reports.sort(key=lambda report: (report.path, report.cell or 0, report.start, report.code))
    if diff:
        _print_diff(outcome)
    else:
        render = render_unchecked if unchecked else partial(_render, unsafe=unsafe)
        for text in render(outcome, output_format, statistics=statistics):
            # Fixed source from stdin has stdout to itself.
            terminal.echo(text, err=rewrites_stdin)
    terminal.warning(*outcome.warnings)
    for problem in dict.fromkeys(outcome.problems):
        terminal.error(problem)

    if outcome.problems:
        sys.exit(terminal.FAILED)
    failing = outcome.changes if diff else [each for each in outcome.reports if each.severity is not Severity.HINT]
    sys.exit(terminal.FINDINGS if failing and not exit_zero else terminal.CLEAN)


def _check_paths(run: CheckRun, paths: Sequence[Path], since: str | None) -> Outcome:
    files, skipped = find_targets(run.workspace, paths)
    outcome = run.check_paths(files, [*map(real_path, paths)], since)
    if files or any(map(is_config, paths)):
        return outcome
    projects = map(run.workspace.project, paths)
    reasons = [f"{terminal.relative(path)} was not checked: {reason}" for path, reason in skipped.items()]
    outcome.problems += filter(None, (project.settings_problem for project in projects))
    outcome.warnings += reasons or ["no Python files were found"]
    return outcome


def _render(outcome: Outcome, output_format: str, *, statistics: bool, unsafe: bool) -> Iterator[str]:
    if output_format in _TEXT_FORMATS:
        if statistics:
            yield from text_output.statistics(outcome, unsafe=unsafe)
        else:
            yield from (_TEXT_FORMATS[output_format](report, unsafe=unsafe) for report in outcome.reports)
        yield from text_output.summary(outcome, unsafe=unsafe)
    elif statistics:
        yield json.dumps(outcome.statistics(unsafe=unsafe), indent=2)
    elif text := machine_output.FORMATS[output_format](outcome.reports):
        yield text


def _print_diff(outcome: Outcome) -> None:
    for old, new in sorted(outcome.changes, key=lambda change: change[0].path):
        text_output.print_diff(old, new)
    for verb, number in (("fix", outcome.fixed), ("suppress", outcome.suppressed)):
        if number:
            terminal.echo(f"Would {verb} {terminal.count(number, 'error')}.", err=True)

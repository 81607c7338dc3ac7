"""`lintfront migrate`: move files under ruff."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from lintfront.cli import terminal, text_output
from lintfront.cli.plan_output import changed_names, conclude, diff_option, print_diff, print_to_dos
from lintfront.cli.reports import Report
from lintfront.cli.targets import find_targets, folders_of, install_ruff_option, ruff_option
from lintfront.errors import LintfrontError
from lintfront.workspace import Preferences, Workspace, migrating
from lintfront.workspace.migrating import Options, Plan, Policy
from lintfront.workspace.paths import real_path


@click.command(short_help="Move files, folders or globs under ruff, or lift the ignores of a rule.")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--rule", multiple=True, metavar="CODES", help="Lift the ignores of these rules, for PATHS or everywhere."
)
@diff_option
@click.option("--add-noqa", is_flag=True, help="Suppress the findings that are left, instead of listing them.")
@click.option("--unsafe-fixes", "unsafe", is_flag=True, help="Include the fixes that may change behaviour.")
@click.option("--unsafe-fixes-for", "unsafe_for", multiple=True, metavar="CODES", help="The same, for these rules.")
@click.option("--commit", is_flag=True, help="Commit the batch alone, and list it in .git-blame-ignore-revs.")
@click.option("--finish", is_flag=True, help="Once nothing is pending, remove the tools that ruff has replaced.")
@ruff_option
@install_ruff_option
def migrate(
    paths: tuple[Path, ...],
    rule: tuple[str, ...],
    diff: bool,
    add_noqa: bool,
    unsafe: bool,
    unsafe_for: tuple[str, ...],
    commit: bool,
    finish: bool,
    ruff_path: Path | None,
    install_ruff: bool,
) -> None:
    """Take PATHS off the exclude lists, apply ruff's fixes and formatter, and break long strings and comments.

    The tools that ruff replaces stop taking those files. With --rule, it is the rules that are taken off
    `ignore`, `per-file-ignores` and `# ruff: noqa` headers.

    Either everything is written or nothing is. What is left for a person is listed, and makes the exit code 1.
    """
    rules, unsafe_rules = (" ".join(given).replace(",", " ").split() for given in (rule, unsafe_for))
    if finish and (paths or rule or commit or add_noqa or unsafe or unsafe_for):
        raise click.UsageError("--finish is for the whole project, and takes no paths and no options but --diff.")
    if not rules and (rule or not (paths or finish)):
        raise click.UsageError("Option '--rule' names no rule." if rule else "Missing argument 'PATHS...'.")
    if commit and diff:
        raise click.UsageError("--diff writes nothing, so it can't be used with --commit.")
    workspace = Workspace(Preferences(ruff_path=ruff_path, install_ruff=install_ruff), folders_of(paths))
    if finish:
        plan = migrating.planned(workspace, Path.cwd(), migrating.plan_finish)
        verb = "Would change" if diff else "Changed"
        done = f"{verb} {changed_names(plan)}." if plan.changes else "Nothing to remove."
        conclude(plan, done + " The migration isn't finished: see `to do`." * bool(plan.manual), diff=diff)
    files = _files(workspace, paths or [workspace.project(Path.cwd()).root])
    with terminal.progress("Migrating") as progress:
        options = Options(Policy(unsafe, unsafe_rules=unsafe_rules), add_noqa, progress)
        plan = migrating.plan_for_files(workspace, files, rules, options)
    # A batch that would fail CI isn't committed, and isn't written either, so that the command can be run again.
    is_held = commit and bool(plan.left or plan.manual)
    told = ["Nothing was written or committed, since CI would fail."] * is_held
    if diff:
        print_diff(plan)
    elif not commit:
        plan.apply()
    elif not is_held:
        told = migrating.commit_batch(workspace.codebase(files[0]), plan, [*map(real_path, paths)], rules)
    _report(plan, rules, is_preview=diff or is_held)
    for line in told:
        terminal.echo(line)
    sys.exit(terminal.FINDINGS if plan.left or plan.manual or (diff and plan.changes) else terminal.CLEAN)


def _files(workspace: Workspace, paths: Sequence[Path]) -> list[Path]:
    """A shell's `old/*` also names files of other kinds, so those are skipped. A path that doesn't exist is a typo."""
    files, skipped = set(), []
    for path in paths:
        if not path.exists():
            if not (found := migrating.files_matching(workspace, path)):
                raise LintfrontError(f"cannot migrate {path}: it does not exist, and matches no Python file")
            files.update(found)
            continue
        found, reasons = find_targets(workspace, [path])
        # A project inside the folder has its own migration.
        files.update(workspace.by_project(found).get(workspace.project(path), found))
        if not found:
            reason = next(iter(reasons.values()), "it holds no Python file that isn't ignored")
            skipped.append(f"cannot migrate {path}: {reason}")
    if not files:
        raise LintfrontError(skipped[0])
    terminal.warning(*skipped)
    return sorted(files)


def _report(plan: Plan, rules: Sequence[str], *, is_preview: bool) -> None:
    """Beside a diff, it goes to stderr."""
    # Without the marks that would promise a fix from `--fix`.
    left = [Report.of(source, replace(found, fixes=())) for source, findings in plan.left for found in findings]
    echo = partial(terminal.echo, err=is_preview)
    for report in left:
        echo(text_output.concise(report, unsafe=False))
    print_to_dos(plan, err=is_preview)
    terminal.warning(*plan.notes, *plan.warnings)
    verb = "Would migrate" if is_preview else "Prepared" if plan.manual else "Migrated"
    subject = f"{', '.join(rules)} in " if rules else ""
    echo(terminal.printable(f"{verb} {subject}{plan.summary}"))
    if left:
        echo("Fix what is left by hand, or suppress it with `--add-noqa`.")
    if plan.unsafely_fixable:
        warning = f"`--unsafe-fixes` would fix {plan.unsafely_fixable:,}, but may change behaviour."
        echo(f"{warning} `--unsafe-fixes-for CODES` takes those of some rules.")

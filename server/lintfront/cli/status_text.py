"""The text that `lintfront status` prints."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from lintfront.cli import terminal
from lintfront.cli.terminal import count, printable
from lintfront.workspace import State
from lintfront.workspace.backlog import KEEP, Backlog, Batch, IgnoreKind, Job, RuleBacklog, Workload, describe

_BAR_WIDTH = 30
_MOST_FOLDERS = 12
_STYLES = {State.MIGRATED: "green", State.PENDING: "yellow", State.IGNORED: "dim", State.OFF: "dim"}
_IGNORES = {
    IgnoreKind.PROJECT: ("item", "of `ignore`"),
    IgnoreKind.PER_FILE: ("key", "of `per-file-ignores`"),
    IgnoreKind.HEADER: ("file", "with a `noqa` header"),
}


def print_status(measured: Sequence[Backlog], skipped: Mapping[Path, str], places: Sequence[Path]) -> None:
    # Piped output isn't wrapped, so that it can be searched.
    console = Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 240)
    for path, reason in skipped.items():
        console.print(_name(path), Text(State.IGNORED, _STYLES[State.IGNORED]), f"({printable(reason)})")
    for number, backlog in enumerate(measured):
        named = sorted(backlog.progress.decisions.keys() & places)
        for path in named:
            _print_file(console, backlog, path)
        if len(named) < len(backlog.progress.decisions):
            if number or named:
                console.print()
            _print_project(console, backlog, _scope(backlog.root, places))
        else:
            _print_assumptions(console, backlog)
            if backlog.rules:
                console.print("", _rule_table(backlog.rules))


def _print_assumptions(console: Console, backlog: Backlog) -> None:
    for assumption in backlog.ci.assumptions:
        console.print(Text(f"  {printable(assumption)}", "yellow"), soft_wrap=True)


def _scope(root: Path, places: Sequence[Path]) -> Path:
    """The part of the project that was measured."""
    inside = [place for place in places if place.is_relative_to(root)]
    return root if any(map(root.is_relative_to, places)) or not inside else Path(os.path.commonpath(inside))


def _print_file(console: Console, backlog: Backlog, path: Path) -> None:
    console.print(_name(path))
    decision = backlog.progress.decisions[path]
    jobs = (Job.LINT, decision.lint, decision.plan.lint), (Job.FORMAT, decision.format, decision.plan.format)
    for job, state, commands in jobs:
        runs = [" ".join([f"ruff {each.ruff.version}", job.subcommand, *each.arguments.words]) for each in commands]
        why = describe(decision.blockers_of(job), backlog.root) or "; ".join(runs)
        console.print(f"  {job:<6} ", Text(f"{state:<8} ", _STYLES[state]), printable(why), soft_wrap=True)
    if path in backlog.progress.waiting:
        waiting = backlog.progress.waiting_in([path])
        console.print(f"  {count(waiting.findings, 'finding')} waiting, {waiting.fixable:,} fixable")


def _print_project(console: Console, backlog: Backlog, scope: Path) -> None:
    ruffs = dict.fromkeys(f"  ruff {ruff.version} ({terminal.relative(ruff.path)})" for ruff in backlog.ruffs)
    console.print(Text(printable(str(scope)), "bold") + Text(printable("".join(ruffs)), "dim"), soft_wrap=True)
    for run in backlog.ci.runs:
        console.print(Text(f"  {printable(run.describe())}", "dim"), soft_wrap=True)
    _print_assumptions(console, backlog)
    bars = Table.grid(padding=(0, 2))
    for job in Job:
        is_off = all(decision.is_off(job) for decision in backlog.progress.decisions.values())
        off = Text(f"{State.OFF}: CI doesn't run `ruff {job.subcommand}`", _STYLES[State.OFF])
        bars.add_row(job.value, *([off] if is_off else _bar(backlog, job)))
    console.print("", bars, "")
    for part in _by_path(backlog, scope) if backlog.rules is None else _by_rule(backlog.rules):
        console.print(part, soft_wrap=isinstance(part, str))


def _by_path(backlog: Backlog, scope: Path) -> Iterator[str | Table]:
    batches, decisions = backlog.progress.batches, backlog.progress.decisions.values()
    if not batches:
        off = sum(all(map(each.is_off, Job)) for each in decisions)
        kept = sum(any(each.blockers_of(job) and not each.is_off(job) for job in Job) for each in decisions)
        exceptions = {f"{kept:,} that `{KEEP}` excludes": kept, f"{off:,} that CI doesn't run ruff on": off}
        but = " and ".join(text for text, number in exceptions.items() if number)
        if off < len(decisions):
            yield f"Every file{' here' * (scope != backlog.root)} is migrated{but and f', but for {but}'}."
    else:
        yield _batch_table(batches, backlog.root)
        if backlog.progress.is_estimate:
            yield "\nBy hand is an estimate, and past 500 files leaves out held fixes. For a small batch it is exact."
    if not any(decision.adopted for decision in decisions):
        yield "\nThe findings are those under the config that `lintfront init` would write."
        yield "`lintfront migrate PATH` writes it too, and migrates a first batch."
    if backlog.ignores:
        kinds = (f"{count(n, noun)} {of}" for kind, (noun, of) in _IGNORES.items() if (n := backlog.ignores.get(kind)))
        yield f"\nRules are turned off by {', '.join(kinds)}. `lintfront status --by rule` counts what they hide."


def _by_rule(rules: Sequence[RuleBacklog]) -> Iterator[str | Table]:
    if rules:
        yield _rule_table(rules)
        yield ""
    hidden, fixable = sum(each.hidden.findings for each in rules), sum(each.hidden.fixable for each in rules)
    if hidden:
        files = count(len({path for each in rules for path in each.files}), "file")
        yield f"Ignores and headers hide {count(hidden, 'finding')} in {files}, {fixable:,} of them fixable."
        yield "`lintfront migrate --rule CODE [PATH...]` lifts a rule."
    else:
        yield "No ignore or header hides a finding in a migrated file."


def _bar(backlog: Backlog, job: Job) -> tuple[Text, Text, str]:
    (done, total), lines_in = backlog.progress.share(job), backlog.progress.lines_in
    # Rounded down, so that 100% means finished.
    percent = 100 * len(done) // len(total) if total else 100
    filled = _BAR_WIDTH * percent // 100
    bar = Text.assemble(("█" * filled, "green"), ("░" * (_BAR_WIDTH - filled), "dim"))
    figures = f"{len(done):,} of {len(total):,} files, {lines_in(done):,} of {lines_in(total):,} lines"
    return bar, Text(f"{percent:>3}%", "bold"), figures


def _batch_table(batches: Sequence[Batch], root: Path) -> Table:
    places = [batch.blocker.place(root) or "" for batch in batches]
    title, where = "Pending, cheapest first", "Where" * any(places)
    # Naming the usual single config once leaves room for long patterns.
    configs = {place.rpartition(":")[0] for place in places}
    if len(configs) == 1 and all(places):
        title, where = f"Pending in {configs.pop()}, cheapest first", "Line"
        places = [place.rpartition(":")[2] for place in places]
    table = _table(("Files", "Findings", "Fixable", "By hand"), (title, where))
    for batch, place in zip(batches, places, strict=True):
        only = f" ({batch.jobs[0]} only)" if len(batch.jobs) == 1 else ""
        label = Text.assemble(printable(batch.title), (only, "dim"))
        table.add_row(*_figures(batch.work, batch), label, Text(printable(place), "dim"))
        # With only one batch, its folders are all that there is to choose from.
        shown = batch.folders if len(batches) == 1 else batch.folders[:_MOST_FOLDERS]
        for folder in shown:
            own = "" if folder.has_subfolders else " (without subfolders)"
            name = Text(f"  {printable(Path(os.path.relpath(folder.path, root)).as_posix())}{own}")
            table.add_row(*_figures(folder.work, batch), name, style="dim" if len(batches) > 1 else None)
        if more := len(batch.folders) - len(shown):
            table.add_row("", "", "", "", f"  and {count(more, 'more folder')}", style="dim")
    return table


def _figures(work: Workload, batch: Batch) -> list[str]:
    files, waiting = f"{len(work.files):,}", work.waiting
    if Job.LINT not in batch.jobs or waiting is None:
        return [files, *["?" if Job.LINT in batch.jobs else "-"] * 3]
    return [files, f"{waiting.findings:,}", f"{waiting.fixable:,}", f"{waiting.by_hand:,}"]


def _rule_table(rules: Sequence[RuleBacklog]) -> Table:
    has_pending = any(rule.pending for rule in rules)
    numbers = ("Files", "Hidden", "Fixable", "By hand", *["In pending files"] * has_pending)
    table = _table(numbers, ("Rule, cheapest first", "Hidden by"))
    for rule in rules:
        figures = (len(rule.files), rule.hidden.findings, rule.hidden.fixable, rule.hidden.by_hand, rule.pending)
        name = Text.assemble(printable(rule.code), (f" {printable(rule.name)}" * (rule.name != rule.code), "dim"))
        table.add_row(*(f"{each:,}" for each in figures[: len(numbers)]), name, Text(", ".join(rule.hidden_by), "dim"))
    return table


def _table(numbers: Sequence[str], names: Sequence[str]) -> Table:
    return Table(
        *(Column(header, justify="right", no_wrap=True) for header in numbers),
        *(Column(Text(printable(header)), overflow="fold") for header in names),
        box=None,
        pad_edge=False,
    )


def _name(path: Path) -> Text:
    return Text(printable(terminal.relative(path)), "bold")

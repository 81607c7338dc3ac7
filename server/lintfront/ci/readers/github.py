"""GitHub Actions: the workflows that a push or a pull request starts."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

from lintfront.ci.readers import actions
from lintfront.ci.readers.commands import UNKNOWN, Command, Enforcement, Step, expression_in, pasted
from lintfront.ci.readers.expressions import USUAL_BRANCHES, Contexts, filled, holds, resolved
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site, Syntax
from lintfront.text import Source
from lintfront.tools.documents import DataFile, read_document

_KEYS = Vocabulary(
    "the workflow, the job and the step in SchemaStore's github-workflow.json",
    read="on True jobs env defaults if needs outputs runs-on strategy steps continue-on-error uses with id run shell "
    "working-directory matrix",
    harmless="fail-fast max-parallel cache-mode concurrency container name permissions run-name secrets services "
    "timeout-minutes",
)
_REFS = {
    **dict.fromkeys(("pull_request", "pull_request_target"), "refs/pull/"),
    **dict.fromkeys(("push", "merge_group", "workflow_run"), "refs/heads/"),
}
"""The events that a change causes."""
_SHELLS = {"": "bash -e", "sh": "sh -e", "bash": "bash -eo pipefail"}
_MOST_COMBINATIONS = 256
"""GitHub's own limit."""


def jobs(source: Source, start: Command) -> Iterator[list[Step]]:
    reads_all = start.enforcement is Enforcement.NOT_RUN
    if not reads_all and not any(event in source.text for event in _REFS):
        return
    workflow = read_document(source)
    start = start.setting({"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": pasted(start.top)})
    events = [(UNKNOWN, start)] if reads_all else sorted(_events(workflow, start), key=lambda each: len(each[1].doubts))
    read = set[str]()
    for event, command in events:
        github = {"event_name": event, "ref": _REFS.get(event, "") + UNKNOWN, "ref_type": "branch"}
        yield from _jobs(workflow, command, {"github": github, "inputs": {}}, read)


def _events(workflow: DataFile, start: Command) -> Iterator[tuple[str, Command]]:
    on = _on(workflow)
    for event in (each for each in _REFS if each in (on.table() or on.strings())):
        filters, wanted = set(on.table(event)), on.strings(event, "branches") or ["*"]
        if {"tags", "tags-ignore"} & filters and not {"branches", "branches-ignore"} & filters:
            continue
        names = {name for each in wanted for name in fnmatch.filter(USUAL_BRANCHES, each)}
        names -= {name for each in on.strings(event, "branches-ignore") for name in fnmatch.filter(names, each)}
        types = set(on.strings(event, "types") or ["opened"])
        if event != "workflow_run" and names and types & {"opened", "synchronize", "checks_requested"}:
            yield event, start
        elif types != {"closed"}:
            yield event, start.doubting(f"starts on only some `{event}` events, which are assumed to be all", on)


def _on(workflow: DataFile) -> DataFile:
    """YAML reads a bare `on` as true."""
    return workflow.at(True if True in workflow.table() else "on")


def _entered(table: DataFile, start: Command, contexts: Contexts) -> Command | None:
    """How a job or a step starts. None if a change doesn't start it."""
    start.budget.spend(2)
    runs = start.enforcement is Enforcement.NOT_RUN or holds(table.get("if"), contexts)
    command = _KEYS.keys(_KEYS.keys(start, table), table.at("strategy"))
    if runs is None:
        command = command.doubting("has an `if` that is assumed to hold", table.at("if"))
    if goes_on := resolved(table.get("continue-on-error"), contexts):
        # A later step may fail in its place.
        _, is_looked_at, later = table.source.text.partition(f"steps.{table.get('id')}.outcome")
        if goes_on == UNKNOWN or (is_looked_at and "exit 1" not in later):
            command = command.doubting("may continue on error, but a failure is assumed to count", table)
        command = command.tolerated(not is_looked_at and goes_on not in (UNKNOWN, "false"))
    return None if runs is False else command


def _jobs(workflow: DataFile, start: Command, outer: Contexts, read: set[str]) -> Iterator[list[Step]]:
    """Those that were `read` for another event are left out, unless they ask which event it is."""
    outer = _with_env(workflow, _with_github({**outer, "needs": {}, "env": {}}, workspace=pasted(start.cwd)))
    skipped, start = set[str](), _KEYS.keys(start, workflow)
    for name, job in workflow.entries("jobs").items():
        if name in read and not re.search(r"event_name|github\.ref", str(job.data)):
            continue
        skipped.add(name)
        if skipped.intersection(job.strings("needs")) and not re.search("always|cancelled|failure", job.text("if")):
            continue
        for matrix in _distinct(job, outer, start):
            contexts = _with_env(job, {**outer, "matrix": matrix, "steps": {}})
            if not (command := _entered(job, start, contexts)):
                continue
            skipped.discard(name)
            read.add(name)
            if job.text("uses").startswith("./") and (source := start.read(job.text("uses"))):
                called = read_document(source)
                inputs = _inputs(_on(called).table("workflow_call", "inputs"), job, contexts)
                yield from _jobs(called, command, {**outer, "inputs": inputs}, set())
            elif job.get("uses"):
                yield list(actions.steps(_action(job, command, contexts)))
            else:
                defaults = {"shell": "pwsh" if "windows" in filled(job.get("runs-on"), contexts).lower() else ""}
                defaults |= workflow.table("defaults", "run") | job.table("defaults", "run")
                yield list(_steps(job, command, defaults, contexts))
                outer["needs"][name] = {"outputs": _only_listings(_filled_table(job.at("outputs"), contexts))}


def _distinct(job: DataFile, outer: Contexts, start: Command) -> Iterable[object]:
    """Of the combinations that differ only in version numbers and take the same steps, one is enough."""
    conditions, distinct = [step.get("if") for step in job.items("steps")], {}
    for row in _combinations(job.get("strategy", "matrix"), outer):
        start.budget.spend(1 + len(conditions) // 4)
        taken = (holds(each, {**outer, "matrix": row}) for each in conditions)
        distinct[re.sub(r"\d+(\.\d+)+", "", str(row)), *taken] = row
    return distinct.values()


def _combinations(matrix: object, contexts: Contexts) -> list[object]:
    matrix = resolved(matrix, contexts)
    if not isinstance(matrix, dict):
        return [UNKNOWN if matrix else {}]
    values = {name: resolved(each, contexts) for name, each in matrix.items()}
    axes: dict[str, list[Any]] = {name: each if isinstance(each, list) else [UNKNOWN] for name, each in values.items()}
    included, excluded = (axes.pop(name, [])[:_MOST_COMBINATIONS] for name in ("include", "exclude"))
    rows = [dict(zip(axes, row, strict=True)) for row in islice(product(*axes.values()), _MOST_COMBINATIONS) if row]
    rows = [row for row in rows if not any(isinstance(it, dict) and it.items() <= row.items() for it in excluded)]
    added: list[object] = []
    for extra in included:
        is_known = isinstance(extra, dict)
        fitting = [row for row in rows if is_known and all(row[name] == extra[name] for name in axes.keys() & extra)]
        for row in fitting:
            row.update(extra)
        added += [] if fitting else [extra]
    return [*rows, *added]


def _filled_table(table: DataFile, contexts: Contexts) -> dict[str, str]:
    return {str(name): filled(value, contexts) for name, value in table.table().items()}


def _with_env(table: DataFile, contexts: Contexts) -> Contexts:
    return {**contexts, "env": contexts["env"] | _filled_table(table.at("env"), contexts)}


def _with_github(contexts: Contexts, **values: str) -> Contexts:
    return {**contexts, "github": contexts["github"] | values}


def _inputs(declared: dict[str, Any], caller: DataFile, contexts: Contexts) -> dict[str, object]:
    defaults = {name: each.get("default") for name, each in declared.items() if isinstance(each, dict)}
    return {name: resolved(value, contexts) for name, value in (defaults | caller.table("with")).items()}


def _steps(job: DataFile, start: Command, defaults: dict[str, str], outer: Contexts) -> Iterator[Step]:
    for step in job.items("steps"):
        contexts, values, uses = _with_env(step, outer), defaults | step.table(), step.text("uses")
        if not (command := _entered(step, start.setting(contexts["env"]), contexts)):
            continue
        if script := step.text("run"):
            folder = filled(values.get("working-directory"), contexts).replace("\\", "/")
            command = command.inside(folder).at(step.at("run"))
            commands = _script(filled(script, contexts), filled(values.get("shell"), contexts), command)
            yield from commands
            if "GITHUB_OUTPUT" in script:
                outer["steps"][step.text("id")] = {"outputs": _echoed(commands)}
            if "GITHUB_ENV" in script:
                names = re.findall(r"(\w+)(?:=|<<).*GITHUB_ENV", script)
                outer = {**outer, "env": outer["env"] | dict.fromkeys(names, UNKNOWN) | _echoed(commands)}
        elif not uses:
            yield from command.doubts if "ruff" in str(values) else ()
        elif not uses.startswith("./"):
            yield from actions.steps(action := _action(step, command, contexts))
            if uses.partition("@")[0].endswith("/changed-files"):
                outer["steps"][step.text("id")] = {"outputs": actions.changed(action)}
            elif uses.startswith("actions/checkout@"):
                start = actions.checked_out(action, start)
                outer = _with_github(outer, workspace=pasted(start.cwd))
        elif source := start.read(f"{uses}/action.yml", f"{uses}/action.yaml"):
            local = read_document(source)
            inner = {**contexts, "inputs": _inputs(local.table("inputs"), step, contexts), "steps": {}}
            if "ruff" in source.text and not local.get("runs", "steps"):
                yield Doubt(Site.of_file(source), "is an action without steps, which is assumed not to run ruff")
            inner = _with_github(inner, action_path=pasted(source.path.parent))
            yield from _steps(local.at("runs"), command, {}, inner)


def _script(text: str, shell: str, start: Command) -> list[Command]:
    """Of PowerShell and cmd, only plain commands are read. Only the last of those fails the step."""
    program, _, options = _SHELLS.get(shell, shell).partition(" ")
    is_read = re.search(r"\b(ba|z|)sh$", program) is not None
    if program in ("pwsh", "powershell", "cmd"):
        text = re.sub(r"[`^]\r?\n", r"\\\n", text.replace("\\", "/").replace("$env:", "$"))
        is_read, options = not re.search(r"[{(%]|Preference|Location", text), "-o pipefail"
    if not is_read:
        start, options = start.doubting(f"is a script for {program}, which is assumed to do what bash would"), "-e"
    return commands_in(text, start, options=options)


def _action(step: DataFile, command: Command, contexts: Contexts) -> Command:
    site = replace(Site.of_value(step, syntax=Syntax.ACTION), line=step.place("uses").line)
    given = _filled_table(step.at("with"), contexts)
    return replace(command, site=site, words=(step.text("uses"),), inputs=given, is_opaque=True)


def _echoed(commands: Iterable[Command]) -> dict[str, str]:
    """The lists of files that a script leaves for later steps."""
    lines = (" ".join(each.arguments).strip().partition("=") for each in commands if each.program == "echo")
    return _only_listings({name: value for name, _, value in lines})


def _only_listings(values: dict[str, str]) -> dict[str, str]:
    """Any other value may have been set under a condition, and could then switch off a step that does run."""
    return {name: value for name, value in values.items() if expression_in(value.strip()) is not None}

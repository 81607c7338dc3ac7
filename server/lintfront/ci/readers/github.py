"""GitHub Actions: the workflows that a push or a pull request starts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice, product
from typing import Any

from lintfront.ci.invocations import Enforcement
from lintfront.ci.readers import actions
from lintfront.ci.readers.commands import UNKNOWN, Command, Step, expression_in
from lintfront.ci.readers.expressions import Contexts, filled, holds, resolved
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site, Syntax
from lintfront.text import Source
from lintfront.tools.config_files import Key
from lintfront.tools.documents import DataFile, read_document

_KEYS = Vocabulary(
    "the workflow, the job and the step in SchemaStore's github-workflow.json",
    # YAML reads a bare `on` as true.
    read="on True jobs env defaults if needs outputs runs-on strategy steps continue-on-error uses with id run shell "
    "working-directory",
    harmless="cache-mode concurrency container name permissions run-name secrets services timeout-minutes",
)
_REFS = {
    **dict.fromkeys(("pull_request", "pull_request_target"), "refs/pull/"),
    **dict.fromkeys(("push", "merge_group", "workflow_run"), "refs/heads/"),
}
"""The events that a change causes."""
_USUAL_BRANCHES = ("main", "master", "develop", "development", "devel", "dev", "trunk")
_SHELLS = {"": "bash -e", "sh": "sh -e", "bash": "bash -eo pipefail"}
_MOST_COMBINATIONS = 256
"""GitHub's own limit."""
_MOST_NESTED = 4


def jobs(source: Source, start: Command) -> Iterator[list[Step]]:
    reads_all = start.enforcement is Enforcement.NOT_RUN
    if not reads_all and not any(event in source.text for event in _REFS):
        return
    workflow = read_document(source)
    start = start.setting({"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": start.top.as_posix()})
    events = [(UNKNOWN, start)] if reads_all else sorted(_events(workflow, start), key=lambda each: len(each[1].doubts))
    read = set[object]()
    for event, command in events:
        github = {"event_name": event, "ref": _REFS.get(event, "") + UNKNOWN, "ref_type": "branch"}
        yield from _jobs(workflow, command, {"github": github, "inputs": {}}, _MOST_NESTED, read)


def _events(workflow: DataFile, start: Command) -> Iterator[tuple[str, Command]]:
    on = _on(workflow)
    for event in (each for each in _REFS if each in (workflow.table(on) or workflow.strings(on))):
        filters, branches = workflow.table(on, event), workflow.strings(on, event, "branches")
        if {"tags", "tags-ignore"} & set(filters) and not {"branches", "branches-ignore"} & set(filters):
            continue
        is_usual = not branches or any(fnmatchcase(name, each) for each in branches for name in _USUAL_BRANCHES)
        types = set(workflow.strings(on, event, "types") or ["opened"])
        if event != "workflow_run" and is_usual and types & {"opened", "synchronize", "checks_requested"}:
            yield event, start
        elif types != {"closed"}:
            text = f"starts on only some `{event}` events, which are assumed to cover every change"
            yield event, start.doubting(text, Site.of_value(workflow, on, event))


def _on(workflow: DataFile) -> str | bool:
    """YAML reads a bare `on` as true."""
    return True if True in workflow.table() else "on"


def _entered(document: DataFile, key: Key, start: Command, contexts: Contexts) -> Command | None:
    """How a job or a step starts. None if a change doesn't start it."""
    start.budget.spend(2)
    runs = start.enforcement is Enforcement.NOT_RUN or holds(document.get(*key, "if"), contexts)
    command = _KEYS.keys(start, document, *key)
    if runs is None:
        command = command.doubting("has an `if` that is assumed to hold", Site.of_value(document, *key, "if"))
    if goes_on := resolved(document.get(*key, "continue-on-error"), contexts):
        # A later step may fail in its place.
        _, is_looked_at, later = document.source.text.partition(f"steps.{document.get(*key, 'id')}.outcome")
        if goes_on == UNKNOWN or (is_looked_at and "exit 1" not in later):
            site = Site.of_value(document, *key, "continue-on-error")
            command = command.doubting("may continue on error, but a failure is assumed to count", site)
        command = command.tolerated(not is_looked_at and goes_on not in (UNKNOWN, "false"))
    return None if runs is False else command


def _jobs(workflow: DataFile, start: Command, outer: Contexts, depth: int, read: set[object]) -> Iterator[list[Step]]:
    """Those that were `read` for another event are left out, unless they ask which event it is."""
    needs: dict[str, object] = {}
    outer, skipped, start = {**outer, "needs": needs}, set[str](), _KEYS.keys(start, workflow)
    for name in workflow.table("jobs"):
        job = ("jobs", name)
        if name in read and not re.search(r"event_name|github\.ref", str(workflow.get(*job))):
            continue
        skipped.add(name)
        waits = not re.search(r"always|cancelled|failure", str(workflow.get(*job, "if")))
        if waits and skipped.intersection(workflow.strings(*job, "needs")):
            continue
        for matrix in _distinct(workflow, job, outer, start):
            contexts = {**outer, "matrix": matrix, "env": {}, "steps": {}}
            contexts = _with_env(workflow, job, _with_env(workflow, (), _with_workspace(contexts, start)))
            if not (command := _entered(workflow, job, start, contexts)):
                continue
            skipped.discard(name)
            read.add(name)
            uses = str(workflow.get(*job, "uses"))
            if depth and uses.startswith("./") and (source := start.read(uses)):
                called = read_document(source)
                inputs = _inputs(called.table(_on(called), "workflow_call", "inputs"), workflow, job, contexts)
                yield from _jobs(called, command, {**outer, "inputs": inputs}, depth - 1, set())
            elif workflow.get(*job, "uses"):
                yield list(actions.steps(_action(workflow, job, command, contexts)))
            else:
                is_windows = "windows" in filled(workflow.get(*job, "runs-on"), contexts).lower()
                defaults = {"shell": "pwsh" if is_windows else ""}
                defaults |= workflow.table("defaults", "run") | workflow.table(*job, "defaults", "run")
                yield list(_steps(workflow, (*job, "steps"), command, defaults, contexts, depth))
                outputs = {each: filled(value, contexts) for each, value in workflow.table(*job, "outputs").items()}
                needs[name] = {"outputs": _only_listings(outputs)}


def _with_workspace(contexts: dict[str, Any], start: Command) -> dict[str, Any]:
    return {**contexts, "github": contexts["github"] | {"workspace": start.cwd.as_posix()}}


def _distinct(workflow: DataFile, job: Key, outer: Contexts, start: Command) -> Iterable[object]:
    """Of the combinations that differ only in version numbers and take the same steps, one is enough."""
    conditions = [workflow.get(*step, "if") for step in workflow.keys_of_items(*job, "steps")]
    distinct = {}
    for row in _combinations(workflow.get(*job, "strategy", "matrix"), outer):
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


def _with_env(document: DataFile, key: Key, contexts: Contexts) -> dict[str, Any]:
    outer: Any = contexts["env"]
    own = {name: filled(value, contexts) for name, value in document.table(*key, "env").items()}
    return {**contexts, "env": outer | own}


def _inputs(declared: dict[str, Any], caller: DataFile, key: Key, contexts: Contexts) -> dict[str, object]:
    defaults = {name: each.get("default") for name, each in declared.items() if isinstance(each, dict)}
    return {name: resolved(value, contexts) for name, value in (defaults | caller.table(*key, "with")).items()}


def _steps(
    document: DataFile, key: Key, start: Command, defaults: dict[str, str], outer: dict[str, Any], depth: int
) -> Iterator[Step]:
    earlier = outer["steps"]
    for step in document.keys_of_items(*key):
        contexts, values = _with_env(document, step, outer), defaults | document.table(*step)
        if not (command := _entered(document, step, start.setting(contexts["env"]), contexts)):
            continue
        uses = str(values.get("uses"))
        if script := values.get("run"):
            command = command.inside(filled(values.get("working-directory"), contexts))
            command = command.at(Site.of_value(document, *step, "run"))
            commands = _script(filled(script, contexts), filled(values.get("shell"), contexts), command)
            yield from commands
            if "GITHUB_OUTPUT" in str(script):
                earlier[str(values.get("id"))] = {"outputs": _echoed(commands)}
            if "GITHUB_ENV" in str(script):
                names = re.findall(r"(\w+)(?:=|<<).*GITHUB_ENV", str(script))
                outer = {**outer, "env": outer["env"] | dict.fromkeys(names, UNKNOWN) | _echoed(commands)}
        elif uses.partition("@")[0].endswith("/changed-files"):
            earlier[str(values.get("id"))] = {"outputs": actions.changed(_action(document, step, command, contexts))}
        elif uses.startswith("actions/checkout@"):
            yield (checkout := _action(document, step, command, contexts))
            start = actions.checked_out(checkout, start)
            outer = _with_workspace(outer, start)
        elif "uses" not in values:
            yield from command.doubts if "ruff" in str(values) else ()
        elif not uses.startswith("./"):
            yield from actions.steps(_action(document, step, command, contexts))
        elif depth and (source := start.read(f"{uses}/action.yml", f"{uses}/action.yaml")):
            action = read_document(source)
            contexts["inputs"] = _inputs(action.table("inputs"), document, step, contexts)
            contexts["steps"] = {}
            contexts["github"] = contexts["github"] | {"action_path": source.path.parent.as_posix()}
            if "ruff" in source.text and not action.get("runs", "steps"):
                yield Doubt(Site.of_file(source), "is an action without steps, which is assumed not to run ruff")
            yield from _steps(action, ("runs", "steps"), command, {}, contexts, depth - 1)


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


def _action(document: DataFile, key: Key, command: Command, contexts: Contexts) -> Command:
    site = replace(Site.of_value(document, *key, syntax=Syntax.ACTION), line=document.place(*key, "uses").line)
    given = {str(each): filled(value, contexts) for each, value in document.table(*key, "with").items()}
    return replace(command, origin=site, words=(str(document.get(*key, "uses")),), inputs=given, is_opaque=True)


def _echoed(commands: Iterable[Command]) -> dict[str, str]:
    """The lists of files that a script leaves for later steps."""
    lines = (" ".join(each.arguments).strip().partition("=") for each in commands if each.program == "echo")
    return _only_listings({name: value for name, _, value in lines})


def _only_listings(values: dict[str, str]) -> dict[str, str]:
    """Any other value may have been set under a condition, and could then switch off a step that does run."""
    return {name: value for name, value in values.items() if expression_in(value.strip()) is not None}

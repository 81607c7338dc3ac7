"""GitHub Actions: the workflows that a push or a pull request starts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

from lintfront.ci.invocations import Enforcement
from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import UNKNOWN, Command, Doubt, Step, expression_in
from lintfront.ci.readers.expressions import Contexts, filled, may_hold, resolved
from lintfront.ci.readers.listings import changed_files
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.sites import Site, Syntax
from lintfront.text import Source
from lintfront.tools.config_files import Key
from lintfront.tools.documents import DataFile, read_document

_EVENTS = ("pull_request", "pull_request_target", "merge_group", "push")
_MOST_COMBINATIONS = 256
"""GitHub's own limit."""
_MOST_NESTED = 4


def jobs(source: Source, start: Command) -> Iterator[list[Step]]:
    reads_all = start.enforcement is Enforcement.NOT_RUN
    if not reads_all and not any(event in source.text for event in _EVENTS):
        return
    workflow = read_document(source)
    triggers = workflow.get(_on(workflow))
    named = [triggers] if isinstance(triggers, str) else triggers if isinstance(triggers, list | dict) else ()
    pushed = workflow.table(_on(workflow), "push")
    is_for_releases = "tags" in pushed and not {"branches", "branches-ignore"} & set(pushed)
    events = (each for each in _EVENTS if each in named and not (each == "push" and is_for_releases))
    if event := next(events, UNKNOWN if reads_all else None):
        github = {"event_name": event, "workspace": start.top.as_posix()}
        start = start.setting({"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": start.top.as_posix()})
        yield from _jobs(workflow, start, {"github": github, "inputs": {}}, _MOST_NESTED)


def _on(workflow: DataFile) -> str | bool:
    """YAML reads a bare `on` as true."""
    return True if True in workflow.table() else "on"


def _jobs(workflow: DataFile, start: Command, outer: Contexts, depth: int) -> Iterator[list[Step]]:
    needs: dict[str, object] = {}
    outer = {**outer, "needs": needs}
    for name in workflow.table("jobs"):
        job = ("jobs", name)
        if not may_hold(workflow.get(*job, "if"), outer):
            continue
        for matrix in _distinct(workflow, job, outer):
            contexts = _with_env(
                workflow, job, _with_env(workflow, (), {**outer, "matrix": matrix, "env": {}, "steps": {}})
            )
            uses = str(workflow.get(*job, "uses"))
            if depth and uses.startswith("./") and (source := start.read(uses)):
                called = read_document(source)
                inputs = _inputs(called.table(_on(called), "workflow_call", "inputs"), workflow, job, contexts)
                yield from _jobs(called, start, {**outer, "inputs": inputs}, depth - 1)
            elif workflow.get(*job, "uses"):
                yield list(_action(workflow, job, start.at(Site.of_value(workflow, *job, "uses")), contexts))
            else:
                folders = (workflow.get(*each, "defaults", "run", "working-directory") for each in (job, ()))
                folder = filled(next(filter(None, folders), "."), contexts)
                yield list(_steps(workflow, (*job, "steps"), start, folder, contexts, depth))
                outputs = {each: filled(value, contexts) for each, value in workflow.table(*job, "outputs").items()}
                needs[name] = {"outputs": _only_listings(outputs)}


def _distinct(workflow: DataFile, job: Key, outer: Contexts) -> Iterable[object]:
    """Of the combinations that differ only in version numbers and take the same steps, one is enough."""
    conditions = [workflow.get(*step, "if") for step in workflow.keys_of_items(*job, "steps")]
    distinct = {}
    for row in _combinations(workflow.get(*job, "strategy", "matrix"), outer):
        taken = (may_hold(each, {**outer, "matrix": row}) for each in conditions)
        distinct[re.sub(r"\d+(\.\d+)+", "", str(row)), *taken] = row
    return distinct.values()


def _combinations(matrix: object, contexts: Contexts) -> list[object]:
    matrix = resolved(matrix, contexts)
    if not isinstance(matrix, dict):
        return [UNKNOWN if matrix else {}]
    values = {name: resolved(each, contexts) for name, each in matrix.items()}
    axes: dict[str, list[Any]] = {name: each if isinstance(each, list) else [UNKNOWN] for name, each in values.items()}
    included, excluded = axes.pop("include", []), [each for each in axes.pop("exclude", []) if isinstance(each, dict)]
    rows = [dict(zip(axes, row, strict=True)) for row in islice(product(*axes.values()), _MOST_COMBINATIONS) if row]
    rows = [row for row in rows if not any(each.items() <= row.items() for each in excluded)]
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
    document: DataFile, key: Key, start: Command, folder: str, outer: dict[str, Any], depth: int
) -> Iterator[Step]:
    earlier = outer["steps"]
    for step in document.keys_of_items(*key):
        contexts = _with_env(document, step, outer)
        if not may_hold(document.get(*step, "if"), contexts):
            continue
        command, uses = start.setting(contexts["env"]), str(document.get(*step, "uses"))
        if script := document.get(*step, "run"):
            command = command.inside(filled(document.get(*step, "working-directory") or folder, contexts))
            commands = commands_in(filled(script, contexts), command.at(Site.of_value(document, *step, "run")))
            yield from commands
            if "GITHUB_OUTPUT" in str(script):
                earlier[str(document.get(*step, "id"))] = {"outputs": _echoed(commands)}
            if "GITHUB_ENV" in str(script):
                outer = {**outer, "env": {**outer["env"], **_echoed(commands)}}
        elif uses.partition("@")[0].endswith("/changed-files"):
            earlier[str(document.get(*step, "id"))] = {"outputs": _changed_files(document, step, contexts)}
        elif not uses.startswith("./"):
            yield from _action(document, step, command.at(Site.of_value(document, *step, "uses")), contexts)
        elif depth and (source := start.read(f"{uses}/action.yml", f"{uses}/action.yaml")):
            action = read_document(source)
            contexts["inputs"] = _inputs(action.table("inputs"), document, step, contexts)
            contexts["steps"] = {}
            contexts["github"] = contexts["github"] | {"action_path": source.path.parent.as_posix()}
            yield from _steps(action, ("runs", "steps"), start, ".", contexts, depth - 1)


def _echoed(commands: Iterable[Command]) -> dict[str, str]:
    """The lists of files that a script leaves for later steps."""
    lines = (" ".join(each.arguments).strip().partition("=") for each in commands if each.program == "echo")
    return _only_listings({name: value for name, _, value in lines})


def _only_listings(values: dict[str, str]) -> dict[str, str]:
    """Any other value may have been set under a condition, and could then switch off a step that does run."""
    return {name: value for name, value in values.items() if expression_in(value.strip()) is not None}


def _changed_files(document: DataFile, key: Key, contexts: Contexts) -> dict[str, str]:
    given = {each: filled(value, contexts) for each, value in document.table(*key, "with").items()}
    if any(re.match(r"path$|json$|dir_names$|files_(?!ignore$)", str(each)) for each in given):
        return {}
    listed = changed_files(given.get("files", "").split(), given.get("files_ignore", "").split())
    return dict.fromkeys(("all_changed_files", "all_changed_and_modified_files", "all_modified_files"), listed)


def _action(document: DataFile, key: Key, command: Command, contexts: Contexts) -> Iterator[Step]:
    """One from another repository, known by its name."""
    name, _, revision = str(document.get(*key, "uses")).lower().partition("@")
    given = {each: filled(value, contexts) for each, value in document.table(*key, "with").items()}
    site = replace(Site.of_value(document, *key, syntax=Syntax.ACTION), line=command.origin.line)
    command = command.at(site)
    yield replace(command, words=(str(document.get(*key, "uses")),), inputs=given, is_opaque=True)
    hook_arguments = given.get("extra_args") or given.get("extra-args") or "--all-files"
    if name.endswith("/ruff-action"):
        yield from _ruff_action(given, command, reads_project=not re.match(r"v[12](\.|$)", revision))
    elif "prek" in name and given.get("install-only") != "true":
        yield from _made_up(f"prek run {hook_arguments}", command.inside(given.get("working-directory")))
    elif "pre-commit" in name and not any(word in name for word in ("pre-commit-ci/", "update", "setup")):
        yield from _made_up(f"pre-commit run {hook_arguments}", command)
    elif re.search(r"\bruff\b", name):
        yield Doubt(command.origin, f"uses {name}, which can't be read from here, so it is assumed to run nothing")
    elif re.search(r"/\.github/workflows/.*(lint|style|quality)", name):
        yield Doubt(
            command.origin, f"uses {name}, which can't be read from here, so it is assumed not to run ruff", False
        )
    for script in ("run", "command", "cmd"):
        # As in the actions that retry a command or annotate its output.
        if script in given:
            yield from commands_in(given[script], command.at(Site.of_value(document, *key, "with", script)))


def _ruff_action(given: dict[str, str], command: Command, *, reads_project: bool) -> Iterator[Step]:
    """Before its third version, it took the newest ruff whatever the project pinned."""
    source = given.get("src") or "."
    if version := given.get("version") or (None if reads_project else "latest"):
        yield from installs.named([f"ruff{version}" if version[0] in "<>=~" else f"ruff@{version}"], command)
    else:
        named = given.get("version-file")
        file = command.read(named) if named else command.inside(source).read_nearest("pyproject.toml")
        declared = installs.ruff_in(installs.declared_in(file, command))
        yield from [declared] if declared else installs.named(["ruff"], command)
    yield from _made_up(f"ruff {given.get('args') or 'check'} {source}", command)


def _made_up(script: str, command: Command) -> Iterator[Command]:
    """What an action runs. It is written nowhere, so its site is the step."""
    return (each.at(command.origin) for each in commands_in(script.replace("\n", " "), command))

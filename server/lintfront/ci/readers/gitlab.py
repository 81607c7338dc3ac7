"""GitLab CI: the jobs of `.gitlab-ci.yml` and of the local files that it includes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from lintfront.ci.invocations import Enforcement
from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import UNKNOWN, Command, Step, bounded
from lintfront.ci.readers.expressions import resolved
from lintfront.ci.readers.shell import commands_in_lines
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site
from lintfront.text import Source
from lintfront.tools import globs, timed_regex
from lintfront.tools.config_files import Key
from lintfront.tools.documents import DataFile, read_document

_KEYS = Vocabulary(
    "the job, the rule and the include in GitLab's ci.json",
    read="after_script allow_failure before_script except extends if image local only parallel refs rules script "
    "variables when",
    harmless="artifacts cache changes coverage dependencies description id_tokens interruptible needs resource_group "
    "retry secrets services stage start_in tags timeout",
)
_UNSET = dict.fromkeys(
    ("COMMIT_TAG", "COMMIT_BRANCH", "MERGE_REQUEST_ID", "MERGE_REQUEST_IID", "OPEN_MERGE_REQUESTS"), ""
)
_UNSET |= {"COMMIT_MESSAGE": "", "COMMIT_TITLE": "", "MERGE_REQUEST_TITLE": "", "MERGE_REQUEST_LABELS": ""}
_CHANGES = [
    {"PIPELINE_SOURCE": "merge_request_event", "MERGE_REQUEST_ID": "1", "MERGE_REQUEST_IID": "1"},
    *({"PIPELINE_SOURCE": "push", "COMMIT_BRANCH": name} for name in ("topic", "main", "master")),
]
"""The pipelines that a change starts, by their predefined variables."""
_OPERAND = re.compile(
    r"\$\{?(?P<name>\w+)\}?(?:\s*(?P<sign>[=!])~\s*/(?P<pattern>(?:\\.|[^/\\])+)/(?P<flags>i?))?"
    r"""|(?P<text>"[^"]*"|'[^']*')"""
)
_MOST_NESTED = 5
_Found = tuple[DataFile, Key]


def jobs(source: Source, start: Command) -> Iterator[list[Step]]:
    config = _Config(_with_includes(source, start), start)
    start = start.setting({"GITLAB_CI": "true", "CI_PROJECT_DIR": start.top.as_posix()})
    for name in dict.fromkeys(name for document in config.documents for name in document.table()):
        if not str(name).startswith(".") and config.setting(name, "script"):
            for variables in config.variables(name):
                starts = (_started(config, name, _with_variables(start, variables), each) for each in _CHANGES)
                if command := min(filter(None, starts), key=lambda it: (-it.enforcement, len(it.doubts)), default=None):
                    yield list(_steps(config, name, command))
    for document in config.documents:
        for key in document.keys_of_items("include"):
            if re.search(r"ruff|lint", str(document.get(*key))) and not _local(document, key):
                yield [
                    Doubt(
                        document.place(*key), "includes a file from elsewhere, which is assumed not to run ruff", False
                    )
                ]


def _local(document: DataFile, key: Key) -> str | None:
    name = document.get(*key, "local") or document.get(*key)
    return name.lstrip("/") if isinstance(name, str) and "://" not in name else None


def _with_includes(source: Source, start: Command) -> dict[DataFile, Command]:
    """Each with the doubts about its being included. The including file comes first, since its settings win."""
    found, waiting = dict[DataFile, Command](), [(source, start)]
    while waiting:
        source, command = waiting.pop()
        if (document := read_document(source)) in found:
            continue
        found[document] = command
        children = [(name, "trigger", "include") for name in document.table()]
        for key in (key for each in [*children, ("include",)] for key in document.keys_of_items(*each)):
            included = _KEYS.keys(command, document, *key)
            if document.get(*key, "rules"):
                included = included.doubting("has rules that are assumed to hold", Site.of_value(document, *key))
            start.budget.spend(len(paths := _matching(_local(document, key) or "", start)))
            waiting += [(other, included) for other in map(start.read, paths) if other]
    return found


def _matching(pattern: str, start: Command) -> list[Path]:
    """There, `**` also stands for a part of a name."""
    if "*" not in pattern:
        return [start.path(pattern)]
    folder, expression = pattern.partition("*")[0].rpartition("/")[0], globs.expression(pattern, crosses_folders=False)
    is_deep = "**" in pattern or "/" in pattern.partition("*")[2]
    paths = start.files.children(start.path(folder), "**/" * is_deep + "*.y*ml") if start.has(folder) else []
    return [path for path in paths if re.fullmatch(expression, path.relative_to(start.top).as_posix())]


def _started(config: _Config, job: str, start: Command, change: Mapping[str, str]) -> Command | None:
    """How the job starts in one of the pipelines of a change. None if it doesn't, or only by hand."""
    if start.enforcement is Enforcement.NOT_RUN:
        return start
    branch = change.get("COMMIT_BRANCH", "topic")
    own = {**_UNSET, **change, "COMMIT_REF_NAME": branch, "DEFAULT_BRANCH": "main"}
    variables = {**start.variables, **{f"CI_{name}": value for name, value in own.items()}}
    command, chosen = config.checked(job, start), dict[str, object]()
    for rules in filter(None, [config.find(("workflow", "rules")), config.setting(job, "rules")]):
        for document, key in config.items(rules, _MOST_NESTED):
            fits = _holds(document.get(*key, "if"), variables)
            chosen = document.table(*key)
            if fits is None:
                command = command.doubting(
                    "has a rule that can't be told, so the job is assumed to run", Site.of_value(document, *key)
                )
            if fits or (fits is None and chosen.get("when") not in ("never", "manual")):
                command = _with_variables(_KEYS.keys(command, document, *key), document.table(*key, "variables"))
                break
        else:
            return None
        if chosen.get("when") == "never":
            return None
    refs = {"branches", "pushes", branch} if "COMMIT_BRANCH" in change else {"merge_requests"}
    for name, is_wanted in (("only", True), ("except", False)):
        if found := config.setting(job, name):
            listed = found[0].strings(*found[1]) or found[0].strings(*found[1], "refs")
            if found[0].get(*found[1], "variables") or any(re.search("^/|@", each) for each in listed):
                command = command.doubting(
                    f"has `{name}`, which is assumed to let the job run", Site.of_value(found[0], *found[1])
                )
            elif listed and bool(refs.intersection(listed)) != is_wanted:
                return None
    may_fail = chosen.get("allow_failure", config.value(job, "allow_failure"))
    if isinstance(may_fail, dict):
        may_fail = "1" in re.findall(r"\d+", str(may_fail))
    is_started = (chosen.get("when") or config.value(job, "when")) not in ("manual", "never", "on_failure")
    return command.tolerated(may_fail) if is_started else None


def _holds(condition: object, variables: Mapping[str, str]) -> bool | None:
    """By way of GitHub's syntax, which lacks only the regular expressions."""

    def translated(token: re.Match[str]) -> str:
        value = variables.get(token["name"], UNKNOWN) if token["name"] else token["text"][1:-1]
        if token["pattern"] and UNKNOWN not in value:
            return str(
                timed_regex.search(f"(?{token['flags'] or 's'}){token['pattern']}", value) == (token["sign"] == "=")
            ).lower()
        return "'{}'".format(value.replace("'", "''"))

    value = condition is None or resolved(f"${{{{ {_OPERAND.sub(translated, str(condition))} }}}}", {})
    return None if UNKNOWN in str(value) else bool(value)


def _with_variables(command: Command, variables: Mapping[str, object]) -> Command:
    known = {**command.variables, **{name: str(value) for name, value in variables.items()}}
    return command.setting({name: _filled(str(value), known) for name, value in variables.items()})


def _filled(text: str, variables: dict[str, str]) -> str:
    return bounded(re.sub(r"\$\{?(\w+)\}?", lambda name: variables.get(name[1], UNKNOWN), text))


def _steps(config: _Config, job: str, start: Command) -> Iterator[Step]:
    image = _filled(config.text(job, "image"), dict(start.variables))
    if (found := config.setting(job, "image")) and (tag := re.search(r"/ruff(?::(\d+\.\d+\.\d+)|:[a-z]|$)", image)):
        yield from installs.named([f"ruff@{tag[1] or 'latest'}"], start.at(Site.of_value(found[0], *found[1])))
    for names in (("before_script", "script"), ("after_script",)):
        parts = filter(None, (config.setting(job, name) for name in names))
        items = ((document, key) for part in parts for document, key in config.items(part, _MOST_NESTED))
        lines = (
            (re.sub(r"\$\[\[.*?\]\]", UNKNOWN, str(each.get(*key))), Site.of_value(each, *key)) for each, key in items
        )
        yield from commands_in_lines(lines, start.tolerated("script" not in names), options="-eo pipefail")


@dataclass(frozen=True)
class _Config:
    documents: dict[DataFile, Command]
    start: Command

    def checked(self, job: str, command: Command) -> Command:
        """With the doubts about the job's keys, and about what it extends."""
        for name in self._lineage(job):
            owners = [each for each in self.documents if each.table(name)]
            for document in owners:
                command = _KEYS.keys(
                    replace(command, doubts=command.doubts + self.documents[document].doubts), document, name
                )
            if not owners and (found := self.setting(job, "script")):
                text = f"extends `{name}` from elsewhere, which is assumed not to matter"
                command = command.doubting(text, Site.of_value(found[0], *found[1]))
        return command

    def value(self, job: str, name: str) -> object:
        found = self.setting(job, name)
        return found and found[0].get(*found[1])

    def setting(self, job: str, name: str) -> _Found | None:
        """The job's own, or else that of what it extends, or else the default."""
        keys = [*((each, name) for each in self._lineage(job)), ("default", name), (name,)]
        return next(filter(None, map(self.find, keys)), None)

    def text(self, job: str, name: str) -> str:
        found = self.setting(job, name)
        return "".join(found[0].strings(*found[1]) or found[0].strings(*found[1], "name")) if found else ""

    def variables(self, job: str) -> Iterator[dict[str, object]]:
        """For each row of the job's `parallel:matrix`."""
        keys = [("variables",), *((each, "variables") for each in reversed(self._lineage(job)))]
        common = {
            name: "".join(document.strings(*key, name) or document.strings(*key, name, "value"))
            for key in keys
            for document in reversed(self.documents)
            for name in document.table(*key)
        }
        document, key = self.setting(job, "parallel") or (next(iter(self.documents)), (job, "parallel"))
        for row in document.keys_of_items(*key, "matrix") or [(*key, "matrix")]:
            axes = {name: document.strings(*row, name) for name in document.table(*row)}
            for values in product(*axes.values()):
                self.start.budget.spend(20)
                yield {**common, **dict(zip(axes, values, strict=True))}

    def items(self, found: _Found, depth: int) -> Iterator[_Found]:
        """Of a list, with nested lists and references spelt out."""
        self.start.budget.spend()
        document, key = found
        value = document.get(*key)
        if isinstance(value, str | dict):
            yield found
        elif isinstance(value, tuple) and depth and (referred := self.find(tuple(map(str, value)))):
            yield from self.items(referred, depth - 1)
        elif isinstance(value, list) and depth:
            for item in document.keys_of_items(*key):
                yield from self.items((document, item), depth - 1)

    def _lineage(self, job: str) -> list[str]:
        """The job and all that it extends, the strongest first."""
        lineage, waiting = list[str](), [job]
        while waiting:
            if (name := waiting.pop()) not in lineage:
                self.start.budget.spend(len(lineage) // 4)
                lineage.append(name)
                found = self.find((name, "extends"))
                waiting += found[0].strings(*found[1]) if found else []
        return lineage

    def find(self, key: Key) -> _Found | None:
        self.start.budget.spend(len(self.documents) // 20)
        return next(((document, key) for document in self.documents if document.get(*key) is not None), None)

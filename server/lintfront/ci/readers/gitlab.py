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
_UNSET = re.compile(r"CI_(COMMIT_(TAG|BRANCH|MESSAGE|TITLE)|MERGE_REQUEST_(I?ID|TITLE|LABELS)|OPEN_MERGE_REQUESTS)")
_CHANGES = [
    {"CI_PIPELINE_SOURCE": "merge_request_event", "CI_MERGE_REQUEST_ID": "1", "CI_MERGE_REQUEST_IID": "1"},
    *({"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": name} for name in ("topic", "main", "master")),
]
"""The pipelines that a change starts, by their predefined variables."""
_OPERAND = re.compile(
    r"\$\{?(?P<name>\w+)\}?(?:\s*(?P<sign>[=!])~\s*/(?P<pattern>(?:\\.|[^/\\])+)/(?P<flags>i?))?"
    r"""|(?P<text>"[^"]*"|'[^']*')"""
)
_INPUT = re.compile(r"\$\[\[.*?\]\]")
_NOT_STARTED = ("manual", "never", "on_failure")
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
                text = "includes a file from elsewhere, which is assumed not to run ruff"
                yield [Doubt(document.place(*key), text, is_risky=False)]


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
    depths = range(_MOST_NESTED if "**" in pattern else pattern.partition("*")[2].count("/") + 1)
    base = start.path(folder)
    paths = [path for n in depths if start.has(folder) for path in start.files.children(base, "*/" * n + "*.y*ml")]
    start.budget.spend(100)
    return [path for path in paths if re.fullmatch(expression, path.relative_to(start.top).as_posix())]


def _started(config: _Config, job: str, start: Command, change: Mapping[str, str]) -> Command | None:
    """How the job starts in one of the pipelines of a change. None if it doesn't, or only by hand."""
    if start.enforcement is Enforcement.NOT_RUN:
        return start
    branch = change.get("CI_COMMIT_BRANCH", "topic")
    variables = {**start.variables, **change, "CI_COMMIT_REF_NAME": branch, "CI_DEFAULT_BRANCH": "main"}
    command, chosen = config.checked(job, start), dict[str, object]()
    for rules in filter(None, [config.find(("workflow", "rules")), config.setting(job, "rules")]):
        if not (ruled := _ruled(config.items(rules, _MOST_NESTED), variables, command)):
            return None
        command, chosen = ruled
    refs = {"branches", "pushes", branch} if "CI_COMMIT_BRANCH" in change else {"merge_requests"}
    for name, is_wanted in (("only", True), ("except", False)):
        for document, key in filter(None, [config.setting(job, name)]):
            listed = document.strings(*key) or document.strings(*key, "refs")
            if document.get(*key, "variables") or any(re.search("^/|@", each) for each in listed):
                command = command.doubting(f"has `{name}`, which is assumed to hold", Site.of_value(document, *key))
            elif listed and refs.isdisjoint(listed) == is_wanted:
                return None
    may_fail = chosen.get("allow_failure", config.value(job, "allow_failure"))
    if isinstance(may_fail, dict):
        may_fail = "1" in re.findall(r"\d+", str(may_fail))
    return None if chosen.get("when", config.value(job, "when")) in _NOT_STARTED else command.tolerated(may_fail)


def _ruled(
    rules: Iterator[_Found], variables: Mapping[str, str], start: Command
) -> tuple[Command, dict[str, object]] | None:
    """The rule that starts the job. One that can't be told is no matter if a sure one after it has the same effect."""
    candidates: list[_Found] = []
    for document, key in rules:
        if (fits := _holds(document.get(*key, "if"), variables)) is not False:
            candidates.append((document, key))
        if fits:
            break
    effects = {(str(each.get(*key, "when")), str(each.get(*key, "allow_failure"))) for each, key in candidates}
    for document, key in (each for each in reversed(candidates) if each[0].get(*each[1], "when") not in _NOT_STARTED):
        if not fits or len(effects) > 1:
            start = start.doubting("has rules that are assumed to start the job", Site.of_value(document, *key))
        start = _KEYS.keys(start, document, *key)
        return _with_variables(start, document.table(*key, "variables")), document.table(*key)
    return None


def _holds(condition: object, variables: Mapping[str, str]) -> bool | None:
    """By way of GitHub's syntax, which lacks only the regular expressions."""

    def translated(token: re.Match[str]) -> str:
        name, pattern = token["name"], token["pattern"]
        value = variables.get(name, "" if _UNSET.fullmatch(name) else UNKNOWN) if name else token["text"][1:-1]
        if pattern and UNKNOWN not in value:
            matches = timed_regex.search(f"(?{token['flags'] or 's'}){pattern}", value)
            return "true" if matches == (token["sign"] == "=") else "false"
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
        items = (each for part in parts for each in config.items(part, _MOST_NESTED))
        lines = ((_INPUT.sub(UNKNOWN, str(each.get(*key))), Site.of_value(each, *key)) for each, key in items)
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
                command = replace(command, doubts=command.doubts + self.documents[document].doubts)
                command = _KEYS.keys(command, document, name)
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

"""GitLab CI: the jobs of `.gitlab-ci.yml` and of the local files that it includes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import UNKNOWN, Command, Enforcement, Step, bounded, pasted
from lintfront.ci.readers.expressions import resolved
from lintfront.ci.readers.shell import commands_in_lines
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site
from lintfront.text import Source
from lintfront.tools import globs, timed_regex
from lintfront.tools.documents import DataFile, read_document

_KEYS = Vocabulary(
    "the job, the rule and the include in GitLab's ci.json",
    read="after_script allow_failure before_script except extends if image local needs only parallel refs rules "
    "script variables when",
    harmless="artifacts cache changes coverage dependencies description id_tokens interruptible resource_group retry "
    "secrets services stage start_in tags timeout",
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
_DEEPEST_INCLUDE = 5
_Table = dict[str, object]


def jobs(source: Source, start: Command) -> Iterator[list[Step]]:
    config = _Config(_with_includes(source, start), start)
    start = start.setting({"GITLAB_CI": "true", "CI_PROJECT_DIR": pasted(start.top)})
    for name in dict.fromkeys(name for document in config.documents for name in document.entries()):
        if not name.startswith(".") and config.setting(name, "script").data:
            for variables in config.variables(name):
                starts = (_started(config, name, _with_variables(start, variables), each) for each in _CHANGES)
                if command := min(filter(None, starts), key=lambda it: (-it.enforcement, len(it.doubts)), default=None):
                    yield list(_steps(config, name, command))
    for include in (each for document in config.documents for each in document.items("include")):
        if re.search(r"ruff|lint", str(include.data)) and not _local(include):
            yield [start.at(include).aside("includes a file from elsewhere, which is assumed not to run ruff")]


def _local(include: DataFile) -> str:
    name = include.text("local") or include.text()
    return "" if "://" in name else name.lstrip("/")


def _with_includes(source: Source, start: Command) -> dict[DataFile, Command]:
    """Each with the doubts about its being included. The including file comes first, since its settings win."""
    found, waiting = dict[DataFile, Command](), [(source, start)]
    while waiting:
        source, command = waiting.pop()
        if (document := read_document(source)) in found:
            continue
        found[document] = command
        children = (each for job in document.entries().values() for each in job.items("trigger", "include"))
        for include in (*children, *document.items("include")):
            included = _KEYS.keys(command, include)
            if include.get("rules"):
                included = included.doubting("has rules that are assumed to hold", include)
            start.budget.spend(len(paths := _matching(_local(include), start)))
            waiting += [(other, included) for other in start.read_each(*paths)]
    return found


def _matching(pattern: str, start: Command) -> list[Path]:
    """There, `**` also stands for a part of a name."""
    if "*" not in pattern:
        return [start.path(pattern)]
    folder, expression = pattern.partition("*")[0].rpartition("/")[0], globs.expression(pattern, crosses_folders=False)
    depths = range(_DEEPEST_INCLUDE if "**" in pattern else pattern.partition("*")[2].count("/") + 1)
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
    for rules in (each for each in (config.find("workflow", "rules"), config.setting(job, "rules")) if each.data):
        if not (ruled := _ruled(config.items(rules), variables, command)):
            return None
        command, chosen = ruled
    refs = {"branches", "pushes", branch} if "CI_COMMIT_BRANCH" in change else {"merge_requests"}
    for name, is_wanted in (("only", True), ("except", False)):
        limit = config.setting(job, name)
        listed = limit.strings() or limit.strings("refs")
        if limit.get("variables") or any(re.search("^/|@", each) for each in listed):
            command = command.doubting(f"has `{name}`, which is assumed to hold", limit)
        elif listed and refs.isdisjoint(listed) == is_wanted:
            return None
    may_fail = chosen.get("allow_failure", config.setting(job, "allow_failure").data)
    if isinstance(may_fail, dict):
        may_fail = "1" in re.findall(r"\d+", str(may_fail))
    return None if chosen.get("when", config.setting(job, "when").data) in _NOT_STARTED else command.tolerated(may_fail)


def _ruled(rules: Iterator[DataFile], variables: Mapping[str, str], start: Command) -> tuple[Command, _Table] | None:
    """The rule that starts the job. One that can't be told is no matter if a sure one after it has the same effect."""
    candidates = []
    for rule in rules:
        if (fits := _holds(rule.get("if"), variables)) is not False:
            candidates.append(rule)
        if fits:
            break
    for rule in (each for each in reversed(candidates) if each.get("when") not in _NOT_STARTED):
        if not fits or len({(each.text("when"), each.text("allow_failure")) for each in candidates}) > 1:
            start = start.doubting("has rules that are assumed to start the job", rule)
        return _with_variables(_KEYS.keys(start, rule), rule.table("variables")), rule.table()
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
    image = config.setting(job, "image")
    name = _filled(image.text() or image.text("name"), dict(start.variables))
    if tag := re.search(r"/ruff(?::(\d+\.\d+\.\d+)|:[a-z]|$)", name):
        yield from installs.named([f"ruff@{tag[1] or 'latest'}"], start.at(image))
    for names in (("before_script", "script"), ("after_script",)):
        items = (each for name in names for each in config.items(config.setting(job, name)))
        lines = ((_INPUT.sub(UNKNOWN, each.text()), Site.of_value(each)) for each in items)
        yield from commands_in_lines(lines, start.tolerated("script" not in names), options="-eo pipefail")


@dataclass(frozen=True)
class _Config:
    documents: dict[DataFile, Command]
    start: Command

    def checked(self, job: str, command: Command) -> Command:
        """With the doubts about the job's keys, and about what it extends."""
        command = _KEYS.keys(command, self.find("default"))
        for needed in self.setting(job, "needs").items():
            if self.setting(needed.text() or needed.text("job"), "when").data == "manual":
                command = command.doubting("waits for a manual job, which is assumed to be started", needed)
        for name in self._lineage(job):
            owners = [each for each in self.documents if each.table(name)]
            for document in owners:
                command = replace(command, doubts=command.doubts + self.documents[document].doubts)
                command = _KEYS.keys(command, document.at(name))
            if not owners:
                text = f"extends `{name}` from elsewhere, which is assumed not to matter"
                command = command.doubting(text, self.setting(job, "extends"))
        return command

    def setting(self, job: str, name: str) -> DataFile:
        """The job's own, or else that of what it extends, or else the default."""
        found = (self.find(each, name) for each in (*self._lineage(job), "default"))
        return next((each for each in found if each.data is not None), self.find(name))

    def variables(self, job: str) -> Iterator[_Table]:
        """For each row of the job's `parallel:matrix`."""
        keys = [("variables",), *((each, "variables") for each in reversed(self._lineage(job)))]
        tables = (document.entries(*key) for key in keys for document in reversed(self.documents))
        common = {name: value.text() or value.text("value") for table in tables for name, value in table.items()}
        matrix = self.setting(job, "parallel").at("matrix")
        for row in matrix.items() or [matrix]:
            axes = {name: value.strings() for name, value in row.entries().items()}
            for values in product(*axes.values()):
                self.start.budget.spend(20)
                yield {**common, **dict(zip(axes, values, strict=True))}

    def items(self, value: DataFile) -> Iterator[DataFile]:
        """Of a list, with nested lists and references spelt out."""
        self.start.budget.spend()
        if isinstance(value.data, str | dict):
            yield value
        elif isinstance(value.data, tuple | list):
            for item in [self.find(*map(str, value.data))] if isinstance(value.data, tuple) else value.items():
                yield from self.items(item)

    def _lineage(self, job: str) -> list[str]:
        """The job and all that it extends, the strongest first."""
        inherited = [each for base in reversed(self.find(job, "extends").strings()) for each in self._lineage(base)]
        self.start.budget.spend(len(inherited) // 4)
        return list(dict.fromkeys([job, *inherited]))

    def find(self, *key: str) -> DataFile:
        """In the first document that has it. Its data is None if there is none."""
        self.start.budget.spend(len(self.documents) // 20)
        return min(self.documents, key=lambda document: document.get(*key) is None).at(*key)

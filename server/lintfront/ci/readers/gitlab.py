"""GitLab CI: the jobs of `.gitlab-ci.yml` and of the local files that it includes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import UNKNOWN, Command, Step, bounded
from lintfront.ci.readers.shell import commands_in_lines
from lintfront.ci.sites import Site
from lintfront.text import Source
from lintfront.tools.config_files import Key
from lintfront.tools.documents import DataFile, read_document

_MOST_NESTED = 5
_MOST_ITEMS = 500
_Found = tuple[DataFile, Key]


def jobs(source: Source, start: Command) -> Iterator[list[Step]]:
    config = _Config(list(dict.fromkeys(_with_includes(read_document(source), start, _MOST_NESTED))))
    start = start.setting({"GITLAB_CI": "true", "CI_PROJECT_DIR": start.top.as_posix()})
    for name in dict.fromkeys(name for document in config.documents for name in document.table()):
        if not str(name).startswith(".") and config.setting(name, "script") and config.text(name, "when") != "manual":
            for variables in config.variables(name):
                yield list(_steps(config, name, _with_variables(start, variables)))


def _with_includes(document: DataFile, start: Command, depth: int) -> Iterator[DataFile]:
    """The including file first, since its settings win."""
    yield document
    for key in document.keys_of_items("include") if depth else ():
        name = document.get(*key, "local") or document.get(*key)
        if isinstance(name, str):
            path = start.path(name.lstrip("/"))
            for each in start.files.children(path.parent, path.name) if "*" in path.name else [path]:
                if source := start.read(each):
                    yield from _with_includes(read_document(source), start, depth - 1)


def _with_variables(command: Command, variables: dict[str, object]) -> Command:
    known = {**command.variables, **{name: str(value) for name, value in variables.items()}}
    return command.setting({name: _filled(str(value), known) for name, value in variables.items()})


def _filled(text: str, variables: dict[str, str]) -> str:
    return bounded(re.sub(r"\$\{?(\w+)\}?", lambda name: variables.get(name[1], UNKNOWN), text))


def _steps(config: _Config, job: str, start: Command) -> Iterator[Step]:
    image = _filled(config.text(job, "image"), dict(start.variables))
    if (found := config.setting(job, "image")) and (tag := re.search(r"/ruff(?::(\d+\.\d+\.\d+)|:[a-z]|$)", image)):
        yield from installs.named([f"ruff@{tag[1] or 'latest'}"], start.at(Site.of_value(found[0], *found[1])))
    parts = filter(None, (config.setting(job, name) for name in ("before_script", "script")))
    lines = (line for part in parts for line in config.lines(part, _MOST_NESTED))
    yield from commands_in_lines(islice(lines, _MOST_ITEMS), start)


@dataclass(frozen=True)
class _Config:
    documents: list[DataFile]

    def setting(self, job: str, name: str) -> _Found | None:
        """The job's own, or else that of what it extends, or else the default."""
        keys = [*((each, name) for each in self._lineage(job)), ("default", name), (name,)]
        return next(filter(None, map(self._find, keys)), None)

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
        document, key = self.setting(job, "parallel") or (self.documents[0], (job, "parallel"))
        for row in document.keys_of_items(*key, "matrix") or [(*key, "matrix")]:
            axes = {name: document.strings(*row, name) for name in document.table(*row)}
            for values in islice(product(*axes.values()), _MOST_ITEMS):
                yield {**common, **dict(zip(axes, values, strict=True))}

    def lines(self, found: _Found, depth: int) -> Iterator[tuple[str, Site]]:
        document, key = found
        value = document.get(*key)
        if isinstance(value, str):
            yield value, Site.of_value(document, *key)
        elif isinstance(value, tuple) and depth and (referred := self._find(tuple(map(str, value)))):
            yield from self.lines(referred, depth - 1)
        elif isinstance(value, list) and depth:
            for item in document.keys_of_items(*key):
                yield from self.lines((document, item), depth - 1)

    def _lineage(self, job: str) -> list[str]:
        """The job and all that it extends, the strongest first."""
        lineage, waiting = [], [job]
        while waiting:
            if (name := waiting.pop()) not in lineage:
                lineage.append(name)
                found = self._find((name, "extends"))
                waiting += found[0].strings(*found[1]) if found else []
        return lineage

    def _find(self, key: Key) -> _Found | None:
        return next(((document, key) for document in self.documents if document.get(*key) is not None), None)

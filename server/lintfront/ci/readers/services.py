"""The CI services whose configs are read, and the jobs of each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from lintfront.ci.readers import github, gitlab
from lintfront.ci.readers.commands import Command, Step
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import Key
from lintfront.tools.documents import DataFile, read_document

JobReader = Callable[[Source, Command], Iterator[list[Step]]]

_SCRIPT_KEYS = ("install", "script", "run", "command", "commands", "bash")


def _every_script(source: Source, start: Command) -> Iterator[list[Step]]:
    """The other services' configs differ in their conditions and variables, but not in how they hold commands."""
    document = read_document(source)
    start = start.doubting("is read without its conditions, so each script is assumed to run", Site.of_file(source))
    keys = (key for key in _keys(document, ()) if isinstance(document.get(*key), str))
    scripts = (key for key in keys if [None, *(step for step in key if isinstance(step, str))][-1] in _SCRIPT_KEYS)
    # A long pipeline repeats a few scripts, which would use up what one job may start.
    distinct: dict[str, Key] = {}
    for key in scripts:
        distinct.setdefault(document.get(*key), key)
    yield [
        each
        for text, key in distinct.items()
        for each in commands_in(text, start.at(Site.of_value(document, *key)), options="-e")
    ]


def _keys(document: DataFile, key: Key) -> Iterator[Key]:
    yield key
    value = document.get(*key)
    for step in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from _keys(document, (*key, step))


def jobs(pattern: str, source: Source, start: Command) -> list[list[Step]]:
    """Of the config that one of the patterns below found."""
    try:
        return list(READERS[pattern](source, replace(start, budget=start.budget.share())))
    except (LintfrontError, RecursionError) as error:
        return [[Doubt(Site.of_file(source), f"can't be read, so it is assumed not to run ruff ({error})")]]


def _unread(source: Source, start: Command) -> Iterator[list[Step]]:
    if "ruff" in source.text:
        yield [Doubt(Site.of_file(source), "names ruff but can't be read, so it is assumed not to run it")]


READERS: dict[str, JobReader] = {
    ".github/workflows/*.y*ml": github.jobs,
    ".forgejo/workflows/*.y*ml": github.jobs,
    ".gitea/workflows/*.y*ml": github.jobs,
    ".gitlab-ci.yml": gitlab.jobs,
    ".circleci/config.yml": _every_script,
    ".buildkite/pipeline.yml": _every_script,
    ".travis.yml": _every_script,
    ".woodpecker.yml": _every_script,
    ".woodpecker/*.y*ml": _every_script,
    ".drone.yml": _every_script,
    "azure-pipelines.yml": _every_script,
    "bitbucket-pipelines.yml": _every_script,
    ".zuul.yaml": _unread,
    "Jenkinsfile": _unread,
}

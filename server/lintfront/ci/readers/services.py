"""The CI services whose configs are read, and the jobs of each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from lintfront.ci.readers import github, gitlab
from lintfront.ci.readers.commands import Command, Step
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.documents import DataFile, read_document

JobReader = Callable[[Source, Command], Iterator[list[Step]]]

_SCRIPT_KEYS = ("install", "script", "run", "command", "commands", "bash")


def configs(start: Command) -> Iterator[tuple[Source, JobReader]]:
    for pattern, reader in _READERS.items():
        yield from ((source, reader) for source in map(start.glance, start.matching(pattern)) if source)


def jobs(start: Command, is_wanted: Callable[[Path], bool] = lambda _: True) -> Iterator[list[Step]]:
    for source, reader in (each for each in configs(start) if is_wanted(each[0].path)):
        try:
            yield from list(reader(source, replace(start, site=Site.of_file(source), budget=start.budget.share())))
        except (LintfrontError, RecursionError, ValueError) as error:
            yield [Doubt(Site.of_file(source), f"can't be read, so it is assumed not to run ruff ({error})")]


def _every_script(source: Source, start: Command) -> Iterator[list[Step]]:
    """The other services' configs differ in their conditions and variables, but not in how they hold commands."""
    start = start.doubting("is read without its conditions, so each script is assumed to run")
    # A long pipeline repeats a few scripts, which would use up what one job may start.
    distinct: dict[str, DataFile] = {}
    for script in _scripts(read_document(source), ""):
        distinct.setdefault(script.data, script)
    yield [each for text, script in distinct.items() for each in commands_in(text, start.at(script), options="-e")]


def _scripts(value: DataFile, name: str) -> Iterator[DataFile]:
    if isinstance(value.data, str) and name in _SCRIPT_KEYS:
        yield value
    for item in value.items() if isinstance(value.data, list) else ():
        yield from _scripts(item, name)
    for key, inner in value.entries().items():
        yield from _scripts(inner, key)


def _unread(source: Source, start: Command) -> Iterator[list[Step]]:
    if "ruff" in source.text:
        yield [Doubt(start.site, "names ruff but can't be read, so it is assumed not to run it")]


_READERS: dict[str, JobReader] = {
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

"""Pre-commit and prek: the hooks that a command selects, each with the filters that choose its files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lintfront.ci.precommit import HOOK_CONFIGS, Hook, HookConfig
from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import FILES, UNKNOWN, Command, Isolated, Requirement, Step, expression_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import NameFilter
from lintfront.ci.sites import Site, Syntax
from lintfront.ci.states import Obstacle
from lintfront.errors import LintfrontError
from lintfront.tools import globs

_FLAGS = Vocabulary(
    "`pre-commit run --help`, 4.7, and `prek run --help`, 0.6",
    read="-a --all-files -c= --config= -C= --cd= --files* --hook-stage= --stage= --skip= --version",
    harmless="--color= --fail-fast --from-ref= -s= --source= --to-ref= -o= --origin= --last-commit --log-file= "
    "--no-progress -q --quiet --refresh --show-diff-on-failure -v --verbose",
    variables="PREK_SKIP",
)
_KEYS = Vocabulary(
    "pre-commit's clientlib.py, 4.7, and prek.schema.json",
    read="additional_dependencies alias always_run args entry exclude exclude_types files id language pass_filenames "
    "stages types types_or",
    harmless="description fail_fast groups language_version log_file minimum_pre_commit_version minimum_prek_version "
    "name priority require_serial verbose",
)
_NOT_RUNNING = {"cache", "install", "install-hooks", "list", "prepare-hooks", "self", "update", "validate-config"}
_CHOOSING_FILES = ("-a", "--all-files", "--files", "--from-ref", "-s", "--source", "--last-commit")


def steps(command: Command, subprojects: Iterable[Path]) -> Iterator[Step]:
    """Only prek finds the configs of `subprojects`."""
    command, options = _FLAGS.options(command, anywhere=True)
    is_prek = command.program == "prek"
    is_run = options.rest[:1] == ["run"] or (is_prek and _NOT_RUNNING.isdisjoint(options.rest[:1]))
    if not is_run or options.has("--version"):
        return
    start, selectors = command.inside(options.last("-C", "--cd")), options.rest[options.rest[:1] == ["run"] :]
    if not options.has(*_CHOOSING_FILES):
        start = start.doubting("runs the hooks on the staged files, which are assumed to be all")
    if UNKNOWN in command.variables.get("SKIP", "") or any("/" in each for each in selectors + options.all("--skip")):
        start = start.doubting("picks among the hooks in a way that can't be told, so all are assumed to run")
    if (given := list(filter(None, options.all("--files")))) and UNKNOWN not in "".join(given):
        expression = f"^(?:{'|'.join(map(_names, given))})"
        chosen = NameFilter(start.site.entry("--files"), Obstacle.RUN_PATHS, start.cwd, expression, excludes=False)
        start = replace(start, filters=(chosen,))
    if named := options.last("-c", "--config"):
        configs = [HookConfig(source, start.top) for source in filter(None, [start.read(named)])]
    elif is_prek:
        outermost = own.path.parent if (own := start.read_nearest(*HOOK_CONFIGS)) else start.cwd
        folders = dict.fromkeys([*(each for each in subprojects if each.is_relative_to(outermost)), outermost])
        configs = list(configs_in(start, folders))
    else:
        # It takes a config in its working directory, but runs the hooks from the top all the same.
        found = start.read(*HOOK_CONFIGS[1:]) or start.inside(start.top).read(*HOOK_CONFIGS[1:])
        configs = [HookConfig(found, start.top)] if found else []
    wanted = {word.rpartition(":")[2] for word in selectors if UNKNOWN not in word and not word.endswith("/")}
    skipped = {*options.all("--skip"), *(each.strip() for each in command.variables.get("SKIP", "").split(","))}
    stage = options.last("--hook-stage", "--stage") or "pre-commit"
    yield from (doubt for config in configs for doubt in options.doubts_about(config.source))
    for hook in (hook for config in configs for hook in config.hooks()):
        if (not wanted or wanted & hook.names) and not skipped & hook.names and hook.runs_at(stage):
            yield _of_hook(hook, start)


def _names(word: str) -> str:
    """The regular expression for a listing, a glob or a file's name."""
    if (listed := expression_in(word)) is not None:
        return listed
    return globs.expression(word.removeprefix("./").replace("**", "*"), crosses_folders=False) + "$"


def configs_in(start: Command, folders: Iterable[Path]) -> Iterator[HookConfig]:
    """For folders from the innermost out, up to a config that prek keeps apart from those around it."""
    for folder in folders:
        try:
            for config in map(HookConfig, filter(None, [start.inside(folder).read(*HOOK_CONFIGS)])):
                yield from [config] if list(config.hooks()) else []
                if config.document.get("orphan") is True:
                    return
        except LintfrontError:
            # A broken one in a subfolder is more likely a template or a test's sample than CI's.
            if folder == start.top:
                raise


def every_hook(start: Command, folders: Iterable[Path]) -> list[Step]:
    return [_of_hook(hook, start) for config in configs_in(start, folders) for hook in config.hooks()]


def hosted(start: Command) -> Iterator[Step]:
    """What the service pre-commit.ci runs, if the config has settings for it."""
    for config in (each for each in configs_in(start, [start.top]) if "ci" in each.document.table()):
        hooks = (hook for hook in config.hooks() if hook.names.isdisjoint(config.document.strings("ci", "skip")))
        yield from (_of_hook(hook, start) for hook in hooks if hook.runs_at("pre-commit"))


def rev_of(hook: Hook) -> list[Requirement]:
    """Of ruff's own hooks: a tag, or the comment after a hash that `autoupdate --freeze` wrote."""
    if not hook.is_ruffs_own:
        return []
    site = Site.of_value(hook.repo, "rev", syntax=Syntax.REQUIREMENT)
    version = re.match(r"(?:v?|.*#.*?)(\d+\.\d+\.\d+)\b", site.source.text[site.span.start :] if site.span else "")
    return [Requirement("ruff", f"=={version[1]}", lambda: site)] if version else []


def _of_hook(hook: Hook, start: Command) -> Step:
    site = replace(Site.of_value(hook.table, syntax=Syntax.HOOK), line=hook.entry.line)
    command = _KEYS.keys(replace(start.inside(hook.folder), site=site, is_opaque=hook.is_opaque), hook.table)
    if hook.is_opaque and "ruff" in hook.words[0]:
        return command.aside("is a hook of another repository, which is assumed not to run ruff")
    files = [FILES] if hook.table.table().get("pass_filenames", True) else []
    if files or not hook.table.get("always_run"):
        command = replace(command, filters=(*start.filters, *hook.filters, hook.types))
    installed = [*installs.listed(hook.table.at("additional_dependencies")), *rev_of(hook)]
    return Isolated([*installed, command.running(*hook.words, *files)])

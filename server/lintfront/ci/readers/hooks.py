"""Pre-commit and prek: the hooks that a command selects, each with the filters that choose its files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lintfront.ci.precommit import HOOK_CONFIGS, Hook, HookConfig
from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import FILES, UNKNOWN, Command, Isolated, Options, Step
from lintfront.ci.sites import Site, Syntax
from lintfront.errors import LintfrontError

_VALUED = ("-c", "--config", "--hook-stage", "--stage", "--from-ref", "--to-ref", "-s", "-o", "--source", "--origin",
           "--color", "--skip", "-C", "--cd", "-d", "--directory")  # fmt: skip


def steps(command: Command, subprojects: Iterable[Path]) -> Iterator[Step]:
    """Only prek finds the configs of `subprojects`."""
    words = command.arguments
    options = Options.of(words[: words.index("--files")] if "--files" in words else words, _VALUED, anywhere=True)
    is_prek = command.program == "prek"
    if options.rest[:1] != ["run"] and (options.rest or not is_prek or options.has("--version")):
        return
    start = command.inside(options.last("-C", "--cd"))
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
    wanted = {word.rpartition(":")[2] for word in options.rest[1:] if UNKNOWN not in word and not word.endswith("/")}
    skipped = {*options.all("--skip"), *(each.strip() for each in command.variables.get("SKIP", "").split(","))}
    stage = options.last("--hook-stage", "--stage") or "pre-commit"
    for hook in (hook for config in configs for hook in config.hooks()):
        if (not wanted or wanted & hook.names) and not skipped & hook.names and hook.runs_at(stage):
            yield of_hook(hook, start)


def configs_in(start: Command, folders: Iterable[Path]) -> Iterator[HookConfig]:
    """For folders from the innermost out, up to a config that prek keeps apart from those around it."""
    for folder in folders:
        try:
            config = HookConfig(source) if (source := start.inside(folder).read(*HOOK_CONFIGS)) else None
            if config and list(config.hooks()):
                yield config
        except LintfrontError:
            # A broken one in a subfolder is more likely a template or a test's sample than CI's.
            if folder == start.top:
                raise
        else:
            if config and config.is_orphan:
                return


def of_hook(hook: Hook, start: Command) -> Step:
    site = replace(Site.of_value(hook.document, *hook.key, syntax=Syntax.HOOK), line=hook.entry.line)
    command = replace(start.inside(hook.folder), origin=site, is_opaque=hook.is_opaque)
    if hook.passes_filenames or not hook.always_runs:
        command = replace(command, filters=(*hook.filters, hook.types))
    installed = [*installs.listed(hook.document, (*hook.key, "additional_dependencies")), *filter(None, [hook.rev])]
    return Isolated([*installed, command.running(*hook.words, *[FILES] * hook.passes_filenames)])

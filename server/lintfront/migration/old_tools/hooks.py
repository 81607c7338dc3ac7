"""The old tools' hooks, and the edits that a migration makes to a pre-commit config."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Set
from contextlib import suppress
from pathlib import Path

from packaging.version import Version

from lintfront.ci.precommit import HOOK_CONFIGS, Hook, HookConfig
from lintfront.ci.readers.commands import Command
from lintfront.config_editing import yaml
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.regex import Alternatives, alternatives
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.catalog import BY_NAME
from lintfront.semantics.source.directives import in_comment
from lintfront.text import Edit, Source
from lintfront.tools.config_files import ConfigFiles, Entry, Key

RUFF_HOOKS = "https://github.com/astral-sh/ruff-pre-commit"
_ALL_BUT = re.compile(r"\^\(\?!((?:\\.|[^()\\])*)\)")

_QUOTED_COMMENT = re.compile(r"""["'](# ?[A-Za-z][\w :-]{3,}?)["']""")


def hook_config(codebase: Codebase, files: ConfigFiles) -> Source | None:
    paths = (folder / name for folder in (codebase.top, codebase.root) for name in HOOK_CONFIGS)
    return next(filter(None, map(files.source, paths)), None)


def hook_ids(version: str) -> tuple[str, str]:
    """Of ruff's own hooks, to lint and to format."""
    return "ruff-check" if Version(version) >= Version("0.12") else "ruff", "ruff-format"


def selection_of(invocation: Command) -> str:
    """The hook that a command such as `pre-commit run flake8` picks. Empty for any other command."""
    words = invocation.words[2:] if invocation.program in ("pre-commit", "prek") else ()
    return next((word for word in words if word in BY_NAME), "")


def sought_comments(codebase: Codebase) -> set[str]:
    """Those that stand as a string in a local hook or its script, and have to go on meaning what they did."""
    config = hook_config(codebase, codebase.decider.files)
    texts = []
    for hook in HookConfig(config).hooks() if config else ():
        texts.append(str(hook.table.get("entry")))
        with suppress(LintfrontError):
            scripts = codebase.all_files.intersection(hook.folder / word for word in hook.words)
            texts += [codebase.read(script).text for script in scripts]
    return {comment for text in texts for comment in _QUOTED_COMMENT.findall(text) if not in_comment(comment)}


def withholding(config: Source, key: Key, paths: Set[Path], files: Set[Path], sharers: Collection[Key]) -> Source:
    """So that the hook at the key doesn't take the `paths`, and treats the other `files` as before.

    The `sharers` are the hooks that may lose them too, through an alias.
    """

    def effect(source: Source) -> tuple[Hook, Set[Path], object]:
        hooks = {hook.table.key: hook for hook in HookConfig(source).hooks()}
        taken = {path for path in files if not any(each.rejects(path) for each in hooks[key].filters)}
        return (
            hooks[key],
            taken,
            [[x.expression for x in each.filters] for at, each in hooks.items() if at not in sharers],
        )

    hook, taken, others = effect(config)
    if taken.isdisjoint(paths):
        return config
    for way in (_longer_excludes(hook, taken & paths, files, sharers), _narrower_files(hook, taken & paths, taken)):
        with suppress(Uncertain, LintfrontError):
            for edited in way if config.path.suffix != ".toml" else ():
                if effect(edited)[1:] == (taken - paths, others):
                    return edited
    raise Uncertain


def _narrower_files(hook: Hook, added: Set[Path], taken: Set[Path]) -> Iterator[Source]:
    """Unless `files` has a job of its own."""
    table, old = hook.table, hook.table.get("files")
    if earlier := _ALL_BUT.fullmatch(str(old or "^(?!)")):
        expression = f"^(?!{'|'.join(filter(None, [earlier[1], *alternatives(added, taken - added, hook.folder)]))})"
        if old:
            yield table.source.edited([Edit(table.span((*table.key, "files")), yaml.quoted(expression))])
        else:
            yield yaml.with_key(table, "id", "files", expression)


def _longer_excludes(hook: Hook, added: Set[Path], files: Set[Path], sharers: Collection[Key]) -> Iterator[Source]:
    def filters_in(config: Source) -> list[Entry]:
        sharing = (other for other in HookConfig(config).hooks() if other.table.key in sharers)
        return [each.entry for other in sharing for each in other.filters]

    if hook.table.get("exclude") is None:
        names = alternatives(added, files - added, hook.folder)
        verbose = ["(?x)^(", *(f"  {name}|" for name in names[:-1]), f"  {names[-1]}", ")"]
        yield yaml.with_key(hook.table, "id", "exclude", f"^({'|'.join(names)})", verbose)
        return
    for listed in Alternatives(hook.table.source, (*hook.table.key, "exclude"), files, filters_in).readings():
        with suppress(Uncertain):
            edited = listed.including(added, files)
            # What earlier batches listed one by one can now be a whole folder.
            folders = [edited.literal_in(new) for new in edited.patterns if new.endswith("/")]
            for old, name in ((old, listed.literal_in(old)) for old in listed.patterns):
                if any(each.endswith("/") and name.startswith(each) and name != each for each in folders):
                    edited = edited.replacing(old, [])
            yield edited.source

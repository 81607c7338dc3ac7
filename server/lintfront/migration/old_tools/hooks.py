"""Every hook of a pre-commit config, and the edits to it that a migration makes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from packaging.version import Version

from lintfront.ci.invocations import Invocation
from lintfront.ci.precommit import HOOK_CONFIGS, HookConfig
from lintfront.ci.runs import Filter, NameFilter, TypeFilter
from lintfront.config_editing import yaml
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.regex import Alternatives, alternatives
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.catalog import BY_NAME
from lintfront.text import Edit, Source
from lintfront.tools.config_files import ConfigFiles, Entry, Key
from lintfront.tools.documents import DataFile, read_document

_RUFF_HOOKS = "https://github.com/astral-sh/ruff-pre-commit"
_RENAMED_IN = Version("0.12")
_ALL_BUT = re.compile(r"\^\(\?!((?:\\.|[^()\\])*)\)")


@dataclass(frozen=True, eq=False)
class AnyHook:
    """A hook of any repository, where `ci.precommit.Hook` is one whose command is known."""

    document: DataFile
    key: Key

    @property
    def source(self) -> Source:
        return self.document.source

    @property
    def entry(self) -> Entry:
        return self.document.entry((*self.key, "id"), str(self.get("id")))

    @property
    def is_local(self) -> bool:
        return bool(self.document.get(*self.key[:2], "repo") == "local")

    @cached_property
    def filters(self) -> list[NameFilter]:
        config = HookConfig(self.source)
        return [*config.filters(()), *config.filters(self.key)]

    def get(self, name: str) -> object:
        return self.document.get(*self.key, name)

    def strings(self, name: str) -> list[str]:
        return self.document.strings(*self.key, name)

    def takes(self, path: Path) -> bool:
        filters: list[Filter] = [*self.filters, *self._types]
        return path.is_relative_to(self.source.path.parent) and not any(each.rejects(path) for each in filters)

    @cached_property
    def _types(self) -> list[TypeFilter]:
        """Only where the config overrides them, as for a second hook on Cython files."""
        every, some, none = (frozenset(self.strings(name)) for name in ("types", "types_or", "exclude_types"))
        return [TypeFilter(self.entry, self.source.path.parent, every, some, none)] if every or some or none else []


@lru_cache(maxsize=8)
def all_hooks(source: Source) -> list[AnyHook]:
    document = read_document(source)
    return [AnyHook(document, key) for key in _hook_keys(document)]


def withholding(hook: AnyHook, added: Collection[Path], files: Collection[Path], sharers: Collection[Key]) -> Source:
    """So that the hook doesn't take the `added` files, and treats the other `files` as before.

    The `sharers` are the hooks that may lose them too, through an alias.
    """

    def others(config: Source) -> list[object]:
        return [(each.get("files"), each.get("exclude")) for each in all_hooks(config) if each.key not in sharers]

    wanted = {path for path in files if hook.takes(path)}.difference(added)
    for way in (_with_longer_exclude, _with_narrower_files) if hook.source.path.suffix != ".toml" else ():
        with suppress(Uncertain, LintfrontError):
            edited = way(hook, added, files, sharers)
            after = AnyHook(read_document(edited), hook.key)
            if set(filter(after.takes, files)) == wanted and others(edited) == others(hook.source):
                return edited
    raise Uncertain


def _with_narrower_files(hook: AnyHook, added: Collection[Path], files: Collection[Path], _: Collection[Key]) -> Source:
    """Unless `files` has a job of its own."""
    earlier = _ALL_BUT.fullmatch(str(hook.get("files") or "^(?!)"))
    if earlier is None:
        raise Uncertain
    names = alternatives(added, set(filter(hook.takes, files)).difference(added), hook.source.path.parent)
    expression = f"^(?!{'|'.join(filter(None, [earlier[1], *names]))})"
    if hook.get("files"):
        return hook.source.edited([Edit(hook.document.span((*hook.key, "files")), yaml.quoted(expression))])
    return yaml.with_key(hook.document, (*hook.key, "id"), "files", expression)


def _with_longer_exclude(
    hook: AnyHook, added: Collection[Path], files: Collection[Path], sharers: Collection[Key]
) -> Source:
    if hook.get("exclude") is None:
        names = alternatives(added, set(files).difference(added), hook.source.path.parent)
        verbose = ["(?x)^(", *(f"  {name}|" for name in names[:-1]), f"  {names[-1]}", ")"]
        return yaml.with_key(hook.document, (*hook.key, "id"), "exclude", f"^({'|'.join(names)})", verbose)

    def filters_in(config: Source) -> list[Entry]:
        return [each.entry for other in all_hooks(config) if other.key in sharers for each in other.filters]

    for listed in Alternatives(hook.source, (*hook.key, "exclude"), files, filters_in=filters_in).readings():
        with suppress(Uncertain):
            edited = listed.including(added, files)
            # What earlier batches listed one by one can now be a whole folder.
            folders = tuple(edited.literal_in(new) for new in edited.patterns if new.endswith("/"))
            for old in listed.patterns:
                if old in edited.patterns and any(_is_below(listed.literal_in(old), each) for each in folders):
                    edited = edited.replacing(old, [])
            return edited.source
    raise Uncertain


def hook_config(codebase: Codebase, files: ConfigFiles) -> Source | None:
    paths = (folder / name for folder in (codebase.top, codebase.root) for name in HOOK_CONFIGS)
    return next(filter(None, map(files.source, paths)), None)


def hook_ids(version: str) -> tuple[str, str]:
    """Of ruff's own hooks, to lint and to format."""
    return "ruff-check" if Version(version) >= _RENAMED_IN else "ruff", "ruff-format"


def selection_of(invocation: Invocation) -> str:
    """The hook that a command such as `pre-commit run flake8` picks. Empty for any other command."""
    words = invocation.words[2:] if invocation.program in ("pre-commit", "prek") else ()
    return next((word for word in words if word in BY_NAME), "")


def with_ruff_hooks(source: Source, version: str, names: Sequence[str]) -> Source:
    """At the end, in the style of the last repository. Without `--fix`, which would apply held-back fixes."""
    repository = {"repo": _RUFF_HOOKS, "rev": f"v{version}", "hooks": [{"id": name} for name in names]}
    return yaml.with_item(read_document(source), ("repos",), repository)


def _is_below(name: str, folder: str) -> bool:
    return folder.endswith("/") and name.startswith(folder) and name != folder


def _hook_keys(document: DataFile) -> Iterator[Key]:
    return (hook for repo in document.keys_of_items("repos") for hook in document.keys_of_items(*repo, "hooks"))

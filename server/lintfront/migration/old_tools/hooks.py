"""Every hook of a pre-commit config, and the edits to it that a migration makes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from lintfront.ci.lists.patterns import Uncertain
from lintfront.ci.lists.regex import Alternatives, alternatives
from lintfront.ci.precommit import HookConfig
from lintfront.ci.runs import Filter, NameFilter, TypeFilter
from lintfront.text import Edit, Source
from lintfront.tools.config_files import Entry, Key
from lintfront.tools.documents import Document, read_document

_RUFF_HOOKS = "https://github.com/astral-sh/ruff-pre-commit"


@dataclass(frozen=True, eq=False)
class AnyHook:
    """A hook of any repository, where `ci.precommit.Hook` is one whose command is known."""

    document: Document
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


def excluding(hook: AnyHook, added: Collection[Path], files: Collection[Path], sharers: Collection[Key]) -> Source:
    """With the `added` files, and no other of the `files`, in the hook's `exclude`. The `sharers` may be affected."""
    source, folder = hook.source, hook.source.path.parent
    if hook.get("exclude") is None:
        return _with_exclude(hook, alternatives(added, set(files).difference(added), folder))

    def filters_in(config: Source) -> list[Entry]:
        return [each.entry for other in all_hooks(config) if other.key in sharers for each in other.filters]

    for listed in Alternatives(source, (*hook.key, "exclude"), files, filters_in=filters_in).readings():
        with suppress(Uncertain):
            edited = listed.including(added, files)
            # What earlier batches listed one by one can now be a whole folder.
            folders = tuple(edited.literal_in(new) for new in edited.patterns if new.endswith("/"))
            for old in listed.patterns:
                if old in edited.patterns and any(_is_below(listed.literal_in(old), each) for each in folders):
                    edited = edited.replacing(old, [])
            return edited.source
    raise Uncertain


def with_ruff_hooks(source: Source, version: str) -> Source:
    """At the end, in the style of the last repository. Without `--fix`, which would apply held-back fixes."""
    document = read_document(source)
    hooks = list(_hook_keys(document))
    if not hooks or source.path.suffix == ".toml":
        raise Uncertain
    dash, item = (_opening(document, key) for key in (hooks[-1][:2], hooks[-1]))
    if dash.strip() != "-":
        raise Uncertain
    inner = " " * len(dash)
    item = item if item.strip() == "-" else inner + dash.lstrip()
    lint = "ruff-check" if tuple(map(int, re.findall(r"\d+", version)[:2])) >= (0, 12) else "ruff"
    lines = [f"{dash}repo: {_RUFF_HOOKS}", f"{inner}rev: v{version}", f"{inner}hooks:"]
    lines += [f"{item}id: {name}" for name in (lint, "ruff-format")]
    # The list's node reaches over any comments up to the next key.
    row = source.position(len(source.text[: document.span(("repos",)).end].rstrip())).row
    while source.line(row).lstrip()[:1] in ("", "#"):
        row -= 1
    return _with_lines(source, row, lines)


def _with_exclude(hook: AnyHook, names: Sequence[str]) -> Source:
    source, start, end = hook.source, hook.document.span(hook.key).start, hook.entry.locate().end
    if source.path.suffix == ".toml":
        raise Uncertain
    if source.text.startswith("{", start):
        expression = f"^({'|'.join(names)})".replace("'", "''")
        return source.edited([Edit.insert(end, f", exclude: '{expression}'")])
    lines = ["exclude: |", "  (?x)^(", *(f"    {name}|" for name in names[:-1]), f"    {names[-1]}", "  )"]
    row = source.position(end).row
    indent = " " * len(source.line(row).partition("id:")[0])
    return _with_lines(source, row, [indent + line for line in lines])


def _opening(document: Document, key: Key) -> str:
    """What stands before an item on its line."""
    row, column = document.source.position(document.span(key).start)
    return document.source.line(row)[:column]


def _with_lines(source: Source, after_row: int, lines: Sequence[str]) -> Source:
    return source.edited([Edit.insert(source.line_span(after_row).end, "".join(source.newline + x for x in lines))])


def _is_below(name: str, folder: str) -> bool:
    return folder.endswith("/") and name.startswith(folder) and name != folder


def _hook_keys(document: Document) -> Iterator[Key]:
    return (hook for repo in document.keys_of_items("repos") for hook in document.keys_of_items(*repo, "hooks"))

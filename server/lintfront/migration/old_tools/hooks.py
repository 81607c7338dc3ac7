"""Every hook of a pre-commit config, and the edits to it that a migration makes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import yaml

from lintfront.ci.lists.patterns import Uncertain
from lintfront.ci.lists.regex import Alternatives, alternatives
from lintfront.ci.precommit import Filter
from lintfront.errors import LintfrontError
from lintfront.text import Edit, Source, Span
from lintfront.tools.config_files import Entry, Key

_RUFF_HOOKS = "https://github.com/astral-sh/ruff-pre-commit"


@dataclass(frozen=True, eq=False)
class AnyHook:
    source: Source
    key: Key
    values: dict[str, Any]
    node: yaml.MappingNode
    is_local: bool
    filters: tuple[Filter, ...]
    """`files` and `exclude`, from the top of the config and from the hook."""

    @property
    def entry(self) -> Entry:
        return Entry(self.source, (*self.key, "id"), str(self.values.get("id")), partial(_span, self.node, "id"))

    def strings(self, name: str) -> list[str]:
        value = self.values.get(name)
        return [*map(str, value)] if isinstance(value, list) else []

    def takes(self, path: Path) -> bool:
        folder = self.source.path.parent
        name = path.is_relative_to(folder) and path.relative_to(folder).as_posix()
        return bool(name) and not any(each.rejects(str(name)) for each in self.filters)


@lru_cache(maxsize=8)
def all_hooks(source: Source) -> list[AnyHook]:
    try:
        document, tree = yaml.safe_load(source.text), yaml.compose(source.text, yaml.SafeLoader)
        top = tuple(_filters(source, (), document, tree))
        return [
            AnyHook(source, key, hook, node, repo["repo"] == "local", (*top, *_filters(source, key, hook, node)))
            for index, (repo, repo_node) in enumerate(_items(document, tree, "repos"))
            for number, (hook, node) in enumerate(_items(repo, repo_node, "hooks"))
            for key in [("repos", index, "hooks", number)]
        ]
    except (yaml.YAMLError, re.error, AttributeError, KeyError, TypeError, ValueError) as error:
        raise LintfrontError(f"cannot read the hooks in {source.path}: {' '.join(str(error).split())}") from error


def excluding(hook: AnyHook, added: Collection[Path], files: Collection[Path], sharers: Collection[Key]) -> Source:
    """With the `added` files, and no other of the `files`, in the hook's `exclude`. The `sharers` may be affected."""
    source, folder = hook.source, hook.source.path.parent
    if "exclude" not in hook.values:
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
    repos = _child(yaml.compose(source.text, yaml.SafeLoader), "repos")
    if not isinstance(repos, yaml.SequenceNode) or repos.flow_style or repos.value[-1].flow_style:
        raise Uncertain
    last = repos.value[-1]
    hooks = _child(last, "hooks")
    dash = source.line(source.position(last.start_mark.index).row)[: last.start_mark.column]
    dash = dash if dash.strip() == "-" else " " * repos.start_mark.column + "- "
    inner = " " * len(dash)
    is_block = isinstance(hooks, yaml.SequenceNode) and not hooks.flow_style
    item = inner + " " * (hooks.start_mark.column - last.start_mark.column if hooks and is_block else 0) + dash.lstrip()
    lint = "ruff-check" if tuple(map(int, re.findall(r"\d+", version)[:2])) >= (0, 12) else "ruff"
    lines = [f"{dash}repo: {_RUFF_HOOKS}", f"{inner}rev: v{version}", f"{inner}hooks:"]
    lines += [f"{item}id: {name}" for name in (lint, "ruff-format")]
    # The list's node reaches over any comments up to the next key.
    row = source.position(len(source.text[: repos.end_mark.index].rstrip())).row
    while source.line(row).lstrip()[:1] in ("", "#"):
        row -= 1
    return _with_lines(source, row, lines)


def _with_exclude(hook: AnyHook, names: Sequence[str]) -> Source:
    source, end = hook.source, hook.entry.locate().end
    if _child(hook.node, "id") is None:
        raise Uncertain
    if hook.node.flow_style:
        expression = f"^({'|'.join(names)})".replace("'", "''")
        return source.edited([Edit.insert(end, f", exclude: '{expression}'")])
    lines = ["exclude: |", "  (?x)^(", *(f"    {name}|" for name in names[:-1]), f"    {names[-1]}", "  )"]
    indent = " " * hook.node.value[0][0].start_mark.column
    return _with_lines(source, source.position(end).row, [indent + line for line in lines])


def _with_lines(source: Source, after_row: int, lines: Sequence[str]) -> Source:
    return source.edited([Edit.insert(source.line_span(after_row).end, "".join(source.newline + x for x in lines))])


def _is_below(name: str, folder: str) -> bool:
    return folder.endswith("/") and name.startswith(folder) and name != folder


def _items(values: Any, node: Any, name: str) -> Iterator[tuple[Any, Any]]:
    child = _child(node, name)
    return zip(values[name], child.value, strict=True) if child else iter(())


def _filters(source: Source, key: Key, values: Any, node: Any) -> Iterator[Filter]:
    for name in ("files", "exclude"):
        if isinstance(pattern := values.get(name), str):
            yield Filter(Entry(source, (*key, name), pattern, partial(_span, node, name)), re.compile(pattern))


def _child(node: Any, name: str) -> yaml.Node | None:
    return next((value for key, value in node.value if key.value == name), None)


def _span(node: yaml.Node, name: str) -> Span:
    """Of the value, or of its mapping where that merged the key in with `<<`."""
    found = _child(node, name) or node
    return Span(found.start_mark.index, found.end_mark.index)

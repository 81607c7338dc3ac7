"""Ignores: what turns one of ruff's rules off for whole files, in a config or in a file's header."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache, partial, reduce
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.toml import assignments
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.grouping import grouped
from lintfront.semantics.source.directives import Directive, file_directives
from lintfront.text import Edit, Source, Span
from lintfront.tools.config_files import PYPROJECT, Entry, Key, look_up, parse_toml
from lintfront.tools.ruff_config import PerFileIgnore, RuffConfig, is_prefix, table_key

IGNORE_LISTS = ("ignore", "extend-ignore")
IGNORE_TABLES = ("per-file-ignores", "extend-per-file-ignores")


class IgnoreKind(StrEnum):
    PROJECT = "ignore"
    PER_FILE = "per-file-ignores"
    HEADER = "header"
    UNSEEN_LOGGER = "logger-objects"


@dataclass(frozen=True)
class Ignore:
    """One item of `ignore`, of a key of `per-file-ignores`, or of a header."""

    entry: Entry
    files: PerFileIgnore | None = None
    header: Directive | None = None
    """A comment such as `# ruff: noqa: E501, F401`, on a line of its own."""

    @property
    def selector(self) -> str:
        """A rule's code or name, or a prefix of codes."""
        return self.entry.pattern

    @property
    def kind(self) -> IgnoreKind:
        return IgnoreKind.HEADER if self.header else IgnoreKind.PER_FILE if self.files else IgnoreKind.PROJECT

    @property
    def source(self) -> Source:
        return self.entry.source

    @property
    def span(self) -> Span:
        return self.entry.locate()

    def hides(self, finding: Finding) -> bool:
        is_named = self.selector in (finding.code, finding.name)
        return is_named or (self.header is None and selects(self.selector, finding.code))

    def replaced_in(self, config: Source, others: Sequence[str] = ()) -> Source:
        """By other selectors, in a later version of its config. A key of `per-file-ignores` goes with its last code."""
        key, base = self.entry.key, config.path.parent
        listed = GlobList(config, key, base)
        if self.files and listed.patterns == [self.selector] and not others:
            return GlobList(config, key[:-1], base).replacing(self.files.entry.pattern, []).source
        return listed.replacing(self.selector, [each for each in others if each not in listed.patterns]).source


def selects(selector: str, code: str) -> bool:
    """Pylint's is the one prefix that more letters follow."""
    return is_prefix(selector, code) or (selector == "PL" and code.startswith(selector))


def ignores_of(decider: Decider, source: Source) -> list[Ignore]:
    return [*config_ignores_of(decider, source.path), *header_ignores(source)]


def config_ignores_of(decider: Decider, path: Path) -> list[Ignore]:
    config = decider.lint_config(path)
    by_files = _by_files(config).items() if config else ()
    return [ignore for files, ignores in by_files if files is None or files.matches(path) for ignore in ignores]


def ignores_in(config: RuffConfig) -> list[Ignore]:
    return [ignore for ignores in _by_files(config).values() for ignore in ignores]


def ignores_at(source: Source, offset: int) -> list[Ignore]:
    """The one whose code is at the offset, or else all of the header, or of the config's line, that it is in."""
    line = source.line_at(offset)
    if source.path.suffix == ".toml":
        config = RuffConfig((source,))
        # Finding a place in TOML is slow, so only what the line mentions is looked for.
        text = source[line]
        mentioned = [x for x in ignores_in(config) if x.selector in text or (x.files and x.files.entry.pattern in text)]
        found = [x for x in mentioned if line.contains(x.span) or (x.files and line.contains(x.files.entry.locate()))]
    else:
        found = [each for each in header_ignores(source) if line.contains(each.span)]
    return [ignore for ignore in found if ignore.span.start <= offset <= ignore.span.end] or found


def header_ignores(source: Source) -> list[Ignore]:
    codes = ((header, span) for header in file_directives(source) for span in header.name_spans)
    return [Ignore(Entry(source, (), source[span], partial(Span, *span)), header=header) for header, span in codes]


def without_ignores(ignores: Collection[Ignore], source: Source) -> Source:
    """Of one file. A header that has no code left goes with its line, and with its reason."""
    edits = []
    for header, own in grouped((each.header, each.span) for each in ignores if each.header).items():
        if staying := [source[span] for span in header.name_spans if span not in own]:
            edits.append(Edit(Span(header.name_spans[0].start, header.name_spans[-1].end), ", ".join(staying)))
        else:
            edits.append(Edit(comment_extent(source, header.span), ""))
    return source.edited(edits) if edits else reduce(lambda config, each: each.replaced_in(config), ignores, source)


def comment_extent(source: Source, directive: Span) -> Span:
    """What goes when a directive is removed. Another comment on its line stays."""
    row = source.row(directive.start)
    line = source.line_span(row)
    if before := source.text[line.start : directive.start].rstrip():
        return Span(line.start + len(before), directive.end)
    rest = source.text[directive.end : line.end].lstrip()
    if rest.startswith("#") and ":" in rest.split()[:2][-1]:
        return Span(directive.start, line.end - len(rest))
    is_first_of_gap = row == 0 and not source.line(1).strip()
    return Span(line.start, source.line_span(row + 1 + is_first_of_gap).start)


def lint_keys(config: Source, name: str) -> Iterator[Key]:
    """Where a lint setting can stand. Ruff still accepts it at the top level."""
    return ((*table_key(config.path), *section, name) for section in (("lint",), ()))


def configs_without_ignores(decider: Decider, paths: Iterable[Path], *, project_wide: bool) -> dict[Path, Source]:
    stripped, names = {}, IGNORE_TABLES + IGNORE_LISTS * project_wide
    for source in {source for config in decider.by_lint_config(paths) for source in config.chain}:
        with suppress(LintfrontError):  # Ruff reports broken TOML.
            document = deepcopy(parse_toml(source))
            for key in (key for name in names for key in lint_keys(source, name)):
                if isinstance(table := look_up(document, key[:-1]), dict):
                    table.pop(key[-1], None)
            if source.path.name == PYPROJECT:
                document["tool"] = {"ruff": look_up(document, ("tool", "ruff")) or {}}
            stripped[source.path] = source.with_text("\n".join(assignments(document)))
    return stripped


@lru_cache(maxsize=64)
def _by_files(config: RuffConfig) -> dict[PerFileIgnore | None, list[Ignore]]:
    """A key that leaves no rule on makes its files pending, which is another matter."""
    by_files: dict[PerFileIgnore | None, list[Ignore]] = {None: list(_project_ignores(config))}
    for files in config.per_file_ignores:
        if files not in config.blanket_ignores:
            source, key = files.entry.source, (*files.entry.key, files.entry.pattern)
            by_files[files] = [Ignore(Entry.in_toml(source, key, code), files) for code in files.codes]
    return by_files


def _project_ignores(config: RuffConfig) -> Iterator[Ignore]:
    for own in (RuffConfig((source,)) for source in config.chain):
        lists = (found for name in IGNORE_LISTS for found in own.lint_values(name))
        yield from (Ignore(found.entry(selector)) for found in lists for selector in found.strings)
        # A `select` starts afresh.
        if any(found.value for found in own.lint_values("select")):
            return

"""Editing configs and headers so that some rules are on again for some files, and still off for all the others."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from pathlib import Path

from lintfront.config_editing.glob_list import GlobList
from lintfront.config_editing.layout import Uncertain
from lintfront.config_editing.toml import with_value
from lintfront.migration.codebase import Codebase
from lintfront.migration.ignores.declared import IGNORE_TABLES, Ignore, files_by_config, lint_keys, selects
from lintfront.semantics.source.directives import file_directives
from lintfront.text import Edit, Source, Span
from lintfront.tools import globs
from lintfront.tools.config_files import Key
from lintfront.tools.ruff_config import RuffConfig


def without_codes(source: Source, is_lifted: Collection[Span]) -> Source:
    """A header that has no code left goes with its line, and with its reason."""
    edits = []
    for header in (each for each in file_directives(source) if each.names):
        staying = [source[span] for span in header.name_spans if span not in is_lifted]
        if not staying:
            edits.append(Edit(comment_extent(source, header.span), ""))
        elif len(staying) < len(header.name_spans):
            edits.append(Edit(Span(header.name_spans[0].start, header.name_spans[-1].end), ", ".join(staying)))
    return source.edited(edits)


def comment_extent(source: Source, directive: Span) -> Span:
    """What goes when a directive is removed. Another comment on its line stays."""
    row = source.position(directive.start).row
    line = source.line_span(row)
    if before := source.text[line.start : directive.start].rstrip():
        return Span(line.start + len(before), directive.end)
    rest = source.text[directive.end : line.end].lstrip()
    if rest.startswith("#") and ":" in rest.split()[:2][-1]:
        return Span(directive.start, line.end - len(rest))
    is_first_of_gap = row == 0 and not source.line(1).strip()
    return Span(line.start, source.line_span(row + 1 + is_first_of_gap).start)


def replacing_selector(config: Source, ignore: Ignore, others: Sequence[str]) -> Source:
    """A key of `per-file-ignores` goes with its last code."""
    key, base = ignore.entry.key, config.path.parent
    listed = GlobList(config, key, base)
    if ignore.files and listed.patterns == [ignore.selector] and not others:
        return GlobList(config, key[:-1], base).replacing(ignore.files.entry.pattern, []).source
    return listed.replacing(ignore.selector, [each for each in others if each not in listed.patterns]).source


def narrowed(
    codebase: Codebase, config: Source, ignore: Ignore, codes: Sequence[str], reach: Iterable[Path], lifted: set[Path]
) -> Source:
    """With per-file ignores of the codes for the ignore's `reach`, less the `lifted` files. They follow the ignore."""
    if not config.path.is_relative_to(codebase.top):
        raise Uncertain  # Other projects may share it.
    if not (rest := _ever_linted(codebase, set(reach) - lifted)):
        return config
    by_config = files_by_config(codebase.decider, codebase.python_sources)
    users = {each: files for each, files in by_config.items() if ignore.source in each.chain}
    files, key = _ever_linted(codebase, set().union(*users.values())) | lifted, _table_for(ignore, users)
    base = ignore.files.base if ignore.files else next(iter(users)).base or config.path.parent
    table = GlobList(config, key, base)
    for patterns in _spellings(table, ignore.files.entry.pattern if ignore.files else "*", rest, lifted, files):
        # If only submodules and the like are left, the rule is on for tomorrow's folders too.
        is_allowed = not (patterns[0].startswith("!") and rest.isdisjoint(codebase.files))
        if is_allowed and set().union(*(table.matching(pattern, files) for pattern in patterns)) == rest:
            break
    else:
        raise Uncertain
    for pattern in reversed(patterns):
        if pattern in table.patterns:
            listed = GlobList(config, (*key, pattern), base)
            config = listed.adding([code for code in codes if code not in listed.patterns]).source
        else:
            config = with_value(config, (*key, pattern), list(codes), after=ignore.entry.key)
    return config


def _ever_linted(codebase: Codebase, paths: set[Path]) -> set[Path]:
    """A file that both we and ruff leave out needs no key."""
    return paths.intersection(codebase.files).union(codebase.decider.linted(paths.difference(codebase.files)))


def _table_for(ignore: Ignore, configs: Collection[RuffConfig]) -> Key:
    """The table, in the ignore's own file, that reaches all the files of these configs."""
    if ignore.files:
        return ignore.files.entry.key
    source = ignore.source
    in_force = [{(each.entry.source.path, each.entry.key) for each in config.per_file_ignores} for config in configs]
    keys = [key for name in IGNORE_TABLES for key in lint_keys(source, name)]
    existing = (key for key in keys if all((source.path, key) in tables for tables in in_force))
    # A config that extends another replaces its `per-file-ignores`.
    is_alone = all(len(config.chain) == 1 for config in configs) and not any(in_force)
    return next(existing, next(lint_keys(source, IGNORE_TABLES[0 if is_alone else 1])))


def _spellings(
    table: GlobList, pattern: str, rest: Set[Path], lifted: Set[Path], files: Set[Path]
) -> Iterator[list[str]]:
    if pattern == "*" or pattern.startswith("!"):
        # One key for "everywhere but here", which also holds for tomorrow's folders.
        listed = pattern[2:-1].split(",") if pattern.startswith("!{") else [pattern[1:]] if pattern != "*" else []
        for_tomorrow = [each for each in listed if not table.matching(each, files)]
        done = [*for_tomorrow, *table.spelt(files - rest, rest)]
        yield ["!" + done[0] if len(done) == 1 else f"!{{{','.join(each.removeprefix('./') for each in done)}}}"]
    name = pattern.rpartition("/")[2]
    if name.strip("*") and not pattern.startswith("!"):
        # As `pkg/**/__init__.py`, from `__init__.py`.
        alike = {path for path in files - rest if globs.matches(name, table.base, path)}
        yield [f"{each}/{name}" if each.endswith("/**") else each for each in table.spelt(rest, alike | lifted)]
    yield table.spelt(rest, files - rest)


def prefixes(codes: Set[str], known: Collection[str]) -> list[str]:
    """The fewest selectors for these codes that select no other."""
    others = set(known) - codes

    def shortest(code: str) -> str:
        starts = (code[:end] for end in range(len(code.rstrip("0123456789")) + 1, len(code)))
        fitting = (each for each in starts if not any(selects(each, other) for other in others))
        return next((each for each in fitting if sum(selects(each, other) for other in codes) > 1), code)

    return sorted({*map(shortest, codes)})

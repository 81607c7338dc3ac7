"""Running ruff wherever the old tools run."""

from __future__ import annotations

import ast
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.invocations import Invocation
from lintfront.ci.readers.commands import FILES, UNKNOWN
from lintfront.ci.sites import Site, Syntax
from lintfront.config_editing import toml, yaml
from lintfront.migration.codebase import Codebase
from lintfront.migration.config_edits import ConfigEdits
from lintfront.migration.old_tools.catalog import BLACK, IMPORT_REORDERER, ISORT
from lintfront.migration.old_tools.hooks import hook_ids, selection_of
from lintfront.migration.old_tools.inventory import Use, all_uses
from lintfront.migration.old_tools.options import parse_arguments
from lintfront.migration.runners.checked import from_the_end, try_edits
from lintfront.migration.runners.requirements import require_ruff, sites_of
from lintfront.migration.runners.sites import additions, block_of
from lintfront.text import Source
from lintfront.tools.documents import read_document
from lintfront.tools.ruff_arguments import Job

_CHECK, _FORMAT_CHECK, _FORMAT = ("check",), ("format", "--check"), ("format",)
_IMPORTS = ("check", "--select", "I")
_WORD = re.compile(r"""(?:\$?\((?:[^()]|\([^()]*\))*\)|\{+[^{}]*\}+|`[^`]*`|"[^"]*"|'[^']*'|[^\s\\])+""")


@dataclass(frozen=True)
class Counterpart:
    """The command of ruff's that goes beside one of an old tool's."""

    use: Use
    invocation: Invocation
    """The tool's, or else the one that picks its hook by name."""
    arguments: tuple[str, ...]
    version: str

    @property
    def site(self) -> Site:
        return self.invocation.site

    @property
    def installs_itself(self) -> bool:
        return self.site.syntax is Syntax.ACTION or self.use.is_hook or bool(self._installer)

    @cached_property
    def text(self) -> str:
        """With the old command's launcher and, if they can be told from its options, its words for the paths."""
        written, keywords = _written_words(self.site)
        plain, spell = (
            [each.strip("\"'") for each in written],
            toml.quoted if self.site.syntax in (Syntax.PYTHON, Syntax.WORDS) else shlex.quote,
        )
        if self.use.is_hook:
            old, new = selection_of(self.invocation), hook_ids(self.version)[self.arguments[0] == "format"]
            words = [each.replace(old, new) if each.strip("\"'") == old else each for each in written]
        else:
            program = re.compile(rf"(?<![\w-]){re.escape(self.invocation.program)}(?=[\"']?$)")
            at = max(
                (at for at, each in enumerate(written) if program.search(each) and at <= len(self._launcher) + 2),
                default=None,
            )
            head = [*map(spell, self._installer or [*self._launcher, "ruff"])]
            paths = [spell(each) if "*" not in each else each for each in self._known_paths]
            if at is not None:
                head = head if self._installer else [*written[:at], program.sub("ruff", written[at])]
                own = parse_arguments(self.use.tool, plain[at + 1 :])
                if own.values.keys() == self.use.given.values.keys() and self.use.paths == self.use.given.paths:
                    paths = [written[plain.index(each, at + 1)] for each in own.paths]
            words = [*head, *map(spell, [*self.arguments, "--force-exclude"]), *paths]
        if self.site.syntax is Syntax.PYTHON:
            return f"{keywords[0]}({', '.join([*words, *keywords[1:]])})"
        return f"[{', '.join(words)}]" if self.site.syntax is Syntax.WORDS else " ".join(words)

    @property
    def instruction(self) -> str:
        return (
            f"After {self.site.describe(self.use.codebase.root)}, with ruff=={self.version} installed, add: {self.text}"
        )

    def guesses(self, source: Source) -> Iterator[Source]:
        if self.site.syntax is not Syntax.ACTION:
            yield from additions(source, self.site, self.text)
        elif not self.use.is_hook and isinstance(index := self.site.key[-1], int):
            inputs = {
                "version": self.version,
                "args": " ".join([*self.arguments, "--force-exclude"]),
                "src": " ".join(self._known_paths) or ".",
            }
            step = {"uses": "astral-sh/ruff-action@v3", "with": inputs}
            yield yaml.with_item(read_document(source), self.site.key[:-1], step, index)

    @property
    def _known_paths(self) -> list[str]:
        """None if any is computed. Ruff's config keeps it to the same files."""
        return self.use.paths * all({FILES, UNKNOWN}.isdisjoint(each) for each in self.use.paths)

    @cached_property
    def _launcher(self) -> Sequence[str]:
        """As `poetry run` or `python -m`."""
        outer = next((each.words for each in self.invocation.callers if each.site == self.site), ())
        return [each for each in outer[: -len(self.invocation.words)] if UNKNOWN not in each]

    @property
    def _installer(self) -> Sequence[str]:
        """For a launcher that also installs."""
        if "pipx" in self._launcher:
            return "pipx", "run", f"ruff=={self.version}"
        return ("uvx", f"ruff@{self.version}") * any(
            each in ("uvx", "tool") or each.startswith("--with") for each in self._launcher
        )


def counterparts(codebase: Codebase, decider: Decider, version: str, *, formats: bool) -> list[Counterpart]:
    """One of each kind for the commands that stand together, unless they differ in their files."""
    uses = [use for use in all_uses(codebase, decider) if not use.taken.isdisjoint(codebase.files)]
    uses = [use for use in uses if not use.is_advisory] or uses
    has_linter = any(use.tool.job is Job.LINT and use.tool not in (ISORT, IMPORT_REORDERER) for use in uses)
    has_formatter = any(use.tool.is_formatter for use in uses)
    found: list[Counterpart] = []
    covered: dict[object, set[Path]] = defaultdict(set)
    for use in sorted(uses, key=lambda use: (use.tool in (ISORT, IMPORT_REORDERER), -len(use.taken))):
        assert use.invocation
        invocation = next(filter(selection_of, use.invocation.callers), None) if use.is_hook else use.invocation
        options = use.given.values.keys()
        if use.tool is ISORT or use.tool is BLACK:
            writes = (
                options.isdisjoint({"check", "check-only", "c", "diff"})
                and use.invocation.site.syntax is not Syntax.ACTION
            )
        else:
            writes = not options.isdisjoint({"i", "in-place"})
        kinds: list[tuple[str, ...]] = []
        if use.tool.is_formatter:
            kinds = [_FORMAT if writes else _FORMAT_CHECK] * formats
            kinds += [_CHECK] * (not writes and all(each.tool.is_formatter for each in uses))
        elif use.tool in (ISORT, IMPORT_REORDERER) and (writes or has_linter):
            kinds = [(*_IMPORTS, "--fix") if writes else _IMPORTS]
        elif use.tool.job is Job.LINT and not writes:
            kinds = [_CHECK, *[_FORMAT_CHECK] * (formats and not has_formatter)]
        for kind in kinds:
            if invocation is None:
                break
            block = block_of(invocation.site), invocation.cwd, invocation.enforcement
            if not use.taken <= covered[block, kind] | (covered[block, _CHECK] if kind == _IMPORTS else set()):
                covered[block, kind] |= use.taken
                found.append(Counterpart(use, invocation, kind, version))
    # A task that is run in several ways is written once.
    return list({(each.site, each.arguments): each for each in reversed(found)}.values())


def add_ruff(codebase: Codebase, edits: ConfigEdits, version: str, *, formats: bool) -> None:
    """To the requirements, and then to the commands: one that CI couldn't run is left to a person."""
    needy = [
        each for each in counterparts(codebase, edits.decider, version, formats=formats) if not each.installs_itself
    ]
    failed = require_ruff(codebase, edits, {name for each in needy for name in each.use.tool.packages}, version)
    is_required = bool(sites_of(codebase, edits.decider, ["ruff"]))
    if needy and not is_required and not failed:
        edits.notes.append(f"No list of requirements has the old tools, so install ruff=={version} as you do those.")
    for each in sorted(
        counterparts(codebase, edits.decider, version, formats=formats), key=lambda each: from_the_end(each.site)
    ):
        sources = {x.site.path for x in each.invocation.requirements if x.name in each.use.tool.packages}
        is_installed = each.installs_itself or (is_required and failed.isdisjoint(sources))
        guesses, can_run = (
            each.guesses(edits.current(each.site.source)),
            is_installed or not each.invocation.enforcement,
        )
        if not can_run or not try_edits(edits, guesses, partial(_runs_like, each.invocation), adds=True):
            edits.manual.append(each.instruction)


def _runs_like(old: Invocation, decider: Decider) -> int:
    """Of ruff, in the same folder and as binding."""
    ruffs = (
        each
        for each in decider.invocations()
        if each.program in ("ruff", old.program) or each.site.syntax is Syntax.ACTION
    )
    return sum(each.cwd == old.cwd and each.enforcement >= old.enforcement for each in ruffs)


def _written_words(site: Site) -> tuple[list[str], list[str]]:
    """And of a call in Python, its function and its keywords."""
    text = site.source[site.span] if site.span and site.syntax is not Syntax.ACTION else ""
    if site.syntax is Syntax.PYTHON and isinstance(call := text and ast.parse(f"({text})", mode="eval").body, ast.Call):
        words, keywords = (
            [ast.get_source_segment(f"({text})", each) or "" for each in nodes]
            for nodes in (call.args, [call.func, *call.keywords])
        )
        return words, keywords
    return [each.rstrip(",") for each in _WORD.findall(text.strip("[]") if site.syntax is Syntax.WORDS else text)], [
        "session.run"
    ]

"""Adding a command or a requirement beside another, or removing one, in whichever kind of file it is written.

A `Spot` makes guesses, the best first. One counts only if the readers then find what was meant, and all else as it was.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sized
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lintfront.ci.decision import Decider
from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.ci.sites import SHELLS, Site, Syntax
from lintfront.config_editing import toml, yaml
from lintfront.config_editing.layout import ListLayout, Uncertain, text_before, with_lines, without_lines
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase, ConfigEdits
from lintfront.migration.old_tools.catalog import NAMES
from lintfront.migration.old_tools.inventory import declared_requirements, tool_of
from lintfront.semantics.source.python_parser import syntax_tree
from lintfront.text import Edit, Source, Span
from lintfront.tools.documents import read_document

# What may share its lines and yet be copied or deleted with it: a mark, a condition, `cd`, a listing, `|| exit`.
_LEAD = r"(?P<key>)(?P<kept>[ \t]*(?:[@+-]+[ \t]*)?(?:cd \S+ && |(?:git|find) [^;&]*\| *)?)"
_INI_LEAD = r"(?P<key>[\w-]+ *=|)(?P<kept>[ \t]*(?:[\w!{},.-]+: +)?(?:- *)?)"
_TRAIL = re.compile(r"(?P<kept> *(?:\|\|[^\\{(#]*?|; *\w+ *[<>=!][^#\\]*?|(?:&&|;)? *\\)?)(?:\s+#.*)?\s*")
_GAP = r"(?:[ \t]|\\\r?\n)"
_BEFORE_COMMAND = re.compile(r"(?:^|&&|;|[:=] +|[\"'(])\s*[@+-]*$")
_AFTER_COMMAND = re.compile(rf"{_GAP}*(?:[\r\n]|$|&&|;|\|\||[\"'#)])")
_ONLY_COMMENTS = re.compile(r"(?:[\s|>+\"'-]|#.*)*")
_EMPTY_BLOCK = re.compile(
    r"(?:\b(?:then|else|do)|(?<!\S)\{)[ \t]*(?:\r?\n[ \t]*(?:#.*)?)++(?:(?:fi|else|elif|done)\b|\})"
)

# Commands that only serve another, and so may change or go with an old tool.
_SERVING = {"install", "find", "ls-files"}
_RELOCKING = {"poetry.lock": "poetry lock", "uv.lock": "uv lock", "pdm.lock": "pdm lock", "Pipfile.lock": "pipenv lock"}
_FOR_USERS = (("project", "dependencies"), ("tool", "poetry", "dependencies"), ("packages",))


@dataclass(frozen=True)
class Spot:
    """A site in a version of its file that has been edited only further down."""

    site: Site
    source: Source

    def additions(self, text: str) -> Iterator[Source]:
        """With the text after what is there, in its style."""
        if self._is_key:
            (name, _, version), key = text.partition("=="), self.site.key
            yield toml.with_value(self.source, (*key[:-1], name), "==" * ("poetry" not in key) + version, after=key)
            return
        source, span, item = self.source, self._span, self._item
        written = source[Span(item.start, span.start)] + text + source[Span(span.end, item.end)]
        if self._is_step:
            step = yaml.extent(read_document(source), self.site.key[:-1])
            row, column = source.position(step.start)
            copy = source[Span(step.start - column, span.start)] + text + source[Span(span.end, step.end)]
            lines = re.sub(rf"(?m)^(.{{{column}}}name:).*", r"\1 Ruff", copy).splitlines()
            gap = [] if source.line(row - 1).strip() else [""]
            yield with_lines(source, step.end, gap + [line for line in lines if not re.match(r"\s*(#|id:)", line)])
        if listed := self._list:
            yield source.edited(listed.replace(listed.items.index(item), [source[item], written]))
        elif self._alone:
            lead, trail = self._alone
            indent = re.match(r"[ \t]+(?=\S)", source.line(source.row(item.end) + 1))
            opening = (indent[0] if indent else "    ") + lead["kept"].lstrip() if lead["key"] else lead[0]
            yield with_lines(source, self._with_notes.end, [opening + written + trail["kept"].rstrip()])
        if self.site.syntax is Syntax.REQUIREMENT:
            yield from [source.edited([Edit.insert(item.end, f" {written}")])] * (not self._is_value)
        elif self._can_be_chained:
            yield from (source.edited([Edit.insert(span.end, joint + text)]) for joint in (" && ", "; "))

    def removals(self) -> Iterator[Source]:
        if self._is_key:
            yield toml.without(self.source, self.site.key)
        source, key, item = self.source, self.site.key, self._item
        if self.site.syntax is Syntax.HOOK and len(read_document(source).get(*key[:-1])) == 1:
            key = key[:2]  # A repository goes with its last hook.
        if self._is_step or self.site.syntax in (Syntax.HOOK, Syntax.ACTION):
            yield yaml.without_item(read_document(source), key[:-1] if self._is_step else key)
            return
        if listed := self._list:
            yield source.edited(listed.remove(listed.items.index(item)))
        elif self._alone and self._alone[0]["key"]:
            yield source.edited([Edit(Span(item.start - len(self._alone[0]["kept"]), self._alone[1].end()), "")])
        elif self._alone and not _EMPTY_BLOCK.search((edited := without_lines(source, self._with_notes)).text):
            yield edited
        joint = rf"{_GAP}+" if self.site.syntax is Syntax.REQUIREMENT else rf"{_GAP}*(?:&&|;){_GAP}*"
        if after := re.compile(rf"{joint}(?=[^\s#])").match(source.text, item.end):
            yield source.edited([Edit(Span(item.start, after.end()), "")])
        if before := re.compile(rf"(?<=\S){joint}\Z").search(source.text, 0, item.start):
            yield source.edited([Edit(Span(before.start(), item.end), "")])

    @property
    def _span(self) -> Span:
        if self.site.span is None:
            raise Uncertain
        return self.site.span

    @cached_property
    def _item(self) -> Span:
        """With its quotes, which may also hold a requirement's markers."""
        start, end = self._span
        quote = self.source.text[start - 1 : start]
        closing = quote in ("'", '"') and re.compile(rf"(?:; *\w+ *[<>=!].*?)?{quote}").match(self.source.text, end)
        return Span(start - 1, closing.end()) if closing else self._span

    @cached_property
    def _alone(self) -> tuple[re.Match[str], re.Match[str]] | None:
        """What stands before and after it, if it has its lines to itself."""
        source, ((row, column), (last, _)) = self.source, map(self.source.position, self._item)
        lead = re.fullmatch(_INI_LEAD if source.path.suffix in (".ini", ".cfg") else _LEAD, source.line(row)[:column])
        trail = _TRAIL.fullmatch(source.text, self._item.end, source.line_span(last).end)
        ends_chain = row and source.line(row - 1).endswith("\\") and not source.line(last).endswith("\\")
        return (lead, trail) if lead and trail and not ends_chain else None

    @property
    def _with_notes(self) -> Span:
        """In a compiled list, a requirement's hashes and `# via` follow it."""
        notes = re.compile(r".*(?:\n[ \t]+(?:#|--hash).*)*").match(self.source.text, self._item.end)
        return Span(self._item.start, notes.end()) if notes and self.source.path.suffix == ".txt" else self._item

    @property
    def _list(self) -> ListLayout | None:
        """The one in brackets of which it is an item."""
        if self.source.path.suffix != ".py":
            listed = yaml.brackets(read_document(self.source), self.site.key[:-1]) if self._is_value else None
            return listed if listed and self._item in listed.items else None
        tree = syntax_tree(self.source.text)
        for node in (each for each in ast.walk(tree) if isinstance(each, ast.expr)) if tree else ():
            inner: list[Any] = [*node.args, *node.keywords] if isinstance(node, ast.Call) else getattr(node, "elts", [])
            items = [span for each in inner if (span := Site.of_node(self.source, each).span)]
            if self._item in items:
                return ListLayout.in_brackets(self.source, Site.of_node(self.source, node).span or self._item, items)
        return None

    @cached_property
    def _is_value(self) -> bool:
        """Is it all that its value in a YAML or TOML document says?"""
        if not self.site.key:
            return False
        whole = yaml.extent(read_document(self.source), self.site.key)
        around = Span(whole.start, self._item.start), Span(self._item.end, whole.end)
        return all(_ONLY_COMMENTS.fullmatch(self.source[each]) for each in around)

    @property
    def _is_key(self) -> bool:
        """As in Poetry's tables, where a requirement's value is only its version."""
        key = self.site.key
        table = str(key[-2]) if len(key) > 1 and isinstance(key[-1], str) else ""
        return table.endswith(("dependencies", "packages")) and self.site.path.suffix in (".toml", "")

    @property
    def _is_step(self) -> bool:
        """Does a workflow's step run this command and nothing else?"""
        return self.site.key[-3::2] == ("steps", "run") and self._is_value

    @property
    def _can_be_chained(self) -> bool:
        """Only a shell knows `&&`, and most of the runners that TOML configures start none."""
        site, is_free = self.site, _BEFORE_COMMAND.search(text_before(self.source, self._span.start))
        if site.path.suffix == ".toml" or site.path.name == "Pipfile":
            has_shell = not {"hatch", "taskipy", "pixi", "shell"}.isdisjoint(site.key)
        else:
            has_shell = site.syntax in SHELLS
        return bool(has_shell and is_free and _AFTER_COMMAND.match(self.source.text, self._span.end))


def try_edits(edits: ConfigEdits, guesses: Iterable[Source], find: Callable[[Decider], Sized], *, adds: bool) -> bool:
    """Records the first guess that parses, loses no other program's command, and leaves more, or less, to find."""
    commands, before = other_commands(edits.decider), len(find(edits.decider))
    with suppress(Uncertain):
        for guess in guesses:
            trial = edits.trying(guess)
            with suppress(LintfrontError):
                if guess.path.suffix == ".py" and not syntax_tree(guess.text):
                    continue
                if guess.path.suffix in (".toml", ".yml", ".yaml"):
                    read_document(guess)
                growth = len(find(trial)) - before
                # A file that names no tool any more is read only if CI runs it.
                is_read = any(name in guess.text for name in NAMES)
                lost = [level for _, _, level in commands - other_commands(trial) if level or is_read]
                if not lost and (growth > 0 if adds else growth < 0):
                    edits.record(guess, trial)
                    return True
    return False


def other_commands(decider: Decider) -> set[tuple[tuple[str, ...], Path, int]]:
    """Those that start no other, with how binding each is. Not the old tools, installs or listings of files."""
    invocations = decider.invocations(NAMES)
    starting = {(caller.site, caller.words) for each in invocations for caller in each.callers}
    last = (each for each in invocations if (each.site, each.words) not in starting)
    others = (each for each in last if not tool_of(each) and _SERVING.isdisjoint(each.words[:4]))
    return {(each.words, each.cwd, level) for each in others for level in range(each.enforcement + 1)}


def block_of(site: Site) -> object:
    """The same for the steps of a job, the items of a list, or the lines of a recipe, a section or a function."""
    if "steps" in site.key:
        return site.path, site.key[: site.key.index("steps")]
    if site.key:
        is_item = isinstance(site.key[-1], int) or site.syntax is Syntax.REQUIREMENT
        return site.path, site.key[:-1] if is_item else site.key
    last = site.source.row(site.span.start) if site.span else site.line - 1
    lines = [site.source.line(row) for row in range(last + 1)]
    depths = [len(line) - len(line.lstrip()) if line.strip() else len(lines[-1]) for line in lines]
    outer = (row for row, depth in enumerate(depths) if depth < depths[-1])
    # In tox, a line may be for some environments only.
    factors = re.match(r"\s+\S+: |", lines[-1])
    return site.path, max(outer, default=last * (site.path.suffix in (".ini", ".cfg"))), factors and factors[0]


def requirements_of(codebase: Codebase, names: Collection[str], decider: Decider) -> list[Site]:
    """Of requirements, last first. Not those that the project's users need, or that a hook has for itself."""
    sites = dict.fromkeys(each.site for each in declared_requirements(codebase, decider) if each.name in names)
    return sorted((site for site in sites if not _is_for_others(site)), key=Site.from_the_end)


def _is_for_others(site: Site) -> bool:
    if site.path.name in ("setup.py", "setup.cfg") and site.span:
        return re.findall(r"(\w+)_requires?\b", site.source.text[: site.span.start])[-1:] == ["install"]
    return site.path.name in HOOK_CONFIGS or site.path.suffix == ".lock" or site.key[:-1] in _FOR_USERS


def ask_to_lock(codebase: Codebase, edits: ConfigEdits, site: Site) -> None:
    for name, command in _RELOCKING.items():
        listing = "Pipfile" if name == "Pipfile.lock" else "pyproject.toml"
        if site.path.name == listing and site.path.with_name(name) in codebase.all_files:
            edits.manual.append(f"Run `{command}`, since {codebase.name(site.path)} has other requirements now.")

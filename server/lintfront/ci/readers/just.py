"""Just: the recipes that a command names, and those that they depend on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Step, bounded, pasted
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site, Syntax
from lintfront.text import Source, Span, split_lines

_STRING = r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`)"""
_RECIPE = re.compile(rf"@?([\w-]+)((?:{_STRING}|[^:'\"`])*):(?!=)([^#]*)")
_PARAMETER = re.compile(rf"([+*]?)\$?([\w-]+)(?:=({_STRING}|\S+))?")
_TERM = re.compile(rf"{_STRING}|[\w-]+\((?:{_STRING}|[^()'\"`])*\)|#.*|[\w-]+|\S")
NAMES = ("justfile", "Justfile", ".justfile", "JUSTFILE")
_FLAGS = Vocabulary(
    "`just --help`, 1.59",
    read="-f= --justfile= -d= --working-directory=",
    harmless="--color= --explain --highlight --no-dotenv --no-highlight -q --quiet --timestamp --unstable -v "
    "--verbose --yes",
    variables="JUST_(DRY_RUN|JUSTFILE|NO_DEPS|WORKING_DIRECTORY)",
)
_NAMED = Vocabulary(
    "the attributes and settings in just's attribute.rs and setting.rs",
    read="shell working-directory windows macos export positional-arguments",
    harmless="allow-duplicate-recipes allow-duplicate-variables doc dotenv-load exit-message fallback group "
    "ignore-comments linux metadata no-exit-message no-quiet parallel private quiet tempdir unix unstable "
    "windows-powershell windows-shell",
)


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command)
    named = options.last("-f", "--justfile")
    words = list(options.rest)
    if words and re.match(r"[^=]*/[\w-]*$", words[0]):
        # As in `just api/lint`.
        folder, _, recipe = words[0].rpartition("/")
        command, words[:1] = command.inside(folder), filter(None, [recipe])
    if source := command.read(named) if named else command.read_nearest(*NAMES):
        justfile = _Justfile(command.inside(options.last("-d", "--working-directory") or source.path.parent))
        yield from options.doubts_about(source)
        justfile.read(source)
        while words and "=" in words[0]:
            name, _, value = words.pop(0).partition("=")
            justfile.variables[name] = value
        for call in [[name] for name in justfile.recipes] if EVERY in words else [words or list(justfile.recipes)[:1]]:
            yield from justfile.run(call)


@lru_cache(maxsize=16)
def _statements(source: Source) -> list[tuple[int, str, list[str]]]:
    """Each line that isn't indented or a comment, with its row and the lines below it. CI may call just many times."""
    found: list[tuple[int, str, list[str]]] = []
    for row, line in enumerate(each.rstrip() for each in split_lines(source.text)):
        if line[:1] not in " \t":
            found.append((row, line, []))
        elif found:
            found[-1][2].append(line.strip())
    return [each for each in found if not each[1].startswith("#")]


@dataclass
class _Recipe:
    parameters: str
    dependencies: str
    attributes: dict[str, str]
    source: Source
    row: int
    """Of its first line."""
    lines: Sequence[str]


class _Justfile:
    def __init__(self, command: Command) -> None:
        self._command = command
        self._shell = ""
        self.variables: dict[str, str] = {}
        self.recipes: dict[str, _Recipe] = {}
        self._aliases: dict[str, str] = {}
        self._modules: dict[str, Source] = {}
        self._seen: set[Path | tuple[str, ...]] = set()

    def read(self, source: Source) -> None:
        self._seen.add(source.path)
        attributes: dict[str, str] = {}
        self._command.budget.spend(len(source.text) // 200)
        for row, line, body in _statements(source):
            if found := re.match(r"set\s+([\w-]+)\s*(?::=|#|$)", line):
                site = Site.of_span(source, source.line_span(row), Syntax.JUST)
                self._command = _NAMED.check(self._command, [found[1]], site)
            if found := re.match(r"(?:(export|alias|set)\s+)?([\w-]+)\s*:=\s*(.*)", line):
                self._define(found[1], found[2], found[3])
            elif line.startswith("["):
                attributes |= re.findall(rf"[\[,]\s*([a-z-]+)(?:[:(]\s*({_STRING}))?", line)
            elif found := re.match(rf"import\??\s+({_STRING})", line):
                if (other := self._command.read(source.path.parent / found[1][1:-1])) and other.path not in self._seen:
                    self.read(other)
            elif found := re.match(rf"mod\??\s+([\w-]+)\s*({_STRING})?\s*(#|$)", line):
                place = source.path.parent / (found[2][1:-1] if found[2] else found[1])
                if module := self._command.read(place, f"{place}.just", *map(place.joinpath, ("mod.just", *NAMES))):
                    self._modules[found[1]] = module
            elif found := _RECIPE.match(line):
                if not {"windows", "macos"} & set(attributes) or {"linux", "unix"} & set(attributes):
                    self.recipes[found[1]] = _Recipe(found[2], found[3], attributes, source, row + 1, body)
                attributes = {}

    def run(self, words: Sequence[str]) -> Iterator[Command]:
        """Each recipe takes as many of the words after it as it has parameters."""
        while words and (recipe := self.recipes.get(self._aliases.get(words[0], words[0]))):
            parameters = _PARAMETER.findall(recipe.parameters)
            end = len(words) if any(repeat for repeat, _, _ in parameters) else len(parameters) + 1
            call, words = tuple(words[:end]), words[end:]
            if call not in self._seen:
                self._command.budget.spend(4)
                self._seen.add(call)
                yield from self._call(recipe, parameters, call[1:])
        name, _, inner = "".join(words[:1]).partition("::")
        if module := self._modules.get(name):
            yield self._command.running("just", "-f", str(module.path), *filter(None, [inner]), *words[1:])

    def _call(self, recipe: _Recipe, parameters: list[tuple[str, ...]], given: Sequence[str]) -> Iterator[Command]:
        values = dict(self.variables)
        for at, (repeat, name, default) in enumerate(parameters):
            values[name] = " ".join(given[at : None if repeat else at + 1]) or self._value(default, values)
        for inside, bare in re.findall(r"\(([^)]*)\)|([\w:-]+)", recipe.dependencies):
            name, *terms = _TERM.findall(inside) or [bare]
            yield from self.run([name, *(self._value(term, values) for term in terms)])
        script = "\n".join(line.lstrip("@") for line in recipe.lines)
        script = re.sub(r"\{\{(.*?)\}\}", lambda found: self._value(found[1], values), script)
        header = Site.of_span(recipe.source, recipe.source.line_span(recipe.row - 1), Syntax.JUST)
        start = self._command.inside(recipe.attributes.get("working-directory", "")[1:-1]).setting(values)
        start = _NAMED.check(start, recipe.attributes, header)
        shell = script.partition("\n")[0] if script.startswith("#!") else self._shell
        # Without a shebang, each line has a shell of its own.
        for part in re.finditer(r"(?s).+" if script.startswith("#!") else r"(?:\\\n|.)+", script):
            first, last = (recipe.row + script.count("\n", 0, at) for at in part.span())
            span = Span(recipe.source.line_span(first).start, recipe.source.line_span(last).end)
            site = Site.of_span(recipe.source, span, Syntax.JUST).after("@-")
            own = start.at(site).tolerated(part[0].startswith("-"))
            yield from commands_in(part[0].lstrip("-@"), own, given, shell)

    def _define(self, kind: str | None, name: str, expression: str) -> None:
        if kind == "alias":
            self._aliases[name] = expression.partition("#")[0].strip()
        elif kind != "set":
            self.variables[name] = self._value(expression, self.variables)
        elif name == "shell":
            self._shell = " ".join(re.findall(r"[\w-]+", expression))
        elif name == "working-directory":
            self._command = self._command.inside(self._value(expression, self.variables))

    def _value(self, expression: str, values: Mapping[str, str]) -> str:
        """Of strings and variables, joined with `+` or `/`."""
        terms = [term for term in _TERM.findall(expression) if term != "+" and term[0] != "#"]
        return UNKNOWN if "if" in terms else bounded("".join(self._term(term, values) for term in terms))

    def _term(self, term: str, values: Mapping[str, str]) -> str:
        if term[0] in "\"'`":
            return f"$({term[1:-1]})" if term[0] == "`" else term[1:-1]
        if found := re.fullmatch(rf"env\w*\(.(\w+).,\s*({_STRING})\)", term):
            return self._command.variables.get(found[1], found[2][1:-1])
        folder = pasted(self._command.cwd)
        return {**values, "/": "/", "justfile_directory()": folder, "just_executable()": "just"}.get(term, UNKNOWN)

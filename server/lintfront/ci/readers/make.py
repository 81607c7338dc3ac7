"""Make: the recipes of the targets that a command names, and of their prerequisites."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lintfront.ci.readers.commands import UNKNOWN, Command, Options, Step, bounded
from lintfront.ci.readers.shell import commands_in, commands_in_lines
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import Place

_LINE = re.compile(r"(?:\\\r?\n|[^\n])+")
_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,3}=|[?+!]=)\s*(.*)", re.DOTALL)
_CONDITION = re.compile(r"(else\s+)?if(n?)(def|eq)\b\s*(.*)")
_VALUED = ("-C", "--directory", "-f", "--file", "--makefile", "-I")
_MOST_NESTED = 20
_MOST_EXPANSIONS = 200_000


def steps(command: Command) -> Iterator[Step]:
    options = Options.of(command.arguments, _VALUED, anywhere=True)
    inside = command.inside(options.last("-C", "--directory"))
    if inside.cwd != command.cwd:
        yield inside.running("make", *(f"--file={name}" for name in options.all("-f", "--file")), *options.rest)
    elif source := command.read(*options.all("-f", "--file", "--makefile") or ("GNUmakefile", "makefile", "Makefile")):
        overrides = dict(word.split("=", 1) for word in options.rest if "=" in word)
        makefile = _Makefile(command.setting(overrides), overrides)
        makefile.read(source, _MOST_NESTED)
        for target in [word for word in options.rest if "=" not in word and not word.isdecimal()] or makefile.default():
            yield from makefile.make(target, makefile.variables)


@dataclass
class _Rule:
    prerequisites: list[str] = field(default_factory=list)
    assignments: list[re.Match[str]] = field(default_factory=list)
    recipe: list[tuple[str, Place]] = field(default_factory=list)


class _Makefile:
    def __init__(self, command: Command, overrides: Mapping[str, str]) -> None:
        self._command, self._overrides = command, overrides
        own = {"MAKE": "make", "CURDIR": command.cwd.as_posix(), "PWD": command.cwd.as_posix()}
        self.variables = {**command.variables, **own}
        self._rules: dict[str, _Rule] = defaultdict(_Rule)
        self._made: set[str] = set()
        self._expansions = 0

    def default(self) -> list[str]:
        named = self.variables.get(".DEFAULT_GOAL", "").split()
        return named or [name for name in self._rules if not name.startswith(".")][:1]

    def make(self, target: str, inherited: Mapping[str, str]) -> Iterator[Command]:
        if target in self._made or target not in self._rules:
            return
        self._made.add(target)
        rule = self._rules[target]
        variables = {**inherited, "@": target, "^": " ".join(rule.prerequisites), "<": "".join(rule.prerequisites[:1])}
        for assignment in rule.assignments:
            self._assign(assignment, variables)
        for prerequisite in rule.prerequisites:
            yield from self.make(prerequisite, variables)
        lines = [(self._expand(text, variables).lstrip("@+- \t"), place) for text, place in rule.recipe]
        if ".ONESHELL" in self._rules:
            yield from commands_in_lines(lines, self._command)
        else:
            yield from (each for text, place in lines for each in commands_in(text, self._command.at(place)))

    def read(self, source: Source, depth: int) -> None:
        targets: list[str] = []
        for text, place in self._active_lines(source):
            if text.startswith("\t"):
                for target in targets:
                    self._rules[target].recipe.append((text, place))
            elif assignment := _ASSIGNMENT.fullmatch(text):
                self._assign(assignment, self.variables)
            elif included := re.match(r"[-s]?include\s(.*)", text):
                for other in filter(None, map(self._command.read, self._words(included[1]) if depth else ())):
                    self.read(other, depth // 2)
            elif ":" in text:
                names, _, rest = text.partition(":")
                targets = self._words(names)
                for target in targets:
                    self._add(self._rules[target], rest.lstrip(":").strip(), place)

    def _add(self, rule: _Rule, rest: str, place: Place) -> None:
        if assignment := _ASSIGNMENT.fullmatch(rest):
            rule.assignments.append(assignment)
        else:
            prerequisites, _, recipe = rest.partition(";")
            rule.prerequisites += self._words(prerequisites)
            rule.recipe += [(recipe, place)] if recipe else []

    def _active_lines(self, source: Source) -> Iterator[tuple[str, Place]]:
        """Without comments, `define` blocks, and the branches that aren't taken."""
        # For each open `if`: is this branch taken, and has any been?
        branches: list[tuple[bool, bool]] = []
        for line in _LINE.finditer(source.text):
            text = line[0].rstrip("\r")
            if not text.startswith("\t"):
                text = re.sub(r"\\\r?\n\s*", " ", text).partition("#")[0].strip()
            condition = _CONDITION.fullmatch(text)
            if branches and (text == "else" or (condition and condition[1])):
                is_taken = not branches[-1][1] and (not condition or self._holds(condition))
                branches[-1] = is_taken, is_taken or branches[-1][1]
            elif condition or text.startswith("define "):
                branches.append((bool(condition and self._holds(condition)),) * 2)
            elif text in ("endif", "endef"):
                del branches[-1:]
            elif all(is_taken for is_taken, _ in branches):
                yield text, Place(source.path, source.position(line.start()).row + 1)

    def _holds(self, condition: re.Match[str]) -> bool:
        _, negated, kind, operands = condition.groups()
        if kind == "def":
            return bool(self.variables.get(operands)) != bool(negated)
        sides = {side.strip(" \"'") for side in self._expand(operands[1:-1], self.variables).split(",")}
        return (len(sides) == 1) != bool(negated)

    def _assign(self, assignment: re.Match[str], variables: dict[str, str]) -> None:
        name, operator, value = assignment.groups()
        if name in self._overrides or (operator == "?=" and name in variables):
            return
        if operator.startswith(":"):
            value = self._expand(value, variables).replace("$", "$$")
        before = variables.get(name, "") if operator == "+=" else ""
        variables[name] = f"$(shell {value})" if operator == "!=" else f"{before} {value}".strip()

    def _words(self, text: str) -> list[str]:
        return self._expand(text, self.variables).split()

    def _expand(self, text: str, variables: Mapping[str, str], depth: int = _MOST_NESTED) -> str:
        self._expansions += 1
        if self._expansions > _MOST_EXPANSIONS:
            raise LintfrontError("its variables are too deeply nested")
        pieces = []
        while "$" in text:
            before, _, text = text.partition("$")
            reference, text = _split_reference(text)
            function, _, argument = reference.partition(" ")
            if reference == "$" or not depth:
                value = "$" if depth else UNKNOWN
            elif function in ("shell", "wildcard", "strip"):
                # These are left to the shell, which does the same with `$(...)` and with a glob.
                value = self._expand(argument, variables, depth - 1)
                value = f"$({value})" if function == "shell" else value
            elif re.search(r"[\s:$]", reference):
                value = UNKNOWN
            else:
                value = self._expand(variables.get(reference, ""), variables, depth - 1)
            pieces += [before, value]
        return bounded("".join([*pieces, text]))


def _split_reference(text: str) -> tuple[str, str]:
    """Of what follows a `$`: the reference without its brackets, and the rest."""
    if not (closing := {"(": ")", "{": "}"}.get(text[:1])):
        return text[:1], text[1:]
    depth = 0
    for at, character in enumerate(text):
        depth += (character == text[0]) - (character == closing)
        if not depth:
            return text[1:at], text[at + 1 :]
    return text, ""

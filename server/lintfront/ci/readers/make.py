"""Make: the recipes of the targets that a command names, and of their prerequisites."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Options, Step, bounded
from lintfront.ci.readers.make_functions import applied, split_arguments, stem
from lintfront.ci.readers.shell import commands_in, commands_in_lines
from lintfront.ci.sites import Site, Syntax
from lintfront.errors import LintfrontError
from lintfront.text import Source, Span

_LINE = re.compile(r"(?:\\\r?\n|[^\n])+")
_STATEMENT = re.compile(
    rf"^ *define +(?P<defined>[\w.-]+).*\n(?P<body>(?s:.*?))^ *endef\b|{_LINE.pattern}", re.MULTILINE
)
_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,3}=|[?+!]=)\s*(.*)", re.DOTALL)
_CONDITION = re.compile(r"(else\s+)?if(n?)(def|eq)\b\s*(.*)")
_VALUED = ("-C", "--directory", "-f", "--file", "--makefile", "-I")
_PREFIXES = "@+- \t"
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
        goals = [word for word in options.rest if "=" not in word and not word.isdecimal()]
        for target in makefile.targets() if EVERY in goals else goals or makefile.default():
            yield from makefile.make(target, makefile.variables)


@dataclass
class _Rule:
    prerequisites: list[str] = field(default_factory=list)
    assignments: list[re.Match[str]] = field(default_factory=list)
    recipe: list[tuple[str, Site]] = field(default_factory=list)
    stem: str = ""
    """What the `%` of its pattern stands for."""


class _Makefile:
    def __init__(self, command: Command, overrides: Mapping[str, str]) -> None:
        self._command, self._overrides = command, overrides
        own = {"MAKE": "make", "CURDIR": command.cwd.as_posix(), "PWD": command.cwd.as_posix()}
        self.variables = {**command.variables, **own}
        self._rules: dict[str, _Rule] = defaultdict(_Rule)
        self._made: set[str] = set()
        self._exported: set[str] = set()
        self._expansions = 0

    def default(self) -> list[str]:
        named = self.variables.get(".DEFAULT_GOAL", "").split()
        return named or self.targets()[:1]

    def targets(self) -> list[str]:
        return [name for name in self._rules if not name.startswith(".") and "%" not in name]

    def make(self, target: str, inherited: Mapping[str, str]) -> Iterator[Command]:
        if target in self._made or not (rule := self._rule_for(target)):
            return
        self._made.add(target)
        variables = {**inherited, "@": target, "^": " ".join(rule.prerequisites), "<": "".join(rule.prerequisites[:1])}
        variables["*"] = rule.stem
        for assignment in rule.assignments:
            self._assign(assignment, variables)
        for prerequisite in rule.prerequisites:
            yield from self.make(prerequisite, variables)
        # A `define` may turn one line into several.
        lines = []
        for written, site in rule.recipe:
            texts = _LINE.findall(self._expand(written, variables))
            own = site.after(_PREFIXES) if len(texts) == 1 else replace(site, locate=lambda: None)
            lines += [(text.lstrip(_PREFIXES), own) for text in texts]
        start = self._command.setting({name: self._exported_value(name, variables) for name in self._exported})
        if ".ONESHELL" in self._rules:
            yield from commands_in_lines(lines, start)
        else:
            yield from (each for text, place in lines for each in commands_in(text, start.at(place)))

    def _exported_value(self, name: str, variables: Mapping[str, str]) -> str:
        value = self._expand(variables.get(name, ""), variables)
        return UNKNOWN if "$" in value else value

    def _rule_for(self, target: str) -> _Rule | None:
        """Its own, completed by the first pattern that fits if it has no recipe. A lone `%` is only a fallback."""
        own = self._rules.get(target)
        for pattern, rule in () if (own and own.recipe) or {"*", UNKNOWN} & set(target) else self._rules.items():
            if pattern != "%" and rule.recipe and (found := stem(pattern, target)):
                own, needed = own or _Rule(), [each.replace("%", found) for each in rule.prerequisites]
                return _Rule(needed + own.prerequisites, rule.assignments + own.assignments, rule.recipe, found)
        return own

    def read(self, source: Source, depth: int) -> None:
        targets: list[str] = []
        self.variables["MAKEFILE_LIST"] = f"{self.variables.get('MAKEFILE_LIST', '')} {source.path.as_posix()}"
        for text, place in self._active_lines(source):
            if exported := re.match(r"export\s+([\w\s]+)", text):
                self._exported.update(exported[1].split())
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
                    self._add(target, rest.lstrip(":").strip(), place)

    def _add(self, target: str, rest: str, place: Site) -> None:
        rule = self._rules[target]
        if assignment := _ASSIGNMENT.fullmatch(rest):
            rule.assignments.append(assignment)
        else:
            prerequisites, _, recipe = rest.partition(";")
            # As in `$(TARGETS): lint-%: install-%`.
            pattern, _, needed = self._expand(prerequisites, self.variables).rpartition(":")
            rule.stem = stem(pattern.strip(), target) or rule.stem
            rule.prerequisites += (needed.replace("%", rule.stem) if pattern else needed).split()
            rule.recipe += [(recipe, place.within(recipe.strip(), Syntax.MAKE))] if recipe else []

    def _active_lines(self, source: Source) -> Iterator[tuple[str, Site]]:
        """Without comments and the branches that aren't taken. A `define` block comes as one assignment."""
        # For each open `if`: is this branch taken, and has any been?
        branches: list[tuple[bool, bool]] = []
        for line in _STATEMENT.finditer(source.text):
            text = line[0].rstrip("\r")
            if line["defined"]:
                text = f"{line['defined']} = {line['body']}"
            elif not text.startswith("\t"):
                text = re.sub(r"\\\r?\n\s*", " ", text).partition("#")[0].strip()
            condition = _CONDITION.fullmatch(text)
            if branches and (text == "else" or (condition and condition[1])):
                is_taken = not branches[-1][1] and (not condition or self._holds(condition))
                branches[-1] = is_taken, is_taken or branches[-1][1]
            elif condition:
                branches.append((self._holds(condition),) * 2)
            elif text == "endif":
                del branches[-1:]
            elif all(is_taken for is_taken, _ in branches):
                yield text, Site.of_span(source, Span(*line.span()), Syntax.MAKE)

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
            pieces += [before, self._value(reference, variables, depth - 1) if depth else UNKNOWN]
        return bounded("".join([*pieces, text]))

    def _value(self, reference: str, variables: Mapping[str, str], depth: int) -> str:
        if reference == "$":
            return "$"
        if call := re.fullmatch(r"(?s)([a-z-]+)\s+(.*)", reference):
            return self._call(call[1], call[2], variables, depth)
        name, colon, change = self._expand(reference, variables, depth).partition(":")
        value = UNKNOWN if UNKNOWN in name else self._expand(variables.get(name, ""), variables, depth)
        if not colon:
            return value
        old, _, new = change.partition("=")
        return applied(
            "patsubst", [old, new, value] if "%" in old else [f"%{old}", f"%{new}", value], self._command.cwd
        )

    def _call(self, function: str, text: str, variables: Mapping[str, str], depth: int) -> str:
        def expand(part: str, added: Mapping[str, str] | None = None) -> str:
            escaped = {name: value.replace("$", "$$") for name, value in (added or {}).items()}
            return self._expand(part, {**variables, **escaped} if escaped else variables, depth)

        match function, *split_arguments(text):
            # These are left to the shell, which does the same with `$(...)` and with a glob.
            case "shell", *_:
                return f"$({expand(text)})"
            case "wildcard" | "strip", *_:
                return expand(text)
            case "info" | "warning", *_:
                return ""
            case "if", condition, then, *otherwise:
                holds = _is_true(condition, expand(condition))
                return UNKNOWN if holds is None else expand(then if holds else ",".join(otherwise))
            case "or", *choices:
                values = ((expand(each).strip(), each) for each in choices)
                value, written = next((each for each in values if each[0]), ("", ""))
                return UNKNOWN if _is_true(written, value) is None else value
            case "foreach", name, listed, *body:
                items = expand(listed)
                words = [UNKNOWN] if "$(" in items else items.split()
                return " ".join(expand(",".join(body), {name.strip(): word}) for word in words)
            case "call", name, *arguments:
                given = {str(number): expand(each) for number, each in enumerate(arguments, 1)}
                return expand(variables.get(expand(name).strip(), ""), given)
        return applied(function, [expand(each) for each in split_arguments(text)], self._command.cwd)


def _is_true(written: str, value: str) -> bool | None:
    """None where it takes the shell or the files of CI's machine to tell."""
    return None if "wildcard" in written or UNKNOWN in value or "$(" in value else bool(value.strip())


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

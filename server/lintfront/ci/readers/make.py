"""Make: the recipes of the targets that a command names, and of their prerequisites."""

from __future__ import annotations

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Step, bounded, pasted
from lintfront.ci.readers.make_expansion import Expander, is_true, split_arguments, stem
from lintfront.ci.readers.shell import commands_in_lines
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site, Syntax
from lintfront.text import Source, Span

NAMES = ("GNUmakefile", "makefile", "Makefile")
_LINE = re.compile(r"(?:\\\r?\n|[^\n])+")
_STATEMENT = re.compile(
    rf"^ *define +(?P<defined>[\w.-]+).*\n(?P<body>(?s:.*?))(?:^ *endef\b|\Z)|{_LINE.pattern}", re.MULTILINE
)
_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,3}=|[?+!]=)\s*(.*)", re.DOTALL)
_LOOK_UP = re.compile(r"\$\((?:which|command -v) [^()]*\)")
_CONDITION = re.compile(r"(else\s+)?if(n?)(def|eq)\b\s*(.*)")
_FLAGS = Vocabulary(
    "`make --help`, GNU Make 4.3",
    read="-C= --directory= -f= --file= --makefile= -i --ignore-errors",
    harmless="-B --always-make -j --jobs -k --keep-going -l -O --output-sync -r --no-builtin-rules -R "
    "--no-builtin-variables -s --silent --quiet --trace -w --print-directory --no-print-directory "
    "--warn-undefined-variables",
    variables="(GNU)?MAKEFLAGS|MAKEFILES",
)
_SPECIAL = Vocabulary(
    "the special targets and variables in GNU Make's manual",
    read=".DEFAULT_GOAL .EXPORT_ALL_VARIABLES .IGNORE .ONESHELL .PHONY .SHELLFLAGS export include -include sinclude",
    harmless=".DEFAULT .DELETE_ON_ERROR .INTERMEDIATE .NOTPARALLEL .PRECIOUS .SECONDARY .SILENT .SUFFIXES unexport "
    "vpath",
)
_UNTOLD = "has a condition that can't be told, so one branch is assumed"
_PREFIXES = "@+- \t"
_Recipe = list[tuple[str, Site]]


def steps(command: Command) -> Iterator[Step]:
    command, options = _FLAGS.options(command, anywhere=True)
    command = command.inside("/".join(options.all("-C", "--directory"))).tolerated(options.has("-i", "--ignore-errors"))
    names = options.all("-f", "--file", "--makefile")
    if command.computes_its_folder:
        yield command.running("make", *(f"--file={name}" for name in names), *options.rest)
    elif source := command.read(*names or NAMES):
        yield from options.doubts_about(source)
        # Those of a command line reach the makes that it starts.
        given = shlex.split(command.variables.get("MAKEOVERRIDES", "")) + [word for word in options.rest if "=" in word]
        overrides = dict(word.partition("=")[::2] for word in given)
        makefile = _Makefile(command.setting({**overrides, "MAKEOVERRIDES": shlex.join(given)}), overrides)
        for each in [source, *command.read_each(*names[1:])]:
            makefile.read(each)
        goals = [word for word in options.rest if "=" not in word and not word.isdecimal()]
        default = makefile.variables.get(".DEFAULT_GOAL", "").split()
        for target in makefile.targets() if EVERY in goals else goals or default or makefile.targets()[:1]:
            yield from makefile.make(target, makefile.variables)


@dataclass
class _Rule:
    prerequisites: list[str] = field(default_factory=list)
    assignments: list[re.Match[str]] = field(default_factory=list)
    recipe: _Recipe = field(default_factory=list)
    doubts: list[Site] = field(default_factory=list)
    """The conditions around it that can't be told."""
    stem: str = ""
    """What the `%` of its pattern stands for."""


class _Makefile:
    def __init__(self, command: Command, overrides: Mapping[str, str]) -> None:
        self._command, self._overrides = command, overrides
        own = {"MAKE": "make", "CURDIR": pasted(command.cwd), "PWD": pasted(command.cwd)}
        self.variables = {**command.variables, **own}
        self._rules: dict[str, _Rule] = defaultdict(_Rule)
        self._made: set[str] = set()
        self._exported: set[str] = set()
        self._expander = Expander(command)
        self._expand = self._expander.expand

    def targets(self) -> list[str]:
        return [name for name in self._rules if not name.startswith(".") and "%" not in name]

    def make(self, target: str, inherited: Mapping[str, str], doubts: Sequence[Site] = ()) -> Iterator[Command]:
        if target in self._made or not (rule := self._rule_for(target)):
            return
        self._made.add(target)
        variables = {**inherited, "@": target, "^": " ".join(rule.prerequisites), "<": "".join(rule.prerequisites[:1])}
        variables["*"] = rule.stem
        for assignment in rule.assignments:
            self._assign(assignment, variables)
        for prerequisite in rule.prerequisites:
            yield from self.make(prerequisite, variables, [*doubts, *rule.doubts])
        if rule.recipe:
            yield from self._recipe(target, rule.recipe, variables, [*doubts, *rule.doubts])

    def _recipe(self, target: str, recipe: _Recipe, variables: dict[str, str], doubts: list[Site]) -> Iterator[Command]:
        exported = variables if ".EXPORT_ALL_VARIABLES" in self._rules else self._exported
        start = self._command.setting({name: self._exported_value(name, variables) for name in exported})
        (start, flags), ignored = _FLAGS.options(start, self._words("$(MAKEFLAGS)")), self._rules.get(".IGNORE")
        start = start.tolerated(flags.has("-i") or (ignored and target in (ignored.prerequisites or [target])))
        if target not in self._rules.get(".PHONY", _Rule()).prerequisites and start.has(target):
            start = start.doubting(f"makes `{target}`, which exists and is assumed to be out of date", recipe[0][1])
        self._expander.met, lines = doubts, _Recipe()
        for written, site in recipe:
            # A `define` may turn one line into several, which then have no span of their own.
            texts = _LINE.findall(self._expand(written, variables))
            own = site.after(_PREFIXES) if len(texts) == 1 else replace(site, locate=lambda: None)
            lines += [(text, own) for text in texts]
        for site in self._expander.met:
            start = start.doubting(_UNTOLD, site)
        options = " ".join(self._words("$(SHELL) $(.SHELLFLAGS)"))
        for script in [lines] if lines and ".ONESHELL" in self._rules else [[line] for line in lines]:
            bare = [(text.lstrip(_PREFIXES), site) for text, site in script]
            yield from commands_in_lines(bare, start.tolerated(re.match(r"[@+\s]*-", script[0][0])), options=options)

    def _exported_value(self, name: str, variables: Mapping[str, str]) -> str:
        value = self._expand(variables.get(name, ""), variables)
        return UNKNOWN if "$" in value else value

    def _rule_for(self, target: str) -> _Rule | None:
        """Its own, completed by the first pattern that fits if it has no recipe. A lone `%` is only a fallback."""
        own = self._rules.get(target)
        for pattern, rule in () if (own and own.recipe) or {"*", UNKNOWN} & set(target) else self._rules.items():
            if pattern != "%" and rule.recipe and (found := stem(pattern, target)):
                own, needed = own or _Rule(), [each.replace("%", found) for each in rule.prerequisites]
                assignments = rule.assignments + own.assignments
                return replace(rule, prerequisites=needed + own.prerequisites, assignments=assignments, stem=found)
        return own

    def read(self, source: Source, including: Sequence[Source] = ()) -> None:
        targets: list[str] = []
        self.variables["MAKEFILE_LIST"] = f"{self.variables.get('MAKEFILE_LIST', '')} {pasted(source.path)}"
        replaced: list[str] = []
        for text, place, is_taken, doubts in self._lines(source):
            assignment = _ASSIGNMENT.fullmatch(text)
            if assignment and doubts:
                self._expander.doubted[assignment[1]] = doubts
            if doubts and not is_taken and "ruff" in text:
                self._command = self._command.doubting(_UNTOLD, doubts[0])
            if not is_taken:
                continue
            if exported := re.match(r"export\s+([\w\s]+)", text):
                self._exported.update(exported[1].split())
            self._expander.met, names = [], text.partition(":")[0]
            if text.startswith("\t"):
                for target in targets:
                    rule = self._rules[target]
                    rule.recipe = [*([] if target in replaced else rule.recipe), (text, place)]
                    rule.doubts += doubts
                replaced = []
            elif assignment:
                self._assign(assignment, self.variables)
                earlier = self._expander.doubted.get(assignment[1])
                self._expander.doubted[assignment[1]] = (earlier or self._expander.met)[:1]
                self._check(assignment[1], place)
            elif included := re.match(r"[-s]?include\s(.*)", text):
                paths = (path for name in self._words(included[1]) for path in self._command.matching(name))
                for other in self._command.read_each(*paths) if source not in including else ():
                    self.read(other, [*including, source])
            elif ":" in text and not text.startswith("$(eval"):
                rest = text[len(names) + 1 :]
                targets = self._words(names)
                replaced = [] if rest.startswith(":") else targets
                for target in targets:
                    self._add(target, rest.lstrip(":").strip(), place)
                    self._rules[target].doubts += [] if target == ".PHONY" else [*doubts, *self._expander.met]
                    self._check(target, place)
            elif self._words(text):
                self._command = _SPECIAL.check(self._command, text.split()[:1], place)

    def _check(self, name: str, site: Site) -> None:
        if re.fullmatch(r"\.[A-Z_]+", name):
            self._command = _SPECIAL.check(self._command, [name], site)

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

    def _lines(self, source: Source) -> Iterator[tuple[str, Site, bool, list[Site]]]:
        """Each with whether its branch is taken, and the conditions around it that can't be told.

        Comments are left out, and a `define` block comes as one assignment.
        """
        # For each open `if`: is this branch taken, has any been, and where it can't be told.
        branches: list[tuple[bool, bool, list[Site]]] = []
        self._command.budget.spend(10 + len(source.text) // 200)
        for line in _STATEMENT.finditer(source.text):
            text = line[0].rstrip("\r")
            if line["defined"]:
                text = f"{line['defined']} = {line['body']}"
            elif not text.startswith("\t"):
                text = re.sub(r"\\\r?\n\s*", " ", text).partition("#")[0].strip()
            condition, site = _CONDITION.fullmatch(text), Site.of_span(source, Span(*line.span()), Syntax.MAKE)
            if condition or (branches and text == "else"):
                _, was_taken, doubts = branches.pop() if branches and text.startswith("else") else (False, False, [])
                holds = self._holds(condition) if condition else True
                is_taken = not was_taken and (bool(condition and condition[2]) if holds is None else holds)
                branches.append((is_taken, was_taken or is_taken, doubts + [site] * (holds is None)))
            elif text == "endif":
                del branches[-1:]
            else:
                self._command.budget.spend(len(branches) // 8)
                yield text, site, all(each[0] for each in branches), [it for each in branches for it in each[2]]

    def _holds(self, condition: re.Match[str]) -> bool | None:
        _, negated, kind, operands = condition.groups()
        if kind == "def":
            return bool(self.variables.get(operands)) != bool(negated)
        written = split_arguments(operands[1:-1]) if operands[:1] == "(" else re.findall(r"""["'](.*?)["']""", operands)
        # A program that the makefile looks for is taken to be installed.
        sides = {_LOOK_UP.sub("path", self._expand(side, self.variables)).strip() for side in written}
        return None if is_true(operands, "".join(sides)) is None else (len(sides) == 1) != bool(negated)

    def _assign(self, assignment: re.Match[str], variables: dict[str, str]) -> None:
        name, operator, value = assignment.groups()
        if name in self._overrides or (operator == "?=" and name in variables):
            return
        if operator.startswith(":"):
            value = self._expand(value, variables).replace("$", "$$")
        before = variables.get(name, "") if operator == "+=" else ""
        variables[name] = bounded(f"$(shell {value})" if operator == "!=" else f"{before} {value}".strip())

    def _words(self, text: str) -> list[str]:
        return self._expand(text, self.variables).split()

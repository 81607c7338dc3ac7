"""The commands of a shell script, with its plain variables filled in. A branch that can't be decided is taken too."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from pathlib import PurePosixPath

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from lintfront.ci.readers.commands import UNKNOWN, Command, bounded, pasted
from lintfront.ci.readers.listings import listing
from lintfront.ci.readers.shell_rules import WordExpander, failure_counts, fields, options_after, split_around, text_of
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site

_BASH = Language(tree_sitter_bash.language())
_BUILTINS = ("alias", "break", "builtin", "continue", "enable", "getopts", "shopt", "unalias")
"""Those in bash 5.2's `compgen -b` that change what runs, and aren't followed."""
_XARGS = Vocabulary(
    "`xargs --help`, findutils 4.9",
    read="-I=",
    harmless="-0 --null -d= --delimiter= -L= -n= --max-args= -P= --max-procs= -r --no-run-if-empty -s= -t --verbose",
)
_MAPFILE = re.compile(r"(?:mapfile|readarray) [^<]*?(\w+) *< *<\(")
_UNTOLD = "has a condition that can't be told, so both branches are assumed to run"


def commands_in(script: str, start: Command, arguments: Sequence[str] = (), options: str = "") -> list[Command]:
    """`start` gives the folder, the variables and the script's site. The `options` are as on a shell's command line."""
    return commands_in_lines([(script, start.site)], start, arguments, options)


def commands_in_lines(
    lines: Iterable[tuple[str, Site]], start: Command, arguments: Sequence[str] = (), options: str = ""
) -> list[Command]:
    """For a script whose parts are written in several places, and run by one shell."""
    shell, lines = _Shell(start, arguments, options_after("", options)), list(lines)
    for number, (text, origin) in enumerate(lines, 1):
        start.budget.spend(len(text) // 100)
        shell.state = replace(shell.state, site=origin, enforcement=start.enforcement)
        shell.state = shell.state.tolerated(number < len(lines) and "e" not in shell.options)
        shell.run(_parse(text))
    return shell.commands


@lru_cache(maxsize=1024)
def _parse(script: str) -> Node:
    return Parser(_BASH).parse(script.replace("\r\n", "\n").encode(errors="replace")).root_node


@dataclass(frozen=True)
class _Result:
    succeeds: bool | None = None
    output: str = UNKNOWN


class _Shell(WordExpander):
    def __init__(self, start: Command, arguments: Sequence[str], options: str) -> None:
        super().__init__(start, arguments, lambda substitution: self.run(substitution).output)
        self.commands: list[Command] = []
        self.options = options
        self._functions: dict[str, tuple[Node, Site]] = {}
        self._calling: list[Node] = []
        self._has_ended = self._has_passed = False

    def run(self, node: Node, piped: str = UNKNOWN) -> _Result:
        self.state.budget.spend(8 if node.type == "command" else 1)
        children = [child for child in node.named_children if child.type != "comment"]
        match "ended" if self._has_ended else node.type:
            case "ended" | "heredoc_body":
                pass
            case "command":
                return self._command(node, piped)
            case "variable_assignment":
                self.state = self.state.setting(self._assignment(node))
            case "test_command":
                return _Result(self.holds(self.test_words(node)))
            case "negated_command":
                succeeds = self._all(children).succeeds
                return _Result(None if succeeds is None else not succeeds)
            case "list":
                return self._list(children[0], children[-1], needs_success="&&" in map(text_of, node.children))
            case "pipeline":
                result = _Result(output=piped)
                for child in children:
                    result = self.run(child, result.output)
                return result
            case "redirected_statement" if array := _MAPFILE.match(text_of(node)):
                listed = self._apart(children[-1].named_children[-1].named_children).output
                self.state = self.state.setting({array[1]: listed})
            case "redirected_statement":
                if written := re.search(r">\s*(\S*\.(?:toml|ignore|gitignore))\b", text_of(node).partition("\n")[0]):
                    self.commands.append(self.state.at(self._site(node)).running("tee", written[1]))
                return self.run(children[0], piped)
            case "subshell" | "command_substitution":
                return self._apart(children)
            case "if_statement":
                self._if([node, *(child for child in children if child.type in ("elif_clause", "else_clause"))])
            case "case_statement":
                self._case("".join(self.words(children[:1])), children[1:])
            case "while_statement" if text_of(node).startswith("while"):
                self._branch(node, self._all(children[:-1]).succeeds and None, lambda: self._all(children[-1:]))
            case "for_statement":
                for value in self.words(children[1:-1]) if children[2:] else self.arguments:
                    self.state = self.state.setting({text_of(children[0]): value})
                    self.run(children[-1])
            case "function_definition":
                self._functions[text_of(children[0])] = children[-1], self.state.site
            case _:
                return self._all(children)
        return _Result()

    def _all(self, nodes: Iterable[Node]) -> _Result:
        return [_Result(), *map(self.run, nodes)][-1]

    def _apart(self, nodes: Iterable[Node]) -> _Result:
        state, result = self.state, self._all(nodes)
        self.state, self._has_ended = state, False
        return result

    def _list(self, first: Node, second: Node, *, needs_success: bool) -> _Result:
        """A program is taken to succeed: when it doesn't, CI has failed anyway."""
        before = self.run(first)
        if before.succeeds is not None:
            return self.run(second) if before.succeeds == needs_success else before
        if needs_success and first.type != "test_command" and not text_of(second).startswith(("exit", "return")):
            after = self.run(second)
            return replace(after, succeeds=after.succeeds and None)
        self._branch(first, None, lambda: self.run(second))
        return _Result(output=before.output)

    def _if(self, clauses: list[Node]) -> None:
        if not clauses:
            return
        parts = clauses[0].children
        then = next((at for at, part in enumerate(parts) if part.type == "then"), 0)
        condition = self._all(part for part in parts[:then] if part.is_named).succeeds if then else True
        body = [part for part in parts[then:] if part.is_named and part not in clauses]
        self._branch(clauses[0], condition, lambda: self._all(body), lambda: self._if(clauses[1:]))

    def _case(self, value: str, items: list[Node]) -> None:
        if not items:
            return
        patterns = items[0].children_by_field_name("value")
        matches = None if UNKNOWN in value else any(fnmatchcase(value, each) for each in self.words(patterns))
        body = [child for child in items[0].named_children if child not in patterns]
        self._branch(items[0], matches, lambda: self._all(body), lambda: self._case(value, items[1:]))

    def _branch(
        self, node: Node, condition: bool | None, then: Callable[[], object], otherwise: Callable[[], object] = str
    ) -> None:
        """If the condition can't be told, both are read, and a variable that they leave different is unknown."""
        if condition is not None:
            (then if condition else otherwise)()
            return
        start, ends, may_skip = self.state, [], False
        for branch in (then, otherwise):
            self.state = start.doubting(_UNTOLD, self._site(node))
            branch()
            ends += [] if self._has_ended else [self.state]
            may_skip, self._has_ended = may_skip or (self._has_ended and self._has_passed), False
        first, last = (ends[0], ends[-1]) if ends else (start, start)
        differing = first.variables.items() ^ last.variables.items()
        self.state = replace(first, doubts=start.doubts).setting({name: UNKNOWN for name, _ in differing})
        if first.cwd != last.cwd or may_skip:
            self.state = self.state.doubting(_UNTOLD, self._site(node))

    def _site(self, node: Node) -> Site:
        return self.state.site.part(node.start_point.row, node.start_byte, partial(split_around, node))

    def _assignment(self, node: Node) -> dict[str, str]:
        name, value = text_of(node.named_children[0]), node.child_by_field_name("value")
        old = self.state.variables.get(name, "") if "+=" in map(text_of, node.children) else ""
        return {name: bounded(old + self.value(value))}

    def _command(self, node: Node, piped: str) -> _Result:
        assignments = [child for child in node.named_children if child.type == "variable_assignment"]
        words = self.words([*node.children_by_field_name("name"), *node.children_by_field_name("argument")])
        if not words:
            return _Result()
        site, counts = self._site(node), failure_counts(node, self.options)
        command = self.state.running(*words).at(site).tolerated(counts is False)
        if counts is None:
            command = command.doubting("looks at the command's failure, which is assumed to fail the job")
        if node.has_error or (node.parent and node.parent.is_error):
            command = command.doubting("has shell syntax that isn't understood, and is assumed to run as it reads")
        for assignment in assignments:
            command = command.setting(self._assignment(assignment))
        if words[0] in self._functions:
            self._call(command, *self._functions[words[0]], words[1:])
        elif words[0] in (".", "source"):
            if source := command.read(*words[1:2]):
                self._call(command, _parse(source.text), Site.of_file(source), words[2:] or self.arguments)
        elif words[0] in ("cd", "pushd", "popd"):
            last, named = self.state.variables.get("OLDPWD", "."), words[-1] if words[1:] else UNKNOWN
            folder = last if words[-1] in ("-", "popd") else named
            self.state = self.state.setting({"OLDPWD": self.state.cwd}).inside(folder)
        elif words[0] in ("exit", "return"):
            self._has_ended, self._has_passed = True, words[1:] == ["0"]
        elif words[0] == "eval":
            script = " ".join(words[1:])
            self._call(command, _parse(script), site.within(script), self.arguments)
        elif words[:2] == ["set", "--"]:
            self.arguments = words[2:]
        elif words[0] == "set":
            self.options = options_after(self.options, " ".join(words))
        elif (words[0] in _BUILTINS and "nullglob" not in words) or (words[0] == "trap" and "exit 0" in str(words)):
            self.state = self.state.doubting(f"has `{words[0]}`, which is assumed not to matter", site)
        elif words[0] in ("read", "unset"):
            self.state = self.state.setting(dict.fromkeys(words[1:], UNKNOWN))
        elif words[0] == "shift":
            self.arguments = self.arguments[int(words[-1]) if words[-1].isdecimal() else 1 :]
        elif words[0] in ("test", "true", "false"):
            return _Result(self.holds(words[1:]) if words[0] == "test" else words[0] == "true", "")
        else:
            self.commands.append(_given_its_files(command, piped))
            output = _printed(command, piped)
            return _Result(output == f"{UNKNOWN}/ruff" or None, output)
        return _Result()

    def _call(self, caller: Command, body: Node, origin: Site, arguments: Sequence[str]) -> None:
        if body in self._calling:
            return
        outer, outer_arguments = self.state, self.arguments
        self.state, self.arguments = caller.at(origin), arguments
        self._calling.append(body)
        self.run(body)
        self._calling.pop()
        self.state = replace(outer, cwd=self.state.cwd, variables=self.state.variables)
        self.arguments, self._has_ended = outer_arguments, False


def _given_its_files(command: Command, piped: str) -> Command:
    """The command that `xargs` or `find -exec` starts. Any other is left as it is."""
    words = command.words
    if words[0] == "xargs":
        command, options = _XARGS.options(command)
        if mark := options.last("-I"):
            return command.running(*(word.replace(mark, piped) for word in options.rest or ["echo"]))
        return command.running(*options.rest or ["echo"], *fields(piped))
    if words[0] == "find" and "-exec" in words[:-2]:
        at = words.index("-exec")
        found = listing(command.running(*words[:at]), UNKNOWN) or UNKNOWN
        return command.running(*(word.replace("{}", found) for word in words[at + 1 : -1]))
    return command


def _printed(command: Command, piped: str) -> str:
    """The output of the few commands that scripts use to find their folder and their files."""
    match command.words:
        case ("git", "rev-parse", "--show-toplevel"):
            return pasted(command.top)
        case ("pwd", *_):
            return pasted(command.cwd)
        case ("dirname", *_, name):
            return UNKNOWN if UNKNOWN in name and "/" not in name else pasted(PurePosixPath(name).parent)
        case ("realpath" | "readlink", *_, name):
            return pasted(command.path(name))
        case ("which", name) | ("command", "-v", name):
            return f"{UNKNOWN}/{name}"
        case ("echo", *words):
            return " ".join(words)
    return listing(command, piped) or UNKNOWN

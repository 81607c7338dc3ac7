"""The commands of a shell script, with its plain variables filled in. A branch that can't be decided is taken too."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache, partial

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from lintfront.ci.readers.commands import UNKNOWN, Command, Options, bounded
from lintfront.ci.readers.listings import listing
from lintfront.ci.readers.shell_words import WordExpander, fields, holds, text_of
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError

_BASH = Language(tree_sitter_bash.language())
_MOST_STATEMENTS = 10_000
_XARGS_VALUED = ("-I", "-n", "-P", "-L", "-d", "-s", "-a", "--max-args", "--max-procs", "--delimiter")


def commands_in(script: str, start: Command, arguments: Sequence[str] = ()) -> list[Command]:
    """`start` gives the folder and the variables, and the place of the script's first line."""
    return commands_in_lines([(script, start.origin)], start, arguments)


def commands_in_lines(
    lines: Iterable[tuple[str, Site]], start: Command, arguments: Sequence[str] = ()
) -> list[Command]:
    """For a script whose parts are written in several places, and run by one shell."""
    shell = _Shell(start, arguments)
    for text, origin in lines:
        shell.run_script(text, origin)
    return shell.commands


@lru_cache(maxsize=1024)
def _parse(script: str) -> Node:
    return Parser(_BASH).parse(script.replace("\r\n", "\n").encode(errors="replace")).root_node


@dataclass(frozen=True)
class _Result:
    succeeds: bool | None = None
    output: str = UNKNOWN


class _Shell:
    def __init__(self, start: Command, arguments: Sequence[str]) -> None:
        self.commands: list[Command] = []
        self._state = start
        self._words = WordExpander(self._variable, self._assign, self._output, arguments)
        self._functions: dict[str, tuple[Node, Site]] = {}
        self._calling: list[Node] = []
        self._statements = 0
        self._has_ended = False

    def run_script(self, text: str, origin: Site) -> None:
        self._state = self._state.at(origin)
        self.run(_parse(text))

    def run(self, node: Node, piped: str = UNKNOWN) -> _Result:
        self._statements += 1
        if self._statements > _MOST_STATEMENTS:
            raise LintfrontError("the script is too long to follow")
        children = [child for child in node.named_children if child.type != "comment"]
        match "ended" if self._has_ended else node.type:
            case "ended" | "heredoc_body":
                pass
            case "command":
                return self._command(node, piped)
            case "variable_assignment":
                self._state = self._state.setting(self._assignment(node))
            case "test_command":
                return _Result(holds(self._words.of_test(node)))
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
            case "redirected_statement" if array := re.match(
                r"(?:mapfile|readarray) [^<]*?(\w+) *< *<\(", text_of(node)
            ):
                listed = self._apart(children[-1].named_children[-1].named_children).output
                self._state = self._state.setting({array[1]: listed})
            case "redirected_statement":
                return self.run(children[0], piped)
            case "subshell" | "command_substitution":
                return self._apart(children)
            case "if_statement":
                self._if([node, *(child for child in children if child.type in ("elif_clause", "else_clause"))])
            case "case_statement":
                self._case("".join(self._words.of(children[:1])), children[1:])
            case "while_statement" if text_of(node).startswith("while"):
                self._branch(self._all(children[:-1]).succeeds and None, lambda: self._all(children[-1:]))
            case "for_statement":
                for value in self._words.of(children[1:-1]):
                    self._state = self._state.setting({text_of(children[0]): value})
                    self.run(children[-1])
            case "function_definition":
                self._functions[text_of(children[0])] = children[-1], self._state.origin
            case _:
                return self._all(children)
        return _Result()

    def _all(self, nodes: Iterable[Node]) -> _Result:
        return [_Result(), *map(self.run, nodes)][-1]

    def _apart(self, nodes: Iterable[Node]) -> _Result:
        state, result = self._state, self._all(nodes)
        self._state, self._has_ended = state, False
        return result

    def _list(self, first: Node, second: Node, *, needs_success: bool) -> _Result:
        """A program is taken to succeed: when it doesn't, CI has failed anyway."""
        before = self.run(first)
        if before.succeeds is not None:
            return self.run(second) if before.succeeds == needs_success else before
        if needs_success and first.type != "test_command" and not text_of(second).startswith(("exit", "return")):
            after = self.run(second)
            return replace(after, succeeds=after.succeeds and None)
        self._branch(None, lambda: self.run(second))
        return _Result(output=before.output)

    def _if(self, clauses: list[Node]) -> None:
        if not clauses:
            return
        parts = clauses[0].children
        then = next((at for at, part in enumerate(parts) if part.type == "then"), 0)
        condition = self._all(part for part in parts[:then] if part.is_named).succeeds if then else True
        body = [part for part in parts[then:] if part.is_named and part not in clauses]
        self._branch(condition, lambda: self._all(body), lambda: self._if(clauses[1:]))

    def _case(self, value: str, items: list[Node]) -> None:
        if not items:
            return
        patterns = items[0].children_by_field_name("value")
        matches = None if UNKNOWN in value else any(fnmatchcase(value, each) for each in self._words.of(patterns))
        body = [child for child in items[0].named_children if child not in patterns]
        self._branch(matches, lambda: self._all(body), lambda: self._case(value, items[1:]))

    def _branch(
        self, condition: bool | None, then: Callable[[], object], otherwise: Callable[[], object] = str
    ) -> None:
        """If the condition can't be told, both are read, and a variable that they leave different is unknown."""
        if condition is not None:
            (then if condition else otherwise)()
            return
        start, ends = self._state, []
        for branch in (then, otherwise):
            self._state = replace(start, alternative_at=start.origin) if branch is otherwise else start
            branch()
            ends += [] if self._has_ended else [self._state]
            self._has_ended = False
        first, last = (ends[0], ends[-1]) if ends else (start, start)
        differing = first.variables.items() ^ last.variables.items()
        self._state = replace(first, alternative_at=start.alternative_at).setting(
            {name: UNKNOWN for name, _ in differing}
        )

    def _assignment(self, node: Node) -> dict[str, str]:
        name, value = text_of(node.named_children[0]), node.child_by_field_name("value")
        old = self._state.variables.get(name, "") if "+=" in map(text_of, node.children) else ""
        return {name: bounded(old + self._words.value(value))}

    def _command(self, node: Node, piped: str) -> _Result:
        assignments = [child for child in node.named_children if child.type == "variable_assignment"]
        words = self._words.of([*node.children_by_field_name("name"), *node.children_by_field_name("argument")])
        if not words:
            return _Result()
        site = self._state.origin.part(node.start_point.row, node.start_byte, partial(_split_around, node))
        command = self._state.running(*words).at(site)
        for assignment in assignments:
            command = command.setting(self._assignment(assignment))
        if words[0] in self._functions:
            self._call(*self._functions[words[0]], words[1:])
        elif words[0] in (".", "source"):
            if source := command.read(*words[1:2]):
                self._call(_parse(source.text), Site.of_file(source), words[2:] or self._words.arguments)
        elif words[0] in ("cd", "pushd", "popd"):
            self._change_folder(UNKNOWN if len(words) < 2 and words[0] != "popd" else words[-1])
        elif words[0] in ("exit", "return"):
            self._has_ended = True
        elif words[0] == "eval":
            script = " ".join(words[1:])
            self._call(_parse(script), site.within(script), self._words.arguments)
        elif words[:2] == ["set", "--"]:
            self._words.arguments = words[2:]
        elif words[0] == "shift":
            self._words.arguments = self._words.arguments[int(words[-1]) if words[-1].isdecimal() else 1 :]
        elif words[0] in ("test", "true", "false"):
            return _Result(holds(words[1:]) if words[0] == "test" else words[0] == "true", "")
        else:
            self.commands.append(_given_its_files(command, piped))
            return _Result(output=_printed(command, piped))
        return _Result()

    def _change_folder(self, name: str) -> None:
        folder = self._state.variables.get("OLDPWD", ".") if name in ("-", "popd") else name
        self._state = self._state.setting({"OLDPWD": self._state.cwd}).inside(folder)

    def _call(self, body: Node, origin: Site, arguments: Sequence[str]) -> None:
        if body in self._calling:
            return
        outer_origin, outer_arguments = self._state.origin, self._words.arguments
        self._state, self._words.arguments = self._state.at(origin), arguments
        self._calling.append(body)
        self.run(body)
        self._calling.pop()
        self._state, self._words.arguments, self._has_ended = self._state.at(outer_origin), outer_arguments, False

    def _variable(self, name: str) -> str | None:
        own = {"0": self._state.origin.path, "BASH_SOURCE": self._state.origin.path, "PWD": self._state.cwd}
        return own[name].as_posix() if name in own else self._state.variables.get(name)

    def _assign(self, name: str, value: str) -> None:
        self._state = self._state.setting({name: value})

    def _output(self, substitution: Node) -> str:
        return self.run(substitution).output


def _split_around(node: Node) -> tuple[str, str, str]:
    root = node
    while root.parent:
        root = root.parent
    text, start, end = root.text or b"", node.start_byte - root.start_byte, node.end_byte - root.start_byte
    return text[:start].decode(), text[start:end].decode(), text[end:].decode()


def _given_its_files(command: Command, piped: str) -> Command:
    """The command that `xargs` or `find -exec` starts. Any other is left as it is."""
    words = command.words
    if words[0] == "xargs":
        options = Options.of(words[1:], _XARGS_VALUED)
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
            return command.top.as_posix()
        case ("pwd", *_):
            return command.cwd.as_posix()
        case ("dirname", *_, name):
            return posixpath.dirname(name) or (UNKNOWN if UNKNOWN in name else ".")
        case ("realpath" | "readlink", *_, name):
            return command.path(name).as_posix()
        case ("which", name) | ("command", "-v", name):
            return f"{UNKNOWN}/{name}"
        case ("echo", *words):
            return " ".join(words)
    return listing(command, piped) or UNKNOWN

"""Bash's rules, from its manual: how words expand, when a test holds, and whose failure fails the script."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from tree_sitter import Node

from lintfront.ci.readers.commands import FILES, UNKNOWN, Command, bounded, pasted

# While a word is expanded: where it splits, and that it was quoted and so stays a word even if it is empty.
_BREAK, _QUOTED = "\ue002", "\ue003"
_PARAMETER = re.compile(r"\$\{?(\w+|[@*#])(\[[@*0]\])?(:?[-=+?]|%/\*)?")
_COMPARISONS = {"-eq": operator.eq, "-ne": operator.ne, "-gt": operator.gt, "-ge": operator.ge, "-lt": operator.lt}
_BRANCHES = ("if_statement", "elif_clause", "else_clause")
_SEQUENCES = ("program", "compound_statement", "subshell", "do_group", "case_item", *_BRANCHES)
_READS_OUTCOME = ("negated_command", "command", "declaration_command", "test_command")
_SUCCEEDS = re.compile(
    r"""[{(\s]*(?:(?:true|:|exit 0|(?:echo|printf)\b(?:"[^"]*"|'[^']*'|[^;&|>\n"'])*+)[;\s]*)+[})]?"""
)


@dataclass
class WordExpander:
    state: Command
    """The shell's folder and variables, at the site of its script."""
    arguments: Sequence[str]
    output: Callable[[Node], str]

    def words(self, nodes: Iterable[Node]) -> list[str]:
        words = (word for node in nodes for word in self._expand(node).split(_BREAK))
        return [word.replace(_QUOTED, "") for word in words if word]

    def value(self, node: Node | None) -> str:
        """Of an assignment. An array's items stay apart."""
        if node and node.type == "array":
            return "".join(_BREAK + word for word in self.words(node.named_children))
        return " ".join(self.words([node])) if node else ""

    def test_words(self, node: Node) -> list[str]:
        """The words between the brackets."""
        words: list[str] = []
        end = None
        # The grammar takes `--fix` for an operator and a word, so pieces that touch are joined again.
        for piece in _pieces(node)[1:-1]:
            words.append((words.pop() if piece.start_byte == end else "") + self.value(piece))
            end = piece.end_byte
        return words

    def holds(self, test: Sequence[str]) -> bool | None:
        """None where it takes the files or the variables of CI's machine to tell."""
        if any(UNKNOWN in word for word in test):
            return None
        match test:
            case ["!", *rest] if not {"&&", "||", "-a", "-o"} & set(rest):
                result = self.holds(rest)
                return None if result is None else not result
            case [text] | ["-n", text]:
                return bool(text)
            case ["-d" | "-e" | "-f", name] if self.state.has(name):
                return True  # A file of the repository is there in CI too.
            case ["-z", text]:
                return not text
            case [text, "=" | "==" | "!=" as comparison, pattern]:
                return fnmatchcase(text, pattern) == (comparison != "!=")
            case [left, comparison, right] if comparison in _COMPARISONS and left.isdecimal() and right.isdecimal():
                return bool(_COMPARISONS[comparison](int(left), int(right)))
        return None

    def _expand(self, node: Node, *, quoted: bool = False) -> str:
        text = text_of(node)
        match node.type:
            case "concatenation" | "command_name":
                return "".join(self._expand(child) for child in node.children)
            case "string":
                inside = "".join(self._expand(child, quoted=True) for child in node.named_children)
                # "$@" gives no word at all if there are no arguments.
                is_list = inside[:1] == _BREAK or ("@" in text and not inside.strip(_BREAK))
                return inside if is_list else _QUOTED + inside
            case "string_content":
                return re.sub(r'\\\n|\\([$`"\\])', r"\1", text)
            case "raw_string":
                return _QUOTED + text[1:-1]
            case "simple_expansion" | "expansion" | "command_substitution":
                value = bounded(self.output(node) if node.type == "command_substitution" else self._parameter(node))
                return value if quoted else re.sub(r"\s+", _BREAK, value)
            case "comment":
                return ""
            case "arithmetic_expansion" | "process_substitution" | "ansi_c_string":
                return UNKNOWN
        return re.sub(r"\\(.)", r"\1", text)

    def _parameter(self, node: Node) -> str:
        text = text_of(node).strip()
        found = _PARAMETER.match(text)
        if not found or not (found[3] or text[found.end() :] in ("", "}")):
            return UNKNOWN
        name, modifier = found[1], (found[3] or "").lstrip(":")
        if name in "@*":
            value: str | None = _BREAK.join(self.arguments)
        elif name == "#":
            # A marked word may turn into any number of words.
            value = UNKNOWN if {UNKNOWN, FILES} & set("".join(self.arguments)) else str(len(self.arguments))
        elif name.isdecimal() and int(name):
            value = "".join(self.arguments[int(name) - 1 : int(name)])
        else:
            own = {"0": self.state.site.path, "BASH_SOURCE": self.state.site.path, "PWD": self.state.cwd}
            value = pasted(own[name]) if name in own else self.state.variables.get(name)
        if modifier in ("-", "=", "+") and bool(value) == (modifier == "+"):
            value = "".join(self._expand(child, quoted=True) for child in node.named_children[1:])
            if modifier == "=":
                self.state = self.state.setting({name: value.replace(_QUOTED, "")})
            return value
        if modifier == "+":
            return ""
        return UNKNOWN if value is None else value.rpartition("/")[0] if modifier == "%/*" else value


def options_after(options: str, words: str) -> str:
    """Of `set` or of a shell's command line: "e" if a failure ends the script, and "p" if one fails a pipeline."""
    for letter, pattern in (("e", r"(?:[a-z]*e[a-z]*\b|o errexit)"), ("p", "[a-z]*o pipefail")):
        for sign in re.findall(rf"(?<![\w-])([-+]){pattern}", words):
            options = options.replace(letter, "") + letter * (sign == "-")
    return options


def failure_counts(command: Node, options: str) -> bool | None:
    """None if the script looks at the failure and it can't be told what comes of that."""
    node, ends_script = command, "e" in options
    while (parent := node.parent) and parent.type != "function_definition":
        later = node.next_named_sibling
        while later and later.type == "comment":
            later = later.next_named_sibling
        later = None if later and later.type.endswith("_clause") else later
        operator = node.next_sibling.type if node.next_sibling else ""
        body = next((each for each in parent.children if each.type in ("then", "do_group")), None)
        if operator == "&" or parent.type in _READS_OUTCOME or (body and node.start_byte < body.start_byte):
            return _exits(node)
        if later and operator == "||":
            is_noted = parent.next_named_sibling and ">>" in text_of(parent.next_named_sibling)[:2]
            return False if _SUCCEEDS.fullmatch(text_of(later)) and not is_noted else _exits(node)
        if later and parent.type == "pipeline" and "p" not in options:
            return "PIPESTATUS" in split_around(node)[2] and _exits(node)
        if later and parent.type in _SEQUENCES and not ends_script:
            return "$?" in text_of(later) and _exits(node)
        node, ends_script = parent, ends_script and operator != "&&"
    return True


def _exits(node: Node) -> bool | None:
    """True if the script goes on to a failure of its own making."""
    return bool(re.search(r"(?m)\b(?:exit|return) +(?!0\b)\S|\bfalse *(?:[;)}]|$)", split_around(node)[2])) or None


def fields(output: str) -> list[str]:
    return output.replace(_BREAK, " ").split()


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def split_around(node: Node) -> tuple[str, str, str]:
    """Its script before it, its own text, and the script after it."""
    root = node
    while root.parent:
        root = root.parent
    text, start, end = root.text or b"", node.start_byte - root.start_byte, node.end_byte - root.start_byte
    return text[:start].decode(), text[start:end].decode(), text[end:].decode()


def _pieces(test: Node) -> list[Node]:
    nested = (_pieces(child) if child.type.endswith("_expression") else [child] for child in test.children)
    return [each for pieces in nested for each in pieces]

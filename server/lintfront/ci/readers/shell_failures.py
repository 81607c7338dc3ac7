"""Whether a script fails when one of its commands does, by the rules of bash's manual for `set -e` and pipelines."""

from __future__ import annotations

import re

from tree_sitter import Node

from lintfront.ci.readers.shell_words import split_around, text_of

_BRANCHES = ("if_statement", "elif_clause", "else_clause")
_SEQUENCES = ("program", "compound_statement", "subshell", "do_group", "case_item", *_BRANCHES)
_READS_OUTCOME = ("negated_command", "command", "declaration_command", "test_command")
_SUCCEEDS = re.compile(
    r"""[{(\s]*(?:(?:true|:|exit 0|(?:echo|printf)\b(?:"[^"]*"|'[^']*'|[^;&|>\n"'])*+)[;\s]*)+[})]?"""
)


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

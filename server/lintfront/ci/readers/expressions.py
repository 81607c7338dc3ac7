"""The `${{ ... }}` expressions of GitHub Actions, as far as they can be told from the workflow."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from lintfront.ci.readers.commands import UNKNOWN, bounded
from lintfront.semantics.source.python_parser import syntax_tree

Contexts = dict[str, Any]
"""As `{"matrix": {"os": "ubuntu"}}`. A key that is missing from one of `_COMPLETE` is empty, and any other unknown."""

USUAL_BRANCHES = ("main", "master", "develop", "development", "devel", "dev", "trunk")
_COMPLETE = ("matrix", "inputs")
_EMBEDDED = re.compile(r"\$\{\{(.*?)\}\}", re.DOTALL)
_TOKEN = re.compile(r"'((?:[^']|'')*)'|([A-Za-z_][\w.*-]*)(\s*\()?|&&|\|\||!=?|\s+")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not ", "!=": "!="}
_ROUTINE = re.compile(
    r"(needs|steps|runner|matrix|job)\.|github\.(repository|actor|triggering_actor|ref|head_ref|base_ref|run_)"
    r"|github\.event\.(repository|sender|pull_request\.(head|base|user|author_association|changed_files))\b"
)
"""What conditions ask to skip a fork, a bot, or a change that touches no Python. Such a job still gates changes."""
_ORDINARY_CHANGE = {
    **dict.fromkeys(("label", "inputs", "head_commit")),
    "action": "synchronize",
    "pull_request": {"draft": False, "merged": False, "state": "open", "labels": [], "title": "", "body": ""},
}
_LITERALS = {"true": True, "false": False, "null": None}


def filled(value: object, contexts: Contexts) -> str:
    return bounded(_EMBEDDED.sub(lambda found: _text(_value_of(found[1], contexts)), _text(value)))


def resolved(value: object, contexts: Contexts) -> object:
    """As `filled`, but a value that is one expression keeps its type."""
    if not isinstance(value, str):
        return value
    found = _EMBEDDED.match(value.strip())
    return _value_of(found[1], contexts) if found and found[0] == value.strip() else filled(value, contexts)


def holds(condition: object, contexts: Contexts) -> bool | None:
    """Of an `if`, for an ordinary change. None if that can't be told, or if it takes something like a label."""
    if not isinstance(condition, str):
        return condition is None or bool(condition)
    whole = condition if "${{" in condition else f"${{{{{condition}}}}}"
    ordinary = {**contexts, "github": {**contexts["github"], "event": _ORDINARY_CHANGE}}
    if not (value := resolved(whole, ordinary)):
        return None if "label" in condition and resolved(whole, contexts) else False
    names = (each[2] for each in _TOKEN.finditer(condition) if each[2] and not each[3] and "." in each[2])
    is_routine = all(_ROUTINE.match(name) or UNKNOWN not in _text(_value_of(name, ordinary)) for name in names)
    branches = set(re.findall(r"(?:== *'refs/heads/|ref_name *== *')([^']*)", condition))
    return value != UNKNOWN or (is_routine and not (branches and branches.isdisjoint(USUAL_BRANCHES))) or None


def _value_of(expression: str, contexts: Contexts) -> object:
    with suppress(ValueError):
        return _evaluate(_parse(expression), contexts)
    return UNKNOWN


@lru_cache(maxsize=4096)
def _parse(expression: str) -> ast.Module | None:
    """The syntax is Python's but for the operators, the quotes and the dashes in names."""

    def as_python(token: re.Match[str]) -> str:
        if token[1] is not None:
            return repr(token[1].replace("''", "'"))
        if token[2] and not token[3]:
            return repr(_LITERALS[token[2]]) if token[2] in _LITERALS else f"context({token[2].lower()!r})"
        return token[0].lower() if token[2] else _OPERATORS.get(token[0], " ")

    return syntax_tree(_TOKEN.sub(as_python, expression).strip())


def _evaluate(node: ast.AST | None, contexts: Contexts) -> object:
    match node:
        case ast.Module([ast.Expr(whole)]):
            return _evaluate(whole, contexts)
        case ast.Constant(value):
            return value
        case ast.BoolOp(operator, operands):
            values = [_evaluate(operand, contexts) for operand in operands]
            # The first that settles the result, if there is one.
            at = next((at for at, each in enumerate(values) if bool(each) == isinstance(operator, ast.Or)), -1)
            return UNKNOWN if values[at] and UNKNOWN in values[:at] else values[at]
        case ast.UnaryOp(ast.Not(), operand):
            result = _evaluate(operand, contexts)
            return UNKNOWN if result == UNKNOWN else not result
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as comparison], [right]):
            one, other = (_text(_evaluate(each, contexts)).lower() for each in (left, right))
            if UNKNOWN in one + other and _start_alike(one, other):
                return UNKNOWN
            return (one == other) == isinstance(comparison, ast.Eq)
        case ast.Call(ast.Name(function), arguments):
            return _call(function, [_text(_evaluate(each, contexts)) for each in arguments], contexts)
    return UNKNOWN


def _call(function: str, arguments: list[str], contexts: Contexts) -> object:
    match function, arguments:
        case "startswith", [text, part] if not _start_alike(text.lower(), part.lower()):
            return False
        case _ if any(UNKNOWN in each for each in arguments):
            return UNKNOWN
        case "context", [name]:
            return _look_up(name.split("."), contexts)
        case "failure" | "cancelled", []:
            return False
        case "success" | "always", []:
            return True
        case "contains", [text, part]:
            return part.lower() in text.lower()
        case "startswith", [text, part]:
            return text.lower().startswith(part.lower())
        case "format", [text, *values]:
            return bounded(re.sub(r"\{(\d)\}", lambda found: "".join(values[int(found[1]) :][:1]), text))
        case "fromjson", [text]:
            return json.loads(text)
    return UNKNOWN


def _start_alike(one: str, other: str) -> bool:
    """As far as both are known."""
    return all(mine == theirs for mine, theirs in zip(one.split(UNKNOWN)[0], other.split(UNKNOWN)[0], strict=False))


def _look_up(names: list[str], contexts: Contexts) -> object:
    value: object = contexts
    for name in names:
        if not isinstance(value, Mapping):
            return value and UNKNOWN
        missing = None if names[0] in _COMPLETE else UNKNOWN
        value = next((each for key, each in value.items() if str(key).lower() == name), missing)
    return value


def _text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(item for item in value if isinstance(item, str))
    if isinstance(value, dict):
        return UNKNOWN
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)

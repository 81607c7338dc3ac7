"""Nox and other Python scripts. Only calls that spell out their command can be read, and that is said."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from lintfront.ci.readers.commands import UNKNOWN, Command, Doubt, Isolated, Options, Step
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import Place

_VALUED = ("-f", "--noxfile", "-p", "--python", "-db", "--default-venv-backend", "--force-python", "-P")
_PREFIXES = {"run": (), "run_install": (), "run_always": (), "install": ("pip", "install")}
_Values = Mapping[str, ast.expr]


def steps(command: Command) -> Iterator[Step]:
    options = Options.of(command.arguments, _VALUED, anywhere=True)
    if not (source := command.read(options.last("-f", "--noxfile") or "noxfile.py")):
        return
    tree = _parse(source)
    end = options.rest.index("--") if "--" in options.rest else len(options.rest)
    wanted = options.rest[:end] + [name for name in options.all("--session", "--sessions") if name]
    wanted = wanted or [name for name in command.variables.get("NOXSESSION", "").split(",") if name]
    values = _assigned(tree.body)
    if not wanted and "nox.options.sessions" in values:
        wanted = _words([values["nox.options.sessions"]], values)
    # Without the Python version or the parameters, as in `tests-3.12(django)`.
    bare = {re.split(r"-\d|\(", name)[0] for name in wanted}
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        if (names := _names(function, values)) and (not bare or bare.intersection(names)):
            yield Isolated(list(_session(function, values, source, command.inside(source.path.parent))))


def script_doubts(source: Source) -> Iterator[Doubt]:
    """For any other script that has a ruff command in a string."""
    nodes = ast.walk(_parse(source)) if "ruff" in source.text else ()
    strings = sorted(
        (node for node in nodes if isinstance(node, ast.Constant)), key=lambda node: (node.lineno, node.col_offset)
    )
    for one, following in zip(strings, [*strings[1:], None], strict=False):
        if "ruff" in str(one.value) and re.match(
            r"(.* )?ruff (check|format)\b", f"{one.value!s} {following and following.value!s}"
        ):
            text = "may run ruff, but it takes running Python to know, so it is assumed not to"
            yield Doubt(Place(source.path, one.lineno), text)
            return


def _parse(source: Source) -> ast.Module:
    try:
        return ast.parse(source.text)
    except (SyntaxError, ValueError, MemoryError) as error:
        raise LintfrontError(f"cannot parse {source.path}: {error}") from error


def _names(function: ast.FunctionDef, values: _Values) -> list[str]:
    """The session's name and tags. Empty if the function is no session."""
    decorators = [each for each in function.decorator_list if "session" in ast.unparse(each).partition("(")[0]]
    keywords = [keyword for each in decorators if isinstance(each, ast.Call) for keyword in each.keywords]
    given = [keyword.value for keyword in keywords if keyword.arg in ("name", "tags")]
    return [function.name, *_words(given, values)] if decorators else []


def _session(function: ast.FunctionDef, outer: _Values, source: Source, start: Command) -> Iterator[Step]:
    values = {**outer, **_assigned(function.body)}
    for call in sorted(
        (node for node in ast.walk(function) if isinstance(node, ast.Call)), key=lambda node: node.lineno
    ):
        if isinstance(call.func, ast.Attribute) and call.func.attr in _PREFIXES and call.args:
            command = start.at(Place(source.path, call.lineno))
            command = command.running(*_PREFIXES[call.func.attr], *_words(call.args, values))
            if call.func.attr == "run" and "ruff" in command.words:
                yield Doubt(command.origin, "runs ruff from Python, so it is assumed to run as it is spelt there")
            yield command


def _assigned(body: Sequence[ast.stmt]) -> dict[str, ast.expr]:
    return {ast.unparse(node.targets[0]): node.value for node in body if isinstance(node, ast.Assign)}


def _words(nodes: Sequence[ast.expr], values: _Values) -> list[str]:
    words = []
    for node in nodes:
        match node:
            case ast.Constant(str(text)):
                words.append(text)
            case ast.Starred(inner):
                words += _words([inner], values)
            case ast.List(items) | ast.Tuple(items):
                words += _words(items, values)
            case ast.Attribute(attr="posargs"):
                pass
            case ast.BoolOp(ast.Or(), [ast.Attribute(attr="posargs"), default]):
                words += _words([default], values)
            case ast.Name(name) if name in values:
                words += _words([values[name]], {each: value for each, value in values.items() if each != name})
            case _:
                words.append(UNKNOWN)
    return words

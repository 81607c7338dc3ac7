"""Nox, invoke and other Python scripts. Only a call that spells out its command can be read, and that is said."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from lintfront.ci.readers.commands import EVERY, UNKNOWN, Command, Doubt, Isolated, Options, Step
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.text import Source

_NOX_VALUED = ("-f", "--noxfile", "-p", "--python", "-db", "--default-venv-backend", "--force-python", "-P",
               "--reuse-venv", "-fb", "--force-venv-backend", "--envdir", "--report", "--extra-python")  # fmt: skip
_NOX_PREFIXES = {"run": (), "run_install": (), "run_always": (), "install": ("pip", "install")}
_SPELT = "runs ruff from Python, so it is assumed to run as it is spelt there"
_Values = Mapping[str, ast.expr]


def nox(command: Command) -> Iterator[Step]:
    options = Options.of(command.arguments, _NOX_VALUED, anywhere=True)
    if not (source := command.read(options.last("-f", "--noxfile") or "noxfile.py")):
        return
    values = _assigned(_parse(source).body)
    named = [*options.before_dashes, *options.all("--session", "--sessions")]
    wanted = [name for name in named or command.variables.get("NOXSESSION", "").split(",") if name]
    if not wanted and "nox.options.sessions" in values:
        wanted = _words([values["nox.options.sessions"]], values)
    # Without the Python version or the parameters, as in `tests-3.12(django)`.
    for session in _tasks(source, "session", {re.split(r"-\d|\(", name)[0] for name in wanted}):
        start, steps = command.inside(source.path.parent), list[Step]()
        for name, words, place in _calls(source, session):
            if name in _NOX_PREFIXES:
                steps.append(start.at(place).running(*_NOX_PREFIXES[name], *words))
        yield Isolated([*steps, *_doubt(steps)])


def invoke(command: Command) -> Iterator[Step]:
    wanted = Options.of(command.arguments, (), anywhere=True).rest
    if wanted and (source := command.read_nearest("tasks.py")):
        for task in _tasks(source, "task", {name.replace("-", "_") for name in wanted}):
            scripts = ((words[0], place) for name, words, place in _calls(source, task) if name == "run")
            steps = [each for text, place in scripts for each in commands_in(text, command.at(place.within(text)))]
            yield from steps
            yield from _doubt(steps)


def script(command: Command, name: str) -> Iterator[Step]:
    """A Python file that the command starts."""
    if PurePosixPath(name).name == "noxfile.py":
        yield command.running("nox", "-f", *command.words[command.words.index(name) :])
    else:
        yield from _script_doubts(command, name)


def _script_doubts(command: Command, name: str) -> Iterator[Doubt]:
    """For a script with a ruff command in its strings. Most such only tidy the code that they generate."""
    if not command.files.mentions(command.path(name), "ruff") or not (source := command.read(name)):
        return
    nodes = ast.walk(_parse(source))
    strings = [node for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    for one, following in zip(strings, [*strings[1:], *strings[-1:]], strict=True):
        if re.match(r"(.* )?ruff (check|format)\b", f"{one.value!s} {following.value!s}") and "ruff" in str(one.value):
            text = "may run ruff, but it takes running Python to know, so it is assumed not to"
            yield Doubt(Site.of_node(source, one), text, is_risky=False)
            return


def _doubt(steps: Sequence[Step]) -> list[Doubt]:
    runs = (each for each in steps if isinstance(each, Command) and "ruff" in each.words and each.program != "pip")
    return [Doubt(each.origin, _SPELT) for each in runs][:1]


@lru_cache(maxsize=16)
def _parse(source: Source) -> ast.Module:
    try:
        return ast.parse(source.text)
    except (SyntaxError, ValueError, MemoryError) as error:
        raise LintfrontError(f"cannot parse {source.path}: {error}") from error


def _tasks(source: Source, decorator: str, wanted: Collection[str]) -> Iterator[ast.FunctionDef]:
    """Those with one of these names or tags, or else all."""
    for function in (node for node in _parse(source).body if isinstance(node, ast.FunctionDef)):
        marks = [each for each in function.decorator_list if decorator in ast.unparse(each).partition("(")[0]]
        keywords = (keyword for each in marks if isinstance(each, ast.Call) for keyword in each.keywords)
        given = _words([keyword.value for keyword in keywords if keyword.arg in ("name", "tags")], {})
        if marks and (not wanted or EVERY in wanted or any(name in wanted for name in (function.name, *given))):
            yield function


def _calls(
    source: Source, function: ast.FunctionDef, seen: set[str] | None = None
) -> Iterator[tuple[str, list[str], Site]]:
    """The last name of what is called, its arguments and its place, also inside the file's functions that it calls."""
    seen = seen or set()
    seen.add(function.name)
    body = _parse(source).body
    values, functions = (
        _assigned([*body, *function.body]),
        {each.name: each for each in body if isinstance(each, ast.FunctionDef)},
    )
    for call in sorted(
        (node for node in ast.walk(function) if isinstance(node, ast.Call)), key=lambda node: node.lineno
    ):
        if isinstance(call.func, ast.Name) and call.func.id in functions.keys() - seen:
            yield from _calls(source, functions[call.func.id], seen)
        if words := _words(call.args, values):
            yield ast.unparse(call.func).rpartition(".")[2], words, Site.of_node(source, call)


def _assigned(body: Sequence[ast.stmt]) -> dict[str, ast.expr]:
    values = {}
    for node in body:
        match node:
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                values[ast.unparse(target)] = value
    return values


def _is_sequence(node: ast.expr, values: _Values) -> bool:
    return isinstance(values.get(node.id) if isinstance(node, ast.Name) else node, ast.List | ast.Tuple)


def _words(nodes: Sequence[ast.expr], values: _Values) -> list[str]:
    words = []
    for node in nodes:
        match node:
            case ast.Constant(str(text)):
                words.append(text)
            case ast.Starred(inner) | ast.FormattedValue(inner):
                words += _words([inner], values)
            case ast.List(items) | ast.Tuple(items):
                words += _words(items, values)
            case ast.JoinedStr(parts):
                words.append("".join(_words(parts, values)))
            case ast.Attribute(attr="posargs"):
                pass
            case ast.BoolOp(ast.Or(), [ast.Attribute(attr="posargs"), default]) | ast.IfExp(
                ast.Attribute(attr="posargs"), _, default
            ):
                words += _words([default], values)
            case ast.BinOp(left, ast.Add(), right) if _is_sequence(left, values) or _is_sequence(right, values):
                words += _words([left, right], values)
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
                words += text.split()
            case ast.Name(name) if name in values:
                words += _words([values[name]], {each: value for each, value in values.items() if each != name})
            case _:
                words.append(UNKNOWN)
    return words

"""Nox, invoke and other Python scripts. Only a call that spells out its command can be read, and that is said."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import PurePosixPath

from lintfront.ci.readers.commands import EVERY, UNKNOWN, Budget, Command, Isolated, Step
from lintfront.ci.readers.shell import commands_in
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.runs import Doubt
from lintfront.ci.sites import Site
from lintfront.errors import LintfrontError
from lintfront.semantics.source.python_parser import syntax_tree
from lintfront.text import Source
from lintfront.tools.config_files import Place

_NOX_FLAGS = Vocabulary(
    "`nox --help`, 2026.12",
    read="-f= --noxfile= -s* -e* --session* --sessions* -t* --tags* -l --list --list-sessions --install-only --version",
    harmless="-db= --default-venv-backend= --envdir= --error-on-external-run --error-on-missing-interpreters "
    "--extra-python* -fb= --force-venv-backend= --forcecolor --force-color --json --no-error-on-missing-interpreters "
    "--no-install --no-venv --non-interactive -p* --python* --pythons* -P* --force-python* -R -r --report= "
    "--reuse-existing-virtualenvs --reuse-venv= -v --verbose -x --stop-on-first-error",
)
_INVOKE_FLAGS = Vocabulary("`invoke --help`, 3.0", harmless="-d --debug -e --echo -p --pty")
_CALLS = Vocabulary(
    "`Session` in nox's sessions.py, and the keywords of its `run`",
    read="install notify run run_always run_install",
    harmless="conda_install create_tmp debug log warn echo env external pty silent",
)
_NOX_PREFIXES = {"run": (), "run_install": (), "run_always": (), "install": ("pip", "install")}
_SPELT = "runs ruff from Python, so it is assumed to run as it is spelt there"
_RUFF_COMMAND = re.compile(r"""(?m)^[^#\n]*?["'](?:[^"'\n]* )?ruff(?: |["'],\s*["'])(?:check|format)\b""")
_CHANGED = re.compile(r"(\w+)(?: \+?= |\.(?:append|extend|insert|remove)\()")
_text = lru_cache(maxsize=4096)(ast.unparse)
_Values = Mapping[str, ast.expr]


def nox(command: Command) -> Iterator[Step]:
    command, options = _NOX_FLAGS.options(command, anywhere=True)
    source = command.read(options.last("-f", "--noxfile") or "noxfile.py")
    if not source or options.has("-l", "--list", "--list-sessions", "--install-only", "--version"):
        return
    yield from options.doubts_about(source)
    values = _assigned(_parse(source).body)
    named = [*options.before_dashes, *options.all("-s", "-e", "--session", "--sessions", "-t", "--tags")]
    wanted = [name for name in named or command.variables.get("NOXSESSION", "").split(",") if name]
    for setting in ("nox.options.sessions", "nox.options.tags"):
        wanted = wanted or (_words([values[setting]], values, command.budget) if setting in values else [])
    given = ast.List([ast.Constant(word) for word in options.after_dashes])
    # Without the Python version or the parameters, as in `tests-3.12(django)`.
    for session in _tasks(source, "session", {re.split(r"-\d|\(", name)[0] for name in wanted}):
        steps = list[Command]()
        for name, call in _calls(source, session, command.inside(source.path.parent), {"posargs": given}, set()):
            if name in _NOX_PREFIXES:
                steps.append(call.running(*_NOX_PREFIXES[name], *call.words))
            elif name == "notify":
                steps.append(call.running("nox", "-s", call.words[0]))
        yield Isolated([*steps, *_unseen(source, session, steps)])


def invoke(command: Command) -> Iterator[Step]:
    command, options = _INVOKE_FLAGS.options(command, anywhere=True)
    if options.rest and (source := command.read_nearest("tasks.py")):
        for task in _tasks(source, "task", {name.replace("-", "_") for name in options.rest}):
            calls = (call for name, call in _calls(source, task, command, {}, set()) if name == "run")
            scripts = ((call.words[0], call.at(call.site.within(call.words[0]))) for call in calls)
            steps = [each for script in scripts for each in commands_in(*script)]
            yield from steps
            yield from _unseen(source, task, steps)


def _unseen(source: Source, task: ast.FunctionDef, steps: Sequence[Command]) -> Iterator[Doubt]:
    if re.search(r"['\" ]ruff['\" ]", _text(task)) and not any("ruff" in each.words for each in steps):
        yield Doubt(Place(source.path, task.lineno), "names ruff, but is assumed not to run it")


def script(command: Command, name: str) -> Iterator[Step]:
    """A Python file that the command starts."""
    if PurePosixPath(name).name == "noxfile.py":
        yield command.running("nox", "-f", *command.words[command.words.index(name) :])
    # Most scripts with a ruff command in their strings only tidy the code that they generate.
    elif command.files.mentions(command.path(name), "ruff") and (source := command.read(name)):
        for found in islice(_RUFF_COMMAND.finditer(source.text), 1):
            place = Place(source.path, source.row(found.end()) + 1)
            yield Doubt(place, "may run ruff, but it takes running Python to know, so it is assumed not to", False)


@lru_cache(maxsize=16)
def _parse(source: Source) -> ast.Module:
    if tree := syntax_tree(source.text):
        return tree
    raise LintfrontError(f"cannot parse {source.path}")


def _tasks(source: Source, decorator: str, wanted: Collection[str]) -> Iterator[ast.FunctionDef]:
    """Those with one of these names or tags, or else all."""
    for function in (node for node in _parse(source).body if isinstance(node, ast.FunctionDef)):
        marks = [each for each in function.decorator_list if decorator in _text(each).partition("(")[0]]
        keywords = (keyword for each in marks if isinstance(each, ast.Call) for keyword in each.keywords)
        given = _words([keyword.value for keyword in keywords if keyword.arg in ("name", "tags")], {}, Budget())
        is_default = not any("default=False" in _text(each) for each in marks)
        if marks and ({EVERY, function.name, *given}.intersection(wanted) if wanted else is_default):
            yield function


def _calls(
    source: Source, function: ast.FunctionDef, start: Command, given: _Values, seen: set[str]
) -> Iterator[tuple[str, Command]]:
    """The last name of what is called, and its arguments as words. Also inside the file's functions that it calls."""
    seen.add(function.name)
    body, runner = _parse(source).body, "".join(each.arg for each in function.args.args[:1])
    values = {**_assigned([*body, *function.body]), **given}
    functions = {each.name: each for each in body if isinstance(each, ast.FunctionDef)}
    spelt = Doubt(Place(source.path, function.lineno), _SPELT, is_risky=False)
    for statement in function.body:
        calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda node: node.lineno):
            site, (owner, _, name) = Site.of_node(source, call), _text(call.func).rpartition(".")
            start = _CALLS.check(start, [name] if owner == runner else [], site)
            command = _CALLS.check(start, filter(None, (each.arg for each in call.keywords)), site).at(site)
            if not isinstance(statement, ast.Expr):
                command = command.doubting(_SPELT)
            if not owner and name in functions.keys() - seen:
                yield from _calls(source, functions[name], command, given, seen)
            elif words := _words(call.args, values, start.budget):
                yield name, replace(command, words=tuple(words), doubts=(*command.doubts, spelt))
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            start = start.doubting("may return early, which is assumed not to happen", Site.of_node(source, statement))


def _assigned(body: Sequence[ast.stmt]) -> dict[str, ast.expr]:
    values = {}
    for node in body:
        match node:
            case ast.Assign([target, *_], value) | ast.AnnAssign(target, _, ast.expr() as value):
                values[_text(target)] = value
            case ast.FunctionDef():
                pass
            case _:
                # What is changed in any other way may have more in it.
                for name in _CHANGED.findall(_text(node)):
                    values[name] = ast.List([values.get(name, ast.List([])), ast.Name("")])
    return values


def _is_list(node: ast.expr, values: _Values) -> bool:
    return isinstance(values.get(_text(node), node), ast.List | ast.Tuple)


def _words(nodes: Sequence[ast.expr], values: _Values, budget: Budget) -> list[str]:
    words = []
    budget.spend(len(nodes))
    for node in nodes:
        match node:
            case ast.Constant(str(text)):
                words.append(text)
            case ast.Starred(inner) | ast.FormattedValue(inner):
                words += _words([inner], values, budget)
            case ast.List(items) | ast.Tuple(items):
                words += _words(items, values, budget)
            case ast.JoinedStr(parts):
                words.append("".join(_words(parts, values, budget)))
            case ast.Attribute(attr="posargs"):
                words += _words([values.get("posargs", ast.List([]))], {}, budget)
            case ast.BoolOp(ast.Or(), [ast.Attribute(attr="posargs"), default]) | ast.IfExp(
                ast.Attribute(attr="posargs"), _, default
            ):
                words += _words([values.get("posargs", default)], {}, budget) or _words([default], values, budget)
            case ast.BinOp(left, ast.Add(), right) if _is_list(left, values) or _is_list(right, values):
                words += _words([left, right], values, budget)
            case ast.Call(ast.Attribute(ast.Constant(str(text)), "split"), []):
                words += text.split()
            case ast.Name(name) if name in values:
                words += _words([values[name]], {each: value for each, value in values.items() if each != name}, budget)
            case _:
                words.append(UNKNOWN)
    return words

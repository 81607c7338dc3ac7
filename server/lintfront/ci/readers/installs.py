"""Which ruff gets installed: the pins in commands, locks, requirements files and a project's metadata."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from lintfront.ci.readers.commands import UNKNOWN, Command, Options, Step
from lintfront.errors import LintfrontError
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, Key, Place, look_up
from lintfront.tools.documents import DataFile, read_document
from lintfront.tools.ruff_finder import Pin

_VERSIONS = r"(?:(?:[=<>~!]=|[<>])\s*\d[\w.*]*\s*,?\s*)+"
_REQUIREMENT = re.compile(rf"\s*ruff\s*(?:\(?(?P<range>{_VERSIONS})|@v?(?P<exact>\d[\d.]*)|@latest|(?=[;#]|$))", re.I)
_IN_TEXT = re.compile(rf"(?im)^(?:[^#\n]*?[ \t\"'=:]|# +[\"']|)(?P<requirement>ruff *(?:{_VERSIONS}|$|(?=\r)))")
_TOML_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_LOCKS = (*_TOML_LOCKS, "requirements-dev.lock")
_MISE_CONFIGS = ("mise.toml", ".mise.toml")
_OWN_FILES = {"pixi": ("pixi.lock",), "pipenv": ("Pipfile.lock",), "mise": _MISE_CONFIGS}
"""What only this program installs from."""
_ONE_VERSION_IN = {
    **dict.fromkeys(_TOML_LOCKS, r'\nname = "ruff"\r?\nversion = "([^"]+)"'),
    "pixi.lock": r"/ruff-(\d+\.\d+\.\d+)-",
    "Pipfile.lock": r'"ruff": \{[^}]*"version": "==([\d.]+)"',
    **dict.fromkeys(("environment.yml", "environment.yaml"), r"(?m)^ *- *(?:[\w-]+::)?ruff *==? *(\d+\.\d+\.\d+)"),
    **dict.fromkeys(_MISE_CONFIGS, r'(?m)^"?(?:[\w:-]+[:/])?ruff"? *= *"v?(\d+\.\d+\.\d+)"'),
    ".tool-versions": r"(?m)^ruff +(\d+\.\d+\.\d+)",
}
_METADATA = (PYPROJECT, "setup.py", "setup.cfg")
_FILE_OPTIONS = ("-r", "--requirement", "--requirements", "-c", "--constraint", "--constraints", "--with-requirements")


def steps(command: Command) -> Iterator[Step]:
    """Of `pip install`, and of the commands that take the same words."""
    options = Options.of(command.arguments, _FILE_OPTIONS, anywhere=True)
    if not {"install", "sync"} & set(options.rest[:1]):
        return
    yield from named(options.rest, command)
    for name in [*options.all(*_FILE_OPTIONS), *(word for word in options.rest if word.endswith(".txt"))]:
        yield from declared_in(command.read(name), command)
    # As in `.[lint]` and `name[lint] @ .`.
    extras = filter(None, (re.fullmatch(r"([^=\[]*)\[.*\](?: *@ *(.*))?", word) for word in options.rest))
    folders = [found[2] or found[1] for found in extras]
    for folder in folders + ["."] * options.has("--group"):
        yield from declared_for(command.inside(folder))


def named(requirements: Iterable[str], command: Command) -> list[Pin]:
    return [pin for each in requirements if UNKNOWN not in each and (pin := _pin(each, command.origin))]


def listed(document: DataFile, key: Key) -> list[Pin]:
    """In a list of requirements."""
    items = (each for each in document.keys_of_items(*key) if _REQUIREMENT.match(str(document.get(*each))))
    return [pin for each in items if (pin := _pin(document.get(*each), document.place(*each)))]


def locked_for(command: Command) -> list[Pin]:
    """What syncing the project around the working directory installs."""
    own = _OWN_FILES.get(command.program) or [name for name in _LOCKS if name.startswith(command.program)]
    return declared_in(command.read_nearest(*own) or command.read_nearest(*_LOCKS), command) or declared_for(command)


def declared_for(command: Command) -> list[Pin]:
    """In the metadata of the project in the working directory."""
    return tightest(pin for name in _METADATA for pin in declared_in(command.read(name), command))


def declared_around(command: Command) -> Pin | None:
    """For a ruff that no command is seen to install: the pin of the nearest project that has one."""
    for folder in (each for each in (command.cwd, *command.cwd.parents) if each.is_relative_to(command.top)):
        names = [*(folder / name for name in (*_LOCKS, *_METADATA)), *_requirements_files(command, folder)]
        names += [folder / name for name in _ONE_VERSION_IN if name not in _LOCKS]
        if found := tightest(pin for name in names for pin in _if_readable(name, command) if pin.specifier):
            return tightest([*found, *_locked_by_workspace(command.inside(folder))])[0]
    return None


def _locked_by_workspace(command: Command) -> list[Pin]:
    """The members of a uv workspace have only ranges, and share the lock at its root."""
    with suppress(LintfrontError):
        lock = command.read_nearest("uv.lock")
        if lock and look_up(command.files.tool_table(lock.path.parent, "uv"), ("workspace",)):
            return declared_in(lock, command)
    return []


def tightest(pins: Iterable[Pin]) -> list[Pin]:
    """The first exact one, or else the first range."""
    return sorted(pins, key=lambda pin: pin.looseness)[:1]


def declared_in(source: Source | None, command: Command, including: Sequence[Path] = ()) -> list[Pin]:
    if source is None or source.path in including:
        return []
    pins, included = _read(source)
    others = (command.read(source.path.parent / name) for name in included)
    return tightest([*pins, *(pin for each in others for pin in declared_in(each, command, [*including, source.path]))])


@lru_cache(maxsize=256)
def _read(source: Source) -> tuple[list[Pin], list[str]]:
    """A file's pins, and the requirements files that it includes."""
    if source.path.name == PYPROJECT:
        return list(_in_table(read_document(source), ())) if "ruff" in source.text else [], []
    if source.path.name == "setup.py":
        return list(_in_python(source)), []
    if pattern := _ONE_VERSION_IN.get(source.path.name):
        found = re.search(pattern, source.text)
        return [Pin.of(found[1], _place(source, found.start(1)))] if found else [], []
    lines = _IN_TEXT.finditer(source.text) if "ruff" in source.text else ()
    pins = (_pin(line["requirement"], _place(source, line.start())) for line in lines)
    return list(filter(None, pins)), re.findall(r"(?m)^(?:-[rc]|--requirement|--constraint)[ =]*(\S+)", source.text)


def _requirements_files(command: Command, folder: Path) -> list[Path]:
    children = command.files.children
    return [*children(folder, "*requirements*.txt"), *children(folder / "requirements", "*.txt"), folder / "tox.ini"]


def _if_readable(path: Path, command: Command) -> list[Pin]:
    with suppress(LintfrontError):
        return declared_in(command.read(path), command)
    return []


def _in_table(document: DataFile, key: Key) -> Iterator[Pin]:
    """Every tool has tables of its own for dependencies, with that word somewhere in the key."""
    for name, value in document.table(*key).items():
        inner = (*key, name)
        if name == "ruff" and key and str(key[-1]).endswith("dependencies"):
            version = "".join(document.strings(*inner) or document.strings(*inner, "version"))
            yield from filter(None, [_pin(f"ruff{_from_poetry(version)}", document.place(*inner))])
        elif isinstance(value, dict):
            yield from _in_table(document, inner)
        elif isinstance(value, list) and "dependenc" in str(inner):
            yield from listed(document, inner)


def _from_poetry(version: str) -> str:
    """`^0.4.2` and `~0.4.2` both stay below 0.5."""
    if found := re.fullmatch(r"[\^~] *((\d+)\.(\d+)[\d.]*)", version):
        is_major = version[0] == "^" and found[2] != "0"
        return f">={found[1]},<{int(found[2]) + 1}" if is_major else f">={found[1]},<{found[2]}.{int(found[3]) + 1}"
    return f"=={version}" if version[:1].isdigit() else version.removeprefix("*")


def _in_python(source: Source) -> Iterator[Pin]:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(source.text)) if "ruff" in source.text else ():
            if isinstance(node, ast.Constant) and (pin := _pin(str(node.value), Place(source.path, node.lineno))):
                yield pin


def _pin(requirement: str, origin: Place) -> Pin | None:
    found = _REQUIREMENT.match(requirement)
    return found and Pin.of((found["range"] or found["exact"] or "").strip().rstrip(","), origin)


def _place(source: Source, offset: int) -> Place:
    return Place(source.path, source.text.count("\n", 0, offset) + 1)

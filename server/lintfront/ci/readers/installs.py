"""What gets installed: the requirements in commands, locks, requirements files and a project's metadata."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from lintfront.ci.readers.commands import UNKNOWN, Command, Requirement, Step
from lintfront.ci.readers.vocabulary import Vocabulary
from lintfront.ci.sites import Site, Syntax
from lintfront.errors import LintfrontError
from lintfront.text import Source, Span
from lintfront.tools.config_files import PYPROJECT, look_up
from lintfront.tools.documents import DataFile, read_document
from lintfront.tools.ruff_finder import Pin, looseness

_VERSIONS = r"(?:(?:[=<>~!]=|[<>])\s*\d[\w.*]*\s*,?\s*)+"
_BOUND = r" *(?:[=<>~!]=|[<>]) *[\w.*]+,?"
_NAME = r"(?P<name>[A-Za-z0-9][\w.-]*)(?:\[[\w, -]*\])?"
_REQUIREMENT = re.compile(
    rf"\s*{_NAME}\s*(?:\(?(?P<range>{_VERSIONS})|@v?(?P<exact>\d[\d.]*)|@latest|(?=[;#@^~=<>(]|$))"
)
_ON_A_LINE = re.compile(rf"(?m)^[ \t]*(?:[\w-]+ *= +)?(?P<requirement>{_NAME}(?:{_BOUND})*) *(?:[;#\\\r]|$)")
_RUFF_IN_TEXT = re.compile(rf"(?im)^(?:[^#\n]*?[ \t\"'=:]|# +[\"']|)(?P<requirement>ruff *(?:{_VERSIONS}|$|(?=\r)))")
# A string that is an item or has a version. Comments and keys are passed over.
_IN_PYTHON = re.compile(r"""#.*|(?:[\[(,]\s*|(?=["'][\w.-]+ *[=<>~]))["'](?P<requirement>[^"'\n]+)["'](?!\s*:)""")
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
_METADATA = (PYPROJECT, "setup.py", "setup.cfg", "Pipfile")
_FILE_OPTIONS = ("-r", "--requirement", "--requirements", "-c", "--constraint", "--constraints", "--with-requirements")
_FLAGS = Vocabulary("`pip install --help`", read="= ".join(_FILE_OPTIONS) + "=")
_site_at = partial(Site.of_value, syntax=Syntax.REQUIREMENT)
_site_of = partial(Site.of_span, syntax=Syntax.REQUIREMENT)


def steps(command: Command) -> Iterator[Step]:
    """Of `pip install`, and of the commands that take the same words."""
    options = _FLAGS.split(command.arguments, anywhere=True)
    if not {"install", "sync"} & set(options.rest[:1]):
        return
    yield from named((word for word in options.rest[1:] if not word.endswith(".txt")), command)
    for name in [*options.all(*_FILE_OPTIONS), *(word for word in options.rest if word.endswith(".txt"))]:
        yield from declared_in(command.read(name), command)
    # As in `.[lint]` and `name[lint] @ .`.
    extras = filter(None, (re.fullmatch(r"([^=\[]*)\[.*\](?: *@ *(.*))?", word) for word in options.rest))
    folders = [found[2] or found[1] for found in extras]
    for folder in folders + ["."] * options.has("--group"):
        yield from declared_for(command.inside(folder))


def named(requirements: Iterable[str], command: Command) -> list[Requirement]:
    known = (text for text in requirements if UNKNOWN not in text)
    return [each for text in known for each in _parsed(text, partial(command.site.within, text, Syntax.REQUIREMENT))]


def listed(items: DataFile) -> list[Requirement]:
    return [each for item in items.items() for each in _parsed(item.data, partial(_site_at, item))]


def inside(own: Sequence[Requirement], outer: Sequence[Requirement]) -> tuple[Requirement, ...]:
    """What an environment has, with those around it. Its own ruff hides theirs."""
    return *own, *([each for each in outer if each.name != "ruff"] if ruff_in(own) else outer)


def locked_for(command: Command) -> list[Requirement]:
    """What syncing the project around the working directory installs. Of a lock, only ruff's version is read."""
    own = _OWN_FILES.get(command.program) or [name for name in _LOCKS if name.startswith(command.program)]
    lock = command.read_nearest(*own) or command.read_nearest(*_LOCKS)
    return with_one_ruff([*declared_in(lock, command), *declared_for(command)])


def declared_for(command: Command) -> list[Requirement]:
    """In the metadata of the project in the working directory."""
    return with_one_ruff(each for name in _METADATA for each in declared_in(command.read(name), command))


def declared_around(command: Command) -> Pin | None:
    """For a ruff that no command is seen to install: the pin of the nearest project that has one."""
    for folder in (each for each in (command.cwd, *command.cwd.parents) if each.is_relative_to(command.top)):
        start, children = command.inside(folder), command.files.children
        texts = [*children(folder, "*requirements*.txt"), *children(folder / "requirements", "*.txt")]
        names = map(start.path, dict.fromkeys([*_LOCKS, *_METADATA, *map(str, texts), "tox.ini", *_ONE_VERSION_IN]))
        if found := ruff_in(each for name in names for each in if_readable(name, command) if each.specifier):
            # The members of a uv workspace have only ranges, and share the lock at its root.
            with suppress(LintfrontError):
                lock = start.read_nearest("uv.lock")
                if lock and look_up(command.files.tool_table(lock.path.parent, "uv"), ("workspace",)):
                    return pin_in([found, *declared_in(lock, start)])
            return pin_in([found])
    return None


def ruff_in(requirements: Iterable[Requirement]) -> Requirement | None:
    """The first exact one, or else the first range. As with pip, a looser one leaves the installed version alone."""
    ruffs = (each for each in requirements if each.name == "ruff")
    return min(ruffs, key=lambda each: looseness(each.specifier), default=None)


def pin_in(requirements: Iterable[Requirement]) -> Pin | None:
    ruff = ruff_in(requirements)
    return Pin.of(ruff.specifier, ruff.site) if ruff else None


def with_one_ruff(requirements: Iterable[Requirement]) -> list[Requirement]:
    ruff = ruff_in(requirements := list(requirements))
    return [each for each in requirements if each.name != "ruff" or each is ruff]


def declared_in(source: Source | None, command: Command) -> list[Requirement]:
    """With those of the requirements files that it includes."""
    sources, found = [source] if source else [], []
    for each in sources:
        requirements, included = _read(each)
        found += requirements
        others = dict.fromkeys(command.read(each.path.parent / name) for name in included)
        sources += [other for other in others if other and other not in sources]
    return with_one_ruff(found)


@lru_cache(maxsize=256)
def _read(source: Source) -> tuple[list[Requirement], list[str]]:
    """A file's requirements, and the requirements files that it includes."""
    text, name = source.text, source.path.name
    if name in (PYPROJECT, "Pipfile"):
        # One that is broken only matters if ruff may be in it.
        with suppress(*() if "ruff" in text else (LintfrontError, RecursionError)):
            return list(_in_table(read_document(source))), []
        return [], []
    if pattern := _ONE_VERSION_IN.get(name):
        found = re.search(pattern, text)
        return _parsed(f"ruff=={found[1]}", partial(_site_of, source, Span(*found.span(1)))) if found else [], []
    lines = list(_RUFF_IN_TEXT.finditer(text)) if "ruff" in text and name != "setup.py" else []
    if source.path.suffix in (".txt", ".in", ".pip", ".cfg"):
        sections = re.finditer(r"(?ms)^\[options.*?(?=^\[|\Z)" if name == "setup.cfg" else "(?s).+", text)
        lines += [line for section in sections for line in _ON_A_LINE.finditer(text, *section.span())]
    elif name == "setup.py":
        lines = [each for each in _IN_PYTHON.finditer(text) if each["requirement"]]
    written = ((line["requirement"], partial(_site_of, source, Span(*line.span("requirement")))) for line in lines)
    included = re.findall(r"(?m)^(?:-[rc]|--requirement|--constraint)[ =]*(\S+)", text)
    return [each for requirement, locate in written for each in _parsed(requirement, locate)], included


def if_readable(path: Path, command: Command) -> list[Requirement]:
    with suppress(LintfrontError):
        return declared_in(command.read(path), command)
    return []


def _in_table(table: DataFile) -> Iterator[Requirement]:
    """Every tool has tables of its own for dependencies, with that word somewhere in the key."""
    for name, value in table.entries().items():
        if isinstance(value.data, list):
            yield from listed(value) if "dependenc" in str(value.key) else ()
        elif table.key and str(table.key[-1]).endswith(("dependencies", "packages")):
            yield from _parsed(name + from_caret(value.text() or value.text("version")), partial(_site_at, value))
        else:
            yield from _in_table(value)


def from_caret(version: str) -> str:
    """`^0.4.2` and `~0.4.2` both stay below 0.5."""
    if found := re.fullmatch(r"[\^~] *((\d+)\.(\d+)[\d.]*)", version):
        is_major = version[0] == "^" and found[2] != "0"
        return f">={found[1]},<{int(found[2]) + 1}" if is_major else f">={found[1]},<{found[2]}.{int(found[3]) + 1}"
    return f"=={version}" if version[:1].isdigit() else version.removeprefix("*")


def _parsed(text: object, locate: Callable[[], Site]) -> list[Requirement]:
    """Empty if it is no requirement."""
    if not isinstance(text, str) or not (found := _REQUIREMENT.match(text)):
        return []
    specifier = f"=={found['exact']}" if found["exact"] else re.sub(r"\s", "", found["range"] or "").rstrip(",")
    return [Requirement(re.sub(r"[_.]", "-", found["name"].lower()), specifier, locate)]

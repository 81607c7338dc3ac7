"""The oldest Python that a project says it supports. Its `setup.py` is read, never run."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.semantics.source.python_parser import syntax_tree
from lintfront.text import Source
from lintfront.tools.config_files import PYPROJECT, ConfigFiles, look_up, parse_ini, parse_toml

Version = tuple[int, int]

_REQUIREMENT_KEYS = (
    ("project", "requires-python"),
    ("tool", "poetry", "dependencies", "python"),
    ("tool", "flit", "metadata", "requires-python"),
)
_LOWER_BOUND = re.compile(r"(?:^|[\s,])(?:>=?|~=?|\^|=+)?(\d+)(?:\.(\d+))?")
_CLASSIFIER = re.compile(r"Programming Language :: Python :: (\d+)\.(\d+)")


@dataclass(frozen=True, order=True)
class DeclaredPython:
    version: Version
    path: Path
    """The file that says so."""

    def __str__(self) -> str:
        return "{}.{}".format(*self.version)


def oldest_python(files: ConfigFiles, folder: Path, top: Path) -> DeclaredPython | None:
    """From the nearest folder that declares one, going up as far as `top`. Classifiers count if nothing else does."""
    for place in (folder, *folder.parents):
        if not place.is_relative_to(top):
            break
        required, classified = [], []
        for name in (PYPROJECT, "setup.cfg", "setup.py"):
            with suppress(LintfrontError):  # Whoever needs the file for more than this reports that it is broken.
                if source := files.source(place / name):
                    required += [
                        DeclaredPython(x, source.path) for text in _requirements(source) for x in _oldest(text)
                    ]
                    classified += [DeclaredPython(each, source.path) for each in _classified(source)]
        if required or classified:
            return min(required or classified)
    return None


def _oldest(requirement: str) -> Iterator[Version]:
    """Of each alternative in a requirement, as packaging or Poetry writes it."""
    for alternative in requirement.split("|"):
        clauses = re.sub(r"(?<=[<>=~^])\s+", "", alternative)
        if bounds := [(int(major), int(minor or 0)) for major, minor in _LOWER_BOUND.findall(clauses)]:
            yield max(bounds)


@lru_cache(maxsize=64)
def _classified(source: Source) -> list[Version]:
    return [(int(major), int(minor)) for major, minor in _CLASSIFIER.findall(source.text)]


@lru_cache(maxsize=64)
def _requirements(source: Source) -> list[str]:
    if source.path.name == PYPROJECT:
        return [value for key in _REQUIREMENT_KEYS if isinstance(value := look_up(parse_toml(source), key), str)]
    return list(_in_setup_py(source) if source.path.suffix == ".py" else _in_setup_cfg(source))


def _in_setup_cfg(source: Source) -> Iterator[str]:
    with suppress(LintfrontError):
        options = parse_ini(source).get("options", {})
        yield from (value for key, value in options.items() if key.replace("-", "_") == "python_requires")


def _in_setup_py(source: Source) -> Iterator[str]:
    """What is given under that name, as a keyword or a dict's key, directly or through a variable."""
    tree = syntax_tree(source.text)
    given: list[tuple[object, ast.expr]] = []
    for node in ast.walk(tree) if tree else ():
        match node:
            case (
                ast.keyword(name, value)
                | ast.Assign([ast.Name(name) | ast.Subscript(slice=ast.Constant(str(name)))], value)
                | ast.AnnAssign(ast.Name(name), _, ast.expr() as value)
            ):
                given.append((name, value))
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                given += [(key.value, value) for key, value in pairs if isinstance(key, ast.Constant)]
    names = {"python_requires"}
    names |= {value.id for key, value in given if key in names and isinstance(value, ast.Name)}
    for key, value in given:
        if key in names and isinstance(value, ast.Constant) and isinstance(value.value, str):
            yield value.value

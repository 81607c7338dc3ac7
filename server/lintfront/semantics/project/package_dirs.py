"""Packages that are imported by another name than their folder's, as setuptools' `package_dir` has it."""

from __future__ import annotations

import ast
import configparser
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

from lintfront.semantics.source.python_parser import syntax_tree

BUILD_CONFIGS = ("pyproject.toml", "setup.cfg", "setup.py")
_MENTION = re.compile("package[-_]dir|MAPPING")


def package_dirs(file_name: str, text: str) -> dict[str, str]:
    """The folder of each package that a build config or an editable install lists. Empty if it is broken."""
    read = _in_toml if file_name.endswith(".toml") else _in_ini if file_name.endswith(".cfg") else _in_python
    with suppress(ValueError, KeyError, TypeError, RecursionError, configparser.Error):
        pairs = read(text) if _MENTION.search(text) else ()
        return {name: folder for name, folder in pairs if isinstance(name, str) and isinstance(folder, str)}
    return {}


def _in_toml(text: str) -> Iterator[tuple[object, object]]:
    yield from dict(tomllib.loads(text)["tool"]["setuptools"]["package-dir"]).items()


def _in_ini(text: str) -> Iterator[tuple[object, object]]:
    config = configparser.ConfigParser(interpolation=None)
    config.read_string(text)
    for entry in re.split(r"[\n,]", config["options"]["package_dir"]):
        name, _, folder = entry.partition("=")
        yield name.strip(), folder.strip()


def _in_python(text: str) -> Iterator[tuple[object, object]]:
    for node in ast.walk(tree) if (tree := syntax_tree(text)) else ():
        match node:
            case (
                ast.keyword(name, table) | ast.Assign([ast.Name(name)], table) | ast.AnnAssign(ast.Name(name), _, table)
            ):
                is_wanted = name in ("package_dir", "MAPPING")
                pairs = zip(table.keys, table.values, strict=True) if is_wanted and isinstance(table, ast.Dict) else ()
                yield from ((getattr(key, "value", None), getattr(folder, "value", None)) for key, folder in pairs)

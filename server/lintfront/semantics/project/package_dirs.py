"""Packages that are imported by another name than their folder's, as setuptools' `package_dir` has it."""

from __future__ import annotations

import ast
import configparser
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress

BUILD_CONFIGS = ("pyproject.toml", "setup.cfg", "setup.py")
_MENTION = re.compile("package[-_]dir")


def package_dirs(file_name: str, text: str) -> dict[str, str]:
    """The folder of each package that a build config lists. One that can't be parsed lists none."""
    read = _in_toml if file_name.endswith(".toml") else _in_ini if file_name.endswith(".cfg") else _in_python
    with suppress(ValueError, SyntaxError, KeyError, TypeError, RecursionError, configparser.Error):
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
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.keyword("package_dir", ast.Dict() as table) | ast.Assign(
                [ast.Name("package_dir")], ast.Dict() as table
            ):
                for key, value in zip(table.keys, table.values, strict=True):
                    if isinstance(key, ast.Constant) and isinstance(value, ast.Constant):
                        yield key.value, value.value

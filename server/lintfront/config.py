"""Our settings: `[tool.lintfront]` in a project's `pyproject.toml`, or the top level of its `lintfront.toml`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Any

from lintfront.errors import LintfrontError

OWN_CONFIG = "lintfront.toml"


class Pending(StrEnum):
    """Which of ruff's findings a pending file shows."""

    OFF = "off"
    CHANGED = "changed"
    ALL = "all"


@dataclass(frozen=True)
class Settings:
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    migrated: tuple[str, ...] | None = None
    loggers: Mapping[str, str] = field(default_factory=dict)
    preferred_imports: Mapping[str, str] = field(default_factory=dict)
    pending: Pending = Pending.OFF
    ci: tuple[str, ...] | None = None
    baseline: str | None = None
    per_file_ignores: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


def parse_settings(table: object, path: Path, dialects: Collection[str]) -> Settings:
    try:
        if not isinstance(table, dict):
            raise LintfrontError("it must be a table.")
        return Settings(**{key.replace("-", "_"): _setting(key, value, dialects) for key, value in table.items()})
    except LintfrontError as error:
        raise settings_error(path, str(error)) from None


def settings_error(path: Path, problem: str) -> LintfrontError:
    what = "settings" if path.name == OWN_CONFIG else "[tool.lintfront]"
    return LintfrontError(f"invalid {what} in {path}: {problem}")


def suggestion(word: str, known: Iterable[str]) -> str:
    """To end a message about a misspelt word."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _setting(key: str, value: object, dialects: Collection[str]) -> Any:
    match key:
        case "select" | "ignore" | "exclude" | "migrated" | "ci":
            return _strings(value, key)
        case "per-file-ignores":
            return _lists(value, key)
        case "loggers":
            return {name: _choice(each, f"{key}.{name}", sorted(dialects)) for name, each in _names(value, key).items()}
        case "preferred-imports":
            return {_module(unwanted): _module(wanted) for unwanted, wanted in _names(value, key).items()}
        case "pending":
            return Pending(_choice(value, key, list(Pending)))
        case "baseline" if isinstance(value, str) and value and value.isprintable():
            return value
        case "baseline":
            raise LintfrontError(f'`baseline` must name a revision, such as "origin/main", not {value!r}.')
        case "tool" | "lintfront":
            raise LintfrontError(f"write the keys without a `[{key}...]` table around them.")
    keys = [setting.name.replace("_", "-") for setting in fields(Settings)]
    advice = suggestion(key, keys) or f" The keys are {', '.join(keys)}."
    raise LintfrontError(f"unknown key `{key}`.{advice}")


def _lists(table: object, key: str) -> dict[str, tuple[str, ...]]:
    if not isinstance(table, dict):
        raise LintfrontError(f"`{key}` must be a table of lists, not {table!r}.")
    try:
        return {name: _strings(value, name) for name, value in table.items()}
    except LintfrontError as error:
        raise LintfrontError(f"in `{key}`, {error} A pattern with a dot needs quotes.") from None


def _strings(value: object, key: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise LintfrontError(f"`{key}` must be a list of strings, not {value!r}.")
    return tuple(value)


def _module(name: str) -> str:
    if not all(part.isidentifier() for part in name.split(".")):
        raise LintfrontError(f"`preferred-imports` holds {name!r}, which is not a module's name.")
    return name


def _names(table: object, key: str) -> dict[str, str]:
    """Dotted name to string. TOML reads an unquoted `app.log = "stdlib"` as nested tables, so those are flattened."""
    if not isinstance(table, dict):
        raise LintfrontError(f"`{key}` must be a table of strings, not {table!r}.")
    names = {}
    for name, value in table.items():
        if isinstance(value, dict):
            names.update({f"{name}.{rest}": text for rest, text in _names(value, f"{key}.{name}").items()})
        elif isinstance(value, str):
            names[name] = value
        else:
            raise LintfrontError(f"`{key}.{name}` must be a string, not {value!r}.")
    return names


def _choice(value: object, key: str, choices: list[str]) -> str:
    if value not in choices:
        raise LintfrontError(f"`{key}` must be one of {', '.join(choices)}, not {value!r}.")
    return str(value)

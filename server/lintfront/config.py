"""Our settings: `[tool.lintfront]` in a project's `pyproject.toml`, or the top level of its `lintfront.toml`."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path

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
        return _parse(table, dialects)
    except LintfrontError as error:
        raise settings_error(path, str(error)) from None


def settings_error(path: Path, problem: str) -> LintfrontError:
    what = "settings" if path.name == OWN_CONFIG else "[tool.lintfront]"
    return LintfrontError(f"invalid {what} in {path}: {problem}")


def suggestion(word: str, known: Iterable[str]) -> str:
    """To end a message about a misspelt word."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _parse(table: object, dialects: Collection[str]) -> Settings:
    if not isinstance(table, dict):
        raise LintfrontError("it must be a table.")
    keys = [setting.name.replace("_", "-") for setting in fields(Settings)]
    for key in table:
        if key in ("tool", "lintfront"):
            raise LintfrontError(f"write the keys without a `[{key}...]` table around them.")
        if key not in keys:
            advice = suggestion(key, keys) or f" The keys are {', '.join(keys)}."
            raise LintfrontError(f"unknown key `{key}`.{advice}")

    loggers = _names(table.get("loggers", {}), "loggers")
    for name, dialect in loggers.items():
        _require_choice(f"loggers.{name}", dialect, sorted(dialects))
    preferred_imports = _names(table.get("preferred-imports", {}), "preferred-imports")
    for module in (*preferred_imports, *preferred_imports.values()):
        if not all(part.isidentifier() for part in module.split(".")):
            raise LintfrontError(f"`preferred-imports` holds {module!r}, which is not a module's name.")
    pending = table.get("pending", Pending.OFF)
    _require_choice("pending", pending, list(Pending))
    baseline = table.get("baseline")
    if baseline is not None and not (isinstance(baseline, str) and baseline and baseline.isprintable()):
        raise LintfrontError(f'`baseline` must name a revision, such as "origin/main", not {baseline!r}.')

    return Settings(
        select=_strings(table, "select"),
        ignore=_strings(table, "ignore") or (),
        exclude=_strings(table, "exclude") or (),
        migrated=_strings(table, "migrated"),
        loggers=loggers,
        preferred_imports=preferred_imports,
        pending=Pending(pending),
        ci=_strings(table, "ci"),
        baseline=baseline,
        per_file_ignores=_lists(table.get("per-file-ignores", {}), "per-file-ignores"),
    )


def _lists(table: object, key: str) -> dict[str, tuple[str, ...]]:
    if not isinstance(table, dict):
        raise LintfrontError(f"`{key}` must be a table of lists, not {table!r}.")
    try:
        return {name: _strings(table, name) or () for name in table}
    except LintfrontError as error:
        raise LintfrontError(f"in `{key}`, {error} A pattern with a dot needs quotes.") from None


def _strings(table: Mapping[str, object], key: str) -> tuple[str, ...] | None:
    value = table.get(key)
    if value is None:
        return None
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise LintfrontError(f"`{key}` must be a list of strings, not {value!r}.")
    return tuple(value)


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


def _require_choice(key: str, value: object, choices: list[str]) -> None:
    if value not in choices:
        raise LintfrontError(f"`{key}` must be one of {', '.join(choices)}, not {value!r}.")

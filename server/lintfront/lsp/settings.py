"""The editor's settings: only what belongs to the person. The project's are in its pyproject.toml."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from lintfront.lsp.messages import lookup
from lintfront.workspace import Pending, Preferences

T = TypeVar("T")

SECTION = "lintfront"

_LOG_LEVELS = {name: name.upper() for name in ("error", "warning", "warn", "info", "debug")} | {"trace": "DEBUG"}


class EditorSettings:
    def __init__(self, layers: Sequence[Any] = (), bases: Sequence[Path] = (), *, trusted: bool = False) -> None:
        """The first layer that sets a key decides. A relative path starts from the first of `bases` that has it."""
        self.problems: list[str] = []
        """One message for each bad value, whose default applies instead."""
        self.by_folder: dict[Path, EditorSettings] = {}
        """Each workspace folder's own. The other attributes are for files outside them all."""

        def read(key: str, convert: Callable[[Any], T], expected: str, default: T) -> T:
            value = next((value for layer in layers if (value := lookup(layer, key)) not in (None, "")), None)
            try:
                return default if value is None else convert(value)
            except (KeyError, RuntimeError, TypeError, ValueError):
                self.problems.append(f"The setting {SECTION}.{key} must be {expected}, not {json.dumps(value)}.")
                return default

        def program(spelled: str) -> Path:
            path = Path(spelled).expanduser()
            places = [base / path for base in bases]
            # A bare name is looked up in PATH.
            return path if path.name == spelled else next(filter(os.path.exists, places), places[0])

        self.preferences = Preferences(
            ruff_path=read("ruff.path", program, "a path", None),
            ruff_enabled=read("ruff.enable", _boolean, "true or false", True),
            ruff_fallback=read("ruff.fallback", _boolean, "true or false", False),
            ruff_hints=read("ruff.extendSelect", _names, "a list of rule codes", ()),
            interpreter=read("interpreter", program, "a path", None),
            pending=read("pending", Pending, "off, changed or all", None),
            unfixable=read("unfixable", _names, "a list of rule codes", ()),
            trusted=trusted,
        )
        self.inlay_hints = read("inlayHints", _boolean, "true or false", False)
        self.hooks_on_save: Sequence[str] = read("hooksOnSave", _names, "a list of hook ids", ())
        self.check_workspace_on_start = read("checkWorkspaceOnStart", _boolean, "true or false", False)
        self.log_level = read("logLevel", _LOG_LEVELS.__getitem__, "error, warning, info or debug", "WARNING")

    @property
    def everywhere(self) -> list[EditorSettings]:
        return [self, *self.by_folder.values()]

    def at(self, path: Path) -> EditorSettings:
        """Those of the innermost workspace folder that holds the file."""
        return next((self.by_folder[folder] for folder in path.parents if folder in self.by_folder), self)


def _boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError(value)
    return value


def _names(value: Any) -> tuple[str, ...]:
    if value == {}:  # Lua can't tell an empty table from an empty list.
        return ()
    if not isinstance(value, list) or not all(isinstance(name, str) and name for name in value):
        raise TypeError(value)
    return tuple(value)

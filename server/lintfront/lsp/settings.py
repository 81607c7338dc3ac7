"""The editor's settings: only what belongs to the person. The project's are in its pyproject.toml."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from lintfront.lsp.capabilities import lookup
from lintfront.workspace import Pending, Preferences

T = TypeVar("T")

SECTION = "lintfront"

_LOG_LEVELS = {
    "error": logging.ERROR,
    "warning": logging.WARNING,
    "warn": logging.WARNING,
    "info": logging.INFO,
    "debug": logging.DEBUG,
    "trace": logging.DEBUG,
}


@dataclass(frozen=True)
class EditorSettings:
    preferences: Preferences = field(default_factory=Preferences)
    inlay_hints: bool = False
    check_workspace_on_start: bool = False
    log_level: int = logging.WARNING
    problems: tuple[str, ...] = ()
    """One message for each bad value, whose default applies instead."""

    @classmethod
    def parse(cls, layers: Sequence[Any], *, base: Path, trusted: bool) -> EditorSettings:
        """The first layer that sets a key decides. Relative paths start from `base`."""
        problems = []

        def read(key: str, convert: Callable[[Any], T], expected: str, default: T) -> T:
            value = next((value for layer in layers if (value := lookup(layer, key)) not in (None, "")), None)
            try:
                return default if value is None else convert(value)
            except (KeyError, RuntimeError, TypeError, ValueError):
                problems.append(f"The setting {SECTION}.{key} must be {expected}, not {json.dumps(value)}.")
                return default

        def program(spelled: str) -> Path:
            path = Path(spelled).expanduser()
            return path if path.name == spelled else base / path  # A bare name is looked up in PATH.

        preferences = Preferences(
            ruff_path=read("ruff.path", program, "a path", None),
            ruff_enabled=read("ruff.enable", _boolean, "true or false", True),
            interpreter=read("interpreter", program, "a path", None),
            pending=read("pending", Pending, "off, changed or all", None),
            trusted=trusted,
        )
        inlay_hints = read("inlayHints", _boolean, "true or false", False)
        check_on_start = read("checkWorkspaceOnStart", _boolean, "true or false", False)
        log_level = read("logLevel", _LOG_LEVELS.__getitem__, "error, warning, info or debug", logging.WARNING)
        return cls(preferences, inlay_hints, check_on_start, log_level, tuple(problems))


def section_of(settings: Any) -> Any:
    """Clients send our section either alone or inside all their settings."""
    return lookup(settings, SECTION) or settings


def _boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise TypeError(value)
    return value

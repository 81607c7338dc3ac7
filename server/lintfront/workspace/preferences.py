"""What belongs to the person rather than to the project: editor settings and command-line options."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from lintfront.config import Pending


@dataclass(frozen=True)
class Preferences:
    ruff_path: Path | None = None
    ruff_enabled: bool = True
    ruff_fallback: bool = False
    """Where CI has no say, do as ruff's own server does."""
    ruff_hints: tuple[str, ...] = ()
    """More of ruff's rules, whose findings are only hints."""
    install_ruff: bool = False
    """Install a pinned ruff that is nowhere to be found into our cache."""
    interpreter: Path | None = None
    pending: Pending | None = None
    """In place of the project's setting."""
    trusted: bool = False
    """May a ruff inside the workspace be run unasked?"""
    select: tuple[str, ...] | None = None
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    unfixable: tuple[str, ...] = ()
    """Rules that fix-all leaves alone, though they are still reported."""
    baseline: str | None = None
    """In place of the project's setting."""

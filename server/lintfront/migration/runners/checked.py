"""An edit to a runner's file counts only if the readers then find what was meant, and all else as it was."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sized
from contextlib import suppress
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.sites import Site
from lintfront.config_editing.layout import Uncertain
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import ConfigEdits
from lintfront.migration.old_tools.catalog import NAMES
from lintfront.migration.old_tools.inventory import tool_of
from lintfront.text import Source
from lintfront.tools.documents import read_document

# Commands that only serve another, and so may change or go with an old tool.
_SERVING = {"install", "find", "ls-files"}


def try_edits(edits: ConfigEdits, guesses: Iterable[Source], find: Callable[[Decider], Sized], *, adds: bool) -> bool:
    """Records the first guess that parses, loses no other program's command, and leaves more, or less, to find."""
    commands, before = other_commands(edits.decider), len(find(edits.decider))
    with suppress(Uncertain):
        for guess in guesses:
            trial = edits.trying(guess)
            with suppress(LintfrontError, SyntaxError):
                if guess.path.suffix == ".py":
                    ast.parse(guess.text)
                elif guess.path.suffix in (".toml", ".yml", ".yaml"):
                    read_document(guess)
                growth = len(find(trial)) - before
                # A file that names no tool any more is read only if CI runs it.
                is_read = any(name in guess.text for name in NAMES)
                lost = [level for _, _, level in commands - other_commands(trial) if level or is_read]
                if not lost and (growth > 0 if adds else growth < 0):
                    edits.record(guess, trial)
                    return True
    return False


def from_the_end(site: Site) -> tuple[object, int]:
    """The order in which an edit moves none of the sites that are still to come."""
    return site.path, -(site.span.start if site.span else 0)


def other_commands(decider: Decider) -> set[tuple[tuple[str, ...], Path, int]]:
    """Those that start no other, with how binding each is. Not the old tools, installs or listings of files."""
    invocations = decider.invocations(NAMES)
    starting = {(caller.site, caller.words) for each in invocations for caller in each.callers}
    last = (each for each in invocations if (each.site, each.words) not in starting)
    others = (each for each in last if not tool_of(each) and _SERVING.isdisjoint(each.words[:4]))
    return {(each.words, each.cwd, level) for each in others for level in range(each.enforcement + 1)}

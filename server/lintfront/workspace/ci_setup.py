"""Reading what a project's CI runs, with the ruffs that this user may run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.tools.config_files import ConfigFiles, Disk
from lintfront.tools.environment import environments
from lintfront.tools.git import Repository
from lintfront.tools.ruff_finder import RuffFinder
from lintfront.workspace.discovery import is_home_or_above
from lintfront.workspace.preferences import Preferences


def make_decider(
    root: Path,
    repository: Repository | None,
    preferences: Preferences,
    folders: Sequence[Path],
    disk: Disk,
    files: ConfigFiles,
) -> Decider:
    top = repository.root if repository else root
    found = environments(root, top, preferences.interpreter)
    untrusted = [] if preferences.trusted else [each for each in (top, *folders) if not is_home_or_above(each)]
    finder = RuffFinder(disk, top, named=preferences.ruff_path, environments=found, untrusted=untrusted)
    return Decider(root, repository.root if repository else None, files, finder)

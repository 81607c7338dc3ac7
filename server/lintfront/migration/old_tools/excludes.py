"""The files that the old tools leave out, which ruff must go on leaving out."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Set
from pathlib import Path

from lintfront.config_editing.glob_list import GlobList
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.carried import Carried
from lintfront.migration.old_tools.catalog import OldTool
from lintfront.migration.old_tools.inventory import Uses
from lintfront.tools import globs
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES


def carry_excludes(codebase: Codebase, config: GlobList, uses: Uses, paths: Set[Path], carried: Carried) -> Set[Path]:
    """For the list in the config that governs the `paths`. Returns those that ruff is to leave alone altogether."""
    folder, rules = config.base, carried.selectors
    run = [use for each in uses.values() for use in each if use.invocation]
    # A tool of which only the config was found is taken to check no more than the others.
    reach = paths & set().union(*(use.taken for use in run)) if run else paths
    skipped = {tool: paths - (reach & set().union(*(use.checked for use in each))) for tool, each in uses.items()}
    own = [glob for each in uses.values() for use in each if use.home == folder for glob in use.excluded_globs]
    covered = {
        glob: {path for path in paths if globs.covers(glob, folder, path)}
        for glob in [*own, "*.ipynb", "*.pyi"]
        if glob not in DEFAULT_EXCLUDES
    }

    def by_all(tools: Collection[OldTool]) -> Set[Path]:
        return set(paths).intersection(*(skipped[tool] for tool in tools)) if tools else nowhere

    def spelt(files: Set[Path], done: Set[Path], *, takes_folders: bool = False) -> Iterator[str]:
        """The tools' own globs are kept, to hold for tomorrow's files too."""
        rest = set(files - done)
        for glob, found in covered.items():
            if found <= files and (found & rest or (takes_folders and glob in own)):
                rest -= found
                itself = {path for path in found if globs.matches(glob, folder, path)}
                yield from [glob] * bool(takes_folders or itself)
                yield from [f"{glob}/**" if "/" in glob else f"**/{glob}/**"] * (not takes_folders and found != itself)
        yield from config.spelt(rest, codebase.python_sources - files)

    nowhere = set(paths).intersection(*(skipped[tool] for tool in uses if tool in rules or tool.job is Job.FORMAT))
    carried.extend("extend-exclude", spelt(nowhere, set(), takes_folders=True))
    unlinted = by_all(rules)
    carried.extend("lint.exclude", spelt(unlinted, nowhere))
    carried.extend("format.exclude", spelt(by_all([tool for tool in uses if tool.is_formatter]), nowhere))
    for tool, selectors in rules.items():
        for glob in spelt(skipped[tool], unlinted):
            carried.ignore_in(glob, selectors)
    return nowhere

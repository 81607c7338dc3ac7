"""The files that the old tools leave out on purpose, which ruff must go on leaving out."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintfront.config_editing.patterns import outline
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.carried import Carried
from lintfront.migration.old_tools.catalog import COMMA_FIXER, QUOTE_FIXER, OldTool
from lintfront.migration.old_tools.uses import Use
from lintfront.tools import globs
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_config import DEFAULT_EXCLUDES


@dataclass(frozen=True)
class _LeftOut:
    root: Path
    files: Mapping[str, frozenset[Path]]
    """By the glob, as ruff's `extend-exclude` takes it."""

    @property
    def all_files(self) -> frozenset[Path]:
        return frozenset().union(*self.files.values())

    def file_globs(self, glob: str) -> list[str]:
        """For the settings in which a folder's name doesn't stand for its files."""
        files = self.files[glob]
        itself = {path for path in files if globs.matches(glob, self.root, path)}
        if files == itself and (files or glob.endswith(("*", ".py", ".pyi"))):
            return [glob]
        return [glob] * bool(itself) + [f"{glob}/**" if "/" in glob else f"**/{glob}/**"]


def carry_excludes(
    codebase: Codebase, uses: Mapping[OldTool, Sequence[Use]], pending: Collection[Path], carried: Carried
) -> set[Path]:
    """Returns the files that ruff is to leave alone altogether."""
    paths = frozenset(path for path in pending if path.suffix == ".py")
    main = [tool for tool in uses if not tool.rules and tool not in (QUOTE_FIXER, COMMA_FIXER)]
    by_job = {job: [use for tool in main if tool.job is job for use in uses[tool]] for job in Job}
    left_out = {job: _left_out_by(codebase, each, paths) for job, each in by_job.items() if each}
    by_all = paths.intersection(*(each.all_files for each in left_out.values())) if left_out else frozenset()
    for job, each in left_out.items():
        for glob, files in each.files.items():
            if files <= by_all:
                carried.extend("extend-exclude", [glob])
            else:
                carried.extend(f"{job}.exclude", each.file_globs(glob))
    # The other tools stand for only some of the linter's rules.
    unlinted = left_out[Job.LINT].all_files if Job.LINT in left_out else by_all
    for tool in uses:
        if tool.rules:
            each = _left_out_by(codebase, uses[tool], paths)
            for glob in (glob for glob, files in each.files.items() if not files <= unlinted):
                for spelt in each.file_globs(glob):
                    carried.ignore_in(spelt, [tool.rules])
    listed = carried.settings.get("extend-exclude", ())
    return {path for path in pending if any(globs.covers(glob, codebase.root, path) for glob in listed)}


def _left_out_by(codebase: Codebase, uses: Sequence[Use], paths: Collection[Path]) -> _LeftOut:
    """What one use excludes, and no other checks. The tool's own globs are kept, to hold for tomorrow's files too."""
    root = codebase.root
    skipped = {path for path in paths if any(x.excludes(path) for x in uses) and not any(x.checks(path) for x in uses)}
    own = dict.fromkeys(glob for use in uses for glob in use.excluded_globs if glob not in DEFAULT_EXCLUDES)
    covered = {glob: frozenset(path for path in paths if globs.covers(glob, root, path)) for glob in own}
    files = {glob: found for glob, found in covered.items() if found <= skipped}
    rest = skipped.difference(*files.values())
    for place in outline(rest, set(paths) - skipped, root):
        name = globs.escape(place.relative_to(root).as_posix())
        glob = f"{name}/**" if place not in rest else name if "/" in name else f"./{name}"
        files[glob] = frozenset(path for path in rest if path.is_relative_to(place))
    return _LeftOut(root, files)

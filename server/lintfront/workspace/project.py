"""One project under one version of its configs. Paths here are real: links were resolved at the door."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from lintfront.ci.decision import Decider
from lintfront.ci.plan import RuffPlan
from lintfront.ci.states import State
from lintfront.config import Pending, Settings, parse_settings, settings_error
from lintfront.errors import LintfrontError
from lintfront.findings import Finding
from lintfront.fixing.choosing import Policy
from lintfront.index.disk import Footprint
from lintfront.index.files import Layout
from lintfront.index.once import Once
from lintfront.linting.analysis import Analysis, stated_loggers
from lintfront.linting.linter import Baseline, Linter
from lintfront.linting.results import Checked
from lintfront.logcalls.dialects import DIALECT_NAMES
from lintfront.migration.codebase import Codebase
from lintfront.text import Source
from lintfront.tools import globs
from lintfront.tools.config_files import ConfigFiles
from lintfront.tools.declared_python import oldest_python
from lintfront.tools.environment import environments_in, sibling_roots, site_dirs
from lintfront.tools.git import Repository
from lintfront.tools.ruff import Ruff
from lintfront.tools.ruff_arguments import Job
from lintfront.tools.ruff_finder import RuffFinder
from lintfront.workspace.listings import Listing, Listings
from lintfront.workspace.paths import is_home_or_above
from lintfront.workspace.rules import require_known, select_rules

if TYPE_CHECKING:
    from lintfront.fixing.fixer import Fixer
    from lintfront.fixing.layout import LineLimits


@dataclass(frozen=True)
class Preferences:
    """What belongs to the person rather than to the project: editor settings and command-line options."""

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


@dataclass(frozen=True)
class FileStatus:
    lint: State
    format: State
    reason: str
    ruff: Ruff | None = None
    error: bool = False
    """Whether a broken config leaves the states unknown. The reason then says what is broken."""


class Shared:
    """What all the projects have in common, for as long as no config changes."""

    def __init__(self, folders: Sequence[Path], buffers: Mapping[Path, Source], listings: Listings) -> None:
        self.folders, self.buffers, self.listings = folders, buffers, listings
        self.footprint = Footprint(listings.disk)
        self.configs = ConfigFiles.on_disk(self.footprint)


class Project:
    def __init__(
        self, root: Path, repository: Repository | None, preferences: Preferences, shared: Shared, *, is_loose: bool
    ) -> None:
        """`is_loose` is for files outside any project: their folder serves as one, but not what lies below it."""
        self.root, self.repository, self.preferences = root, repository, preferences
        self._shared, self._is_loose = shared, is_loose
        folders, footprint, files, buffers = shared.folders, shared.footprint, shared.configs, shared.buffers
        self._is_installed = "site-packages" in root.parts and not repository and root not in folders
        self._files: WeakKeyDictionary[Listing, Once[str, list[Path]]] = WeakKeyDictionary()

        self.settings_problem: str | None = None
        try:
            self.settings = read_settings(files, root)
        except LintfrontError as error:
            # The logging rules carry on with the defaults.
            self.settings, self.settings_problem = Settings(), str(error)

        self.top = top = repository.root if repository else root
        found = environments_in([root, top], preferences.interpreter, footprint)
        untrusted = [] if preferences.trusted else [each for each in (top, *folders) if not is_home_or_above(each)]
        finder = RuffFinder(
            footprint, top, preferences.ruff_path, preferences.interpreter, untrusted, preferences.install_ruff
        )
        self.decider = Decider(root, repository, files, finder, folders)
        self._layout = Layout(
            root,
            footprint.disk,
            self.files,
            self._takes_buffer,
            lambda: [*sibling_roots(root, top, footprint.disk), *site_dirs(found, footprint)],
        )
        analysis = Analysis(
            self._layout,
            repository_now=self._repository_now,
            oldest_python=declared.version if (declared := oldest_python(files, root, top)) else None,
            is_live=shared.listings.is_live,
            buffers=buffers,
            loggers=stated_loggers(self.settings, self.decider),
            preferred_imports=self.settings.preferred_imports,
        )
        self.pending = preferences.pending or self.settings.pending
        shows_changes = repository and self.pending is Pending.CHANGED
        name = self.settings.baseline if preferences.baseline is None else preferences.baseline
        self.linter = Linter(
            analysis,
            select_rules(self.settings, preferences.select, preferences.extend_select, preferences.ignore, root),
            ignored_by_ruff=partial(ignored_by_ruff, self.decider),
            baseline=self._baseline(name, analysis) if name else None,
            last_commit=self._baseline("HEAD", analysis) if shows_changes else None,
        )

    def files(self, ending: str = "") -> list[Path]:
        """The Python files under the root that aren't ignored."""
        listing = self._listing(self.root)
        known = self._files.setdefault(listing, Once())
        return known.get(ending, lambda: [*filterfalse(self.why_excluded, listing.python_files(ending))])

    def git_warnings(self) -> list[str]:
        """Why it isn't known what git ignores, if it isn't."""
        return list(filter(None, [self._shared.listings.warnings.get(self.repository)]))

    def troubles(self) -> Checked:
        """What every check of one of its files reports."""
        return Checked(problems=list(filter(None, [self.settings_problem])), warnings=self.git_warnings())

    def codebase(self) -> Codebase:
        """For the migration's commands, with the unsaved text of sources and configs."""
        buffers = dict(self._shared.buffers)
        listing = self._listing(self.root, is_fresh=True)
        found = sorted(listing.python_files())
        files = [path for path in found if not self.why_excluded(path)]
        decider = self.decider.under(self.decider.files.replacing(buffers))
        return Codebase(decider, self.linter, self.repository, files, found, listing.names(), buffers)

    def fixer(self, policy: Policy) -> Fixer:
        """A new one, for one job."""
        from lintfront.fixing.fixer import Fixer  # Start-up time counts.

        return Fixer.of(self.linter, self.decider.files, policy, lambda path: self.line_limits(path))

    @cached_property
    def line_limits(self) -> LineLimits:
        """It lists the project's files, so it is kept for as long as the configs are."""
        from lintfront.migration.old_tools.style import line_limits

        return line_limits(self.codebase())

    def needless_excludes(self, *, with_headers: bool = False) -> dict[Source, list[Finding]]:
        """LF304 in its configs, and if asked for, in the headers of its Python files."""
        from lintfront.migration.backlog.needless import needless_in  # Start-up time counts.

        if not self.preferences.ruff_enabled:
            return {}
        self.require_settings()
        return needless_in(self.codebase(), with_headers=with_headers)

    def why_excluded(self, path: Path) -> str | None:
        """Why a file is ignored, leaving git aside."""
        if name := self.decider.configs.default_exclude(self.root, path):
            return f"ruff excludes `{name}` folders by default"
        if self._is_installed:
            return "it belongs to an installed package"
        pattern = next((each for each in self.settings.exclude if globs.covers(each, self.root, path)), None)
        return None if pattern is None else f'Lintfront\'s `exclude` has "{pattern}"'

    def why_ignored(self, path: Path) -> str | None:
        return self.why_excluded(path) or ("git ignores it" if self.ask_git_about([path])[path] else None)

    def ask_git_about(self, paths: Iterable[Path]) -> dict[Path, bool]:
        """Whether it ignores each. Ask about many at once, so that `why_ignored` needn't run git for each."""
        return self._listing(self.top).ignores(paths)

    def status(self, path: Path) -> FileStatus:
        if reason := self.why_ignored(path):
            return FileStatus(State.IGNORED, State.IGNORED, reason)
        self.require_settings()
        decision = self.decider.decide_one(path)
        ruff = self.decider.main_command(Job.LINT, path).ruff if decision.adopted else None
        return FileStatus(decision.lint, decision.format, decision.reason(self.root), ruff)

    def require_settings(self) -> None:
        """Before changing files: the defaults may take in code that the broken settings exclude."""
        if self.settings_problem:
            raise LintfrontError(self.settings_problem)

    def plan(self, path: Path) -> RuffPlan:
        """What ruff does to the file."""
        return self.decider.decide_one(path).plan if self.preferences.ruff_enabled else RuffPlan()

    def _baseline(self, name: str, analysis: Analysis) -> Baseline:
        from lintfront.migration.gate import baseline  # Start-up time counts.

        return baseline.Baseline(name, self.repository, self._shared.footprint, self.decider, analysis)

    def _listing(self, folder: Path, *, is_fresh: bool = False) -> Listing:
        return self._shared.listings.of(folder, self.repository, is_fresh=is_fresh, is_flat=self._is_loose)

    def _repository_now(self) -> Layout:
        """Most edits can be judged without it, so it is listed only when asked."""
        listing = cache(lambda: self._listing(self.top, is_fresh=True))
        return replace(
            self._layout,
            root=self.top,
            project_files=lambda ending: listing().python_files(ending),
            all_files=lambda: listing().paths(),
        )

    def _takes_buffer(self, path: Path) -> bool:
        is_inside = path.parent == self.root if self._is_loose else path.is_relative_to(self.root)
        # A repository inside this one is a project of its own.
        folders = path.parents[: len(path.parts) - len(self.root.parts) - 1] if is_inside else ()
        return (
            is_inside
            and not any(self._shared.footprint.exists(each / ".git") for each in folders)
            and not self.why_ignored(path)
        )


def read_settings(files: ConfigFiles, root: Path) -> Settings:
    if (table := files.own_settings(root)) is None:
        return Settings()
    settings = parse_settings(table.values, table.source.path, DIALECT_NAMES)
    per_file = [selector for selectors in settings.per_file_ignores.values() for selector in selectors]
    for key, selectors in {"select": settings.select, "ignore": settings.ignore, "per-file-ignores": per_file}.items():
        try:
            require_known(selectors or ())
        except LintfrontError as error:
            raise settings_error(table.source.path, f"`{key}` has the {error}") from None
    return settings


def ignored_by_ruff(decider: Decider, path: Path) -> list[str]:
    """A key that leaves no rule on only makes its files pending, and the logging rules run on those."""
    # A broken ruff config is reported where ruff is needed.
    with suppress(LintfrontError):
        if config := decider.configs.nearest(path.parent):
            keys = (key for key in config.per_file_ignores if key.matches(path) and key not in config.blanket_ignores)
            return [selector for key in keys for selector in key.codes]
    return []

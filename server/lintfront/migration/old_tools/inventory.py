"""The project's uses of the old tools: the commands that run each, its options there, and the files that it checks."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lintfront.ci.decision import Decider
from lintfront.ci.precommit import HOOK_CONFIGS, HookConfig
from lintfront.ci.readers import installs
from lintfront.ci.readers.commands import FILES, UNKNOWN, Command, Enforcement, Requirement, expression_in
from lintfront.ci.sites import Site, Syntax
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.catalog import BLACK, BY_NAME, ISORT, NAMES, OLD_TOOLS, PYLINT, YAPF, OldTool
from lintfront.migration.old_tools.isort import apply_profile
from lintfront.migration.old_tools.options import ToolOptions, parse_arguments, with_config
from lintfront.notebook import NOTEBOOK
from lintfront.semantics.source.directives import in_comment
from lintfront.text import Source
from lintfront.tools import globs, timed_regex
from lintfront.tools.config_files import ConfigFiles

# The inputs of an action that hold its tool's command line, and those that aren't for the tool.
_COMMAND_LINE = re.compile(r"options|configuration|.*arg(ument)?s|src|(sort-?)?paths?", re.IGNORECASE)
_FOR_THE_ACTION = re.compile(r".*(version|token|requirements|summary|jupyter|use_pyproject).*", re.IGNORECASE)
_DECLARING = re.compile(r"pyproject\.toml|setup\.py|setup\.cfg|Pipfile|[^/]*req[^/]*(?:/[^/]+)?\.(?:txt|in|pip)")
_QUOTED_COMMENT = re.compile(r"""["'](# ?[A-Za-z][\w :-]{3,}?)["']""")

Uses = dict[OldTool, list["Use"]]


@dataclass(frozen=True, eq=False)
class Use:
    """One hook or command that runs an old tool, or only its config if neither was found."""

    tool: OldTool
    codebase: Codebase
    files: ConfigFiles
    cwd: Path
    invocation: Command | None = None

    @property
    def place(self) -> str:
        return self.invocation.site.describe(self.codebase.root) if self.invocation else self.codebase.name(self.home)

    @cached_property
    def given(self) -> ToolOptions:
        """By its command line alone."""
        if self.invocation is None or self.invocation.site.syntax is not Syntax.ACTION:
            return parse_arguments(self.tool, self.invocation.words[1:] if self.invocation else ())
        words = []
        for name, value in self.invocation.inputs.items():
            if _COMMAND_LINE.fullmatch(name):
                with suppress(ValueError):
                    words += shlex.split(value)
            elif not _FOR_THE_ACTION.fullmatch(name):
                words.append(f"--{name}={value}")
        return parse_arguments(self.tool, words)

    @cached_property
    def options(self) -> ToolOptions:
        folders = [self.cwd]
        if self.tool.searches_up:
            start = Path(os.path.commonpath(self.taken)) if self.invocation and self.taken else self.cwd
            folders = [each for each in (start, *start.parents) if each.is_relative_to(self.codebase.decider.top)]
        options = with_config(self.tool, self.given, self.files, self.cwd, folders)
        if self.tool is ISORT:
            apply_profile(options)
        return options

    @property
    def home(self) -> Path:
        """The folder of its config."""
        return self.options.config.parent if self.options.config else self.cwd

    @property
    def is_enforced(self) -> bool:
        return bool(self.invocation and self.invocation.enforcement is Enforcement.ENFORCED) and not self.is_advisory

    @property
    def is_advisory(self) -> bool:
        return not {"exit-zero", "version", "help"}.isdisjoint(self.given.values)

    @property
    def is_hook(self) -> bool:
        return bool(self.invocation and self.invocation.site.syntax is Syntax.HOOK)

    @cached_property
    def paths(self) -> list[str]:
        """Those of its arguments that are here. Pylint also takes the names of modules."""
        found = []
        for word in self.given.paths:
            names = [word, *(f"{top}{word.replace('.', '/')}{end}" for top in ("", "src/") for end in ("", ".py"))]
            is_computed = not {FILES, UNKNOWN, "*"}.isdisjoint(word)
            found += [word] if is_computed else [each for each in names if os.path.lexists(self.cwd / each)][:1]
        return found

    @cached_property
    def taken(self) -> frozenset[Path]:
        """The files that it is given, themselves or in a folder."""
        parts = []
        for word in self.paths or ["."]:
            name = Path(os.path.normpath(self.cwd / (word if UNKNOWN not in word else "."))).as_posix()
            place = globs.expression(name, crosses_folders=False) if "*" in word else re.escape(name)
            listed = expression_in(word)
            parts.append(f"{place}(?:/|$)" if listed is None else f"{re.escape(self.cwd.as_posix())}/(?:{listed})")
        given, filters = f"^(?:{'|'.join(parts)})", self.invocation.filters if self.invocation else ()
        of_kind = (x for x in self.codebase.python_sources if self._reads(x) and self.finds(given, x.as_posix()))
        return frozenset(path for path in of_kind if not any(each.rejects(path) for each in filters))

    @cached_property
    def checked(self) -> frozenset[Path]:
        """Those that its options don't exclude."""
        return frozenset(path for path in self.taken if not self.excludes(path))

    @cached_property
    def excluded_globs(self) -> list[str]:
        words = self.options.words(*self.tool.globs.split())
        # These are matched against the whole path, and never against its last name.
        whole = words if self.tool is YAPF else self.options.words("skip-glob", "extend-skip-glob")
        names = ("./" * (word in whole and not {"/", "*"} & {*word}) + word.strip("\"'").rstrip("/") for word in words)
        return [name for name in names if name.strip("./")]

    def _reads(self, path: Path) -> bool:
        if path.suffix == NOTEBOOK:
            return bool(self.invocation and "jupyter" in self.invocation.program)
        if path.suffix == ".pyi":
            return self.tool in (BLACK, ISORT)
        # A walk finds no script without a suffix.
        return path.suffix == ".py" or any(word.startswith(FILES) or self.cwd / word == path for word in self.paths)

    def excludes(self, path: Path) -> bool:
        if any(globs.covers(glob, self.home, path) for glob in self.excluded_globs):
            return True
        name = path.as_posix().removeprefix(self.home.as_posix())
        names = (name[1:], path.name) if self.tool is PYLINT else (name,)
        return any(self.finds(expression, each) for expression in self._excluded_expressions for each in names)

    def finds(self, expression: str, text: str) -> bool:
        try:
            return timed_regex.search(expression, text)
        except LintfrontError as problem:
            raise LintfrontError(f"a pattern for {self.tool.name} in {self.place} {problem}") from None

    @cached_property
    def _excluded_expressions(self) -> list[str]:
        names = self.tool.expressions.split()
        if self.tool is PYLINT:
            return [f"^(?:{text})" for text in self.options.words(*names)]
        return ["(?x)" * ("\n" in text) + text for text in map(self.options.text, names) if text]


def tool_of(invocation: Command) -> OldTool | None:
    if invocation.site.syntax is Syntax.ACTION:
        words = re.split(r"[/_-]", invocation.words[0].partition("@")[0].lower())
        return next(filter(None, map(BY_NAME.get, words)), None)
    return BY_NAME.get(invocation.program)


def selection_of(invocation: Command) -> str:
    """The hook that a command such as `pre-commit run flake8` picks. Empty for any other command."""
    words = invocation.words[2:] if invocation.program in ("pre-commit", "prek") else ()
    return next((word for word in words if word in BY_NAME), "")


def hook_config(codebase: Codebase, files: ConfigFiles) -> Source | None:
    paths = (folder / name for folder in (codebase.decider.top, codebase.root) for name in HOOK_CONFIGS)
    return next(filter(None, map(files.source, paths)), None)


def sought_comments(codebase: Codebase) -> set[str]:
    """Those that stand as a string in a local hook or its script, and have to go on meaning what they did."""
    config = hook_config(codebase, codebase.decider.files)
    texts = []
    for hook in HookConfig(config).hooks() if config else ():
        texts.append(str(hook.table.get("entry")))
        scripts = codebase.all_files.intersection(hook.folder / word for word in hook.words)
        texts += [script.text for script in codebase.readable(scripts)]
    return {comment for text in texts for comment in _QUOTED_COMMENT.findall(text) if not in_comment(comment)}


def all_uses(codebase: Codebase, decider: Decider) -> list[Use]:
    """Of those that CI runs and of those that it doesn't."""
    found = ((tool_of(each), each) for each in decider.invocations(NAMES))
    return [Use(tool, codebase, decider.files, each.cwd, each) for tool, each in found if tool]


def declared_requirements(codebase: Codebase, decider: Decider) -> list[Requirement]:
    """Those that any command installs, and those of the folders that the old tools run in. Others may be test data."""
    found = {id(x): x for each in decider.invocations(NAMES) for x in each.requirements}
    start = Command(decider.files, codebase.decider.top, codebase.root, Site.of_file(Source(codebase.root, "")))
    folders = {codebase.root, *(use.cwd for use in all_uses(codebase, decider))}
    names = (
        (path, path.relative_to(x).as_posix()) for path in codebase.all_files for x in folders & {*path.parents[:2]}
    )
    for path in sorted({path for path, name in names if _DECLARING.fullmatch(name)}):
        found |= {id(each): each for each in installs.if_readable(path, start)}
    return list(found.values())


def main_uses(codebase: Codebase) -> Uses:
    """Of each tool, its hooks and what CI enforces, or else its other commands, or else its configs."""
    uses, found = all_uses(codebase, codebase.decider), {}
    for tool in OLD_TOOLS:
        own = [use for use in uses if use.tool is tool and not use.taken.isdisjoint(codebase.files)]
        # The first gives the settings. A `--select` usually picks a few rules for a quick look.
        own.sort(key=lambda use: ("select" in use.given.values, not use.is_enforced, -len(use.taken)))
        strict = [use for use in own if not use.is_advisory]
        strict = [use for use in strict if use.is_enforced or use.is_hook] or strict
        if main := strict or own or [x for x in configured(codebase, tool) if x.cwd == codebase.root or not uses]:
            found[tool] = main
    return found


def configured(codebase: Codebase, tool: OldTool) -> Iterator[Use]:
    """A use for each of its configs. One that other programs read as well doesn't show that the tool is run."""
    names = {name for name, section in tool.configs if name != ".editorconfig" and section != "pycodestyle"}
    folders = {path.parent for path in codebase.all_files if path.name in names and path.is_relative_to(codebase.root)}
    for folder in sorted(folders):
        with suppress(*[LintfrontError] * (folder != codebase.root)):  # Further down, it may be a test's sample.
            use = Use(tool, codebase, codebase.decider.files, folder)
            if use.options.config in {folder / name for name in names}:
                yield use

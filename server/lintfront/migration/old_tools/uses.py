"""Where a project runs the old tools, and which files each of those uses leaves out."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath

from lintfront.ci.precommit import HOOK_CONFIGS
from lintfront.errors import LintfrontError
from lintfront.migration.codebase import Codebase
from lintfront.migration.old_tools.catalog import BLACK, BY_NAME, ISORT, OLD_TOOLS, YAPF, OldTool
from lintfront.migration.old_tools.hooks import AnyHook, all_hooks
from lintfront.migration.old_tools.options import ToolOptions, lines_of, read_options
from lintfront.notebook import NOTEBOOK
from lintfront.text import Source, split_lines
from lintfront.tools import globs
from lintfront.tools.config_files import PYPROJECT, ConfigFiles, Place, look_up

_SCRIPTS = (
    ".github/workflows/*.y*ml", ".circleci/*.yml", ".gitlab-ci.yml", ".travis.yml", "azure-pipelines*.yml", "Makefile",
    "[jJ]ustfile", "tox.ini", "noxfile.py", PYPROJECT, "*.sh",
)  # fmt: skip
_RUNNERS = {"-m", "run", "uvx", "exec", "xargs", "then", "do", "if", "!"}
_COMMAND_KEY = re.compile(r"""\s*(?:-\s+)?(?:(?:run|script|command):\s|commands\w*\s*=)?\s*(?:-\s+)?[@-]*""")
_INI_KEY = re.compile(r"[\w-]+(?=\s*=)")


@dataclass(frozen=True, eq=False)
class Use:
    """One hook or command that runs an old tool, or only its config if neither was found."""

    tool: OldTool
    options: ToolOptions
    root: Path
    place: Place | None = None
    hook: AnyHook | None = None
    """Only one whose filters choose the files."""

    def takes(self, path: Path) -> bool:
        """Is the tool given the file, or a folder that has it?"""
        if path.suffix == NOTEBOOK:
            return self.hook is not None and self.hook.entry.pattern.endswith("jupyter")
        if self.hook:
            return self.hook.takes(path)
        return path.suffix in (".py", ".pyi") and any(map(path.is_relative_to, self._folders or [self.root]))

    def checks(self, path: Path) -> bool:
        return self.takes(path) and not self.excludes(path)

    def excludes(self, path: Path) -> bool:
        """On purpose, by the tool's options or the hook's, rather than by not being given the file."""
        if self.hook and any(each.excludes and each.rejects(path) for each in self.hook.filters):
            return True
        if any(globs.covers(glob, self.root, path) for glob in self.excluded_globs):
            return True
        name = path.as_posix().removeprefix(self.root.as_posix())
        return any(expression.search(name) for expression in self._excluded_expressions)

    @cached_property
    def excluded_globs(self) -> list[str]:
        if self.tool is BLACK:
            return []
        skips = ("skip", "extend-skip", "skip-glob", "extend-skip-glob")
        words = self.options.words(*(skips if self.tool is ISORT else ("exclude", "extend-exclude")))
        return [word.strip("\"'").rstrip("/") for word in words if word.strip("\"'./")]

    @cached_property
    def _excluded_expressions(self) -> list[re.Pattern[str]]:
        names = ("exclude", "extend-exclude", "force-exclude") if self.tool is BLACK else ()
        try:
            return [
                re.compile(text, re.VERBOSE * ("\n" in text)) for text in filter(None, map(self.options.text, names))
            ]
        except re.error as error:
            raise LintfrontError(f"an exclude of black's is not a valid regular expression: {error}") from error

    @cached_property
    def _folders(self) -> list[Path]:
        """Empty if a path is a variable or a glob, since it could then be anything."""
        places = [self.root / path for path in self.options.paths]
        return places if all(place.exists() for place in places) else []


def hook_config(codebase: Codebase, files: ConfigFiles) -> Source | None:
    folders = [codebase.repository.root if codebase.repository else codebase.root, codebase.root]
    return next(filter(None, (files.source(folder / name) for folder in folders for name in HOOK_CONFIGS)), None)


def hooked_uses(codebase: Codebase, files: ConfigFiles) -> Iterator[Use]:
    config = hook_config(codebase, files)
    for hook in all_hooks(config) if config else ():
        entry = str(hook.get("entry") or hook.entry.pattern)
        for tool, words in _commands(entry):
            options = _options(tool, [*words, *hook.strings("args")], files, codebase.root)
            options.values |= {"plugins": hook.strings("additional_dependencies")}
            is_filtered = hook.get("pass_filenames") is not False and not options.paths
            yield Use(tool, options, codebase.root, hook.entry.place, hook if is_filtered else None)


def scripted_uses(codebase: Codebase, files: ConfigFiles) -> Iterator[Use]:
    for source in scripts(codebase, files):
        for row, line in _command_lines(source):
            for tool, words in _commands(line):
                if not {"--exit-zero", "--version"}.intersection(words):
                    yield Use(
                        tool, _options(tool, words, files, codebase.root), codebase.root, Place(source.path, row + 1)
                    )


def scripts(codebase: Codebase, files: ConfigFiles) -> Iterator[Source]:
    """CI's configs, task runners and shell scripts."""
    for path in sorted(path for path in codebase.all_files if _is_script(path, codebase.root)):
        with suppress(LintfrontError):
            yield from filter(None, [files.source(path)])


def main_uses(codebase: Codebase) -> dict[OldTool, list[Use]]:
    """Of each tool that the project has, its hooks, or else its commands, or else its config."""
    files, root = codebase.decider.files, codebase.root
    configured = [Use(tool, _options(tool, [], files, root), root) for tool in OLD_TOOLS]
    kinds = [*hooked_uses(codebase, files)], [*scripted_uses(codebase, files)], [*filter(_is_configured, configured)]
    found = {tool: [[use for use in uses if use.tool is tool] for uses in kinds] for tool in OLD_TOOLS}
    return {tool: next(filter(None, uses)) for tool, uses in found.items() if any(uses)}


def _is_configured(use: Use) -> bool:
    """A `[pycodestyle]` section alone doesn't show that autopep8 is run."""
    return bool(use.options.values) and use.tool.name != "autopep8"


def _options(tool: OldTool, words: Sequence[str], files: ConfigFiles, root: Path) -> ToolOptions:
    options = read_options(tool, words, files, root)
    if tool is YAPF:
        listing, pyproject = files.source(root / ".yapfignore"), files.source(root / PYPROJECT)
        patterns = pyproject and look_up(files.toml(pyproject), ("tool", "yapfignore", "ignore_patterns"))
        if ignored := [*lines_of(listing.text)] if listing else patterns:
            options.values["extend-exclude"] = ignored
    return options


def _is_script(path: Path, root: Path) -> bool:
    may_be = path.suffix in (".yml", ".yaml", ".sh") or path.parent == root
    return may_be and path.is_relative_to(root) and any(globs.matches(each, root, path) for each in _SCRIPTS)


def _command_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Those that name an old tool and can be commands, each with its continuation lines."""
    lines, key = split_lines(source.text), ""
    for row, line in enumerate(lines):
        key = found[0] if (found := _INI_KEY.match(line)) else key
        if not any(name in line for name in BY_NAME) or line.lstrip().startswith("#"):
            continue
        if source.path.suffix in (".py", ".toml"):
            # As in `session.run("flake8", "src")`, or a task's `"flake8 src"`. A name alone is a requirement.
            words = re.findall(r"""["']([^"']*)["']""", line)
            is_command = ".run(" in line or (len(words) == 1 and re.match(r"\S+ +[\w./-]", words[0]))
            yield from [(row, " ".join(words))] if is_command else []
        elif (source.path.suffix != ".ini" or key.startswith("commands")) and not _continues(lines, row):
            last = next(end for end in range(row, len(lines) + 1) if not _continues(lines, end + 1))
            command = " ".join(each.strip().removesuffix("\\") for each in lines[row : last + 1])
            yield row, _COMMAND_KEY.sub("", command, count=1)


def _continues(lines: Sequence[str], row: int) -> bool:
    return 0 < row < len(lines) and lines[row - 1].rstrip().endswith("\\")


def _commands(line: str) -> Iterator[tuple[OldTool, list[str]]]:
    """Each old tool that the line starts, with its arguments."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;")
    lexer.whitespace_split = True
    with suppress(ValueError):
        for _, group in groupby(list(lexer), key=lambda word: not word.strip("&|;")):
            words = list(group)
            for at, word in enumerate(words):
                if (tool := BY_NAME.get(PurePosixPath(word).name)) and (not at or words[at - 1] in _RUNNERS):
                    yield tool, words[at + 1 :]
                    break
                if word == "-c" and words[at - 1] in ("sh", "bash"):
                    yield from _commands(" ".join(words[at + 1 : at + 2]))

"""The tools that ruff replaces, as data."""

from __future__ import annotations

from dataclasses import dataclass

from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True, eq=False)
class OldTool:
    name: str
    job: Job
    """The job of ruff's that replaces it."""
    rules: str | None = None
    """The prefix of the rules that have to be on for that."""
    aliases: tuple[str, ...] = ()
    """Other names of its program or its hook."""
    configs: tuple[tuple[str, str], ...] = ()
    """Files and their sections, in the order in which it looks."""
    valued: tuple[str, ...] = ()
    """The options whose value may be the next word."""
    short: tuple[tuple[str, str], ...] = ()
    exclude_option: str | None = None
    """The one that keeps it off more files."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


FLAKE8 = OldTool(
    "flake8",
    Job.LINT,
    aliases=("pflake8", "flake8p"),
    configs=(("setup.cfg", "flake8"), ("tox.ini", "flake8"), (".flake8", "flake8"), ("pyproject.toml", "tool.flake8")),
    valued=_words(
        "config append-config select extend-select ignore extend-ignore exclude extend-exclude per-file-ignores "
        "max-line-length max-doc-length max-complexity builtins format jobs docstring-convention inline-quotes"
    ),
    short=(("j", "jobs"),),
    exclude_option="extend-exclude",
)
ISORT = OldTool(
    "isort",
    Job.LINT,
    rules="I",
    configs=(
        (".isort.cfg", "settings"),
        (".isort.cfg", "isort"),
        ("pyproject.toml", "tool.isort"),
        ("setup.cfg", "isort"),
        ("setup.cfg", "tool:isort"),
        ("tox.ini", "isort"),
    ),
    valued=_words("config profile line-length skip skip-glob extend-skip extend-skip-glob known-first-party"),
    short=(
        ("l", "line-length"),
        ("p", "known-first-party"),
        ("project", "known-first-party"),
        ("s", "skip"),
        ("sl", "force-single-line"),
        ("force-single-line-imports", "force-single-line"),
        ("settings-path", "config"),
        ("settings-file", "config"),
    ),
    exclude_option="extend-skip",
)
PYUPGRADE = OldTool("pyupgrade", Job.LINT, rules="UP")
BLACK = OldTool(
    "black",
    Job.FORMAT,
    aliases=("black-jupyter",),
    configs=(("pyproject.toml", "tool.black"),),
    valued=_words("config line-length target-version include exclude extend-exclude force-exclude required-version"),
    short=(
        ("l", "line-length"),
        ("t", "target-version"),
        ("S", "skip-string-normalization"),
        ("C", "skip-magic-trailing-comma"),
    ),
    exclude_option="extend-exclude",
)
YAPF = OldTool(
    "yapf",
    Job.FORMAT,
    aliases=("yapf-diff",),
    configs=((".style.yapf", "style"), ("setup.cfg", "yapf"), ("pyproject.toml", "tool.yapf")),
    valued=("style", "exclude"),
    short=(("e", "exclude"),),
    exclude_option="exclude",
)
AUTOPEP8 = OldTool(
    "autopep8",
    Job.FORMAT,
    configs=(("pyproject.toml", "tool.autopep8"), ("setup.cfg", "pycodestyle"), ("tox.ini", "pycodestyle")),
    valued=("max-line-length", "exclude", "ignore", "select"),
    exclude_option="exclude",
)
QUOTE_FIXER = OldTool("double-quote-string-fixer", Job.FORMAT)
COMMA_FIXER = OldTool("add-trailing-comma", Job.FORMAT)
IMPORT_REORDERER = OldTool("reorder-python-imports", Job.LINT, rules="I")

OLD_TOOLS = (FLAKE8, ISORT, IMPORT_REORDERER, PYUPGRADE, BLACK, YAPF, AUTOPEP8, QUOTE_FIXER, COMMA_FIXER)
BY_NAME = {name: tool for tool in OLD_TOOLS for name in (tool.name, *tool.aliases)}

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
    """Files and globs for their sections, in the order in which it looks."""
    searches_up: bool = False
    """From the files that it is given. The others read the config of their working directory."""
    valued: tuple[str, ...] = ()
    """The options whose value may be the next word."""
    short: tuple[tuple[str, str], ...] = ()
    exclude_option: str | None = None
    """The one that keeps it off more files, even if they are named."""
    is_formatter: bool = False
    """Does it lay out whole files?"""

    @property
    def packages(self) -> tuple[str, ...]:
        return self.name, *self.aliases


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


FLAKE8 = OldTool(
    "flake8",
    Job.LINT,
    aliases=("pflake8", "flake8p", "pyproject-flake8"),
    configs=(("setup.cfg", "flake8"), ("tox.ini", "flake8"), (".flake8", "flake8"), ("pyproject.toml", "tool.flake8")),
    valued=_words(
        "config append-config select extend-select ignore extend-ignore exclude extend-exclude per-file-ignores "
        "max-line-length max-doc-length max-complexity builtins format jobs docstring-convention inline-quotes "
        "output-file color filename application-import-names import-order-style enable-extensions"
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
        (".editorconfig", "[*]*"),
    ),
    searches_up=True,
    valued=_words(
        "config profile line-length skip skip-glob extend-skip extend-skip-glob known-first-party known-third-party "
        "add-imports remove-import multi-line-output src-paths force-to-top default-section py jobs known-local-folder "
        "lines-after-imports lines-between-types"
    ),
    short=(
        *(("a", "add-imports"), ("add-import", "add-imports"), ("m", "multi-line-output"), ("w", "line-length")),
        *(("multi-line", "multi-line-output"), ("o", "known-third-party"), ("thirdparty", "known-third-party")),
        *(("src", "src-paths"), ("t", "force-to-top"), ("sg", "skip-glob"), ("sp", "config"), ("j", "jobs")),
        *(("ca", "combine-as-imports"), ("combine-as", "combine-as-imports"), ("fss", "force-sort-within-sections")),
        ("l", "line-length"),
        ("p", "known-first-party"),
        ("project", "known-first-party"),
        ("s", "skip"),
        ("sl", "force-single-line"),
        ("force-single-line-imports", "force-single-line"),
        ("settings-path", "config"),
        ("settings-file", "config"),
    ),
    exclude_option="extend-skip-glob",
)
PYLINT = OldTool(
    "pylint",
    Job.LINT,
    configs=(
        *((name, "*") for name in ("pylintrc", ".pylintrc")),
        *((name, "tool.pylint") for name in ("pylintrc.toml", ".pylintrc.toml", "pyproject.toml")),
        *((name, "pylint*") for name in ("setup.cfg", "tox.ini")),
    ),
    valued=_words(
        "config disable enable jobs ignore ignore-paths output-format max-line-length load-plugins fail-under"
    ),
    short=(("rcfile", "config"), ("d", "disable"), ("e", "enable"), ("E", "errors-only"), ("j", "jobs")),
)
PYFLAKES = OldTool("pyflakes", Job.LINT, rules="F")
PYCODESTYLE = OldTool(
    "pycodestyle",
    Job.LINT,
    configs=(("setup.cfg", "pycodestyle"), ("tox.ini", "pycodestyle")),
    valued=FLAKE8.valued,
    exclude_option="exclude",
)
AUTOFLAKE = OldTool("autoflake", Job.LINT, rules="F401", configs=(("pyproject.toml", "tool.autoflake"),))
PYUPGRADE = OldTool("pyupgrade", Job.LINT, rules="UP")
BLACK = OldTool(
    "black",
    Job.FORMAT,
    aliases=("black-jupyter",),
    configs=(("pyproject.toml", "tool.black"),),
    searches_up=True,
    valued=_words("config line-length target-version include exclude extend-exclude force-exclude required-version"),
    short=(
        ("l", "line-length"),
        ("t", "target-version"),
        ("S", "skip-string-normalization"),
        ("C", "skip-magic-trailing-comma"),
    ),
    exclude_option="force-exclude",
    is_formatter=True,
)
YAPF = OldTool(
    "yapf",
    Job.FORMAT,
    aliases=("yapf-diff",),
    configs=((".style.yapf", "style"), ("setup.cfg", "yapf"), ("pyproject.toml", "tool.yapf")),
    valued=("style", "exclude"),
    searches_up=True,
    short=(("e", "exclude"),),
    exclude_option="exclude",
    is_formatter=True,
)
AUTOPEP8 = OldTool(
    "autopep8",
    Job.FORMAT,
    configs=(("pyproject.toml", "tool.autopep8"), ("setup.cfg", "pycodestyle"), ("tox.ini", "pycodestyle")),
    valued=("max-line-length", "exclude", "ignore", "select"),
    exclude_option="exclude",
    is_formatter=True,
)
QUOTE_FIXER = OldTool("double-quote-string-fixer", Job.FORMAT)
COMMA_FIXER = OldTool("add-trailing-comma", Job.FORMAT)
REORDERER = OldTool("reorder-python-imports", Job.LINT, rules="I")

OLD_TOOLS = (
    *(FLAKE8, PYCODESTYLE, PYFLAKES, ISORT, REORDERER, PYUPGRADE, AUTOFLAKE, PYLINT),
    *(BLACK, YAPF, AUTOPEP8, QUOTE_FIXER, COMMA_FIXER),
)
BY_NAME = {name: tool for tool in OLD_TOOLS for name in (tool.name, *tool.aliases)}

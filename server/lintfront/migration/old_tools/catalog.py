"""The tools that ruff replaces, as data."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lintfront.tools.ruff_arguments import Job


@dataclass(frozen=True, eq=False)
class OldTool:
    """Its lists are written as words, and a pair as `name=value`."""

    name: str
    job: Job = Job.LINT
    """The job of ruff's that replaces it."""
    rules: str | None = None
    """The prefix of the rules that have to be on for that."""
    aliases: str = ""
    """Other names of its program, its package or its hook."""
    files: str = ""
    """Its configs, each with a glob for its sections, in the order in which it looks."""
    searches_up: bool = False
    """From the files that it is given. The others read the config of their working directory."""
    valued: str = ""
    """The options whose value may be the next word."""
    short: str = ""
    """Other names of options."""
    globs: str = "extend-exclude exclude"
    expressions: str = ""
    """The options that exclude files, by glob or by regular expression. A batch goes into the first."""

    @property
    def packages(self) -> list[str]:
        return [self.name, *self.aliases.split()]

    @property
    def configs(self) -> list[tuple[str, str]]:
        return pairs(self.files)

    @property
    def excludes(self) -> list[str]:
        return [*self.globs.split(), *self.expressions.split()]

    @property
    def is_formatter(self) -> bool:
        """Does it lay out whole files?"""
        return self in (BLACK, YAPF, AUTOPEP8)


def pairs(text: str) -> list[tuple[str, str]]:
    return [each.partition("=")[::2] for each in text.split()]


FLAKE8 = OldTool(
    "flake8",
    aliases="pflake8 flake8p pyproject-flake8",
    files="setup.cfg=flake8 tox.ini=flake8 .flake8=flake8 pyproject.toml=tool.flake8",
    valued="config append-config select extend-select ignore extend-ignore per-file-ignores max-line-length "
    "max-doc-length max-complexity builtins format jobs docstring-convention inline-quotes output-file color filename "
    "application-import-names import-order-style enable-extensions",
    short="j=jobs",
)
ISORT = OldTool(
    "isort",
    rules="I",
    files=".isort.cfg=settings .isort.cfg=isort pyproject.toml=tool.isort setup.cfg=isort setup.cfg=tool:isort "
    "tox.ini=isort .editorconfig=[*]*",
    searches_up=True,
    valued="config profile line-length known-first-party known-third-party known-local-folder add-imports py jobs "
    "remove-import multi-line-output src-paths force-to-top default-section lines-after-imports lines-between-types",
    short="a=add-imports add-import=add-imports m=multi-line-output multi-line=multi-line-output l=line-length "
    "w=line-length o=known-third-party thirdparty=known-third-party p=known-first-party project=known-first-party "
    "src=src-paths t=force-to-top s=skip sg=skip-glob sp=config settings-path=config settings-file=config j=jobs "
    "ca=combine-as-imports combine-as=combine-as-imports fss=force-sort-within-sections sl=force-single-line "
    "force-single-line-imports=force-single-line",
    globs="extend-skip-glob skip-glob extend-skip skip",
)
PYLINT = OldTool(
    "pylint",
    files="pylintrc=* .pylintrc=* pylintrc.toml=tool.pylint .pylintrc.toml=tool.pylint pyproject.toml=tool.pylint "
    "setup.cfg=pylint* tox.ini=pylint*",
    valued="config disable enable jobs output-format max-line-length load-plugins fail-under",
    short="rcfile=config d=disable e=enable E=errors-only j=jobs",
    globs="ignore",
    expressions="ignore-paths ignore-patterns",
)
BLACK = OldTool(
    "black",
    Job.FORMAT,
    aliases="black-jupyter",
    files="pyproject.toml=tool.black",
    searches_up=True,
    valued="config line-length target-version include required-version",
    short="l=line-length t=target-version S=skip-string-normalization C=skip-magic-trailing-comma",
    globs="",
    expressions="force-exclude extend-exclude exclude",
)
YAPF = OldTool(
    "yapf",
    Job.FORMAT,
    aliases="yapf-diff",
    files=".style.yapf=style setup.cfg=yapf pyproject.toml=tool.yapf",
    searches_up=True,
    valued="style",
    short="e=exclude",
    globs="ignore-patterns exclude",
)
PYCODESTYLE = OldTool(
    "pycodestyle", files="setup.cfg=pycodestyle tox.ini=pycodestyle", valued=FLAKE8.valued, globs="exclude"
)
AUTOPEP8 = replace(
    PYCODESTYLE, name="autopep8", job=Job.FORMAT, files=f"pyproject.toml=tool.autopep8 {PYCODESTYLE.files}"
)
PYFLAKES = OldTool("pyflakes", rules="F", globs="")
AUTOFLAKE = OldTool("autoflake", rules="F401", files="pyproject.toml=tool.autoflake", globs="exclude")
PYUPGRADE = OldTool("pyupgrade", rules="UP", globs="")
REORDERER = OldTool("reorder-python-imports", rules="I", globs="")
QUOTE_FIXER = OldTool("double-quote-string-fixer", Job.FORMAT, globs="")
COMMA_FIXER = OldTool("add-trailing-comma", Job.FORMAT, globs="")

_LINTERS = (FLAKE8, PYCODESTYLE, PYFLAKES, ISORT, REORDERER, PYUPGRADE, AUTOFLAKE, PYLINT)
OLD_TOOLS = (*_LINTERS, BLACK, YAPF, AUTOPEP8, QUOTE_FIXER, COMMA_FIXER)
BY_NAME = {name: tool for tool in OLD_TOOLS for name in tool.packages}
NAMES = ("ruff", *BY_NAME)
"""A script with none of them isn't worth reading."""

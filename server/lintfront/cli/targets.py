"""From the paths on a command line to a workspace and its files."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from lintfront.workspace import HOOK_CONFIGS, Workspace
from lintfront.workspace.listings import may_be_python
from lintfront.workspace.paths import real_path

ruff_option = click.option(
    "--ruff",
    "ruff_path",
    type=click.Path(path_type=Path),
    envvar="LINTFRONT_RUFF",
    show_envvar=True,
    help="The ruff to run, instead of the installed one that matches the project's pin.",
)
install_ruff_option = click.option(
    "--install-ruff",
    is_flag=True,
    help="If the ruff that the project pins is missing, install it in Lintfront's cache.",
)


def folders_of(paths: Sequence[Path]) -> list[Path]:
    """To the workspace, these are what an editor's open folders are."""
    return [Path.cwd(), *(path for path in paths if path.is_dir())]


def is_config(path: Path) -> bool:
    return path.suffix == ".toml" or path.name in HOOK_CONFIGS


def find_targets(workspace: Workspace, paths: Sequence[Path]) -> tuple[list[Path], dict[Path, str]]:
    """The real paths of the files, sorted; and those that were named but aren't checked, each with why."""
    files = {file for path in paths or [Path.cwd()] if path.is_dir() for file in workspace.files(path)}
    skipped = {}
    for project, named in workspace.by_project(real_path(path) for path in paths if not path.is_dir()).items():
        project.ask_git_about(named)
        for path in named:
            if reason := project.why_ignored(path) if may_be_python(path.name) else "it is not a Python file":
                skipped[path] = reason
            else:
                files.add(path)
    return sorted(files), skipped

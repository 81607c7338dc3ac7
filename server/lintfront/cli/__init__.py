"""The command line. Each command is a module here, imported only when it is used, since start-up time counts."""

from __future__ import annotations

import atexit
import gc
import io
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from lintfront.cli import terminal
from lintfront.errors import LintfrontError

_COMMANDS = ("init", "check", "status", "migrate", "audit", "resolve", "rule", "server")
_INTERRUPTED = 130
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        if cmd_name != "server":
            # These build many objects that live until they exit, which each collection would only visit again.
            gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
            atexit.register(gc.freeze)
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            # Such as a full disk behind stdout. Python would try to flush that again as it exits.
            with suppress(OSError):
                sys.stdout.close()
            terminal.error(str(error))
            sys.exit(terminal.FAILED)
        except Exception:
            # Python would exit with 1, which here means findings.
            sys.excepthook(*sys.exc_info())
            terminal.error("the command failed, which is a bug in Lintfront")
            sys.exit(terminal.FAILED)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LintfrontError as error:
            terminal.error(str(error))
            ctx.exit(terminal.FAILED)
        except KeyboardInterrupt:
            # Click would exit with 1, which here means findings.
            ctx.exit(_INTERRUPTED)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(None, "-V", "--version", package_name="lintfront", message="lintfront %(version)s")
def main() -> None:
    """Find broken logging calls, and run ruff on exactly the migrated paths.

    Exit codes: 0 if clean, 1 for findings, 2 if the job could not be done.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Ruff writes UTF-8 to a pipe too. Source code can hold characters that a terminal's encoding lacks.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")

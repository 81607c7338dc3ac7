"""The project that most protocol tests work in, and ruffs that misbehave."""

from tests.projects import RUFF

CONFIG = """\
[tool.ruff]
exclude = [
    "old",
]

[tool.ruff.lint]
select = ["E", "F", "I"]
"""
LOGGER = "import logging\n\nlogger = logging.getLogger(__name__)\n"
SURPLUS = LOGGER + 'logger.info("rows:", 3)\n'
"""Has an LF002."""
BOTH = SURPLUS.replace("import logging\n", "import logging\nimport os\n")
"""Has an LF002, and an F401 where ruff runs."""


def ruff_with(folder, script):
    """A ruff that first runs a shell script, in `folder`, with ruff's arguments and its input in the file `$input`."""
    path = folder / "ruff"
    path.write_text(
        f'#!/bin/sh\ninput="{folder}/input.$$"\ncat > "$input"\n'
        f'(cd "{folder}"; {script}\n) || exit\nexec "{RUFF}" "$@" < "$input"\n'
    )
    path.chmod(0o755)
    return str(path)


HANG_ON_REQUEST = 'if grep -q HANG "$input"; then echo $$ > started; mv started hanging; sleep 600; fi'
"""Hangs on a text that holds HANG, leaving its process id in the file `hanging`."""

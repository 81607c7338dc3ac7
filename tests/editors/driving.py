"""What driving any editor takes: finding it, and waiting for it."""

import shutil
import time
from pathlib import Path

import pytest

EDITORS = Path(__file__).parents[2] / "editors"
# Only a failing test waits this long. A loaded machine can take a good part of it to start VS Code.
PATIENCE_SECONDS = 120


def require(*names):
    """The path of a program that goes by one of these names, without which the test is skipped."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"{names[0]} is not on PATH (.ci/run installs it)"
    )


def wait_for(read, expected):
    """Poll until `read()` gives the value, and fail with the difference if it never does."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (found := read()) != expected and time.monotonic() < deadline:
        time.sleep(0.1)
    assert found == expected, f"waited for {expected!r}, but last saw {found!r}"


def wait_for_text(read, text):
    wait_for(lambda: text if text in (found := read()) else found, text)


def wait_for_saved(path, text):
    wait_for(path.read_bytes, text.encode())

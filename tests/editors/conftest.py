import os
import tempfile
from pathlib import Path

import pytest

from tests.editors import sample
from tests.projects import SCRIPTS, Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", sample.FILES).root


@pytest.fixture
def home():
    # Not under `tmp_path`: editors put sockets here, and the path of a socket must be short.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@pytest.fixture
def environment(home):
    """A new user's, with the `lintfront` under test first on PATH."""
    return {
        **os.environ,
        **{f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CACHE", "CONFIG", "DATA", "STATE")},
        "LC_ALL": "C.UTF-8",
        "PATH": os.pathsep.join([str(SCRIPTS), os.environ["PATH"]]),
    }

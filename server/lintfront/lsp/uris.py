"""Which file a document's URI stands for."""

from __future__ import annotations

import re
import sys
from pathlib import Path
from urllib.parse import unquote

from pygls.uris import to_fs_path

# `untitled:` with a path is a file that an editor was asked to create and has not saved yet.
# On Windows, `localhost` without a drive is the server of a share.
_LOCALHOST = "file://localhost" + ("(?=/[a-z](?::|%3A))" if sys.platform == "win32" else "")
_LOCAL_PREFIX = re.compile(rf"^(?:{_LOCALHOST}|untitled:(?://)?)(?=/)", re.IGNORECASE)


def file_path(uri: str) -> Path | None:
    """The same path for every spelling of a URI: `file:///C:/a b.py` and `file:///c%3A/a%20b.py` are one file."""
    spelled = to_fs_path(_LOCAL_PREFIX.sub("file://", uri))
    if not spelled:
        return None
    path = Path(spelled)
    return path if path.is_absolute() else Path("/", path).absolute()


def untitled_path(uri: str, folder: Path) -> Path:
    """Where a buffer that has no file counts as being. No import can name it, so it never hides a real module."""
    return folder / "unsaved-{}.py".format(re.sub(r"\W+", "-", unquote(uri)).strip("-")[-100:])

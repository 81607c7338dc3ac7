"""Writing a fixed file, so that a failure at any moment leaves either the old one or the new one."""

from __future__ import annotations

import errno
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from lintfront.errors import LintfrontError
from lintfront.text import Source


def require_unchanged(old: Source) -> None:
    if Source.read(old.path).text != old.text:
        raise LintfrontError(f"{old.path} changed on disk in the meantime, so it was left as it is")


def save(old: Source, new: Source) -> None:
    """Replace the file that `old` was read from, keeping its mode, its owner and any link to it."""
    data, target = new.encode(), old.path.resolve()
    try:
        if not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".lintfront-")
        temporary = Path(name)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            _copy_owner(target, temporary)
            shutil.copymode(target, temporary)
            require_unchanged(old)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise LintfrontError(f"cannot write {old.path}: {error.strerror}") from error


def create(new: Source) -> None:
    try:
        with new.path.open("xb") as file:
            file.write(new.encode())
    except OSError as error:
        raise LintfrontError(f"cannot create {new.path}: {error.strerror}") from error


def _copy_owner(original: Path, copy: Path) -> None:
    """This matters when root fixes a user's files, as in a container. Other users may not be allowed to."""
    if sys.platform != "win32":
        status = original.stat()
        with suppress(PermissionError):
            os.chown(copy, status.st_uid, status.st_gid)

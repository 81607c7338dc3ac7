"""Writing files, so that only their text changes, and a failure at any moment leaves the old text or the new."""

from __future__ import annotations

import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path

from lintfront.errors import LintfrontError, failing_as
from lintfront.text import Source


def save_all(changes: Sequence[tuple[Source | None, Source]]) -> None:
    """Write each old and new text in order, or none of them. A file that is to be created has no old text."""
    for old, new in changes:
        new.encode()
        if old:
            require_unchanged(old)
    started = []
    try:
        for old, new in changes:
            started.append((old, new))
            if old:
                save(old, new)
            else:
                create(new)
    except BaseException:
        for old, new in reversed(started):
            # It wasn't written, or someone has edited it since.
            with suppress(LintfrontError, OSError):
                if old:
                    save(new, old)
                else:
                    require_unchanged(new)
                    new.path.unlink()
        raise


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Wait for any other process that is saving under the folder in this way, where the system has such locks."""
    with ExitStack() as stack:
        with suppress(OSError, ImportError):
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def require_unchanged(old: Source) -> None:
    """The file must hold exactly the bytes that its old text would be saved as."""
    with failing_as(f"cannot read {old.path}", OSError):
        data = old.path.read_bytes()
    if Source.decode(old.path, data).text != old.text:
        raise LintfrontError(f"{old.path} changed on disk in the meantime, so it was left as it is")
    if data != old.encode():
        raise LintfrontError(
            f"{old.path} was left as it is: {old.encoding} has two spellings for some of its characters, "
            "so saving would change bytes outside the edit. Save it as UTF-8."
        )


def save(old: Source, new: Source) -> None:
    """Replace the text of the file that `old` was read from. Its links, owner, mode and attributes stay."""
    data, target = new.encode(), old.path.resolve()
    with failing_as(f"cannot write {old.path}", OSError), FileIO(target, "r+") as file:
        if not _swap_for_replica(file, target, old, data):
            require_unchanged(old)
            _overwrite(file, old.encode(), data)


def create(new: Source) -> None:
    with failing_as(f"cannot create {new.path}", OSError), _draft(new.path, new.encode(), 0o666) as draft:
        if os.path.lexists(new.path):
            raise LintfrontError(f"cannot create {new.path}: it exists")
        draft.replace(new.path)


def _swap_for_replica(file: FileIO, target: Path, old: Source, data: bytes) -> bool:
    """Renaming survives even a power cut. False where another file can't be made to pass for this one."""
    status = os.fstat(file.fileno())
    # Only on Linux can Python see a file's extended attributes and access list.
    if sys.platform != "linux" or status.st_nlink > 1:
        return False
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:  # Another run would use the same draft.
        raise LintfrontError(f"{old.path} is being written by another program, so it was left as it is") from None
    except OSError:
        return False
    try:
        with _draft(target, data, 0o600) as draft:
            os.chown(draft, status.st_uid, status.st_gid)
            draft.chmod(status.st_mode)
            wanted, inherited = _attributes(target), _attributes(draft)
            for name in inherited.keys() - wanted.keys():
                os.removexattr(draft, name)
            for name, value in wanted.items() - inherited.items():
                os.setxattr(draft, name, value)
            require_unchanged(old)
            draft.replace(target)
    except OSError:
        return False
    return True


def _attributes(path: Path) -> dict[str, bytes]:
    names: list[str] = []
    with suppress(OSError):  # Not every file system has them.
        names = os.listxattr(path)
    return {name: os.getxattr(path, name) for name in names}


def _overwrite(file: FileIO, old: bytes, new: bytes) -> None:
    """Between the steps, the file holds one of the two texts and some blank lines. A full disk fails the first."""

    def put(data: bytes, size: int) -> None:
        file.seek(0)
        data = data.ljust(size, b"\n")
        while data:
            data = data[file.write(data) :]

    size = max(len(old), len(new))
    try:
        put(old, size)
        put(new, size)
        file.truncate(len(new))
        os.fsync(file.fileno())
    except BaseException:
        with suppress(OSError):
            put(old, 0)
        file.truncate(len(old))
        raise


@contextmanager
def _draft(target: Path, data: bytes, mode: int) -> Iterator[Path]:
    """A file beside the target. Its name is always the same, so that a rerun clears what a killed run left."""
    draft = target.with_name(f".lintfront-{zlib.crc32(os.fsencode(target.name)):08x}")
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)

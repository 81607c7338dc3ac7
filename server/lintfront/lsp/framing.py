"""Messages on a stream: each is a `Content-Length` header and a body."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO


def bodies(stream: IO[bytes]) -> Iterator[bytes]:
    length = None
    for line in stream:
        name, _, value = line.strip().partition(b":")
        if name.lower() == b"content-length" and value.strip().isdigit():
            length = int(value)
        elif not name and length is not None:
            if len(body := stream.read(length)) == length:
                yield body
            length = None


def write(stream: IO[bytes], body: bytes) -> None:
    stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    stream.flush()

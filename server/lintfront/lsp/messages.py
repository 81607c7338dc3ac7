"""Messages as bytes and as plain JSON. On a stream, each is a `Content-Length` header and a body."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any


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


def write(stream: IO[bytes] | None, body: bytes) -> None:
    """A reader that is gone is noticed by whoever reads from it."""
    assert stream
    with suppress(OSError):
        stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        stream.flush()


def encoded(**message: Any) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}).encode()


def decoded(body: bytes) -> Any:
    """None for a message that isn't JSON, which is for the server to refuse."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def lookup(tree: Any, dotted: str) -> Any:
    """The value at a dotted path in JSON from the client, or None."""
    for key in dotted.split("."):
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree

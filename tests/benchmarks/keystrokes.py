"""From a typed character to the first diagnostics of the new text, beside `ruff server`."""

import ast
import random
import subprocess
import time
from contextlib import contextmanager
from statistics import median, quantiles

from tests.benchmarks.measuring import Row, alternately
from tests.lsp.wire import SERVER, Wire

RETYPED = {"logging calls": 4, "other statements": 8}
PLACES, ROUNDS_PER_PLACE = 12, 6
PAUSE = 0.06
"""Before each keystroke. It lets one server finish before the other starts."""

PROBE = 'logger.info("probe %s", 0)'
CLOSERS = dict(["()", "[]", "{}", '""', "''"])


class Typist:
    def __init__(self, wire, uri, text):
        self.wire, self.uri, self.version, self.lines = wire, uri, 0, text.split("\n")
        wire.open(uri, text)
        self.usual = [diagnostic["code"] for diagnostic in wire.diagnostics(uri, 0)]

    def replace(self, start, end, text, wanted=lambda codes: True):
        """Milliseconds until there are diagnostics for the new text whose codes are as wanted."""
        time.sleep(PAUSE)
        started = time.perf_counter()
        self.send(start, end, text)
        self.wire.diagnostics(self.uri, self.version, wanted)
        return (self.wire.arrived_at - started) * 1000

    def send(self, start, end, text):
        self.version += 1
        start, end = ({"line": row, "character": column} for row, column in (start, end))
        self.wire.change(self.uri, self.version, {"range": {"start": start, "end": end}, "text": text})

    @contextmanager
    def probing(self, statement):
        """Put a logging call above the statement for a while."""
        row = statement.lineno - 1
        self.replace((row, 0), (row, 0), " " * statement.col_offset + PROBE + "\n")
        yield
        self.replace((row, 0), (row + 1, 0), "")

    def slip(self, statement, before, key, code):
        """Make a mistake in the probe with one key, and mend it with the next.

        The time is that of the second: a new finding on a logging call waits for a rest.
        """
        row, column = statement.lineno - 1, statement.col_offset + PROBE.index(before)

        def shows(count):
            return lambda codes: code is None or codes.count(code) == self.usual.count(code) + count

        self.replace((row, column), (row, column), key, shows(1))
        return self.replace((row, column), (row, column + 1), "", shows(0))


@contextmanager
def typing_in(subject, text, command=SERVER):
    with Wire(command, stderr=None if command is SERVER else subprocess.DEVNULL) as wire:
        wire.initialize(subject.root, initializationOptions=subject.options if command is SERVER else None)
        yield Typist(wire, subject.file.as_uri(), text)


def plain_statements(text):
    """Those that have one ASCII line to themselves, by whether they log."""
    lines, found = text.split("\n"), {kind: [] for kind in RETYPED}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.stmt) and not hasattr(node, "body") and node.lineno == node.end_lineno:
            line = lines[node.lineno - 1]
            is_plain = line.isascii() and "\\" not in line and '"""' not in line
            if is_plain and line.strip() == line[node.col_offset : node.end_col_offset]:
                found["logging calls" if line.lstrip().startswith("logger.") else "other statements"].append(node)
    return found


def statement_in_the_middle(text):
    calls = plain_statements(text)["logging calls"]
    return min(calls, key=lambda node: abs(node.lineno - text.count("\n") // 2))


def retyping(statement, line):
    """The edits that type a copy of the line above it, closing brackets and quotes as editors do, and delete it."""
    row, awaited = statement.lineno - 1, []
    yield (row, 0), (row, 0), line[: statement.col_offset] + "\n"
    for column in range(statement.col_offset, statement.end_col_offset):
        key = line[column]
        if awaited[-1:] == [key]:
            awaited.pop()
            continue
        closer = "" if awaited[-1:] in (['"'], ["'"]) else CLOSERS.get(key, "")
        awaited += closer
        yield (row, column), (row, column), key + closer
    yield (row, 0), (row + 1, 0), ""


def measure(subject):
    chance, statements = random.Random(subject.seed), plain_statements(subject.text)
    with typing_in(subject, subject.text) as us, typing_in(subject, subject.text, [subject.ruff, "server"]) as peer:
        chosen = [
            node for kind, nodes in statements.items() for node in chance.sample(nodes, min(RETYPED[kind], len(nodes)))
        ]
        edits = (edit for node in chosen for edit in retyping(node, us.lines[node.lineno - 1]))
        ours, theirs = zip(*((us.replace(*edit), peer.replace(*edit)) for edit in edits), strict=True)
        our_p95, their_p95 = (quantiles(times, n=20)[-1] for times in (ours, theirs))
        yield Row(f"Typing {len(ours)} keys, median", median(ours), "ruff server", median(theirs), "ms", at_most=0.8)
        yield Row("The same, 95th percentile", our_p95, "ruff server", their_p95, "ms", at_most=1)
        yield Row("The same, slowest key", max(ours), "ruff server's 95th percentile", their_p95, "ms", at_most=5)

        in_functions = [node for node in statements["other statements"] if node.col_offset > 4]
        by_place = [_slips(us, peer, node) for node in chance.sample(in_functions, PLACES)]
        ours, theirs, ours_by_ruff, theirs_by_ruff = map(median, zip(*by_place, strict=True))
        yield Row("A key that mends a logging finding", ours, "ruff server", theirs, "ms", at_most=1)
        yield Row("The same for one of ruff's findings", ours_by_ruff, "ruff server", theirs_by_ruff, "ms", at_most=1.5)


def _slips(us, peer, statement):
    with us.probing(statement), peer.probing(statement):
        return alternately(
            ROUNDS_PER_PLACE,
            lambda: us.slip(statement, "%", "%", "LF002"),
            lambda: peer.slip(statement, "%", "%", None),
            lambda: us.slip(statement, "0", "q", "F821"),
            lambda: peer.slip(statement, "0", "q", "F821"),
        )

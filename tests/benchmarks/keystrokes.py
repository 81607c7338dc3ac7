"""From a typed character to the findings that it causes, beside `ruff server`."""

import re
import subprocess
import time
from contextlib import contextmanager

from tests.benchmarks.measuring import Row, alternately
from tests.lsp.wire import SERVER, Wire

ROUNDS = 60
PAUSE = 0.15
"""Between keystrokes, as in quick typing. It lets one server finish before the other starts."""

PROBE = 'logger.info("probe %s", 0)'


class Typist:
    """Makes a mistake with one keystroke and removes it with the next, in a call added to the middle of the text."""

    def __init__(self, wire, uri, text):
        lines = text.split("\n")
        calls = [row for row, line in enumerate(lines) if re.match(r" +logger\.\w+\(", line)]
        self.row = min(calls, key=lambda row: abs(row - len(lines) // 2))
        self.indent = lines[self.row].index("logger")
        lines.insert(self.row, " " * self.indent + PROBE)
        self.wire, self.uri, self.version, self.mistaken = wire, uri, 0, False
        wire.open(uri, "\n".join(lines))
        self.usual = [diagnostic["code"] for diagnostic in wire.diagnostics(uri, 0)]

    def logging_mistake(self, code="LF002"):
        return self._timed(PROBE.index("%"), "%", code)

    def ruff_mistake(self):
        return self._timed(PROBE.index("0"), "q", "F821")

    def press(self, column, key):
        start, end = ({"line": self.row, "character": self.indent + column + taken} for taken in (0, self.mistaken))
        self.version += 1
        self.mistaken = not self.mistaken
        self.wire.change(self.uri, self.version, {"range": {"start": start, "end": end}, "text": key * self.mistaken})

    def _timed(self, column, key, code):
        """Milliseconds until the findings show the change. With no code, any findings for the new text will do."""
        time.sleep(PAUSE)
        started = time.perf_counter()
        self.press(column, key)
        expected = self.usual.count(code) + self.mistaken
        self.wire.diagnostics(self.uri, self.version, lambda codes: code is None or codes.count(code) == expected)
        return (self.wire.arrived_at - started) * 1000


@contextmanager
def typing_in(subject, text, command=SERVER):
    with Wire(command, stderr=None if command is SERVER else subprocess.DEVNULL) as wire:
        wire.initialize(subject.root, initializationOptions=subject.options if command is SERVER else None)
        yield Typist(wire, subject.file.as_uri(), text)


def measure(subject):
    lines = subject.text.count("\n")
    with typing_in(subject, subject.text) as us, typing_in(subject, subject.text, [subject.ruff, "server"]) as peer:
        ours, theirs = alternately(ROUNDS, us.logging_mistake, lambda: peer.logging_mistake(code=None))
        yield Row(f"Keystroke to logging findings, {lines:,} lines", ours, "ruff server", theirs, "ms", at_most=1)
        ours, theirs = alternately(ROUNDS, us.ruff_mistake, peer.ruff_mistake)
        yield Row(f"Keystroke to ruff's findings, {lines:,} lines", ours, "ruff server", theirs, "ms", at_most=2.5)

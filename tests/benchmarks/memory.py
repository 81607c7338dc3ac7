"""The server's memory through a long session."""

from itertools import cycle

from tests.benchmarks.keystrokes import PROBE, typing_in
from tests.benchmarks.measuring import Row, resident_megabytes

EDITS = 10_000
FILES = 200


def measure(subject):
    others = cycle(path for path in sorted(subject.package.rglob("*.py")) if path != subject.file)
    readings = []
    with typing_in(subject, subject.text) as typist:
        wire = typist.wire
        for _ in range(FILES):
            for _ in range(EDITS // FILES):
                typist.press(PROBE.index("%"), "%")
                wire.diagnostics(typist.uri, typist.version)
            other = next(others)
            wire.open(other.as_uri(), other.read_text(encoding="utf-8-sig"))
            wire.diagnostics(other.as_uri(), 0)
            wire.close(other.as_uri())
            wire.history.clear()
            readings.append(resident_megabytes(wire.process))
    work = f"Memory after {EDITS:,} edits and {FILES} files"
    yield Row(work, readings[-1], "the limit", 150, "MB", at_most=1)
    yield Row(f"{work}, growth", readings[-1], "halfway", readings[FILES // 2], "MB", at_most=1.1)

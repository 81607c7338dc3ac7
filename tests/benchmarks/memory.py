"""The server's memory through a long session, and with a whole workspace checked."""

from itertools import cycle

from tests.benchmarks.keystrokes import statement_in_the_middle, typing_in
from tests.benchmarks.measuring import Row, resident_megabytes
from tests.lsp.wire import Wire

EDITS = 10_000
FILES = 200


def measure(subject):
    others = cycle(path for path in sorted(subject.package.rglob("*.py")) if path != subject.file)
    readings = []
    statement = statement_in_the_middle(subject.text)
    row, column = statement.lineno - 1, statement.end_col_offset - 1
    with typing_in(subject, subject.text) as typist:
        wire = typist.wire
        for _ in range(FILES):
            for count in range(EDITS // FILES):
                typist.send((row, column), (row, column + count % 2), "" if count % 2 else ",")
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


def measure_workspace(subject):
    with Wire() as wire:
        wire.initialize(subject.root, initializationOptions=subject.options)
        request = wire.request("workspace/executeCommand", {"command": "lintfront.runWorkspaceCheck"})
        files = wire.until(lambda message: message.get("id") == request, patience=600)["result"]["files"]
        size = resident_megabytes(wire.process)
    yield Row(f"Memory with {files:,} files checked", size, "the limit", 300, "MB", at_most=1)

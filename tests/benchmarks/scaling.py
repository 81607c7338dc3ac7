"""Ten times the file, and ten times the tree: time and memory may grow at most tenfold."""

import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks.cold_check import CHECK
from tests.benchmarks.keystrokes import statement_in_the_middle, typing_in
from tests.benchmarks.measuring import Row, alternately, resident_megabytes, run_to_end

FACTOR = 10
TREE_ROUNDS = 3


def measure(subject):
    yield from _file(subject)
    yield from _tree(subject)


def _file(subject):
    with typing_in(subject, subject.text * FACTOR) as large, typing_in(subject, subject.text) as small:
        statement = statement_in_the_middle(subject.text)
        with large.probing(statement), small.probing(statement):
            times = alternately(10, *(partial(each.slip, statement, "%", "%", "LF002") for each in (large, small)))
        sizes = [resident_megabytes(typist.wire.process) for typist in (large, small)]
    yield _row("Keystroke in a file", *times, "ms")
    yield _row("Server memory with a file", *sizes, "MB")


def _tree(subject):
    with tempfile.TemporaryDirectory() as scratch:
        roots = [_copies(subject, Path(scratch, str(copies)), copies) for copies in (FACTOR, 1)]
        runs = [[run_to_end(CHECK, root, exit_codes={0, 1}) for root in roots] for _ in range(TREE_ROUNDS)]
    (large_time, large_peak), (small_time, small_peak) = (
        [median(figures) for figures in zip(*side, strict=True)] for side in zip(*runs, strict=True)
    )
    yield _row("Checking a tree", large_time * 1000, small_time * 1000, "ms")
    yield _row("Peak memory on a tree", 100 * large_peak / small_peak, 100, "%")


def _copies(subject, root, count):
    """Each copy imports from itself, so that there are ten times as many modules to resolve too."""
    name = subject.package.name
    for index in range(count):
        for path in subject.package.rglob("*.py"):
            copy = root / f"{name}{index}" / path.relative_to(subject.package)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(path.read_bytes().replace(f"from {name}".encode(), f"from {name}{index}".encode()))
    (root / "pyproject.toml").touch()
    return root


def _row(work, large, small, unit):
    return Row(f"{work} {FACTOR} times the size", large, "the original", small, unit, at_most=FACTOR)

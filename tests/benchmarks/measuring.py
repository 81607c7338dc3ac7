"""What the benchmarks share: their subject, taking turns, and a row of results."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median


@dataclass(frozen=True)
class Subject:
    root: Path
    package: Path
    file: Path
    ruff: str
    seed: int
    earlier: str | None
    """Another version of `lintfront`, to compare with."""

    @property
    def text(self):
        return self.file.read_text(encoding="utf-8-sig")

    @property
    def options(self):
        return {"settings": {"ruff": {"path": self.ruff}}}


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    peer: str
    theirs: float
    unit: str
    at_most: float
    """The target for ours divided by theirs."""

    def cells(self):
        ratio = self.ours / self.theirs
        return (
            self.work,
            f"{self.ours:,.1f} {self.unit}",
            f"{self.theirs:,.1f} {self.unit}, {self.peer}",
            f"{ratio:.3f}",
            f"at most {self.at_most:.3g}",
            "yes" if ratio <= self.at_most else "NO",
        )


def alternately(rounds, *sides):
    """The median of each side's results."""
    return [median(results) for results in zip(*([side() for side in sides] for _ in range(rounds)), strict=True)]


def run_to_end(command, cwd, *, exit_codes):
    """A program's wall time in seconds, and the peak memory of its largest process, in the system's unit."""
    started = time.perf_counter()
    child = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode in exit_codes, f"{command} ended with {child.returncode}"
    return time.perf_counter() - started, usage.ru_maxrss


def resident_megabytes(process):
    """With the server that it supervises."""
    sizes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid), "--ppid", str(process.pid)])
    return sum(map(int, sizes.split())) / 1024

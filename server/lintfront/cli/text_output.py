"""Findings for people: the `full` and `concise` formats, statistics, diffs and the closing summary."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import unified_diff
from io import BytesIO
from pathlib import Path

from click import echo, style

from lintfront.cli.reports import Note, Outcome, Report
from lintfront.cli.terminal import count, is_styled, printable, relative
from lintfront.findings import Severity
from lintfront.text import Source

_WIDEST_LINE = 160
_LEVEL_COLORS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.HINT: "blue"}
_DIFF_COLORS = {b"+": "green", b"-": "red", b"@": "cyan"}


def concise(report: Report, *, unsafe: bool) -> str:
    return f"{style(_place(report), bold=True)}: {_headline(report, unsafe)}"


def full(report: Report, *, unsafe: bool) -> str:
    margin = " " * len(str(max(report.excerpt, default=0) + 1))
    lines = [_headline(report, unsafe), f"{margin}{_frame('-->')} {_place(report)}"]
    if report.excerpt:
        lines += [_frame(f"{margin} |"), *_excerpt(report, margin), _frame(f"{margin} |")]
    lines += [f"{_frame('note')}: {_place(note)}: {printable(note.message)}" for note in report.notes]
    if report.fix:
        lines.append(f"{style('help', fg='cyan', bold=True)}: {printable(report.fix.title)}")
    return "\n".join([*lines, ""])


def statistics(outcome: Outcome, *, unsafe: bool) -> Iterator[str]:
    rows = outcome.statistics(unsafe=unsafe)
    digits, width = (max((len(str(row[key])) for row in rows), default=0) for key in ("count", "code"))
    for row in rows:
        marker = "[*] " if row["fixable"] else "[ ] " if any(each["fixable"] for each in rows) else ""
        yield f"{row['count']:>{digits}}\t{style(row['code'].ljust(width), fg='red', bold=True)}\t{marker}{row['name']}"


def summary(outcome: Outcome, *, unsafe: bool) -> Iterator[str]:
    errors = [report for report in outcome.reports if report.severity is not Severity.HINT]
    if outcome.fixed or outcome.suppressed:
        total = count(len(errors) + outcome.fixed + outcome.suppressed, "error")
        gone = (f"{n:,} {how}, " for n, how in ((outcome.fixed, "fixed"), (outcome.suppressed, "suppressed")) if n)
        yield f"Found {total} ({''.join(gone)}{len(errors):,} remaining)."
    elif errors:
        yield f"Found {count(len(errors), 'error')}."
    elif not outcome.problems:
        yield "All checks passed!"
    if hints := len(outcome.reports) - len(errors):
        yield f"The exit code leaves out {count(hints, 'hint')}."
    fixable = sum(report.is_fixable(unsafe=unsafe) for report in errors)
    hidden = sum(report.is_fixable(unsafe=True) for report in errors) - fixable
    if fixable:
        more = f" ({hidden:,} more with `--unsafe-fixes`)" if hidden else ""
        yield f"[{style('*', fg='cyan')}] {_up_to(fixable)} with `--fix`{more}."
    elif hidden:
        yield f"{_up_to(hidden)} with `--fix --unsafe-fixes`."


def _up_to(fixable: int) -> str:
    """Whether a fix is held back is known only once the guards have read the repository."""
    return f"Up to {fixable:,} {'is' if fixable == 1 else 'are'} fixable"


def print_diff(old: Source, new: Source) -> None:
    """Unless it is for a terminal, a patch in the file's own bytes, which `patch -p0` applies."""
    name = _patch_name(Path(relative(old.path)).as_posix().encode(errors="surrogateescape").decode("latin-1"))
    # Latin-1 maps bytes to characters one to one. To `patch`, only a line feed ends a line.
    before, after = ([line.decode("latin-1") for line in BytesIO(source.encode())] for source in (old, new))
    lines = [
        line.encode("latin-1") + (b"" if line.endswith("\n") else b"\n\\ No newline at end of file\n")
        for line in unified_diff(before, after, name, name)
    ]
    if is_styled():
        texts = ((_visible(line.decode(old.encoding, "replace").rstrip("\r\n")), line[:1]) for line in lines)
        lines = [f"{style(text, fg=_DIFF_COLORS.get(mark))}\n".encode() for text, mark in texts]
    echo(b"".join(lines), nl=False)


def _patch_name(name: str) -> str:
    """As git writes it: quoted if it holds a control character or a quote, and ended by a tab if it holds a space."""
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda match: f"\\{ord(match[0]):03o}", name)
    if escaped != name or name != name.strip(" "):
        return f'"{escaped}"'
    return f"{name}\t" if " " in name else name


def _headline(report: Report, unsafe: bool) -> str:
    code = style(report.code, fg=_LEVEL_COLORS[report.level], bold=True)
    marker = f" [{style('*', fg='cyan')}]" if report.is_fixable(unsafe=unsafe) else ""
    hint = " (hint)" if report.severity is Severity.HINT else ""
    return f"{code}{marker}{hint} {printable(report.message)}"


def _excerpt(report: Report, margin: str) -> Iterator[str]:
    for row, line in report.excerpt.items():
        marked = report.start.row <= row <= report.end.row
        start = report.start.column if row == report.start.row else len(line) - len(line.lstrip())
        end = report.end.column if row == report.end.row else len(line)
        # Of a very long line, the part where the finding starts.
        cut = max(0, start - _WIDEST_LINE // 2) if marked and len(line) > _WIDEST_LINE else 0
        stop = cut + _WIDEST_LINE
        lead, trail = "..." * (cut > 0), "..." * (len(line) > stop)
        yield f"{_frame(f'{row + 1:>{len(margin)}} |')} {lead}{_visible(line[cut:stop])}{trail}".rstrip()
        if marked and (end > start or row == report.start.row):
            underline = style("^" * max(1, _width(line[start : min(end, stop)])), fg="red", bold=True)
            yield f"{_frame(f'{margin} |')} {' ' * _width(lead + line[cut:start])}{underline}"


def _visible(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    text = _visible(text)
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _place(report: Note) -> str:
    return f"{printable(relative(report.path))}:{report.place}"


def _frame(text: str) -> str:
    return style(text, fg="blue", bold=True)
